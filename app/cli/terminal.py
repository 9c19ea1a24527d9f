"""Progress and tables in a terminal. Users' text is never taken for markup."""

from __future__ import annotations

import gc
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from plans.runner import Progress
    from transforms.context import Report


@contextmanager
def progress_shown() -> Iterator[Progress]:
    """For work that takes a while, and that Ctrl+C should stop at once."""
    from app.cli.interrupt import stopping_promptly

    gc.freeze()  # the libraries are loaded: no collection need walk them again, not even the one at exit
    with stopping_promptly(), _display() as progress:
        yield progress


@contextmanager
def _display() -> Iterator[Progress]:
    """A live bar on a terminal; in a log, a line for each stage."""
    if not sys.stderr.isatty():
        said = set()

        def log(step: str, doing: str, share: float | None) -> None:
            if (step, doing) not in said:
                said.add((step, doing))
                print(f"{step}: {doing or 'running'}", file=sys.stderr, flush=True)

        yield log
        return
    from rich import console, progress

    label = progress.TextColumn("{task.description}", markup=False)
    parts = progress.SpinnerColumn(), label, progress.BarColumn(), progress.TimeElapsedColumn()
    with progress.Progress(*parts, console=console.Console(stderr=True), transient=True) as bar:
        task = bar.add_task("Checking the plan", total=None)

        def show(step: str, doing: str, share: float | None) -> None:
            bar.tasks[0].total = None if share is None else 1.001  # never full, or the clock would stop
            bar.update(task, description=f"{step}  {doing}", completed=share or 0)

        yield show


def print_table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    from rich import box, console, table, text

    cells = [list(row) for row in rows]
    grid = table.Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for place, heading in enumerate(headings):
        numeric = any(isinstance(row[place], int | float) for row in cells)
        grid.add_column(text.Text(heading), justify="right" if numeric else "left", overflow="fold")
    for row in cells:
        grid.add_row(*(text.Text(_shown(cell)) for cell in row))
    console.Console(width=None if sys.stdout.isatty() else 200).print(grid)


def print_summary(reports: Mapping[str, Report]) -> None:
    rows: list[list[object]] = []
    for name, report in reports.items():
        ports = list(report.rows_out.items()) or [("", 0)]
        rows.append([name, sum(report.rows_in) if report.rows_in else None, ports[0][1], report.seconds])
        rows += [[f"{name}.{port}", None, count, None] for port, count in ports[1:]]
    print_table(["Step", "Rows in", "Rows out", "Seconds"], rows)
    for name, report in reports.items():
        for message in (*report.notes, *(f"Warning: {warning}" for warning in report.warnings)):
            print(f"{name}: {message}", file=sys.stderr)


def _shown(cell: object) -> str:
    if isinstance(cell, bool):
        return str(cell).lower()
    if isinstance(cell, int | float):
        return f"{cell:,}" if isinstance(cell, int) else f"{cell:,.2f}"
    return "" if cell is None else str(cell)
