"""The engine for one machine: polars, on every core."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence

import polars as pl

from transforms.table import ROW, JoinKind, Table, Work


class LocalEngine:
    def table(self, batches: Iterable[pl.DataFrame]) -> Table:
        return LocalTable(pl.concat(batches))


class LocalTable(Table):
    def __init__(self, frame: pl.DataFrame) -> None:
        self.frame = frame

    def _with(self, frame: pl.DataFrame, *others: Table) -> Table:
        readings = {name: reading for table in (*others, self) for name, reading in table.readings.items()}
        return LocalTable(frame).with_readings({name: readings.get(name) for name in frame.columns})

    @property
    def schema(self) -> pl.Schema:
        return self.frame.schema

    def map(self, work: Work) -> Table:
        return self._with(work(self.frame))

    def per_group(self, keys: Sequence[str], work: Work) -> Table:
        return self.map(work)

    def join(self, other: Table, on: Sequence[str], how: JoinKind = "inner") -> Table:
        assert isinstance(other, LocalTable)
        if how == "cross":
            return self._with(self.frame.join(other.frame, how=how), other)
        return self._with(self.frame.join(other.frame, on=on, how=how, coalesce=True, maintain_order="left"), other)

    def union(self, *others: Table) -> Table:
        return self._with(pl.concat([self.frame, *(other.collect() for other in others)]), *others)

    def order(self, by: Sequence[pl.Expr] = (), descending: Sequence[bool] | bool = False) -> Table:
        frame = self.collect()
        if by:
            frame = frame.sort(by, descending=descending, nulls_last=True, maintain_order=True)
        return self._with(frame.with_columns(pl.int_range(frame.height, dtype=pl.Int64).alias(ROW)))

    def components(self, left: str, right: str) -> Table:
        from transforms.graph import components

        return LocalTable(components(self.frame[left], self.frame[right]))

    def count(self) -> int:
        return self.frame.height

    def batches(self) -> Iterator[pl.DataFrame]:
        if ROW in self.frame.columns and not self.frame[ROW].is_sorted():
            self.frame = self.frame.sort(ROW, maintain_order=True)
        yield self.frame
