"""What cleansing gives for one subject, and the cleansing of one that is a single value."""

from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import polars as pl

from qkb.definition import Definition, Hints, by_country
from qkb.placeholders import PLACEHOLDER
from qkb.text import either, patch, tidy


class Source(NamedTuple):
    typed: pl.Series
    problem: pl.Series  # why it could not be read; else null


@dataclass
class Cleansed:
    standard: dict[str, pl.Series]
    matching: dict[str, pl.Series]
    sources: dict[str, Source]  # by the standard field that each became


def cleanse_value(
    name: str, definition: Definition, typed: pl.Series, hints: Hints, countries: pl.Series | None = None
) -> Cleansed:
    fields = by_country(typed, countries, hints, partial(_fields, definition))
    standard, problem, first, *others = fields
    matching = {name: first} | {other.name: other for other in others}
    return Cleansed({name: standard}, matching, {name: Source(typed, problem)})


def unread(definition: Definition, typed: pl.Series, standard: pl.Series, hints: Hints) -> pl.Series:
    """Why each value that is not blank has no standard form."""
    failed = patch(either(standard.is_null(), typed), standard.is_null(), tidy)
    return patch(failed, failed.is_not_null(), lambda odd: definition.problem(odd, hints).fill_null("Cannot be read"))


def kept(typed: pl.Series, problem: pl.Series) -> pl.Series:
    """What stays as it is: a value that cannot be read, unless it is a placeholder."""
    return either(problem != PLACEHOLDER, typed)


def _fields(definition: Definition, typed: pl.Series, hints: Hints) -> pl.DataFrame:
    standard = definition.standardize(typed, hints)
    problem = unread(definition, typed, standard, hints)
    shown = pl.DataFrame({"standard": standard.fill_null(kept(typed, problem)), "problem": problem})
    return shown.hstack(definition.match_fields(typed, hints))
