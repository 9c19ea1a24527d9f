"""What a running step can ask for, and what it reports."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal, Protocol

import polars as pl

from qkb.base import KnowledgeBase
from qkb.errors import OnefoldError
from transforms.effects import Effect, PutFile
from transforms.table import ROW, Table, origin

# check: on no rows, to learn the columns. preview: on real rows, with no effects. run: for real.
Mode = Literal["check", "preview", "run"]
Piece = Callable[[], pl.DataFrame]


class Engine(Protocol):
    distributed: bool  # whether other processes do the work, and should read and write for themselves

    def table(self, batches: Iterable[pl.DataFrame]) -> Table:
        """From at least one batch, all of one schema."""

    def read(self, pieces: Sequence[Piece], source: int) -> Table:
        """From at least one piece, with the rows `numbered`."""


@dataclass
class Report:
    """What one step did."""

    rows_in: list[int] = field(default_factory=list)
    rows_out: dict[str, int] = field(default_factory=dict)
    seconds: float = 0
    notes: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    # Plain JSON values for forms, jobs and reports. Under "settings": what could be pinned into the plan.
    found: dict[str, Any] = field(default_factory=dict)


@dataclass
class Context:
    name: str
    number: int  # the step's place in the plan
    mode: Mode
    folder: Path
    params: Mapping[str, str]
    knowledge: KnowledgeBase
    engine: Engine
    input_names: list[str]
    wanted_ports: Collection[str] | None  # None: all
    scratch: Path  # the step's own folder, which lasts until its effects are committed
    progress: Callable[[str, float | None], None]  # what it is doing, and the share done if known
    most_rows: int | None = None  # for a first look: a reader stops after about this many
    report: Report = field(default_factory=Report)
    effects: list[Effect] = field(default_factory=list)

    def path(self, setting: str) -> Path:
        return locate(self.folder, setting)

    def wants(self, port: str) -> bool:
        return self.wanted_ports is None or port in self.wanted_ports

    def table(self, frame: pl.DataFrame) -> Table:
        return self.engine.table([frame])

    def source(self, batches: Iterable[pl.DataFrame]) -> Table:
        """A table of rows that enter the plan at this step."""
        return self.engine.table(numbered(batches, self.number))

    def source_in_pieces(self, pieces: Sequence[Piece]) -> Table:
        """Like `source`, for pieces that any process can read by itself."""
        return self.engine.read(pieces, self.number)

    def note(self, message: str) -> None:
        self.report.notes.append(message)

    def warn(self, message: str) -> None:
        self.report.warnings.append(message)

    def scratch_file(self, name: str) -> Path:
        self.scratch.mkdir(parents=True, exist_ok=True)
        return self.scratch / name

    def stage(self, target: Path) -> Path:
        """Where to write what will become `target` once the whole run has succeeded."""
        staged = self.scratch_file(f"{len(self.effects)}-{target.name}")
        self.effects.append(PutFile(staged=staged, target=target))
        return staged


def numbered(batches: Iterable[pl.DataFrame], source: int) -> Iterator[pl.DataFrame]:
    start = 0
    for batch in batches:
        rows = pl.int_range(start, start + batch.height, dtype=pl.Int64)
        yield batch.with_columns(rows.alias(ROW), origin(source, rows))
        start += batch.height


def locate(folder: Path, setting: str) -> Path:
    """The file that a plan in `folder` means by a path setting."""
    try:
        return (folder / Path(setting).expanduser()).resolve()
    except (ValueError, RuntimeError) as error:  # a NUL, an unknown ~user, links in a circle
        raise OnefoldError(f"{setting!r} is no usable path: {error}") from error
