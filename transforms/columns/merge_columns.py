from collections.abc import Sequence

import polars as pl
from pydantic import Field

from transforms.context import Context
from transforms.conversion import as_text
from transforms.settings import Columns, NewColumn
from transforms.step import Step, listed
from transforms.table import Table


class MergeColumns(Step):
    """Joins the text of several columns into one.

    Blanks are left out, with their separators.
    """

    title = "Merge columns"
    keywords = "concatenate combine join text unite"

    columns: Columns = Field(min_length=1, title="Columns", description="In the order in which they are joined.")
    separator: str = Field(default=" ", title="Separator", description="What goes between them; a space at first.")
    into: NewColumn = Field(default="merged", title="New column", description="It follows the last of them.")
    keep: bool = Field(default=True, title="Keep the original columns", description="Otherwise it takes their place.")

    def caption(self) -> str:
        return f"Merge {listed(self.columns)} into {self.into}"

    def run(self, context: Context, tables: Sequence[Table]) -> Table:
        [table] = tables
        if self.keep or self.into not in self.columns:
            table.refuse_existing(self.into)
        texts = (as_text(table.filled(column), table.schema[column]) for column in self.columns)
        merged = pl.concat_str(texts, separator=self.separator, ignore_nulls=True).replace("", None).alias(self.into)
        place = max(map(table.columns.index, self.columns)) + 1
        before = [column for column in table.columns[:place] if self.keep or column not in self.columns]
        return table.select(*before, merged, *table.columns[place:], *table.hidden).with_readings({self.into: None})
