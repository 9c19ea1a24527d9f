"""How a column of text is read: as text, numbers or dates. Settled per column, never per cell."""

from collections.abc import Callable
from functools import partial
from typing import Literal, get_args

import polars as pl
from pydantic import BaseModel, ConfigDict, Field

from qkb.dates import parse_dates
from qkb.definition import DateOrder
from qkb.errors import OnefoldError
from qkb.numbers import DecimalMark, is_code, is_number, plain_digits

Kind = Literal["text", "number", "date"]
Totals = Callable[[dict[str, pl.Expr]], dict[str, int]]

_NO_VALUE = r"(?i)^\s*(?:|n/?a|n\.a\.|#n/a|null|none|nil|nan|unknown|tbd|[-–—?.]+|0000-00-00)\s*$"
_PLAIN_NUMBER = r"^(?:-?(?:0|[1-9][0-9]{0,17})\.[0-9]+|-?[1-9][0-9]{0,17}|0)$"
_SHORT_NUMBER = r"^(?:-?(?:0|[1-9][0-9]{0,8})\.[0-9]{1,6}|-?[1-9][0-9]{0,14}|0|)$"  # plain, and within 15 digits
_SURELY_DECIMAL = r"\.(?:[0-9]{1,2}|[0-9]{4,})$"  # in 1.234 the point may mark thousands
_PLAIN_DATE = "^[12][0-9]{3}-[0-9]{2}-[0-9]{2}$"


class Reading(BaseModel):
    """What a plan can pin for a column. What it leaves open is settled from the data."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    kind: Kind | None = Field(default=None, title="Read as", description="Text, number or date.")
    decimal: DecimalMark | None = Field(default=None, title="Decimal mark", description="1.5 or 1,5.")
    date_order: DateOrder | None = Field(default=None, title="Date order", description="Which part comes first.")
    content: str | None = Field(default=None, title="Content", description="What the column holds, such as names.")


class Settled(Reading):
    """A reading, and what the whole column showed when it was settled."""

    whole: bool = False  # every number is an integer, or every date is without a time
    unreadable: int = 0
    lossless: bool = False  # the typed values say all that the text did
    plain: bool = False  # every value is spelt as a program would, so a cast reads it

    @property
    def ambiguous(self) -> bool:
        return {"number": self.decimal, "date": self.date_order}.get(self.kind or "", "") is None

    def pinned(self) -> Reading:
        return Reading(**self.model_dump(include=set(Reading.model_fields)))

    def value(self, column: str) -> pl.Expr:
        """The column's text as what it stands for; null where blank or unreadable."""
        text = pl.col(column)
        if self.ambiguous:
            raise ambiguity(column, self.kind)
        if self.kind == "number":
            digits = text if self.plain else plain_digits(text, self.decimal or ".")
            return digits.cast(pl.Int64 if self.whole else pl.Float64, strict=False)
        if self.kind == "date" and self.plain:
            return _plain_dates(text)
        if self.kind == "date":
            return _dates(text, self.date_order).cast(pl.Date if self.whole else pl.Datetime("us"))
        return pl.when(~is_blank(text)).then(text)


class Ambiguous(OnefoldError):
    """A column that could be read in two ways. A form offers the choice."""

    column: str
    kind: Kind | None


def ambiguity(column: str, kind: Kind | None) -> Ambiguous:
    if kind == "date":
        doubt, fix = "dates that could be day first or month first", 'date_order ("day_first" or "month_first")'
    else:
        doubt, fix = "numbers whose mark could be for decimals or for thousands", 'decimal mark ("." or ",")'
    error = Ambiguous(f'"{column}" holds {doubt}. Set the column\'s {fix} in the step that reads it.')
    error.column, error.kind = column, kind
    return error


def is_blank(text: pl.Expr) -> pl.Expr:
    return text.str.strip_chars().fill_null("") == ""


def holds_value(text: pl.Expr) -> pl.Expr:
    """In a column of numbers or dates: neither blank nor a stand-in such as n/a."""
    return ~text.str.contains(_NO_VALUE).fill_null(True)


def likely_kind(sample: pl.Series) -> Kind:
    """What most of the sample looks like."""
    text = pl.col("text")
    filled = sample.alias("text").to_frame().filter(holds_value(text))
    if filled.select((is_number(text, ".") | is_number(text, ",")).mean() > 0.5).item():
        return "number"
    dated = filled.filter(text.str.contains("[0-9].*[-/. ].*[0-9]"))["text"]
    if len(dated) * 2 > len(filled):
        readable = max(parse_dates(dated, order).count() for order in get_args(DateOrder))
        return "date" if readable * 2 > len(filled) else "text"
    return "text"


def settle(column: str, pinned: Reading, sample: pl.Series, totals: Totals) -> Settled:
    """Completes `pinned`. `totals` counts, over the whole column, the rows for which each test holds."""
    if plain := _settle_plain(pl.col(column), pinned, sample, totals):
        return plain
    kind = _pinned_kind(pinned) or likely_kind(sample)
    settler = {"number": _settle_numbers, "date": _settle_dates}.get(kind)
    found = settler(pl.col(column), pinned, totals) if settler else None
    return (found or Settled(kind="text")).model_copy(update={"content": pinned.content})


