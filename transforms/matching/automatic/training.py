"""Learns the weights without labels, by expectation and maximisation.

In turn, each sampled pair is shared out among the relations by the present weights, and the weights are worked out
again from those shares. What `kinds` and `relations` say counts as some pairs seen before, so a few rows work too.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from transforms.matching.automatic import kinds
from transforms.matching.automatic.fields import Field
from transforms.matching.automatic.frequencies import BANDS, COUNTS, Census
from transforms.matching.automatic.kinds import DIFFERENT, EQUAL, LIKENESS
from transforms.matching.automatic.model import UNSEEN_ROWS, Bits, Model, Reals, evidence, frequencies
from transforms.matching.automatic.observing import Observations, level_of
from transforms.matching.automatic.relations import LOOK_ALIKE, Kinship
from transforms.matching.automatic.settings import FieldWeights, Relation, Weights

_ROUNDS = (6, 14)  # without the minor fields, and with the best of them
_MOST_MINOR = 5
_FIRMNESS = 30  # of the relations' rates, in rows, and of their shares, in pairs
_LIKENESS = np.array([0, *LIKENESS, 1.1]) + 0.05
# With nothing else to go by, how often two things with names so alike are one.
_SAME_BY_NAME = 1 / (1 + np.exp((0.6 - _LIKENESS) / 0.08))


@dataclass(frozen=True)
class Sample:
    candidates: Observations
    scale: Reals  # how many pairs each of the candidates stands for
    labels: Reals  # for each of them: 1 if a person said it is a match, -1 if not, else 0
    chance: Observations  # of pairs drawn at random
    rows: int
    pairs: float  # that the table has in all
    # Where a row can match only one of several: gives the bits that are left to each candidate.
    rivalry: Callable[[Bits], Bits] | None = None


def learned(
    fields: Sequence[Field], kinships: Sequence[Kinship], censuses: Mapping[str, Census], sample: Sample
) -> Weights:
    trainer = _Trainer(fields, kinships, censuses, sample)
    active = [not field.kind.minor or all(each.kind.minor for each in fields) for field in fields]
    weights = trainer.maximised(None, np.zeros((len(kinships), len(sample.scale))))
    for rounds in _ROUNDS:
        for _ in range(rounds):
            weights = trainer.maximised(weights, trainer.expected(weights, active))
        if rounds == _ROUNDS[0]:
            worth = {place: trainer.worth[place] for place, used in enumerate(active) if not used}
            for place in sorted(worth, key=worth.__getitem__, reverse=True)[:_MOST_MINOR]:
                active[place] = worth[place] > 0.05
    return _only(weights, [field.name for field, used in zip(fields, active, strict=True) if used])


def _only(weights: Weights, names: Sequence[str]) -> Weights:
    """Rounded as a plan holds them, so that freezing the weights changes nothing."""

    def rounded(values: Mapping[str, float], digits: int) -> dict[str, float]:
        return {name: round(value, digits) for name, value in values.items()}

    fields = {
        name: FieldWeights(
            levels=rounded(each.levels, 2), usual=float(f"{each.usual:.3g}"), repeats=round(each.repeats, 1)
        )
        for name, each in weights.fields.items()
        if name in names
    }
    relations = {
        name: Relation(
            weight=round(each.weight, 2), shares=rounded({n: each.shares[n] for n in names if each.shares[n]}, 3)
        )
        for name, each in weights.relations.items()
    }
    return Weights(fields=fields, relations=relations)


@dataclass
class _Trainer:
    fields: Sequence[Field]
    kinships: Sequence[Kinship]
    censuses: Mapping[str, Census]
    sample: Sample

    def __post_init__(self) -> None:
        self.worth = [0.0] * len(self.fields)  # the bits that each field gives a match, on average
        self.seen = self.sample.candidates.astype(np.intp)

    @cached_property
    def tallies(self) -> list[tuple[Reals, Reals]]:
        """For each field, the candidates and the random pairs at each level."""
        return [
            (np.bincount(level_of(ours), self.sample.scale, size)[1:], np.bincount(level_of(chance), None, size)[1:])
            for ours, chance, size in zip(
                self.sample.candidates,
                self.sample.chance,
                (len(field.kind.levels) for field in self.fields),
                strict=True,
            )
        ]

    def expected(self, weights: Weights, active: Sequence[bool]) -> Reals:
        """For each relation and candidate, how many pairs of that relation it stands for."""
        model = Model.of(weights, self.fields, self.censuses)
        model = Model(model.starts, [table * used for table, used in zip(model.tables, active, strict=True)])
        odds = np.exp2([model.relation(self.seen, place) for place in range(len(self.kinships))], dtype=np.float64)
        rest = 1 + odds[1:].sum(axis=0)
        if self.sample.rivalry:
            odds[0] = rest * np.exp2(self.sample.rivalry(np.log2(odds[0] / rest + 1e-30)))
        odds[0] = np.select([self.sample.labels > 0, self.sample.labels < 0], [1e6 * rest, 0], odds[0])
        self.strangers = self.sample.scale / (odds[0] + rest)
        return odds * self.strangers

    def maximised(self, before: Weights | None, pairs: Reals) -> Weights:
        found = pairs.sum(axis=1)
        rates = self._rates(found, learned=before is not None)
        fields, shares = {}, {}
        for place, field in enumerate(self.fields):
            size = len(field.kind.levels) * BANDS
            shown = np.array([np.bincount(self.seen[place], each, size) for each in pairs])
            prior = np.array([each.shares.get(field.kind.name, each.others) for each in self.kinships])
            own = shown
            if before:  # of the pairs that show each observation, those that do so because they share the field
                odds = 2 ** evidence(field.kind, before.fields[field.name], self.censuses[field.name])
                share = np.array([[relation.shares[field.name]] for relation in before.relations.values()])
                own = shown * share * odds / (share * odds + (1 - share))
            own, shown = (each.reshape(len(found), -1, BANDS).sum(axis=2)[:, 1:] for each in (own, shown))
            moved = (own.sum(axis=1) + _FIRMNESS * prior) / (shown.sum(axis=1) + _FIRMNESS)
            shares[field.name] = np.where((prior == 0) | (prior == 1), prior, moved)
            fields[field.name] = self._field(place, own, float(rates @ shares[field.name]), before is not None)
        odds = self._odds(rates, pairs, before is not None)
        relations = {
            each.name: Relation.model_construct(
                weight=float(np.log2(odds[place])), shares={name: float(share[place]) for name, share in shares.items()}
            )
            for place, each in enumerate(self.kinships)
        }
        return Weights.model_construct(fields=fields, relations=relations)

    def _rates(self, found: Reals, learned: bool) -> Reals:
        """Each relation's pairs to a row."""
        prior = np.array([each.rate for each in self.kinships])
        rates = (found + _FIRMNESS * prior) / (self.sample.rows + _FIRMNESS) if learned else prior
        names = [each.name for each in self.kinships]
        for place, each in enumerate(self.kinships):
            if each.within:
                rates[place] = min(rates[place], rates[names.index(each.within)] / 2)
        return rates

    @cached_property
    def _partners(self) -> float:
        """How many pairs there are to a row."""
        return self.sample.pairs / max(self.sample.rows, 1) + UNSEEN_ROWS / 2

    def _odds(self, rates: Reals, pairs: Reals, learned: bool) -> Reals:
        odds = rates / self._partners
        if self.sample.rivalry:  # rows that have their match are no rivals for the others
            odds[0] /= max(1 - 2 * rates[0], 0.2) ** 2
        for place, each in enumerate(self.kinships):
            if each.name == LOOK_ALIKE:
                [name] = (place for place, field in enumerate(self.fields) if field.kind == kinds.NAME)
                close = _SAME_BY_NAME[np.maximum(level_of(self.seen[name]), 1) - 1]
                odds[place] = (pairs[place] @ close + 1) / ((self.strangers @ close if learned else 0) + 10)
        return odds

    def _field(self, place: int, own: Reals, rate: float, learned: bool) -> FieldWeights:
        """`own` has, for each relation and level, the pairs that are at that level because they share the field."""
        field, sample = self.fields[place], self.sample
        kind, census, (candidates, chance) = field.kind, self.censuses[field.name], self.tallies[place]
        prior, by_chance, spread = np.array(
            [(each.in_match, each.by_chance, each.spread) for each in kind.agreements]
        ).T
        in_match = (own[0] + kind.firmness * prior) / (own[0].sum() + kind.firmness)
        shared, equal = own.sum(axis=0), kind[EQUAL] - 1

        repeats = _repeats(census, shared[equal], kind.repeats) if learned else kind.repeats
        frequency = frequencies(kind, census, repeats)
        rows = census.rows + 1e-9 * (COUNTS < 2)
        mean, usual = np.average(frequency, weights=rows), 2 ** np.average(np.log2(frequency), weights=rows)

        # Strangers at each level, as the random pairs show them; there are at least as many as among the candidates.
        drawn = min(chance.sum(), sample.pairs)
        present = sample.pairs * (chance.sum() + 1) / (sample.chance.shape[1] + 1) + 1
        strangers = np.maximum(chance / max(chance.sum(), 1) * present, candidates) - shared
        observed = strangers.clip(0) / present * drawn * (learned and kind != kinds.SUFFIX)
        drawn *= learned and kind != kinds.SUFFIX
        expected = np.where(spread > 0, spread * mean, by_chance)
        among_strangers = (observed + 3) / (drawn + 3 / expected)
        among_strangers[equal] = expected[equal]
        bits = np.log2(in_match / among_strangers) + (spread > 0) * np.log2(mean / usual)
        if kind == kinds.NAME:
            bits = self._by_name(shared, strangers + shared, prior, rate, learned)
        bits[kind[DIFFERENT] - 1] = min(bits[kind[DIFFERENT] - 1], 0)
        self.worth[place] = float(in_match @ bits) * (own[0].sum() + 1) / (rate * sample.rows + 1)
        levels = {each.name: float(value) for each, value in zip(kind.agreements, bits, strict=True)}
        return FieldWeights.model_construct(levels=levels, usual=float(usual), repeats=float(repeats))

    def _by_name(self, shared: Reals, total: Reals, in_match: Reals, rate: float, learned: bool) -> Reals:
        """Nothing shows by itself how alike the names of different things are, so what is usual has a lasting say."""
        usual = np.minimum(_SAME_BY_NAME, 5 * in_match * (rate * self.sample.rows + 10) / (total + 1))
        firmness = 0.5 * total + 10
        same = (shared + firmness * usual) / (total + firmness) if learned else usual
        return np.log2(same / (1 - same) * self._partners / rate)


def _repeats(census: Census, shared: float, prior: float) -> float:
    """The figure with which `frequencies` leaves just `shared` pairs of equal values to be no coincidence."""
    trials = np.geomspace(0.1, 300, 40)
    more = np.maximum(COUNTS - 1, 0)
    explained = (census.rows * more / 2 * trials[:, None] / (more + trials[:, None])).sum(axis=1)
    found = np.interp(shared, explained * census.pairs / max((census.rows * more).sum() / 2, 1), trials)
    trust = shared / (shared + 100)
    return float(found**trust * prior ** (1 - trust))
