from collections.abc import Sequence

from pydantic import Field

from transforms.context import Context
from transforms.settings import Column, NewColumn
from transforms.step import Step, listed
from transforms.table import Table


class Rename(Step):
    """Gives columns new names."""

    title = "Rename"
    keywords = "heading header label"

    columns: dict[Column, NewColumn] = Field(min_length=1, title="Columns", description="Each with its new name.")

    def caption(self) -> str:
        return listed([f"{old} to {new}" for old, new in self.columns.items()], most=2)

    def run(self, context: Context, tables: Sequence[Table]) -> Table:
        return tables[0].rename(self.columns)
