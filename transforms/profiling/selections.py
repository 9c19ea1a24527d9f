"""The rows behind a profile's figures. They are found the way the figures were counted."""

from functools import partial

import polars as pl

from qkb.readings import holds_value
from qkb.shapes import has_shape
from transforms.checking.rows import as_text
from transforms.profiling.findings import ColumnProfile, Point
from transforms.profiling.spread import points
from transforms.table import ROW, Table


def blank(table: Table, column: ColumnProfile) -> Table:
    return table.filter(as_text(table, column.name).is_null())


def filled(table: Table, column: ColumnProfile) -> Table:
    return table.filter(as_text(table, column.name).is_not_null())


def firsts(table: Table, column: ColumnProfile) -> Table:
    """One row for each distinct value."""
    first = pl.col(ROW) == pl.col(ROW).min().over(column.name)
    return filled(table, column).per_group([column.name], lambda batch: batch.filter(first))


def equal(table: Table, column: ColumnProfile, value: str) -> Table:
    return table.filter(as_text(table, column.name) == value)


def unlisted(table: Table, column: ColumnProfile, values: list[str]) -> Table:
    return table.filter(~as_text(table, column.name).is_in(values))


def sized(table: Table, column: ColumnProfile, length: int) -> Table:
    return table.filter(as_text(table, column.name).str.len_chars() == length)


def shaped(table: Table, column: ColumnProfile, shape: str) -> Table:
    return table.filter(as_text(table, column.name).map_batches(partial(has_shape, wanted=[shape]), pl.Boolean))


def unreadable(table: Table, column: ColumnProfile) -> Table:
    return table.filter(holds_value(as_text(table, column.name)) & points(table, column).is_null())


def ascending(table: Table, column: ColumnProfile) -> Table:
    value = points(table, column)
    return table.filter(value.is_not_null()).order([value])


def at(table: Table, column: ColumnProfile, point: Point) -> Table:
    return table.filter(points(table, column) == point)


def binned(table: Table, column: ColumnProfile, low: Point, high: Point) -> Table:
    value = points(table, column)
    return table.filter(value.is_between(low, high, "left") & _usual(value, column))


def outlying(table: Table, column: ColumnProfile) -> Table:
    return table.filter(~_usual(points(table, column), column))


def _usual(value: pl.Expr, column: ColumnProfile) -> pl.Expr:
    assert column.outliers
    return value.is_between(column.outliers.low, column.outliers.high)
