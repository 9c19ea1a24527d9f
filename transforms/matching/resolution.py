"""From what a matcher found to each row's cluster, under the constraints that the plan and people set."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property

import polars as pl

from transforms.matching.clusters import Graph, every_row, linked_rows
from transforms.matching.links import CONTENT, DECIDED, LINK, SOURCE, Matcher, Matches, Mode, Task
from transforms.matching.refine import Policy
from transforms.table import HIDDEN, ROW, Table

DECISION = "Decision"  # in place of a rule's name


@dataclass(frozen=True)
class Resolution:
    task: Task
    matcher: Matcher
    mode: Mode = "chain"
    traits: Table | None = None  # `ROW`, and under each column's own name a number for its value
    bound: Table | None = None  # `left`, `right`: decided to be the same. No `left` is also a `right`.
    apart: Table | None = None  # `left`, `right`: decided to be different

    @cached_property
    def matches(self) -> Matches:
        found = self.matcher.matches()
        return replace(found, links=self._in_scope(found.links))

    @cached_property
    def policy(self) -> Policy:
        return Policy(self.mode, self.task.scope, self.matches.margin)

    @cached_property
    def undecided_graph(self) -> Graph:
        """As the matcher alone would have it."""
        found, rows = self.matches, self.task.rows
        facts = found.facts or rows.select(ROW, pl.struct(rows.columns).hash().alias(CONTENT))
        traits = dict(found.traits)
        if self.task.scope == "one_to_one" and SOURCE not in facts.schema:
            facts = facts.join(rows.select(ROW, SOURCE), [ROW])
        if self.traits is not None:
            hidden = {column: f"{HIDDEN}trait {column}" for column in self.traits.columns}
            facts = facts.join(self.traits.rename(hidden), [ROW])
            traits |= {name: column for column, name in hidden.items()}
        return Graph(found.links.select(*LINK), facts, traits, found.apart)

    @cached_property
    def graph(self) -> Graph:
        graph = self.undecided_graph
        if self.bound is not None:
            decided = self.bound.with_columns(rule=pl.lit(DECIDED), score=pl.lit(1.0), twin=pl.lit(True))
            graph = replace(
                graph, links=graph.links.union(decided.select(*(pl.col(n).cast(t) for n, t in LINK.items())))
            )
        if self.apart is not None:
            graph = replace(graph, apart=graph.apart.union(self.apart) if graph.apart else self.apart)
        return graph

    @cached_property
    def members(self) -> Table:
        """Every `ROW`, with `cluster` (its least `ROW`), `size`, `rule`, `score`, `conflict`, `undecided`, `review`."""
        members = every_row(self.task.rows, linked_rows(self.graph, self.policy))
        if self.matches.undecided is not None:
            torn = self.matches.undecided.select(ROW, torn=pl.lit(True))
            unsettled = pl.col("torn").is_not_null() & (pl.col("rule") != DECIDED).fill_null(True)
            members = (
                members.join(torn, [ROW], "left").with_columns(undecided=pl.col("undecided") | unsettled).drop("torn")
            )
        weak = (pl.col("score") < self.matches.sure - 1e-6).fill_null(False)
        return members.with_columns(review=pl.col("undecided") | weak)

    @property
    def rule_names(self) -> Mapping[int, str]:
        return {DECIDED: DECISION, **dict(enumerate(self.matches.rules))}

    def rule_name(self) -> pl.Expr:
        names = pl.Series(list(self.rule_names.values()), dtype=pl.String)
        return pl.lit(names).gather(pl.col("rule").cast(pl.Int64) - DECIDED)

    def _in_scope(self, links: Table) -> Table:
        """Across sources, the twins of one source stay linked only if they match a row of another."""
        if self.task.scope == "all":
            return links
        for side in ("left", "right"):
            links = links.join(
                self.task.rows.select(pl.col(ROW).alias(side), pl.col(SOURCE).alias(f"{side} source")), [side]
            )
        same = pl.col("left source") == pl.col("right source")
        if self.task.scope == "within":
            return links.filter(same).drop("left source", "right source")
        across = links.filter(~same)
        ends = across.select("rule", "left").union(across.select("rule", left="right"))
        twins = links.filter(same & pl.col("twin")).join(ends, ["rule", "left"], "semi")
        return across.union(twins).drop("left source", "right source")


def with_ids(members: Table) -> Table:
    """With an `id` for each cluster, counted from 1 in the order of their first rows."""
    firsts = members.filter(pl.col(ROW) == pl.col("cluster")).select(ROW, "cluster")
    return members.join(firsts.order().select("cluster", id=pl.col(ROW) + 1), ["cluster"])


def positions(rows: Table) -> Table:
    """Each `ROW` with its `position` in the table, from 1."""
    numbered = rows.select(ROW, own=ROW).order()
    return numbered.select(pl.col("own").alias(ROW), position=pl.col(ROW) + 1)


def summary(members: Table) -> dict[str, float]:
    """For `Report.found`."""
    counts = members.totals({"clusters": pl.col(ROW) == pl.col("cluster"), "review_rows": pl.col("review")})
    rows, largest = members.count(), members.select(pl.col("size").max()).collect()["size"].to_list()
    merge_rate = 1 - counts["clusters"] / rows if rows else 0
    return {"rows": rows, **counts, "merge_rate": merge_rate, "largest_cluster": max(size or 0 for size in largest)}


def trace(resolution: Resolution, members: Table, key: str | None) -> Table:
    """Each link with its rule and scores. Its rows go by key or by number, and a link that was cut has no cluster."""
    links, rows = resolution.matches.links, resolution.task.rows
    details = {name: pl.col(name).cast(pl.Float64).round(4) for name in links.schema if name not in LINK}
    names = rows.select(ROW, name=key) if key else positions(rows).rename({"position": "name"})
    ends = members.select(ROW, "id").join(names, [ROW])
    for side in ("left", "right"):
        links = links.join(
            ends.select(pl.col(ROW).alias(side), pl.col("id", "name").name.prefix(f"{HIDDEN}{side} ")), [side]
        )
    ours, theirs = (pl.col(f"{HIDDEN}{side} id") for side in ("left", "right"))
    ordered = links.order([pl.col("left"), pl.col("right"), pl.col("rule")])
    return ordered.select(
        ROW,
        left=f"{HIDDEN}left name",
        right=f"{HIDDEN}right name",
        cluster_id=pl.when(ours == theirs).then(ours),
        rule=resolution.rule_name(),
        score=pl.col("score").cast(pl.Float64).round(4),
        **details,
    )
