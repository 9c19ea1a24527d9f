"""Countries, by any of their names or codes."""

from functools import cached_property
from typing import ClassVar

import polars as pl

from qkb.addresses.lists import first_problem, keyed
from qkb.definition import Definition, Hints, per_distinct
from qkb.placeholders import is_placeholder
from qkb.text import key, replace_words, translate
from qkb.words import Words

_FILLERS = {"THE": "", "AND": "", "SAINT": "ST"}


class Country(Definition):
    title = "Country"
    ignores: ClassVar = {
        95: "the language, and whether it is a name or a code",
    }

    @cached_property
    def _codes(self) -> dict[str, str]:
        return keyed(country_spellings(self.words), _key)

    def name(self, code: str) -> str:
        """In English."""
        return next((names[0] for listed, names in self.words.entries("countries") if listed == code), code)

    def recognise(self, values: pl.Series) -> pl.Series:
        # A code alone may as well be a state or somebody's initials.
        spelled_out = (values.str.len_chars() > 3) | values.is_in(["USA", "UK", "US"])
        return self.standardize(values, Hints()).is_not_null() * (0.55 + 0.35 * spelled_out.fill_null(False))

    def standardize(self, values: pl.Series, hints: Hints) -> pl.Series:
        return per_distinct(values, lambda distinct: translate(self._keys(distinct), self._codes))

    def code(self, values: pl.Series, sensitivity: int, hints: Hints) -> pl.Series:
        return per_distinct(values, lambda distinct: self._keys(distinct).replace(self._codes))

    def match_fields(self, values: pl.Series, hints: Hints) -> pl.DataFrame:
        return self.code(values, 95, hints).to_frame("COUNTRY")

    def problem(self, values: pl.Series, hints: Hints) -> pl.Series:
        unknown = self.standardize(values, hints).is_null()
        return first_problem(values, self._is_placeholder(values), {"Not a country's name or ISO code": unknown})

    def _is_placeholder(self, values: pl.Series) -> pl.Series:
        return is_placeholder(values, self.words, "place", real=("NA",))

    def _keys(self, values: pl.Series) -> pl.Series:
        return _key(values.set(self._is_placeholder(values), None))


def country_spellings(words: Words) -> dict[str, str]:
    """From every name and code, in upper case, to the ISO code."""
    return words.mapping("countries") | words.mapping("country_names")


def _key(names: pl.Series) -> pl.Series:
    return replace_words(key(names), _FILLERS).fill_null(key(names)).str.replace_all(" ", "", literal=True)
