"""Finds the rows that repeat, contradict or miss others. Profiles and rules share this, so their figures agree."""

from collections.abc import Sequence
from functools import partial

import polars as pl

from transforms import conversion
from transforms.table import HIDDEN, Table

COUNT = f"{HIDDEN}count"
_KEY = f"{HIDDEN}key"
_DEPENDENT = f"{HIDDEN}dependent"
_LEADS = f"{HIDDEN}leads"
_FEW_ROWS = 2_000_000


def as_text(table: Table, column: str) -> pl.Expr:
    """The column as it would be typed, with null for blanks: 5.0 is 5."""
    dtype, value = table.schema[column], table.filled(column)
    if dtype.is_float():
        return conversion.as_text(value.fill_nan(None), dtype).replace("-0", "0")
    if dtype.is_nested() or dtype in (pl.Duration, pl.Binary):
        return value.map_batches(_printed, return_dtype=pl.String, is_elementwise=True)
    return conversion.as_text(value, dtype)


def counted(table: Table, keys: Sequence[str]) -> Table:
    """Each combination of `keys` once, with the `COUNT` of its rows. Rows that have a `COUNT` weigh that much."""
    weight = pl.col(COUNT).sum() if COUNT in table.schema else pl.len().cast(pl.Int64).alias(COUNT)
    if table.count() > _FEW_ROWS:  # so that the rows of a common value are never gathered in one place
        table, weight = table.map(partial(_grouped, keys=keys, total=weight)), pl.col(COUNT).sum()
    return table.per_group(keys, partial(_grouped, keys=keys, total=weight))


def commonest(texts: Table, most: int) -> dict[str, int]:
    """Of a `counted` column called `text`."""

    def best(batch: pl.DataFrame) -> pl.DataFrame:
        return batch.top_k(most, by=[COUNT, "text"], reverse=[False, True])

    ranked = best(texts.map(best).collect()).sort(COUNT, "text", descending=[True, False])
    return dict(ranked.select("text", COUNT).rows())


def repeated(table: Table, columns: Sequence[str]) -> Table:
    """Every row whose values in `columns` another row has too. A blank repeats nothing."""
    return _keyed(table, columns).per_group([_KEY], lambda batch: batch.filter(pl.len().over(_KEY) > 1)).drop(_KEY)


def unidentified(table: Table, columns: Sequence[str]) -> Table:
    """The rows for which `columns` are no key."""
    lacking = table.filter(pl.any_horizontal(as_text(table, column).is_null() for column in columns))
    return repeated(table, columns).union(lacking)


def disagreeing(table: Table, determinants: Sequence[str], dependent: str) -> Table:
    """The rows that lack the commonest `dependent` among those with their `determinants`. In a tie, all lack it."""
    known = _keyed(table, determinants).with_columns(as_text(table, dependent).alias(_DEPENDENT))
    known = known.filter(pl.col(_DEPENDENT).is_not_null())

    def odd_rows(batch: pl.DataFrame) -> pl.DataFrame:
        votes = outvoted(batch.group_by(_KEY, _DEPENDENT).len(COUNT), _KEY)
        return batch.join(votes, on=[_KEY, _DEPENDENT], how="semi")

    return known.per_group([_KEY], odd_rows).drop(_KEY, _DEPENDENT)


def outvoted(votes: pl.DataFrame, group: str) -> pl.DataFrame:
    """Of the counted values of each group, all but a clear winner."""
    contested = votes.filter(pl.col(group).is_duplicated())
    leads = pl.col(COUNT) == pl.col(COUNT).max().over(group)
    led = contested.with_columns(leads.alias(_LEADS))
    return led.filter(~pl.col(_LEADS) | (pl.col(_LEADS).sum().over(group) > 1)).drop(_LEADS)


def orphans(table: Table, parent: Table, column: str, key: str) -> Table:
    """The rows whose value is neither blank nor among the parent's."""
    return _keyed(table, [column]).join(parent.select(as_text(parent, key).alias(_KEY)), [_KEY], "anti").drop(_KEY)


def _grouped(batch: pl.DataFrame, keys: Sequence[str], total: pl.Expr) -> pl.DataFrame:
    return batch.group_by(keys).agg(total)


def _keyed(table: Table, columns: Sequence[str]) -> Table:
    key = pl.concat_str([as_text(table, column) for column in columns], separator="\x1f")
    return table.with_columns(key.alias(_KEY)).filter(pl.col(_KEY).is_not_null())


def _printed(values: pl.Series) -> pl.Series:
    return pl.Series([None if value is None else str(value) for value in values.to_list()], dtype=pl.String)
