"""Parquet. Columns keep their types."""

from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path

import polars as pl

from qkb.errors import OnefoldError
from transforms.formats.header import column_names
from transforms.formats.request import Request
from transforms.formats.values import plain

_CELLS_PER_BATCH = 2_500_000


def read(path: Path, request: Request) -> Iterator[pl.DataFrame]:
    try:
        empty = read_piece(path, 0, 0)
        names = column_names(empty.columns, empty.width, request)
        rows = 0 if request.columns_only else _scan(path).select(pl.len()).collect().item()
        size = _CELLS_PER_BATCH // max(empty.width, 1)
        for start in range(0, max(rows, 1), size):
            request.progress(start / max(rows, 1))
            batch = read_piece(path, start, min(size, rows))
            batch.columns = names
            yield batch
    except pl.exceptions.ComputeError as error:
        raise OnefoldError(f"It is not a whole Parquet file ({error}). Fetch or export it again.") from error


def read_piece(path: Path, start: int, rows: int) -> pl.DataFrame:
    return plain(_scan(path).slice(start, rows).collect())


def _scan(path: Path) -> pl.LazyFrame:
    return pl.scan_parquet(path, glob=False, hive_partitioning=False)


def write(path: Path, batches: Iterable[pl.DataFrame]) -> None:
    import pyarrow.parquet

    tables = (batch.to_arrow() for batch in batches)
    first = next(tables)
    with pyarrow.parquet.ParquetWriter(path, first.schema, compression="zstd") as writer:
        for table in chain([first], tables):
            writer.write_table(table)
