"""One piece of separated text to a frame. Pure and picklable, so any engine can call it."""

import csv
import io
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import polars as pl

from qkb.errors import OnefoldError
from transforms.formats import limits
from transforms.formats.header import filled, without_empty_rows
from transforms.formats.request import BadRow

UNCLOSED = "a quote opens and never closes"

csv.field_size_limit(limits.LONGEST_CELL)


class Record(NamedTuple):
    first: int  # the place of its first line
    end: int  # and of the line after its last
    cells: list[str]
    fault: str = ""


class Tally(NamedTuple):
    """What a piece held besides its rows."""

    lines: int  # how many were used
    rest: bytes  # a last row that is still inside quotes: it belongs before the next piece
    empty_rows: int
    bad_rows: list[BadRow]  # lines count from 0 within the piece


@dataclass(frozen=True)
class Dialect:
    separator: str
    quotes: bool = True  # whether they enclose cells, or are text like any other
    padded: bool = False  # a space follows each separator

    def records(self, lines: Sequence[str]) -> Iterator[Record]:
        """A record that cannot be read costs only its first line: reading goes on from the next."""
        first, wasted = 0, 0
        while first < len(lines):
            start = first
            remaining = map(lines.__getitem__, range(start, len(lines)))
            reader = csv.reader(
                remaining,
                delimiter=self.separator,
                skipinitialspace=self.padded,
                strict=True,
                quoting=csv.QUOTE_MINIMAL if self.quotes else csv.QUOTE_NONE,
            )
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

    def parse(self, data: bytes, names: Sequence[str], last: bool) -> tuple[pl.DataFrame, Tally]:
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
            frame = frame.with_columns(column.replace("", None) for column in frame if (column == "").any())
        kept = without_empty_rows(frame)
        return kept, Tally(lines, rest, frame.height - kept.height, bad_rows)

    def _standard_prefix(self, data: bytes) -> int:
        """How many bytes from the start are whole rows as RFC 4180 has them."""
        if self.padded or not self.separator.isascii():
            return 0
        marks = [mark for mark in b'\r"'[: 1 + self.quotes] if mark in data]
        if not marks:
            return len(data)
        import numpy as np

        text = np.frombuffer(data, np.uint8)
        quotes, returns = (np.flatnonzero(text == mark) if mark in marks else np.arange(0) for mark in b'"\r')
        opening, closing = quotes[::2], quotes[1::2]
        is_edge = np.isin(np.arange(256), list(f'"\r\n{self.separator}'.encode()))
        faults = [
            opening[~is_edge[text[opening - 1]]],
            closing[~is_edge[text[closing + 1]]],
            opening[len(closing) :],
            returns[text.take(returns + 1, mode="clip") != ord("\n")],
        ]
        end = data.rfind(b"\n", 0, min((places[0] for places in faults if len(places)), default=len(data))) + 1
        while (before := quotes.searchsorted(end)) % 2:  # that line ends inside a cell
            end = data.rfind(b"\n", 0, quotes[before - 1]) + 1
        return end

    def _parse_standard(self, data: bytes, schema: dict[str, type[pl.String]]) -> pl.DataFrame | None:
        """None if a row is past the header's width or a cell's limit: the slower parser then names its line."""
        if not data or _has_long_line(data):
            return None
        try:
            # The empty line keeps polars from taking the first bytes for a mark of packing or of byte order.
            frame = pl.read_csv(
                b"\n" + data,
                has_header=False,
                schema=schema,
                separator=self.separator,
                quote_char='"' if self.quotes else None,
                missing_columns="insert",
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
