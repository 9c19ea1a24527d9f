"""What a person's job is called."""

from functools import cached_property
from typing import ClassVar

import polars as pl

from qkb.casing import is_one_case, proper_case
from qkb.definition import Hints
from qkb.definitions.text import Text
from qkb.sound import skeleton, sound
from qkb.text import (
    best_score,
    drop_words,
    has_word,
    keyed,
    keyed_mapping,
    patch,
    replace_words,
    sort_words,
    until_stable,
)


class JobTitle(Text):
    title = "Job title"
    ignores: ClassVar = {
        95: "case, accents and punctuation",
        90: "abbreviations",
        85: "noise words and the order of the words",
        75: "grades such as Senior or II",
        65: "sound-alike spellings",
        55: "vowels",
    }

    def recognise(self, values: pl.Series) -> pl.Series:
        title = self.code(values, 90, Hints())
        role = has_word(title, keyed(self.words.mapping("job_roles"))) & ~values.str.contains(r"@|://|^\d")
        return best_score((role & (title.str.count_matches(" ", literal=True) < 8), 0.85))

    def standardize(self, values: pl.Series, hints: Hints) -> pl.Series:
        return until_stable(super().standardize(values, hints), self._written)

    def match_fields(self, values: pl.Series, hints: Hints) -> pl.DataFrame:
        return pl.DataFrame({"JOB_TITLE": self._plain(self.code(values, 90, hints))})

    def code(self, values: pl.Series, sensitivity: int, hints: Hints) -> pl.Series:
        code = Text(self.words).code(_without_stops(values), 95, hints)
        if sensitivity < 95:
            code = replace_words(code, keyed_mapping(self._in_full))
        if sensitivity < 90:
            code = sort_words(self._plain(code))
        if sensitivity < 80:
            code = drop_words(code, keyed(self.words.mapping("job_grades")))
        if sensitivity < 70:
            code = sound(code)
        return skeleton(code) if sensitivity < 60 else code

    @cached_property
    def _in_full(self) -> dict[str, str]:
        return self.words.mapping("job_words")

    def _plain(self, keys: pl.Series) -> pl.Series:
        keys = replace_words(keys, keyed_mapping(self.words.mapping("abbreviations")))
        return drop_words(keys, keyed(self.words.mapping("noise")))

    def _written(self, titles: pl.Series) -> pl.Series:
        careless = is_one_case(titles) | titles.str.contains(r"^\p{Ll}+\b")
        titles = patch(titles, careless, lambda text: proper_case(text, self.words, "casing", acronyms=True))
        cases = (str.upper, str.lower, str.title, str.capitalize)
        spellings = {
            case(typed): full for typed, full in self._in_full.items() for case in cases if typed != full.upper()
        }
        spellings |= {typed.replace(" Of ", " of "): full for typed, full in spellings.items()}
        spellings |= {f"{typed}.": full for typed, full in spellings.items()}
        # Commas, slashes and brackets stand apart while words are replaced.
        apart = _without_stops(titles).str.replace_all(" ?[,/()][ ,/()]*", " \x01${0}\x01 ")
        return replace_words(apart, spellings).str.replace_all(" ?\x01([^\x01]*)\x01 ?", "$1")


def _without_stops(titles: pl.Series) -> pl.Series:
    """V.P. and C.E.O. as VP and CEO."""
    return titles.str.replace_all(r"\b(\pL)\.(\pL)\b(?:\.(\pL)\b)?(?:\.(\pL)\b)?\.?", "$1$2$3$4")
