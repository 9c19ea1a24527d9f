"""One piece of separated text to a frame, and a frame to text. Pure and picklable, so any engine can call them."""

import csv
import io
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import NamedTuple

import polars as pl

from qkb.errors import OnefoldError
from transforms.formats import limits
from transforms.formats.header import filled, without_empty_rows
from transforms.formats.request import BadRow

UNCLOSED = "a quote opens and never closes"
DATETIME_LAYOUT = "%Y-%m-%d %H:%M:%S%.f"
# What a spreadsheet would execute: a formula, or a call or a DDE link after a sign.
_LIVE = r"(?s)^\s*(?:=|[-+@].*?(?:[A-Za-z_][A-Za-z0-9_.]*\(|\|.*!))"

csv.field_size_limit(limits.LONGEST_CELL)


class Record(NamedTuple):
    first: int  # the place of its first line
    end: int  # and of the line after its last
    cells: list[str]
    fault: str = ""


class Piece(NamedTuple):
    frame: pl.DataFrame
    lines: int  # how many were used
    rest: bytes  # a last row that is still inside quotes: it belongs before the next piece
    empty_rows: int
    bad_rows: list[BadRow]  # lines count from 0 within the piece


@dataclass(frozen=True)
class Dialect:
    separator: str
    padded: bool = False  # a space follows each separator

    def records(self, lines: Sequence[str]) -> Iterator[Record]:
        """A record that cannot be read costs only its first line: reading goes on from the next."""
        first, wasted = 0, 0
        while first < len(lines):
            start = first
            remaining = map(lines.__getitem__, range(start, len(lines)))
            reader = csv.reader(remaining, delimiter=self.separator, skipinitialspace=self.padded, strict=True)
            try:
                for cells in reader:
                    yield Record(first, start + reader.line_num, cells)
                    first = start + reader.line_num
            except csv.Error as error:
                yield Record(first, first + 1, [], _fault(str(error)))
                wasted += start + reader.line_num - first
                first += 1
                if wasted > 50 * len(lines):
                    raise OnefoldError("Its quotes do not pair up on most lines. Export it again.") from error

    def parse(self, data: bytes, names: Sequence[str], last: bool = True) -> Piece:
        """`data` is UTF-8, starts where a row starts and ends where a line ends.

        polars is fast but guesses at what breaks the standard, so it only gets what is known to keep it.
        """
        schema = dict.fromkeys(names, pl.String)
        size = self._standard_prefix(data)
        frame = self._parse_standard(data[:size], schema)
        if frame is None:
            frame, size = pl.DataFrame(schema=schema), 0
        lines, rest, bad_rows = data.count(b"\n", 0, size), b"", []
        if size < len(data):
            others = split_lines(data[size:].decode())
            rows = []
            for first, end, cells, fault in self.records(others):
                if fault == UNCLOSED and not last:
                    rest, others = "".join(others[first:]).encode(), others[:first]
                    break
                if len(cells) > len(names) and filled(cells):
                    fault = f"it has {len(cells)} cells, and the header has {len(names)}"
                if fault:
                    bad_rows.append(BadRow(lines + first, "".join(others[first:end]).rstrip("\r\n"), fault))
                else:
                    rows.append(cells if len(cells) == len(names) else [*cells, *[""] * len(names)][: len(names)])
            frame = pl.concat([frame, pl.DataFrame(rows, schema=schema, orient="row")])
            lines += len(others)
        if size < len(data) or b'"' in data:
            frame = frame.select(pl.all().replace("", None))
        kept = without_empty_rows(frame)
        return Piece(kept, lines, rest, frame.height - kept.height, bad_rows)

    def _standard_prefix(self, data: bytes) -> int:
        """How many bytes from the start are whole rows as RFC 4180 has them."""
        if self.padded or not self.separator.isascii():
            return 0
        if b'"' not in data:
            return 0 if b"\r" in data and re.search(rb"\r(?!\n)", data) else len(data)
        separator = rf"\x{ord(self.separator):02x}"
        cell = rf'(?:"(?:[^"\r]|""|\r\n)*"|[^"\r\n{separator}]*)'
        rows = rf"\A(?:{cell}(?:{separator}{cell})*\r?\n)*"
        return len(data) - int(pl.Series([data]).cast(pl.String).str.replace(rows, "").str.len_bytes().item())

    def _parse_standard(self, data: bytes, schema: dict[str, type[pl.String]]) -> pl.DataFrame | None:
        """None if a row is past the header's width or a cell's limit: the slower parser then names its line."""
        if not data or _has_long_line(data):
            return None
        try:
            # The empty line keeps polars from taking the first bytes for a mark of packing or of byte order.
            frame = pl.read_csv(
                b"\n" + data, has_header=False, schema=schema, separator=self.separator, missing_columns="insert"
            )
        except (pl.exceptions.ComputeError, pl.exceptions.SchemaError):
            return None
        return frame.slice(1)


def split_lines(text: str) -> list[str]:
    return list(io.StringIO(text, newline=""))


def _has_long_line(data: bytes) -> bool:
    stride = limits.LONGEST_CELL // 2
    return any(data.find(b"\n", start, start + stride) < 0 for start in range(0, len(data) - stride, stride))


def _fault(message: str) -> str:
    if "limit" in message:
        return f"a cell has over {limits.LONGEST_CELL:,} characters, which is the limit, or {UNCLOSED}"
    return UNCLOSED if "end of data" in message else "a quote is not closed, or text follows the closing quote"


@dataclass(frozen=True)
class Style:
    """How separated text is written."""

    separator: str = ","
    line_end: str = "\n"
    guards_formulas: bool = True

    def header(self, names: Sequence[str]) -> tuple[bytes, int]:
        return self.rows(pl.DataFrame([list(names)], orient="row"))

    def rows(self, frame: pl.DataFrame) -> tuple[bytes, int]:
        """The rows as UTF-8, and how many cells got an apostrophe so that a spreadsheet shows them as text."""
        data, text = self._written(frame), pl.col(pl.String)
        if b'""' in data:  # polars tells empty text from null; Onefold does not
            frame = frame.with_columns(text.replace("", None))
            data = self._written(frame)
        if not self.guards_formulas or not any(sign in data for sign in (b"=", b"(", b"|")):
            return data, 0
        live = text.str.contains(_LIVE)
        count = sum(chain.from_iterable(frame.select(live.sum()).rows()))
        if count:
            data = self._written(frame.with_columns(pl.when(live).then("'" + text).otherwise(text).name.keep()))
        return data, count

    def _written(self, frame: pl.DataFrame) -> bytes:
        buffer = io.BytesIO()
        frame.write_csv(
            buffer,
            include_header=False,
            separator=self.separator,
            line_terminator=self.line_end,
            datetime_format=None if any(map(_is_zoned, frame.dtypes)) else DATETIME_LAYOUT,
            time_format="%H:%M:%S%.f",
            float_scientific=False,
            null_value='""' if frame.width == 1 else "",  # else the row would be an empty line, which readers skip
        )
        return buffer.getvalue()


def _is_zoned(dtype: pl.DataType) -> bool:
    return isinstance(dtype, pl.Datetime) and dtype.time_zone is not None
