"""Replaces the values that break a rule."""

import math
from collections.abc import Mapping
from functools import partial

import polars as pl

from qkb.domains.model import Domain
from qkb.errors import OnefoldError
from transforms.checking.rows import as_text, counted
from transforms.checking.tester import Tester
from transforms.correction.corrector import Corrector
from transforms.correction.soundex import BySoundex
from transforms.scripts import compiled, execute
from transforms.table import HIDDEN, Table

_BROKEN, _OLD, _NEW = (f"{HIDDEN}{name}" for name in ("broken", "old", "new"))


def cleansed(table: Table, tester: Tester) -> Table:
    """A value for which the strategy finds nothing stays as it is."""
    for column in tester.rule.column:
        marked = tester.marked(table, _BROKEN, only=column)
        if tester.rule.strategy == "blank":
            table = marked.with_columns(pl.when(~pl.col(_BROKEN)).then(column).alias(column)).drop(_BROKEN)
            continue
        marked = marked.with_columns(pl.when(_BROKEN).then(as_text(table, column)).alias(_OLD))
        replaced = _by_code(marked, tester) if tester.rule.strategy == "code" else _by_nearest(marked, tester)
        table = replaced.map(partial(_put_in, column=column))
    return table


def _put_in(batch: pl.DataFrame, column: str) -> pl.DataFrame:
    """The new text is null for no change, and empty for a blank. A typed column keeps its type."""
    new, dtype = batch[_NEW], batch.schema[column]
    if dtype == pl.Boolean:
        typed = new.str.to_lowercase().replace_strict({"true": True, "false": False}, default=None)
    elif dtype in (pl.Date, pl.Datetime):
        typed = new.str.to_datetime("%Y-%m-%d %H:%M:%S%.f", strict=False).fill_null(new.str.to_date("%F", strict=False))
    else:
        typed = new.replace("", None)
    typed = typed.cast(dtype, strict=False)
    changed = pl.when((new == "") | typed.is_not_null()).then(typed).otherwise(column)
    return batch.with_columns(changed.alias(column)).drop(_BROKEN, _OLD, _NEW)


def _by_nearest(marked: Table, tester: Tester) -> Table:
    rule = tester.rule
    domain = tester.domain or Domain.model_construct(values={value: [] for value in rule.values})
    corrector = Corrector(domain, tester.context.knowledge.words)
    nearest = BySoundex(corrector).corrections if rule.strategy == "soundex" else corrector.corrections
    distinct = counted(marked.select(_OLD).filter(pl.col(_OLD).is_not_null()), [_OLD])
    return marked.join(distinct.map(lambda batch: batch.select(_OLD, nearest(batch[_OLD]).alias(_NEW))), [_OLD], "left")


def _by_code(marked: Table, tester: Tester) -> Table:
    texts = [as_text(marked, column) for column in marked.columns]
    return marked.map(partial(_run, source=tester.rule.code or "", texts=texts, params=tester.context.params))


def _run(batch: pl.DataFrame, source: str, texts: list[pl.Expr], params: Mapping[str, str]) -> pl.DataFrame:
    code, broken = compiled(source), batch.filter(_BROKEN)
    new = []
    for old, row in zip(broken[_OLD], broken.select(texts).iter_rows(named=True), strict=True):
        try:
            value = execute(code, {"value": old, "row": row, "params": dict(params)}).get("value")
        except OnefoldError as error:
            raise OnefoldError(f"{error} (for {'a blank' if old is None else f'the value {old!r}'})") from error
        new.append("" if value is None or (isinstance(value, float) and math.isnan(value)) else str(value))
    unchanged = pl.Series(_NEW, dtype=pl.String).clear(batch.height)
    return batch.with_columns(unchanged.scatter(batch[_BROKEN].arg_true(), pl.Series(new, dtype=pl.String)))
