"""A row of totals under the data is no record."""

import math
import re

import polars as pl

from qkb.numbers import DecimalMark, plain_digits
from transforms.context import Context
from transforms.table import ROW, Table

_LABEL = re.compile(r"(?i)(?:grand )?(?:totals?|sum|summe|gesamt|totaal|totale|somme|suma|итого|合計|合计):?")
_MARKS: tuple[DecimalMark, ...] = (".", ",")


def is_totals_row(last: pl.DataFrame, table: Table, context: Context) -> bool:
    """Only a last row that is labelled so, and that holds a column's true sum: Total is a company too."""
    if table.count() < 2:
        return False
    cells = {name: text.strip() for name, text in last.row(0, named=True).items() if isinstance(text, str)}
    labels = [text for text in cells.values() if re.search(r"[^\W\deE]", text)]
    if len(labels) != 1 or not _LABEL.fullmatch(labels[0]):
        return False
    rows = table.filter(pl.col(ROW) < table.count() - 1)
    if any(_adds_up(rows, last, name, mark) for name in cells for mark in _MARKS):
        context.note(f'The last row, "{labels[0]}", holds the totals of the others, and is left out.')
        return True
    context.warn(f'The last row, "{labels[0]}", looks like totals, but its figures are not the sums. It is kept.')
    return False


def _adds_up(rows: Table, last: pl.DataFrame, column: str, mark: DecimalMark) -> bool:
    number = plain_digits(pl.col(column), mark).cast(pl.Float64, strict=False)
    stated = last.select(number).item()
    if not stated:
        return False
    total = rows.map(lambda batch: batch.select(number.sum())).collect().sum().item()
    return math.isclose(stated, total, rel_tol=1e-9, abs_tol=0.005)
