"""Finds the one value of a domain that sounds like a given one, by Soundex."""

import re
from dataclasses import dataclass
from functools import cached_property

import polars as pl

from qkb.placeholders import is_placeholder
from qkb.text import each
from transforms.correction.corrector import Corrector


@dataclass
class BySoundex:
    corrector: Corrector

    def corrections(self, values: pl.Series) -> pl.Series:
        """Null where none or several fit, and for what is known to be another thing. What the domain lists wins."""
        corrector = self.corrector
        verdicts, forms = corrector.judge(values), corrector.speller.forms(values)
        asked = pl.DataFrame({"source": values, "code": _codes(forms)}).with_row_index("position")
        is_place = forms["key"].is_in(corrector.nearest.doubts.places["key"].implode())
        open_ = (verdicts["status"] != "Invalid") & ~is_place & ~is_placeholder(values, corrector.words)
        found = corrector.unrejected(asked.filter(open_).join(self._leading, on="code"))
        by_sound = asked.join(found, on="position", how="left", maintain_order="left")["leading"]
        return verdicts["proposal"].zip_with((verdicts["confidence"] == 1).fill_null(False), by_sound)

    @cached_property
    def _leading(self) -> pl.DataFrame:
        """A synonym such as US is too short to be told by its sound."""
        listed = self.corrector.listed.filter(
            (pl.col("standing") == "leading")
            | ((pl.col("standing") == "synonym") & (pl.col("key").str.len_chars() > 3))
        )
        return listed.select("leading", code=_codes(listed)).unique().unique("code", keep="none")


def _codes(forms: pl.DataFrame) -> pl.Series:
    """Word by word, or every United something would be one. Numbers and other scripts stand for themselves."""
    from jellyfish import soundex

    return each(forms["key"], lambda key: re.sub("[A-Z]+", lambda word: soundex(word[0]), key)) + forms["figures"]
