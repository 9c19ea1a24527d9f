"""The columns of a sample that a new step may start from."""

import polars as pl

from qkb.numbers import is_code
from qkb.readings import likely_kind, of_type


def categories(sample: pl.DataFrame) -> list[str]:
    """Columns whose values repeat, those with the fewest different ones first."""
    counts = {column.name: column.drop_nulls().n_unique() for column in sample.drop(amounts(sample))}
    return sorted(
        (name for name, count in counts.items() if 1 < count <= sample[name].count() * 0.7), key=counts.__getitem__
    )


def amounts(sample: pl.DataFrame) -> list[str]:
    """Columns of numbers that are not codes."""

    def is_amount(column: pl.Series) -> bool:
        if column.dtype != pl.String:
            return of_type(column.dtype).kind == "number"
        return likely_kind(column) == "number" and not pl.select(is_code(pl.lit(column)).any()).item()

    return [column.name for column in sample if is_amount(column)]
