"""Parquet. Columns keep their types."""

import io
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import polars as pl

from qkb.errors import OnefoldError
from transforms.context import Piece
from transforms.formats.header import column_names
from transforms.formats.parquet_footer import shifted
from transforms.formats.request import Request
from transforms.formats.values import plain
from transforms.headings import unguarded

CELLS_PER_PIECE = 2_500_000
_MAGIC = b"PAR1"


def read(path: Path, request: Request) -> Iterator[pl.DataFrame]:
    empty, found = pieces(path, request)
    yield empty
    for done, piece in enumerate([] if request.columns_only else found):
        request.progress(done / len(found))
        yield piece()


def pieces(path: Path, request: Request) -> tuple[pl.DataFrame, list[Piece]]:
    """A frame that has the columns, and at least one piece."""
    with _scanned(path) as rows:
        headings, count = rows.collect_schema().names(), rows.select(pl.len()).collect().item()
    names = column_names(headings, len(headings), request)
    size = CELLS_PER_PIECE // max(len(names), 1) + 1
    starts = range(0, max(count, 1), size)
    return _piece(path, names, 0, 0), [partial(_piece, path, names, start, size) for start in starts]


def _piece(path: Path, names: list[str], start: int, count: int) -> pl.DataFrame:
    with _scanned(path) as rows:
        frame = rows.slice(start, count).collect()
    frame.columns = names
    return plain(frame)


@contextmanager
def _scanned(path: Path) -> Iterator[pl.LazyFrame]:
    try:
        yield pl.scan_parquet(path, glob=False, hive_partitioning=False)
    except (pl.exceptions.PolarsError, pl.exceptions.PanicException, OSError) as error:
        raise OnefoldError(f"It is not a whole Parquet file ({error}). Fetch or export it again.") from error


def encoded(batch: pl.DataFrame) -> tuple[bytes, int]:
    """The batch as a file of its own, and where its footer starts."""
    import pyarrow.parquet

    file = io.BytesIO()
    rows = batch.to_arrow().rename_columns(list(map(unguarded, batch.columns)))
    pyarrow.parquet.write_table(rows, file, compression="zstd", write_page_index=False)
    data = file.getvalue()
    return data, len(data) - 8 - int.from_bytes(data[-8:-4], "little")


def write(path: Path, chunks: Iterable[tuple[bytes, int]]) -> None:
    """Joins what `encoded` made, without decoding it. There is at least one chunk."""
    import pyarrow.parquet

    footers = []
    with path.open("wb") as file:
        file.write(_MAGIC)
        for data, footer_start in chunks:
            footer = shifted(data[footer_start:-8], file.tell() - len(_MAGIC))
            footers.append(
                pyarrow.parquet.read_metadata(io.BytesIO(footer + len(footer).to_bytes(4, "little") + _MAGIC))
            )
            file.write(memoryview(data)[len(_MAGIC) : footer_start])
        for other in footers[1:]:
            footers[0].append_row_groups(other)
        footers[0].write_metadata_file(joined := io.BytesIO())
        file.write(joined.getvalue()[len(_MAGIC) :])
