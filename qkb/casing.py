"""Capital letters where a careful typist puts them."""

from string import ascii_lowercase

import polars as pl

from qkb.text import patch
from qkb.words import Words

_EDGE = "\x01"
_MC = {f"Mc{letter}": f"Mc{letter.upper()}" for letter in ascii_lowercase}
_ENDINGS = {
    f"{before}{ending.title()}{_EDGE}": f"{before}{ending}{_EDGE}"
    for befores, endings in (("'’", ("s", "t", "ll", "re", "ve")), ("0123456789", ("st", "nd", "rd", "th")))
    for before in befores
    for ending in endings
}


def proper_case(values: pl.Series, words: Words, *lists: str) -> pl.Series:
    """A capital for each word, with McVarn, O'Dell, Mary's and 21st right.

    A word in one of `lists` is written as it is there; one listed in lower case still opens a value with a capital.
    """
    listed = {word.title(): word for name in lists for word, _ in words.entries(name) if word != word.title()}
    fixes = {f"{_EDGE}{titled}{_EDGE}": word for titled, word in listed.items()}

    def fix(titled: pl.Series) -> pl.Series:
        marked = titled.str.replace_all(r"[\p{L}\p{N}\p{M}]+", f"{_EDGE}${{0}}{_EDGE}")
        marked = marked.str.replace_all(f"{_EDGE}(['’]){_EDGE}", "$1")
        fixed = marked.str.replace_many(_ENDINGS | fixes, leftmost=True).str.replace_all(_EDGE, "", literal=True)
        return patch(fixed, fixed.str.contains(r"^\p{Ll}+\b"), _open_with_capital)

    titled = values.str.to_titlecase()
    suspects = [pattern.strip(_EDGE) for pattern in _ENDINGS | fixes]
    return patch(titled, titled.str.contains_any(suspects), fix).str.replace_many(_MC)


def is_one_case(values: pl.Series) -> pl.Series:
    """True where a value is all capitals or has none, so that its casing tells nothing."""
    return ~(values.str.contains(r"\p{Lu}") & values.str.contains(r"\p{Ll}"))


def _open_with_capital(values: pl.Series) -> pl.Series:
    return values.str.head(1).str.to_uppercase() + values.str.slice(1)
