"""Finds the texts most like a given one among those that sort next to it, in several orders.

A few neighbouring queries are scored against a stretch of the reference in one call. That uses the processor's vector
instructions, and is some fifty times as fast as scoring pairs one by one, so a query can afford hundreds of neighbours.
"""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import pairwise
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray
from rapidfuzz import fuzz, process

from qkb.text import patch, sort_words
from transforms.matching.candidates import in_parallel

# The columns of the queries and of the reference: single-spaced words; the same in order; what must be equal.
TEXT, SORTED_TEXT, BLOCK = "text", "sorted text", "block"
Numbers = NDArray[Any]

_FOUND = {"query": pl.Int64, "match": pl.Int64, "score": pl.Float32}
_ALL_PAIRS = 30_000_000  # up to here, every pair is scored
_NEVER = 101  # a score out of 100
_CELLS = 1_000_000  # pairs in one call
_USUAL = 100_000  # texts in the reference that the sweeps' reach suits. It grows with the root of more.
_LONGEST, _TURNS = 250, 5  # characters that are scored; words that a text is also sorted from
_COMMON, _OFTEN = 200, 20  # the most words that count as common, and the fewest times that each is used


def _backwards(texts: pl.Series) -> pl.DataFrame:
    return _forwards(texts.str.reverse())


def _forwards(texts: pl.Series) -> pl.DataFrame:
    return texts.to_frame("key").with_row_index("place")


def _from_each_word(texts: pl.Series) -> pl.DataFrame:
    """OAK MILL LTD also sorts as MILL LTD OAK and as LTD OAK MILL."""
    turned = [_forwards(texts).with_columns(spaces=texts.str.count_matches(" ", literal=True))]
    for turn in range(1, _TURNS + 1):
        parts = turned[-1].filter(pl.col("spaces") >= turn).with_columns(pl.col("key").str.splitn(" ", 2))
        turned.append(parts.with_columns(key=pl.col("key").struct[1] + " " + pl.col("key").struct[0]))
    return pl.concat(turned)


def _by_word_count(texts: pl.Series) -> pl.DataFrame:
    """Brings together the texts that differ in any one word."""
    return _from_each_word(texts).with_columns(key=pl.format("{} {}", "spaces", "key"))


@dataclass(frozen=True)
class _Sweep:
    keys: Callable[[pl.Series], pl.DataFrame]
    reach: int  # a query meets at least this many texts on each side
    enough: float = _NEVER  # a query that has such a match already is left out
    column: str = TEXT
    respelt: bool = False  # whether queries sort by their words as the reference spells them


_LOOKING_UP = (
    _Sweep(_forwards, 24),
    _Sweep(_backwards, 24),
    _Sweep(_forwards, 24, 99, SORTED_TEXT),
    _Sweep(_from_each_word, 64, 95, respelt=True),
    _Sweep(_by_word_count, 192, 93, respelt=True),
)
_AMONG_THEMSELVES = (
    _Sweep(_from_each_word, 32),
    _Sweep(_backwards, 64),
    _Sweep(_forwards, 16, column=SORTED_TEXT),
)


def closest(queries: pl.DataFrame, reference: pl.DataFrame, most: int, least: float, first_only: bool) -> pl.DataFrame:
    """For each `query`, up to `most` places in the reference as `match` that share `least` of their characters.

    With `first_only`, less is tried for a query once its best match is good.
    """
    scale = max(1.0, (reference.height / _USUAL) ** 0.5)
    sweeps = [
        replace(each, reach=int(each.reach * scale), enough=each.enough if first_only else _NEVER)
        for each in _LOOKING_UP
    ]
    if queries.height * reference.height <= _ALL_PAIRS:
        sweeps = [_Sweep(_forwards, reference.height, column=column) for column in (TEXT, SORTED_TEXT)]
    return _best_few(_swept(queries, reference, sweeps, most, least), most)


def closest_among(texts: pl.Series, blocks: pl.Series, most: int, least: float) -> pl.DataFrame:
    """Like `closest`, for texts that are their own reference."""
    both = pl.DataFrame({TEXT: texts, SORTED_TEXT: sort_words(texts), BLOCK: blocks})
    scale = min(max(1.0, (5 * _USUAL / max(len(texts), 1)) ** 0.5), 4)  # a smaller table can afford more
    sweeps = [replace(each, reach=int(each.reach * scale)) for each in _AMONG_THEMSELVES]
    pairs = _swept(both, both, sweeps, most + 1, least)
    return _best_few(pairs.filter(pl.col("query") != pl.col("match")), most)


