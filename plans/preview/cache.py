"""Previews on disk: a folder for each key, holding Arrow files that are mapped, never read whole.

A step writes only the columns that it changed. For the others, its folder links to the files of its input.
"""

from __future__ import annotations

import os
import pickle
import shutil
import tempfile
import time
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

import polars as pl

from plans.engines.local import LocalTable
from plans.home import home
from plans.preview.changes import PLACE_BEFORE, changed, places_before
from qkb.readings import Reading
from transforms.context import Report
from transforms.effects import link_or_copy
from transforms.table import Table, visible

MOST_BYTES = 4 << 30
_INDEX = "preview.pickle"
_SCRATCH = "scratch-"
_ABANDONED_SECONDS = 6 * 3600


@dataclass(frozen=True)
class Stored:
    """One port's table."""

    folder: Path
    files: dict[str, str]  # for each column in order, the file that holds it
    rows: int
    readings: Mapping[str, Reading]
    before: Stored | None = None  # the step's first input
    changes: dict[str, int] = field(default_factory=dict)  # how many cells changed, by column
    partial: bool = False  # whether it stems from only the first rows of a source that is too large

    @cached_property
    def columns(self) -> list[str]:
        return visible(list(self.files))

    @property
    def new_columns(self) -> list[str]:
        return [name for name in self.columns if self.before and name not in self.before.files]

    def frame(self) -> pl.DataFrame:
        """Takes the same short time for any number of rows."""
        mapped = {name: _mapped(self.folder / name) for name in set(self.files.values())}
        return pl.DataFrame([mapped[file][column].slice(0, self.rows) for column, file in self.files.items()])

    def head(self, rows: int | None) -> Stored:
        return self if rows is None else replace(self, rows=min(rows, self.rows))

    def table(self) -> Table:
        return LocalTable(self.frame().drop(PLACE_BEFORE, strict=False)).with_readings(self.readings)


@dataclass(frozen=True)
class Preview:
    ports: dict[str, Stored]
    report: Report


@dataclass(frozen=True)
class Cache:
    root: Path = field(default_factory=lambda: home() / "cache")
    most_bytes: int = MOST_BYTES

    def has(self, key: str) -> bool:
        return (self.root / key / _INDEX).exists()

    def get(self, key: str) -> Preview | None:
        try:
            preview: Preview = pickle.loads((self.root / key / _INDEX).read_bytes())
            os.utime(self.root / key)
        except (OSError, EOFError, pickle.UnpicklingError):
            return None
        # Its input may have been trimmed away since.
        whole = all(port.before is None or self.has(port.before.folder.name) for port in preview.ports.values())
        return preview if whole else None

    def put(
        self, key: str, tables: Mapping[str, Table], report: Report, before: Stored | None, partial: bool = False
    ) -> Preview:
        with self.scratch() as draft:
            ports = {
                port: replace(_store(table, before, draft, f"{key}-{number}.arrow"), partial=partial)
                for number, (port, table) in enumerate(tables.items())
            }
            return self._publish(key, draft, Preview(ports, report))

    def put_again(self, key: str, preview: Preview) -> None:
        """Under a second key, in no more room."""
        with self.scratch() as draft:
            for stored in preview.ports.values():
                _link(stored.folder, stored.files.values(), draft)
            self._publish(key, draft, preview)

    def _publish(self, key: str, draft: Path, preview: Preview) -> Preview:
        folder = self.root / key
        preview = replace(preview, ports={port: replace(each, folder=folder) for port, each in preview.ports.items()})
        (draft / _INDEX).write_bytes(pickle.dumps(preview))
        if not self.has(key):
            _remove(folder)
        try:
            draft.rename(folder)
        except OSError:  # another process stored the same preview first
            if not self.has(key):
                raise
        return self.get(key) or preview

    @contextmanager
    def scratch(self) -> Iterator[Path]:
        """A folder that `trim` clears away if its process is killed."""
        self.root.mkdir(parents=True, exist_ok=True)
        folder = Path(tempfile.mkdtemp(prefix=_SCRATCH, dir=self.root))
        try:
            yield folder
        finally:
            _remove(folder)

    def trim(self, keep: Collection[str]) -> bool:
        """Removes the previews longest unused until the rest fit. False if those to keep are too big by themselves."""
        entries: list[tuple[bool, float, Path, dict[int, int]]] = []
        for folder in self.root.iterdir():
            with suppress(OSError):  # another process removed it
                used = folder.stat().st_mtime
                if not folder.name.startswith(_SCRATCH):
                    sizes = {stat.st_ino: stat.st_size for stat in map(Path.stat, folder.iterdir())}
                    entries.append((folder.name not in keep, -used, folder, sizes))
                elif time.time() - used > _ABANDONED_SECONDS:
                    _remove(folder)
        counted, total, fits = set[int](), 0, True
        for spare, _, folder, sizes in sorted(entries, key=lambda entry: entry[:2]):
            total += sum(size for file, size in sizes.items() if file not in counted)
            counted |= sizes.keys()
            if total > self.most_bytes and spare:
                _remove(folder)
            elif total > self.most_bytes:
                fits = False
        return fits


def _store(table: Table, before: Stored | None, folder: Path, file: str) -> Stored:
    frame = table.collect()
    shared: dict[str, str] = {}
    changes: dict[str, int] = {}
    if before:
        old = before.frame()
        places = places_before(old, frame)
        for name in (name for name in frame.columns if name in old.schema):
            if places is None and frame[name].equals(old[name], check_dtypes=True):
                shared[name] = before.files[name]
            elif count := visible([name]) and int(changed(old, frame, places, name).sum()):
                changes[name] = count
        if places is not None:
            frame = frame.with_columns(places)
        _link(before.folder, shared.values(), folder)
    if len(shared) < frame.width:
        frame.drop(shared).write_ipc(folder / file, compat_level=pl.CompatLevel.newest())
    files = {name: shared.get(name, file) for name in frame.columns}
    return Stored(folder, files, frame.height, dict(table.readings), before and replace(before, before=None), changes)


def _link(source: Path, files: Iterable[str], target: Path) -> None:
    for name in set(files):
        if not (target / name).exists():
            link_or_copy(source / name, target / name)


def _mapped(path: Path) -> pl.DataFrame:
    import pyarrow.ipc

    with pyarrow.memory_map(str(path)) as file:
        frame = pl.from_arrow(pyarrow.ipc.open_file(file).read_all(), rechunk=False)
    assert isinstance(frame, pl.DataFrame)
    return frame


def _remove(folder: Path) -> None:
    """The index goes first: on Windows, files that a grid still maps stay behind until a later trim."""
    with suppress(OSError):
        (folder / _INDEX).unlink()
    shutil.rmtree(folder, ignore_errors=True)
