"""How two values compare. Each function takes two String series of match fields, and answers pair by pair."""

from collections.abc import Callable
from enum import IntEnum
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray
from rapidfuzz import fuzz, process
from rapidfuzz.distance import OSA, JaroWinkler

Flags = NDArray[np.bool_]
Scores = NDArray[np.float32]
Levels = NDArray[np.uint8]

_CHUNK = 100_000  # pairs held as Python strings at a time
_LINKING_WORDS = r"\b(?:OF|AND|THE|FOR|DE|DU|LA|UND|FUR|DER|ET|Y)\b"


class Likeness(IntEnum):
    MISSING = 0
    DIFFERENT = 1
    SIMILAR = 2  # further apart than one slip, but not by much
    INITIAL = 3  # one is only the start of the other
    ALIAS = 4  # a nickname, an acronym, or day and month swapped
    TYPO = 5
    EQUAL = 6


def equal(a: pl.Series, b: pl.Series) -> Flags:
    return flags(a == b)


def differ(a: pl.Series, b: pl.Series) -> Flags:
    """Both are there, and they are not the same: Jr and Sr, or two house numbers."""
    return flags(a != b)


def edits(a: pl.Series, b: pl.Series, most: int) -> Scores:
    """Characters added, dropped, changed or swapped with the next. `most + 1` stands for more; NaN for missing."""
    return _scored(a, b, 0, OSA.distance, score_cutoff=most)


def similarity(a: pl.Series, b: pl.Series) -> Scores:
    """The share of the longer value that needs no edit. NaN for missing."""
    return _scored(a, b, 1, OSA.normalized_similarity)


def word_similarity(a: pl.Series, b: pl.Series) -> Scores:
    """Like `similarity`, whatever the order of the words."""
    return _scored(a, b, 100, fuzz.token_sort_ratio) / np.float32(100)


def is_initial(a: pl.Series, b: pl.Series) -> Flags:
    """One is a single letter, and the other starts with it."""
    return flags((a.str.head(1) == b.str.head(1)) & ((a.str.len_chars() == 1) | (b.str.len_chars() == 1)))


def is_start(a: pl.Series, b: pl.Series) -> Flags:
    ours, theirs = pl.lit(a), pl.lit(b)
    return flags(pl.select(ours.str.starts_with(theirs) | theirs.str.starts_with(ours)).to_series())


def contains(texts: pl.Series, parts: pl.Series) -> Flags:
    return flags(pl.select(pl.lit(texts).str.contains(pl.lit(parts), literal=True)).to_series())


def acronym(names: pl.Series) -> pl.Series:
    """The initials of a name of several words, less words such as OF. Null for a single word."""
    initials = names.str.replace_all(_LINKING_WORDS, "").str.replace_all(r"(\S)\S*|\s", "$1")
    return initials.set((initials.str.len_chars() < 2).fill_null(True), None)


def is_acronym(a: pl.Series, b: pl.Series) -> Flags:
    return equal(acronym(a), b) | equal(a, acronym(b))


def is_nickname(a: pl.Series, b: pl.Series, nicknames: pl.Series) -> Flags:
    """`nicknames` comes from `nickname_pairs`."""
    return flags((a + " " + b).is_in(nicknames.implode()))


def spellings(a: pl.Series, b: pl.Series) -> Levels:
    """For any short value. What counts as a slip grows with the length."""
    distance = edits(a, b, 3)
    length = np.maximum(_lengths(a), _lengths(b))
    return _first(
        distance,
        (Likeness.TYPO, (distance == 1) & (length >= 3)),
        (Likeness.SIMILAR, distance <= np.minimum(3, (length + 1) // 3)),
    )


def given_names(a: pl.Series, b: pl.Series, nicknames: pl.Series) -> Levels:
    """DIFFERENT is a conflict: John and Jane."""
    levels = spellings(a, b)
    rest = np.flatnonzero((levels != Likeness.EQUAL) & (levels != Likeness.MISSING))
    a, b, found = a[rest], b[rest], levels[rest]
    found[(found == Likeness.DIFFERENT) & (_scored(a, b, 1, JaroWinkler.similarity) >= 0.88)] = Likeness.SIMILAR
    found[(found != Likeness.TYPO) & is_start(a, b)] = Likeness.ALIAS
    found[is_nickname(a, b, nicknames)] = Likeness.ALIAS
    found[is_initial(a, b)] = Likeness.INITIAL
    levels[rest] = found
    return levels


def firms(a: pl.Series, b: pl.Series) -> Levels:
    """For names without their legal form. INITIAL is a name and the same with more words after it."""
    score = np.maximum(similarity(_glued(a), _glued(b)), word_similarity(a, b))
    return _first(
        1 - score,
        (Likeness.TYPO, score >= 0.88),
        (Likeness.ALIAS, is_acronym(a, b)),
        (Likeness.INITIAL, is_start(a + " ", b + " ")),
        (Likeness.SIMILAR, score >= 0.75),
    )


def dates(a: pl.Series, b: pl.Series) -> Levels:
    """For dates written YYYYMMDD, with or without dashes. SIMILAR ones agree in two of year, month and day."""
    a, b = (side.str.replace_all("-", "", literal=True) for side in (a, b))
    (year, month, day), theirs = ([side.str.slice(*part) for part in ((0, 4), (4, 2), (6, 2))] for side in (a, b))
    agreeing = [equal(ours, other) for ours, other in zip((year, month, day), theirs, strict=True)]
    distance = edits(a, b, 1)
    return _first(
        distance,
        (Likeness.ALIAS, agreeing[0] & equal(month, theirs[2]) & equal(day, theirs[1])),
        (Likeness.TYPO, distance == 1),
        (Likeness.SIMILAR, np.sum(agreeing, axis=0) == 2),
    )


def flags(tests: pl.Series) -> Flags:
    return tests.fill_null(False).to_numpy()


def _first(distance: Scores, *tests: tuple[Likeness, Flags]) -> Levels:
    levels, holds = zip((Likeness.MISSING, np.isnan(distance)), (Likeness.EQUAL, distance == 0), *tests, strict=True)
    return np.asarray(np.select(holds, levels, Likeness.DIFFERENT), np.uint8)


def _scored(a: pl.Series, b: pl.Series, when_equal: float, scorer: Callable[..., float], **options: Any) -> Scores:
    scores = np.where(equal(a, b), np.float32(when_equal), np.float32("nan"))
    unequal = np.flatnonzero(differ(a, b))
    for start in range(0, len(unequal), _CHUNK):
        some = unequal[start : start + _CHUNK]
        scores[some] = process.cpdist(a[some].to_list(), b[some].to_list(), scorer=scorer, **options)
    return scores


def _lengths(values: pl.Series) -> NDArray[np.uint32]:
    return values.str.len_chars().fill_null(0).to_numpy()


def _glued(values: pl.Series) -> pl.Series:
    return values.str.replace_all(" ", "", literal=True)


def overlap(a: pl.Series, b: pl.Series) -> Scores:
    """The share of both values' characters that they have in common, in order. NaN for missing."""
    return _scored(a, b, 100, fuzz.ratio) / np.float32(100)
