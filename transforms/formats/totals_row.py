"""A row of totals under the data is no record."""

import math
import re

import polars as pl

from qkb.numbers import DecimalMark, plain_digits
from transforms.context import Context
from transforms.table import ROW, Table

_LABEL = re.compile(r"(?i)(?:grand )?(?:totals?|sum|summe|gesamt|totaal|totale|somme|suma|итого|合計|合计):?")
_MARKS: tuple[DecimalMark, ...] = (".", ",")


def without_totals_row(table: Table, context: Context) -> Table:
    """Only a last row that is labelled so, and that holds a column's true sum, is left out: Total is a company too."""
    place = table.count() - 1
    if place < 1:
        return table
    last = table.filter(pl.col(ROW) == place).collect().select(table.columns)
    cells = {name: text.strip() for name, text in last.row(0, named=True).items() if isinstance(text, str)}
    labels = [text for text in cells.values() if re.search(r"[^\W\deE]", text)]
    if len(labels) != 1 or not _LABEL.fullmatch(labels[0]):
        return table
    rows = table.filter(pl.col(ROW) != place)
    if any(_adds_up(rows, last, name, mark) for name in cells for mark in _MARKS):
        context.note(f'The last row, "{labels[0]}", holds the totals of the others, and is left out.')
        return rows
    context.warn(f'The last row, "{labels[0]}", looks like totals, but its figures are not the sums. It is kept.')
    return table


def _adds_up(rows: Table, last: pl.DataFrame, column: str, mark: DecimalMark) -> bool:
    number = plain_digits(pl.col(column), mark).cast(pl.Float64, strict=False)
    stated = last.select(number).item()
    if not stated:
        return False
    total = rows.map(lambda batch: batch.select(number.sum())).collect().sum().item()
    return math.isclose(stated, total, rel_tol=1e-9, abs_tol=0.005)
