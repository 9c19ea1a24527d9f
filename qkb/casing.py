"""Capital letters where a careful typist puts them."""

from string import ascii_lowercase
from typing import Literal

import polars as pl

from qkb.text import patch
from qkb.words import Words

Style = Literal["proper", "upper", "lower", "sentence"]
_EDGE = "\x01"
_ACRONYM = r"\b(?:[B-DF-HJ-NP-TV-XZ][b-df-hj-np-tv-xz]+|[A-Z][a-z]?&[A-Z][a-z]?)\b"
# Unicode lowers the Turkish İ to an i with a second dot.
_LETTERS = {f"Mc{letter}": f"Mc{letter.upper()}" for letter in ascii_lowercase} | {"i\u0307": "i"}
_ENDINGS = {
    f"{before}{ending.title()}{_EDGE}": f"{before}{ending}{_EDGE}"
    for befores, endings in (("'’", ("s", "t", "ll", "re", "ve")), ("0123456789", ("st", "nd", "rd", "th")))
    for before in befores
    for ending in endings
}


def recase(values: pl.Series, style: Style, words: Words, kind: str = "text") -> pl.Series:
    """Changes nothing but letter case. `kind` is text, name or organization."""
    if style == "upper":
        return values.str.to_uppercase()
    if style == "lower":
        return values.str.to_lowercase()
    if style == "sentence":
        sentences = values.str.to_lowercase().str.replace_all(r"(^\s*|[.!?]\s+|\n)", f"${{1}}{_EDGE}").str.split(_EDGE)
        opened = pl.element().str.head(1).str.to_uppercase() + pl.element().str.slice(1)
        return sentences.list.eval(opened).list.join("")
    if kind == "name":
        return proper_case(values, words, "name_casing", "name_particles", "name_generations")
    return proper_case(values, words, "casing", acronyms=kind == "organization")


def proper_case(values: pl.Series, words: Words, *lists: str, acronyms: bool = False) -> pl.Series:
    """A capital for each word, with McVarn, O'Dell, Mary's and 21st right.

    A word in one of `lists` is written as it is there; one listed in lower case still opens a value with a capital.
    With `acronyms`, an unlisted word that cannot be spoken (KFC, AT&T) is in capitals.
    """

    def fix(titled: pl.Series) -> pl.Series:
        marked = titled.str.replace_all(r"[\p{L}\p{N}\p{M}]+(?:['’&][\p{L}\p{N}\p{M}]+)*", f"{_EDGE}${{0}}{_EDGE}")
        fixed = marked.str.replace_many(fixes, leftmost=True).str.replace_all(_EDGE, "", literal=True)
        return patch(fixed, fixed.str.contains(r"^\p{Ll}+\b"), _open_with_capital)

    titled = values.str.to_titlecase()
    titled = patch(titled, titled.str.contains(r"\pM"), lambda marked: marked.str.normalize("NFC"))
    unspoken = titled.str.extract_all(_ACRONYM).explode().drop_nulls().unique().to_list() if acronyms else []
    listed = {word: word.upper() for word in unspoken}
    listed |= {word.title(): word for name in lists for word, _ in words.entries(name)}
    fixes = _ENDINGS | {f"{_EDGE}{word}{_EDGE}": spelt for word, spelt in listed.items() if word != spelt}
    suspects = [pattern.strip(_EDGE) for pattern in fixes]
    return patch(titled, titled.str.contains_any(suspects), fix).str.replace_many(_LETTERS, leftmost=True)


def is_one_case(values: pl.Series) -> pl.Series:
    """True where a value is all capitals or has none, so that its casing tells nothing."""
    return ~(values.str.contains(r"\p{Lu}") & values.str.contains(r"\p{Ll}"))


def _open_with_capital(values: pl.Series) -> pl.Series:
    return values.str.head(1).str.to_uppercase() + values.str.slice(1)
