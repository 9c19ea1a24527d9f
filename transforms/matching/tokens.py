"""How fuzzy grouping and fuzzy lookup see text: as words, whose order does not count."""

from dataclasses import dataclass
from typing import Annotated, Literal

import numpy as np
import polars as pl
from pydantic import Field

from qkb.definition import sparing_repeats
from qkb.text import NOT_ASCII, as_text, patch, sort_words, strip_accents, tidy
from qkb.words import Words
from transforms.matching import compare
from transforms.matching.blanks import as_typed
from transforms.matching.compare import Scores
from transforms.matching.rules.criteria import VALUE, Spelling, Verdict, reaches
from transforms.settings import Settings

SORTED = "sorted"
Numerals = Literal["neither", "leading", "trailing", "both"]

DELIMITERS = ',.;:-"&/\\@!?()<>[]{}|#*^%'
Delimiters = Annotated[
    str,
    Field(
        title="Word delimiters",
        description="Each of these characters ends a word, as a space does.",
        json_schema_extra={"advanced": True},
    ),
]

_HIRAGANA, _KATAKANA = ([chr(code) for code in range(first, first + 86)] for first in (0x3041, 0x30A1))
_OTHER_WIDTH = r"[\uff00-\uffef]"
_LONGEST = 2_000  # characters that are compared, since the cost grows with the square


def _flag(title: str, description: str) -> bool:
    return Field(default=True, title=title, description=description, json_schema_extra={"advanced": True})


class Comparing(Settings):
    """What does not count when two texts are compared."""

    numerals: Numerals = Field(
        default="neither",
        title="Numbers that must be equal",
        description="At the start, 12 Oak St never matches 14 Oak St. At the end, Depot 14 never matches Depot 15.",
        json_schema_extra={
            "labels": {"neither": "None", "leading": "At the start", "trailing": "At the end", "both": "At both ends"}
        },
    )
    ignore_case: bool = _flag("Ignore case", "Oak is OAK.")
    ignore_accents: bool = _flag("Ignore accents", "Müller is Muller.")
    ignore_symbols: bool = _flag("Ignore symbols", "O'Neil is ONeil.")
    ignore_width: bool = _flag("Ignore character width", "Full-width letters are their ordinary forms.")
    ignore_kana: bool = _flag("Ignore kana type", "Hiragana is katakana.")

    def words(self, values: pl.Series, delimiters: str, lists: Words) -> pl.Series:
        """With single spaces between. Null for a blank and for a placeholder."""

        def foreign(text: pl.Series) -> pl.Series:
            text = text.str.normalize("NFKC") if self.ignore_width else text
            text = text.str.replace_many(_HIRAGANA, _KATAKANA) if self.ignore_kana else text
            # Stripping accents would also undo a width that counts.
            return patch(text, ~text.str.contains(_OTHER_WIDTH) & self.ignore_accents, strip_accents)

        def plain(text: pl.Series) -> pl.Series:
            text = as_typed(text, lists).str.head(_LONGEST)
            text = patch(text, text.str.contains(NOT_ASCII), foreign)
            text = text.str.replace_many(list(delimiters), [" "] * len(delimiters)) if delimiters else text
            text = text.str.replace_all(r"[^\p{L}\p{N}\p{M}\s]+", "") if self.ignore_symbols else text
            return tidy(text.str.to_uppercase() if self.ignore_case else text)

        return sparing_repeats(as_text(values), plain)

    def significant(self, words: pl.Series) -> pl.Series:
        """The numbers that must be equal, and never null."""
        leading, trailing = (
            words.str.extract(pattern if self.numerals in (end, "both") else "^()").fill_null("")
            for end, pattern in (("leading", r"^(\d+(?: \d+\b)*)"), ("trailing", r"(\d+(?: \d+)*)\pL?$"))
        )
        return leading + "|" + trailing


@dataclass(frozen=True, eq=False)
class WordSimilarity(Spelling):
    least: float

    def judge(self, a: pl.DataFrame, b: pl.DataFrame) -> Verdict:
        score = word_overlap(a[VALUE], b[VALUE], a[SORTED], b[SORTED])
        return Verdict(score, reaches(score, self.least) | (self.least == 0))


def with_sorted(words: pl.Series) -> pl.DataFrame:
    return pl.DataFrame({VALUE: words, SORTED: sort_words(words)})


def word_overlap(a: pl.Series, b: pl.Series, a_sorted: pl.Series, b_sorted: pl.Series) -> Scores:
    """The better of the words as they stand and the words in order. Only equal texts score 1, and a blank 0."""
    score = np.nan_to_num(compare.overlap(a, b))
    moved = np.flatnonzero((score < 1) & (compare.differ(a, a_sorted) | compare.differ(b, b_sorted)))
    reordered = np.nan_to_num(compare.overlap(a_sorted[moved], b_sorted[moved]))
    score[moved] = np.maximum(score[moved], np.minimum(reordered, 0.99))
    return score
