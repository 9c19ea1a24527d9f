"""A table that is named on the command line."""

from __future__ import annotations

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from plans.runner import Progress
    from transforms.table import Table

Source = Annotated[str, typer.Argument(metavar="FILE", help="A file, or a database's address.", show_default=False)]
TableName = Annotated[
    str | None, typer.Option("--table", metavar="NAME", help="The workbook's sheet or the database's table.")
]


def read(source: str, table: str | None, progress: Progress) -> tuple[str, Table]:
    """Its name, which never holds a password, and its rows."""
    from plans.sources import read_source

    is_address = "://" in source
    name = (table or "database") if is_address else Path(source).name
    progress(name, "reading", None)
    loaded = read_source({"url": source, "table": table} if is_address else {"path": source, "sheet": table})
    for warning in loaded.report.warnings:
        print(f"{name}: Warning: {warning}", file=sys.stderr)
    return name, loaded.table
