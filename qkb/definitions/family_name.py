"""A family name, perhaps with Jr or a degree after it."""

from typing import ClassVar

import polars as pl

from qkb.definition import Hints
from qkb.names.grammar import Is, Role, family_names
from qkb.names.personal import Personal
from qkb.text import best_score


class FamilyName(Personal):
    title = "Family name"
    parts = ("family", "suffix")
    real = ("NA", "NAN", "NULL", "BLANK", "GUEST")
    ignores: ClassVar = {
        95: "case, accents, punctuation, spaces and degrees",
        85: "sound-alike spellings",
        80: "Jr, Sr and III",
        75: "vowels",
        65: "similar consonants",
        50: "the end of a long name",
    }

    def recognise(self, values: pl.Series) -> pl.Series:
        split = self.split(values, family_names)
        known = split.has(Role.FAMILY, Is.FAMILY)
        alone = ~split.as_typed(Role.FAMILY).str.contains(" ", literal=True)
        return best_score(
            (self.problem(values, Hints()).is_not_null(), 0),
            (alone & known & ~split.has(Role.FAMILY, Is.GIVEN), 0.75),
            (alone & known & ~split.has(Role.FAMILY, Is.MOSTLY_GIVEN), 0.6),
            (alone & split.values.str.contains(r"^[\pL'’ -]+$"), 0.3),
        )

    def parse(self, values: pl.Series, hints: Hints) -> pl.DataFrame:
        split = self.split(values, family_names)
        return pl.DataFrame({"family": split.family(), "suffix": split.suffix()})

    def standardize(self, values: pl.Series, hints: Hints) -> pl.Series:
        return self.rewritten(values, family_names)

    def match_fields(self, values: pl.Series, hints: Hints) -> pl.DataFrame:
        def by_word(names: pl.Series) -> tuple[pl.Series, ...]:
            split = self.split(names, family_names)
            return split.family_key(), split.affix_key(Role.GENERATION)

        return self.two_fields(values, ("FAMILY", "SUFFIX"), by_word)

    def code(self, values: pl.Series, sensitivity: int, hints: Hints) -> pl.Series:
        family, generation = self.match_fields(values, hints)
        code = self.family_code(family.str.replace_all(" ", "", literal=True), sensitivity)
        return code + (" (" + generation + ")").fill_null("") if sensitivity >= 85 else code
