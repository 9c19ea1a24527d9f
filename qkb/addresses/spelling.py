"""How the names of towns and streets are written, and how far their spelling may be blurred."""

import polars as pl

from qkb.casing import is_one_case, proper_case
from qkb.definition import DEFAULT_SENSITIVITY
from qkb.text import UMLAUTS, patch
from qkb.words import Words

_DOUBLED = {letter * 2: letter for letter in "ABCDEFGHJKLMNOPQRSTUVWYZ"}  # II and XX are numerals
_ALIKE = {"PH": "F", "CK": "K", "C": "K", "Q": "K", "Z": "S", "TH": "T", "DT": "T", "Y": "I"}


def place_case(values: pl.Series, words: Words) -> pl.Series:
    """Capitals for what was typed all in one case. Mixed case is the typist's choice, and stays."""

    def recase(plain: pl.Series) -> pl.Series:
        cased = proper_case(plain, words, "casing_places").str.replace_all(r"\bIj", "IJ")
        cased = cased.str.replace_many({"-D'": "-d'", "-L'": "-l'", " D'": " d'", " L'": " l'"})
        return cased.str.replace(r"^'S([- ])", "'s$1").str.replace(r"^'T ", "'t ")

    return patch(values, is_one_case(values), recase)


def loosened(names: pl.Series, sensitivity: int) -> pl.Series:
    """A name in capitals without spaces, with less of its spelling the lower the sensitivity. Digits all stay."""
    names = names.str.replace_many(UMLAUTS).str.replace_many(_DOUBLED)
    if sensitivity < DEFAULT_SENSITIVITY:
        names = names.str.replace_many(_ALIKE, leftmost=True)
        names = (names.str.head(1) + names.str.slice(1).str.replace_all("[AEIOUH]", "")).str.replace_many(_DOUBLED)
    if sensitivity < 65:
        names = names.str.replace(r"^([A-Z]{4})[A-Z]+", "$1")
    return names
