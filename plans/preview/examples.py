"""What a form shows of the user's own data."""

from collections.abc import Sequence
from dataclasses import dataclass

import polars as pl

from plans.preview.changes import as_text
from qkb.base import DefinitionName
from qkb.definition import STRICTEST, Hints
from transforms.context import Context
from transforms.headings import find_column
from transforms.table import ROW, Table

_SAMPLE = 3000
_SHOWN = 4


@dataclass(frozen=True)
class CodeExamples:
    ignores: str  # what this sensitivity ignores, beyond the higher ones
    groups: list[tuple[str, list[str]]]  # a code, and values that get it
    values: int  # different values looked at
    codes: int


def code_examples(
    context: Context, tables: Sequence[Table], column: str, name: DefinitionName, sensitivity: int
) -> CodeExamples:
    """Values that share a code, above all those that do not share one at the next stricter level."""
    definition = context.knowledge[name]
    values = as_text(_sample(tables, column)).alias("value").drop_nulls().unique(maintain_order=True)
    hints = definition.fit(values, Hints())
    levels = sorted(level for level in definition.ignores if level >= sensitivity)
    coded = values.to_frame().with_columns(
        code=definition.code(values, sensitivity, hints),
        stricter=definition.code(values, levels[1] if len(levels) > 1 else STRICTEST, hints),
    )
    coded = coded.drop_nulls("code")
    apart_first = pl.col("value").sort_by(~pl.col("stricter").is_first_distinct(), maintain_order=True)
    groups = coded.group_by("code", maintain_order=True).agg(
        apart_first.head(3), merged=pl.col("stricter").n_unique() > 1, shared=pl.len() > 1
    )
    shown = groups.sort("merged", "shared", descending=True, maintain_order=True).head(_SHOWN)
    ignores = definition.ignores[levels[0]] if levels else ""
    return CodeExamples(ignores, shown.select("code", "value").rows(), coded.height, groups.height)


def common_values(context: Context, tables: Sequence[Table], column: str, most: int) -> list[str]:
    counted = as_text(_sample(tables, column)).str.strip_chars().alias("value").to_frame().filter(pl.col("value") != "")
    ranked = counted.group_by("value", maintain_order=True).len().sort("len", descending=True, maintain_order=True)
    return ranked["value"].head(most).to_list()


def _sample(tables: Sequence[Table], column: str) -> pl.Series:
    table = next((table for table in tables if column in table.columns), tables[0])
    column = find_column(column, table.columns)
    return table.select(ROW, column).sample(_SAMPLE)[column]
