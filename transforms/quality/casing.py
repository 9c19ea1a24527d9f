from collections.abc import Sequence
from typing import Any, Literal

import polars as pl
from pydantic import Field

from qkb.base import KnowledgeBase
from qkb.casing import Style, recase
from qkb.definition import sparing_repeats
from transforms.context import Context
from transforms.quality._hints import likely_definitions
from transforms.settings import Columns
from transforms.step import Step, listed
from transforms.table import Table


class Casing(Step):
    """Puts text in upper, lower, proper or sentence case. Proper case gets McVarn, O'Dell and LLC right."""

    title = "Change case"
    keywords = "casing capitals uppercase lowercase propercase title case capitalize"

    columns: Columns = Field(min_length=1, title="Columns", description="They are changed in place.")
    case: Style = Field(default="proper", title="Case", description="Proper gives each word a capital.")
    definition: Literal["text", "name", "organization"] = Field(
        default="text",
        title="Kind of value",
        description="For proper case: names keep van der and MacDonald, organizations keep acronyms.",
    )

    @classmethod
    def starting_settings(cls, samples: Sequence[pl.DataFrame], knowledge: KnowledgeBase) -> dict[str, Any]:
        found = likely_definitions(samples[0], knowledge) if samples else {}
        names = [column for column, kind in found.items() if kind in ("name", "given_name", "family_name")]
        return {"columns": names, "definition": "name"} if names else {}

    def caption(self) -> str:
        return f"Put {listed(self.columns)} in {self.case} case"

    def run(self, context: Context, tables: Sequence[Table]) -> Table:
        [table] = tables
        columns = [column for column in self.columns if table.schema[column] == pl.String]
        style, kind, words = self.case, self.definition, context.knowledge.words

        def change(values: pl.Series) -> pl.Series:
            return sparing_repeats(values, lambda some: recase(some, style, words, kind)).alias(values.name)

        return table.map(lambda batch: batch.with_columns(change(batch[column]) for column in columns))
