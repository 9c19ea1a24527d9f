"""Reads xlsx, xls and ods. Cells become the text that a CSV of the sheet would hold."""

import datetime as dt
import zipfile
from collections.abc import Iterator, Sequence
from itertools import chain, islice
from pathlib import Path
from typing import Any

import polars as pl
from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    CellError,
    PasswordError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from qkb.errors import OnefoldError
from qkb.readings import Reading
from transforms.formats import limits
from transforms.formats.header import ROWS_SEEN, column_names, filled, take_header, without_empty_rows
from transforms.formats.request import Request
from transforms.formats.values import text_of
from transforms.formats.zero_padding import padded_cells

_CELLS_PER_BATCH = 500_000


def read(path: Path, request: Request) -> Iterator[pl.DataFrame]:
    sheet = _open_sheet(path, request)
    try:
        padded = {} if request.columns_only else padded_cells(path, sheet.name)
    except Exception as error:  # three parsers, each with many ways to fail
        raise _damaged(error) from error
    rows = _rows(sheet, padded)
    head = list(islice(rows, ROWS_SEEN + (sheet.start or (0, 0))[0]))
    texts = [[_shown(cell) or "" for cell in row] for row in head]
    place = take_header(texts, request)
    names = column_names(texts[place] if place >= 0 else [], sheet.width, request)
    yield pl.DataFrame(schema=dict.fromkeys(names, pl.String))
    rows, done = chain(head[place + 1 :], rows), 0
    numbers, others = set[str](), set[str]()
    while not request.columns_only and (batch := list(islice(rows, _CELLS_PER_BATCH // len(names)))):
        columns = {}
        for name, cells in zip(names, zip(*batch, strict=True), strict=True):
            kinds = set(map(type, cells)) - {type(None)}
            if kinds:
                (numbers if kinds <= {int, float} else others).add(name)
            columns[name] = pl.Series(cells if kinds <= {str} else list(map(_shown, cells)), dtype=pl.String)
        frame = without_empty_rows(pl.DataFrame(columns).select(pl.all().replace("", None)))
        request.empty_rows += len(batch) - frame.height
        done += len(batch)
        request.progress(done / sheet.height)
        yield frame
    request.readings |= dict.fromkeys(numbers - others, Reading(decimal="."))


def _open_sheet(path: Path, request: Request) -> CalamineSheet:
    try:
        _check_size(path)
        with path.open("rb") as file, CalamineWorkbook.from_filelike(file) as book:  # by content, not by ending
            sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
            request.sheets = [sheet.name for sheet in sheets]
            visible = [sheet.name for sheet in sheets if sheet.visible == SheetVisibleEnum.Visible]
            chosen = request.chosen_sheet()
            sheet = _first_table(book, [chosen] if chosen else visible or request.sheets)
    except PasswordError as error:
        raise OnefoldError("It is locked with a password. Save a copy without one.") from error
    except (CalamineError, zipfile.BadZipFile, NotImplementedError) as error:
        if "Cell limit" in str(error):
            raise OnefoldError(
                "Its sheet spans over 100 million cells, which is the limit. If a stray cell lies far from the table, "
                "delete it: Ctrl+End goes there."
            ) from error
        raise _damaged(error) from error
    request.detected["sheet"] = sheet.name
    if not chosen and len(visible) > 1:
        request.notes.append(f'Read the sheet "{sheet.name}", one of {len(visible)}. Set "Sheet" for another.')
    return sheet


def _damaged(error: Exception) -> OnefoldError:
    return OnefoldError(
        f"It cannot be read as a workbook ({error}). Open it in a spreadsheet program, and save it as .xlsx."
    )


def _check_size(path: Path) -> None:
    if not path.stat().st_size:
        raise OnefoldError("It is empty. If it comes from an export, check that the export succeeded.")
    if zipfile.is_zipfile(path):
        with zipfile.ZipFile(path) as archive:
            unpacked = sum(part.file_size for part in archive.infolist())
        if unpacked > limits.LARGEST_WORKBOOK:
            raise OnefoldError(f"It unpacks to over {limits.LARGEST_WORKBOOK >> 30} GB, the limit. Save it as CSV.")
        limits.check_packing(unpacked, path.stat().st_size)


def _first_table(book: CalamineWorkbook, names: Sequence[str]) -> CalamineSheet:
    """Passes over sheets of notes, unless there is nothing else."""
    others = []
    for name in names:
        sheet = book.get_sheet_by_name(name, load_merged_cells=False)
        rows = sheet.to_python(nrows=ROWS_SEEN)
        if sum(len(filled([str(cell) for cell in row])) > 1 for row in rows) > 1:
            return sheet
        others.append(sheet)
    if not others:
        raise OnefoldError("It has no sheet of cells.")
    return max(others, key=lambda sheet: sheet.height)


def _rows(sheet: CalamineSheet, padded: dict[int, dict[int, str]]) -> Iterator[list[Any]]:
    """From the sheet's first row, and from its first column in use."""
    if sheet.start is None:
        return
    for number, row in enumerate(sheet.iter_rows(preserve_errors=True, empty_as_none=True)):
        for column, text in padded.get(number, {}).items():
            row[column - sheet.start[1]] = text
        yield row


def _shown(cell: Any) -> str | None:
    if cell is None or type(cell) is str:
        return cell
    if type(cell) is float:  # spreadsheets show 15 digits, and what lies beyond is noise
        return str(int(cell)) if cell.is_integer() and abs(cell) < 2**53 else f"{cell:.15g}"
    if isinstance(cell, dt.timedelta):
        minutes, seconds = divmod(round(abs(cell.total_seconds())), 60)
        return f"{'-' if cell.days < 0 else ''}{minutes // 60}:{minutes % 60:02}:{seconds:02}"
    return cell.value if isinstance(cell, CellError) else text_of(cell)
