"""Sorts, filters and searches a table for the eye alone: no plan and no result changes."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal, NamedTuple

import polars as pl

from plans.preview.cache import Stored
from plans.preview.changes import PLACE_BEFORE, as_text, changed
from plans.preview.summaries import contents, invalid, ordered_by
from qkb.base import KnowledgeBase
from qkb.readings import is_blank
from transforms.context import Context
from transforms.table import ROW, Table

Test = Literal["is", "is not", "contains", "is blank", "is not blank", "is invalid"]


class Condition(NamedTuple):
    column: str
    test: Test
    value: str = ""

    def __str__(self) -> str:
        return f'{self.column} {self.test} "{self.value[:30]}"' if self.value else f"{self.column} {self.test}"


@dataclass(frozen=True)
class View:
    find: str = ""
    conditions: tuple[Condition, ...] = ()
    sort: str = ""
    descending: bool = False
    together: str = ""  # a column of cluster ids: members are shown side by side, in bands
    changed_only: bool = False

    def within(self, columns: Sequence[str]) -> "View":
        """Without what names other columns."""
        return replace(
            self,
            conditions=tuple(condition for condition in self.conditions if condition.column in columns),
            sort=self.sort if self.sort in columns else "",
            together=self.together if self.together in columns else "",
        )


class Arrangement(NamedTuple):
    places: pl.Series  # in the table, of the rows to show
    bands: pl.Series | None  # whether each of them is shaded


def arrange_preview(context: Context, tables: Sequence[Table], view: View, stored: Stored) -> Arrangement:
    return arrange(tables[0], view, context.knowledge, _changed_rows(stored) if view.changed_only else None)


def export(context: Context, tables: Sequence[Table], view: View, stored: Stored, target: Path) -> int:
    """Writes the rows on view, just as a write step would. Gives their number."""
    from plans.staging import commit, staging_folder
    from transforms.data.write import Write

    places = arrange_preview(context, tables, view, stored).places
    rows = tables[0].map(lambda frame: frame[places].with_columns(pl.int_range(len(places)).alias(ROW)))
    with staging_folder() as scratch:
        writing = replace(context, mode="run", scratch=scratch, effects=[], input_names=[context.name])
        Write(path=str(target)).run(writing, [rows])
        commit(writing.effects)
    return len(places)


def arrange(table: Table, view: View, knowledge: KnowledgeBase, only: pl.Series | None = None) -> Arrangement:
    frame = table.collect()
    tests = [pl.lit(_holds(table, condition, knowledge)) for condition in view.conditions]
    if view.find:
        found = (pl.lit(as_text(frame[name])).str.contains(_pattern(view.find)) for name in table.columns)
        tests.append(pl.any_horizontal(found))
    if only is not None:
        tests.append(pl.lit(only))
    keys = {"place": pl.int_range(pl.len(), dtype=pl.UInt32), "shown": pl.all_horizontal(pl.lit(True), *tests)}
    if view.sort:
        key = ordered_by(table, view.sort) if not frame.schema[view.sort].is_nested() else pl.lit(0)
        keys["key"] = key.str.to_lowercase() if frame.head(0).select(key).dtypes == [pl.String] else key
    if view.together:
        keys["cluster"] = table.filled(view.together)
    rows = frame.with_columns(**keys).select(*keys).filter("shown")
    if view.sort:
        rows = rows.sort("key", descending=view.descending, nulls_last=True, maintain_order=True)
    if not view.together:
        return Arrangement(rows["place"], None)
    rank, cluster = pl.col("rank"), pl.col("cluster")
    first = pl.when(cluster.is_null()).then(rank).otherwise(rank.min().over(cluster))
    alone = pl.lit(False) if view.sort else cluster.is_null() | cluster.is_unique()
    rows = rows.with_row_index("rank").with_columns(first=first, alone=alone).sort("alone", "first", "rank")
    return Arrangement(rows["place"], rows["first"].rle_id() % 2 == 1)


def _pattern(text: str) -> str:
    return "(?i)" + re.sub(r"[\\.+*?()|\[\]{}^$]", r"\\\g<0>", text)


def _holds(table: Table, condition: Condition, knowledge: KnowledgeBase) -> pl.Series:
    name, test, value = condition
    if test == "is invalid":
        return invalid(table, name, contents(table, knowledge).get(name, "text"), knowledge)
    text = pl.lit(as_text(table.collect()[name]))
    tests = {
        "is": text == value,
        "is not": text.ne_missing(value),
        "contains": text.str.contains(_pattern(value)),
        "is blank": is_blank(text),
        "is not blank": ~is_blank(text),
    }
    return pl.select(tests[test]).to_series()


def _changed_rows(stored: Stored) -> pl.Series:
    frame = stored.frame()
    rows = pl.repeat(False, frame.height, eager=True)
    if stored.before:
        before, places = stored.before.frame(), frame.get_column(PLACE_BEFORE, default=None)
        for name in stored.changes:
            rows |= changed(before, frame, places, name)
    return rows
