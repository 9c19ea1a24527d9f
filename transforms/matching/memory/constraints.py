"""Decisions, applied to the rows of one run. One that names a row which is not there waits for it."""

import json
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import product

import polars as pl

from transforms.matching.memory.decisions import Decision, parties
from transforms.table import ROW, Table

_PAIRS = {"left": pl.Int64, "right": pl.Int64}
_LABELS = 50  # pairs that one decision teaches the automatic matcher


@dataclass(frozen=True)
class Constraints:
    decisions: Sequence[Decision]
    rows: Mapping[str, int]  # the `ROW` of each key that is there

    @cached_property
    def _leaders(self) -> dict[str, int]:
        """For each key, the first row that it is the same as. It holds through keys whose own rows are absent."""
        party, first = parties(self.decisions), dict[int, int]()
        for key, row in self.rows.items():
            first[party[key]] = min(row, first.get(party[key], row))
        return {key: first[number] for key, number in party.items() if number in first}

    def bound(self) -> pl.DataFrame:
        pairs = [(self._leaders[key], row) for key, row in self.rows.items() if self._leaders[key] != row]
        return pl.DataFrame(pairs, _PAIRS, orient="row")

    def apart(self) -> pl.DataFrame:
        pairs: set[tuple[int, int]] = set()
        for decision in self.decisions:
            if decision.kind == "different":
                ours, theirs = (
                    {self._leaders[k] for k in keys if k in self._leaders} for keys in (decision.keys, decision.others)
                )
                pairs.update(product(ours, theirs))
        return pl.DataFrame(sorted(pairs), _PAIRS, orient="row")

    def labels(self) -> pl.DataFrame:
        """`left`, `right`, `same`: the pairs that people looked at."""
        labels: dict[tuple[int, int], bool] = {}
        for decision in self._testable:
            ours, theirs = self._there(decision.keys)[:_LABELS], self._there(decision.others)[:_LABELS]
            pairs = list(product(ours[:1], ours[1:]) if decision.binds else product(ours, theirs))
            labels |= {(min(pair), max(pair)): decision.binds for pair in pairs[:_LABELS]}
        return pl.DataFrame(
            [(*pair, same) for pair, same in labels.items()], {**_PAIRS, "same": pl.Boolean}, orient="row"
        )

    def broken_by(self, clusters: Mapping[int, int]) -> tuple[list[Decision], int]:
        """The decisions that these clusters go against, and how many could be tested. A row with none is alone."""

        def broken(decision: Decision) -> bool:
            ours, theirs = (
                {clusters.get(row, row) for row in self._there(keys)} for keys in (decision.keys, decision.others)
            )
            return len(ours) > 1 if decision.binds else not ours.isdisjoint(theirs)

        return list(filter(broken, self._testable)), len(self._testable)

    def accepted(self, members: pl.DataFrame) -> list[int]:
        """The clusters that were accepted, and have had no row added since. `members` are the decided rows'."""
        placed = {row: (cluster, size) for row, cluster, size in members.select(ROW, "cluster", "size").iter_rows()}
        whole = (self._there(decision.keys) for decision in self.decisions if decision.kind == "accepted")
        return [placed[rows[0]][0] for rows in whole if rows and placed[rows[0]][1] == len(rows)]

    def chosen(self, members: pl.DataFrame, table: Table) -> tuple[pl.DataFrame, list[Decision]]:
        """Each `cluster` with its `values` that people chose, as JSON; and the decisions whose column is gone."""
        cluster_of = dict(members.select(ROW, "cluster").iter_rows())
        decisions = [each for each in self.decisions if each.kind == "value" and self._there(each.keys)]
        columns = set(table.columns)
        lost = [each for each in decisions if each.column not in columns]
        decisions = [each for each in decisions if each.column in columns]
        givers = {self.rows[each.keys[0]] for each in decisions if each.others}
        texts = (pl.col(column).cast(pl.String) for column in {str(each.column) for each in decisions if each.others})
        given = table.select(ROW, *texts).filter(pl.col(ROW).is_in(list(givers))).collect()
        cells = given.rows_by_key(ROW, named=True, unique=True, include_key=True)
        values: dict[int, dict[str, str | None]] = defaultdict(dict)
        for decision in decisions:
            rows, column = self._there(decision.keys), str(decision.column)
            [(cluster, _)] = Counter(cluster_of[row] for row in rows).most_common(1)
            values[cluster][column] = cells[rows[0]][column] if decision.others else decision.value
        pairs = [(cluster, json.dumps(each)) for cluster, each in values.items()]
        return pl.DataFrame(pairs, {"cluster": pl.Int64, "values": pl.String}, orient="row"), lost

    @cached_property
    def _testable(self) -> list[Decision]:
        return [
            each
            for each in self.decisions
            if (each.binds and len(self._there(each.keys)) > 1)
            or (each.kind == "different" and self._there(each.keys) and self._there(each.others))
        ]

    def _there(self, keys: Sequence[str]) -> list[int]:
        return [self.rows[key] for key in dict.fromkeys(keys) if key in self.rows]
