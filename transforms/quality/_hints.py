"""Applying a definition to a column: its country and date order come from a column, a setting or the data."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

import polars as pl
from pydantic import Field

from qkb.base import DEFINITION_NAMES, DefinitionName, KnowledgeBase
from qkb.definition import DateOrder, Definition, Hints, Result, by_country, per_distinct
from qkb.readings import Reading, ambiguity
from qkb.text import as_text
from transforms.context import Context
from transforms.settings import Column, Settings
from transforms.table import ROW, Table

DATES = ("date", "birth_date")
BY_COUNTRY = ("address", "city", "region", "postcode", "phone")
_COUNTRY_HEADINGS = {"country", "country code", "country_code", "countrycode", "land", "pays", "país", "pais"}
_SAMPLE = 1000


class Locale(Settings):
    """The settings of a step that applies definitions."""

    country: str | None = Field(
        default=None,
        title="Country",
        description="For addresses, postcodes and phones: a name or a code. If blank, it is found from the data.",
        json_schema_extra={"placeholder": "From the data"},
    )
    country_column: Column | None = Field(
        default=None,
        title="Country column",
        description="Gives each row its own country. With neither setting, a column headed Country is used.",
        json_schema_extra={"advanced": True},
    )
    date_order: DateOrder | None = Field(
        default=None,
        title="Date order",
        description="Needed only if the dates could be read either way round.",
        json_schema_extra={"advanced": True, "placeholder": "From the data"},
    )


@dataclass(frozen=True)
class Fitted:
    """A definition with all that was settled for one column. It can be sent to other processes."""

    definition: Definition
    column: str
    hints: Hints
    country_column: str | None
    countries: Definition | None

    def apply(self, batch: pl.DataFrame, work: Callable[[pl.Series, Hints], Result]) -> Result:
        """`work`, such as `definition.standardize`, on the column, with each row's own country."""
        countries = None
        if self.country_column and self.countries:
            countries = per_distinct(batch[self.country_column], partial(self.countries.standardize, hints=Hints()))
        return by_country(as_text(batch[self.column]), countries, self.hints, work)


def fit(
    context: Context, table: Table, column: str, name: DefinitionName, locale: Locale, quietly: bool = False
) -> Fitted:
    for stray in context.knowledge.words.strays():
        if stray not in context.report.warnings:
            context.warn(stray)
    definition, country, country_column = context.knowledge[name], None, None
    if name in BY_COUNTRY:
        country = context.knowledge.country_code(locale.country) if locale.country else None
        country_column = locale.country_column or (None if country else _country_heading(table))
        if country_column and not locale.country_column and not quietly:
            context.note(f'Took the country of each value of "{column}" from "{country_column}".')
    given = Hints(country, _date_order(table, column, locale) if name in DATES else None)
    sample = table.select(ROW, column).filter(pl.col(column).is_not_null()).sample(_SAMPLE)[column]
    hints = definition.fit(as_text(sample), given)
    if hints.country and not country and not country_column and not quietly:
        context.note(f'Took "{column}" to be from {hints.country}, by its values. Set the country if that is wrong.')
    return Fitted(definition, column, hints, country_column, context.knowledge["country"] if country_column else None)


def likely_definitions(sample: pl.DataFrame, knowledge: KnowledgeBase) -> dict[str, DefinitionName]:
    """The columns that hold a kind of value that the knowledge base knows, for a step that was just added."""
    from qkb.content import guess_columns

    guessed = guess_columns(sample, knowledge)
    known = [name for name in DEFINITION_NAMES if name not in ("text", "identifier")]
    return {column: name for column, content in guessed.items() for name in known if name == content}


def wordiest_column(samples: Sequence[pl.DataFrame]) -> dict[str, str]:
    """As the setting of a step that was just added."""
    texts = samples[0].select(pl.col(pl.String)) if samples else ()
    words = {text.name: text.str.count_matches(" ", literal=True).sum() for text in texts}
    return {"column": max(words, key=words.__getitem__)} if words else {}


def _country_heading(table: Table) -> str | None:
    headings = [name for name in table.columns if name.strip().casefold() in _COUNTRY_HEADINGS]
    return headings[0] if len(headings) == 1 else None


def _date_order(table: Table, column: str, locale: Locale) -> DateOrder | None:
    pinned = locale.date_order or table.readings.get(column, Reading()).date_order
    reading = table.with_readings({column: Reading(kind="date", date_order=pinned)}).reading(column)
    if reading.ambiguous:
        raise ambiguity(column, "date")
    return reading.date_order
