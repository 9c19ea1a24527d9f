"""Finds the texts most like a given one without trying them all: those that share its rarest fragments.

The answers are candidates. The caller scores them with whatever measure it means.
"""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from transforms.matching.candidates import in_parallel
from transforms.table import HIDDEN, ROW, Table

Numbers = NDArray[Any]
# From texts, what must be equal for each, and how many are wanted: places, as `query` and `match`.
Find = Callable[[pl.Series, pl.Series, int], pl.DataFrame]

EFFORT = 400  # about as many reference texts are looked at for each query, however large the reference
_LOOKS = 10_000_000  # for all queries together: a small reference can afford more
SHARD = 2_000_000  # the most texts that one search holds
_FRAGMENTS = (3, 6)  # lengths: short ones survive typos, long ones stay rare in a large reference
_LONGEST = 400  # characters of a text that are indexed
_QUERIES = 4_000  # at a time
_ROUTES = 4
_MIX = np.uint64(0x9E3779B97F4A7C15)
_FOUND = {"query": pl.Int64, "match": pl.Int64, "overlap": pl.Float32}


def nearest(
    queries: pl.Series,
    reference: pl.Series | None = None,
    most: int = 10,
    within: tuple[pl.Series, pl.Series] | None = None,
) -> pl.DataFrame:
    """For each `query` (a place), up to `most` places in the reference as `match`, the best `overlap` first.

    With no reference, the queries are searched among themselves. Texts should be distinct, and free of formatting.
    `within` gives a value for each query and each reference text, which must be equal. Ties go to the earlier text.
    """
    return Index(queries if reference is None else reference, within and within[1]).nearest(
        queries, most, within and within[0], itself=reference is None
    )


class Index:
    """Reference texts, by their fragments."""

    def __init__(self, texts: pl.Series, within: pl.Series | None = None) -> None:
        self.size = len(texts)
        if not self.size:
            return
        from scipy.sparse import csr_array

        self.effort = int(np.clip(_LOOKS / self.size, EFFORT, 8 * EFFORT))
        self.bits = min(26, max(16, (self.size * 64).bit_length()))
        owners, fragments = _fragments(texts, within, self.bits)
        self.lengths = np.sqrt(np.bincount(owners, minlength=self.size).clip(1)).astype(np.float32)
        postings = np.sort(fragments << 32 | owners)
        self.counts = np.bincount(fragments, minlength=1 << self.bits).astype(np.int32)
        # Of a fragment that very many texts hold, the first few stand for all.
        starts = np.cumsum(self.counts) - self.counts
        kept = np.arange(len(postings)) - starts[postings >> 32] < self.effort
        holders = (postings[kept] & 0xFFFFFFFF).astype(np.int32)
        ends = np.append(np.int32(0), np.cumsum(np.minimum(self.counts, self.effort), dtype=np.int32))
        self.holders = csr_array((1 / self.lengths[holders], holders, ends), shape=(1 << self.bits, self.size))

    def nearest(
        self, queries: pl.Series, most: int = 10, within: pl.Series | None = None, itself: bool = False
    ) -> pl.DataFrame:
        def some(first: int) -> pl.DataFrame:
            part = slice(first, first + _QUERIES)
            found = self._search(queries[part], None if within is None else within[part], most + itself, itself)
            return found.with_columns(pl.col("query") + first)

        parts = in_parallel(some, range(0, len(queries) if self.size else 0, _QUERIES))
        found = pl.concat([pl.DataFrame(schema=_FOUND), *parts])
        return found.filter(pl.col("query") != pl.col("match")) if itself else found

    def _search(self, queries: pl.Series, within: pl.Series | None, most: int, itself: bool) -> pl.DataFrame:
        from scipy.sparse import csr_array

        owners, fragments = _fragments(queries, within, self.bits)
        counts = self.counts[fragments].astype(np.int64)
        ranked = np.sort((owners << 50 | np.minimum(counts, (1 << 24) - 1) << 26 | fragments)[counts > itself])
        owners, counts, fragments = ranked >> 50, ranked >> 26 & (1 << 24) - 1, ranked & (1 << 26) - 1
        before = np.cumsum(counts) - counts
        taken = before - before[_starts(owners, len(queries))[owners]] < self.effort
        rarity = np.log1p(self.size / counts[taken]).astype(np.float32)
        asked = (rarity, fragments[taken].astype(np.int32), _starts(owners[taken], len(queries)).astype(np.int32))
        return _best(csr_array(asked, shape=(len(queries), 1 << self.bits)) @ self.holders, most)


def _by_fragments(texts: pl.Series, within: pl.Series, most: int) -> pl.DataFrame:
    return nearest(texts, None, most, (within, within))


