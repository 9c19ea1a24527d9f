"""Splits a component that breaks a constraint: the strongest link first, and a row that fits two joins neither."""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain, groupby, pairwise
from operator import itemgetter
from typing import Any

import polars as pl

from transforms.matching.links import CONTENT, DECIDED, LINK, SOURCE, Mode, Scope
from transforms.table import ROW

Traits = dict[Hashable, frozenset[Hashable]]
Support = dict[int, float]  # each rule's best score
Row = tuple[Any, ...]

_PAIRS_PER_LINK = 1_000  # twins are spelt out as pairs up to about here; past it each meets only a few
_FEW = 3
_PAIRS_PER_MERGE = 10_000  # that the mode all_pairs checks one by one


@dataclass(frozen=True)
class Policy:
    mode: Mode = "chain"
    scope: Scope = "all"
    margin: float = 0

    @property
    def across(self) -> bool:
        return self.scope in ("across", "one_to_one")


@dataclass(eq=False, slots=True)
class _Unit:
    """Rows that nothing tells apart. Units are numbered by content, never by the rows' order."""

    number: int
    traits: Traits
    rows: list[int] = field(default_factory=list)
    links: "dict[_Unit, Support]" = field(default_factory=dict)
    groups: set[tuple[int, int]] = field(default_factory=set)  # of twins, by rule and first row
    foes: "set[_Unit]" = field(default_factory=set)
    bound: "list[_Unit]" = field(default_factory=list)  # to it, by a decision


@dataclass(eq=False, slots=True)
class _Cluster:
    units: set[_Unit]
    traits: Traits
    foes: set[_Unit]
    shared: set[tuple[int, int]]  # the groups that hold every member

    @classmethod
    def of(cls, unit: _Unit) -> "_Cluster":
        return cls({unit}, dict(unit.traits), set(unit.foes), unit.groups)

    def fits(self, other: "_Cluster") -> bool:
        """A trait has several values only where a decision overruled it."""
        few, many = (self.traits, other.traits) if len(self.traits) < len(other.traits) else (other.traits, self.traits)
        for name, ours in few.items():
            theirs = many.get(name, ours)
            if not (ours <= theirs or theirs <= ours):
                return False
        return self.foes.isdisjoint(other.units)


def refine(
    facts: pl.DataFrame, links: pl.DataFrame, apart: pl.DataFrame, traits: Sequence[str], policy: Policy
) -> pl.DataFrame:
    """Each `ROW` with a `label` that its cluster shares, and `undecided`. `facts` come by component and content."""
    links_of, apart_of = _by_component(links, list(LINK)), _by_component(apart, ["left", "right"])
    source = pl.col(SOURCE) if policy.scope == "one_to_one" else pl.lit(None)
    described = facts.select("component", ROW, CONTENT, source, *traits).iter_rows()
    found = []
    for component, rows in groupby(described, itemgetter(0)):
        units = _units(list(rows), links_of[component], apart_of[component], policy)
        clusters = _clustered(units, set(), policy)
        if undecided := {unit for unit in units if _fits_two(unit, clusters, policy)}:
            clusters = _clustered(units, undecided, policy)
        labels: dict[_Cluster, int] = {}
        for unit in units:
            label = labels.setdefault(clusters[unit], unit.rows[0])
            found += [(row, label, unit in undecided) for row in unit.rows]
    return pl.DataFrame(found, {ROW: pl.Int64, "label": pl.Int64, "undecided": pl.Boolean}, orient="row")


def _by_component(frame: pl.DataFrame, columns: list[str]) -> dict[int, list[Row]]:
    found = defaultdict(list)
    for component, row in zip(frame["component"], frame.select(columns).iter_rows(), strict=True):
        found[component].append(row)
    return found


def _units(rows: list[Row], links: list[Row], apart: list[Row], policy: Policy) -> list[_Unit]:
    singled = {row for pair in chain(apart, (link for link in links if link[2] == DECIDED)) for row in pair[:2]}
    units: dict[Hashable, _Unit] = {}
    unit_of = {}
    for _, row, content, source, *values in rows:
        key = row if policy.across or row in singled else (content, *values)
        if key not in units:
            traits: Traits = {place: frozenset([value]) for place, value in enumerate(values) if value is not None}
            if source is not None:
                traits[SOURCE, source] = frozenset([row])
            units[key] = _Unit(len(units), traits)
        unit_of[row] = units[key]
        units[key].rows.append(row)
    for left, right in apart:
        unit_of[left].foes.add(unit_of[right])
        unit_of[right].foes.add(unit_of[left])
    for a, b, rule, score in _spelt_out(links, unit_of, policy):
        if rule == DECIDED:
            a.bound.append(b)
            b.bound.append(a)
        elif a is not b:
            support = b.links[a] = a.links.setdefault(b, {})
            support[rule] = max(score, support.get(rule, 0))
    return list(units.values())


