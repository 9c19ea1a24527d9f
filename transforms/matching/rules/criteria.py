"""Conditions fitted to a table: what each reads of a row, which rows it is worth comparing, and how it judges them."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from math import log1p

import numpy as np
import polars as pl
from numpy.typing import NDArray

from transforms.matching import compare
from transforms.matching.compare import Flags, Scores

VALUE = "value"  # the field that every criterion has. It is null for a blank.
Read = Callable[[pl.DataFrame], pl.DataFrame]
Leaning = NDArray[np.int8]  # for each pair: which row says less than the other, or 0
LEFT, RIGHT = 1, 2

_DUST = 1e-6  # or 0.9 would fall short of 0.9
_FAINT = 0.6  # unrelated words are often this similar
_LONGEST_CODE = 24  # characters of a value in which every single edit is looked for


@dataclass(frozen=True)
class Verdict:
    score: Scores  # from 0 to 1
    holds: Flags
    # A row can match by saying less, as an initial does. By the field that says more.
    leanings: Mapping[str, Leaning] = field(default_factory=dict)


@dataclass(frozen=True, eq=False)
class Criterion:
    """This one wants equal values. A subclass's frames hold the fields that `read` gives, pair by pair."""

    column: str
    demand: str  # in words, such as "be equal"
    read: Read

    @property
    def is_exact(self) -> bool:
        return type(self) is Criterion

    def keys(self, fields: pl.DataFrame) -> pl.DataFrame | None:
        """Rows that hold always share a `key`, which is an `anchor` for one of them. None if there are no such keys."""
        return keyed((fields[VALUE], True))

    def judge(self, a: pl.DataFrame, b: pl.DataFrame) -> Verdict:
        equal = compare.equal(a[VALUE], b[VALUE])
        return Verdict(equal.astype(np.float32), equal)

    def finding(self, a: pl.DataFrame, b: pl.DataFrame) -> str:
        """For one pair of filled values, in words."""
        return "equal" if self.judge(a, b).holds[0] else "different"


@dataclass(frozen=True, eq=False)
class Spelling(Criterion):
    """Compares text letter by letter."""

    def keys(self, fields: pl.DataFrame) -> None:
        return None

    def keys_in_crowds(self, fields: pl.DataFrame) -> pl.DataFrame | None:
        """Like `keys`, but too many to be worth it among few rows."""
        return None

    def finding(self, a: pl.DataFrame, b: pl.DataFrame) -> str:
        score = self.judge(a, b).score[0]
        return "equal" if score == 1 else f"{min(score, 0.99):.0%} similar"


@dataclass(frozen=True, eq=False)
class Similarity(Spelling):
    least: float = _FAINT

    def judge(self, a: pl.DataFrame, b: pl.DataFrame) -> Verdict:
        score = np.nan_to_num(compare.similarity(a[VALUE], b[VALUE]))
        return Verdict(score, reaches(score, self.least))


@dataclass(frozen=True, eq=False)
class Distance(Spelling):
    most: int

    def judge(self, a: pl.DataFrame, b: pl.DataFrame) -> Verdict:
        edits = compare.edits(a[VALUE], b[VALUE], self.most)
        length = np.maximum(*(side[VALUE].str.len_chars().fill_null(1).to_numpy() for side in (a, b)))
        holds = edits <= self.most
        return Verdict(np.where(holds, 1 - edits / length, 0).astype(np.float32), holds)

    def keys_in_crowds(self, fields: pl.DataFrame) -> pl.DataFrame | None:
        """Values one edit apart are equal once a character is dropped from either or both."""
        if self.most > 1:
            return None
        text = fields[VALUE].str.head(_LONGEST_CODE)
        lengths = text.str.len_chars()
        shortened = (
            (text.str.head(place) + text.str.slice(place + 1)).set((lengths <= place).fill_null(True), None)
            for place in range(int(lengths.fill_null(0).to_numpy().max(initial=0)))
        )
        return keyed((text, True), *((each, True) for each in shortened))

    def finding(self, a: pl.DataFrame, b: pl.DataFrame) -> str:
        edits = int(compare.edits(a[VALUE], b[VALUE], 1000)[0])
        return f"{edits} edit{'s' * (edits > 1)} apart" if edits else "equal"


@dataclass(frozen=True, eq=False)
class Tolerance(Criterion):
    """Compares numbers, and dates as numbers of days. At the limit, a pair scores 0.9."""

    within: float
    relative: bool  # `within` is a share of the larger value

    def keys(self, fields: pl.DataFrame) -> pl.DataFrame:
        values, width = fields[VALUE], self.within
        if self.relative:
            values, width = values.abs().log(), -log1p(-self.within)
        cell = (values / (width * (1 + 2 * _DUST))).floor()
        return keyed((cell, True), (cell + 1, False))

    def judge(self, a: pl.DataFrame, b: pl.DataFrame) -> Verdict:
        ours, theirs = a[VALUE].to_numpy(), b[VALUE].to_numpy()
        allowed = self.within * (np.maximum(np.abs(ours), np.abs(theirs)) if self.relative else 1)
        share = np.abs(ours - theirs) / np.maximum(allowed, np.finfo(np.float32).tiny)
        holds = share <= 1 + _DUST
        return Verdict(np.where(holds, 1 - share / 10, 0).astype(np.float32), holds)

    def finding(self, a: pl.DataFrame, b: pl.DataFrame) -> str:
        gap = abs(a[VALUE][0] - b[VALUE][0])
        return f"{gap:,.10g} apart" if gap else "equal"


def reaches(score: Scores, least: float) -> Flags:
    return (score >= least - _DUST) & (score > 0)


def keyed(*keys: tuple[pl.Series, bool]) -> pl.DataFrame:
    """Each row's `place`, `key` and `anchor`, from one series of keys after another."""
    found = (
        pl.DataFrame({"key": values}).with_row_index("place").drop_nulls().with_columns(anchor=anchor)
        for values, anchor in keys
    )
    return pl.concat(each.with_columns(pl.col("key").hash()) for each in found)
