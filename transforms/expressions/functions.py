"""The functions that an expression can call. The editor's completion and help come from this list."""

import datetime as dt
import re
from collections.abc import Callable
from typing import Any, Literal, NamedTuple

import polars as pl

from qkb.errors import OnefoldError
from transforms.conversion import exact
from transforms.patterns import checked, groups_of, replacement


class Function(NamedTuple):
    """`arguments` is shown to users, and says how each is read: see `ARGUMENTS`. One in brackets may be left out."""

    arguments: str
    help: str
    build: Callable[..., pl.Expr] | None = None  # none for those that the compiler builds itself


# A fixed argument is the same in every row, and is handed over as text.
ARGUMENTS: dict[str, Literal["text", "number", "date", "fixed"]] = {
    **dict.fromkeys(["text", "part"], "text"),
    **dict.fromkeys(["number", "count", "start", "power"], "number"),
    **dict.fromkeys(["year", "month", "day"], "number"),
    **dict.fromkeys(["date", "end"], "date"),
    **dict.fromkeys(["pattern", "old", "new", "separator", "filler", "characters", "digits"], "fixed"),
}
_NUDGE = 1 + 2**-51  # 1.005 is stored as a little less, and must still be rounded up


def _count(number: pl.Expr) -> pl.Expr:
    return number.clip(0, 10_000_000).cast(pl.Int64)


def _place(number: pl.Expr) -> pl.Expr:
    return number.clip(-10_000_000, 10_000_000).cast(pl.Int64)


def in_calendar(moment: pl.Expr) -> pl.Expr:
    """Blank outside the years that files and databases can hold."""
    return pl.when(moment.dt.year().is_between(dt.MINYEAR, dt.MAXYEAR)).then(moment)


def _substring(text: pl.Expr, start: pl.Expr, count: pl.Expr | None = None) -> pl.Expr:
    place = _place(start)
    return text.str.slice(pl.when(place > 0).then(place - 1).otherwise(place), None if count is None else _count(count))


def _position(text: pl.Expr, part: pl.Expr) -> pl.Expr:
    before = text.str.splitn(part, 2).struct[0].str.len_chars().cast(pl.Int64)
    return (before + 1) * text.str.contains(part, literal=True)


def _split_part(text: pl.Expr, separator: str, number: pl.Expr) -> pl.Expr:
    number = _place(number)
    place = pl.when(number > 0).then(number - 1).when(number < 0).then(number)
    return text.str.split(separator).list.get(place, null_on_oob=True)


def _extract(text: pl.Expr, pattern: str) -> pl.Expr:
    return text.str.extract(pattern, 1 if groups_of(pattern) else 0)


def _round(number: pl.Expr, digits: str = "0") -> pl.Expr:
    """Halves go away from zero, as in SQL and spreadsheets."""
    if not re.fullmatch("-?1?[0-9]", digits):
        raise OnefoldError(f"ROUND takes a number of decimals, such as 2, and not {digits}.")
    places = int(digits)
    scaled = (number * (10.0**places * _NUDGE)).round(0, "half_away_from_zero")
    is_whole = number == number.floor()  # and may be too large to be nudged
    if places > 0:
        return pl.when(is_whole).then(number).otherwise((scaled / 10.0**places).round(places))
    rounded = (scaled * 10.0**-places).cast(pl.Int64, strict=False)
    return pl.when(is_whole & (places == 0)).then(number.cast(pl.Int64, strict=False)).otherwise(rounded)


def _finite(number: pl.Expr) -> pl.Expr:
    return pl.when(number.is_finite()).then(exact(number))


def _years_between(start: pl.Expr, end: pl.Expr) -> pl.Expr:
    return ((end.dt.strftime("%Y%m%d").cast(pl.Int64) - start.dt.strftime("%Y%m%d").cast(pl.Int64)) / 10_000).cast(
        pl.Int64
    )


def _make_date(*parts: pl.Expr) -> pl.Expr:
    return in_calendar(pl.format("{}-{}-{}", *map(_place, parts)).str.to_date("%Y-%m-%d", strict=False))


def _joined(separator: str, *texts: pl.Expr) -> pl.Expr:
    return pl.concat_str(texts, separator=separator, ignore_nulls=True)


def _part(name: str) -> Callable[[Any], pl.Expr]:
    return lambda date: getattr(date.cast(pl.Datetime("us")).dt, name)().cast(pl.Int64)