def neighbours(
    rows: Table, text: str, most: int = 10, within: str | None = None, ties: str = ROW, find: Find = _by_fragments
) -> Table:
    """Pairs of `ROW`s, `left` below `right`, of which one is among the `most` nearest of the other.

    Past `SHARD` rows, each text is searched in a few shards, chosen so that like texts tend to meet in one.
    Equal texts take their turn by the column `ties`.
    """
    shard = f"{HIDDEN}shard"
    texts = rows.select(ROW, text=text, ties=ties, within=pl.col(within).hash() if within else pl.lit(0, pl.UInt64))
    texts = texts.filter(pl.col("text").is_not_null())
    count = texts.count()
    shards = -(-count * _ROUTES // SHARD) if count > SHARD else 1
    routed = texts.map(partial(_routed, column=shard, shards=shards))
    pairs = routed.per_group([shard], partial(_search_shards, column=shard, most=most, find=find))
    return pairs.per_group(["left"], pl.DataFrame.unique)


def _routed(batch: pl.DataFrame, column: str, shards: int) -> pl.DataFrame:
    """By MinHash: two texts have the same least fragment as often as they share fragments."""
    if shards == 1 or batch.is_empty():
        return batch.with_columns(pl.lit(0, pl.Int64).alias(column))
    owners, fragments = _fragments(batch["text"], batch["within"], 26, _FRAGMENTS[-1:])
    starts, routes = _starts(owners, batch.height)[:-1], []
    for _ in range(_ROUTES):
        fragments = (fragments.view(np.uint64) * _MIX >> np.uint64(20)).view(np.int64)
        routes.append(batch.with_columns(pl.Series(column, np.minimum.reduceat(fragments, starts) % shards)))
    return pl.concat(routes).unique([ROW, "within", column])


def _search_shards(batch: pl.DataFrame, column: str, most: int, find: Find) -> pl.DataFrame:
    pairs = [pl.DataFrame(schema={"left": pl.Int64, "right": pl.Int64})]
    for shard in batch.sort("text", "within", "ties").partition_by(column):
        found = find(shard["text"], shard["within"], most)
        ends = shard[ROW].gather(found["query"]), shard[ROW].gather(found["match"])
        pairs.append(pl.select(left=pl.min_horizontal(ends), right=pl.max_horizontal(ends)))
    return pl.concat(pairs)


def _fragments(
    texts: pl.Series, within: pl.Series | None, bits: int, lengths: tuple[int, ...] = _FRAGMENTS
) -> tuple[Numbers, Numbers]:
    """Each text's place, beside each of its distinct fragments as a hash of `bits` bits."""
    reach = max(lengths)
    # The padding gives even one letter a fragment of every length.
    padded = " " + texts.fill_null("").str.head(_LONGEST) + " " * reach
    sizes = padded.str.len_chars().to_numpy().astype(np.int64)
    letters = np.frombuffer((padded.str.join().item() + " " * reach).encode("utf-32-le"), np.uint32)
    owners = np.repeat(np.arange(len(texts)), sizes)
    left = np.repeat(np.cumsum(sizes), sizes) - np.arange(len(owners)) - reach  # letters from here to the text's end
    hashes = np.zeros(len(owners), np.uint64) if within is None else within.hash().to_numpy()[owners]
    found = []
    for length in range(1, reach + 1):
        hashes = (hashes + letters[length - 1 : length - 1 + len(owners)]) * _MIX
        if length in lengths:
            whole = (left >= length - 1) | ((left == sizes[owners] - reach) & (left > 1))
            found.append((owners << 32 | (hashes >> np.uint64(64 - bits)).view(np.int64))[whole])
    ranked = np.sort(np.concatenate(found))
    distinct = ranked[np.diff(ranked, prepend=-1) > 0]
    return distinct >> 32, distinct & 0xFFFFFFFF


def _starts(owners: Numbers, count: int) -> Numbers:
    """Where each owner's entries start in a sorted array, and then its length."""
    return np.searchsorted(owners, np.arange(count + 1))


def _best(overlaps: Any, most: int) -> pl.DataFrame:
    """The `most` highest entries in each row of a sparse matrix."""
    sizes = np.diff(overlaps.indptr)
    if not overlaps.nnz:
        return pl.DataFrame(schema=_FOUND)
    filled = np.flatnonzero(sizes)
    tops = np.maximum.reduceat(overlaps.data, overlaps.indptr[filled])
    floors = np.where(sizes[filled] > most, tops / 8, 0)
    kept = np.flatnonzero(overlaps.data >= np.repeat(floors, sizes[filled]))
    owners = np.repeat(np.arange(len(sizes)), np.diff(np.searchsorted(kept, overlaps.indptr)))
    # One sort of packed numbers: the query, the overlap's 20 leading bits falling, the match.
    falling = (1 << 20) - 1 - (overlaps.data[kept].view(np.int32) >> 11).astype(np.int64)
    ranked = np.sort(owners << 50 | falling << 30 | overlaps.indices[kept])
    best = ranked[np.arange(len(ranked)) - _starts(owners, len(sizes))[owners] < most]
    overlap = (((1 << 20) - 1 - (best >> 30 & (1 << 20) - 1)) << 11).astype(np.int32).view(np.float32)
    return pl.DataFrame({"query": best >> 50, "match": best & (1 << 30) - 1, "overlap": overlap})
