"""The engine for one machine: polars on every core. A table is one frame, or parts that spill to disk."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain

import polars as pl

from plans.engines.parted import PartedTable, parted
from plans.engines.parts import Gather, Part, Scatter, Shelf, weight
from transforms.context import Piece, numbered
from transforms.joining import JoinKind, joined
from transforms.table import ROW, Result, Table, Work, in_row_order


@dataclass
class LocalWorkers:
    """One task at a time, since each uses every core."""

    shelf: Shelf
    part_size: int
    slots: int = 1
    advanced: Callable[[float], None] = lambda share: None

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
        return LocalTable(pl.concat(first))

    def read(self, pieces: Sequence[Piece], source: int) -> Table:
        return self.table(numbered((piece() for piece in pieces), source))


class LocalTable(Table):
    def __init__(self, frame: pl.DataFrame) -> None:
        self.frame = frame

    @property
    def schema(self) -> pl.Schema:
        return self.frame.schema

    def map(self, work: Work) -> Table:
        return LocalTable(work(self.frame)).inheriting(self)

    def per_group(self, keys: Sequence[str], work: Work) -> Table:
        return self.map(work)

    def join(self, other: Table, on: Sequence[str], how: JoinKind = "inner") -> Table:
        if isinstance(other, LocalTable):
            return LocalTable(joined(self.frame, other.frame, on, how)).inheriting(self, other)
        return self._beside(other).join(other, on, how)

    def union(self, *others: Table) -> Table:
        for other in others:
            if not isinstance(other, LocalTable):
                return self._beside(other).union(*others)
        return LocalTable(pl.concat([self.frame, *(other.collect() for other in others)])).inheriting(self, *others)

    def order(self, by: Sequence[pl.Expr] = (), descending: Sequence[bool] | bool = False) -> Table:
        frame = self.collect()
        if by:
            frame = frame.sort(by, descending=descending, nulls_last=True, maintain_order=True)
        return LocalTable(frame.with_columns(pl.int_range(frame.height, dtype=pl.Int64).alias(ROW))).inheriting(self)

    def components(self, left: str, right: str) -> Table:
        from transforms.graph import components

        return LocalTable(components(self.frame[left], self.frame[right]))

    def count(self) -> int:
        return self.frame.height

    def weight(self) -> int:
        return weight(self.frame)

    def batches(self) -> Iterator[pl.DataFrame]:
        self.frame = in_row_order(self.frame)
        yield self.frame

    def _beside(self, large: Table) -> Table:
        assert isinstance(large, PartedTable)
        return parted(large.workers, [self.frame]).inheriting(self)
