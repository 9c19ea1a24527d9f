"""From links to clusters. Connected components do the bulk, and only those that break a constraint are refined."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial

import numpy as np
import polars as pl

from transforms.graph import numbered_ends
from transforms.matching.links import CONTENT, SOURCE
from transforms.matching.refine import Policy, refine
from transforms.table import ROW, Table

_BITS = 64


@dataclass(frozen=True)
class Graph:
    """All that clustering needs. Every column is a number, so this is small beside the rows."""

    links: Table  # `LINK`
    find_facts: Callable[[], Table]  # put off, since only a cluster that breaks a constraint needs them
    traits: Mapping[str, str] = field(default_factory=dict)
    apart: Table | None = None  # `left`, `right`

    @cached_property
    def facts(self) -> Table:
        """`ROW`, `CONTENT`, the traits, and `SOURCE` where the policy needs it."""
        return self.find_facts()

    @cached_property
    def nodes(self) -> Table:
        """Each linked row, as `left`, with its `component`."""
        return self.links.components("left", "right").rename({"node": "left"})

    def around(self, rows: Sequence[int]) -> Table:
        """As `left`, the rows that are connected to any of these."""
        components = self.nodes.filter(pl.col("left").is_in(rows)).select("component")
        return self.nodes.join(components, ["component"], "semi").select("left")

    def within(self, rows: Table) -> "Graph":
        """For rows from `around`."""
        return replace(self, links=self.links.join(rows, ["left"], "semi"))


def linked_rows(graph: Graph, policy: Policy) -> Table:
    """For each row that has a link: `ROW`, `cluster` (its least `ROW`), `size`, `rule`, `score`, `conflict` and
    `undecided`. A row that refining leaves alone has no rule and no score."""
    links = graph.links.join(graph.nodes, ["left"])
    members = links.per_group(["component"], partial(_described, by="component"))
    troubled = _troubled(graph, policy, members)
    if troubled is None or not troubled.count():
        return members
    facts = members.select(ROW, component="cluster").join(troubled, ["component"], "semi").join(graph.facts, [ROW])
    parts = [facts, links.join(troubled, ["component"], "semi")]
    if graph.apart is not None:
        parts.append(_inside(graph.apart, members).join(troubled, ["component"], "semi"))
    refined = stacked(parts).per_group(["component"], partial(_refined, traits=list(graph.traits), policy=policy))
    return members.join(troubled.rename({"component": "cluster"}), ["cluster"], "anti").union(refined)


def every_row(rows: Table, linked: Table) -> Table:
    """`linked_rows`, and the other rows as clusters of one."""
    alone = {"cluster": pl.col(ROW), "size": pl.lit(1), "conflict": pl.lit(False), "undecided": pl.lit(False)}
    everyone = rows.select(ROW).join(linked, [ROW], "left")
    return everyone.with_columns(*(pl.col(name).fill_null(value) for name, value in alone.items()))


def _troubled(graph: Graph, policy: Policy, members: Table) -> Table | None:
    """The components that break a constraint."""
    tests = [pl.col(trait).min() != pl.col(trait).max() for trait in graph.traits]
    if policy.scope == "one_to_one":
        tests.append(pl.col(SOURCE).n_unique() < pl.len())
    found = []
    if tests:
        facts = members.select(ROW, component="cluster").join(graph.facts, [ROW])
        broken = pl.any_horizontal(tests).alias("broken")
        found.append(facts.per_group(["component"], lambda b: b.group_by("component").agg(broken).filter("broken")))
    if policy.mode != "chain":
        found.append(members.filter(pl.col("conflict")).select(component="cluster"))
    if graph.apart is not None:
        found.append(_inside(graph.apart, members))
    if not found:
        return None
    first, *others = (table.select("component") for table in found)
    return first.union(*others).per_group(["component"], pl.DataFrame.unique)


def _inside(pairs: Table, members: Table) -> Table:
    """The pairs that lie within one `component`."""
    placed = pairs.select("left", "right").join(members.select(left=ROW, component="cluster"), ["left"])
    return placed.join(members.select(right=ROW, component="cluster"), ["right", "component"], "semi")


def stacked(tables: Sequence[Table]) -> Table:
    """Tables of different columns as one, so that one function sees all there is of a component."""
    types = {name: dtype for table in tables for name, dtype in table.schema.items()}
    first, *others = (
        table.select(*(name if name in table.schema else pl.lit(None, types[name]).alias(name) for name in types))
        for table in tables
    )
    return first.union(*others)


def _refined(batch: pl.DataFrame, traits: Sequence[str], policy: Policy) -> pl.DataFrame:
    facts = batch.filter(pl.col(ROW).is_not_null()).sort("component", CONTENT, *traits, ROW)
    links = batch.filter(pl.col("rule").is_not_null())
    apart = batch.filter(pl.col(ROW).is_null() & pl.col("rule").is_null())
    labels = refine(facts, links, apart, traits, policy).with_columns(cluster=pl.col(ROW).min().over("label"))
    members = _described(_within(links, labels), "cluster").drop("cluster", "undecided")
    described = labels.join(members, on=ROW, how="left")
    return described.select(
        ROW, "cluster", pl.col("size").fill_null(1), "rule", "score", pl.col("conflict").fill_null(False), "undecided"
    )


def _within(links: pl.DataFrame, labels: pl.DataFrame) -> pl.DataFrame:
    """The links that are left inside each cluster. Twins that were parted get a new first row in each part."""
    twins, others = links.filter("twin"), links.filter(~pl.col("twin"))
    seats = pl.concat(
        [
            twins.select("rule", group="left", row="right", score="score"),
            links.select("rule", group="left", row="left", score=pl.when("twin").then("score")),
            others.select("rule", group="right", row="right", score=pl.lit(None, pl.Float32)),
        ]
    )
    seats = seats.group_by("rule", "group", "row").agg(pl.col("score").max())
    seats = seats.join(labels.select("cluster", row=ROW), on="row")
    seats = seats.with_columns(first=pl.col("row").min().over("rule", "group", "cluster"))
    firsts = seats.filter(pl.col("row") == pl.col("first"))
    others = others.join(firsts.select("rule", "cluster", left="group", a="row"), on=["rule", "left"])
    others = others.join(firsts.select("rule", "cluster", right="group", b="row"), on=["rule", "right", "cluster"])
    twins = seats.filter(pl.col("row") != pl.col("first"))
    return pl.concat(
        [
            others.select("cluster", "rule", "score", "twin", left="a", right="b"),
            twins.select("cluster", "rule", "score", twin=True, left="first", right="row"),
        ]
    )


def _described(links: pl.DataFrame, by: str) -> pl.DataFrame:
    """Each linked row with its first rule, that rule's best score, and whether it lacks a link to some member."""
    rows, left, right = numbered_ends(links["left"], links["right"])
    cluster = np.zeros(len(rows), np.int64)
    cluster[left] = cluster[right] = links[by].to_numpy()
    members = pl.DataFrame({ROW: rows, "cluster": cluster})
    first = numbered_ends(members[ROW], members["cluster"])[2]
    size = np.bincount(first, minlength=len(rows))[first]

    # No pairs are listed. Each member is a bit, and a row's bits are added up over the rows that it reaches.
    # A larger cluster has too few bits, so there members are counted, and one rule must reach them all.
    order = np.argsort(first)
    seat = np.empty(len(rows), np.uint64)
    seat[order] = np.arange(len(rows)) % _BITS
    small = size <= _BITS
    marks = np.where(small, np.uint64(1) << seat, np.uint64(1))
    reached = np.zeros(len(rows), np.uint64)
    rule, score = np.zeros(len(rows), np.int16), np.zeros(len(rows), np.float32)
    rules, scores, twin = (links[name].to_numpy() for name in ("rule", "score", "twin"))
    for number in links["rule"].unique().sort(descending=True):
        twins, others = (np.flatnonzero((rules == number) & kind) for kind in (twin, ~twin))
        group = np.arange(len(rows))
        group[right[twins]] = left[twins]
        own, best = _summed(group, marks), np.full(len(rows), -1, np.float32)
        reach = own.copy()
        for here, there in ((left, right), (right, left)):
            np.add.at(reach, here[others], own[there[others]])
            for some in (twins, others):
                np.maximum.at(best, here[some], scores[some])
        reached = np.where(small, reached | reach[group], np.maximum(reached, reach[group]))
        rule[best >= 0], score = number, np.where(best >= 0, best, score)
    conflict = reached != _summed(first, marks)[first]
    return members.with_columns(size=size, rule=rule, score=score, conflict=conflict, undecided=False)


def _summed(groups: np.ndarray, marks: np.ndarray) -> np.ndarray:
    sums = np.zeros(len(marks), np.uint64)
    np.add.at(sums, groups, marks)
    return sums
