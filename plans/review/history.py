"""Follows a cell of a preview back through the previews before it, to where it was read."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import polars as pl

from plans.model import Plan, Wire
from plans.preview.changes import as_text
from plans.steps import build, with_columns_found
from transforms.context import Context
from transforms.data._place import short_name
from transforms.data.read import Read
from transforms.duplicates.survive import Survive
from transforms.formats.files import is_pattern
from transforms.profiling.wording import several
from transforms.settings import ColumnOf
from transforms.step import Step, listed
from transforms.table import ORIGIN, ROW, ROWS_PER_SOURCE, Table


@dataclass(frozen=True)
class Moment:
    """The cell as it left one step."""

    step: str
    column: str | None  # none before the step that made it of several columns: then only its row is followed
    value: str
    event: str  # what the step did to it, if anything


class _Cell(NamedTuple):
    wire: Wire
    place: int
    column: str | None


def places_in(context: Context, tables: Sequence[Table], places: Sequence[int]) -> list[int]:
    """For rows of the first table, the places of the rows of the second that they came from."""
    later, earlier = (table.collect()[ORIGIN] for table in tables)
    found = (earlier.index_of(origin) for origin in later.gather(list(places)).drop_nulls())
    return [place for place in found if place is not None]


def history(
    context: Context, tables: Sequence[Table], plan: Plan, wires: Sequence[Wire], place: int, column: str
) -> list[Moment]:
    """Of a cell of the first of the wires, whose tables are given. The earliest moment comes first."""
    tracer, moments = _Tracer(context, plan, dict(zip(wires, tables, strict=True))), []
    cell: _Cell | None = _Cell(wires[0], place, column)
    while cell:
        event, earlier = tracer.step_back(cell)
        moments.append(Moment(cell.wire.step, cell.column, tracer.text(cell), event))
        cell = earlier
    return moments[::-1]


@dataclass(frozen=True)
class _Tracer:
    context: Context
    plan: Plan
    tables: Mapping[Wire, Table]

    def text(self, cell: _Cell) -> str:
        return as_text(self._row(cell)[cell.column])[0] or "" if cell.column else ""

    def step_back(self, cell: _Cell) -> tuple[str, _Cell | None]:
        """What the step did, and the cell that it did it to."""
        node = self.plan.nodes[cell.wire.step]
        step = None
        if not node.bypass:
            columns = [self.tables[wire].columns for wire in node.inputs]
            step = with_columns_found(build(node, self.context.params), columns)
        if not node.inputs:
            return self._read(cell, step), None
        if isinstance(step, Survive) and (survived := self._survived(cell, step)):
            return survived
        if not (row := self._source_row(cell)):
            return "Made from several rows, or from none", None
        if cell.column is None:
            return "", row
        had, has = self.tables[row.wire].columns, self.tables[cell.wire].columns
        if cell.column in had:
            same = row._replace(column=cell.column)
            return "Changed" * (self.text(same) != self.text(cell)), same
        if node.type in ("join", "fuzzy_lookup") and (partner := self._partner(cell, row)):
            return f"Brought in from {partner.wire.step}", partner
        if node.type in ("append", "cluster") and not self.text(cell) and len(node.inputs) > 1:
            return f"Blank in the rows of {row.wire.step}", row
        gone = [row._replace(column=name) for name in had if name not in has]
        named = [value for role, value in step.mentions() if isinstance(role, ColumnOf)] if step else []
        gone.sort(key=lambda each: each.column not in named)
        if renamed := next((each for each in gone if self.text(each) == self.text(cell)), None):
            return f"Moved from the column {renamed.column}", renamed
        used = [name for name in dict.fromkeys(named) if name in had]
        if len(used) == 1 and node.type != "cluster":
            return f"Made from {used[0]}", row._replace(column=used[0])
        return f"Made from {listed(used, 4)}" if used else "Made by this step", row

    def _row(self, cell: _Cell) -> pl.DataFrame:
        return self.tables[cell.wire].collect().slice(cell.place, 1)

    def _read(self, cell: _Cell, step: Step | None) -> str:
        row = self._row(cell)
        if row[ORIGIN][0] is None:
            return "Could not be read"
        number = row[ORIGIN][0] % ROWS_PER_SOURCE + 1
        if not isinstance(step, Read):
            return f"Row {number:,} of what was pasted"
        name = short_name(step.path or step.url or "")
        if step.path and is_pattern(step.path):
            files = self.tables[cell.wire].collect()[step.file_column or "file"]
            name = files[cell.place]
            number = cell.place - (files.index_of(name) or 0) + 1
        part = step.table or "a query" if step.url else step.sheet
        return f"Row {number:,} of {f'{part} in ' if part else ''}{name}"

    def _source_row(self, cell: _Cell) -> _Cell | None:
        """Of the rows with its origin, the one that is most like it."""
        row = self._row(cell)
        for wire in self.plan.nodes[cell.wire.step].inputs if row[ORIGIN][0] is not None else ():
            frame = self.tables[wire].collect()
            if len(places := (frame[ORIGIN] == row[ORIGIN][0]).arg_true()):
                shared = {name: name for name in (*self.tables[wire].columns, ROW) if name in row.columns}
                return _Cell(wire, _likest(frame, places, row, shared), None)
        return None

    def _partner(self, cell: _Cell, left: _Cell) -> _Cell | None:
        """The row of the second input that was put beside this one. It is known only by its values."""
        wire, row = self.plan.nodes[cell.wire.step].inputs[1], self._row(cell)
        frame, had = self.tables[wire].collect(), self.tables[left.wire].columns
        theirs = self.tables[wire].columns
        new = [name for name in self.tables[cell.wire].columns if name not in had]
        names = {name: name for name in theirs if name in new}
        clashing = sorted((name for name in theirs if name in had), key=len)
        names |= {name: old for old in clashing for name in new if name not in theirs and old in name}
        if left.wire == wire or cell.column not in names or not any(as_text(row[name])[0] for name in names):
            return None
        names |= {name: name for name in clashing if name not in names.values()}  # the keys
        return _Cell(wire, _likest(frame, pl.int_range(frame.height, eager=True), row, names), names[cell.column])

    def _survived(self, cell: _Cell, step: Survive) -> tuple[str, _Cell] | None:
        """The member that gave the value, where there were several."""
        [wire], row, column = self.plan.nodes[cell.wire.step].inputs, self._row(cell), cell.column
        table = self.tables[wire]
        if column is None or column in step.by or column not in table.columns:
            return None
        frame = table.collect()
        same = pl.all_horizontal(table.filled(by) == pl.lit(row[by]).first() for by in step.by)
        places = frame.select(same).to_series().arg_true()
        if len(places) < 2 or (step.keep_members and not row[step.flag][0]):
            return None
        rules, members = step.survivorship(table, self.context.knowledge), frame[places]
        ranked, rows = rules.members(members), several(len(places), "row")
        picks = rules.picks(members, ranked)
        giver = _Cell(wire, places[int(picks.get(column, ranked.masters)[0])], column)
        if self.text(giver) == self.text(cell):
            return f"Survived, out of {rows}", giver
        holder = as_text(members[column]).index_of(self.text(cell))
        if column not in picks:
            return f"Combined from {rows}. This follows the preferred one", giver
        return (
            ("Typed in review", giver) if holder is None else ("Picked in review", giver._replace(place=places[holder]))
        )


def _likest(frame: pl.DataFrame, places: pl.Series, row: pl.DataFrame, names: Mapping[str, str]) -> int:
    """Narrows the places down by each of the row's values, under its name in the frame, while any are left."""
    for ours, theirs in names.items():
        if len(places) > 1:
            agreeing = places.filter(as_text(frame[theirs].gather(places)).eq_missing(as_text(row[ours])[0]))
            places = agreeing if len(agreeing) else places
    return int(places[0])
