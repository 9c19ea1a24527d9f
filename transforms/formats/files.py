"""Reads a file of any format, or all the files that fit a pattern as one table."""

import glob
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

import polars as pl

from qkb.errors import OnefoldError, did_you_mean
from transforms.context import Piece, locate
from transforms.formats import csv, csv_ranges, json, parquet
from transforms.formats.kinds import format_of, is_packed
from transforms.formats.request import Request


def is_pattern(setting: str) -> bool:
    return "*" in setting or "?" in setting


def matching(folder: Path, setting: str) -> list[Path]:
    """In the order of their names. Only * and ? are special, and the lock files that Excel leaves do not count."""
    if not is_pattern(setting) or locate(folder, setting).is_file():
        return [locate(folder, setting)]
    pattern = str(Path(setting).expanduser()).replace("[", "[[]")
    found = (folder / name for name in glob.glob(pattern, root_dir=folder, recursive=True))  # noqa: PTH207
    return sorted(path.resolve() for path in found if path.is_file() and not path.name.startswith("~$"))


def read(path: Path, request: Request) -> Iterator[pl.DataFrame]:
    """At least one batch."""
    with _opened(path):
        yield from _batches(path, request)


def pieces(path: Path, request: Request, survey: csv_ranges.Survey) -> tuple[pl.DataFrame, list[Piece]] | None:
    """For other processes to read: a frame that has the columns, and the pieces. None where it cannot be cut."""
    with _opened(path):
        if format_of(path) == "csv":
            return csv_ranges.pieces(path, request, survey)
        return parquet.pieces(path, request) if format_of(path) == "parquet" and not is_packed(path) else None


@contextmanager
def _opened(path: Path) -> Iterator[None]:
    """Errors name the file."""
    if path.is_dir():
        raise OnefoldError(f'{path} is a folder. To read the files in it, use a pattern such as "{path.name}/*.csv".')
    if not path.exists():
        near = did_you_mean(path.name, (other.name for other in path.parent.glob(f"*{glob.escape(path.suffix)}")), 0)
        raise OnefoldError(f"There is no file {path}. {near if near.startswith('Did') else ''}".strip())
    try:
        yield
    except OnefoldError as error:
        raise OnefoldError(f"{path.name}: {error}") from error


def _batches(path: Path, request: Request) -> Iterator[pl.DataFrame]:
    found = format_of(path)
    if found in ("json", "jsonl"):
        return json.read(path, request, lines=found == "jsonl")
    if found == "csv":
        return csv.read(path, request)
    if is_packed(path):
        raise OnefoldError("Only text formats are read from inside a gzip file. Unpack it first.")
    if found == "parquet":
        return parquet.read(path, request)
    from transforms.formats import workbook

    return workbook.read(path, request)


def with_headings_aligned(batches: Iterable[pl.DataFrame], warn: Callable[[str], None]) -> Iterator[pl.DataFrame]:
    """A heading that differs only in letter case from an earlier file's is the same column."""
    spellings: dict[str, str] = {}
    layouts: set[frozenset[str]] = set()
    for batch in batches:
        names, taken = {}, set(batch.columns)
        for name in batch.columns:
            if (first := spellings.setdefault(name.casefold(), name)) not in taken:
                names[name] = first
                taken.add(first)
        renamed = batch.rename(names)
        layouts.add(frozenset(renamed.columns))
        yield renamed
    if len(layouts) > 1:
        partial = '", "'.join(sorted(frozenset.union(*layouts) - frozenset.intersection(*layouts)))
        warn(f'Only some of the files have "{partial}". The rows of the others are blank there.')
