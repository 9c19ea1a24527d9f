from collections import Counter
from collections.abc import Sequence
from typing import Any

import polars as pl
from pydantic import Field

from qkb.base import DEFINITION_NAMES, KnowledgeBase
from qkb.definition import sparing_repeats
from qkb.readings import Reading
from qkb.text import as_text
from transforms.context import Context
from transforms.quality._hints import wordiest_column
from transforms.settings import Column, NewColumn
from transforms.step import Step
from transforms.table import Table


class Identify(Step):
    """Tells what kind of value each cell holds: a person's name, a firm, an address, a phone number...

    Blanks and placeholders get no answer, and what fits no kind is text.
    """

    title = "Identify"
    keywords = "identification analysis classify kind type person or company mixed content"

    column: Column = Field(title="Column", description="A column whose cells hold different kinds of value.")
    into: NewColumn | None = Field(
        default=None, title="New column", description="Its name. If blank, the column's name with _kind after it."
    )

    @classmethod
    def starting_settings(cls, samples: Sequence[pl.DataFrame], knowledge: KnowledgeBase) -> dict[str, Any]:
        return wordiest_column(samples)

    def caption(self) -> str:
        return f"Tell what each {self.column} is"

    def run(self, context: Context, tables: Sequence[Table]) -> Table:
        from qkb.identification import identify

        [table] = tables
        column, into, knowledge = self.column, self.into or f"{self.column}_kind", context.knowledge
        table.refuse_existing(into)

        def add(batch: pl.DataFrame) -> pl.DataFrame:
            kinds = sparing_repeats(as_text(batch[column]), lambda values: identify(values, knowledge))
            return batch.with_columns(kinds.alias(into))

        table = table.map(add)
        counts = +Counter(table.totals({name: pl.col(into) == name for name in DEFINITION_NAMES}))
        context.report.found["kinds"] = dict(counts.most_common())
        if counts:
            shown = (f"{count:,} {name.replace('_', ' ')}" for name, count in counts.most_common())
            context.note(f'"{column}" holds: {", ".join(shown)}.')
        return table.with_readings({into: Reading(kind="text", content="text")})
