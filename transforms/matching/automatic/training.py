"""Learns the weights without labels, by expectation and maximisation.

In turn, each sampled pair is shared out among the relations by the present weights, and the weights are worked out
again from those shares. What `kinds` and `relations` say counts as some pairs seen before, so a few rows work too.
"""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from transforms.matching.automatic import kinds
from transforms.matching.automatic.estimates import Tally, by_likeness, field_weights
from transforms.matching.automatic.fields import Field
from transforms.matching.automatic.frequencies import BANDS, Census
from transforms.matching.automatic.model import UNSEEN_ROWS, Bits, Model, Reals, evidence
from transforms.matching.automatic.observing import Observations, level_of
from transforms.matching.automatic.relations import Kinship
from transforms.matching.automatic.settings import FieldWeights, Relation, Weights

_ROUNDS = 15
_MOST_MINOR = 5
_LEAST_WORTH = 0.05  # bits that a minor field must give a match, on average
_FIRMNESS = 30  # of the relations' rates, in rows, and of their shares, in pairs


@dataclass(frozen=True)
class Sample:
    candidates: Observations
    scale: Reals  # how many pairs each of the candidates stands for
    labels: Reals  # for each of them: 1 if a person said it is a match, -1 if not, else 0
    chance: Observations  # of pairs drawn at random
    rows: int
    pairs: float  # that the table has in all
    one_to_one: bool = False
    # If so, and if all rivals are among the candidates: gives the bits that are left to each.
    rivalry: Callable[[Bits], Bits] | None = None


@dataclass(frozen=True)
class _Estimate:
    weights: Weights
    worth: Mapping[str, float]  # the bits that each field gives a match, on average
    exclusion: float  # one to one: the bits that a match gains because most other rows are taken


def learned(
    fields: Sequence[Field], kinships: Sequence[Kinship], censuses: Mapping[str, Census], sample: Sample
) -> Weights:
    trainer = _Trainer(fields, kinships, censuses, sample)
    major = [field.name for field in fields if not field.kind.minor] or [field.name for field in fields]
    estimate = trainer.improved(trainer.maximised(None, np.zeros((len(kinships), len(sample.scale)))), major, _ROUNDS)
    helpful = [name for name, worth in estimate.worth.items() if name not in major and worth > _LEAST_WORTH]
    used = major + sorted(helpful, key=estimate.worth.__getitem__, reverse=True)[:_MOST_MINOR]
    # Minor fields may not redefine what a person or a firm is. A title alone says too little to be the judge.
    rounds = _ROUNDS if any(field.kind == kinds.TITLE for field in fields) else 1
    return _rounded(trainer.improved(estimate, used, rounds), used)


def _rounded(estimate: _Estimate, used: Collection[str]) -> Weights:
    """As a plan holds them, so that freezing the weights changes nothing."""

    def short(values: Mapping[str, float], digits: int = 2) -> dict[str, float]:
        return {name: round(float(value), digits) for name, value in values.items()}

    fields = {
        name: FieldWeights(levels=short(each.levels), usual=float(f"{each.usual:.3g}"), repeats=round(each.repeats, 1))
        for name, each in estimate.weights.fields.items()
        if name in used
    }
    relations = {
        name: Relation(
            weight=round(each.weight + (0 if place else estimate.exclusion), 2),
            shares=short({field: each.shares[field] for field in fields if each.shares[field]}, 3),
            names=short(each.names),
        )
        for place, (name, each) in enumerate(estimate.weights.relations.items())
    }
    return Weights(fields=fields, relations=relations)


