from collections.abc import Sequence
from typing import Any, Literal

import polars as pl
from pydantic import Field

from qkb.base import KnowledgeBase
from qkb.errors import OnefoldError
from qkb.text import patch
from transforms.combine._suggestions import amounts, categories
from transforms.context import Context
from transforms.conversion import as_text
from transforms.formats.limits import MOST_COLUMNS
from transforms.headings import guarded
from transforms.settings import Column, Columns
from transforms.step import Reach, Step, listed
from transforms.summaries import FIGURE_NAMES, Figure, summarized
from transforms.table import HIDDEN, ROW, Table

_HEADING, _CELL, _VALUES, _ALL = (f"{HIDDEN}{name}" for name in ("heading", "cell", "values", "one"))


class Pivot(Step):
    """Turns a column's values into columns of their own.

    The new columns come in the order in which their headings first appear.
    """

    title = "Pivot"
    keywords = "cross tab crosstab wide spread transpose rows to columns reshape"

    by: Columns = Field(
        default=[],
        title="A row for each",
        description="Rows that agree in these columns become one. None chosen means all the other columns.",
        json_schema_extra={"placeholder": "All other columns"},
    )
    headings: Column = Field(title="A column for each", description="Each of its values becomes a heading.")
    values: Column | None = Field(
        default=None,
        title="Cells from",
        description="The column that fills the cells. Without one, rows are counted.",
        json_schema_extra={"placeholder": "The count of rows"},
    )
    figure: Literal["single"] | Figure = Field(
        default="single",
        title="Several values for a cell",
        description="What a cell gets where several rows belong to it.",
        json_schema_extra={"labels": {"single": "Stop the run", **FIGURE_NAMES}},
    )

    @property
    def reach(self) -> Reach:
        return "table"

    @property
    def knows_columns(self) -> bool:
        return False

    @classmethod
    def starting_settings(cls, samples: Sequence[pl.DataFrame], knowledge: KnowledgeBase) -> dict[str, Any]:
        groups, numbers = categories(samples[0]), amounts(samples[0])
        cells = {"values": numbers[-1], "figure": "sum"} if numbers else {}
        return {"headings": groups[0], "by": groups[1:2], **cells} if groups else {}

    def caption(self) -> str:
        return f"A column for each {self.headings}" + (f", a row for each {listed(self.by)}" if self.by else "")

    def run(self, context: Context, tables: Sequence[Table]) -> Table:
        [table] = tables
        by = list(dict.fromkeys(self.by)) or [
            name for name in table.columns if name not in (self.headings, self.values)
        ]
        heading = as_text(pl.col(self.headings), table.schema[self.headings])
        table = table.with_columns(heading.map_batches(_headings, pl.String, is_elementwise=True).alias(_HEADING))
        cells = self._cells(table, by).with_columns(pl.lit(True).alias(_ALL))
        found = self._names(cells, by)
        names, renamed = list(map(guarded, found)), {name: guarded(name) for name in found if guarded(name) != name}
        keys, counts = by or [_ALL], self.values is None or self.figure in ("count", "distinct")

        def spread(batch: pl.DataFrame) -> pl.DataFrame:
            placed = batch.with_columns(pl.min(ROW).over(keys))
            wide = placed.with_columns(pl.col(_HEADING).replace(renamed)).pivot(
                _HEADING, names, index=[*by, ROW], values=_CELL
            )
            return wide.with_columns(pl.exclude(*by, ROW).fill_null(0)) if counts else wide

        return cells.per_group(keys, spread).with_readings(dict.fromkeys(names, cells.readings.get(_CELL)))

    def _names(self, table: Table, by: Sequence[str]) -> list[str]:
        found = summarized(table, [_HEADING], {})
        if found.count() + len(by) > MOST_COLUMNS:
            raise OnefoldError(
                f'"{self.headings}" has {found.count():,} different values, and the limit is {MOST_COLUMNS:,} columns. '
                "Choose a column with fewer."
            )
        names: list[str] = found.collect()[_HEADING].to_list()
        for name in set(names) & set(by):
            raise OnefoldError(f'"{name}" is both a column and a value of "{self.headings}". Rename the column first.')
        return names

    def _cells(self, table: Table, by: Sequence[str]) -> Table:
        if self.figure != "single" or self.values is None:
            figure = "count" if self.figure == "single" or self.values is None else self.figure
            return summarized(table, [*by, _HEADING], {_CELL: (figure, self.values)})
        cells = summarized(table, [*by, _HEADING], {_CELL: ("first", self.values), _VALUES: ("distinct", self.values)})
        for row in cells.filter(pl.col(_VALUES) > 1).head(1).iter_rows(named=True):
            place = ", ".join(str(row[name] or "(blank)") for name in (*by[:3], _HEADING))
            raise OnefoldError(
                f'"{self.values}" has {row[_VALUES]} different values for one cell ({place}). '
                'Under "Several values for a cell" (figure), choose what it gets, such as their sum.'
            )
        return cells


def _headings(values: pl.Series) -> pl.Series:
    def tidied(odd: pl.Series) -> pl.Series:
        return odd.str.strip_chars().replace("", None).str.strip_prefix(HIDDEN).fill_null("(blank)")

    return patch(values, ~values.str.contains(r"^[^\s_](?:.*\S)?$").fill_null(False), tidied)
