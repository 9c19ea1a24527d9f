"""Finds the header under titles and export details, and makes column names of it."""

import re
from collections.abc import Sequence
from statistics import median_low

import polars as pl

from qkb.errors import OnefoldError
from qkb.readings import is_blank
from transforms.formats import limits
from transforms.formats.request import Request
from transforms.headings import guarded
from transforms.table import HIDDEN

Row = Sequence[str]
ROWS_SEEN = 200
_MOST_ROWS_ABOVE = 30
# A number, a date or an email address. A year alone makes a fair heading.
_DATA = re.compile(r"(?!(?:19|20)\d\d$)[-+($€£]?\.?\d[\d.,:/ ()-]*|\S+@\S+\.\w+")


def take_header(rows: Sequence[Row], request: Request, lines: Sequence[int] | None = None) -> int:
    """The header's place among the first `rows`, or -1 for none. `lines` numbers the rows where they span lines."""
    numbers = list(lines or range(1, len(rows) + 1))
    request.head = [(number, list(row)) for number, row in zip(numbers, rows, strict=True)]
    if not any(map(filled, rows)):
        raise OnefoldError("It is empty. If it comes from an export, check that the export succeeded.")
    if request.header_row == 0:
        return -1
    if request.header_row is None:
        place = _likely_header(rows)
        if sum(map(_is_data, filled(rows[place]))) * 2 >= len(filled(rows[place])):
            request.warnings.append(
                f'Row {numbers[place]} was taken for the header, but looks like data. If it is, set "Header row" to 0.'
            )
    elif request.header_row in numbers and filled(rows[numbers.index(request.header_row)]):
        place = numbers.index(request.header_row)
    else:
        raise OnefoldError(f'Row {request.header_row} holds no headings. Change or clear "Header row".')
    request.detected["header_row"] = numbers[place]
    if above := [" ".join(cells) for cells in map(filled, rows[:place]) if cells]:
        request.notes.append(f'The header is in row {numbers[place]}. Left out above it: "{" / ".join(above)[:200]}".')
    return place


def column_names(headings: Row, width: int, request: Request) -> list[str]:
    """Trimmed, with a name for each blank heading and a number for each repeat."""
    limits.check_columns(width)
    given = [heading.strip().removeprefix(HIDDEN) for heading in (*headings, *[""] * (width - len(headings)))]
    reserved, repeats, names = set(given), dict[str, int](), dict[str, None]()
    for place, heading in enumerate(given, 1):
        name = base = heading or f"column_{place}"
        while name in names or (name != heading and name in reserved):
            repeats[base] = repeats.get(base, 1) + 1
            name = f"{base}_{repeats[base]}"
        names[name] = None
        if not heading:
            request.unnamed.append(name)
        elif name != heading:
            request.notes.append(f'The heading "{heading}" repeats: column {place} is called "{name}".')
    return list(map(guarded, names))


def without_empty_rows(frame: pl.DataFrame) -> pl.DataFrame:
    """For a frame of text. Narrows down a column at a time, so that most files cost one look at the first."""
    empty = frame.with_row_index(HIDDEN)
    for name in frame.columns:
        empty = empty.filter(is_blank(pl.nth(frame.get_column_index(name) + 1)))
        if empty.is_empty():
            return frame
    return frame.filter(~pl.int_range(pl.len()).is_in(empty[HIDDEN].cast(pl.Int64).implode()))


def filled(row: Row) -> list[str]:
    return [cell.strip() for cell in row if cell.strip()]


def _is_data(cell: str) -> bool:
    return _DATA.fullmatch(cell.strip()) is not None


def _extent(row: Row) -> int:
    return max((place for place, cell in enumerate(row, 1) if cell.strip()), default=0)


def _likely_header(rows: Sequence[Row]) -> int:
    """The first row that fills most of the columns in use, unless it is plainly data or a caption."""
    places = [place for place, row in enumerate(rows) if filled(row)]
    body = [place for place in places if not rows[place][0].startswith("#")] or places
    width = median_low(len(rows[place]) for place in body[len(body) // 2 :])
    in_use = len({column for place in places for column, cell in enumerate(rows[place][:width]) if cell.strip()})
    candidates = [place for place in places if not _is_caption(rows[place], width)][:_MOST_ROWS_ABOVE]
    wide = [place for place in candidates if len(filled(rows[place])) * 2 > in_use]
    if not wide or wide[0] == places[-1]:  # a last row heads nothing
        return places[0]
    for place in wide[1:]:
        # Details above a narrow table are about as wide as it is, but an empty row sets them apart.
        set_apart = not filled(rows[place - 1]) and _extent(rows[place]) > max(map(_extent, rows[:place]))
        if set_apart and not any(map(_is_data, rows[place])):
            return place
    first = wide[0]
    if first - 1 in candidates and any(map(_is_data, rows[first])):
        starts_with_data = _is_data(filled(rows[first])[0])
        if starts_with_data or len(filled(rows[first - 1])) > 1:
            return first - 1  # a header with many blank headings
    return first


def _is_caption(row: Row, width: int) -> bool:
    """Such as "Exported:, today", or a comment."""
    first, *others = filled(row)
    labelled = width > 1 and first.endswith(":") and len(others) < 2 and not any(cell.endswith(":") for cell in others)
    return labelled or (first.startswith("#") and len(row) != width)
