"""Writes workbooks. Text stays text, and what Excel cannot hold is refused before anything is written."""

import datetime as dt
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import polars as pl

from qkb.errors import OnefoldError
from transforms.formats.values import as_text
from transforms.headings import unguarded
from transforms.table import ORIGIN, Table, row_name

MOST_ROWS, MOST_COLUMNS, LONGEST_CELL, LONGEST_SHEET_NAME = 1_048_576, 16_384, 32_767, 31
_NOT_IN_SHEET_NAMES = r"[][:*?/\\\x00-\x1f]|^'|'$"
_FIRST_DAY = dt.date(1900, 3, 1)  # Excel has no dates before 1900, and takes that year for a leap year
_ELSEWHERE = "Write CSV or Parquet instead."


def sheet_names(chosen: Sequence[str], steps: Sequence[str]) -> list[str]:
    """A sheet that has no name of its own is called after the step that feeds it."""
    names = list(chosen[: len(steps)])
    for name in names:
        if len(name) > LONGEST_SHEET_NAME or re.search(_NOT_IN_SHEET_NAMES, name):
            raise OnefoldError(f'"{name}" cannot name a sheet: use up to 31 characters, and none of [ ] : * ? / \\.')
    if len({name.casefold() for name in names}) < len(names):
        raise OnefoldError("Two sheets have the same name. Give each its own.")
    for step in steps[len(names) :]:
        name = base = re.sub(_NOT_IN_SHEET_NAMES, "_", step[: LONGEST_SHEET_NAME - 4])
        repeat = 1
        while name.casefold() in map(str.casefold, names):
            repeat += 1
            name = f"{base} {repeat}"
        names.append(name)
    return names


def fitted(table: Table) -> Table:
    """The table as Excel can hold it. A column whose numbers or dates Excel would change goes as text."""
    if table.count() >= MOST_ROWS:
        raise OnefoldError(f"A sheet holds {MOST_ROWS - 1:,} rows, and there are {table.count():,}. {_ELSEWHERE}")
    if len(table.columns) > MOST_COLUMNS:
        raise OnefoldError(
            f"A sheet holds {MOST_COLUMNS:,} columns, and there are {len(table.columns):,}. {_ELSEWHERE}"
        )
    if any(len(name) > LONGEST_CELL for name in table.columns):
        raise OnefoldError(f"A heading is longer than the {LONGEST_CELL:,} characters that a cell holds.")
    counts = table.totals({name: _beyond_excel(name, table.schema[name]) for name in table.columns})
    unfit = [name for name, count in counts.items() if count]
    for name in unfit:
        if table.schema[name] == pl.String:
            origin = table.filter(_beyond_excel(name, pl.String())).head(1)[ORIGIN].item()
            raise OnefoldError(
                f'"{name}" in {row_name(origin)} is longer than the {LONGEST_CELL:,} characters that a cell holds. '
                + _ELSEWHERE
            )
    return table.map(lambda batch: batch.with_columns(as_text(batch[name]) for name in unfit))


def _beyond_excel(name: str, dtype: pl.DataType) -> pl.Expr:
    value = pl.col(name)
    if dtype == pl.String:  # Excel counts in UTF-16
        return value.str.len_chars() + value.str.count_matches(r"[\x{10000}-\x{10FFFF}]") > LONGEST_CELL
    if dtype.is_float():
        return ~value.is_finite()
    if dtype.is_numeric():
        return value.cast(pl.String).str.replace_all(r"\.0*$|[-.]", "").str.strip_chars_start("0").str.len_bytes() > 15
    if isinstance(dtype, pl.Datetime) and dtype.time_zone:
        return value.is_not_null()
    return value.cast(pl.Date) < _FIRST_DAY if dtype in (pl.Date, pl.Datetime) else value.is_null() & False


def write(path: Path, sheets: Mapping[str, Iterable[pl.DataFrame]]) -> None:
    import xlsxwriter

    with xlsxwriter.Workbook(path, {"constant_memory": True, "tmpdir": path.parent, "use_zip64": True}) as book:
        for name, batches in sheets.items():
            _write_sheet(book, book.add_worksheet(name), batches)


def _write_sheet(book: Any, sheet: Any, batches: Iterable[pl.DataFrame]) -> None:
    row, writers = 0, []
    for batch in batches:
        if not row:
            bold = book.add_format({"bold": True})
            writers = [_cell_writer(book, sheet, dtype) for dtype in batch.dtypes]
            for column, values in enumerate(batch.head(200)):
                longest = max(map(len, [values.name, *as_text(values).drop_nulls()]))
                sheet.set_column(column, column, min(max(longest + 3, 9), 60))
                _write_text(sheet, 0, column, unguarded(values.name), bold)
            sheet.freeze_panes(1, 0)
        for cells in batch.iter_rows():
            row += 1
            for column, cell in enumerate(cells):
                if cell is not None and cell != "":
                    writers[column](row, column, cell)


def _cell_writer(book: Any, sheet: Any, dtype: pl.DataType) -> Callable[[int, int, Any], Any]:
    if dtype.is_temporal():
        layout = "yyyy-mm-dd" if dtype == pl.Date else "hh:mm:ss" if dtype == pl.Time else "yyyy-mm-dd hh:mm:ss"
        style = book.add_format({"num_format": layout})
        return lambda row, column, moment: sheet.write_datetime(row, column, moment, style)
    if dtype.is_integer():  # the general format shows twelve digits and more as 1.23E+11
        style = book.add_format({"num_format": "0"})
        return lambda row, column, number: sheet.write_number(row, column, number, style)
    writer: Callable[[int, int, Any], Any] = sheet.write_number if dtype.is_numeric() else sheet.write_boolean
    return partial(_write_text, sheet) if dtype == pl.String else writer


def _write_text(sheet: Any, row: int, column: int, text: str, *style: Any) -> None:
    if text.startswith("<r>") and text.endswith("</r>"):  # xlsxwriter would copy this into the file as markup
        sheet.write_rich_string(row, column, text[0], text[1], text[2:], *style)
    else:
        sheet.write_string(row, column, text, *style)
