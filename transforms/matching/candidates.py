"""Which pairs of rows are worth comparing: those that share a key.

Each row gets a *seat* for each key: a hash of the key, plus the row's place if its block is oversized.
Two rows are a pair when their seats are near, so the same small test tells whether an earlier key has had them.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial, reduce
from typing import TypeVar

import numpy as np
import polars as pl
from numpy.typing import NDArray

from transforms.table import HIDDEN, ROW, Table

Item = TypeVar("Item")
Answer = TypeVar("Answer")
Places = NDArray[np.intp]
# A frame, and pairs as two arrays of places in it. It gives any frame, with the same columns for no pairs.
Compare = Callable[[pl.DataFrame, Places, Places], pl.DataFrame]
Advanced = Callable[[float], None]  # is told the share that is done

CHUNK = 150_000  # about as many pairs are compared at a time
_STRETCH = 4_000  # rows
_SEATS = 1 << 24  # in a block
_BLOCK = f"{HIDDEN}block"
_MOST_THREADS = 6  # each holds arrays as long as the table


@dataclass(frozen=True)
class Limits:
    """A block of up to `block` rows gives all its pairs. In a larger one, each row meets the next `window`."""

    block: int = 300
    window: int = 30


@dataclass(frozen=True)
class Candidates:
    """Rows with their seats. Made by `candidates`."""

    rows: Table
    seats: Mapping[str, str]  # each key's column
    limits: Limits

    def compared(self, compare: Compare, one_in: int = 1, advanced: Advanced = lambda share: None) -> Table:
        """All that `compare` returns. It sees each pair once, with either row first. `one_in` samples the blocks.

        Keys are hashed, so once in a long while a pair shares none: `compare` must check what has to be equal.
        """
        seats, done = list(self.seats.values()), list[Table]()

        def on_key(count: int) -> Table:
            seat = pl.col(seats[count - 1])
            blocks = self.rows.with_columns(pl.when(seat < 0).then(seat).otherwise(seat // _SEATS).alias(_BLOCK))
            if one_in > 1:
                blocks = blocks.filter((seat >= 0) & (pl.col(_BLOCK) % one_in == 0))
            work = partial(_compare_blocks, seats=seats[:count], window=self.limits.window, compare=compare)
            done.append(found := blocks.per_group([_BLOCK], work))
            advanced(len(done) / len(seats))
            return found

        if not seats:
            return self.rows.map(lambda batch: compare(batch, _NO_PLACES, _NO_PLACES))
        first, *others = in_parallel(on_key, range(1, len(seats) + 1))
        return first.union(*others)

    def crowded(self) -> dict[str, int]:
        """For each key that has oversized blocks, the rows in them."""
        tests = {key: (pl.col(seat) > 0) & (pl.col(seat) % _SEATS > 0) for key, seat in self.seats.items()}
        return {key: rows for key, rows in self.rows.totals(tests).items() if rows}

    def skipped(self) -> list[str]:
        """A sentence for each such key."""
        return [
            f"{rows:,} rows share their {key} with {self.limits.block:,} others or more. On that key, each was "
            f"compared only with the {2 * self.limits.window} that sort next to it."
            for key, rows in self.crowded().items()
        ]


def candidates(rows: Table, keys: Mapping[str, pl.Expr], split_by: Sequence[str], limits: Limits) -> Candidates:
    """Seats the rows. `keys` go by the names that a report would use, and a null key pairs with nothing.

    An oversized block is put in the order of the columns `split_by`, so that like rows are neighbours.
    """
    seats = {name: f"{HIDDEN}seat {name}" for name in keys}
    seated = [_seat(key).alias(seats[name]) for name, key in keys.items()]
    rows = rows.map(lambda batch: batch.with_columns(seated))

    def spread(seat: str) -> Table:
        order = list(dict.fromkeys([seat, *split_by, ROW]))
        return rows.select(*order).per_group([seat], partial(_spread, order=order, most=limits.block))

    if seats and rows.count():  # counting also has the seats worked out once, before several threads ask
        # Only narrow tables are regrouped, and the rows are gone through once.
        places = reduce(lambda ours, theirs: ours.join(theirs, [ROW], "full"), in_parallel(spread, seats.values()))
        moved = {seat: pl.col(seat) + pl.col(f"{seat} place").fill_null(0) for seat in seats.values()}
        rows = rows.join(places, [ROW], "left").with_columns(**moved).drop(*(f"{seat} place" for seat in moved))
    return Candidates(rows, seats, limits)


def together(*parts: pl.Expr | str) -> pl.Expr:
    """One key from several: null if any of them is."""
    key = pl.lit(0, pl.UInt64)
    for seed, part in enumerate(parts):
        value = pl.col(part) if isinstance(part, str) else part
        key = key ^ pl.when(value.is_not_null()).then(value.hash(seed))
    return key


def pairs_near(seats: NDArray[np.int64], window: int = 0) -> Iterator[tuple[Places, Places]]:
    """In chunks, every pair of places whose seats are at most `window` apart. A negative seat is none."""
    seated = np.flatnonzero(seats >= 0)
    order = seated[np.argsort(seats[seated])]
    ranked = np.append(seats[order], np.iinfo(np.int64).max)
    firsts, lefts, rights, held = np.flatnonzero(np.diff(ranked) <= window), [], [], 0
    # A stretch of blocks is finished before the next, while its rows are in the processor's cache.
    for first in range(0, len(firsts), _STRETCH):
        starts, step = firsts[first : first + _STRETCH], 1
        while len(starts):
            lefts.append(order[starts])
            rights.append(order[starts + step])
            if (held := held + len(starts)) >= CHUNK:
                yield np.concatenate(lefts), np.concatenate(rights)
                lefts, rights, held = [], [], 0
            step += 1
            starts = starts[ranked[starts + step] - ranked[starts] <= window]
    if held:
        yield np.concatenate(lefts), np.concatenate(rights)


def unmet(rows: pl.DataFrame, left: Places, right: Places, seats: Iterable[str], window: int) -> tuple[Places, Places]:
    """The pairs that do not meet on any of these seats."""
    for seat in (rows[name].to_numpy() for name in seats):
        theirs = seat.take(left)
        new = np.flatnonzero((np.abs(theirs - seat.take(right)) > window) | (theirs < 0))
        left, right = left[new], right[new]
    return left, right


def in_parallel(work: Callable[[Item], Answer], items: Iterable[Item]) -> list[Answer]:
    """For work that is spent in numpy, polars and rapidfuzz, which all let other threads run."""
    if pl.thread_pool_size() == 1:
        return list(map(work, items))
    with ThreadPoolExecutor(min(pl.thread_pool_size(), _MOST_THREADS)) as pool:
        return list(pool.map(work, items))


_NO_PLACES: Places = np.zeros(0, np.intp)


def _seat(key: pl.Expr) -> pl.Expr:
    """A row without a key gets a negative seat of its own, so that no engine gathers all such rows in one place."""
    block = (key.hash() // (2 * _SEATS)).cast(pl.Int64)
    return pl.when(key.is_not_null()).then(block * _SEATS).otherwise(-1 - pl.col(ROW))


def _spread(batch: pl.DataFrame, order: Sequence[str], most: int) -> pl.DataFrame:
    """Each `ROW` of an oversized block, with its place in it. The first of `order` is the seat."""
    seat = order[0]
    ranked = np.sort(batch[seat].to_numpy())
    oversized = np.unique(ranked[most:][ranked[most:] == ranked[:-most]])
    crowd = batch.filter(pl.col(seat).is_in(oversized)).sort(order, nulls_last=True)
    return crowd.select(ROW, pl.int_range(1, pl.len() + 1, dtype=pl.Int32).over(seat).alias(f"{seat} place"))


def _compare_blocks(batch: pl.DataFrame, seats: Sequence[str], window: int, compare: Compare) -> pl.DataFrame:
    batch = batch.rechunk()
    found = []
    for pairs in pairs_near(batch[seats[-1]].to_numpy(), window):
        left, right = unmet(batch, *pairs, seats[:-1], window)
        if len(left):
            found.append(compare(batch, left, right))
    return pl.concat(found or [compare(batch, _NO_PLACES, _NO_PLACES)])
