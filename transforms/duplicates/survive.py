from collections.abc import Sequence
from functools import partial
from typing import Annotated, Any, Self

import polars as pl
from pydantic import Field, model_validator

from qkb.base import KnowledgeBase
from qkb.content import guess_columns
from qkb.placeholders import is_placeholder
from transforms.context import Context
from transforms.matching.chosen import honouring_choices
from transforms.settings import Column, Columns, NewColumn, Settings
from transforms.step import Reach, Step, listed
from transforms.survivorship import Strategy, Survivorship
from transforms.table import Table

_HEAD = 300  # rows that show what the columns hold
_PLACEHOLDER_LISTS = {"birth_date": "date"} | dict.fromkeys(("address", "street", "city", "postcode"), "place")


class Highest(Settings):
    """The highest or latest value"""

    highest: Column = Field(title="Highest", description="Prefer the row with the highest or latest value here.")

    def key(self, table: Table) -> tuple[pl.Expr, bool]:
        return table.values(self.highest), True

    def __str__(self) -> str:
        return f"the highest {self.highest}"


class Lowest(Settings):
    """The lowest or earliest value"""

    lowest: Column = Field(title="Lowest", description="Prefer the row with the lowest or earliest value here.")

    def key(self, table: Table) -> tuple[pl.Expr, bool]:
        return table.values(self.lowest), False

    def __str__(self) -> str:
        return f"the lowest {self.lowest}"


class MostComplete(Settings):
    """The most complete row"""

    most_complete: bool = Field(default=True, title="Most complete", description="Prefer the row with fewest blanks.")

    def key(self, table: Table) -> tuple[pl.Expr, bool]:
        return pl.sum_horizontal(table.filled(column).is_not_null() for column in table.columns), self.most_complete

    def __str__(self) -> str:
        return f"the {'most' if self.most_complete else 'least'} complete row"


class SourcePriority(Settings):
    """The most trusted source"""

    source: Column = Field(title="Source column", description="The column that says where a row came from.")
    priority: list[str] = Field(
        min_length=1,
        title="Priority",
        description="Its values, the most trusted first.",
        json_schema_extra={"editor": "ranking"},
    )

    def key(self, table: Table) -> tuple[pl.Expr, bool]:
        ranks = {value.strip().lower(): rank for rank, value in reversed(list(enumerate(self.priority)))}
        source = pl.col(self.source).cast(pl.String).str.strip_chars().str.to_lowercase()
        return source.replace_strict(ranks, default=None), False

    def __str__(self) -> str:
        return f"{self.source} {self.priority[0]}"


class Survive(Step):
    """Merges each group of rows into one golden record.

    Rows are ranked by the preferences, and ties by their order in the input. By default each field takes the first
    value in that ranking that is neither blank nor a placeholder such as n/a or none@none.com. A value that was
    chosen in review always survives.
    """

    title = "Survivorship"
    keywords = "golden record best master merge consolidate surviving"

    by: Columns = Field(min_length=1, title="Group by", description="Rows that agree here become one record.")
    prefer: list[Highest | Lowest | MostComplete | SourcePriority] = Field(
        default=[],
        title="Prefer rows by",
        description="In order; each breaks the ties of the one before.",
        json_schema_extra={"item": "preference", "joiner": "then"},
    )
    fields: dict[Column, Strategy] = Field(
        json_schema_extra={
            "labels": {
                "first": "First non-blank",
                "master": "Preferred row's",
                "min": "Lowest",
                "max": "Highest",
                "all": "All values",
            }
        },
        default={},
        title="Fields",
        description="How a field's value is chosen, where the first non-blank is not wanted.",
    )
    together: list[Annotated[list[Column], Field(min_length=1)]] = Field(
        default=[],
        title="Keep together",
        description="Fields that must come from one row, such as an address: the most preferred row that has the "
        "first of them.",
        json_schema_extra={"item": "group of fields"},
    )
    keep_members: bool = Field(
        default=False,
        title="Keep all members",
        description="Keep every row, and flag the master record, which holds the surviving values.",
    )
    flag: NewColumn = Field(
        default="is_master",
        title="Master flag",
        description="The new column that marks it.",
        json_schema_extra={"when": {"keep_members": [True]}},
    )

    @model_validator(mode="after")
    def _one_way_per_field(self) -> Self:
        named = [*self.fields, *(column for block in self.together for column in block)]
        if twice := next((column for column in named if named.count(column) > 1), None):
            raise ValueError(f'"{twice}" is told twice how to survive. Keep one of the two.')
        return self

    @property
    def reach(self) -> Reach:
        return "table"

    @classmethod
    def starting_settings(cls, samples: Sequence[pl.DataFrame], knowledge: KnowledgeBase) -> dict[str, Any]:
        ids = [name for sample in samples for name in sample.columns if name.endswith(("cluster_id", "_key_out"))]
        return {"by": ids[-1]} if ids else {}

    def caption(self) -> str:
        return f"One record per {listed(self.by)}" + (f", preferring {self.prefer[0]}" if self.prefer else "")

    def run(self, context: Context, tables: Sequence[Table]) -> Table:
        [table] = tables
        survivorship = self.survivorship(table, context.knowledge)
        if self.keep_members:
            table.refuse_existing(self.flag)
        work = partial(survivorship.flagged, flag=self.flag) if self.keep_members else survivorship.golden
        lists = [column for column, strategy in self.fields.items() if strategy == "all"]
        honouring = honouring_choices(context, table, self.by, self.flag if self.keep_members else None, work)
        return table.per_group(self.by, honouring).with_readings(dict.fromkeys(lists))

    def survivorship(self, table: Table, knowledge: KnowledgeBase) -> Survivorship:
        values = {column: table.values(column) for column, how in self.fields.items() if how in ("min", "max")}
        values |= {column: table.numbers(column) for column, how in self.fields.items() if how == "sum"}
        contents: dict[str, str] = {**guess_columns(table.head(_HEAD).select(table.columns), knowledge)}
        contents |= {column: reading.content for column, reading in table.readings.items() if reading.content}
        words = knowledge.words

        def placeholders(column: str) -> pl.Expr:
            kind = _PLACEHOLDER_LISTS.get(contents[column], contents[column])
            return is_placeholder(pl.col(column), words, kind, real=("NA", "NULL", "NONE"))

        preferences = [preference.key(table) for preference in self.prefer]
        strategies = {column: self.fields.get(column, "first") for column in table.columns}
        return Survivorship(self.by, preferences, strategies, values, self.together, placeholders)
