"""CSV, TSV and other separated text."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path

import polars as pl

from qkb.errors import OnefoldError
from transforms.formats import limits
from transforms.formats.csv_rows import Dialect, Record, Tally, split_lines
from transforms.formats.header import ROWS_SEEN, column_names, filled, take_header
from transforms.formats.request import Request
from transforms.formats.text import detect_encoding, line_blocks, utf8_blocks

NO_SEPARATOR = "none"
_SEPARATORS = ",;\t|"
_SNIFFED = 4_000


@dataclass(frozen=True)
class Layout:
    """What the head of a file shows, and all that is needed to read any piece of the rest."""

    dialect: Dialect
    names: list[str]
    head_lines: int  # down to and with the header
    head_bytes: int


def read(path: Path, request: Request) -> Iterator[pl.DataFrame]:
    return read_blocks(blocks_of(path, request), request)


def blocks_of(path: Path, request: Request) -> Iterator[bytes]:
    encoding = request.detected["encoding"] = request.encoding or detect_encoding(path, request.columns_only)
    return line_blocks(utf8_blocks(path, encoding, request.progress))


def read_blocks(blocks: Iterator[bytes], request: Request) -> Iterator[pl.DataFrame]:
    head = next(blocks, b"")
    layout = layout_of(head.decode(), request)
    yield pl.DataFrame(schema=dict.fromkeys(layout.names, pl.String))
    if request.columns_only:
        return
    line, rest = layout.head_lines + 1, b""
    for block in chain([head[layout.head_bytes :]], blocks, [None]):
        last = block is None or len(rest) > limits.LONGEST_ROW
        rows, tally = layout.dialect.parse(rest + (block or b""), layout.names, last)
        line, rest = report(tally, line, request), tally.rest
        yield rows


def report(tally: Tally, line: int, request: Request) -> int:
    """For a piece that starts at `line`. Gives the line at which the next one starts."""
    for row in tally.bad_rows:
        request.reject(row._replace(line=line + row.line))
    request.empty_rows += tally.empty_rows
    return line + tally.lines


def layout_of(head: str, request: Request) -> Layout:
    lines = split_lines(head)
    declared = re.match(r'(?i)"?sep=(.)"?[,;\t|]*[\r\n]', head)
    separator = request.separator or (declared[1] if declared else _sniffed(head))
    if not (request.separator or declared) and separator == "," and lines and _is_a_list(lines):
        separator = NO_SEPARATOR
    records = _first_records(lines, Dialect(_character(separator), request.quotes), bool(declared))
    if (faulty := [record for record in records if record.fault]) and not any(filled(each.cells) for each in records):
        raise OnefoldError(
            f"Cannot read line {faulty[0].first + 1}: {faulty[0].fault}. "
            'Set "Separator", or turn off "Quotes enclose cells" (quotes).'
        )
    place = take_header([record.cells for record in records], request, [record.first + 1 for record in records])
    for record in records[: max(place, 0)] if request.header_row is None else ():
        if record.fault and lines[record.first].count(separator) >= len(records[place].cells) - 1:
            raise OnefoldError(f"Cannot read the header in line {record.first + 1}: {record.fault}.")
    body = [record.cells for record in records[place + 1 :] if filled(record.cells)]
    headings = records[place].cells if place >= 0 else []
    if len(headings) == 1 and not (request.separator or declared):
        separator, body = NO_SEPARATOR, []  # a list of values, which may hold commas
    request.detected["separator"] = separator
    width = len(headings) if headings else max(map(len, body))
    if body and all(len(cells) == width + 1 and not cells[-1].strip() for cells in body):
        width += 1  # the export ends each row with a separator
    padded = len(headings) > 1 and all(heading.startswith(" ") for heading in headings[1:])
    dialect = Dialect(_character(separator), request.quotes, padded)
    if padded:
        headings = next(dialect.records(lines[records[place].first :])).cells
    head_lines = records[place].end if place >= 0 else int(bool(declared))
    return Layout(
        dialect, column_names(headings, width, request), head_lines, len("".join(lines[:head_lines]).encode())
    )


def _first_records(lines: Sequence[str], dialect: Dialect, skips_first: bool) -> list[Record]:
    records = list(islice(dialect.records(lines), ROWS_SEEN))
    return [records[0]._replace(cells=[], fault=""), *records[1:]] if skips_first else records


def _is_a_list(lines: Sequence[str]) -> bool:
    """One heading, right above values such as "Li, Bo", whose commas are those of prose."""
    first, *others = lines[:ROWS_SEEN]
    return (
        "," not in first
        and bool(first.strip())
        and all(line.strip() for line in others[:-1])
        and not any(re.search(r',\S|,$|"', line) for line in others)
    )


def _character(separator: str) -> str:
    return "\x1f" if separator == NO_SEPARATOR else separator


def _sniffed(head: str) -> str:
    head = re.sub(r"\A(?:#.*\n)+(?=.)", "", head)  # comments say nothing of the table below them
    sample = "\n".join(head[:_SNIFFED].splitlines()[: -1 if len(head) > _SNIFFED else None]) or head[:_SNIFFED]
    present = [separator for separator in _SEPARATORS if separator in sample] or [","]
    if len(present) == 1:  # nothing to choose from, and the sniffer is slow to load
        return present[0]
    import clevercsv

    dialect = clevercsv.Sniffer().sniff(sample.replace("\0", ""), delimiters=present)
    return str(dialect.delimiter) if dialect and dialect.delimiter else max(present, key=sample.count)
