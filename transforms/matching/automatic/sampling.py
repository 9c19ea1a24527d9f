"""The pairs that the weights are learned from: a bounded number, whatever the size of the table."""

from collections.abc import Callable
from functools import partial

import numpy as np
import polars as pl

from transforms.matching.automatic.model import Bits
from transforms.matching.automatic.observing import Observations, Observer
from transforms.matching.automatic.pairing import Pairing, listed
from transforms.matching.automatic.preparing import FIRST, SAMPLED_ROWS, Prepared
from transforms.matching.automatic.resolving import among_rivals, ends
from transforms.matching.automatic.training import Sample
from transforms.matching.candidates import Places
from transforms.matching.links import CONTENT, SOURCE, Scope, Task
from transforms.table import ROW, Table

_MOST_CANDIDATES = 60_000
_RANDOM_PAIRS = 40_000
_LABEL_WEIGHT = 3  # a decision counts as this many sampled pairs


def sampled(prepared: Prepared, pairing: Pairing, task: Task) -> Sample:
    rows, count = prepared.rows, prepared.firsts
    one_in = max(1, count // SAMPLED_ROWS)
    found = pairing.compared(_hashed, one_in)
    thinned = max(1, found.count() // _MOST_CANDIDATES)
    found = found.filter(pl.col("pair") % thinned == 0)
    pairs = listed(rows, found, partial(_observed, observer=prepared.observer)).collect().sort("pair")
    pairs = pairs.with_columns(scale=pl.lit(float(one_in * thinned)), label=pl.lit(0.0))
    if task.labels is not None:
        pairs = _with_labels(pairs, task.labels, prepared)
    rivalry: Callable[[Bits], Bits] | None = None
    if task.scope == "one_to_one" and one_in == thinned == 1:
        ours, theirs = ends(pairs)
        rivalry = partial(among_rivals, ours=ours, theirs=theirs)
    chance, share = _random_pairs(prepared.sample, prepared.observer, task.scope)
    total = count * (count - 1) / 2 * share
    seen = _observations(pairs, prepared.observer)
    return Sample(
        seen,
        pairs["scale"].to_numpy(),
        pairs["label"].to_numpy(),
        chance,
        count,
        total,
        task.scope == "one_to_one",
        rivalry,
    )


def named_pairs(rows: pl.DataFrame, left: Places, right: Places) -> pl.DataFrame:
    """Each pair's `left` and `right`, and their sources if there are any."""
    names = {"": ROW} | ({" source": SOURCE} if SOURCE in rows.columns else {})
    sides = {"left": left, "right": right}
    return pl.DataFrame(
        {side + end: rows[name].to_numpy().take(sides[side]) for end, name in names.items() for side in sides}
    )


def _hashed(rows: pl.DataFrame, left: Places, right: Places) -> pl.DataFrame:
    content = rows[CONTENT].to_numpy()
    return named_pairs(rows, left, right).with_columns(pl.Series("pair", content[left] + content[right]).hash())


def _observed(rows: pl.DataFrame, left: Places, right: Places, observer: Observer) -> pl.DataFrame:
    seen = observer.without_echoes(observer(rows, left, right))
    return _hashed(rows, left, right).with_columns(pl.Series(str(place), row) for place, row in enumerate(seen))


def _observations(pairs: pl.DataFrame, observer: Observer) -> Observations:
    return np.stack([pairs[str(place)].to_numpy() for place in range(len(observer.fields))])


def _with_labels(pairs: pl.DataFrame, labels: Table, prepared: Prepared) -> pl.DataFrame:
    for side in ("left", "right"):
        labels = labels.join(prepared.copies.rename({ROW: side}), [side], "left")
        labels = labels.with_columns(pl.coalesce(FIRST, side).alias(side)).drop(FIRST)
    decided = listed(prepared.rows, labels, partial(_observed, observer=prepared.observer)).collect()
    decided = decided.join(labels.collect(), on=["left", "right"]).sort("pair", "same")
    decided = decided.with_columns(scale=pairs["scale"].max() or 1.0, label=pl.col("same") * 2.0 - 1)
    decided = decided.with_columns(pl.col("scale") * _LABEL_WEIGHT).select(pairs.columns)
    return pl.concat([pairs.join(decided, on="pair", how="anti", maintain_order="left"), decided])


def _random_pairs(some: pl.DataFrame, observer: Observer, scope: Scope) -> tuple[Observations, float]:
    """And the share of all pairs that the scope allows."""
    steps = np.arange(1, min(_RANDOM_PAIRS // max(some.height, 1), some.height // 2) + 1)
    left = np.tile(np.arange(some.height), len(steps))
    right = (left + np.repeat(steps, some.height)) % max(some.height, 1)
    allowed = np.ones(len(left), bool)
    if scope != "all":
        sources = some[SOURCE].to_numpy()
        allowed = (sources[left] == sources[right]) == (scope == "within")
    seen = observer.without_echoes(observer(some, left[allowed], right[allowed]))
    return seen, (allowed.sum() + 1) / (len(allowed) + 1)
