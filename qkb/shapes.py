"""Patterns that anyone can read: `AA-999` letter by letter, and `[Word] [number]` word by word."""

import string

import polars as pl

from qkb.definition import per_distinct
from qkb.text import NOT_ASCII, patch

LONG = "[long text]"
_LONGEST = 60
_SIGNS = bytes.maketrans((string.ascii_letters + string.digits).encode(), b"a" * 26 + b"A" * 26 + b"9" * 10)
_RUNS = {"Aa+": "[Word]", "A+": "[WORD]", "a+": "[word]", "9+": "[number]"}


def letter_shapes(values: pl.Series) -> pl.Series:
    """`A` for a capital, `a` for any other letter and `9` for a digit. All else stands for itself."""

    def foreign(shapes: pl.Series) -> pl.Series:
        capitals = shapes.str.replace_all(r"\p{M}", "").str.replace_all(r"\p{Lu}", "A")
        return capitals.str.replace_all(r"[\p{L}--A]", "a").str.replace_all(r"\p{Nd}", "9")

    long = (values.str.len_chars() > _LONGEST).fill_null(False)
    shapes = _translated(values.set(long, ""))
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


def _translated(values: pl.Series) -> pl.Series:
    """All their bytes in one pass, which is many times as fast as replacing letters in each."""
    import pyarrow as pa

    texts = values.rechunk().to_arrow().cast(pa.large_string())
    nulls, offsets, letters = texts.buffers()
    buffers = [nulls, offsets, pa.py_buffer(letters.to_pybytes().translate(_SIGNS))]
    return pl.Series(values.name, pa.Array.from_buffers(texts.type, len(texts), buffers, offset=texts.offset))
