"""Readies checks for one column."""

from collections.abc import Callable
from functools import partial

import polars as pl

from qkb.base import KnowledgeBase
from qkb.checks import Checks
from qkb.definition import Hints, per_distinct
from qkb.errors import OnefoldError
from qkb.readings import Reading, Settled, ambiguity
from transforms.checking.rows import as_text
from transforms.table import ROW, Table


def fitted(checks: Checks, table: Table, column: str, knowledge: KnowledgeBase) -> Callable[[pl.Series], pl.Series]:
    """Says which of the column's values, as text, fail. What the whole column must settle is settled here."""
    hints = _hints(checks, table, column, knowledge)
    broken = partial(checks.broken, reading=_reading(checks, table, column), hints=hints, knowledge=knowledge)
    return partial(per_distinct, work=broken) if checks.definition or checks.shapes else broken


def _reading(checks: Checks, table: Table, column: str) -> Settled:
    kind = checks.range_kind
    if kind is None:
        return table.reading(column) if checks.required and not checks.values else Settled(kind="text")
    pinned = table.readings.get(column, Reading()).model_copy(update={"kind": kind})
    reading = table.with_readings({column: pinned}).reading(column)
    if reading.kind != kind:
        raise OnefoldError(f'"{column}" does not hold {kind}s, so it cannot be held to this range.')
    if reading.ambiguous:
        raise ambiguity(column, kind)
    return reading if kind == "number" else reading.model_copy(update={"whole": False})


def _hints(checks: Checks, table: Table, column: str, knowledge: KnowledgeBase) -> Hints:
    if not checks.definition:
        return Hints()
    country = checks.country and knowledge["country"].standardize(pl.Series([checks.country]), Hints()).item()
    if checks.country and not country:
        raise OnefoldError(f'"{checks.country}" is no country. Use its name or its ISO code.')
    sample = table.select(ROW, text=as_text(table, column)).filter(pl.col("text").is_not_null()).sample(2000)["text"]
    given = Hints(country, table.readings.get(column, Reading()).date_order)
    return knowledge[checks.definition].fit(sample, given)
