"""Adds up the evidence. Weights are in bits: each one doubles the odds."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from transforms.matching.automatic.fields import Field
from transforms.matching.automatic.frequencies import BANDS, COUNTS, Census
from transforms.matching.automatic.kinds import DIFFERENT, SITE, Kind
from transforms.matching.automatic.observing import Observations
from transforms.matching.automatic.settings import FieldWeights, Weights

Bits = NDArray[np.float32]
Reals = NDArray[np.float64]

# A table is taken for a part of a world this many rows larger, so that a value in 2 rows of 7 is not common.
UNSEEN_ROWS = 300
_CHAIN = 20  # a site's name counts for less once more rows bear it


def frequencies(kind: Kind, census: Census, repeats: float) -> Reals:
    """For each band, the share of other entities' rows that have such a value."""
    more = np.maximum(COUNTS - 1, 0.5)
    others = more**2 / (more + repeats) + UNSEEN_ROWS * kind.frequency
    return np.asarray(others / (census.filled + UNSEEN_ROWS)).clip(max=1)


def evidence(kind: Kind, weights: FieldWeights, census: Census, by_rarity: bool = True) -> Reals:
    """The bits that each observation gives to a match, against strangers."""
    rarity = np.log2(weights.usual / frequencies(kind, census, weights.repeats))[::-1] * by_rarity
    if kind == SITE:
        rarity = np.log2(_CHAIN / COUNTS.clip(_CHAIN))[::-1]
    table = np.zeros((len(kind.levels), BANDS))
    for each in kind.agreements:
        bits = weights.levels.get(each.name, 0)
        repeated = np.sqrt(np.arange(1, BANDS + 1)) if each.name == DIFFERENT and kind.lasting else 1
        table[kind[each.name]] = np.maximum(bits + rarity, min(bits, 0)) if each.spread else bits * repeated
    if kind.worded:  # no steps, so that of two rivals the more alike wins
        graded = table[1:-1, 0]
        ends = np.r_[graded[0], graded, 2 * graded[-1] - graded[-2]]
        places = (np.arange(len(graded) * BANDS) + 0.5) / BANDS + 0.5
        table[1:-1] = np.interp(places, np.arange(len(ends)), ends).reshape(-1, BANDS)
    return table.ravel()


@dataclass(frozen=True)
class Model:
    """The weights as tables to look observations up in. The first relation is the match."""

    starts: Bits  # for each relation
    tables: Sequence[Bits]  # for each field: by relation, then by observation

    @classmethod
    def of(cls, weights: Weights, fields: Sequence[Field], censuses: Mapping[str, Census]) -> "Model":
        tables = []
        for field in fields:
            odds = 2 ** evidence(field.kind, weights.fields[field.name], censuses[field.name])
            shares = np.array([[relation.shares.get(field.name, 0)] for relation in weights.relations.values()])
            table = np.log2(shares * odds + (1 - shares))
            for place, relation in enumerate(weights.relations.values()):
                if field.kind.names_it and relation.names:
                    own = weights.fields[field.name].model_copy(update={"levels": relation.names})
                    table[place] = evidence(field.kind, own, censuses[field.name], by_rarity=False)
            tables.append(table.astype(np.float32))
        return cls(np.array([relation.weight for relation in weights.relations.values()], np.float32), tables)

    def relation(self, seen: NDArray[np.integer], relation: int) -> Bits:
        """Against strangers."""
        bits = np.full(seen.shape[1], self.starts[relation])
        for table, observations in zip(self.tables, seen, strict=True):
            bits += table[relation].take(observations)
        return bits

    def bits(self, seen: Observations, floor: float = -np.inf) -> Bits:
        """For a match, against all else. Below `floor` the answer may be too high, but it is still below."""
        bits = self.relation(seen, 0)
        hopeful = np.flatnonzero(bits >= floor)
        seen, rest = seen.take(hopeful, axis=1), np.ones(len(hopeful))
        for relation in range(1, len(self.starts)):
            rest += np.exp2(self.relation(seen, relation), dtype=np.float64)
        bits[hopeful] -= np.log2(rest)
        return bits


def probability(bits: Bits) -> Bits:
    return np.asarray(1 / (1 + np.exp2(-bits.clip(-60, 60))))