def _swept(
    queries: pl.DataFrame, reference: pl.DataFrame, sweeps: Sequence[_Sweep], most: int, least: float
) -> pl.DataFrame:
    found, best = [pl.DataFrame(schema=_FOUND)], np.zeros(queries.height, np.float32)
    queries, reference = (
        side.with_columns(pl.col(TEXT, SORTED_TEXT).str.head(_LONGEST)) for side in (queries, reference)
    )
    held = {column: np.array(reference[column].to_list(), object) for column in (TEXT, SORTED_TEXT)}
    respelt = None
    for sweep in sweeps if reference.height else ():
        places = np.flatnonzero(best < sweep.enough)
        asking, texts = queries[places], queries[sweep.column][places]
        if sweep.respelt and respelt is None:
            respelt = queries[TEXT].clone().scatter(places, _respelt(texts, reference[TEXT]))
        keys = sweep.keys(respelt[places] if sweep.respelt and respelt is not None else texts)
        order, asked, seats = _seated(keys, asking, sweep.keys(reference[sweep.column]), reference)
        ours = _Side(places[asked], np.array(texts.to_list(), object)[asked], asking[BLOCK].to_numpy()[asked])
        theirs = _Side(order, held[sweep.column][order], reference[BLOCK].to_numpy()[order])
        shares = np.array_split(np.arange(len(seats)), 2 * pl.thread_pool_size())
        work = partial(_scored, ours, theirs, seats // sweep.reach, sweep.reach, most, least * 100)
        for pairs in in_parallel(work, (share for share in shares if len(share))):
            np.maximum.at(best, pairs["query"].to_numpy(), pairs["score"].to_numpy())
            found.append(pairs)
    return pl.concat(found)


@dataclass(frozen=True)
class _Side:
    """Texts in the order of a sweep."""

    places: Numbers
    texts: Numbers
    blocks: Numbers


def _seated(
    asked: pl.DataFrame, queries: pl.DataFrame, held: pl.DataFrame, reference: pl.DataFrame
) -> tuple[Numbers, Numbers, Numbers]:
    """The reference's places in order, the queries' places in order, and where each query falls in the reference."""
    blocks = np.concatenate([queries[BLOCK].to_numpy()[asked["place"]], reference[BLOCK].to_numpy()[held["place"]]])
    both = pl.concat([asked, held])
    order = both["key"].arg_sort().to_numpy()
    order = order[np.argsort(blocks[order], kind="stable")]
    asks, places = order < asked.height, both["place"].to_numpy()[order]
    return places[~asks], places[asks], np.cumsum(~asks)[asks]


def _scored(
    ours: _Side, theirs: _Side, cells: Numbers, reach: int, most: int, least: float, share: Numbers
) -> pl.DataFrame:
    """The queries of one cell meet its texts and those of the cell on each side."""
    first, last, cells = share[0], share[-1] + 1, cells[share]
    matches, scores = np.zeros((most, len(share)), np.int64), np.zeros((most, len(share)), np.float32)
    starts = (np.diff(cells, prepend=-1) > 0) | (np.arange(len(share)) % max(_CELLS // (3 * reach), 1) == 0)
    blocked = theirs.blocks[0] != theirs.blocks[-1] or (ours.blocks[first:last] != theirs.blocks[0]).any()
    for start, end in pairwise([*np.flatnonzero(starts).tolist(), len(share)]):
        near = slice(max(cells[start] - 1, 0) * reach, (cells[start] + 2) * reach)
        some, rows = slice(first + start, first + end), np.arange(end - start)
        grid = process.cdist(
            ours.texts[some].tolist(), theirs.texts[near].tolist(), scorer=fuzz.ratio, score_cutoff=least
        )
        if blocked:
            grid *= ours.blocks[some, None] == theirs.blocks[near]
        for turn in range(most):
            top = grid.argmax(axis=1)
            matches[turn, start:end], scores[turn, start:end] = top + near.start, grid[rows, top]
            if not scores[turn, start:end].any():
                break
            grid[rows, top] = 0
    turns, queries = np.nonzero(scores)
    columns = ours.places[first + queries], theirs.places[matches[turns, queries]], scores[turns, queries]
    return pl.DataFrame(dict(zip(_FOUND, columns, strict=True)), _FOUND)


def _best_few(pairs: pl.DataFrame, most: int) -> pl.DataFrame:
    """By one sort of packed numbers: the query, the score falling, the match."""
    query, match, score = (pairs[name].to_numpy() for name in _FOUND)
    ranked = np.sort(query << 42 | (10_000 - (score * 100).astype(np.int64)) << 28 | match)
    found = pl.DataFrame({"query": ranked >> 42, "match": ranked & (1 << 28) - 1}).unique(maintain_order=True)
    return found.filter(pl.col("query").ne_missing(pl.col("query").shift(most)))


def _respelt(texts: pl.Series, reference: pl.Series) -> pl.Series:
    """A word that the reference lacks becomes the common word that it is like, or is parted from one it runs into."""
    known = reference.str.split(" ").explode().value_counts(name="times").sort("times", TEXT, descending=True)
    common = known.filter(pl.col("times") >= _OFTEN)[TEXT].head(_COMMON)
    words = texts.str.split(" ").explode().unique()
    words = words.filter(~words.is_in(known[TEXT].implode()))
    if words.is_empty() or common.is_empty():
        return texts
    grid = process.cdist(words.to_list(), common.to_list(), scorer=fuzz.ratio, score_cutoff=72, dtype=np.uint8)
    meant = common[grid.argmax(axis=1)].zip_with(pl.Series(grid.max(axis=1) > 0), words)
    if glue := "|".join(re.escape(word) for word in common if len(word) > 2 and word.isalnum()):
        for pattern in (f"^({glue})(...+)$", f"^(..+?)({glue})$"):
            glued = words.str.contains(pattern)
            meant = patch(words, glued, lambda both, p=pattern: both.str.replace(p, "$1 $2")).zip_with(glued, meant)  # type: ignore[misc]
    return texts.str.split(" ").list.eval(pl.element().replace(words, meant)).list.join(" ")
