"""Dates, in any spelling that `qkb.dates` reads."""

from typing import ClassVar, get_args

import polars as pl

from qkb.addresses.lists import first_problem
from qkb.dates import parse_dates, with_separators
from qkb.definition import DateOrder, Definition, Hints, per_distinct
from qkb.placeholders import is_placeholder
from qkb.readings import Reading, settle
from qkb.text import first_of, key, only

_ISO = "%Y-%m-%d"


class Date(Definition):
    title = "Date"
    parts = ("year", "month", "day")
    ignores: ClassVar = {
        95: "the layout and the time of day",
        75: "the day",
        60: "the month",
    }
    years_ahead: ClassVar[int] = 20  # how far into the future a two-digit year may reach

    def fit(self, values: pl.Series, given: Hints) -> Hints:
        """Leaves the order open only when some dates could be either way round and none shows which."""
        if given.date_order:
            return given
        distinct = values.cast(pl.String).unique().to_frame("date")
        typed = distinct.filter(~self._is_placeholder(distinct["date"]) & ~pl.col("date").str.contains("^[0-9]{4}-"))
        if typed.is_empty():
            return Hints(given.country, "year_first")

        def totals(tests: dict[str, pl.Expr]) -> dict[str, int]:
            return typed.select(test.sum().alias(name) for name, test in tests.items()).row(0, named=True)

        return Hints(given.country, settle("date", Reading(kind="date"), typed["date"], totals).date_order)

    def recognise(self, values: pl.Series) -> pl.Series:
        dated = values.str.contains(r"^[^@]{6,40}$") & values.str.contains(r"[0-9]{2}")
        candidates = only(values, dated)
        readable = first_of(*(parse_dates(candidates, order) for order in get_args(DateOrder))).is_not_null()
        # Eight digits may as well be an id.
        return readable * (0.95 - 0.4 * values.str.contains(r"^\s*[0-9]+\s*$").fill_null(False))

    def standardize(self, values: pl.Series, hints: Hints) -> pl.Series:
        def standard(distinct: pl.Series) -> pl.Series:
            moments = self._moments(distinct, hints)
            zoned = distinct.str.contains(r"(?i):.*[-+zu]")
            timed = moments != moments.dt.truncate("1d")
            return first_of(
                only(moments, zoned).dt.strftime(f"{_ISO} %H:%M:%S%.fZ"),
                only(moments, timed).dt.strftime(f"{_ISO} %H:%M:%S%.f"),
                moments.dt.strftime(_ISO),
            )

        return per_distinct(values, standard)

    def code(self, values: pl.Series, sensitivity: int, hints: Hints) -> pl.Series:
        def coded(distinct: pl.Series) -> pl.Series:
            days = self._moments(distinct, hints).dt.strftime(_ISO)
            unread = only(key(distinct), ~self._is_placeholder(distinct))
            return first_of(days.str.head(10 if sensitivity >= 80 else 7 if sensitivity >= 65 else 4), unread)

        return per_distinct(values, coded)

    def match_fields(self, values: pl.Series, hints: Hints) -> pl.DataFrame:
        def days(distinct: pl.Series) -> pl.Series:
            # A slip such as 1945-04-93 is no date, but still says much about who it is.
            typed = only(with_separators(distinct), ~self._is_placeholder(distinct))
            slips = only(typed, typed.str.contains(r"^[0-9]{4}-[0-9]{2}-[0-9]{2}$"))
            return first_of(slips, self._moments(only(distinct, slips.is_null()), hints).dt.strftime(_ISO))

        return per_distinct(values, days).to_frame("DATE")

    def parse(self, values: pl.Series, hints: Hints) -> pl.DataFrame:
        moments = self._moments(values, hints).dt
        return pl.DataFrame({"year": moments.year(), "month": moments.month(), "day": moments.day()}).cast(pl.String)

    def problem(self, values: pl.Series, hints: Hints) -> pl.Series:
        return first_problem(values, self._is_placeholder(values), self._faults(values, hints))

    def _faults(self, values: pl.Series, hints: Hints) -> dict[str, pl.Series]:
        unread = self._moments(values, hints).is_null()
        by_day, by_month = (parse_dates(only(values, unread), order) for order in ("day_first", "month_first"))
        return {
            "Could be day first or month first": by_day.is_not_null() & by_month.is_not_null(),
            "Has its day and month the other way round": by_day.is_not_null() | by_month.is_not_null(),
            "No such day in the calendar": unread & values.str.contains(r"^\s*[0-9]+(?:[-/.][0-9]+){2}\s*$"),
            "Not a date": unread,
        }

    def _moments(self, values: pl.Series, hints: Hints) -> pl.Series:
        moments = parse_dates(values, hints.date_order, self.years_ahead)
        return only(moments, ~moments.dt.date().is_in(self._placeholder_days()))

    def _placeholder_days(self) -> list[object]:
        listed = pl.Series(list(self.words.mapping("placeholders_date")))
        return listed.str.to_date(_ISO, strict=False).drop_nulls().to_list()

    def _is_placeholder(self, values: pl.Series) -> pl.Series:
        in_any_spelling = parse_dates(values, None).dt.date().is_in(self._placeholder_days())
        return is_placeholder(values, self.words, "date") | in_any_spelling.fill_null(False)
