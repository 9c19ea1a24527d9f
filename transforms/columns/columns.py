from collections.abc import Sequence

from pydantic import Field

from qkb.errors import OnefoldError
from qkb.readings import Reading
from transforms.context import Context
from transforms.conversion import ColumnType, converted, formatted, reading_of
from transforms.settings import Column, Columns, Name, NewColumn
from transforms.step import Step, listed
from transforms.table import Table


class ManageColumns(Step):
    """Keeps, drops, orders, renames, types and formats columns.

    Every setting names a column as the input has it.
    """

    title = "Manage columns"
    keywords = "select keep drop remove order reorder rename type format tidy"

    keep: Columns = Field(default=[], title="Keep", description="Only these, in this order. None chosen keeps all.")
    drop: Columns = Field(default=[], title="Drop", description="Columns to leave out.")
    order: Columns = Field(default=[], title="Put first", description="These come first, in this order.")
    rename: dict[Column, NewColumn] = Field(default={}, title="Rename", description="Each with its new name.")
    types: dict[Column, ColumnType] = Field(
        json_schema_extra={"labels": {"integer": "Whole number", "datetime": "Date and time", "flag": "True or false"}},
        default={},
        title="Type",
        description="A value that does not fit its type stops the run.",
    )
    formats: dict[Column, Name] = Field(
        default={},
        title="Format",
        description="Writes numbers or dates as text, by a pattern such as 0.00, #,##0, 00000, DD/MM/YYYY or "
        "D MMM YYYY HH:mm:ss.",
    )

    def caption(self) -> str:
        changes = {"keep": self.keep, "drop": self.drop, "lead with": self.order, "rename": self.rename}
        changes |= {"type": self.types, "format": self.formats}
        caption = "; ".join(f"{verb} {listed(list(names))}" for verb, names in changes.items() if names)
        return caption[:1].upper() + caption[1:] or "Keep all columns"

    def run(self, context: Context, tables: Sequence[Table]) -> Table:
        [table] = tables
        chosen = dict.fromkeys([*self.order, *(self.keep or table.columns)])
        kept = [column for column in chosen if column not in self.drop]
        if not kept:
            raise OnefoldError("No column would be left. Keep at least one.")
        table = table.select(*kept, *table.hidden)
        types = {column: to for column, to in self.types.items() if column in kept}
        table = table.with_columns(*(converted(table, column, to).alias(column) for column, to in types.items()))
        table = table.with_readings({column: Reading(kind="text") for column, to in types.items() if to == "text"})
        formats = {column: pattern for column, pattern in self.formats.items() if column in kept}
        table = table.with_columns(*(formatted(table, column, how).alias(column) for column, how in formats.items()))
        table = table.with_readings({column: reading_of(pattern) for column, pattern in formats.items()})
        return table.rename({old: new for old, new in self.rename.items() if old in kept})
