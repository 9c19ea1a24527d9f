from collections.abc import Sequence
from typing import Any, Literal

import polars as pl
from pydantic import Field

from qkb.base import KnowledgeBase
from qkb.definition import sparing_repeats
from qkb.extraction.finder import Findable, find
from qkb.readings import Reading
from qkb.text import as_text
from transforms.context import Context
from transforms.quality._hints import wordiest_column
from transforms.settings import Column
from transforms.step import Step, listed
from transforms.table import HIDDEN, ROW, Table

_PLURALS = {
    "name": "names", "organization": "organizations", "phone": "phones", "email": "e-mails", "address": "addresses",
    "url": "web addresses", "date": "dates",
}  # fmt: skip
_PLACE = f"{HIDDEN}place"


class Extract(Step):
    """Pulls names, phone numbers, e-mail and postal addresses out of free text, such as notes.

    What it finds is given as typed. Follow it with Standardize or Cleanse.
    """

    title = "Extract"
    keywords = "extraction entities find in text notes comments pull mine"

    column: Column = Field(title="Column", description="The text to search.")
    kinds: list[Findable] = Field(
        default=["name", "phone", "email", "address"], min_length=1, title="Find", description="The kinds of value."
    )
    several: Literal["join", "first", "rows"] = Field(
        default="join",
        title="If there are several",
        description="Each kind gets a column. Or each find gets a row, with its kind and its value.",
        json_schema_extra={"labels": {"join": "List all in one cell", "first": "Take the first", "rows": "A row each"}},
    )

    @classmethod
    def starting_settings(cls, samples: Sequence[pl.DataFrame], knowledge: KnowledgeBase) -> dict[str, Any]:
        return wordiest_column(samples)

    def caption(self) -> str:
        return f"Find {listed([_PLURALS[kind] for kind in self.kinds], 4)} in {self.column}"

    def run(self, context: Context, tables: Sequence[Table]) -> Table:
        [table] = tables
        column, kinds, several, knowledge = self.column, [*dict.fromkeys(self.kinds)], self.several, context.knowledge
        names = [f"{column}_{part}" for part in (("kind", "value") if several == "rows" else kinds)]
        table.refuse_existing(*names)

        def add(batch: pl.DataFrame) -> pl.DataFrame:
            found = sparing_repeats(as_text(batch[column]), lambda text: find(text, kinds, knowledge))
            if several == "rows":
                return _row_each(batch, found, *names)
            cells = found.select(pl.all().list.first() if several == "first" else pl.all().list.join("; "))
            return batch.hstack(cells.rename(dict(zip(kinds, names, strict=True))))

        table = table.map(add)
        if several == "rows":
            table = table.order([pl.col(ROW), pl.col(_PLACE)]).drop(_PLACE)
        return table.with_readings(dict.fromkeys(names, Reading(kind="text")))


def _row_each(batch: pl.DataFrame, found: pl.DataFrame, kind: str, value: str) -> pl.DataFrame:
    """A row in which nothing is found stays, with both blank."""
    finds = found.with_columns(batch[ROW]).unpivot(index=ROW, variable_name=kind, value_name=value)
    finds = finds.explode(value).drop_nulls().with_row_index(_PLACE)
    return batch.join(finds, on=ROW, how="left", maintain_order="left_right")
