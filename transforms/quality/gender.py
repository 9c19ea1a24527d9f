from collections.abc import Sequence
from typing import Any, Literal

import polars as pl
from pydantic import Field

from qkb.base import KnowledgeBase
from qkb.definition import sparing_repeats
from qkb.text import as_text
from transforms.context import Context
from transforms.quality._hints import likely_definitions
from transforms.settings import Column, NewColumn
from transforms.step import Step
from transforms.table import Table


class Gender(Step):
    """Tells from a name or its title whether it is a woman's (F), a man's (M) or unknown (U).

    It is an inference from how names are mostly used, and no fact about the person.
    """

    title = "Gender"
    keywords = "sex male female salutation gender analysis"

    column: Column = Field(title="Column", description="Full names or given names.")
    into: NewColumn = Field(default="gender", title="New column", description="Its name.")
    definition: Literal["name", "given_name"] | None = Field(
        default=None, title="Kind of value", description="Full names or given names. If blank, found from the data."
    )

    @classmethod
    def starting_settings(cls, samples: Sequence[pl.DataFrame], knowledge: KnowledgeBase) -> dict[str, Any]:
        found = likely_definitions(samples[0], knowledge) if samples else {}
        return next(({"column": column} for column, kind in found.items() if kind in ("name", "given_name")), {})

    def caption(self) -> str:
        return f"Gender from {self.column}"

    def run(self, context: Context, tables: Sequence[Table]) -> Table:
        from qkb.gender import gender

        [table] = tables
        table.refuse_existing(self.into)
        column, into, words = self.column, self.into, context.knowledge.words
        sample = as_text(table.sample(1000)[column]).str.strip_chars().drop_nulls()
        mostly_one_word = sample.str.contains(r"^\S+$").sum() > sample.str.contains(r"\s").sum()
        given_only = self.definition == "given_name" if self.definition else mostly_one_word

        def add(batch: pl.DataFrame) -> pl.DataFrame:
            found = sparing_repeats(as_text(batch[column]), lambda names: gender(names, words, given_only=given_only))
            return batch.with_columns(found.alias(into))

        return table.map(add)
