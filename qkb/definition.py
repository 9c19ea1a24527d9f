"""What every definition can do."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any, ClassVar, Literal, Self, TypeVar, cast

import polars as pl

from qkb.text import numbered
from qkb.words import Words

DateOrder = Literal["day_first", "month_first", "year_first"]
LOOSEST, DEFAULT_SENSITIVITY, STRICTEST = 50, 85, 95
Result = TypeVar("Result", pl.Series, pl.DataFrame)


@dataclass(frozen=True)
class Hints:
    """What is settled for a whole column, so that no cell is guessed at alone."""

    country: str | None = None
    date_order: DateOrder | None = None


class Definition(ABC):
    """A kind of value.

    Every method takes a String series, which may be empty or hold nulls, and answers row for row.
    The answer for a value never depends on the other values: that is what `fit` is for.
    """

    title: ClassVar[str]
    parts: ClassVar[tuple[str, ...]] = ()
    # What a code ignores from each sensitivity down, on top of what the higher ones ignore.
    ignores: ClassVar[dict[int, str]] = {}

    def __init__(self, words: Words) -> None:
        self.words = words

    @classmethod
    def shared(cls, words: Words) -> Self:
        """The one for these words in this process, so that its tables are built once."""
        return cast(Self, _shared(cls, words))

    def __reduce__(self) -> tuple[Any, ...]:
        return _shared, (type(self), self.words)

    def fit(self, values: pl.Series, given: Hints) -> Hints:
        """Completes the user's hints from a sample of the column."""
        return given

    @abstractmethod
    def recognise(self, values: pl.Series) -> pl.Series:
        """From 0 to 1, how much each value looks like this kind rather than another."""

    @abstractmethod
    def standardize(self, values: pl.Series, hints: Hints) -> pl.Series:
        """The form for display; null for a blank, a placeholder and what cannot be read."""

    @abstractmethod
    def code(self, values: pl.Series, sensitivity: int, hints: Hints) -> pl.Series:
        """A readable match code; null for a blank or a placeholder. A lower sensitivity only ever merges."""

    @abstractmethod
    def match_fields(self, values: pl.Series, hints: Hints) -> pl.DataFrame:
        """The parts that matching compares, free of formatting and in upper case; null where absent."""

    @abstractmethod
    def problem(self, values: pl.Series, hints: Hints) -> pl.Series:
        """Why each value is invalid, in words; null for a valid or blank one."""

    def parse(self, values: pl.Series, hints: Hints) -> pl.DataFrame:
        """A column for each of `parts`, as typed; null where absent."""
        return pl.DataFrame()


@lru_cache(maxsize=64)
def _shared(kind: type[Definition], words: Words) -> Definition:
    return kind(words)


def per_distinct(values: pl.Series, work: Callable[[pl.Series], Result]) -> Result:
    """Does `work` once for each distinct value, and gives every row its answer."""
    distinct, places = numbered(values.cast(pl.String))
    if places.has_nulls():
        distinct, places = distinct.extend_constant(None, 1), places.fill_null(len(distinct))
    return work(distinct)[places]


def sparing_repeats(values: pl.Series, work: Callable[[pl.Series], Result]) -> Result:
    """Finding the distinct values costs more than it saves when most are."""
    return per_distinct(values, work) if cast(int, values.approx_n_unique()) * 2 < len(values) else work(values)


def by_country(
    values: pl.Series, countries: pl.Series | None, hints: Hints, work: Callable[[pl.Series, Hints], Result]
) -> Result:
    """`work`, such as a definition's `standardize`, with each row's own country where it has one."""

    def within(country: str | None, some: pl.Series) -> Result:
        return sparing_repeats(some, lambda distinct: work(distinct, replace(hints, country=country or hints.country)))

    if countries is None or countries.null_count() == len(countries):
        return within(None, values)
    groups = pl.DataFrame({"value": values, "country": countries}).with_row_index().partition_by("country")
    answers = pl.concat([within(group["country"][0], group["value"]) for group in groups])
    return answers[pl.concat([group["index"] for group in groups]).arg_sort()] if len(groups) > 1 else answers
