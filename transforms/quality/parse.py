from collections.abc import Sequence

import polars as pl

from qkb.base import DEFINITION_NAMES
from qkb.errors import OnefoldError
from qkb.readings import Reading
from transforms.context import Context
from transforms.quality._column_step import ColumnStep
from transforms.quality._hints import Locale, fit
from transforms.table import Table


class Parse(Locale, ColumnStep):
    """Splits a name, an address or another value into its parts, a column for each."""

    title = "Parse"
    keywords = "split parts first last name address tokens"

    def caption(self) -> str:
        return f"Split {self.column} into its parts"

    def run(self, context: Context, tables: Sequence[Table]) -> Table:
        [table] = tables
        names = {part: f"{self.column}_{part}" for part in context.knowledge[self.definition].parts}
        if not names:
            others = ", ".join(name for name in DEFINITION_NAMES if context.knowledge[name].parts)
            raise OnefoldError(f'A value of the kind "{self.definition}" has no parts. These kinds do: {others}.')
        table.refuse_existing(*names.values())
        fitted = fit(context, table, self.column, self.definition, self)
        table = table.map(lambda batch: batch.hstack(fitted.apply(batch, fitted.definition.parse).rename(names)))
        unread = pl.all_horizontal(pl.col(name).is_null() for name in names.values())
        if count := table.totals({"unread": unread & table.filled(self.column).is_not_null()})["unread"]:
            context.note(f'{count:,} of the values of "{self.column}" could not be read, and have no parts.')
        context.report.found["unreadable"] = {self.column: count}
        return table.with_readings(dict.fromkeys(names.values(), Reading(kind="text")))
