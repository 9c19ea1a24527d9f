"""From what a matcher found to each row's cluster, under the constraints that the plan and people set."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial

import polars as pl

from transforms.matching.clusters import Graph, every_row, linked_rows
from transforms.matching.links import CONTENT, DECIDED, LINK, SOURCE, Matcher, Matches, Mode, Task
from transforms.matching.refine import Policy
from transforms.table import HIDDEN, ROW, Table

DECISION = "Decision"  # in place of a rule's name
_TRAIT = f"{HIDDEN}trait "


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
    def _matcher_graph(self) -> Graph:
        found, columns = self.matches, self.traits.columns if self.traits else []
        traits = {**found.traits, **{_TRAIT + column: column for column in columns}}
        facts = partial(_facts, self.task, found.facts, self.traits)
        return Graph(found.links.select(*LINK), facts, traits, found.apart)

    @cached_property
    def decided_links(self) -> list[Table]:
        cells = {"rule": DECIDED, "score": 1, "twin": True}
        added = [pl.lit(value, LINK[name]).alias(name) for name, value in cells.items()]
        return [self.bound.with_columns(*added)] if self.bound else []

    @cached_property
    def graph(self) -> Graph:
        graph, apart = self._matcher_graph, self.apart
        apart = graph.apart.union(apart) if graph.apart and apart else graph.apart or apart
        return replace(graph, links=graph.links.union(*self.decided_links), apart=apart)

    def without_decisions(self, rows: Sequence[int]) -> dict[int, int]:
        """The cluster that the matcher alone gives each of these rows, unless it gives it none."""
        linked = linked_rows(self._matcher_graph.within(self.graph.around(rows)), self.policy)
        return dict(linked.filter(pl.col(ROW).is_in(rows)).select(ROW, "cluster").collect().iter_rows())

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

    def rule_name(self) -> pl.Expr:
        """For the column `rule`."""
        return pl.lit(pl.Series([DECISION, *self.matches.rules])).gather(pl.col("rule").cast(pl.Int64) - DECIDED)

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


def _facts(task: Task, given: Table | None, traits: Table | None) -> Table:
    facts = given or task.rows.select(ROW, pl.struct(task.rows.columns).hash().alias(CONTENT))
    if task.scope == "one_to_one" and SOURCE not in facts.schema:
        facts = facts.join(task.rows.select(ROW, SOURCE), [ROW])
    if traits is not None:
        facts = facts.join(traits.rename({column: _TRAIT + column for column in traits.columns}), [ROW])
    return facts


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
