"""States, provinces and counties."""

from functools import cached_property
from typing import ClassVar, NamedTuple

import polars as pl

from qkb.addresses.lists import first_problem, keyed
from qkb.definition import Definition, Hints, per_distinct
from qkb.placeholders import is_placeholder, without_placeholders
from qkb.text import first_of, squeeze, translate

# Where the post asks for a region's code. Elsewhere people write its name.
_WRITTEN_AS_CODE = ("US", "CA", "AU", "BR", "IT")
# Whose codes are understood when nothing tells the country, the likeliest first.
WIDELY_KNOWN = ("US", "CA", "AU")


class Known(NamedTuple):
    country: str
    code: str
    name: str

    @property
    def written(self) -> str:
        return self.code if self.country in _WRITTEN_AS_CODE else self.name


class Region(Definition):
    title = "State or region"
    ignores: ClassVar = {
        95: "whether it is a name, a short form or a code",
    }

    @cached_property
    def _spelled(self) -> dict[str, dict[str, Known]]:
        regions: dict[str, Known] = {}
        found: dict[str, dict[str, Known]] = {}
        for name in ("regions", "region_names"):
            for iso, names in self.words.entries(name):
                country, _, code = iso.partition("-")
                region = regions.setdefault(iso, Known(country, code, names[0] if names else code))
                found.setdefault(country, {}).update(dict.fromkeys((code, iso, *names), region))
        return found

    @cached_property
    def by_country(self) -> dict[str, dict[str, Known]]:
        """Each country's regions, by the squeezed form of every spelling."""
        return {country: keyed(regions, squeeze) for country, regions in self._spelled.items()}

    def spellings(self, country: str) -> list[str]:
        return list(self._spelled.get(country, ()))

    @cached_property
    def _unmistakable(self) -> dict[str, Known]:
        spelled = (spelling for regions in self.by_country.values() for spelling in regions.items())
        return {spelling: region for spelling, region in spelled if len(spelling) > 3 or not spelling.isascii()}

    def known(self, country: str | None) -> dict[str, Known]:
        """The country's regions, and whichever others cannot be mistaken."""
        found = dict(self._unmistakable)
        if country and country not in WIDELY_KNOWN:
            return found | self.by_country.get(country, {})
        for likelier in (*reversed(WIDELY_KNOWN), country or WIDELY_KNOWN[0]):
            found |= self.by_country[likelier]
        return found

    def fit(self, values: pl.Series, given: Hints) -> Hints:
        keys = self._keys(values.head(2000)).drop_nulls()
        if given.country or keys.is_empty():
            return given
        counts = {country: int(keys.is_in(list(regions)).sum()) for country, regions in self.by_country.items()}
        best = max(counts, key=counts.__getitem__)
        # A few codes fit many countries by chance.
        convincing = counts[best] >= 0.8 * len(keys) and (best in WIDELY_KNOWN or keys.n_unique() >= 5)
        return Hints(best, given.date_order) if convincing else given

    def countries(self, values: pl.Series, hints: Hints) -> pl.Series:
        """The country that each region lies in."""
        countries = {spelling: region.country for spelling, region in self.known(hints.country).items()}
        return per_distinct(values, lambda distinct: translate(squeeze(distinct), countries))

    def recognise(self, values: pl.Series) -> pl.Series:
        home = self.countries(values, Hints())
        return home.is_not_null() * (0.5 + 0.3 * home.is_in(WIDELY_KNOWN).fill_null(False))

    def standardize(self, values: pl.Series, hints: Hints) -> pl.Series:
        written = {spelling: region.written for spelling, region in self.known(hints.country).items()}
        return per_distinct(values, lambda distinct: translate(self._keys(distinct), written))

    def code(self, values: pl.Series, sensitivity: int, hints: Hints) -> pl.Series:
        return per_distinct(
            values, lambda distinct: first_of(squeeze(self.standardize(distinct, hints)), self._keys(distinct))
        )

    def match_fields(self, values: pl.Series, hints: Hints) -> pl.DataFrame:
        return self.code(values, 95, hints).to_frame("REGION")

    def problem(self, values: pl.Series, hints: Hints) -> pl.Series:
        # Where no regions are listed, any name may be one.
        listed = self.by_country.get(hints.country) if hints.country else self.known(None)
        keys = squeeze(values)
        unknown = ~keys.is_in(list(listed)) if listed else ~keys.str.contains(r"\p{L}")
        fault = f"Not a state or region of {hints.country}" if hints.country else "Not a known state or region"
        return first_problem(values, is_placeholder(values, self.words, "place"), {fault: unknown})

    def _keys(self, values: pl.Series) -> pl.Series:
        return squeeze(without_placeholders(values, self.words, "place"))
