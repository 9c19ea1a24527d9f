"""The name of a firm or another organization."""

from functools import cached_property
from typing import ClassVar

import polars as pl

from qkb.casing import is_one_case, proper_case
from qkb.definition import Definition, Hints
from qkb.firms import FirmWords
from qkb.placeholders import placeholder_problem, without_placeholders
from qkb.sound import coarse, skeleton, sound
from qkb.text import UMLAUTS, best_score, close_up, either, joined, keyed, patch, tidy, until_stable


class Organization(Definition):
    title = "Organization"
    parts = ("name", "legal_form")
    ignores: ClassVar = {
        95: "case, accents, punctuation and how the legal form is spelt",
        90: "the legal form and a leading The",
        85: "spaces, noise words, abbreviations and how an umlaut is spelt",
        80: "last words such as Group or International",
        75: "sound-alike spellings and a plural S",
        65: "vowels",
        60: "similar consonants",
        55: "the end of a long name",
    }

    @cached_property
    def firms(self) -> FirmWords:
        return FirmWords(self.words)

    def recognise(self, values: pl.Series) -> pl.Series:
        names = self._filled(values)
        _, form = self.firms.split(names, surely=True)
        return best_score(
            (names.str.contains(r"@\S+\.|://|^\PL*$"), 0),
            (names.str.contains(r"^\pL+ \d+$"), 0.15),  # Group 10, Store 4
            (form.str.len_chars() > 2, 0.95),
            (self.firms.has_mark(self.firms.key(names)), 0.82),
            (form.is_not_null() & ~names.str.contains(r"\d"), 0.7),
            (names.str.contains(r"&|\pL['’]s\b|(?i)\bco\.?$"), 0.5),
            (names.is_not_null(), 0.15),
        )

    def parse(self, values: pl.Series, hints: Hints) -> pl.DataFrame:
        return pl.DataFrame(dict(zip(self.parts, self.firms.split_anywhere(self._filled(values)), strict=True)))

    def standardize(self, values: pl.Series, hints: Hints) -> pl.Series:
        return until_stable(self._filled(values), self._written)

    def match_fields(self, values: pl.Series, hints: Hints) -> pl.DataFrame:
        name, form = self._keys(values)
        firm = self.firms.plain(self.firms.without_forms(joined(name, form)))
        acronym = either(firm.str.contains(" ", literal=True), firm.str.replace_all(r"(\d+|\S)\S* ?", "$1"))
        return pl.DataFrame({"FIRM": firm, "FIRM_ACRONYM": acronym, "LEGAL_FORM": form})

    def code(self, values: pl.Series, sensitivity: int, hints: Hints) -> pl.Series:
        code = joined(*self._keys(values))
        if sensitivity < 95:
            code = self.firms.without_forms(code)
        if sensitivity < 90:
            code = close_up(self.firms.plain(code).str.replace_many(UMLAUTS))
        if sensitivity < 85:
            endings = "|".join(pl.Series(keyed(self.words.mapping("organization_endings"))).str.replace_many(UMLAUTS))
            code = code.str.replace(f"^(.{{3,}}?)(?:{endings})+$", "$1")
        if sensitivity < 80:
            code = sound(code.str.replace(r"(.{3})S$", "$1"))
        if sensitivity < 70:
            code = skeleton(code)
        if sensitivity < 65:
            code = coarse(code)
        return code.str.replace(r"([A-Z]{6})[A-Z]+", "$1") if sensitivity < 60 else code

    def problem(self, values: pl.Series, hints: Hints) -> pl.Series:
        return placeholder_problem(values, self._filled(values))

    def _filled(self, values: pl.Series) -> pl.Series:
        names = without_placeholders(tidy(values), self.words, "organization")
        return names.set(~names.str.contains(r"[\pL\pN]").fill_null(True), None)

    def _keys(self, values: pl.Series) -> tuple[pl.Series, pl.Series]:
        name, form = self.firms.split(self._filled(values), surely=False)
        return self.firms.key(name), self.firms.key(self.firms.standard_form(form))

    def _written(self, names: pl.Series) -> pl.Series:
        """Casing that someone chose (eBay, NVIDIA Corp) stays, and so does a short name in capitals (AXA)."""
        name, form = self.firms.split(names, surely=True)
        form_follows = pl.select(pl.lit(names).str.starts_with(pl.lit(name))).to_series()
        form = self.firms.standard_form(form)
        careless = (is_one_case(names) | ~name.str.contains(r"\p{Lu}")) & ~name.str.contains(r"^\p{Lu}{1,3}$")
        name = patch(name, careless, lambda text: proper_case(text, self.words, "casing", acronyms=True))
        written = either(form_follows, joined(name, form), joined(form, name))
        return either(form.str.contains(r"\p{Han}"), names, written)  # that script has no spaces
