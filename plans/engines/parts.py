"""The pieces that a large table is cut into, and where they are kept."""

from __future__ import annotations

import weakref
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Protocol
from uuid import uuid4

import polars as pl

from transforms.table import ROW, Result

Scatter = Callable[[], Iterable[tuple[int, pl.DataFrame]]]  # rows, each batch with the bucket that it is for
Gather = Callable[[list[tuple[int, pl.DataFrame]]], Result]  # a bucket's batches, each with its scatter's number


def weight(frame: pl.DataFrame) -> int:
    """Bytes in memory. polars' estimate leaves out the 16 bytes with which it points at each text."""
    return int(frame.estimated_size()) + 16 * frame.height * frame.dtypes.count(pl.String())


@dataclass(eq=False)
class Content:
    """Rows in memory or in an Arrow file."""

    place: pl.DataFrame | Path

    def scan(self) -> pl.LazyFrame:
        return pl.scan_ipc(self.place, glob=False) if isinstance(self.place, Path) else self.place.lazy()


@dataclass(frozen=True)
class Part:
    content: Content
    schema: pl.Schema
    rows: int
    weight: int
    span: tuple[int, int] | None  # the least and the greatest ROW
    counters: Mapping[str, int] = field(default_factory=dict)  # columns that count up from a number when loaded

    def counted(self, starts: Mapping[str, int]) -> Part:
        """With its rows numbered. That waits until they are loaded, since it takes every earlier part's size."""
        span = (starts[ROW], starts[ROW] + self.rows - 1)
        schema = pl.Schema({**self.schema, **dict.fromkeys(starts, pl.Int64())})
        return replace(self, schema=schema, span=span, counters={**self.counters, **starts})

    def scan(self) -> pl.LazyFrame:
        rows = self.content.scan()
        if not self.counters:
            return rows
        numbers = [(pl.col(_PLACE).cast(pl.Int64) + start).alias(name) for name, start in self.counters.items()]
        return rows.with_row_index(_PLACE).with_columns(numbers).drop(_PLACE)


_PLACE = f"{ROW}_place"


@dataclass
class Shelf:
    """Keeps parts in memory while there is room, and the rest in files that go when their part does."""

    folder: Path
    room: int = 0

    def put(self, frame: pl.DataFrame) -> Part:
        size = weight(frame)
        span = frame.select(pl.min(ROW).alias("least"), pl.max(ROW)).row(0) if ROW in frame.columns else None
        if size <= self.room or frame.is_empty():
            content = Content(frame)
            self._lend(size)
            weakref.finalize(content, self._lend, -size)
        else:
            self.folder.mkdir(parents=True, exist_ok=True)
            content = Content(path := self.folder / f"{uuid4().hex}.arrow")
            frame.write_ipc(path)
        return Part(content, frame.schema, frame.height, size, span)

    @staticmethod
    def own(part: Part) -> Part:
        """Called where the part is used, which may not be the process that made it."""
        if isinstance(part.content.place, Path):
            weakref.finalize(part.content, part.content.place.unlink, missing_ok=True)
        return part

    def _lend(self, size: int) -> None:
        self.room -= size


class Workers(Protocol):
    """Whoever does the work on parts: this process, or Spark's executors."""

    shelf: Shelf
    part_size: int  # bytes: about what one task should hold
    slots: int  # how many tasks run at once

    def each(self, tasks: Sequence[Callable[[], Result]]) -> Iterable[Result]:
        """The tasks' results, in order."""

    def shuffle(self, scatters: Sequence[Scatter], buckets: int, gather: Gather[Result]) -> list[Result]:
        """What `gather` makes of each of the `buckets` that got rows, in the order of the buckets' numbers."""
