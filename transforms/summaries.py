"""Figures for groups of rows. They come out the same to the last digit however the rows are cut into batches."""

import math
from collections.abc import Mapping, Sequence
from typing import Literal, NamedTuple

import polars as pl

from transforms.conversion import as_text, exact, read_as
from transforms.table import HIDDEN, ROW, Table, in_row_order

Figure = Literal[
    "count", "distinct", "sum", "average", "median", "min", "max", "deviation", "first", "last", "most_common", "list"
]
FIGURE_NAMES = {
    "count": "Count", "distinct": "Count of different values", "sum": "Sum", "average": "Average", "median": "Median",
    "min": "Lowest", "max": "Highest", "deviation": "Standard deviation", "first": "First", "last": "Last",
    "most_common": "Most common", "list": "List of values",
}  # fmt: skip
_ALL = f"{HIDDEN}all"
_WORTH_MERGING = 128 << 20  # bytes: in a larger table, each batch is boiled down before rows are regrouped


class _Recipe(NamedTuple):
    cells: dict[str, pl.Expr]  # what each row contributes
    merges: list[pl.Expr] | None  # what stands for several rows, under the same names; none if all are needed
    result: pl.Expr


def summarized(table: Table, by: Sequence[str], figures: Mapping[str, tuple[Figure, str | None]]) -> Table:
    """A row for each group, where its first row was. Blanks make a group too, and count towards no figure."""
    recipes = {
        name: _recipe(table, figure, column, f"{HIDDEN}figure{place}")
        for place, (name, (figure, column)) in enumerate(figures.items())
    }
    keys = list(by) or [_ALL]
    cells = {name: cell for recipe in recipes.values() for name, cell in recipe.cells.items()}
    groups = [table.filled(column).alias(column) for column in by] or [pl.lit(True).alias(_ALL)]
    # Lazily, so that a number which several cells need is read once.
    rows = table.map(lambda batch: batch.lazy().select(ROW, *groups, **cells).collect(engine="in-memory"))
    results = [recipe.result.alias(name) for name, recipe in recipes.items()]
    if rows.weight() > _WORTH_MERGING and all(recipe.merges for recipe in recipes.values()):
        merges = [merge for recipe in recipes.values() for merge in recipe.merges or ()]
        rows = rows.map(lambda batch: batch.group_by(keys).agg(pl.min(ROW), *merges))
    summary = rows.per_group(keys, lambda batch: in_row_order(batch).group_by(keys).agg(*results, pl.min(ROW)))
    kept = {name: column for name, (figure, column) in figures.items() if figure in ("first", "last", "most_common")}
    readings = {name: table.readings.get(kept.get(name) or "") for name in figures}
    return (summary if by else summary.drop(_ALL)).with_readings(readings)


def _recipe(table: Table, figure: Figure, column: str | None, name: str) -> _Recipe:
    cell = pl.col(name)
    if column is None or figure == "count":
        counted = pl.col(ROW) if column is None else table.filled(column)
        return _Recipe({name: counted.is_not_null().cast(pl.Int64)}, [cell.sum()], cell.sum())
    if figure in ("sum", "average"):
        return _summed(table, read_as(table, column, "number"), name, averaged=figure == "average")
    if figure in ("median", "deviation"):
        number = read_as(table, column, "number").cast(pl.Float64).fill_nan(None)
        return _Recipe({name: number}, None, exact(cell.median() if figure == "median" else cell.std()))
    if figure in ("min", "max"):
        extreme = cell.min() if figure == "min" else cell.max()
        return _Recipe({name: table.values(column)}, [extreme], extreme)
    values = cell.drop_nulls()
    if figure == "list":
        text = as_text(table.filled(column), table.schema[column])
        return _Recipe({name: text}, None, values.unique(maintain_order=True).str.join("; "))
    results = {
        "distinct": values.n_unique().cast(pl.Int64),
        "first": values.first(),
        "last": values.last(),
        "most_common": values.unique(maintain_order=True).get(values.unique_counts().arg_max(), null_on_oob=True),
    }
    return _Recipe({name: table.filled(column)}, None, results[figure])


def _summed(table: Table, number: pl.Expr, name: str, averaged: bool) -> _Recipe:
    """Fractions are added as very wide integers, since the sum of floats depends on their order."""
    numbers = table.select(number.alias(name))
    whole = numbers.schema[name].is_integer()
    finite = pl.when(pl.col(name).is_finite()).then(pl.col(name))
    sizes = numbers.map(lambda batch: batch.cast(pl.Float64).select(finite.abs().max())).collect()
    largest = float(sizes.max().item() or 1)
    scale = 1 if whole else 2.0 ** (86 - max(math.frexp(largest)[1], -900))
    units = (number if whole else number.cast(pl.Float64) * scale).cast(pl.Int128, strict=False)
    cells = {name: units, f"{name} size": units.abs(), f"{name} count": units.is_not_null().cast(pl.Int64)}
    total, size, count = merges = [pl.col(cell).sum() for cell in cells]
    if whole and not averaged:
        result = total.cast(pl.Int64 if largest * table.count() < 2**63 else pl.Decimal(38, 0))
    else:
        result = exact(total.cast(pl.Float64) / scale, size.cast(pl.Float64) / scale)
    return _Recipe(cells, merges, pl.when(count > 0).then(exact(result / count) if averaged else result))