class _Trainer:
    def __init__(
        self, fields: Sequence[Field], kinships: Sequence[Kinship], censuses: Mapping[str, Census], sample: Sample
    ) -> None:
        self.fields, self.kinships, self.censuses, self.sample = fields, kinships, censuses, sample
        self.seen = sample.candidates.astype(np.intp)
        names = [each.name for each in kinships]
        self.parents = np.array([names.index(each.within or each.name) for each in kinships])
        self.tallies = []
        for field, candidates, chance in zip(fields, sample.candidates, sample.chance, strict=True):
            size = len(field.kind.levels)
            found = np.bincount(level_of(candidates), sample.scale, size).astype(np.float64)
            drawn = np.bincount(level_of(chance), None, size)
            census, pairs = censuses[field.name], sample.pairs
            self.tallies.append(Tally(field.kind, census, found[1:], drawn[1:], len(chance), pairs, sample.one_to_one))

    def improved(self, estimate: _Estimate, used: Collection[str], rounds: int) -> _Estimate:
        for _ in range(rounds):
            estimate = self.maximised(estimate.weights, self._expected(estimate, used))
        return estimate

    def _expected(self, estimate: _Estimate, used: Collection[str]) -> Reals:
        """For each relation and candidate, how many pairs of that relation it stands for."""
        sample, model = self.sample, Model.of(estimate.weights, self.fields, self.censuses)
        tables = [table * (field.name in used) for table, field in zip(model.tables, self.fields, strict=True)]
        model = replace(model, tables=tables)
        odds = np.exp2([model.relation(self.seen, place) for place in range(len(self.kinships))], dtype=np.float64)
        rest = 1 + odds[1:].sum(axis=0)
        if sample.rivalry:
            odds[0] = rest * np.exp2(sample.rivalry(np.log2(odds[0] / rest + 1e-30) + estimate.exclusion))
        odds[0] = np.select([sample.labels > 0, sample.labels < 0], [1e6 * rest, 0], odds[0])
        return np.asarray(odds * (sample.scale / (odds[0] + rest)))

    def maximised(self, before: Weights | None, pairs: Reals) -> _Estimate:
        """With nothing `before`, what is known of the world alone."""
        rates = self._rates(pairs.sum(axis=1) if before else None)
        odds = rates / (self.sample.pairs / max(self.sample.rows, 1) + UNSEEN_ROWS / 2)
        fields, shares, worth = {}, {}, {}
        names: list[dict[str, float]] = [{} for _ in rates]
        for place, (field, tally) in enumerate(zip(self.fields, self.tallies, strict=True)):
            own, shown = self._by_level(place, pairs, before)
            prior = np.array([each.shares.get(field.kind.name, each.others) for each in self.kinships])
            moved = (own.sum(axis=1) + _FIRMNESS * prior) / (shown.sum(axis=1) + _FIRMNESS)
            # Twins share a phone as often as any two in a household: else they would explain matches away.
            moved = np.where(prior == prior[self.parents], moved[self.parents], prior)
            shares[field.name] = np.where((prior == 0) | (prior == 1), prior, moved)
            fields[field.name], gain = field_weights(tally, own if before else None)
            worth[field.name] = gain * (own[0].sum() + 1) / (pairs[0].sum() + 1)
            if field.kind.names_it:
                bits = (
                    by_likeness(tally, shown, np.array([each.alike for each in self.kinships]), rates, self.sample.rows)
                    - np.log2(odds)[:, None]
                )
                levels = [dict(zip(fields[field.name].levels, row, strict=True)) for row in bits]
                fields[field.name] = fields[field.name].model_copy(update={"levels": levels[0]})
                names = [{} if share else row for share, row in zip(prior, levels, strict=True)]
        relations = {
            each.name: Relation.model_construct(
                weight=float(np.log2(odds[place])),
                shares={name: share[place] for name, share in shares.items()},
                names=names[place],
            )
            for place, each in enumerate(self.kinships)
        }
        exclusion = -2 * float(np.log2(max(1 - 2 * rates[0], 0.2))) * self.sample.one_to_one
        return _Estimate(Weights.model_construct(fields=fields, relations=relations), worth, exclusion)

    def _by_level(self, place: int, pairs: Reals, before: Weights | None) -> tuple[Reals, Reals]:
        """For each relation and level of a field: the pairs that are there because they share it, and all of them."""
        field = self.fields[place]
        own = shown = np.array([np.bincount(self.seen[place], each, len(field.kind.levels) * BANDS) for each in pairs])
        if before:
            odds = 2 ** evidence(field.kind, before.fields[field.name], self.censuses[field.name])
            share = np.array([[relation.shares[field.name]] for relation in before.relations.values()])
            own = shown * share * odds / (share * odds + (1 - share))
        own, shown = (each.reshape(len(pairs), -1, BANDS).sum(axis=2)[:, 1:] for each in (own, shown))
        return own, shown

    def _rates(self, found: Reals | None) -> Reals:
        """Each relation's pairs to a row."""
        prior = np.array([each.rate for each in self.kinships])
        rates = prior if found is None else (found + _FIRMNESS * prior) / (self.sample.rows + _FIRMNESS)
        return np.where(self.parents == np.arange(len(rates)), rates, np.minimum(rates, rates[self.parents] / 2))
