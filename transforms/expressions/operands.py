"""The values in an expression. A column of text has no type of its own: its use decides how it is read."""

from __future__ import annotations

import operator
import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Literal

import polars as pl

from qkb.dates import parse_dates
from qkb.errors import OnefoldError
from qkb.numbers import is_code
from qkb.readings import Settled, is_blank
from transforms.conversion import FLAGS, as_text, converted, exact, read_as
from transforms.expressions.functions import in_calendar
from transforms.table import Table

Kind = Literal["text", "number", "date", "flag"]
TYPES: dict[Kind, pl.DataType] = {"text": pl.String(), "number": pl.Int64(), "date": pl.Date(), "flag": pl.Boolean()}
_WORDS = {"text": "text", "number": "a number", "date": "a date", "flag": "a condition"}
_MOST_DAYS = 4_000_000  # more than the calendar has
_RESULT = "the result"
_SIGNS = {"+": operator.add, "-": operator.sub, "*": operator.mul}


def dtype_of(table: Table, value: pl.Expr) -> pl.DataType:
    return pl.LazyFrame(schema=table.schema).select(value).collect_schema().dtypes()[0]


def once(table: Table, build: Callable[..., pl.Expr], *values: pl.Expr) -> pl.Expr:
    """`build(*values)`, with each value worked out once. polars would repeat it for every mention, at every depth."""
    if not values:
        return build()
    work = partial(_built, recipe=build(*(pl.nth(place) for place in range(len(values)))))
    return pl.map_batches(values, work, return_dtype=dtype_of(table, build(*values)), is_elementwise=True)


def _built(values: Sequence[pl.Series], recipe: pl.Expr) -> pl.Series:
    rows = next((len(each) for each in values if len(each) != 1), 1)  # a constant comes as one value
    columns = (each if len(each) == rows else each.new_from_index(0, rows) for each in values)
    frame = pl.DataFrame({_RESULT + "'" * place: each for place, each in enumerate(columns)})
    return frame.lazy().select(recipe).collect(engine="in-memory").to_series()


class Operand(ABC):
    @property
    def kind(self) -> Kind | None:
        """None where its use decides."""
        return None

    def likely(self) -> Kind | None:
        """What it is taken for where its use leaves that open. None where there are no rows to tell by."""
        return self.kind

    def is_code(self) -> bool:
        """Whether reading it as a number would lose something, such as a leading zero."""
        return False

    @abstractmethod
    def to(self, kind: Kind) -> pl.Expr:
        """Blanks are null."""


@dataclass
class Cell(Operand):
    """A column of text."""

    table: Table
    column: str

    @cached_property
    def reading(self) -> Settled:
        return self.table.reading(self.column)

    def likely(self) -> Kind | None:
        return self.reading.kind if self.table.totals({"filled": ~is_blank(pl.col(self.column))})["filled"] else None

    def is_code(self) -> bool:
        return bool(self.reading.unreadable or self.table.totals({"codes": is_code(pl.col(self.column))})["codes"])

    def to(self, kind: Kind) -> pl.Expr:
        if kind == "text":
            return self.table.filled(self.column)
        if kind == "flag":
            return converted(self.table, self.column, "flag")
        return read_as(self.table, self.column, kind)


@dataclass
class Computed(Operand):
    table: Table
    value: pl.Expr

    @cached_property
    def dtype(self) -> pl.DataType:
        return dtype_of(self.table, self.value)

    @property
    def kind(self) -> Kind:
        if self.dtype.is_numeric():
            return "number"
        return "date" if self.dtype in (pl.Date, pl.Datetime) else "flag" if self.dtype == pl.Boolean else "text"

    def to(self, kind: Kind) -> pl.Expr:
        if kind == self.kind == "number":
            wide = self.dtype in (pl.UInt64, pl.Int128) or not self.dtype.is_integer()
            return self.value.cast(pl.Float64 if wide else pl.Int64)
        if kind == self.kind == "date" and isinstance(self.dtype, pl.Datetime):
            return self.value.dt.replace_time_zone(None).dt.cast_time_unit("us")
        if kind == "text":
            return once(self.table, lambda text: pl.when(~is_blank(text)).then(text), as_text(self.value, self.dtype))
        if kind == self.kind or (self.kind, kind) == ("flag", "number"):
            return self.value.cast(pl.Int64) if kind == "number" else self.value
        if self.kind == "text":
            return self.as_column(lambda table, column: Cell(table, column).to(kind))
        raise OnefoldError(f"The expression has {_WORDS[self.kind]} where {_WORDS[kind]} should be.")

    def as_column(self, read: Callable[[Table, str], pl.Expr]) -> pl.Expr:
        """For work that must see all the values first, such as settling a decimal mark."""
        table = self.table.select(self.value.alias(_RESULT), *self.table.hidden)
        value = read(table, _RESULT)
        work = partial(_built, recipe=value)
        return pl.map_batches([self.value], work, return_dtype=dtype_of(table, value), is_elementwise=True)


