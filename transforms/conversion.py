"""Gives a column a type, or writes its numbers and dates in a format."""

import re
from decimal import ROUND_HALF_UP, Context, Decimal
from functools import partial
from typing import Literal

import polars as pl

from qkb.definition import per_distinct
from qkb.errors import OnefoldError
from qkb.readings import Reading, holds_value
from transforms.table import ORIGIN, Table, row_name

ColumnType = Literal["text", "integer", "number", "date", "datetime", "flag"]

_FLAGS = dict.fromkeys(["true", "t", "yes", "y", "1"], True) | dict.fromkeys(["false", "f", "no", "n", "0"], False)
_DATE_PARTS = {"YYYY": "%Y", "YY": "%y", "MMMM": "%B", "MMM": "%b", "MM": "%m", "M": "%-m", "DD": "%d", "D": "%-d"}
_TIME_PARTS = {"HH": "%H", "mm": "%M", "ss": "%S", "%": "%%"}
_NUMBER_FORMAT = re.compile(r"([^#0]*)(#[,. ']##)?(0+)(?:([.,])(0+))?([^#0]*)")


def converted(table: Table, column: str, to: ColumnType) -> pl.Expr:
    """A value that the type cannot hold is reported with its row."""
    if to == "text":
        return pl.col(column).cast(pl.String)
    if to == "flag":
        text = pl.col(column).cast(pl.String)
        flag = text.str.strip_chars().str.to_lowercase().replace_strict(_FLAGS, default=None, return_dtype=pl.Boolean)
        _refuse(table, column, holds_value(text) & flag.is_null(), "is neither true nor false")
        return flag
    if to in ("date", "datetime"):
        return _dates(table, column).cast(pl.Date if to == "date" else pl.Datetime("us"))
    number = table.numbers(column)
    if to == "number":
        _refuse(table, column, number.cast(pl.Float64).abs() > 2**53, "has too many digits to be held exactly")
        return number.cast(pl.Float64)
    whole = number.cast(pl.Int64, strict=False)
    _refuse(table, column, whole.ne_missing(number), "is not a whole number of up to 18 digits")
    return whole


def formatted(table: Table, column: str, pattern: str) -> pl.Expr:
    """Text by a pattern such as 0.00, #,##0, 00000 or DD/MM/YYYY."""
    if parts := _NUMBER_FORMAT.fullmatch(pattern):
        write = partial(_write_numbers, pattern=parts.groups(""))
        return table.numbers(column).map_batches(write, return_dtype=pl.String, is_elementwise=True)
    if not re.search("YY|M|D|HH", pattern):
        raise OnefoldError(f'"{pattern}" is no format. Use one like 0.00, #,##0 or DD/MM/YYYY.')
    codes = _DATE_PARTS | _TIME_PARTS
    layout = re.sub("|".join(codes), lambda part: codes[part[0]], pattern)
    return _dates(table, column).cast(pl.Datetime("us")).dt.strftime(layout)


def reading_of(pattern: str) -> Reading:
    """How to read back what `formatted` wrote."""
    if parts := _NUMBER_FORMAT.fullmatch(pattern):
        return Reading(decimal="," if parts[4] == "," or parts[2] == "#.##" else ".")
    first = re.search("[DMY]", pattern)
    leading = first[0] if first else "Y"
    return Reading(date_order="day_first" if leading == "D" else "month_first" if leading == "M" else "year_first")


def _dates(table: Table, column: str) -> pl.Expr:
    if table.schema[column] in (pl.Date, pl.Datetime):
        return pl.col(column)
    if table.schema[column] != pl.String:
        raise OnefoldError(f'"{column}" does not hold dates.')
    order = table.readings.get(column, Reading()).date_order
    return table.with_readings({column: Reading(kind="date", date_order=order)}).values(column)


def _refuse(table: Table, column: str, wrong: pl.Expr, fault: str) -> None:
    for row in table.filter(wrong).head(1).iter_rows(named=True):
        raise OnefoldError(f'"{row[column]}" in {row_name(row[ORIGIN])} of "{column}" {fault}.')


def _write_numbers(numbers: pl.Series, pattern: tuple[str, ...]) -> pl.Series:
    before, grouping, least_digits, mark, decimals, after = pattern
    marks = str.maketrans({",": grouping[1:2], ".": mark})
    width = len(least_digits) + len(mark) + len(decimals)

    def write(text: str) -> str:
        number = Decimal(text) * (100 if "%" in after else 1)
        if not number.is_finite():
            return text
        rounded = number.quantize(Decimal(1).scaleb(-len(decimals)), ROUND_HALF_UP, Context(prec=400))  # as Excel does
        digits = f"{abs(rounded):0{width}{',' if grouping else ''}f}".translate(marks)
        return f"{'-' if rounded < 0 else ''}{before}{digits}{after}"

    return per_distinct(
        numbers, lambda distinct: pl.Series([text and write(text) for text in distinct], dtype=pl.String)
    )
