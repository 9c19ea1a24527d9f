"""What the profile window and the rules' form ask of a worker."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import polars as pl

from plans.model import Node
from plans.steps import build, with_columns_found
from transforms.checking.rows import as_text, commonest, counted
from transforms.context import Context
from transforms.headings import find_column
from transforms.profiling.findings import Profile
from transforms.table import Table

MOST_ROWS, _MOST_VALUES = 10_000, 300


class Found(NamedTuple):
    first: pl.DataFrame
    rows: int


def profiled(context: Context, tables: Sequence[Table], names: Sequence[str]) -> Profile:
    from transforms.profiling.profile import profile

    return profile(names[0], dict(zip(names, tables, strict=True)), context.knowledge)


def selected(context: Context, tables: Sequence[Table], select: Callable[..., Table]) -> Found:
    return _found(select(*tables))


def breaking(context: Context, tables: Sequence[Table], node: Node, place: int) -> Found:
    from transforms.rules.validate import Validate

    step = with_columns_found(build(node, context.params), [table.columns for table in tables])
    assert isinstance(step, Validate)
    return _found(step.breaking(context, tables, place))


def seen_values(context: Context, tables: Sequence[Table], column: str) -> dict[str, int]:
    text = as_text(tables[0], find_column(column, tables[0].columns))
    return commonest(counted(tables[0].select(text=text), ["text"]).filter(pl.col("text").is_not_null()), _MOST_VALUES)


def _found(rows: Table) -> Found:
    return Found(rows.head(MOST_ROWS), rows.count())
