"""The automatic matcher: prepare, pair, learn, link."""

from dataclasses import dataclass, replace
from functools import cached_property, partial

import numpy as np
import polars as pl

from qkb.errors import OnefoldError
from transforms.context import Context
from transforms.matching.automatic.explaining import RULE, explained, traced
from transforms.matching.automatic.linking import linked
from transforms.matching.automatic.model import Model
from transforms.matching.automatic.pairing import Pairing, listed
from transforms.matching.automatic.preparing import Prepared, prepared
from transforms.matching.automatic.relations import kinships
from transforms.matching.automatic.sampling import sampled
from transforms.matching.automatic.settings import BALANCED, Automatic, Weights
from transforms.matching.automatic.training import learned
from transforms.matching.links import LINK, Comparison, Matcher, Matches, Task
from transforms.step import listed as listed_names
from transforms.table import Table

_BITS_PER_NOTCH = 0.2  # of caution: its ends ask for odds of 1 to 1,000 and of 1,000 to 1
_SURE = 3  # bits above the threshold; a weaker match is marked for review
_REMEDY = "raise the caution, or name a column in which they may never differ"


def learn(context: Context, task: Task, settings: Automatic) -> Matcher:
    if not task.rows.count():
        return _Idle(context.table(pl.DataFrame(schema=LINK)))
    context.progress("cleaning values", None)
    ready = prepared(task, settings, context.knowledge)
    context.report.found["columns"] = dict(ready.contents)
    context.progress("finding like rows", None)
    pairing = Pairing.of(ready, task.scope)
    weights = settings.weights
    if weights:
        _check_fit(weights, ready, context)
    elif ready.fields:
        context.progress("learning weights", None)
        relations = kinships(settings.level, ready.fields)
        weights = learned(ready.fields, relations, ready.censuses, sampled(ready, pairing, task))
    else:
        context.warn("No column says which rows are the same, so every row is a cluster of its own.")
        return _Idle(context.table(pl.DataFrame(schema=LINK)))
    ready = ready.only(weights.fields)
    if skipped := pairing.skipped():
        context.note(skipped)
    origins = {field.name: list(dict.fromkeys(column for column, _ in field.origins)) for field in ready.fields}
    context.report.found |= {"weights": weights.model_dump(exclude_defaults=True), "fields": origins}
    threshold = (settings.caution - BALANCED) * _BITS_PER_NOTCH
    return _Learned(context, task, ready, pairing, weights, threshold)


def _check_fit(weights: Weights, ready: Prepared, context: Context) -> None:
    absent = [f'"{name}"' for name in weights.fields if all(field.name != name for field in ready.fields)]
    if len(absent) == len(weights.fields):
        raise OnefoldError("The frozen weights are for other columns than these. Remove them, to learn afresh.")
    if absent:
        context.warn(f"The frozen weights count on {listed_names(absent)}, which these rows lack.")


@dataclass(frozen=True)
class _Idle:
    no_links: Table

    def matches(self) -> Matches:
        return Matches([RULE], self.no_links)

    def compare(self, left: int, right: int) -> list[Comparison]:
        return []


@dataclass(frozen=True)
class _Learned:
    context: Context
    task: Task
    prepared: Prepared
    pairing: Pairing
    weights: Weights
    threshold: float

    @cached_property
    def model(self) -> Model:
        return Model.of(self.weights, self.prepared.fields, self.prepared.censuses)

    def matches(self) -> Matches:
        self.context.progress("comparing rows", None)
        found = linked(self.prepared, self.pairing, self.model, self.threshold, self.context.progress)
        self.context.progress("forming clusters", None)
        links = _as_links(found.links, twin=False).union(_as_links(found.twins, twin=True))
        sure = 1 / (1 + 2 ** -(self.threshold + _SURE))
        matches = Matches([RULE], links, undecided=found.undecided, sure=sure, remedy=_REMEDY)
        if not self.task.traced:
            return matches
        misses = _as_links(found.weighed, twin=False).drop("twin")
        details = listed(
            self.prepared.rows, found.links, partial(traced, observer=self.prepared.observer, model=self.model)
        )
        return replace(matches, links=links.join(details, ["left", "right"], "left"), near_misses=misses)

    def compare(self, left: int, right: int) -> list[Comparison]:
        return explained(self.task.rows, self.prepared, self.weights, self.model, left, right)


def _as_links(pairs: Table, twin: bool) -> Table:
    score = 1 / (1 + (-pl.col("bits").clip(-60, 60) * np.log(2)).exp())
    return pairs.select("left", "right", rule=pl.lit(0, pl.Int16), score=score.cast(pl.Float32), twin=pl.lit(twin))
