from collections.abc import Sequence

import polars as pl
from pydantic import Field

from qkb.readings import Reading
from transforms.context import Context
from transforms.settings import InputFile
from transforms.step import Step
from transforms.table import Table


class Read(Step):
    """Reads a table from a file."""

    title = "Read"
    keywords = "input source open import csv"
    inputs = ()

    path: InputFile = Field(title="File", description="The file to read.")
    readings: dict[str, Reading] = Field(default={}, title="Columns", description="How each column is read.")

    def caption(self) -> str:
        return f"Read {self.path}"

    def run(self, context: Context, tables: Sequence[Table]) -> Table:
        rows = 0 if context.mode == "check" else None
        frame = pl.read_csv(context.path(self.path), infer_schema=False, n_rows=rows)
        return context.source([frame]).with_readings(self.readings)
