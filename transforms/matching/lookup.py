"""Finds the reference values most like each of a table's values."""

from collections.abc import Sequence
from functools import partial

import numpy as np
import polars as pl
from rapidfuzz import fuzz, process

from qkb.text import sort_words
from transforms.matching.candidates import CHUNK, in_parallel
from transforms.matching.search import SHARD, nearest
from transforms.matching.tokens import word_overlap
from transforms.table import Table

TEXT, BLOCK = "text", "block"  # all of a row's compared words; what must be equal
_RIVALS = 12  # candidates that are scored beyond those asked for
_ALL_PAIRS = 4_000_000  # up to here, nothing is left to the search
_QUERIES = 500_000  # in one piece of work


def scored(queries: Table, reference: Table, fields: Sequence[str], most: int) -> Table:
    """Likely pairs of `query` and `match`, with their `score`, and that of each field under the field's name.

    Both tables hold distinct values, numbered in the column `value`: `fields`, `TEXT` and `BLOCK`.
    """
    slices, shards = -(-queries.count() // _QUERIES) or 1, -(-reference.count() // SHARD) or 1

    def dealt(table: Table, own: str, parts: int, other: str, copies: int) -> Table:
        table = table.with_columns((pl.col(TEXT).hash() % parts).alias(own), asks=pl.lit(own == "slice"))
        first, *others = (table.with_columns(pl.lit(copy, pl.UInt64).alias(other)) for copy in range(copies))
        return first.union(*others).select("value", *fields, TEXT, BLOCK, "asks", "slice", "shard")

    both = dealt(queries, "slice", slices, "shard", shards).union(dealt(reference, "shard", shards, "slice", slices))
    return both.per_group(["slice", "shard"], partial(_searched, fields=fields, most=most + _RIVALS))


def _searched(batch: pl.DataFrame, fields: Sequence[str], most: int) -> pl.DataFrame:
    found = []
    for piece in batch.partition_by("slice", "shard") or [batch]:
        piece = piece.sort(TEXT, BLOCK, *fields)
        piece = piece.with_columns(sort_words(piece[field]).alias(f"sorted {field}") for field in fields)
        queries, reference = piece.filter("asks"), piece.filter(~pl.col("asks"))
        pairs = _candidates(queries, reference, most)
        score = partial(_scores, queries=queries, reference=reference, fields=fields)
        found += in_parallel(score, pairs.iter_slices(CHUNK) if pairs.height else [pairs])
    return pl.concat(found)


def _candidates(queries: pl.DataFrame, reference: pl.DataFrame, most: int) -> pl.DataFrame:
    """Places in the two frames. An equal text is always among them."""
    asked, held = (
        frame.select(TEXT, BLOCK).with_row_index(name) for frame, name in ((queries, "query"), (reference, "match"))
    )
    found = [asked.join(held, on=[TEXT, BLOCK])]
    if queries.height * reference.height > _ALL_PAIRS:
        found.append(nearest(queries[TEXT], reference[TEXT], most, (queries[BLOCK], reference[BLOCK])))
    elif queries.height and reference.height:
        texts = queries[TEXT].to_list(), reference[TEXT].to_list()
        scores = np.maximum(*(process.cdist(*texts, scorer=each) for each in (fuzz.ratio, fuzz.token_sort_ratio)))
        scores[queries[BLOCK].to_numpy()[:, None] != reference[BLOCK].to_numpy()] = 0
        best = np.argsort(-scores, axis=1, kind="stable")[:, :most]
        found.append(
            pl.DataFrame({"query": np.repeat(np.arange(queries.height), best.shape[1]), "match": best.ravel()})
        )
    return pl.concat(each.select(pl.col("query", "match").cast(pl.Int64)) for each in found).unique()


def _scores(pairs: pl.DataFrame, queries: pl.DataFrame, reference: pl.DataFrame, fields: Sequence[str]) -> pl.DataFrame:
    """As in fuzzy grouping, a field that is blank in both does not count, and one blank in one counts half."""
    a, b = queries[pairs["query"]], reference[pairs["match"]]
    scores = {f: word_overlap(a[f], b[f], a[f"sorted {f}"], b[f"sorted {f}"]) for f in fields}
    counted = sum(side[field].is_not_null().to_numpy() / 2 for field in fields for side in (a, b))
    found = pl.DataFrame({"query": a["value"], "match": b["value"], "score": sum(scores.values()) / counted, **scores})
    return found.filter(a[BLOCK] == b[BLOCK]).with_columns(pl.col("score", *fields).cast(pl.Float64).round(4))
