"""Gives a column a type, or writes its numbers and dates in a format."""

import re
from decimal import ROUND_HALF_UP, Context, Decimal
from functools import partial
from typing import Literal

import polars as pl

from qkb.definition import per_distinct
from qkb.errors import OnefoldError
from qkb.readings import Reading, holds_value, of_type
from transforms.table import ORIGIN, Table, row_name

ColumnType = Literal["text", "integer", "number", "date", "datetime", "flag"]
TYPE_NAMES = {
    "text": "Text", "integer": "Whole number", "number": "Number", "date": "Date", "datetime": "Date and time",
    "flag": "True or false",
}  # fmt: skip

FLAGS = dict.fromkeys(["true", "t", "yes", "y", "1"], True) | dict.fromkeys(["false", "f", "no", "n", "0"], False)
_DATE_PARTS = {"YYYY": "%Y", "YY": "%y", "MMMM": "%B", "MMM": "%b", "MM": "%m", "M": "%-m", "DD": "%d", "D": "%-d"}
_TIME_PARTS = {"HH": "%H", "mm": "%M", "ss": "%S", "%": "%%"}
_NUMBER_FORMAT = re.compile(r"([^#0]*)(#[,. ']##)?(0+)(?:([.,])(0+))?([^#0]*)")


def converted(table: Table, column: str, to: ColumnType, lenient: bool = False) -> pl.Expr:
    """A value that the type cannot hold is reported with its row, or with `lenient` becomes blank."""

    def fitting(value: pl.Expr, wrong: pl.Expr, fault: str) -> pl.Expr:
        if lenient:
            return pl.when(~wrong).then(value)
        _refuse(table, column, wrong, fault)
        return value

    text = as_text(pl.col(column), table.schema[column])
    if to == "text":
        return text
    if to == "flag":
        flag = text.str.strip_chars().str.to_lowercase().replace_strict(FLAGS, default=None, return_dtype=pl.Boolean)
        return fitting(flag, holds_value(text) & flag.is_null(), "is neither true nor false")
    if to in ("date", "datetime"):
        return read_as(table, column, "date", lenient).cast(pl.Date if to == "date" else pl.Datetime("us"))
    number = read_as(table, column, "number", lenient)
    if to == "number":
        wide = number.cast(pl.Float64)
        return fitting(wide, wide.abs() > 2**53, "has too many digits to be held exactly")
    whole = number.cast(pl.Int64, strict=False)
    return fitting(whole, whole.ne_missing(number), "is not a whole number of up to 18 digits")


def read_as(table: Table, column: str, kind: Literal["number", "date"], lenient: bool = False) -> pl.Expr:
    """Whatever the column is otherwise read as. Blanks and stand-ins such as n/a are null."""
    if table.schema[column] != pl.String:
        if of_type(table.schema[column]).kind != kind:
            raise OnefoldError(f'"{column}" does not hold {kind}s.')
        return pl.col(column)
    pinned = table.readings.get(column, Reading())
    reading = table.with_readings({column: pinned.model_copy(update={"kind": kind})}).reading(column)
    value = reading.value(column)
    if reading.unreadable and not lenient:
        _refuse(table, column, holds_value(pl.col(column)) & value.is_null(), f"is not a {kind}")
    return value


def formatted(table: Table, column: str, pattern: str) -> pl.Expr:
    """Text by a pattern such as 0.00, #,##0, 00000 or DD/MM/YYYY."""
    if parts := _NUMBER_FORMAT.fullmatch(pattern):
        write = partial(_write_numbers, pattern=parts.groups(""))
        return read_as(table, column, "number").map_batches(write, return_dtype=pl.String, is_elementwise=True)
    if not re.search("YY|M|D|HH", pattern):
        raise OnefoldError(f'"{pattern}" is no format. Use one like 0.00, #,##0 or DD/MM/YYYY.')
    codes = _DATE_PARTS | _TIME_PARTS
    layout = re.sub("|".join(codes), lambda part: codes[part[0]], pattern)
    return read_as(table, column, "date").cast(pl.Datetime("us")).dt.strftime(layout)


def reading_of(pattern: str) -> Reading:
    """How to read back what `formatted` wrote."""
    if parts := _NUMBER_FORMAT.fullmatch(pattern):
        return Reading(decimal="," if parts[4] == "," or parts[2] == "#.##" else ".")
    first = re.search("[DMY]", pattern)
    leading = first[0] if first else "Y"
    return Reading(date_order="day_first" if leading == "D" else "month_first" if leading == "M" else "year_first")


def as_text(value: pl.Expr, dtype: pl.DataType) -> pl.Expr:
    """As people write it: 12 and not 12.0, and a time without zeros after its seconds."""
    if dtype.is_float():
        return value.cast(pl.String).str.strip_suffix(".0")
    if isinstance(dtype, pl.Datetime):
        return value.dt.strftime("%Y-%m-%d %H:%M:%S%.f" + "%:z" * bool(dtype.time_zone))
    return value.cast(pl.String)


def exact(number: pl.Expr, size: pl.Expr | None = None) -> pl.Expr:
    """Without the noise of binary fractions, so that 0.1 + 0.2 is 0.3: 15 digits of `size`, or of its own."""
    digits = 14 - (number if size is None else size).abs().log10().floor()
    scale = pl.lit(10.0) ** digits.clip(upper_bound=22)  # higher powers of ten are not exact themselves
    return pl.when(digits.is_between(1, 25)).then((number * scale).round() / scale).otherwise(number)


def _refuse(table: Table, column: str, wrong: pl.Expr, fault: str) -> None:
    for row in table.filter(wrong).head(1).iter_rows(named=True):
        raise OnefoldError(
            f'"{row[column]}" in {row_name(row[ORIGIN])} of "{column}" {fault}. Correct it, or filter the row out.'
        )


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
