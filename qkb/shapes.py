"""Patterns that anyone can read: `AA-999` letter by letter, and `[Word] [number]` word by word."""

import string

import polars as pl

from qkb.definition import per_distinct
from qkb.text import NOT_ASCII, patch

LONG = "[long text]"
_LONGEST = 60
_KINDS = {"A": string.ascii_uppercase, "a": string.ascii_lowercase, "9": string.digits}
_SIGNS = {character: sign for sign, characters in _KINDS.items() for character in characters}
_RUNS = {"Aa+": "[Word]", "A+": "[WORD]", "a+": "[word]", "9+": "[number]"}


def letter_shapes(values: pl.Series) -> pl.Series:
    """`A` for a capital, `a` for any other letter and `9` for a digit. All else stands for itself."""

    def foreign(shapes: pl.Series) -> pl.Series:
        capitals = shapes.str.replace_all(r"\p{M}", "").str.replace_all(r"\p{Lu}", "A")
        return capitals.str.replace_all(r"[\p{L}--A]", "a").str.replace_all(r"\p{Nd}", "9")

    long = (values.str.len_chars() > _LONGEST).fill_null(False)
    shapes = values.set(long, "").str.replace_many(_SIGNS)
    return patch(shapes, shapes.str.contains(NOT_ASCII), foreign).set(long, LONG)


def word_shapes(shapes: pl.Series) -> pl.Series:
    """From `letter_shapes`, without the lengths."""
    for run, name in _RUNS.items():
        shapes = shapes.str.replace_all(run, name)
    return shapes


def has_shape(values: pl.Series, wanted: list[str]) -> pl.Series:
    """Whether each value has one of these shapes, of either kind."""
    shapes = letter_shapes(values)
    return shapes.is_in(wanted) | per_distinct(shapes, word_shapes).is_in(wanted)
