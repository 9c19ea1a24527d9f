"""Towns and cities."""

from functools import cached_property
from typing import ClassVar

import polars as pl

from qkb.addresses.lists import first_problem, keyed
from qkb.addresses.spelling import loosened, place_case
from qkb.definition import DEFAULT_SENSITIVITY, Definition, Hints, per_distinct
from qkb.placeholders import is_placeholder, without_placeholders
from qkb.text import key, only, replace_words, tidy

_POINTS = {"N": "NORTH", "S": "SOUTH", "E": "EAST", "W": "WEST"}
# What stands beside a town's name without making it another town.
_TRIMMINGS = r"^(?:CITY|TOWN|TOWNSHIP|VILLAGE|BOROUGH) OF | CEDEX(?: \d+)?$"


class City(Definition):
    title = "City"
    ignores: ClassVar = {
        95: "case, accents, punctuation, abbreviations and other names",
        85: "doubled letters and how an umlaut is spelt",
        80: "vowels and sound-alike spellings",
        60: "the end of a long name",
    }

    @cached_property
    def _full_words(self) -> dict[str, str]:
        return {short: full.upper() for short, full in keyed(self.words.mapping("place_words")).items()} | _POINTS

    @cached_property
    def _usual_names(self) -> dict[str, str]:
        names = keyed(self.words.mapping("city_names"), self._spelled_out)
        return dict(zip(names, self._spelled_out(pl.Series(list(names.values()))), strict=True))

    @cached_property
    def _listed(self) -> list[str]:
        return [*key(self.words.table("cities")["word"]), *self._usual_names]

    def recognise(self, values: pl.Series) -> pl.Series:
        return key(values).is_in(self._listed).fill_null(False) * 0.65

    def standardize(self, values: pl.Series, hints: Hints) -> pl.Series:
        def standard(distinct: pl.Series) -> pl.Series:
            typed = tidy(without_placeholders(distinct, self.words, "place")).str.strip_chars(" ,;")
            return place_case(only(typed, typed.str.contains(r"\p{L}")), self.words)

        return per_distinct(values, standard)

    def code(self, values: pl.Series, sensitivity: int, hints: Hints) -> pl.Series:
        def coded(distinct: pl.Series) -> pl.Series:
            name = self._key(distinct).str.replace_all(" ", "", literal=True)
            return name if sensitivity > DEFAULT_SENSITIVITY else loosened(name, sensitivity)

        return per_distinct(values, coded)

    def match_fields(self, values: pl.Series, hints: Hints) -> pl.DataFrame:
        return per_distinct(values, self._key).to_frame("CITY")

    def problem(self, values: pl.Series, hints: Hints) -> pl.Series:
        faults = {"A city's name needs letters": ~values.str.contains(r"\p{L}")}
        faults["Holds a postcode or another long number"] = values.str.contains(r"\d{4}")
        return first_problem(values, is_placeholder(values, self.words, "place"), faults)

    def _spelled_out(self, values: pl.Series) -> pl.Series:
        return replace_words(key(values).str.replace_all(_TRIMMINGS, ""), self._full_words)

    def _key(self, values: pl.Series) -> pl.Series:
        return self._spelled_out(without_placeholders(values, self.words, "place")).replace(self._usual_names)