def _spelt_out(
    links: list[Row], unit_of: dict[int, _Unit], policy: Policy
) -> Iterator[tuple[_Unit, _Unit, int, float]]:
    """The links between units, with those that twins imply."""
    twins: dict[tuple[int, int], set[_Unit]] = {}
    scores = {}
    for left, right, rule, score, twin in links:
        if twin and rule != DECIDED:
            twins.setdefault((rule, left), {unit_of[left]}).add(unit_of[right])
            scores[rule, left] = score
    groups = {group: sorted(units, key=_precedence) for group, units in twins.items()}
    for group, members in groups.items():
        for unit in members:
            unit.groups.add(group)
        if not policy.across:
            for a, b in chain(_some_pairs(members, members), pairwise(members)):
                yield a, b, group[0], scores[group]
    for left, right, rule, score, twin in links:
        if rule == DECIDED or not (twin or (rule, left) in groups or (rule, right) in groups):
            yield unit_of[left], unit_of[right], rule, score
        elif not twin:
            ours, theirs = (groups.get((rule, end)) or [unit_of[end]] for end in (left, right))
            for a, b in chain(_some_pairs(ours, theirs), _some_pairs(theirs, ours)):
                yield a, b, rule, score


def _some_pairs(everyone: list[_Unit], others: list[_Unit]) -> Iterator[tuple[_Unit, _Unit]]:
    met = others[: max(_FEW, _PAIRS_PER_LINK // len(everyone))]
    return ((a, b) for a in everyone for b in met)


def _precedence(unit: _Unit) -> tuple[bool, int, int]:
    return not unit.foes, -len(unit.rows), unit.number


def _strength(support: Support) -> tuple[int, float, int]:
    """Sorts the strongest first."""
    rule = min(support)
    return rule, -support[rule], -len(support)


def _clustered(units: list[_Unit], undecided: set[_Unit], policy: Policy) -> dict[_Unit, _Cluster]:
    clusters = {unit: _Cluster.of(unit) for unit in units}

    def merge(a: _Cluster, b: _Cluster) -> None:
        small, large = (a, b) if len(a.units) < len(b.units) else (b, a)
        large.units |= small.units
        large.foes |= small.foes
        large.shared = large.shared & small.shared
        for name, values in small.traits.items():
            large.traits[name] = large.traits.get(name, values) | values
        clusters.update(dict.fromkeys(small.units, large))

    def join(a: _Unit, b: _Unit) -> bool:
        ours, theirs = clusters[a], clusters[b]
        if ours is theirs:
            return True
        if (a in undecided or b in undecided) and not (a in undecided and b in undecided and a.traits == b.traits):
            return False
        if not ours.fits(theirs) or (policy.mode == "all_pairs" and not _all_linked(ours, theirs)):
            return False
        merge(ours, theirs)
        return True

    for unit in units:
        for other in unit.bound:
            if clusters[unit] is not clusters[other]:
                merge(clusters[unit], clusters[other])
    if policy.mode == "canonical":
        centres: set[_Unit] = set()
        for unit in sorted(units, key=_centrality):
            near = sorted(centres.intersection(unit.links), key=lambda c: (_strength(unit.links[c]), _precedence(c)))
            if not any(join(unit, centre) for centre in near):
                centres.add(unit)
        return clusters
    pairs = [(*_strength(s), a.number, b.number) for a in units for b, s in a.links.items() if a.number < b.number]
    for *_, first, second in sorted(pairs):
        join(units[first], units[second])
    return clusters


def _centrality(unit: _Unit) -> tuple[int, float, int]:
    """The most repeated row first, then the one most like the others."""
    likeness = sum(round(max(support.values()) * 1000) * len(other.rows) for other, support in unit.links.items())
    return -len(unit.rows), -likeness, unit.number


def _all_linked(ours: _Cluster, theirs: _Cluster) -> bool:
    if not ours.shared.isdisjoint(theirs.shared):
        return True
    return len(ours.units) * len(theirs.units) <= _PAIRS_PER_MERGE and all(
        b in a.links or not a.groups.isdisjoint(b.groups) for a in ours.units for b in theirs.units
    )


def _fits_two(unit: _Unit, clusters: dict[_Unit, _Cluster], policy: Policy) -> bool:
    """Whether it could as well belong to a cluster that its own is kept from."""
    own = clusters[unit]
    if unit.bound or len(own.units) == 1 or all(clusters[other] is own for other in unit.links):
        return False
    offers: dict[_Cluster, Support] = defaultdict(dict)
    for other, support in unit.links.items():
        offer = offers[clusters[other]]
        for rule, score in support.items():
            offer[rule] = max(score, offer.get(rule, 0))
    ours, alone = offers.pop(own, {}), _Cluster.of(unit)
    return any(
        alone.fits(rival) and not own.fits(rival) and not _outweighs(ours, theirs, policy)
        for rival, theirs in offers.items()
    )


def _outweighs(ours: Support, theirs: Support, policy: Policy) -> bool:
    """Better under some rule, and worse under none. One to one, the rules' order decides."""
    leads = [ours.get(rule, -1) - theirs.get(rule, -1) for rule in sorted(ours.keys() | theirs.keys())]
    clear = [lead > 0 for lead in leads if abs(lead) > policy.margin]
    return bool(clear) and (clear[0] if policy.scope == "one_to_one" else all(clear))
