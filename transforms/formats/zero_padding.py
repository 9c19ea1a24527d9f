"""Numbers that a sheet shows with leading zeros, such as postcodes formatted 00000.

The fast reader does not see formats, so a slower one makes a second pass, but only where such a format exists.
"""

import html
import io
import re
import zipfile
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import iterparse

Cell = tuple[int, int, str | None]  # its row and column from 0, and its text if it is padded

_TABLE, _OFFICE = (f"{{urn:oasis:names:tc:opendocument:xmlns:{name}:1.0}}" for name in ("table", "office"))


def padded_cells(path: Path, sheet: str) -> dict[int, dict[int, str]]:
    """The text that is shown, by row and column."""
    if zipfile.is_zipfile(path):
        with zipfile.ZipFile(path) as archive:
            cells = list(_in_ods(archive, sheet) if "content.xml" in archive.namelist() else _in_xlsx(archive, sheet))
    else:
        cells = list(_in_xls(path, sheet))
    found: dict[int, dict[int, str]] = {}
    for row, column, text in cells:
        if text:
            found.setdefault(row, {})[column] = text
    return found


def padded(number: Any, number_format: str) -> str | None:
    """A whole number in a format such as 00000, 00000-0000 or (000) 000-0000."""
    template = _template(number_format)
    if not template or type(number) not in (int, float) or number < 0 or number % 1:
        return None
    places = template.count("{}")
    digits = f"{int(number):0{places}}"
    extra = len(digits) - places + 1
    return template.format(digits[:extra], *digits[extra:])


@cache
def _template(number_format: str) -> str | None:
    pieces = re.findall(r'"[^"{}]*"|\\[^{}]|\[\$-[^]]*\]|_.|.', number_format.split(";")[0])
    shown = [piece for piece in pieces if not piece.startswith(("[$-", "_"))]
    if any(len(piece) == 1 and piece not in "0-+()/ " for piece in shown):
        return None
    template = "".join("{}" if piece == "0" else piece.strip('"').removeprefix("\\") for piece in shown).strip()
    return template if template.count("{}") > 1 or template.startswith("0") else None


def _in_xlsx(archive: zipfile.ZipFile, sheet: str) -> Iterator[Cell]:
    styles = archive.read("xl/styles.xml").decode(errors="replace") if "xl/styles.xml" in archive.namelist() else ""
    if not any(_template(html.unescape(code)) for code in re.findall('formatCode="([^"]*)"', styles)):
        return
    import openpyxl

    with Path(str(archive.filename)).open("rb") as file:
        cells = openpyxl.load_workbook(file, read_only=True, data_only=True)[sheet]
        cells.reset_dimensions()  # some programs state them wrongly
        for row in cells.iter_rows():
            for cell in row:
                if type(cell.value) in (int, float) and (text := padded(cell.value, cell.number_format)):
                    yield cell.row - 1, cell.column - 1, text


def _in_xls(path: Path, sheet: str) -> Iterator[Cell]:
    import xlrd

    with xlrd.open_workbook(path, formatting_info=True, on_demand=True, verbosity=0, logfile=io.StringIO()) as book:
        formats = [getattr(book.format_map.get(style.format_key), "format_str", "") or "" for style in book.xf_list]
        if any(map(_template, formats)):
            for row, cells in enumerate(book.sheet_by_name(sheet).get_rows()):
                for column, cell in enumerate(cells):
                    if cell.ctype == xlrd.XL_CELL_NUMBER:
                        yield row, column, padded(cell.value, formats[cell.xf_index])


def _in_ods(archive: zipfile.ZipFile, sheet: str) -> Iterator[Cell]:
    """These files hold each cell's shown text beside its value."""
    name, row = None, 0
    with archive.open("content.xml") as content:
        for event, element in iterparse(content, ("start", "end")):
            if event == "start" and element.tag == f"{_TABLE}table":
                name, row = element.get(f"{_TABLE}name"), 0
            elif event == "end" and element.tag == f"{_TABLE}table-row":
                rows, column = int(element.get(f"{_TABLE}number-rows-repeated", 1)), 0
                for cell in element if name == sheet else ():
                    columns, text = int(cell.get(f"{_TABLE}number-columns-repeated", 1)), "".join(cell.itertext())
                    if cell.get(f"{_OFFICE}value-type") == "float" and re.fullmatch(r"\(?0\d[\d() /-]*", text):
                        yield from ((row + r, column + c, text) for r in range(rows) for c in range(columns))
                    column += columns
                row += rows
                element.clear()
