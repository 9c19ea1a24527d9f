"""Follows a run step by step: which cells each step changed, and what became of every row that was read."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial

import polars as pl

from plans.engines.local import LocalTable
from plans.model import Wire
from plans.preview.changes import as_text, differs
from plans.runner import Outcome, Runner, blamed_on
from transforms.context import Report
from transforms.table import HIDDEN, ORIGIN, ROW, ROWS_PER_SOURCE, Table, in_row_order

EXAMPLES = 5
MERGED, REJECTED, WRITTEN = "Merged", "Rejected", "Written"
# What it means when a row goes into a step of this type and does not come out of its first port.
_VERBS = {
    "survive": MERGED,
    "remove_duplicates": MERGED,
    "validate": REJECTED,
    "filter": "Filtered out",
    "conditional_split": "Split off",
    "summarize": "Summarized",
    "pivot": "Summarized",
}
_STACKING = ("append", "cluster")  # other steps only refer to their further inputs
_BEFORE = f"{HIDDEN}before "
_BITS = 62  # of a row's events that one integer holds


@dataclass(frozen=True)
class Event:
    verb: str
    step: str


@dataclass
class Fate:
    """Rows of one source to which the same things happened."""

    events: list[Event]
    rows: int
    first_origins: list[int]


@dataclass
class Change:
    cells: int
    examples: list[tuple[int | None, str | None, str | None]]  # origin, before, after


@dataclass
class Loss:
    """Rows of one input that a step did not pass on."""

    verb: str
    rows: int
    examples: pl.DataFrame  # as text, with the origin


@dataclass
class Account:
    """Give `watch` to `stage`. It keeps one integer for each thing that happens to a row."""

    runner: Runner
    reports: dict[str, Report] = field(default_factory=dict)
    changes: dict[str, dict[str, Change]] = field(default_factory=dict)  # by step and column
    added: dict[str, list[str]] = field(default_factory=dict)  # columns
    removed: dict[str, list[str]] = field(default_factory=dict)
    losses: dict[str, list[Loss]] = field(default_factory=lambda: defaultdict(list))
    fates: dict[str, list[Fate]] = field(default_factory=lambda: defaultdict(list))  # by source, after the last step
    _tables: dict[Wire, Table] = field(default_factory=dict)
    _events: list[Event] = field(default_factory=list)
    _marks: list[Table] = field(default_factory=list)

    def watch(self, name: str, outcome: Outcome) -> None:
        plan = self.runner.plan
        self.reports[name] = outcome.report
        inputs = [self._tables[wire] for wire in self.runner.wires(name)]
        needed = {wire for later in plan.nodes if later not in self.reports for wire in self.runner.wires(later)}
        made = {Wire(name, port): table for port, table in outcome.tables.items()}
        self._tables = {wire: table for wire, table in (self._tables | made).items() if wire in needed}
        main = Wire(name, self.runner.ports(name)[0])
        with blamed_on(name):
            if plan.nodes[name].type == "write" and not plan.nodes[name].bypass:
                for table in inputs:
                    self._mark(table, Event(WRITTEN, name))
            else:
                if inputs:
                    self._compare(name, inputs[0], made[main])
                    self._follow(name, inputs, made[main])
                if main not in needed:
                    self._mark(made[main], Event("Ended unwritten", name))
            if len(self.reports) == len(plan.nodes) and self._marks:
                self._settle()

    def _compare(self, name: str, before: Table, after: Table) -> None:
        self.added[name] = [column for column in after.columns if column not in before.schema]
        self.removed[name] = [column for column in before.columns if column not in after.schema]
        shared = [column for column in after.columns if column in before.schema]
        if not shared or self.runner.plan.nodes[name].bypass:
            return
        pairs = _side_by_side(before, after, shared, keeps_numbers=self.runner.step(name).reach == "rows")
        found = pairs.map(partial(_changes, columns=shared)).collect().sort("place")
        by_column = found.partition_by("column", as_dict=True)
        self.changes[name] = {
            column: Change(int(rows["cells"].sum()), rows.select("origin", "before", "after").head(EXAMPLES).rows())
            for column in shared
            if (rows := by_column.get((column,))) is not None
        }

    def _follow(self, name: str, inputs: Sequence[Table], output: Table) -> None:
        kept = output.select(ORIGIN)
        for place, table in enumerate(inputs):
            known = table.select(ROW, ORIGIN).filter(pl.col(ORIGIN).is_not_null())
            gone = known.join(kept, [ORIGIN], "anti")
            if rows := gone.count():
                verb = self._verb(name, place, kept)
                first = table.filter(pl.col(ROW).is_in(gone.head(EXAMPLES)[ROW].to_list())).collect()
                examples = pl.DataFrame([first[ORIGIN], *(as_text(first[column]) for column in table.columns)])
                self.losses[name].append(Loss(verb, rows, examples))
                self._mark(gone, Event(verb, name))

    def _verb(self, name: str, place: int, kept: Table) -> str:
        node = self.runner.plan.nodes[name]
        if place and (node.bypass or node.type not in _STACKING):
            return "Not used" if node.bypass else "Looked up"
        if node.type in _VERBS:
            return _VERBS[node.type]
        return "Turned into new rows" if kept.totals({"new": pl.col(ORIGIN).is_null()})["new"] else "Left out"

    def _mark(self, table: Table, event: Event) -> None:
        if event not in self._events:
            self._events.append(event)
        number = self._events.index(event)
        self._marks.append(table.map(partial(_marked, event=number)))

    def _settle(self) -> None:
        words = [f"events {word}" for word in range((len(self._events) - 1) // _BITS + 1)]
        marks, self._marks = self._marks[0].union(*self._marks[1:]), []
        partial_counts = marks.per_group([ORIGIN], partial(_fates, words=words)).collect()
        counts = partial_counts.group_by("source", *words).agg(
            pl.col("rows").sum(), pl.col("first").unique().sort().head(EXAMPLES)
        )
        names = list(self.runner.plan.nodes)
        for source, *bits, rows, first in counts.sort("rows", *words, descending=True).iter_rows():
            events = [event for n, event in enumerate(self._events) if bits[n // _BITS] >> n % _BITS & 1]
            self.fates[names[source]].append(Fate(events, rows, first))


def _side_by_side(before: Table, after: Table, columns: Sequence[str], keeps_numbers: bool) -> Table:
    """Each row of `after`, with the values that it had before."""
    old = [pl.col(column).alias(_BEFORE + column) for column in columns]
    new = after.select(ROW, ORIGIN, *columns)
    if isinstance(before, LocalTable) and isinstance(new, LocalTable):
        keys = (ORIGIN, ROW)
        if all(before.frame[key].equals(new.frame[key]) for key in keys) and not new.frame[ORIGIN].has_nulls():
            return LocalTable(new.frame.hstack(before.frame.select(old)))  # the usual case, which copies nothing
    if keeps_numbers:
        return new.join(before.select(ROW, ORIGIN, *old), [ROW, ORIGIN])
    # Rows that share an origin cannot be told apart once a step has numbered them afresh.
    alone = before.select(ORIGIN, *old).per_group([ORIGIN], lambda batch: batch.filter(pl.col(ORIGIN).is_unique()))
    return new.join(alone, [ORIGIN])


def _changes(batch: pl.DataFrame, columns: Sequence[str]) -> pl.DataFrame:
    """The first changes in each column. `cells` sums to the count of them all."""
    types = {"column": pl.String, "cells": pl.Int64, "place": pl.Int64, "origin": pl.Int64}
    batch, found = in_row_order(batch), []
    for column in columns:
        old, new = batch[_BEFORE + column], batch[column]
        if old.dtype != new.dtype or not old.equals(new):
            places = differs(old, new).arg_true()
            first = places.head(EXAMPLES)
            cells = batch[ROW].gather(first), batch[ORIGIN].gather(first), as_text(old[first]), as_text(new[first])
            found += [(column, 0 if n else len(places), *row) for n, row in enumerate(zip(*cells, strict=True))]
    return pl.DataFrame(found, schema={**types, "before": pl.String, "after": pl.String}, orient="row")


def _marked(batch: pl.DataFrame, event: int) -> pl.DataFrame:
    return batch.select(ORIGIN).drop_nulls().with_columns(event=pl.lit(event, pl.Int32))


def _fates(marks: pl.DataFrame, words: Sequence[str]) -> pl.DataFrame:
    """The first rows of each source and set of events. `rows` sums to the count of them all."""
    event = pl.col("event")
    bit = pl.lit(2, pl.Int64).pow(event % _BITS)
    bits = marks.select(ORIGIN, **{word: bit * (event // _BITS == n) for n, word in enumerate(words)})
    per_row = bits.group_by(ORIGIN).agg(pl.col(words).bitwise_or())
    fate = [(pl.col(ORIGIN) // ROWS_PER_SOURCE).alias("source"), *words]
    counts = per_row.group_by(fate).agg(rows=pl.len().cast(pl.Int64), first=pl.col(ORIGIN).bottom_k(EXAMPLES))
    once = pl.col("rows") * pl.struct("source", *words).is_first_distinct()
    return counts.explode("first").with_columns(once)
