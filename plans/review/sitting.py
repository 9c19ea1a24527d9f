"""One review of a cluster step. It matches all rows once, and after that works only on the clusters on view."""

import json
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import polars as pl

from plans.decisions import export_decisions, import_decisions
from plans.preview.changes import as_text
from plans.review.cases import Case, Entry, Group, Listing, Outcome, Refusal, Survivor, Why, grouped_keys
from plans.review.golden import Golden, Merging
from plans.review.lists import MOST_LISTED, Lists
from plans.review.parts import Parts
from qkb.errors import OnefoldError
from transforms.context import Context
from transforms.duplicates.cluster import Cluster
from transforms.matching.chosen import CHOSEN
from transforms.matching.explanation import explain
from transforms.matching.memory.decisions import Contradiction, Decision
from transforms.matching.memory.file import Memory
from transforms.matching.memory.keys import CONTENT_KEY
from transforms.profiling.wording import several
from transforms.step import listed
from transforms.table import ROW, Table


class Sitting:
    def __init__(
        self, context: Context, tables: Sequence[Table], step: Cluster, memory: str, merging: Merging | None
    ) -> None:
        """A step without a memory is reviewed as if it had `memory`, which is made by the first decision."""
        self.setup: dict[str, Any] = {}  # the settings that it lacks for that
        if not step.memory:
            key = [] if step.key else step.clustering(context, tables).likely_key()
            if not all(any(name in table.columns for table in tables) for name in key):
                key = []  # a setting cannot name the source column that the step makes itself
            self.setup = {"key": key, "memory": memory} if key else {"memory": memory}
        self._step = step = step.model_copy(update=self.setup)
        self._memory = Memory(context.path(step.memory or memory))
        self._ids = f"{step.prefix}cluster_id"
        self._parts = Parts(step.clustering(context, tables, traced=True))
        self._lists = Lists(self._parts)
        self._golden = Golden.of(context, step.labelled(self._parts.whole), self._ids, merging)

    def opening(self) -> tuple[dict[str, Any], Listing, int]:
        """`setup`, the clusters, and how many decisions stand."""
        decisions = self._memory.decisions()
        return self.setup, self._lists.clusters(grouped_keys(decisions)), len(decisions)

    def near_misses(self) -> Listing:
        return self._lists.near_misses(self._step.near_misses(self._parts.whole))

    def found(self, text: str) -> Listing:
        return self._lists.found(text)

    def decisions(self) -> Listing:
        """The latest first."""
        standing = self._memory.decisions()
        latest = standing[::-1][:MOST_LISTED]
        self._parts.places_of({key for each in latest for key in (*each.keys, *each.others)})
        entries = [
            Entry(self._worded(each.unsigned()), f"{each.who}, {each.when[:10]}", self._named_by([each]))
            for each in latest
        ]
        for entry, decision in zip(entries, latest, strict=True):
            entry.decision = decision.number
        return Listing(entries, len(standing))

    def case(self, places: Sequence[int]) -> Case:
        """The clusters of these rows."""
        return self._case(places, self._memory.decisions())

    def why(self, left: int, right: int) -> Why:
        part = self._parts.around([left, right], self._memory.decisions())
        found = explain(part, self._parts.keys[left], self._parts.keys[right])
        reasons = [*found.reasons, *(f"Decided: {each}." for each in found.decisions)]
        path = [(self._worded(hop.left), self._worded(hop.right), hop.rule, hop.score) for hop in found.path]
        ours, theirs = self._lists.names([left, right])
        return Why((ours, theirs), found.together, list(map(self._worded, reasons)), path, found.comparisons)

    def record(
        self, decisions: Sequence[Decision], replacing: Sequence[int], places: Sequence[int]
    ) -> Outcome | Refusal:
        """With the case of `places` as it is afterwards."""
        try:
            self._memory.record(*decisions, replacing=replacing)
        except Contradiction as error:
            said = "; ".join(map(str, error.in_the_way))
            words = f"That contradicts {several(len(error.in_the_way), 'decision')}: {said}."
            return Refusal(self._worded(words), [each.number for each in error.in_the_way if each.number])
        try:
            return self._outcome(places)
        except OnefoldError:  # a typed value that its column cannot hold
            if any(each.kind == "value" for each in decisions):
                self._memory.undo()
            raise

    def undo(self, places: Sequence[int]) -> Outcome:
        """With the case of `places`, or if there are none, of the rows that it was about."""
        if not (undone := self._memory.undo()):
            raise OnefoldError("There is nothing to undo.")
        said = [self._worded(each.unsigned()) for each in undone.removed or undone.restored]
        words = f"{'Taken back' if undone.removed else 'Stands again'}: {listed(said, 2)}."
        return self._outcome(places or self._named_by([*undone.removed, *undone.restored][:3]), words)

    def take_in(self, path: Path, places: Sequence[int]) -> Outcome:
        try:
            count = import_decisions(self._memory, path)
        except Contradiction as error:
            raise OnefoldError(f"Nothing was imported. {self._worded(error)}") from None
        return self._outcome(places, f"Imported {several(count, 'new decision')} from {path.name}.")

    def give_out(self, path: Path) -> str:
        return f"Exported {several(export_decisions(self._memory, path), 'decision')} to {path.name}."

    def _outcome(self, places: Sequence[int], words: str = "") -> Outcome:
        standing = self._memory.decisions()
        return Outcome(self._case(places, standing), len(standing), words)

    def _case(self, places: Sequence[int], decisions: Sequence[Decision]) -> Case:
        if not places:
            return Case()
        part = self._parts.around(places, decisions)
        rows = self._step.labelled(part).collect()
        id_of = dict(zip(self._parts.places_of_rows(rows[ROW]), rows[self._ids], strict=True))
        ranks = {number: rank for rank, number in enumerate(dict.fromkeys(id_of[place] for place in places))}
        rank = pl.col(self._ids).replace_strict(ranks)
        rows = rows.filter(pl.col(self._ids).is_in(list(ranks))).sort(rank, ROW)
        shown = self._parts.places_of_rows(rows[ROW]).to_list()
        self._parts.note(shown)
        keys = dict(zip(shown, self._parts.keys.gather(shown), strict=True))
        names = dict(zip(shown, self._lists.names(shown), strict=True))
        cells = pl.DataFrame([as_text(rows[name]).fill_null("") for name in self._lists.columns])
        ours = set(keys.values())
        bearing = [each for each in part.decisions if not ours.isdisjoint((*each.keys, *each.others))]
        return Case(self._groups(rows, shown, cells), cells, keys, names, bearing)

    def _groups(self, rows: pl.DataFrame, places: Sequence[int], cells: pl.DataFrame) -> list[Group]:
        records, givers = self._golden.records(rows), self._golden.givers(rows)
        texts = {name: as_text(records[name]).fill_null("").to_list() for name in cells.columns}
        choices, groups = rows.get_column(CHOSEN + self._ids, default=None), []
        for number, cluster in enumerate(records[self._ids]):
            own = (rows[self._ids] == cluster).arg_true().to_list()
            chosen = json.loads((choices is not None and choices[own[0]]) or "{}")
            golden = {}
            for name, values in texts.items():
                giver = givers[name][number] if name in givers else None
                if name in chosen:
                    giver = next((row for row in own if cells[row, name] == values[number]), None)
                golden[name] = Survivor(values[number], None if giver is None else places[giver], name in chosen)
            groups.append(Group([places[row] for row in own], golden))
        return groups

    def _named_by(self, decisions: Sequence[Decision]) -> list[int]:
        """One row of each side comes first."""
        keys = [key for each in decisions for key in (each.keys[0], *each.others, *each.keys[1:])]
        return list(self._parts.places_of(keys).values())

    def _worded(self, said: object) -> str:
        """With rows' numbers in place of digests."""

        def number(key: re.Match[str]) -> str:
            return "".join(self._lists.names(list(self._parts.places_of([key[0]]).values()))) or "an absent row"

        return str(said) if self._step.key else re.sub(CONTENT_KEY, number, str(said))