def of_type(dtype: pl.DataType) -> Settled:
    """The reading of a column that has a type already."""
    if dtype.is_numeric():
        return Settled(kind="number", decimal=".", whole=dtype.is_integer(), lossless=True)
    if dtype in (pl.Date, pl.Datetime):
        return Settled(kind="date", date_order="year_first", whole=dtype == pl.Date, lossless=True)
    return Settled(kind="text")


def _pinned_kind(pinned: Reading) -> Kind | None:
    return pinned.kind or ("number" if pinned.decimal else "date" if pinned.date_order else None)


def _settle_plain(text: pl.Expr, pinned: Reading, sample: pl.Series, totals: Totals) -> Settled | None:
    """Most columns of numbers and dates were written by a program. One quick pass shows it."""
    kind, sample = _pinned_kind(pinned), sample.filter(sample != "")
    plain = Settled(plain=True, lossless=True, whole=True, content=pinned.content)
    if sample.is_empty():
        return None
    numbers = sample.filter(~sample.str.contains(_NO_VALUE))
    if kind in (None, "number") and len(numbers) and numbers.str.contains(_PLAIN_NUMBER).all():
        count = _count_plain_numbers(text, bool(sample.str.contains(_SHORT_NUMBER).all()), totals)
        is_decimal = pinned.decimal == "." or (not pinned.decimal and numbers.str.contains(_SURELY_DECIMAL).any())
        if not count["other"] and (is_decimal or not count["dots"]):
            found = {"decimal": pinned.decimal or ".", "whole": not count["dots"], "lossless": not count.get("lossy")}
            return plain.model_copy(update={"kind": "number", **found})
    if kind in (None, "date") and sample.str.contains(_PLAIN_DATE).all():
        other = (text != "") & (_plain_dates(text).is_null() | ~text.str.contains(_PLAIN_DATE))
        if not totals({"other": other})["other"]:
            return plain.model_copy(update={"kind": "date", "date_order": pinned.date_order or "year_first"})
    return None


def _count_plain_numbers(text: pl.Expr, look_short: bool, totals: Totals) -> dict[str, int]:
    """Long fractions and stand-ins cost another pass. A cast makes null of every stand-in but NaN."""
    if look_short:
        count = totals({"other": ~text.str.contains(_SHORT_NUMBER), "dots": text.str.contains(".", literal=True)})
        if not count["other"]:
            return count
    return totals(
        {
            "other": ~text.str.contains(f"{_PLAIN_NUMBER}|{_NO_VALUE.replace('|nan|', '|')}"),
            "dots": text.str.contains(r"^-?[0-9]+\."),
            "lossy": text.str.contains(r"^(?:-?(?:[0-9]{16}|[0-9.]{17})|\s*(?:[^-0-9\s]|-[^0-9]|-$|0000-))"),
        }
    )


def _plain_dates(text: pl.Expr) -> pl.Expr:
    return text.str.to_date("%Y-%m-%d", strict=False)


def _settle_numbers(text: pl.Expr, pinned: Reading, totals: Totals) -> Settled | None:
    dot, comma = is_number(text, "."), is_number(text, ",")
    tests = {"filled": holds_value(text), "typed": ~is_blank(text), ".": dot, ",": comma}
    tests |= {"has .": text.str.contains("[.]") & (dot | comma), "has ,": text.str.contains(",") & (dot | comma)}
    tests |= {"wide": text.str.contains("[0-9][eE]|9[2-9][0-9]{17}|[0-9]{20}"), "code": is_code(text) & (dot | comma)}
    count = totals(tests)
    decimal = pinned.decimal
    if decimal is None and (count["."] != count[","] or not count["has ."] + count["has ,"]):
        decimal = "." if count["."] >= count[","] else ","
    unreadable = count["filled"] - count[decimal or "."]
    if pinned.kind is None and pinned.decimal is None and unreadable and count["code"]:
        return None  # codes, some of which happen to be all digits
    whole = not count[f"has {decimal or '.'}"] and not count["wide"]
    lossless = bool(decimal) and not count["code"] and count["typed"] == count[decimal or "."]
    return Settled(kind="number", decimal=decimal, whole=whole, unreadable=unreadable, lossless=lossless)


def _settle_dates(text: pl.Expr, pinned: Reading, totals: Totals) -> Settled:
    orders: tuple[DateOrder, ...] = (pinned.date_order,) if pinned.date_order else get_args(DateOrder)
    tests = {"filled": holds_value(text), "typed": ~is_blank(text), "timed": text.str.contains(":")}
    tests |= {"zoned": text.str.contains(r"(?i):.*[-+zu]"), "plain": _dates(text, None).is_not_null()}
    count = totals(tests | {order: _dates(text, order).is_not_null() for order in orders})
    order = pinned.date_order
    if order is None:
        day, month, year = count["day_first"], count["month_first"], count["year_first"]
        if year > max(day, month) or (day == month and max(day, year) == count["plain"]):
            order = "year_first"  # which also reads whatever can be read only one way
        elif day != month:
            order = "day_first" if day > month else "month_first"
    readable = count[order or "day_first"]
    lossless = bool(order) and readable == count["typed"] and not count["zoned"]
    unreadable = count["filled"] - readable
    return Settled(kind="date", date_order=order, whole=not count["timed"], unreadable=unreadable, lossless=lossless)


def _dates(text: pl.Expr, order: DateOrder | None) -> pl.Expr:
    return text.map_batches(partial(parse_dates, order=order), return_dtype=pl.Datetime("us"), is_elementwise=True)
