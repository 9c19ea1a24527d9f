from collections.abc import Sequence

import polars as pl
from pydantic import Field

from qkb.definition import DEFAULT_SENSITIVITY, Hints
from qkb.readings import Reading
from transforms.context import Context
from transforms.quality._column_step import ColumnStep
from transforms.quality._hints import Locale, fit
from transforms.settings import NewColumn, Sensitivity, Settings
from transforms.table import Table


class _Code(Settings):
    sensitivity: Sensitivity = Field(
        default=DEFAULT_SENSITIVITY,
        title="Sensitivity",
        description="At 95 only formatting is ignored. The lower it is, the more values share a code.",
    )
    into: NewColumn | None = Field(
        default=None, title="New column", description="Its name. If blank, the column's name with _code after it."
    )


class Matchcode(Locale, _Code, ColumnStep):
    """Gives values that mean the same one code, however they are spelt.

    Blanks and placeholders get no code.
    """

    title = "Match code"
    keywords = "matchcode key phonetic soundex fuzzy fingerprint sensitivity"

    def caption(self) -> str:
        return f"Code {self.column} at sensitivity {self.sensitivity}"

    def run(self, context: Context, tables: Sequence[Table]) -> Table:
        [table] = tables
        into, sensitivity = self.into or f"{self.column}_code", self.sensitivity
        table.refuse_existing(into)
        fitted = fit(context, table, self.column, self.definition, self)

        def code(values: pl.Series, hints: Hints) -> pl.Series:
            return fitted.definition.code(values, sensitivity, hints)

        coded = table.map(lambda batch: batch.with_columns(fitted.apply(batch, code).alias(into)))
        return coded.with_readings({into: Reading(kind="text", content="text")})
