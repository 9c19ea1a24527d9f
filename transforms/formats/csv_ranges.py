"""Cuts a file of separated text into ranges of whole rows, which other processes read by themselves."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import pairwise
from pathlib import Path

import polars as pl

from transforms.context import Piece
from transforms.formats import csv, limits
from transforms.formats.csv_rows import Tally
from transforms.formats.kinds import is_packed
from transforms.formats.request import Request
from transforms.formats.text import END_MARK, undecodable

RANGE_BYTES = 32 << 20
Survey = Callable[[Sequence[Callable[[], Tally]]], list[Tally]]  # runs tasks where the rows will be read


@dataclass(frozen=True)
class Range:
    path: Path
    encoding: str
    layout: csv.Layout
    start: int
    end: int
    last: bool

    def parsed(self) -> tuple[pl.DataFrame, Tally]:
        with self.path.open("rb") as file:
            file.seek(self.start)
            data = file.read(self.end - self.start)
        try:
            data = data.decode(self.encoding).encode().removesuffix(END_MARK)
        except UnicodeError as error:
            raise undecodable(self.path, self.encoding) from error
        data = data if self.start else data.removeprefix("\ufeff".encode())[self.layout.head_bytes :]
        final = self.last or len(data) > limits.LONGEST_ROW + 2 * RANGE_BYTES
        return self.layout.dialect.parse(data + b"\n" * (data[-1:] not in b"\n"), self.layout.names, final)

    def rows(self) -> pl.DataFrame:
        return self.parsed()[0]

    def tally(self) -> Tally:
        return self.parsed()[1]


def pieces(path: Path, request: Request, survey: Survey) -> tuple[pl.DataFrame, list[Piece]] | None:
    """A frame that has the columns, and the pieces. None for a file that can only be read from its start."""
    layout = csv.layout_of(next(csv.blocks_of(path, request), b"").decode(), request)
    encoding = request.detected["encoding"].removesuffix("-sig")
    if is_packed(path) or "\n".encode(encoding) != b"\n" or not (cuts := _line_starts(path, layout.head_bytes * 2 + 3)):
        return None
    ranges = [Range(path, encoding, layout, start, end, end == cuts[-1]) for start, end in pairwise(cuts)]
    # A cut may fall inside a quoted cell. The next range then starts earlier, and is surveyed again.
    tallies: dict[int, Tally] = {}
    while waiting := [place for place in range(len(ranges)) if place not in tallies]:
        tallies |= zip(waiting, survey([partial(Range.tally, ranges[place]) for place in waiting]), strict=True)
        starts = {place + 1: cuts[place + 1] - len(tallies[place].rest.decode().encode(encoding)) for place in waiting}
        for place, start in starts.items():
            if place < len(ranges) and start != ranges[place].start:
                ranges[place] = replace(ranges[place], start=start)
                del tallies[place]
    line = layout.head_lines + 1
    for place in range(len(ranges)):
        line = csv.report(tallies[place], line, request)
    return pl.DataFrame(schema=dict.fromkeys(layout.names, pl.String)), [each.rows for each in ranges]


def _line_starts(path: Path, after: int) -> list[int]:
    """With the file's start and end. None, if its lines are not ended by line feeds."""
    cuts, size = [0], path.stat().st_size
    with path.open("rb") as file:
        while cuts[-1] < size:
            file.seek(min(max(cuts[-1], after) + RANGE_BYTES, size))
            if len(file.readline(limits.LONGEST_ROW)) == limits.LONGEST_ROW:
                return []
            cuts.append(file.tell())
    return cuts
