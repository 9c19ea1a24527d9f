"""The engine for one machine: polars on every core. A table is one frame, or parts that spill to disk."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain

import polars as pl

from plans.engines.parted import PartedTable, parted
from plans.engines.parts import Gather, Part, Scatter, Shelf, weight
from transforms.context import Piece, numbered
from transforms.joining import JoinKind, joined
from transforms.table import ROW, Reshape, Result, Table, Work, in_row_order

Advanced = Callable[[float], None]  # is told the share done of a pass over a table
SLICE = 1_000_000  # rows


def _unwatched(share: float) -> None:
    pass


@dataclass
class LocalWorkers:
    """One task at a time, since each uses every core."""

    shelf: Shelf
    part_size: int
    slots: int = 1
    advanced: Advanced = _unwatched

    def each(self, tasks: Sequence[Callable[[], Result]]) -> Iterator[Result]:
        for done, task in enumerate(tasks):
            self.advanced(done / len(tasks))
            yield task()

    def shuffle(self, scatters: Sequence[Scatter], buckets: int, gather: Gather[Result]) -> list[Result]:
        waiting: dict[int, list[tuple[int, Part]]] = defaultdict(list)
        for number, dealt in enumerate(self.each(scatters)):
            for bucket, rows in dealt:
                waiting[bucket].append((number, Shelf.own(self.shelf.put(rows))))
        results = []
        for bucket in sorted(waiting):
            self.advanced(bucket / buckets)
            results.append(gather([(number, part.scan().collect()) for number, part in waiting.pop(bucket)]))
        return results


@dataclass
class LocalEngine:
    workers: LocalWorkers | None = None  # with none, every table is one frame
    largest_frame: int = 0  # bytes
    distributed: bool = False

    def table(self, batches: Iterable[pl.DataFrame]) -> Table:
        batches, first, size = iter(batches), [], 0
        for batch in batches:
            first.append(batch)
            size += weight(batch) if self.workers else 0
            if self.workers and size > self.largest_frame:
                return parted(self.workers, chain((first.pop(0) for _ in range(len(first))), batches))
        return LocalTable(pl.concat(first), self.workers.advanced if self.workers else _unwatched)

    def read(self, pieces: Sequence[Piece], source: int) -> Table:
        return self.table(numbered((piece() for piece in pieces), source))


class LocalTable(Table):
    def __init__(self, frame: pl.DataFrame, advanced: Advanced = _unwatched) -> None:
        self.frame, self.advanced = frame, advanced

    @cached_property
    def schema(self) -> pl.Schema:
        """polars builds it anew on each call, and steps ask once for each column."""
        return self.frame.schema

    def map(self, work: Work) -> Table:
        """A long frame goes in slices, which bounds what `work` holds meanwhile and lets progress be seen."""
        slices = round(self.frame.height / SLICE)
        if slices < 2:
            return self.reshaped(work)
        size, columns, untouched = -(-self.frame.height // slices), defaultdict(list), set(self.frame.columns)
        for done, rows in enumerate(self.frame.iter_slices(size)):
            self.advanced(done / slices)
            made = work(rows)
            untouched = {name for name in untouched if name in made and _same(made[name], rows[name])}
            for column in made:
                columns[column.name].append(column)
        # Column by column, and only the new ones, so that the frame is never held twice.
        whole = (
            self.frame[name] if name in untouched else pl.concat(columns.pop(name), rechunk=True)
            for name in list(columns)
        )
        return self._with(pl.DataFrame(list(whole)))

    def reshaped(self, reshape: Reshape) -> Table:
        return self._with(reshape(self.frame))

    def per_group(self, keys: Sequence[str], work: Work) -> Table:
        return self.reshaped(work)

    def join(self, other: Table, on: Sequence[str], how: JoinKind = "inner") -> Table:
        if isinstance(other, LocalTable):
            return self._with(joined(self.frame, other.frame, on, how), other)
        return self._beside(other).join(other, on, how)

    def union(self, *others: Table) -> Table:
        for other in others:
            if not isinstance(other, LocalTable):
                return self._beside(other).union(*others)
        return self._with(pl.concat([self.frame, *(other.collect() for other in others)]), *others)

    def order(self, by: Sequence[pl.Expr] = (), descending: Sequence[bool] | bool = False) -> Table:
        frame = self.collect()
        if by:
            frame = frame.sort(by, descending=descending, nulls_last=True, maintain_order=True)
        return self._with(frame.with_columns(pl.int_range(frame.height, dtype=pl.Int64).alias(ROW)))

    def components(self, left: str, right: str) -> Table:
        from transforms.graph import components

        return LocalTable(components(self.frame[left], self.frame[right]), self.advanced)

    def count(self) -> int:
        return self.frame.height

    def weight(self) -> int:
        return weight(self.frame)

    def batches(self) -> Iterator[pl.DataFrame]:
        self.frame = in_row_order(self.frame)
        yield self.frame

    def _with(self, frame: pl.DataFrame, *others: Table) -> Table:
        return LocalTable(frame, self.advanced).inheriting(self, *others)

    def _beside(self, large: Table) -> Table:
        assert isinstance(large, PartedTable)
        return parted(large.workers, [self.frame]).inheriting(self)


def _same(ours: pl.Series, theirs: pl.Series) -> bool:
    """For the types whose equal values cannot be told apart, unlike 0.0 and -0.0."""
    return (ours.dtype.is_integer() or ours.dtype == pl.String) and ours.equals(theirs, check_dtypes=True)
