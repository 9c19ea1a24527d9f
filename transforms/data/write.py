from collections.abc import Sequence

from pydantic import Field

from transforms.context import Context
from transforms.settings import OutputFile
from transforms.step import Step
from transforms.table import Table


class Write(Step):
    """Writes the table to a file."""

    title = "Write"
    keywords = "output target save export csv"

    path: OutputFile = Field(title="File", description="The file to write.")

    def caption(self) -> str:
        return f"Write {self.path}"

    def run(self, context: Context, tables: Sequence[Table]) -> Table:
        [table] = tables
        if context.mode == "run":
            table.collect().select(table.columns).write_csv(context.stage(context.path(self.path)))
        return table
