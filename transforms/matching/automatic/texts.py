"""How alike two texts are, by the fragments that they share. A rare fragment counts for more than a common one."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from transforms.matching.candidates import Places
from transforms.matching.compare import Scores

_BITS = 20
_MIX = np.uint32(0x9E3779B1)
_PAIRS = 30_000  # at a time
_OTHER_NUMBERS = 0.7  # what is left of the likeness of "Model 12" and "Model 14"


def signatures(texts: pl.Series) -> NDArray[np.uint64]:
    """A bit for each two letters that follow one another, so that most unlike values are known without a look."""
    if texts.is_empty():
        return np.zeros(0, np.uint64)
    letters, starts = _letters(texts)
    bits = (letters[:-1] * np.uint8(37) + letters[1:] * np.uint8(101)) >> np.uint8(2)
    return np.bitwise_or.reduceat(np.uint64(1) << bits, starts)


def _letters(texts: pl.Series) -> tuple[NDArray[np.uint8], NDArray[np.int64]]:
    """The bytes of all the texts, with a space on both sides of each, and where each one's first space is."""
    texts = texts.fill_null("")
    sizes = texts.str.len_bytes().to_numpy().astype(np.int64) + 1
    return np.frombuffer(f" {texts.str.join(' ').item()} ".encode(), np.uint8), np.cumsum(sizes) - sizes


def _fragments(texts: pl.Series) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """Each text's place beside each of its distinct words and runs of three letters, whatever the spaces."""
    letters, starts = _letters(texts.str.replace_all(" ", "", literal=True))
    owners = np.repeat(np.arange(len(texts)), np.diff(starts, append=len(letters) - 1))[:-1]
    wide = letters.astype(np.uint32)
    runs = (wide[:-2] << 16 | wide[1:-1] << 8 | wide[2:]) * _MIX >> np.uint32(32 - _BITS)
    words = texts.str.split(" ").to_frame("word").with_row_index().explode("word").drop_nulls()
    hashes = (words["word"].hash().to_numpy() >> np.uint64(64 - _BITS)).astype(np.int64)
    found = (
        (owners << _BITS | runs)[letters[1:-1] != ord(" ")],
        words["index"].to_numpy().astype(np.int64) << _BITS | hashes,
    )
    ranked = np.sort(np.concatenate(found))
    distinct = ranked[np.diff(ranked, prepend=-1) > 0]
    return distinct >> _BITS, distinct & (1 << _BITS) - 1


@dataclass(frozen=True)
class Vocabulary:
    """What each fragment counts for in one field."""

    weights: NDArray[np.float16]

    @classmethod
    def of(cls, sample: pl.Series) -> "Vocabulary":
        texts = sample.drop_nulls().unique()
        counts = np.bincount(_fragments(texts)[1] if len(texts) else np.zeros(0, int), minlength=1 << _BITS)
        # A fragment seen once or twice is as likely a slip as a mark.
        return cls(np.log1p((len(texts) + 20) / (counts + 2)).astype(np.float16))

    def likeness(self, texts: pl.Series, left: Places, right: Places) -> Scores:
        """From 0 to 1. A text that is all part of a longer one is more like it than one that differs as much."""
        scores = np.zeros(len(left), np.float32)
        for start in range(0, len(left), _PAIRS):
            some = slice(start, start + _PAIRS)
            rows, places = np.unique(np.concatenate([left[some], right[some]]), return_inverse=True)
            scores[some] = self._likeness(texts[rows], *np.split(places, 2))
        return scores

    def _likeness(self, texts: pl.Series, left: Places, right: Places) -> Scores:
        owners, fragments = _fragments(texts)
        shared, ours, theirs = _overlap(owners, fragments, self.weights[fragments].astype(np.float32), left, right)
        score = 0.7 * shared / np.sqrt(ours * theirs) + 0.3 * shared / np.minimum(ours, theirs)
        numbers = texts.str.extract_all("[1-9][0-9]*").to_frame("number").with_row_index().explode("number")
        numbers = numbers.drop_nulls().unique().sort("index")
        hashes = (numbers["number"].hash().to_numpy() >> np.uint64(64 - _BITS)).astype(np.int64)
        shared, ours, theirs = _overlap(numbers["index"].to_numpy(), hashes, np.ones(len(hashes)), left, right)
        return np.where(shared < np.minimum(ours, theirs) - 0.5, score * _OTHER_NUMBERS, score)


def _overlap(owners: Any, features: Any, weights: Any, left: Places, right: Places) -> tuple[Any, Any, Any]:
    """For each pair, the squared weight that both have, and that each has."""
    from scipy.sparse import csr_array

    rows = max(left.max(), right.max()) + 1
    vectors = csr_array((weights, (owners, features)), shape=(rows, 1 << _BITS))
    sizes = np.bincount(owners, weights**2, rows).clip(1e-6)
    return vectors[left].multiply(vectors[right]).sum(axis=1), sizes[left], sizes[right]
