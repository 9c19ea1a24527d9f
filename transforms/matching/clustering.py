"""One run of a cluster step: its rows, the decisions about them, their clusters and the clusters' ids."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import polars as pl

from qkb.errors import OnefoldError
from transforms.context import Context
from transforms.matching.blanks import as_typed
from transforms.matching.clusters import stacked
from transforms.matching.links import LINK, SOURCE, Matcher, Matches, Mode, Scope, Task
from transforms.matching.memory.constraints import Constraints
from transforms.matching.memory.decisions import Decision
from transforms.matching.memory.file import Memory
from transforms.matching.memory.ids import StableIds
from transforms.matching.memory.keys import content_keys, likely_key, refuse_unfit, row_keys, rows_of
from transforms.matching.resolution import Resolution, positions, summary
from transforms.table import HIDDEN, ROW, Table

_SUSPICIOUS = 500  # rows in one cluster
_MOST_SOURCES = 50  # that are counted one by one


@dataclass(frozen=True)
class Setup:
    scope: Scope
    source: str | None
    mode: Mode
    never_differ: Sequence[str]
    key: Sequence[str]
    memory: Memory | None
    traced: bool


@dataclass(frozen=True)
class Clustering:
    context: Context
    rows: Table
    setup: Setup
    fit_matcher: Callable[[Task], Matcher]

    @cached_property
    def keys(self) -> Table:
        """Each `ROW` with its `key`. Without key columns it is made from the row for a memory, else its number."""
        columns, memory = self.setup.key, self.setup.memory
        if not columns:
            numbers = (ROW, pl.col("position").cast(pl.String).alias("key"))
            return content_keys(self.rows) if memory else positions(self.rows).select(*numbers)
        keys = row_keys(self.rows, columns)
        if memory:
            refuse_unfit(self.rows, keys, columns)
        return keys

    def likely_key(self) -> list[str]:
        return likely_key(self.rows, self.setup.source)

    def rows_of(self, *keys: str) -> list[int]:
        found = rows_of(self.keys, keys)
        for key in keys:
            if key not in found:
                examples = "".join(f' The first is "{first}".' for first in self.keys.head(1)["key"])
                raise OnefoldError(f'No row has the key "{key}".{examples}')
        return [found[key] for key in keys]

    @cached_property
    def constraints(self) -> Constraints | None:
        memory = self.setup.memory
        decisions = memory.decisions() if memory and self.context.mode != "check" else []
        mentioned = {key for decision in decisions for key in (*decision.keys, *decision.others)}
        return Constraints(decisions, rows_of(self.keys, mentioned)) if decisions else None

    @cached_property
    def task(self) -> Task:
        setup, rows = self.setup, self.rows
        if setup.scope != "all" and setup.source:
            name = pl.col(setup.source).cast(pl.String).str.strip_chars().str.to_lowercase().fill_null("")
            rows = rows.with_columns(name.hash().reinterpret(signed=True).alias(SOURCE))
        labels = self._table(self.constraints.labels()) if self.constraints else None
        return Task(rows, setup.scope, [*setup.key, *filter(None, [setup.source])], labels, setup.traced)

    @cached_property
    def resolution(self) -> Resolution:
        decided = self.constraints
        bound, apart = (self._table(decided.bound()), self._table(decided.apart())) if decided else (None, None)
        return Resolution(self.task, self.fit_matcher(self.task), self.setup.mode, self._traits(), bound, apart)

    @cached_property
    def stable_ids(self) -> StableIds | None:
        if not self.setup.memory:
            return None
        return StableIds.read(self.context, self.setup.memory, self.keys.join(self._reviewed, [ROW]))

    @cached_property
    def members(self) -> Table:
        """`Resolution.members`, each with its cluster's `id`."""
        if self.stable_ids:
            return self.stable_ids.assigned.drop("key", "old", "present")
        firsts = self._reviewed.filter(pl.col(ROW) == pl.col("cluster")).select(ROW, "cluster")
        return self._reviewed.join(firsts.order().select("cluster", id=pl.col(ROW) + 1), ["cluster"])

    def chosen(self) -> Table | None:
        """Each `ROW` of a cluster for which people chose `values`."""
        if not self.constraints:
            return None
        chosen, lost = self.constraints.chosen(self._decided_members, self.rows)
        for column in sorted({str(decision.column) for decision in lost}):
            self.context.warn(f'Values were chosen in review for "{column}", but there is no such column now.')
        table = self._table(chosen)
        return table and self.members.select(ROW, "cluster").join(table, ["cluster"]).drop("cluster")

    def disagreements(self) -> tuple[list[Decision], int]:
        """The decisions that the matcher alone would break, and how many there are to test it with."""
        if not self.constraints:
            return [], 0
        return self.constraints.broken_by(self.resolution.without_decisions(list(self.constraints.rows.values())))

    def trace(self) -> Table:
        """Each link with its rule and scores. One that was cut has no cluster."""
        links = stacked([self.resolution.matches.links, *self.resolution.decided_links])
        details = {name: rounded(name) for name in links.schema if name not in LINK}
        ours, theirs = pl.col(f"{HIDDEN}left id"), pl.col(f"{HIDDEN}right id")
        ordered = self._named(links).order([pl.col("left"), pl.col("right"), pl.col("rule")])
        keys = {side: pl.col(f"{HIDDEN}{side} key") for side in ("left", "right")}
        told = {"cluster_id": pl.when(ours == theirs).then(ours), "rule": self.resolution.rule_name()}
        return ordered.select(ROW, **keys, **told, score=rounded("score"), **details)

    def near_misses(self, found: Matches) -> Table:
        """For two clusters that nobody has told apart, their likest rows, the likest first: the `ROW`s `left` and
        `right`, `left_key`, `right_key`, `left_id`, `right_id`, `rule` and `score`."""
        none = found.links.filter(pl.lit(False))
        pairs = self._named((found.near_misses or none).select("left", "right", "rule", "score"))
        ids = pl.col(f"{HIDDEN}left id"), pl.col(f"{HIDDEN}right id")
        ends = {"low": pl.min_horizontal(ids), "high": pl.max_horizontal(ids)}
        pairs = pairs.filter(ids[0] != ids[1]).with_columns(**ends)
        if self.resolution.apart:
            pairs = pairs.join(self._named(self.resolution.apart).select(**ends), list(ends), "anti")
        ranking = [-pl.col("score"), pl.col("left"), pl.col("right"), pl.col("rule")]
        best = pairs.per_group(["low"], lambda batch: batch.sort(ranking).unique(["low", "high"], keep="first"))
        named = {
            f"{side}_{part}": pl.col(f"{HIDDEN}{side} {part}") for part in ("key", "id") for side in ("left", "right")
        }
        rule = pl.lit(pl.Series(found.rules, dtype=pl.String)).gather(pl.col("rule"))
        return best.order(ranking).select(ROW, "left", "right", **named, rule=rule, score=rounded("score"))

    def report(self) -> None:
        context, found = self.context, self.context.report.found
        found |= summary(self.members) | self._by_source()
        if found["largest_cluster"] >= _SUSPICIOUS:
            remedy = self.resolution.matches.remedy
            context.warn(f"One cluster has {found['largest_cluster']:,} rows. If they are not one, {remedy}.")
        broken, tested = self.disagreements()
        if tested:
            found["agreement"] = {
                "agrees": tested - len(broken),
                "decisions": tested,
                "against": [d.number for d in broken],
            }
            context.note(f"By itself, the matching agrees with {tested - len(broken):,} of {tested:,} decisions.")
        if self.stable_ids and (counts := self.stable_ids.counts)["before"]:
            found["id_churn"] = counts["moved"] / counts["stayed"] if counts["stayed"] else float(found["rows"] > 0)
            if self.stable_ids.last.key != self._key_name:
                context.warn(
                    f"The memory knows rows by {self.stable_ids.last.key}, and now they go by {self._key_name}. "
                    "Unless that holds the same values, earlier ids and decisions do not fit."
                )
        if self.setup.memory and not self.setup.key:
            context.note("There is no row key, so the memory takes a row that was edited for a new one.")

    def remember(self) -> None:
        if self.stable_ids and self.setup.memory and self.context.mode == "run":
            self.stable_ids.stage(self.context, self.setup.memory, self._key_name)

    @property
    def _key_name(self) -> str:
        return " and ".join(f'"{column}"' for column in self.setup.key) or "their content"

    @cached_property
    def _decided_members(self) -> pl.DataFrame:
        rows = list(self.constraints.rows.values()) if self.constraints else []
        return self.resolution.members.filter(pl.col(ROW).is_in(rows)).collect()

    @cached_property
    def _reviewed(self) -> Table:
        if not self.constraints:
            return self.resolution.members
        accepted = pl.col("cluster").is_in(self.constraints.accepted(self._decided_members))
        return self.resolution.members.with_columns(review=pl.col("review") & ~accepted)

    def _table(self, frame: pl.DataFrame) -> Table | None:
        return self.context.table(frame) if frame.height else None

    def _traits(self) -> Table | None:
        columns, words = self.setup.never_differ, self.context.knowledge.words

        def traits(batch: pl.DataFrame) -> pl.DataFrame:
            values = (as_typed(batch[column], words) for column in dict.fromkeys(columns))
            return batch.select(ROW).with_columns(each.hash().set(each.is_null(), None) for each in values)

        return self.rows.map(traits) if columns else None

    def _named(self, pairs: Table) -> Table:
        """With hidden columns for the key and the id on each side."""
        ends = self.members.select(ROW, "id").join(self.keys, [ROW])
        for side in ("left", "right"):
            pairs = pairs.join(
                ends.select(pl.col(ROW).alias(side), pl.col("id", "key").name.prefix(f"{HIDDEN}{side} ")), [side]
            )
        return pairs

    def _by_source(self) -> dict[str, Any]:
        if self.setup.source is None:
            return {}

        def counted(batch: pl.DataFrame) -> pl.DataFrame:
            batch = batch.with_columns(shared=pl.col("source").hash().n_unique().over("cluster") > 1)
            counts = {"matched": (pl.col("size") > 1).sum(), "in_other_sources": pl.col("shared").sum()}
            return batch.group_by("source").agg(rows=pl.len(), **counts)

        sources = self.rows.select(ROW, source=pl.col(self.setup.source).cast(pl.String).fill_null(""))
        counts = sources.join(self.members.select(ROW, "cluster", "size"), [ROW]).per_group(["cluster"], counted)
        counts = counts.per_group(["source"], lambda batch: batch.group_by("source").sum())
        if counts.count() > _MOST_SOURCES:
            return {}
        found = {row.pop("source"): row for row in counts.collect().sort("source").iter_rows(named=True)}
        for name, row in found.items():
            self.context.note(
                f"{name or 'No source'}: {row['matched']:,} of {row['rows']:,} rows have a match, "
                f"{row['in_other_sources']:,} in another source."
            )
        return {"sources": found}


def rounded(score: str) -> pl.Expr:
    return pl.col(score).cast(pl.Float64).round(4)
