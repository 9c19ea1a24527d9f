"""Turns a table into the chunks of a file. On a cluster the executors do that, and this process only joins them."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from uuid import uuid4

import polars as pl

from transforms.context import Context
from transforms.table import Table

Encode = Callable[[pl.DataFrame], tuple[bytes, int]]  # the bytes, and a number that the format wants back
CELLS_PER_CHUNK = 2_000_000


def batches(table: Table, context: Context, also: Sequence[str] = ()) -> Iterator[pl.DataFrame]:
    """Small enough that turning one into bytes takes little memory. There is at least one."""
    done, total = 0, max(table.count(), 1)
    for batch in table.batches():
        for rows in _slices(batch[[*table.columns, *also]]):
            context.progress("Writing", done / total)
            yield rows
            done += rows.height


def chunks(table: Table, context: Context, encode: Encode, also: Sequence[str] = ()) -> Iterator[tuple[bytes, int]]:
    if not context.engine.distributed:
        yield from map(encode, batches(table, context, also))
        return
    names, folder = [*table.columns, *also], context.scratch_file("chunks")
    folder.mkdir(exist_ok=True)

    def put_down(batch: pl.DataFrame) -> list[tuple[Path, int]]:
        files = []
        for data, number in map(encode, _slices(batch[names])):
            files.append((folder / uuid4().hex, number))  # a task that runs twice must not meet itself
            files[-1][0].write_bytes(data)
        return files

    context.progress("Writing", None)
    for files in table.each_batch(put_down):
        for file, number in files:
            yield file.read_bytes(), number
            file.unlink()


def _slices(batch: pl.DataFrame) -> Iterator[pl.DataFrame]:
    size = CELLS_PER_CHUNK // batch.width + 1
    return (batch.slice(start, size) for start in range(0, max(batch.height, 1), size))
