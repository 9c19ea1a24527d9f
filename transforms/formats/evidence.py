"""Settles decimal marks and date orders where rows enter a plan, while all the evidence is still together.

After a filter, 1,200 or 03/04/2024 may be all that is left of a column.
"""

from collections.abc import Collection
from typing import NamedTuple

import polars as pl

from qkb.readings import Kind, Reading, Settled, holds_value, likely_kind, settle
from transforms.table import ROW, Table

_SAMPLED = 1000
_GOLDEN = 0.618033988749895
_MARKED_NUMBER = r"^[^\p{L}.,]*\d[.,]\d[^\p{L}]*$"
_ORDERLESS_DATE = r"^\s*\d\d?[-/. ]\d\d?[-/. ]\d\d(?:\d\d)?(?:$|[ T])"


def spread_sample(table: Table) -> pl.DataFrame:
    """Of rows that have just been read: some from all over, and the last."""
    count = table.count()
    # Uneven steps, since a column may be filled in every other row.
    places = {*(int(count * (step * _GOLDEN % 1)) for step in range(_SAMPLED)), *range(_SAMPLED // 2), count - 1}
    # Gathering a few rows is many times as fast as filtering for them.
    return table.map(lambda rows: rows[rows[ROW].is_in(places).arg_true()]).collect()[table.columns]


class Evidence(NamedTuple):
    readings: dict[str, Reading]  # for the columns that need one and have none
    notes: list[str]  # on those that rest on other columns
    undecided: dict[str, Kind | None]  # the columns that could be read in two ways


def settled_readings(table: Table, sample: pl.DataFrame, comma_separated: bool) -> Evidence:
    sample = pl.DataFrame([texts for texts in sample if texts.dtype == pl.String and not _is_pinned(table, texts.name)])
    doubtful = sample.select(pl.all().str.contains(f"{_MARKED_NUMBER}|{_ORDERLESS_DATE}").any())
    found = {name: _settle(table, sample[name]) for name in sample.columns if doubtful[name].item()}
    found = {name: reading for name, reading in found.items() if reading.kind != "text" and not reading.unreadable}
    known = [*found.values(), *table.readings.values()]
    marks = {reading.decimal for reading in known if reading.decimal} or ({"."} if comma_separated else set())
    orders = {reading.date_order for reading in known if reading.date_order in ("day_first", "month_first")}
    readings, notes, undecided = {}, [], {}
    for name, reading in found.items():
        decimal, order = reading.decimal, reading.date_order
        if reading.ambiguous and reading.kind == "number" and len(marks) == 1:
            [decimal] = marks
            notes.append(f'"{name}" is read with "{decimal}" as its decimal mark, going by the rest of the file.')
        elif reading.ambiguous and reading.kind == "date" and (len(orders) == 1 or _is_dotted(sample[name])):
            order = next(iter(orders)) if len(orders) == 1 else "day_first"
            notes.append(
                f'The dates in "{name}" are read {str(order).replace("_", " ")}, going by the rest of the file.'
            )
        if decimal or order in ("day_first", "month_first"):
            readings[name] = Reading(decimal=decimal, date_order=order, content=reading.content)
        elif reading.ambiguous:
            undecided[name] = reading.kind
    return Evidence(readings, notes, undecided)


def stored_as_text(sample: pl.DataFrame, kinds: Collection[str]) -> dict[str, Reading]:
    """Where a source has types, digits that it holds as text are meant as text."""
    sample = sample.select(pl.col(pl.String))
    return {column.name: Reading(kind="text") for column in sample if likely_kind(column) in kinds}


def _is_pinned(table: Table, column: str) -> bool:
    pinned = table.readings.get(column, Reading())
    return bool(pinned.decimal or pinned.date_order or pinned.kind == "text")


def _settle(table: Table, sample: pl.Series) -> Settled:
    """From the sample if that decides it, else from the whole column."""
    frame = sample.to_frame()
    pinned = table.readings.get(sample.name, Reading())

    def totals(tests: dict[str, pl.Expr]) -> dict[str, int]:
        return frame.select(test.sum().alias(name) for name, test in tests.items()).row(0, named=True)

    found = settle(sample.name, pinned, sample, totals)
    return table.reading(sample.name) if found.ambiguous and len(sample) < table.count() else found


def _is_dotted(dates: pl.Series) -> bool:
    """No country writes the month first with dots."""
    text = pl.col("text")
    return bool(dates.alias("text").to_frame().filter(holds_value(text))["text"].str.contains(r"^\s*\d+\.\d").all())
