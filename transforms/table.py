"""A table, and the few primitives that steps are written in. They are all that an engine implements."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from copy import copy
from typing import Any, Self, TypeVar

import polars as pl

from qkb.errors import OnefoldError
from qkb.readings import Reading, Settled, holds_value, is_blank, of_type, settle
from transforms.joining import JoinKind

# Columns that start like this are Onefold's own: users never see them, and outputs never hold them.
HIDDEN = "__onefold_"
# Unique in its table, and ascending in the table's order. Steps may return rows in any order.
ROW = f"{HIDDEN}row"
# The source row that this row came from: see `origin`. It survives every step, and may repeat.
ORIGIN = f"{HIDDEN}origin"
ROWS_PER_SOURCE = 1 << 40

Work = Callable[[pl.DataFrame], pl.DataFrame]
Reshape = Callable[[Any], Any]  # light work that suits an eager frame and a lazy one alike
Result = TypeVar("Result")


def visible(names: Sequence[str]) -> list[str]:
    return [name for name in names if not name.startswith(HIDDEN)]


class Table(ABC):
    """Immutable. Readings travel with it by column name."""

    readings: Mapping[str, Reading] = {}

    @property
    @abstractmethod
    def schema(self) -> pl.Schema:
        """Every column, the hidden ones too."""

    @abstractmethod
    def map(self, work: Work) -> Table:
        """Applies `work` to batches of any size. It must give the same types for each, an empty one too."""

    @abstractmethod
    def per_group(self, keys: Sequence[str], work: Work) -> Table:
        """Like `map`, but rows with equal `keys` (null equals null) share a batch. A batch holds many groups."""

    @abstractmethod
    def join(self, other: Table, on: Sequence[str], how: JoinKind = "inner") -> Table:
        """The tables may share no names but `on`. A null joins nothing."""

    @abstractmethod
    def union(self, *others: Table) -> Table:
        """Stacks tables that have the same schema."""

    @abstractmethod
    def order(self, by: Sequence[pl.Expr] = (), descending: Sequence[bool] | bool = False) -> Table:
        """Sorts by `by` with nulls last, then by `ROW` if there is one, and numbers `ROW` afresh from 0."""

    @abstractmethod
    def components(self, left: str, right: str) -> Table:
        """Takes the rows as links between integers. Gives each linked `node` its `component`: its least node."""

    @abstractmethod
    def count(self) -> int: ...

    @abstractmethod
    def weight(self) -> int:
        """About how many bytes it would take in memory."""

    @abstractmethod
    def batches(self) -> Iterator[pl.DataFrame]:
        """The rows in the table's order, a batch at a time, in this process. There is at least one batch."""

    @property
    def columns(self) -> list[str]:
        """The columns that users see."""
        return visible(self.schema.names())

    @property
    def hidden(self) -> list[str]:
        return [name for name in self.schema if name.startswith(HIDDEN)]

    def collect(self) -> pl.DataFrame:
        """All rows in this process: for small results, and for steps whose reach is the whole table."""
        return pl.concat(self.batches())

    def each_batch(self, work: Callable[[pl.DataFrame], Result]) -> Iterable[Result]:
        """What `work` makes of each of `batches`, done where the rows are."""
        return map(work, self.batches())

    def reshaped(self, reshape: Reshape) -> Table:
        """Like `map`, but an engine may put it off, merge it with other work, or do it twice."""
        return self.map(reshape)

    def with_columns(self, *columns: pl.Expr, **named: pl.Expr | str) -> Table:
        """Row-by-row expressions only."""
        return self.reshaped(lambda batch: batch.with_columns(*columns, **named))

    def select(self, *columns: pl.Expr | str, **named: pl.Expr | str) -> Table:
        """Row-by-row expressions only. Hidden columns go too, unless named."""
        return self.reshaped(lambda batch: batch.select(*columns, **named))

    def filter(self, keep: pl.Expr) -> Table:
        return self.reshaped(lambda batch: batch.filter(keep))

    def drop(self, *columns: str) -> Table:
        return self.reshaped(lambda batch: batch.drop(columns))

    def rename(self, names: Mapping[str, str]) -> Table:
        for name, count in Counter(names.get(column, column) for column in self.schema).items():
            if count > 1:
                raise OnefoldError(f'Two columns would be called "{name}". Rename or drop the other one too.')
        moved = {new: self.readings.get(old) for old, new in names.items()}
        return self.reshaped(lambda batch: batch.rename(names)).with_readings(moved)

    def totals(self, sums: Mapping[str, pl.Expr]) -> dict[str, int]:
        """Each row-by-row expression, summed over the table."""
        partial = self.select(*(each.sum().cast(pl.Int64).alias(name) for name, each in sums.items()))
        return partial.collect().sum().row(0, named=True) if sums else {}

    def head(self, rows: int) -> pl.DataFrame:
        return self.map(lambda batch: in_row_order(batch).head(rows)).collect().head(rows)

    def sample(self, rows: int) -> pl.DataFrame:
        """About `rows` rows from all over the table, and the same ones on every run and engine."""
        stride = self.count() // rows
        return (self if stride < 2 else self.filter(_scattered(pl.col(ROW)) % stride == 0)).collect()

    def refuse_existing(self, *new_columns: str) -> None:
        """So that a new column never replaces data in silence."""
        for name in new_columns:
            if name in self.schema:
                raise OnefoldError(f'There is a column "{name}" already. Choose another name for the new one.')

    def with_readings(self, readings: Mapping[str, Reading | None]) -> Self:
        """Pins readings. None unpins: for a column that a step has rewritten as another kind of text."""
        table = copy(self)
        table.readings = {name: reading for name, reading in {**self.readings, **readings}.items() if reading}
        return table

    def inheriting(self, *inputs: Table) -> Self:
        """With the readings that its columns had in `inputs`, the first of which wins."""
        readings = {name: reading for table in reversed(inputs) for name, reading in table.readings.items()}
        self.readings = {name: reading for name, reading in readings.items() if name in self.schema}
        return self

    def reading(self, column: str) -> Settled:
        """How the column is read: what is pinned, and the rest settled from all its values."""
        pinned = self.readings.get(column, Reading())
        if self.schema[column] != pl.String:
            return of_type(self.schema[column]).model_copy(update={"content": pinned.content})
        text = pl.col(column)
        sample = self.select(ROW, column).filter(text.is_not_null()).sample(500)[column]
        return settle(column, pinned, sample, self.totals)

    def values(self, column: str) -> pl.Expr:
        """The column as numbers, dates or text, to order, compare or sum by. Blanks are null."""
        if self.schema[column] != pl.String:
            return pl.col(column)
        reading = self.reading(column)
        value = reading.value(column)
        if reading.unreadable:
            first = self.filter(holds_value(pl.col(column)) & value.is_null()).head(1).row(0, named=True)
            raise OnefoldError(
                f'"{column}" is read as {reading.kind}s, but {row_name(first[ORIGIN])} has "{first[column]}". '
                "Correct the value, or set the column to be read as text in the step that reads it."
            )
        return value

    def numbers(self, column: str) -> pl.Expr:
        """Like `values`, for a column that must hold numbers."""
        if self.schema[column].is_numeric():
            return pl.col(column)
        if self.schema[column] != pl.String:
            raise OnefoldError(f'"{column}" does not hold numbers.')
        decimal = self.readings.get(column, Reading()).decimal
        return self.with_readings({column: Reading(kind="number", decimal=decimal)}).values(column)

    def typed(self, column: str) -> pl.Expr:
        """The column as numbers or dates if all of it converts without loss, else as it is."""
        if self.schema[column] != pl.String:
            return pl.col(column)
        reading = self.reading(column)
        return reading.value(column) if reading.lossless else pl.col(column)

    def filled(self, column: str) -> pl.Expr:
        """The column as it is, with null for blanks."""
        value = pl.col(column)
        return pl.when(~is_blank(value)).then(value) if self.schema[column] == pl.String else value


def in_row_order(frame: pl.DataFrame) -> pl.DataFrame:
    return frame if ROW not in frame.columns or frame[ROW].is_sorted() else frame.sort(ROW, maintain_order=True)


def origin(source: int, row: pl.Expr) -> pl.Expr:
    """For the `source`th step of the plan, and its rows counted from 0."""
    return (row.cast(pl.Int64) + source * ROWS_PER_SOURCE).alias(ORIGIN)


def row_name(row_origin: int | None) -> str:
    return "a row" if row_origin is None else f"row {row_origin % ROWS_PER_SOURCE + 1:,}"


def _scattered(numbers: pl.Expr) -> pl.Expr:
    """Fibonacci hashing: unlike polars' own hash, the same in every version."""
    return numbers.cast(pl.UInt64) * pl.lit(0x9E3779B97F4A7C15, pl.UInt64) // (1 << 32)
