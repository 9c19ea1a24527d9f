"""What people type into a required field when they have nothing to say."""

import re
from collections.abc import Collection
from functools import lru_cache
from typing import TypeVar

import polars as pl

from qkb.text import first_reason, tidy
from qkb.words import Words

PLACEHOLDER = "A placeholder, not a real value"
_WRAPPING = " \t\r\n\u00a0\u200b\u3000.,;:!?*#_-–—+=~/\\|'\"()[]<>{}"
Cells = TypeVar("Cells", pl.Series, pl.Expr)


def is_placeholder(values: Cells, words: Words, kind: str | None = None, real: Collection[str] = ()) -> Cells:
    """True for a blank, for bare punctuation and for a listed placeholder, in any letter case.

    `kind` adds the list `placeholders_<kind>`. `real` names, in upper case, what is a true value
    of this kind though listed: NA is Namibia, and Null is a family name.
    """
    return values.str.contains(_pattern(words, kind, tuple(real))).fill_null(True)


def listed_placeholders(words: Words, kind: str | None = None, real: Collection[str] = ()) -> list[str]:
    """In upper case, for values that are known to be bare already."""
    lists = ["placeholders", f"placeholders_{kind}"] if kind else ["placeholders"]
    return sorted({word.strip(_WRAPPING) for name in lists for word in words.mapping(name)}.difference(real))


def without_placeholders(
    values: pl.Series, words: Words, kind: str | None = None, real: Collection[str] = ()
) -> pl.Series:
    """The values, with null for each blank and placeholder."""
    return values.set(is_placeholder(values, words, kind, real), None)


def placeholder_problem(values: pl.Series, filled: pl.Series) -> pl.Series:
    """The reason to give for each value that is not blank, and is null in `filled`."""
    return first_reason((tidy(values).is_not_null() & filled.is_null(), PLACEHOLDER))


@lru_cache(maxsize=64)
def _pattern(words: Words, kind: str | None, real: tuple[str, ...]) -> str:
    """One pattern is quickest: it gives up on a real value after a letter or two."""
    around = f"[{pl.escape_regex(_WRAPPING)}]*"
    spellings = dict.fromkeys(_spellings(entry, kind) for entry in listed_placeholders(words, kind, real))
    return f"^{around}(?i:{'|'.join(spellings)})?{around}$"


def _spellings(entry: str, kind: str | None) -> str:
    """A pattern: a mailbox at any domain, a phone's digits in any layout."""
    if kind == "phone" and not re.search(r"[^-0-9() ]", entry):
        return "[-.() ]*".join(filter(str.isdigit, entry))
    return pl.escape_regex(entry) + r"\S*" * entry.endswith("@")
