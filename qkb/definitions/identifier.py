"""A number or code that stands for one thing: an account, a licence, a tax number."""

from typing import ClassVar

import polars as pl

from qkb.definition import Definition, Hints
from qkb.placeholders import placeholder_problem, without_placeholders
from qkb.text import best_score, first_reason, patch, squeeze, tidy

_ROUNDED = r"^\d[.,]\d+[eE]\+\d+$"


class Identifier(Definition):
    title = "Identifier"
    ignores: ClassVar = {
        95: "case, spaces and punctuation",
        80: "leading zeros",
        70: "letters that look like digits: O and 0, I and 1",
        55: "letters before the number",
    }

    def recognise(self, values: pl.Series) -> pl.Series:
        text = tidy(values)
        return best_score(
            (text.str.contains(r"^(?i:[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})$|^\d{3}-\d\d-\d{4}$"), 0.9),
            (text.str.contains(r"^(?:[A-Za-z]+[-_/#]?\d|\d+[-_/]?[A-Za-z]+[-_/]?\d)[\w/-]*$"), 0.55),
            (text.str.contains(r"^\d{4,}(?:[-/]\d+)*$"), 0.4),
        )

    def standardize(self, values: pl.Series, hints: Hints) -> pl.Series:
        return self._filled(values.str.to_uppercase())

    def match_fields(self, values: pl.Series, hints: Hints) -> pl.DataFrame:
        return pl.DataFrame({"IDENTIFIER": self.code(values, 85, hints)})

    def code(self, values: pl.Series, sensitivity: int, hints: Hints) -> pl.Series:
        filled = self._filled(values)
        # A spreadsheet that takes ids for numbers adds .0 to them.
        code = squeeze(patch(filled, filled.str.ends_with(".0"), lambda ids: ids.str.replace(r"^(\d{4,})\.0$", "$1")))
        if sensitivity < 85:
            code = code.str.replace(r"^(\pL*)0+(\d)", "$1$2")
        if sensitivity < 75:
            code = code.str.replace_many({"O": "0", "I": "1", "L": "1"})
        return code.str.replace(r"^[\pL0]+(\d)", "$1") if sensitivity < 60 else code

    def problem(self, values: pl.Series, hints: Hints) -> pl.Series:
        rounded = first_reason((tidy(values).str.contains(_ROUNDED), "A spreadsheet has rounded away its last digits"))
        return rounded.fill_null(placeholder_problem(values, self._filled(values)))

    def _filled(self, values: pl.Series) -> pl.Series:
        text = without_placeholders(tidy(values), self.words, "identifier")
        return text.set(text.str.contains(rf"^(?:0[0 ./-]+|(?:9[ ./-]?){{9,}})$|{_ROUNDED}"), None)
