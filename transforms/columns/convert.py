from collections.abc import Sequence
from typing import Any, Literal

import polars as pl
from pydantic import Field

from qkb.base import KnowledgeBase
from qkb.definition import DateOrder
from qkb.numbers import DecimalMark
from qkb.readings import Reading, holds_value, likely_kind, settle
from transforms.context import Context
from transforms.conversion import TYPE_NAMES, ColumnType, converted
from transforms.settings import Column
from transforms.step import OUT, Step, listed
from transforms.table import HIDDEN, Table

REJECTED = "rejected"


class Convert(Step):
    """Turns columns into numbers, dates, flags or text."""

    title = "Convert type"
    keywords = "cast change data type number integer date boolean text"

    columns: dict[Column, ColumnType] = Field(
        min_length=1,
        title="Columns",
        description="Each with its type. Stand-ins such as n/a become blank.",
        json_schema_extra={"labels": {**TYPE_NAMES}},
    )
    unfit: Literal["stop", "blank", "reject"] = Field(
        default="stop",
        title="A value that does not fit",
        description='Stops the run with its row, becomes blank, or sends its row to the output "rejected".',
        json_schema_extra={
            "labels": {"stop": "Stops the run", "blank": "Becomes blank", "reject": "Sends its row to rejected"}
        },
    )
    decimal: DecimalMark | None = Field(
        default=None,
        title="Decimal mark",
        description="For all these columns.",
        json_schema_extra={"advanced": True, "placeholder": "As each column is read"},
    )
    date_order: DateOrder | None = Field(
        default=None,
        title="Date order",
        description="For all these columns.",
        json_schema_extra={"advanced": True, "placeholder": "As each column is read"},
    )

    @property
    def ports(self) -> tuple[str, ...]:
        return (OUT, REJECTED) if self.unfit == "reject" else (OUT,)

    @classmethod
    def starting_settings(cls, samples: Sequence[pl.DataFrame], knowledge: KnowledgeBase) -> dict[str, Any]:
        types = {column.name: _lossless_type(column) for column in samples[0] if column.dtype == pl.String}
        return {"columns": found} if (found := {name: to for name, to in types.items() if to}) else {}

    def caption(self) -> str:
        return listed([f"{column} to {TYPE_NAMES[to].lower()}" for column, to in self.columns.items()], most=2)

    def run(self, context: Context, tables: Sequence[Table]) -> dict[str, Table]:
        [table] = tables
        given = self.model_dump(include={"decimal", "date_order"}, exclude_none=True)
        read = table.with_readings({c: table.readings.get(c, Reading()).model_copy(update=given) for c in self.columns})
        new = {
            HIDDEN + column: converted(read, column, to, self.unfit != "stop") for column, to in self.columns.items()
        }
        both = table.with_columns(**new)
        lost = {c: holds_value(pl.col(c).cast(pl.String)) & pl.col(HIDDEN + c).is_null() for c in self.columns}
        outputs = {}
        if self.unfit == "reject":
            unfit = pl.any_horizontal(lost.values())
            both, outputs[REJECTED] = both.filter(~unfit), both.filter(unfit).drop(*new)
        for column, count in both.totals(lost if self.unfit == "blank" else {}).items():
            if count:
                context.warn(f'{count:,} value{"s" * (count > 1)} in "{column}" did not fit, and became blank.')
        result = both.with_columns(*(pl.col(HIDDEN + column).alias(column) for column in self.columns)).drop(*new)
        texts = {column: Reading(kind="text") for column, to in self.columns.items() if to == "text"}
        return {OUT: result.with_readings(texts), **outputs}


def _lossless_type(sample: pl.Series) -> ColumnType | None:
    if likely_kind(sample) == "text":
        return None
    frame = sample.to_frame()
    reading = settle(sample.name, Reading(), sample, lambda tests: frame.select(**tests).sum().row(0, named=True))
    if not reading.lossless:
        return None
    if reading.kind == "number":
        return "integer" if reading.whole else "number"
    return "date" if reading.whole else "datetime"
