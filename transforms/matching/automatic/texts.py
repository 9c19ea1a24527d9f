"""How alike two texts are, by the fragments that they share. A rare fragment counts for more than a common one."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from transforms.matching.candidates import Places
from transforms.matching.compare import Flags, Scores, contains, edits, equal, flags

_BITS = 20
_MIX = np.uint32(0x9E3779B1)
_LETTERS = 1_000_000  # on each side, are compared at a time
_CACHED = 30_000  # texts whose letters fit the processor's cache
_ECHOED = 0.25
_CODE = r"\b[A-Z0-9]*[A-Z][0-9][A-Z0-9]*"
_RARE = 1.1  # below the highest weight: a fragment in up to four texts
_SLIPPED = 0.72  # the least likeness of two texts that differ by one slip
_OTHER_NUMBERS = 0.55  # what is left of the likeness of "Model 12" and "Model 14"


def signatures(texts: pl.Series) -> NDArray[np.uint64]:
    """A bit for each two letters that follow one another, so that most unlike values are known without a look."""
    found = np.zeros(len(texts), np.uint64)
    for start in range(0, len(texts), _CACHED):
        letters, starts = _letters(texts.slice(start, _CACHED))
        bits = (letters[:-1] * np.uint8(37) + letters[1:] * np.uint8(101)) >> np.uint8(2)
        found[start : start + _CACHED] = np.bitwise_or.reduceat(np.uint64(1) << bits, starts)
    return found


def _letters(texts: pl.Series) -> tuple[NDArray[np.uint8], NDArray[np.int64]]:
    """The bytes of all the texts, with a space on both sides of each, and where each one's first space is."""
    texts = texts.fill_null("")
    sizes = texts.str.len_bytes().to_numpy().astype(np.int64) + 1
    return np.frombuffer(f" {texts.str.join(' ').item()} ".encode(), np.uint8), np.cumsum(sizes) - sizes


def _fragments(texts: pl.Series) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """Each text's place beside each of its distinct words and runs of three letters, whatever the spaces."""
    if not texts.count():
        return np.zeros(0, np.int64), np.zeros(0, np.int64)
    letters, starts = _letters(_glued(texts))
    owners = np.repeat(np.arange(len(texts)), np.diff(starts, append=len(letters) - 1))[:-1]
    wide = letters.astype(np.uint32)
    runs = (wide[:-2] << 16 | wide[1:-1] << 8 | wide[2:]) * _MIX >> np.uint32(32 - _BITS)
    words = texts.str.split(" ").to_frame("word").with_row_index().explode("word").drop_nulls()
    hashes = _hashes(words["word"])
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
        counts = np.bincount(_fragments(texts)[1], minlength=1 << _BITS)
        # A fragment seen once or twice is as likely a slip as a mark.
        return cls(np.log1p((len(texts) + 20) / (counts + 2)).astype(np.float16))

    def likeness(self, texts: pl.Series, echoes: pl.Series | None, left: Places, right: Places) -> Scores:
        """From 0 to 1. A text that is all part of a longer one is more like it than one that differs as much.

        What either row has among its `echoes` counts for little: other fields speak for that.
        """
        scores = np.zeros(len(left), np.float32)
        step = _LETTERS * len(left) // max(int(texts[left].str.len_bytes().sum()), 1) + 1
        for start in range(0, len(left), step):
            some = slice(start, start + step)
            rows, places = np.unique(np.concatenate([left[some], right[some]]), return_inverse=True)
            scores[some] = self._likeness(texts[rows], None if echoes is None else echoes[rows], *np.split(places, 2))
        return scores

    def share_within(self, parts: pl.Series, wholes: pl.Series, left: Places, right: Places) -> Scores:
        """How much of the part in the left row is found in the whole in the right row."""
        vectors = []
        for texts, places in ((parts, left), (wholes, right)):
            rows, places = np.unique(places, return_inverse=True)
            vectors.append(_vectors(*_fragments(texts[rows]), len(rows), self.weights)[places])
        shared, ours, _ = _overlap(*vectors)
        return np.asarray(shared / ours)

    def _likeness(self, texts: pl.Series, echoes: pl.Series | None, left: Places, right: Places) -> Scores:
        vectors = _vectors(*_fragments(texts), len(texts), self.weights)
        ours, theirs = vectors[left], vectors[right]
        if echoes is not None:
            marks = _vectors(*_fragments(echoes), len(texts))
            echoed = marks[left].maximum(marks[right]) * (1 - _ECHOED)
            ours, theirs = ours - ours * echoed, theirs - theirs * echoed
        shared, ours, theirs = _overlap(ours, theirs)
        score = 0.7 * shared / np.sqrt(ours * theirs) + 0.3 * shared / np.minimum(ours, theirs)

        doubtful = np.flatnonzero((score > 0.2) & (score < _SLIPPED))
        score[doubtful[_one_slip(texts[left[doubtful]], texts[right[doubtful]])]] = _SLIPPED
        score *= _left_by_numbers(texts, left, right)
        coded = self._share_a_code(texts, left, right)
        return np.asarray(np.where(coded, (score + 1) / 2, score), np.float32)

    def _share_a_code(self, texts: pl.Series, left: Places, right: Places) -> Flags:
        """One has a rare word such as KX200, and the other has it too, however it is spaced."""
        code = texts.str.extract_all(_CODE).list.eval(pl.element().sort_by(pl.element().str.len_bytes())).list.last()
        common = self.weights[_hashes(code)] < self.weights.max() - _RARE
        code, glued = code.set(pl.Series(common) | (code.str.len_bytes() < 5), None), _glued(texts)
        return contains(glued[left], code[right]) | contains(glued[right], code[left])


