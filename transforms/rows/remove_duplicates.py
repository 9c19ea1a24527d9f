from collections.abc import Sequence
from functools import partial
from typing import Literal

import polars as pl
from pydantic import Field

from transforms.context import Context
from transforms.keys import Loosely, key_of
from transforms.settings import Columns
from transforms.step import OUT, Reach, Step, listed
from transforms.table import HIDDEN, ROW, Table

DUPLICATES = "duplicates"
_KEPT, _HASH = f"{HIDDEN}kept", f"{HIDDEN}hash"
Keep = Literal["first", "last", "none"]


class RemoveDuplicates(Step):
    """Keeps one of the rows that are exactly alike.

    The others go to the output "duplicates". A row that is blank in all the compared columns repeats nothing.
    """

    title = "Remove duplicates"
    keywords = "unique distinct dedupe exact repeated drop"

    by: Columns = Field(
        default=[],
        title="Compare",
        description="Rows that agree in these columns are duplicates. None chosen compares all.",
        json_schema_extra={"placeholder": "All columns"},
    )
    keep: Keep = Field(
        default="first",
        title="Keep",
        description="Which of the rows that are alike.",
        json_schema_extra={"labels": {"first": "The first", "last": "The last", "none": "None of them"}},
    )
    loosely: Loosely = False

    @property
    def ports(self) -> tuple[str, ...]:
        return OUT, DUPLICATES

    @property
    def reach(self) -> Reach:
        return "table"

    def caption(self) -> str:
        if self.keep == "none":
            return f"Keep rows whose {listed(self.by)} no other has" if self.by else "Keep rows that do not repeat"
        return f"Keep the {self.keep} row of each {listed(self.by)}" if self.by else "Remove repeated rows"

    def run(self, context: Context, tables: Sequence[Table]) -> dict[str, Table]:
        [table] = tables
        columns = self.by or table.columns
        keys = [key_of(table, column, self.loosely).alias(str(place)) for place, column in enumerate(columns)]
        hashed = table.with_columns(pl.struct(keys).hash().alias(_HASH))
        marked = hashed.per_group([_HASH], partial(_marked, keys=keys, keep=self.keep))
        outputs = (OUT, pl.col(_KEPT)), (DUPLICATES, ~pl.col(_KEPT))
        return {port: marked.filter(rows).drop(_KEPT, _HASH) for port, rows in outputs if context.wants(port)}


def _marked(batch: pl.DataFrame, keys: Sequence[pl.Expr], keep: Keep) -> pl.DataFrame:
    """The values themselves are compared only where the hash repeats."""
    alike = batch.filter(pl.col(_HASH).is_duplicated()).select(ROW, *keys)
    alike = alike.filter(pl.any_horizontal(pl.exclude(ROW).is_not_null())).sort(ROW)
    kept = alike.unique(alike.columns[1:], keep=keep)
    removed = alike.join(kept, on=ROW, how="anti")[ROW]
    return batch.with_columns((~pl.col(ROW).is_in(removed.implode())).alias(_KEPT))
