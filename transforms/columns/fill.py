from collections.abc import Sequence
from functools import partial
from typing import Any, Literal, Self

import polars as pl
from pydantic import ConfigDict, Field, model_validator

from qkb.base import KnowledgeBase
from qkb.readings import holds_value
from transforms.context import Context
from transforms.conversion import as_text
from transforms.expressions.operands import Computed, Given
from transforms.settings import Column, Columns
from transforms.step import Reach, Step, listed
from transforms.summaries import summarized
from transforms.table import HIDDEN, ROW, Table

_WAYS = {
    "value": "A value", "above": "The value above", "below": "The value below", "column": "Another column",
    "average": "The average", "median": "The median", "most_common": "The most common value",
}  # fmt: skip
_FILLER, _STRETCH = f"{HIDDEN}filler ", f"{HIDDEN}stretch"
_ROWS_PER_STRETCH = 1 << 16


class Fill(Step):
    """Fills blank cells."""

    title = "Fill blanks"
    keywords = "missing null empty default impute down up forward coalesce"
    model_config = ConfigDict(coerce_numbers_to_str=True)

    columns: Columns = Field(min_length=1, title="Columns", description="Whose blanks are filled.")
    using: Literal["value", "above", "below", "column", "average", "median", "most_common"] = Field(
        default="value",
        title="Fill with",
        description="Where the value comes from.",
        json_schema_extra={"labels": {**_WAYS}},
    )
    value: str = Field(
        default="",
        title="Value",
        description="What each blank becomes.",
        json_schema_extra={"when": {"using": ["value"]}},
    )
    source: Column | None = Field(
        default=None,
        title="Column",
        description="Its value in the same row.",
        json_schema_extra={"when": {"using": ["column"]}},
    )
    by: Columns = Field(
        default=[],
        title="Within each",
        description="Only rows that agree in these columns give each other values.",
        json_schema_extra={
            "placeholder": "The whole table",
            "when": {"using": ["above", "below", "average", "median", "most_common"]},
        },
    )
    stand_ins: bool = Field(
        default=False, title="Fill stand-ins too", description="Such as n/a, null, unknown or a dash."
    )

    @model_validator(mode="after")
    def _has_filler(self) -> Self:
        if (self.using == "value" and not self.value) or (self.using == "column" and not self.source):
            raise ValueError('Fill in "Value".' if self.using == "value" else 'Fill in "Column" (source).')
        return self

    @property
    def reach(self) -> Reach:
        return "rows" if self.using in ("value", "column") else "table"

    @classmethod
    def starting_settings(cls, samples: Sequence[pl.DataFrame], knowledge: KnowledgeBase) -> dict[str, Any]:
        gappy = [column.name for column in samples[0] if 0 < column.null_count() < len(column)]
        return {"columns": gappy[:1]} if gappy else {}

    def caption(self) -> str:
        filler = {"value": f'"{self.value}"', "column": self.source}.get(self.using) or _WAYS[self.using].lower()
        return f"Fill blanks in {listed(self.columns)} with {filler}"

    def run(self, context: Context, tables: Sequence[Table]) -> Table:
        [table] = tables
        known = {column: self._known(table, column) for column in self.columns}
        both = self._with_fillers(table, known)
        filled = []
        for column, value in known.items():
            own, filler = pl.col(column), pl.col(_FILLER + column)
            types = table.schema[column], both.schema[_FILLER + column]
            if types[0] != types[1] and not all(dtype.is_numeric() for dtype in types):
                own, filler = as_text(own, types[0]), as_text(filler, types[1])
                if types[1].is_numeric() and table.reading(column).decimal == ",":
                    filler = filler.str.replace(".", ",", literal=True)
            filled.append(pl.when(value.is_null() & filler.is_not_null()).then(filler).otherwise(own).alias(column))
        return both.with_columns(*filled).select(*table.schema)

    def _known(self, table: Table, column: str) -> pl.Expr:
        if self.stand_ins and table.schema[column] == pl.String:
            return pl.when(holds_value(pl.col(column))).then(column)
        return table.filled(column).fill_nan(None) if table.schema[column].is_float() else table.filled(column)

    def _with_fillers(self, table: Table, known: dict[str, pl.Expr]) -> Table:
        if self.using == "value":
            return table.with_columns(**{_FILLER + column: self._given(table, column) for column in known})
        if self.using == "column":
            return table.with_columns(**{_FILLER + column: table.filled(self.source or "") for column in known})
        keys = {f"{HIDDEN}key{place}": table.filled(column) for place, column in enumerate(self.by)}
        fillers = {_FILLER + column: value for column, value in known.items()}
        if self.using in ("above", "below"):
            rows, down = table.with_columns(**keys, **fillers), self.using == "above"
            if keys:
                return rows.per_group(list(keys), partial(_spread, columns=list(fillers), down=down, keys=list(keys)))
            return _spread_over_all(rows, list(fillers), down)
        cleared = table.with_columns(**keys).with_columns(**known)
        figures = summarized(cleared, list(keys), {_FILLER + column: (self.using, column) for column in known})
        if not table.count():
            return table.with_columns(**{name: pl.lit(None, figures.schema[name]) for name in fillers})
        return table.with_columns(**keys).join(figures.drop(ROW), list(keys), "left" if keys else "cross")

    def _given(self, table: Table, column: str) -> pl.Expr:
        """A column of numbers or dates stays one, if the value is of its kind."""
        given, kind = Given(self.value), Computed(table, pl.col(column)).kind
        if given.value(kind) is None:
            return given.to("text")
        return given.to(kind).cast(table.schema[column]) if kind == "date" else given.to(kind)


def _spread(batch: pl.DataFrame, columns: Sequence[str], down: bool, keys: Sequence[str] = ()) -> pl.DataFrame:
    filled = pl.col(columns).fill_null(strategy="forward" if down else "backward")
    return batch.sort(ROW).with_columns(filled.over(keys) if keys else filled)


def _spread_over_all(table: Table, columns: Sequence[str], down: bool) -> Table:
    """Each stretch of rows is filled by itself, and its first blanks from what the stretches before it end with."""
    rows = table.with_columns((pl.col(ROW) // _ROWS_PER_STRETCH).alias(_STRETCH))
    values = pl.col(columns).drop_nulls()
    edge = values.last() if down else values.first()
    edges = rows.select(ROW, _STRETCH, *columns).per_group(
        [_STRETCH], lambda batch: batch.sort(ROW).group_by(_STRETCH).agg(edge, pl.min(ROW))
    )
    carried = _spread(edges.collect(), columns, down).with_columns(pl.col(columns).shift(1 if down else -1))

    def filled(batch: pl.DataFrame) -> pl.DataFrame:
        batch = _spread(batch, columns, down, [_STRETCH])
        before = carried[carried[_STRETCH].search_sorted(batch[_STRETCH])]
        return batch.with_columns(batch[column].fill_null(before[column]) for column in columns)

    return rows.per_group([_STRETCH], filled)
