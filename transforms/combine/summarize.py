from collections.abc import Sequence
from typing import Any, Self

import polars as pl
from pydantic import Field, model_validator

from qkb.base import KnowledgeBase
from transforms.combine._suggestions import categories
from transforms.context import Context
from transforms.settings import Column, Columns, NewColumn, Settings
from transforms.step import Reach, Step, listed
from transforms.summaries import FIGURE_NAMES, Figure, summarized
from transforms.table import ROW, Table


class Measure(Settings):
    """A figure for each group"""

    figure: Figure = Field(
        default="count",
        title="Figure",
        description="Blanks are left out.",
        json_schema_extra={"labels": {**FIGURE_NAMES}},
    )
    column: Column | None = Field(
        default=None,
        title="Of",
        description="Without a column, rows are counted.",
        json_schema_extra={"placeholder": "Rows"},
    )
    into: NewColumn | None = Field(
        default=None,
        title="Called",
        description="The new column's name.",
        json_schema_extra={"placeholder": "Automatic"},
    )

    @model_validator(mode="after")
    def _has_column(self) -> Self:
        if self.column is None and self.figure != "count":
            raise ValueError(f"Choose the column to take the {FIGURE_NAMES[self.figure].lower()} of.")
        return self

    @property
    def name(self) -> str:
        return self.into or (f"{self.figure}_{self.column}" if self.column else "count")


class Summarize(Step):
    """Gives one row for each group, with counts, sums and other figures."""

    title = "Summarize"
    keywords = "group by aggregate total count sum average mean median minimum maximum"

    by: Columns = Field(
        default=[],
        title="Group by",
        description="Rows that agree in these columns make a group.",
        json_schema_extra={"placeholder": "The whole table"},
    )
    figures: list[Measure] = Field(
        default=[Measure()],
        title="Figures",
        description="Each becomes a column.",
        json_schema_extra={"item": "figure"},
    )

    @model_validator(mode="after")
    def _names_differ(self) -> Self:
        names = [*self.by, *(measure.name for measure in self.figures)]
        if not names:
            raise ValueError("Add a figure, or a column to group by.")
        if twice := next((name for name in names if names.count(name) > 1), None):
            raise ValueError(f'Two columns would be called "{twice}". Give the figure another name (into).')
        return self

    @property
    def reach(self) -> Reach:
        return "table"

    @classmethod
    def starting_settings(cls, samples: Sequence[pl.DataFrame], knowledge: KnowledgeBase) -> dict[str, Any]:
        return {"by": found[:1]} if (found := categories(samples[0])) else {}

    def caption(self) -> str:
        figures = listed([measure.name for measure in self.figures]) or "One row"
        return f"{figures} for {f'each {listed(self.by)}' if self.by else 'all rows'}"

    def run(self, context: Context, tables: Sequence[Table]) -> Table:
        [table] = tables
        summary = summarized(table, self.by, {each.name: (each.figure, each.column) for each in self.figures})
        if self.by or table.count() or context.mode == "check":
            return summary
        counts = [each.name for each in self.figures if each.figure in ("count", "distinct")]
        return context.table(summary.collect().clear(1).with_columns(pl.col(ROW, *counts).fill_null(0)))
