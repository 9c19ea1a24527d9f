"""One field's weights, from how often matches and strangers agree in it."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from transforms.matching.automatic import kinds
from transforms.matching.automatic.frequencies import COUNTS, Census
from transforms.matching.automatic.kinds import DIFFERENT, EQUAL, LIKENESS, Kind
from transforms.matching.automatic.model import Reals, frequencies
from transforms.matching.automatic.settings import FieldWeights

_LIKENESS = np.array([0, *LIKENESS, 1.1]) + 0.05  # in the middle of each level
_SLOPE = 0.08  # of likeness, for odds that are e times as high
_UNRIVALLED = 0.1  # one to one, so much less likeness will do, since a better rival takes the place of a poor match


@dataclass(frozen=True)
class Tally:
    """Pairs by their level of agreement in one field, without those that lack it."""

    kind: Kind
    census: Census
    candidates: Reals
    chance: NDArray[np.intp]  # of the pairs drawn at random
    drawn: int
    pairs: float  # that the table has in all
    one_to_one: bool

    @property
    def filled(self) -> float:
        """The table's pairs that have the field on both sides."""
        return float(self.pairs * (self.chance.sum() + 1) / (self.drawn + 1) + 1)

    @property
    def everyone(self) -> Reals:
        """As the random pairs show them, and at least as many as are among the candidates."""
        return np.maximum(self.chance / max(self.chance.sum(), 1) * self.filled, self.candidates)


def field_weights(tally: Tally, own: Reals | None) -> tuple[FieldWeights, float]:
    """And the bits that the field gives a match, on average.

    `own` has, for each relation and level, the pairs that are at that level because they share the field.
    """
    kind, census, equal = tally.kind, tally.census, tally.kind[EQUAL] - 1
    in_match, by_chance, spread = np.array([(each.in_match, each.by_chance, each.spread) for each in kind.agreements]).T
    repeats, strangers, drawn = kind.repeats, np.zeros(len(in_match)), 0.0
    if own is not None and kind != kinds.SUFFIX:
        shared = own.sum(axis=0)
        in_match = (own[0] + kind.firmness * in_match) / (own[0].sum() + kind.firmness)
        repeats = _repeats(census, shared[equal], kind.repeats)
        drawn = min(tally.chance.sum(), tally.pairs)
        strangers = (tally.everyone - shared).clip(0) / tally.filled * drawn

    frequency, rows = frequencies(kind, census, repeats), census.rows + 1e-9 * (COUNTS < 2)
    mean, usual = np.average(frequency, weights=rows), 2 ** np.average(np.log2(frequency), weights=rows)
    expected = np.where(spread > 0, spread * mean, by_chance)
    among_strangers = (strangers + 3) / (drawn + 3 / expected)
    among_strangers[equal] = expected[equal]
    bits = np.log2(in_match / among_strangers) + (spread > 0) * np.log2(mean / usual)
    if kind == kinds.TEXT:
        bits[:-1] = np.maximum.accumulate(bits[:-1])  # more alike never counts for less
    bits[kind[DIFFERENT] - 1] = min(bits[kind[DIFFERENT] - 1], 0 - kind.least_against)
    levels = {each.name: float(value) for each, value in zip(kind.agreements, bits, strict=True)}
    return FieldWeights.model_construct(levels=levels, usual=float(usual), repeats=repeats), float(in_match @ bits)


def by_likeness(tally: Tally, shown: Reals, alike: Reals, rates: Reals, rows: int) -> Reals:
    """For each relation and level of the naming field, the odds against strangers in bits.

    Nothing shows by itself how alike the names of different things are, so what is usual has a lasting say.
    """
    sharing = alike == 0
    close = _LIKENESS > 0.35  # names this close are nearly all candidates, or else stand for their like
    total = np.where(close, tally.candidates, tally.everyone) + 1
    in_match = np.array([each.in_match for each in tally.kind.agreements])
    most = 5 * in_match * (rates[sharing].sum() * rows + 10) + close * rows + (_LIKENESS > 1) * total
    usual = np.minimum(_same_by_name(tally), most / total)
    firmness = 0.5 * total + 10 if shown.any() else np.inf
    same = usual + (shown[sharing].sum(axis=0) - total * usual) / (total + firmness)

    different = total * (1 - same)
    # Rows with unlike names and all else in common are related, unless far more than usual says otherwise.
    usually = np.where(close, alike[:, None] * (different / 10 + 1), (3 * usual * total + 1).clip(max=total / 4))
    others = (shown + usually).clip(max=np.where(close, alike[:, None], 0.45) * different) * ~sharing[:, None]
    strangers = (different - others.sum(axis=0)).clip(different / 20)
    pairs = np.where(sharing[:, None], same * total * rates[:, None] / rates[sharing].sum(), others)
    return np.asarray(np.log2(pairs / strangers))


def _same_by_name(tally: Tally) -> Reals:
    """With nothing else to go by, how often two things with names so alike are one.

    The more names have a close variant, the likelier it is that a distant one is a variant too.
    """
    names = (tally.census.rows / COUNTS).sum()
    variants = (tally.candidates[(_LIKENESS > 0.75) & (_LIKENESS <= 1)].sum() + 10) / (names + 100)
    even = np.clip(0.5 - _SLOPE * np.log(variants), 0.4, 0.72) - _UNRIVALLED * tally.one_to_one
    return np.asarray(1 / (1 + np.exp((even - _LIKENESS) / _SLOPE)))


def _repeats(census: Census, shared: float, prior: float) -> float:
    """The figure with which `frequencies` leaves just `shared` pairs of equal values to be no coincidence."""
    trials = np.geomspace(0.1, 300, 40)
    more = np.maximum(COUNTS - 1, 0)
    explained = (census.rows * more / 2 * trials[:, None] / (more + trials[:, None])).sum(axis=1)
    found = np.interp(shared, explained * census.pairs / max((census.rows * more).sum() / 2, 1), trials)
    trust = shared / (shared + 100)
    return float(found**trust * prior ** (1 - trust))