@dataclass
class Given(Operand):
    """Text in quotes, a parameter, or NULL."""

    text: str | None

    def likely(self) -> Kind | None:
        return next(
            (kind for kind in ("number", "date") if self.value(kind) is not None), "text" if self.text else None
        )

    def is_code(self) -> bool:
        return bool(re.match(r"\s*(?:\+|0[0-9])", self.text or ""))

    def value(self, kind: Kind) -> object:
        text = (self.text or "").strip()
        if kind == "number":
            if re.fullmatch(r"[-+]?[0-9]{1,18}", text):
                return int(text)
            return float(text) if re.fullmatch(r"[-+]?(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?", text) else None
        if kind == "date":
            moment = parse_dates(pl.Series([text]), None).item() if re.search("[0-9]{4}", text) else None
            return moment if moment is None or ":" in text else moment.date()
        return FLAGS.get(text.lower()) if kind == "flag" else self.text

    def to(self, kind: Kind) -> pl.Expr:
        value = self.value(kind)
        if value is None and self.text and self.text.strip():
            example = {"number": "1234.5", "date": "'2024-03-31'"}.get(kind, "TRUE")
            raise OnefoldError(
                f"'{self.text}' is not {_WORDS[kind]} that can be read one way. Write it like {example}."
            )
        return pl.lit(value, TYPES[kind] if value is None or isinstance(value, int) else None)


@dataclass
class Choice(Operand):
    """One of several values in each row, as of CASE or COALESCE."""

    options: Sequence[Operand]
    choose: Callable[[list[pl.Expr]], pl.Expr]

    @property
    def kind(self) -> Kind | None:
        kinds = {option.kind for option in self.options if option.kind}
        if len(kinds) != 1:
            return "text" if kinds else None
        [kind] = kinds
        texts = (option for option in self.options if isinstance(option, Given) and option.text)
        return "text" if any(option.value(kind) is None for option in texts) else kind

    def likely(self) -> Kind | None:
        return self.kind or next(filter(None, (option.likely() for option in self.options)), None)

    def is_code(self) -> bool:
        return any(option.is_code() for option in self.options)

    def to(self, kind: Kind) -> pl.Expr:
        return self.choose([option.to(kind) for option in self.options])


def calculated(table: Table, sign: str, left: Operand, right: Operand) -> Operand:
    """Dates move by days. Dividing by zero gives a blank."""
    if sign in "+-":
        kinds = left.likely(), right.likely()
        if kinds == ("date", "date") or (sign == "-" and kinds in (("date", None), (None, "date"))):
            gap = _moment(left) - _moment(right)
            if sign == "+":
                raise OnefoldError("Two dates cannot be added. Add a number of days to a date.")
            whole = all(dtype_of(table, each.to("date")) == pl.Date for each in (left, right))
            return Computed(table, gap.dt.total_days(fractional=not whole))
        if kinds[0] == "date" or (sign == "+" and kinds[1] == "date"):
            start, days = (left, right) if kinds[0] == "date" else (right, left)
            shift = days.to("number") * (1 if sign == "+" else -1)
            seconds = (shift.clip(-_MOST_DAYS, _MOST_DAYS) * 86_400).round().cast(pl.Int64, strict=False)
            moved = once(table, in_calendar, _moment(start) + pl.duration(seconds=seconds))
            whole = dtype_of(table, start.to("date")) == pl.Date and dtype_of(table, shift).is_integer()
            return Computed(table, moved.cast(pl.Date) if whole else moved)
        if kinds[0] is None or kinds == ("number", None):
            return Given(None)  # every result is blank, and could be a number or a date
    one, other = left.to("number"), right.to("number")
    whole = sign != "/" and dtype_of(table, one + other).is_integer()
    if whole and sign in _SIGNS:
        whole = not table.totals({"overflows": _SIGNS[sign](one.cast(pl.Float64), other).abs() > 9.2e18})["overflows"]
    return Computed(table, once(table, partial(_arithmetic, sign, whole), one, other))


def _arithmetic(sign: str, whole: bool, one: pl.Expr, other: pl.Expr) -> pl.Expr:
    one = one if whole else one.cast(pl.Float64)
    if sign in "/%":
        divisor = pl.when(other != 0).then(other)
        result = one / divisor if sign == "/" else one.abs() % divisor.abs() * one.sign()
    else:
        result = _SIGNS[sign](one, other)
    return result if whole else exact(result, pl.max_horizontal(one.abs(), other.abs()) if sign in "+-%" else None)


def _moment(operand: Operand) -> pl.Expr:
    return operand.to("date").cast(pl.Datetime("us"))


def shared_kind(operands: Sequence[Operand], for_equality: bool) -> Kind:
    """What values are compared as. Codes such as 007 equal only the same text."""
    kinds = {operand.kind for operand in operands}
    if fixed := next((kind for kind in ("date", "number", "flag") if kind in kinds), None):
        return fixed
    texts = [operand for operand in operands if isinstance(operand, Given)]
    if "text" in kinds or (for_equality and any(operand.likely() == "text" for operand in texts)):
        return "text"
    likely = {operand.likely() for operand in operands if not isinstance(operand, Given)} - {None}
    if not for_equality:
        return "date" if "date" in likely else "number" if "number" in likely else "text"
    if likely == {"number"} and all(operand.likely() != "date" for operand in texts):
        return "text" if any(operand.is_code() for operand in operands) else "number"
    return "date" if likely == {"date"} else "text"
