from collections.abc import Sequence
from typing import Any, Self

import polars as pl
from pydantic import Field, model_validator

from qkb.base import KnowledgeBase
from qkb.errors import OnefoldError
from transforms.combine._suggestions import amounts
from transforms.context import Context
from transforms.conversion import as_text
from transforms.settings import Columns, NewColumn
from transforms.step import Step, listed
from transforms.table import Table


class Unpivot(Step):
    """Turns columns into rows: one for each cell, with its heading and its value."""

    title = "Unpivot"
    keywords = "melt transpose long gather stack columns to rows reshape"

    columns: Columns = Field(
        default=[],
        title="Turn into rows",
        description="None chosen means all but those that are kept, new ones in tomorrow's file too.",
        json_schema_extra={"placeholder": "All other columns"},
    )
    keep: Columns = Field(
        default=[],
        title="Repeat on each row",
        description="None chosen means all but those that are turned into rows.",
        json_schema_extra={"placeholder": "All other columns"},
    )
    headings_into: NewColumn = Field(default="heading", title="Headings go to", description="A new column.")
    values_into: NewColumn = Field(default="value", title="Values go to", description="A new column.")
    skip_blanks: bool = Field(default=False, title="Leave out blank cells", description="They then give no row.")

    @model_validator(mode="after")
    def _can_be_done(self) -> Self:
        if not (self.columns or self.keep):
            raise ValueError("Choose the columns to turn into rows (columns), or those to repeat on each (keep).")
        if self.headings_into == self.values_into:
            raise ValueError("The headings and the values each need a column of their own.")
        return self

    @classmethod
    def starting_settings(cls, samples: Sequence[pl.DataFrame], knowledge: KnowledgeBase) -> dict[str, Any]:
        first, *others = samples[0].columns
        numbers = amounts(samples[0].select(others))
        return {"keep": [name for name in (first, *others) if name not in numbers] if numbers[1:] else [first]}

    def caption(self) -> str:
        return f"Turn {listed(self.columns) or f'all but {listed(self.keep)}'} into rows"

    def run(self, context: Context, tables: Sequence[Table]) -> Table:
        [table] = tables
        turned = list(dict.fromkeys(self.columns)) or [name for name in table.columns if name not in self.keep]
        kept = [*(dict.fromkeys(self.keep) or (name for name in table.columns if name not in turned)), *table.hidden]
        if not turned:
            raise OnefoldError("Every column is kept, so none is left to turn into rows.")
        table.select(*kept).refuse_existing(self.headings_into, self.values_into)
        same_type = len({table.schema[name] for name in turned}) == 1
        cells = [pl.col(name) if same_type else as_text(pl.col(name), table.schema[name]) for name in turned]
        headings, values = pl.Series(self.headings_into, turned), self.values_into

        def lengthened(batch: pl.DataFrame) -> pl.DataFrame:
            places = pl.int_range(batch.height * len(cells), eager=True)
            rows, columns = places // len(cells), places % len(cells)
            stacked = pl.concat(batch.select(cells).get_columns(), rechunk=True).alias(values)
            return batch[kept][rows].with_columns(headings[columns], stacked[columns * batch.height + rows])

        long = table.map(lengthened)
        long = long.filter(long.filled(values).is_not_null()) if self.skip_blanks else long
        readings = {table.readings[name] for name in turned if name in table.readings}
        shared = readings.pop() if len(readings) == 1 and all(name in table.readings for name in turned) else None
        return long.order().with_readings({self.headings_into: None, values: shared})
