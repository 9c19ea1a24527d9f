"""Dates as people type them."""

import datetime as dt

import polars as pl

from qkb.definition import DateOrder, per_distinct
from qkb.text import patch

_MONTHS = (
    "jan january januar januari janv janvier enero ene",
    "feb february februar februari févr février fevrier febrero",
    "mar march mär märz mrz maart mrt mars marzo",
    "apr april avr avril abril abr",
    "may mai mei mayo",
    "jun june juni juin junio",
    "jul july juli juil juillet julio",
    "aug august augustus août aout agosto ago",
    "sep sept september septembre septiembre",
    "oct october okt oktober octobre octubre",
    "nov november novembre noviembre",
    "dec december dez dezember déc décembre decembre diciembre dic",
)
MONTH_NUMBERS = {name: number for number, names in enumerate(_MONTHS, 1) for name in names.split()}

_TIME = (
    r"(?:[ t,]+(?<hour>[0-9]{1,2}):(?<minute>[0-9]{2})(?::(?<second>[0-9]{2}(?:[.][0-9]+)?))?"
    r" ?(?<half>[ap]m)? ?(?:z|utc|(?<zone>[-+][0-9]{2}):?(?<zone_minute>[0-9]{2})?)?)?"
)
_PIECE = r"[0-9]{1,4}|\p{L}{3,10}"
_GAP = r"(?:st|nd|rd|th|er)?(?:[-/.,]? (?:of |de )?|[-/.])"
_DATE = rf"^(?:\p{{L}}{{3,10}},? )??(?<a>{_PIECE}){_GAP}(?<b>{_PIECE}){_GAP}(?<c>[0-9]{{1,4}}){_TIME}$"
_ISO = r"^[0-9]{4}-[0-9]{2}-[0-9]{2}$"
# No month is 18, 19 or 20, so eight digits show at which end their year is.
_GLUED = (
    r"^([0-3][0-9])([0-3][0-9])((?:18|19|20)[0-9]{2})$",
    r"^((?:1[6-9]|2[01])[0-9]{2})([0-9]{2})([0-9]{2})$",
    r"^([0-9]{1,2})([A-Za-z]{3})([0-9]{4}|[0-9]{2})$",
)


def parse_dates(values: pl.Series, order: DateOrder | None, years_ahead: int = 20) -> pl.Series:
    """Each value as a Datetime, or null. Without an `order`, only what can be read one way is read.

    A two-digit year is the latest that is at most `years_ahead` from now.
    """
    latest_year = dt.date.today().year + years_ahead

    def parse(distinct: pl.Series) -> pl.Series:
        plain = distinct.str.contains(_ISO).fill_null(True)
        dates = distinct.set(~plain, None).str.to_date("%Y-%m-%d", strict=False, cache=False).cast(pl.Datetime("us"))
        others = (~plain).arg_true()
        return dates.scatter(others, _parse(distinct.gather(others), order, latest_year)) if len(others) else dates

    return per_distinct(values, parse)


def with_separators(values: pl.Series) -> pl.Series:
    """`20210704` as `2021-07-04`, `04072021` as `04-07-2021` and `04JUL2021` as `04-JUL-2021`."""

    def separate(glued: pl.Series) -> pl.Series:
        for layout in _GLUED:
            glued = glued.str.replace(layout, "$1-$2-$3")
        return glued

    return patch(values, values.str.contains("|".join(_GLUED)), separate)


def _parse(values: pl.Series, order: DateOrder | None, latest_year: int) -> pl.Series:
    typed = with_separators(values.str.strip_chars()).str.to_lowercase()
    typed = patch(typed, typed.str.contains(r"\s\s|[^ -~]"), _respaced)
    pieces = typed.str.extract_groups(_DATE).struct.unnest()
    a, b, c = (pl.col(name).cast(pl.Int32, strict=False) for name in "abc")
    named_a, named_b = (pl.col(name).replace_strict(MONTH_NUMBERS, default=None) for name in "ab")
    long_a, long_c = (pl.col(name).str.len_bytes() == 4 for name in "ac")
    year_leads = a.is_not_null() & (long_a | (~long_c & pl.lit(order == "year_first")))
    unordered = pl.lit(order is None or order == "year_first")
    month_leads = named_a.is_not_null() | (b.is_not_null() & (pl.lit(order == "month_first") | (unordered & (b > 12))))
    either_way = unordered & ~year_leads & (a <= 12) & (b <= 12) & (a != b)
    year = pl.when(year_leads).then(a).otherwise(c)
    year_digits = pl.when(year_leads).then("a").otherwise("c").str.len_bytes()
    year = pl.when(year_digits == 4).then(year).when(year_digits == 2).then(latest_year - (latest_year - year) % 100)
    month = pl.when(month_leads & ~year_leads).then(pl.coalesce(a, named_a)).otherwise(pl.coalesce(b, named_b))
    day = pl.when(year_leads).then(c).when(month_leads).then(b).otherwise(a)
    date = pl.format("{}-{}-{}", year, month, day).str.to_datetime("%Y-%m-%d", strict=False, time_unit="us")
    return pieces.select(pl.when(~either_way.fill_null(False)).then(date + _time_of_day())).to_series()


def _respaced(values: pl.Series) -> pl.Series:
    """With single spaces, and with hyphens for the Chinese, Japanese and Korean words for year and month."""
    return values.str.replace_all(r"\s+", " ").str.replace(r"[年년] ?([0-9]+)[月월] ?([0-9]+)[日일]", "-$1-$2")


def _time_of_day() -> pl.Expr:
    """In UTC where the value names its zone."""
    hour, minute, second, zone, zone_minute = (
        pl.col(name).cast(pl.Float64).fill_null(0) for name in ("hour", "minute", "second", "zone", "zone_minute")
    )
    real = (hour < 24) & (minute < 60) & (second < 61)
    hour = pl.when(pl.col("half").is_null()).then(hour).otherwise(hour % 12 + 12 * (pl.col("half") == "pm"))
    seconds = (hour - zone) * 3600 + (minute - zone.sign() * zone_minute) * 60 + second
    return pl.when(real).then(pl.duration(microseconds=(seconds * 1e6).round().cast(pl.Int64)))