def _one_slip(ours: pl.Series, theirs: pl.Series) -> Flags:
    """In a short text, one slip spoils most fragments. A code or a very short word has no slips: Plan A is not B."""
    long = np.flatnonzero(flags((ours.str.len_chars() >= 8) & (ours.str.len_chars() < 40)))
    slipped = long[edits(ours[long], theirs[long], 1) <= 1]
    marks = (side[slipped].str.replace_all(r"\b\p{L}{4,}\b", "") for side in (ours, theirs))
    return np.isin(np.arange(len(ours)), slipped[equal(*marks)])


def _left_by_numbers(texts: pl.Series, left: Places, right: Places) -> Scores:
    """The share of likeness that is left when each text has a number that the other lacks.

    A long number, such as a shop's stock code, cannot contradict a short one, such as a size.
    """
    numbers = texts.str.extract_all("[1-9][0-9]*").to_frame("number").with_row_index().explode("number")
    numbers = numbers.drop_nulls().unique().sort("index")
    share = np.ones(len(left), np.float32)
    for _, some in numbers.group_by(pl.col("number").str.len_bytes() > 4):
        vectors = _vectors(some["index"].to_numpy(), _hashes(some["number"]), len(texts))
        shared, ours, theirs = _overlap(vectors[left], vectors[right])
        fewer = np.minimum(ours, theirs)
        share = np.minimum(share, np.where(shared < fewer - 0.5, _OTHER_NUMBERS * (1 + shared / fewer / 2), 1))
    return share


def _glued(texts: pl.Series) -> pl.Series:
    return texts.str.replace_all(" ", "", literal=True)


def _hashes(words: pl.Series) -> NDArray[np.int64]:
    return np.asarray(words.hash().to_numpy() >> np.uint64(64 - _BITS), np.int64)


def _vectors(owners: Any, fragments: Any, rows: int, weights: Any = None) -> Any:
    from scipy.sparse import csr_array

    values = np.ones(len(owners), np.float32) if weights is None else weights[fragments].astype(np.float32)
    starts = np.searchsorted(owners, np.arange(rows + 1)).astype(np.int32)
    return csr_array((values, fragments.astype(np.int32), starts), shape=(rows, 1 << _BITS))


def _overlap(ours: Any, theirs: Any) -> tuple[Any, Any, Any]:
    """For each pair, the squared weight that both have, and that each has."""
    return (ours * theirs).sum(axis=1), *(side.power(2).sum(axis=1).clip(1e-6) for side in (ours, theirs))
