"""Finds the reference values most like each of a table's values."""

from collections.abc import Sequence
from functools import partial

import polars as pl

from qkb.text import joined, sort_words
from transforms.matching.candidates import CHUNK, in_parallel
from transforms.matching.search import SHARD
from transforms.matching.sweeps import BLOCK, SORTED_TEXT, TEXT, closest
from transforms.matching.tokens import word_overlap
from transforms.table import Table

_QUERIES = 500_000  # in one piece of work


def scored(queries: Table, reference: Table, fields: Sequence[str], most: int, least: float) -> Table:
    """Likely pairs of `query` and `match`, with their `score`, and that of each field under the field's name.

    Both tables hold distinct values, numbered in the column `value`: `fields`, `TEXT` and `BLOCK`.
    """
    slices, shards = -(-queries.count() // _QUERIES) or 1, -(-reference.count() // SHARD) or 1

    def dealt(table: Table, own: str, parts: int, other: str, copies: int) -> Table:
        table = table.with_columns((pl.col(TEXT).hash() % parts).alias(own), asks=pl.lit(own == "slice"))
        first, *others = (table.with_columns(pl.lit(copy, pl.UInt64).alias(other)) for copy in range(copies))
        return first.union(*others).select("value", *fields, TEXT, BLOCK, "asks", "slice", "shard")

    both = dealt(queries, "slice", slices, "shard", shards).union(dealt(reference, "shard", shards, "slice", slices))
    return both.per_group(["slice", "shard"], partial(_searched, fields=fields, most=most, least=least))


def _searched(batch: pl.DataFrame, fields: Sequence[str], most: int, least: float) -> pl.DataFrame:
    found = []
    for piece in batch.partition_by("slice", "shard") or [batch]:
        in_order = [sort_words(piece[field]).alias(f"sorted {field}") for field in fields]
        piece = piece.with_columns(*in_order, joined(*in_order).alias(SORTED_TEXT)).sort(TEXT, BLOCK, *fields)
        queries, reference = piece.filter("asks"), piece.filter(~pl.col("asks"))
        # Several fields are searched as one text, whose score only comes near theirs.
        alone = len(fields) == 1
        pairs = closest(
            queries,
            reference,
            most + (2 if alone else 6),
            max(least - (0.1 if alone else 0.3), 0.01),
            alone and most == 1,
        )
        score = partial(_scores, queries=queries, reference=reference, fields=fields)
        found += in_parallel(score, pairs.iter_slices(CHUNK) if pairs.height else [pairs])
    return pl.concat(found)


def _scores(pairs: pl.DataFrame, queries: pl.DataFrame, reference: pl.DataFrame, fields: Sequence[str]) -> pl.DataFrame:
    """As in fuzzy grouping, a field that is blank in both does not count, and one blank in one counts half."""
    a, b = queries[pairs["query"]], reference[pairs["match"]]
    scores = {f: word_overlap(a[f], b[f], a[f"sorted {f}"], b[f"sorted {f}"]) for f in fields}
    counted = sum(side[field].is_not_null().to_numpy() / 2 for field in fields for side in (a, b))
    found = pl.DataFrame({"query": a["value"], "match": b["value"], "score": sum(scores.values()) / counted, **scores})
    return found.filter(a[BLOCK] == b[BLOCK]).with_columns(pl.col("score", *fields).cast(pl.Float64).round(4))
