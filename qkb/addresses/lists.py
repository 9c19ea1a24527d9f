"""What the definitions of places and dates share: look-ups in word lists, and the wording of problems."""

from collections.abc import Callable, Mapping
from typing import TypeVar

import polars as pl

from qkb.placeholders import PLACEHOLDER
from qkb.text import key, tidy

Meaning = TypeVar("Meaning")


def keyed(spellings: Mapping[str, Meaning], fold: Callable[[pl.Series], pl.Series] = key) -> dict[str, Meaning]:
    """The same mapping, from each spelling's folded form."""
    keys = fold(pl.Series(list(spellings), dtype=pl.String)).to_list()
    return {folded: meaning for folded, meaning in zip(keys, spellings.values(), strict=True) if folded}


def first_problem(values: pl.Series, placeholder: pl.Series, faults: Mapping[str, pl.Series]) -> pl.Series:
    """The first of the `faults` that holds for each value that is not blank."""
    found = [pl.when(holds).then(pl.lit(fault)) for fault, holds in {PLACEHOLDER: placeholder, **faults}.items()]
    return pl.select(pl.when(tidy(values).is_not_null()).then(pl.coalesce(found))).to_series()
