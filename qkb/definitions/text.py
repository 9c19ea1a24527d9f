"""Text of no particular kind."""

from typing import ClassVar

import polars as pl

from qkb.definition import Definition, Hints
from qkb.placeholders import placeholder_problem, without_placeholders
from qkb.sound import coarse, skeleton, sound
from qkb.text import best_score, drop_words, key, keyed, keyed_mapping, replace_words, sort_words, tidy


class Text(Definition):
    title = "Text"
    ignores: ClassVar = {
        95: "case, accents and punctuation",
        85: "noise words and abbreviations",
        80: "the order of the words",
        75: "sound-alike spellings",
        65: "vowels",
        55: "similar consonants",
    }

    def recognise(self, values: pl.Series) -> pl.Series:
        text = self.standardize(values, Hints())
        return best_score((text.str.count_matches(" ", literal=True) >= 9, 0.6), (text.is_not_null(), 0.2))

    def standardize(self, values: pl.Series, hints: Hints) -> pl.Series:
        return without_placeholders(tidy(values), self.words)

    def match_fields(self, values: pl.Series, hints: Hints) -> pl.DataFrame:
        return pl.DataFrame({"TEXT": self.code(values, 95, hints)})

    def code(self, values: pl.Series, sensitivity: int, hints: Hints) -> pl.Series:
        text = self.standardize(values, hints)
        # C, C++ and C# are three things, and a value of symbols alone is still a value.
        code = key(text.str.replace_many({"++": " plus plus ", "C#": "C sharp ", "c#": "c sharp ", "&": " and "}))
        code = code.fill_null(text)
        if sensitivity < 90:
            code = replace_words(code, keyed_mapping(self.words.mapping("abbreviations")))
            code = drop_words(code, keyed(self.words.mapping("noise")))
        if sensitivity < 85:
            code = sort_words(code)
        if sensitivity < 80:
            code = sort_words(sound(code))
        if sensitivity < 70:
            code = skeleton(code)
        return coarse(code) if sensitivity < 60 else code

    def problem(self, values: pl.Series, hints: Hints) -> pl.Series:
        return placeholder_problem(values, self.standardize(values, hints))
