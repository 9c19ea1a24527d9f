from collections.abc import Sequence
from typing import Literal

import polars as pl
from pydantic import Field

from transforms.context import Context
from transforms.settings import Columns
from transforms.step import OUT, Reach, Step, listed
from transforms.table import HIDDEN, ROW, Table

REST = "rest"
_RANK, _TAKEN = f"{HIDDEN}rank", f"{HIDDEN}taken"


class Sample(Step):
    """Takes some of the rows: at random, the first or the last.

    They keep their order, and the others go to the output "rest". The same input gives the same sample.
    """

    title = "Sample"
    keywords = "random first last top head tail limit percent subset stratified"

    pick: Literal["random", "first", "last"] = Field(
        default="random",
        title="Pick",
        description="Which rows.",
        json_schema_extra={"labels": {"random": "At random", "first": "The first", "last": "The last"}},
    )
    size: float = Field(default=100, gt=0, allow_inf_nan=False, title="How many", description="At most this many.")
    unit: Literal["rows", "percent"] = Field(
        default="rows", title="Counted in", description="Rows, or a share of them."
    )
    by: Columns = Field(
        default=[],
        title="From each",
        description="Takes that many from each group of rows that agree in these columns.",
        json_schema_extra={"placeholder": "The whole table"},
    )
    seed: int = Field(
        default=1,
        ge=0,
        title="Seed",
        description="Another number gives another random sample.",
        json_schema_extra={"when": {"pick": ["random"]}},
    )

    @property
    def ports(self) -> tuple[str, ...]:
        return OUT, REST

    @property
    def reach(self) -> Reach:
        return "table"

    def caption(self) -> str:
        size = f"{self.size:,.10g}{'% of the' * (self.unit == 'percent')} row{'s' * (self.size != 1)}"
        picked = f"{size} at random" if self.pick == "random" else f"The {self.pick} {size}"
        return picked + (f" of each {listed(self.by)}" if self.by else "")

    def run(self, context: Context, tables: Sequence[Table]) -> dict[str, Table]:
        [table] = tables
        row = pl.col(ROW)
        rank = _shuffled(row, self.seed) if self.pick == "random" else row if self.pick == "first" else -row
        marked = self._by_group(table, rank) if self.by else self._overall(table, rank)
        outputs = (OUT, pl.col(_TAKEN)), (REST, ~pl.col(_TAKEN))
        return {port: marked.filter(rows).drop(_TAKEN) for port, rows in outputs if context.wants(port)}

    def _wanted(self, rows: pl.Expr) -> pl.Expr:
        wanted = pl.lit(self.size) if self.unit == "rows" else rows * self.size / 100
        return pl.min_horizontal(wanted.round(0, "half_away_from_zero").clip(1), rows).cast(pl.Int64)

    def _overall(self, table: Table, rank: pl.Expr) -> Table:
        wanted = pl.select(self._wanted(pl.lit(table.count(), pl.Int64))).item()
        lowest = table.select(rank.alias(_RANK)).map(lambda batch: batch.select(pl.col(_RANK).bottom_k(wanted)))
        last = lowest.order([pl.col(_RANK)]).filter(pl.col(ROW) == wanted - 1).collect()[_RANK]
        return table.with_columns((rank <= pl.lit(last.max(), last.dtype)).alias(_TAKEN))

    def _by_group(self, table: Table, rank: pl.Expr) -> Table:
        keys = {f"{HIDDEN}key{place}": table.filled(column) for place, column in enumerate(self.by)}
        names = list(keys)
        taken = (rank.rank("ordinal").over(names) <= self._wanted(pl.len().over(names))).alias(_TAKEN)
        return table.with_columns(**keys).per_group(names, lambda batch: batch.with_columns(taken).drop(names))


def _shuffled(row: pl.Expr, seed: int) -> pl.Expr:
    """SplitMix64: no two rows get the same number, and unlike polars' hash it is the same in every version."""
    step = 0x9E3779B97F4A7C15
    mixed = row.cast(pl.UInt64) * pl.lit(step, pl.UInt64) + pl.lit(
        (seed * 0xD1B54A32D192ED03 + step) % 2**64, pl.UInt64
    )
    for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB), (31, 1)):
        mixed = mixed.xor(mixed // pl.lit(1 << shift, pl.UInt64)) * pl.lit(factor, pl.UInt64)
    return mixed
