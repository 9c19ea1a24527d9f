"""A given name, perhaps with middle names after it."""

from typing import ClassVar

import polars as pl

from qkb.definition import Hints
from qkb.names.grammar import Is, Role, given_names
from qkb.names.personal import Personal, initials
from qkb.text import best_score, joined


class GivenName(Personal):
    title = "Given name"
    parts = ("title", "given", "middle", "nickname")
    real = ("NA", "NAN", "NIL")
    ignores: ClassVar = {
        95: "case, accents, punctuation and titles",
        90: "all of a middle name but its initial",
        85: "middle names, nicknames and sound-alike spellings",
        70: "vowels",
        60: "similar consonants",
        55: "all but the first sound",
    }

    def recognise(self, values: pl.Series) -> pl.Series:
        split = self.split(values, given_names)
        known, alone = split.has(Role.GIVEN, Is.GIVEN), split.as_typed(Role.MIDDLE).is_null()
        return best_score(
            (self.problem(values, Hints()).is_not_null(), 0),
            (alone & split.has(Role.GIVEN, Is.MOSTLY_GIVEN), 0.9),
            (alone & known, 0.65),
            (known & split.has(Role.MIDDLE, Is.MOSTLY_GIVEN | Is.INITIAL), 0.6),
            (split.values.str.contains(r"^[\pL'’-]+$"), 0.25),
        )

    def parse(self, values: pl.Series, hints: Hints) -> pl.DataFrame:
        split = self.split(values, given_names)
        found = (*(split.as_typed(role) for role in (Role.TITLE, Role.GIVEN, Role.MIDDLE)), split.nickname())
        return pl.DataFrame(dict(zip(self.parts, found, strict=True)))

    def standardize(self, values: pl.Series, hints: Hints) -> pl.Series:
        return self.rewritten(values, given_names)

    def match_fields(self, values: pl.Series, hints: Hints) -> pl.DataFrame:
        fields = self._fields(values)
        return fields.with_columns(GIVEN_ALTERNATES=self.nicknames.alternates(fields["GIVEN"]))

    def code(self, values: pl.Series, sensitivity: int, hints: Hints) -> pl.Series:
        given, middle = self._fields(values)
        if sensitivity >= 90:
            return joined(given, middle if sensitivity >= 95 else initials(middle))
        code = self.given_code(given, sensitivity)
        return code.str.head(1) if sensitivity < 60 else code

    def _fields(self, values: pl.Series) -> pl.DataFrame:
        return self.two_fields(values, ("GIVEN", "MIDDLE"), lambda names: self.split(names, given_names).given_keys())
