"""What counts as no value where values are compared as they were typed."""

import polars as pl

from qkb.placeholders import without_placeholders
from qkb.words import Words


def as_typed(values: pl.Series, words: Words) -> pl.Series:
    """Without the spaces around a value, and null for a blank or a placeholder such as n/a."""
    if values.dtype == pl.String:
        return without_placeholders(values, words, real=("NA", "NAN", "NULL", "NONE")).str.strip_chars()
    return values.fill_nan(None) if values.dtype.is_float() else values
