"""`onefold profile`."""

from __future__ import annotations

import json
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from app.cli.options import AsJson
from app.cli.sources import TableName, read
from app.cli.terminal import print_table, progress_shown
from qkb.errors import OnefoldError

if TYPE_CHECKING:
    from transforms.profiling.findings import Profile

_WIDEST = 32


def profile(
    sources: Annotated[
        list[str],
        typer.Argument(metavar="FILE...", help="Files or database addresses. With several, finds references too."),
    ],
    as_json: AsJson = False,
    html: Annotated[Path | None, typer.Option("--html", metavar="PAGE", help="Writes a page with charts.")] = None,
    table: TableName = None,
) -> None:
    """Look at a table: its columns, keys, dependencies and references."""
    from plans.edits import free_name
    from qkb.base import KnowledgeBase
    from qkb.toml import write_whole
    from transforms.profiling import profile as profiler
    from transforms.profiling.page import profile_page
    from transforms.table import Table

    if html and html.suffix.lower() not in (".html", ".htm"):
        raise OnefoldError(f"The page's name must end in .html, so that it replaces no data: {html} does not.")
    tables: dict[str, Table] = {}
    profiles, knowledge = [], KnowledgeBase(Path.cwd())
    with progress_shown() as progress:
        for source in sources:
            name, rows = read(source, table, progress)
            tables[free_name(tables, name)] = rows
        for name in tables:
            progress(name, "profiling", None)
            profiles.append(profiler.profile(name, tables, knowledge))
    if html:
        write_whole(html, profile_page(profiles))
        print(f"Wrote {html}.", file=sys.stderr)
    if as_json:
        print(json.dumps([each.as_json() for each in profiles] if len(profiles) > 1 else profiles[0].as_json()))
    elif not html:
        for each in profiles:
            _print(each)


def _print(profile: Profile) -> None:
    from transforms.profiling.figures import OVERVIEW, ColumnFigures, overview, relations
    from transforms.profiling.wording import percent, several, shown

    def cut(cell: str | int) -> str | int:
        return cell[: _WIDEST - 1] + "…" if isinstance(cell, str) and len(cell) > _WIDEST else cell

    print(f"{profile.name}: {several(profile.rows, 'row')}, {several(len(profile.columns), 'column')}\n")
    print_table(OVERVIEW, (list(map(cut, overview(column))) for column in profile.columns.values()))
    findings: list[list[str]] = []
    for column in profile.columns.values():
        for figure in ColumnFigures(column).tiles():
            if figure.label in ("Domain", "Outliers", "Unreadable") and figure.text != "0":
                findings.append(
                    [figure.label, shown(column.name), figure.text + " comply" * (figure.label == "Domain")]
                )
        findings += [["Unclear", shown(column.name), column.note]] if column.note else []
    for heading, figures in relations(profile).items():
        findings += [[heading, each.label, f"{each.text}, {percent(each.compliance)} comply"] for each in figures]
    if findings:
        print()
        print_table(["Finding", "Columns", ""], findings)
    print()
