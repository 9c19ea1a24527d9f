"""Decisions as a table: a row for each key, and a number that ties the rows of one decision together."""

from collections.abc import Sequence
from itertools import groupby
from typing import Any, get_args

import polars as pl

from qkb.errors import OnefoldError, did_you_mean
from transforms.headings import find_column
from transforms.matching.memory.decisions import Decision, Kind
from transforms.matching.memory.file import Memory

COLUMNS = ("decision", "key", "other_key", "column", "value", "number", "who", "when")


def as_table(decisions: Sequence[Decision]) -> pl.DataFrame:
    rows = []
    for each in decisions:
        keys, others = (each.keys[:1], each.keys[1:]) if each.binds else (each.keys, each.others)
        for place in range(max(len(keys), len(others))):
            pair = keys[min(place, len(keys) - 1)], others[min(place, len(others) - 1)] if others else None
            rows.append((each.kind, *pair, each.column, each.value, str(each.number), each.who, each.when))
    return pl.DataFrame(rows, dict.fromkeys(COLUMNS, pl.String), orient="row")


def from_table(table: pl.DataFrame) -> list[Decision]:
    """It needs only `decision`, `key` and `other_key`. A row without a number is a decision by itself."""
    headings = {name.strip().casefold().replace(" ", "_"): name for name in table.columns}
    for needed in COLUMNS[:3]:
        find_column(needed, list(headings))
    cells = {
        name: pl.col(headings[name]).cast(pl.String) if name in headings else pl.lit(None, pl.String)
        for name in COLUMNS
    }
    trimmed = table.select(**cells).with_columns(pl.exclude("value").str.strip_chars().replace("", None))
    rows = trimmed.with_columns(pl.col("decision").str.to_lowercase()).with_row_index("row", 1)
    rows = rows.filter(pl.coalesce(COLUMNS[:3]).is_not_null())
    first = (
        pl.when(pl.col("number").is_not_null()).then(pl.col("row").min().over("number", "decision")).otherwise("row")
    )
    rows = rows.with_columns(first=first).sort("first", "row")
    return [_decision(list(group)) for _, group in groupby(rows.iter_rows(named=True), lambda row: row["first"])]


def take_in(memory: Memory, table: pl.DataFrame) -> int:
    """Records, as one action, the table's decisions that do not stand already. Says how many."""
    standing = {decision.unsigned() for decision in memory.decisions()}
    new = {each.unsigned(): each for each in from_table(table) if each.unsigned() not in standing}
    return len(memory.record(*new.values())) if new else 0


def _decision(rows: list[dict[str, Any]]) -> Decision:
    first = rows[0]
    keys, others = (tuple(dict.fromkeys(row[name] for row in rows if row[name])) for name in ("key", "other_key"))
    try:
        if first["decision"] not in get_args(Kind):
            typed = first["decision"] or ""
            raise OnefoldError(f'"{typed}" is not a decision. {did_you_mean(typed, get_args(Kind))}')
        if first["decision"] in ("same", "accepted"):
            keys, others = tuple(dict.fromkeys((*keys, *others))), ()
        elif first["decision"] == "value" and others:
            keys = others
        details = first["column"], first["value"] or None
        decision = Decision(first["decision"], keys, others, *details, who=first["who"] or "", when=first["when"] or "")
        decision.check()
    except OnefoldError as error:
        raise OnefoldError(f"Row {first['row']:,} of the decisions: {error}") from None
    return decision