_TEXT = {
    "UPPER": Function("text", "In capitals.", lambda text: text.str.to_uppercase()),
    "LOWER": Function("text", "In small letters.", lambda text: text.str.to_lowercase()),
    "INITCAP": Function("text", "Each word with a capital.", lambda text: text.str.to_titlecase()),
    "TRIM": Function("text, [characters]", "Without outer spaces.", lambda text, cut=None: text.str.strip_chars(cut)),
    "LTRIM": Function(
        "text, [characters]", "Without leading spaces.", lambda text, cut=None: text.str.strip_chars_start(cut)
    ),
    "RTRIM": Function(
        "text, [characters]", "Without trailing spaces.", lambda text, cut=None: text.str.strip_chars_end(cut)
    ),
    "LENGTH": Function("text", "How many characters; 0 for a blank.", lambda text: text.str.len_chars().fill_null(0)),
    "LEFT": Function("text, count", "The first characters.", lambda text, count: text.str.head(_count(count))),
    "RIGHT": Function("text, count", "The last characters.", lambda text, count: text.str.tail(_count(count))),
    "SUBSTRING": Function("text, start, [count]", "The characters from a place, counted from 1.", _substring),
    "STRPOS": Function("text, part", "Where the part starts, counted from 1; 0 if nowhere.", _position),
    "CONTAINS": Function(
        "text, part", "Whether the part is in it.", lambda text, part: text.str.contains(part, literal=True)
    ),
    "STARTS_WITH": Function("text, part", "Whether it starts so.", lambda text, part: text.str.starts_with(part)),
    "ENDS_WITH": Function("text, part", "Whether it ends so.", lambda text, part: text.str.ends_with(part)),
    "REPLACE": Function(
        "text, old, new",
        "With each old part replaced.",
        lambda text, old, new: text.str.replace_all(old, new, literal=True) if old else text,
    ),
    "SPLIT_PART": Function("text, separator, number", "One of the parts, counted from 1; -1 is the last.", _split_part),
    "LPAD": Function(
        "text, count, [filler]",
        "Filled up on the left to that length.",
        lambda text, count, filler=" ": text.str.pad_start(_count(count), filler[:1] or " "),
    ),
    "RPAD": Function(
        "text, count, [filler]",
        "Filled up on the right to that length.",
        lambda text, count, filler=" ": text.str.pad_end(_count(count), filler[:1] or " "),
    ),
    "CONCAT": Function("text, ...", "Joined, like ||. Blanks add nothing.", lambda *texts: _joined("", *texts)),
    "CONCAT_WS": Function("separator, text, ...", "Joined by the separator. Blanks are left out.", _joined),
    "REGEXP_LIKE": Function(
        "text, pattern",
        "Whether the regular expression is found.",
        lambda text, pattern: text.str.contains(checked(pattern)),
    ),
    "REGEXP_EXTRACT": Function("text, pattern", "What the pattern, or its first group, finds.", _extract),
    "REGEXP_REPLACE": Function(
        "text, pattern, new",
        "With each find replaced; $1 is its first group.",
        lambda text, pattern, new: text.str.replace_all(checked(pattern), replacement(new, pattern)),
    ),
}
_NUMBERS = {
    "ROUND": Function("number, [digits]", "Rounded to that many decimals.", _round),
    "FLOOR": Function("number", "Rounded down.", lambda number: number.floor().cast(pl.Int64, strict=False)),
    "CEIL": Function("number", "Rounded up.", lambda number: number.ceil().cast(pl.Int64, strict=False)),
    "ABS": Function("number", "Without its sign.", lambda number: number.abs()),
    "POWER": Function(
        "number, power", "Raised to a power.", lambda base, power: _finite(base.cast(pl.Float64) ** power)
    ),
    "SQRT": Function("number", "The square root.", lambda number: _finite(number.sqrt())),
    "LN": Function("number", "The natural logarithm.", lambda number: _finite(number.log())),
}
_DATES = {
    "TODAY": Function("", "The date of the run.", lambda: pl.lit(dt.date.today())),
    "NOW": Function("", "The date and time of the run.", lambda: pl.lit(dt.datetime.now().replace(microsecond=0))),
    "YEAR": Function("date", "Its year.", _part("year")),
    "QUARTER": Function("date", "Its quarter, 1 to 4.", _part("quarter")),
    "MONTH": Function("date", "Its month, 1 to 12.", _part("month")),
    "WEEK": Function("date", "Its ISO week, 1 to 53.", _part("week")),
    "DAY": Function("date", "Its day of the month.", _part("day")),
    "WEEKDAY": Function("date", "1 for Monday to 7 for Sunday.", _part("weekday")),
    "HOUR": Function("date", "Its hour, 0 to 23.", _part("hour")),
    "MINUTE": Function("date", "Its minute, 0 to 59.", _part("minute")),
    "MAKE_DATE": Function("year, month, day", "That date; blank if there is none.", _make_date),
    "ADD_MONTHS": Function(
        "date, count",
        "That many months later.",
        lambda date, count: in_calendar(date.dt.offset_by(pl.format("{}mo", _place(count).clip(-120_000, 120_000)))),
    ),
    "YEARS_BETWEEN": Function("date, end", "Full years from one to the other, such as an age.", _years_between),
}
_ANY = {
    "FORMAT": Function("value, pattern", "A number or date as text, by a pattern such as '0.00' or 'DD/MM/YYYY'."),
    "IF": Function("condition, value, [value]", "The first value where the condition holds, else the second."),
    "COALESCE": Function("value, ...", "The first that is not blank."),
    "NULLIF": Function("value, value", "Blank where the two are equal, else the first."),
    "GREATEST": Function("value, ...", "The highest or latest."),
    "LEAST": Function("value, ...", "The lowest or earliest."),
}
GROUPS = {"Text": _TEXT, "Numbers": _NUMBERS, "Dates": _DATES, "Any value": _ANY}
FUNCTIONS = _TEXT | _NUMBERS | _DATES | _ANY
# What other dialects call them.
OTHER_NAMES = {
    "LEN": "LENGTH", "SUBSTR": "SUBSTRING", "MID": "SUBSTRING", "INSTR": "STRPOS", "CEILING": "CEIL", "POW": "POWER",
    "IIF": "IF", "IFNULL": "COALESCE", "NVL": "COALESCE", "PROPER": "INITCAP",
}  # fmt: skip
