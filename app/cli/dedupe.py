"""`onefold dedupe`."""

import sys
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Literal

import typer

from app.cli.options import EngineName, Master, spark_master
from app.cli.terminal import print_summary, print_table, progress_shown
from qkb.errors import OnefoldError


def dedupe(
    files: Annotated[list[Path], typer.Argument(metavar="FILE...", help="The tables.", show_default=False)],
    golden: Annotated[
        Path | None, typer.Option("--output", "-o", metavar="GOLDEN", help="Writes one record for each cluster.")
    ] = None,
    members: Annotated[
        Path | None, typer.Option("--clusters", metavar="MEMBERS", help="Writes every row with its cluster.")
    ] = None,
    key: Annotated[str | None, typer.Option(metavar="COL", help="The rows' id, which is never evidence.")] = None,
    link: Annotated[
        str | None, typer.Option(metavar="COL", help="Tells the sources apart, each free of duplicates.")
    ] = None,
    level: Annotated[
        Literal["auto", "person", "household", "company"], typer.Option(help="What one cluster stands for.")
    ] = "auto",
    caution: Annotated[int, typer.Option(min=0, max=100, help="Lower finds more; higher errs less.")] = 50,
    save_plan: Annotated[Path | None, typer.Option(metavar="PLAN", help="Saves the plan, to edit or replay.")] = None,
    engine: EngineName = "local",
    master: Master = None,
) -> None:
    """Find the duplicates in a file, or across files, with no settings."""
    from plans import file, run
    from plans.dedupe import dedupe_plan

    if save_plan and save_plan.suffix.lower() != ".toml":
        raise OnefoldError(f'A plan\'s file ends in .toml, and "{save_plan}" does not.')
    folder = save_plan.resolve().parent if save_plan else Path.cwd()
    spark = spark_master(engine, master)
    with progress_shown() as progress:
        plan = dedupe_plan(
            files, folder, key=key, link=link, golden=golden, members=members, level=level, caution=caution
        )
        reports = run.run(plan, folder, None, progress, spark)
    name = next(name for name, node in plan.nodes.items() if node.type == "cluster")
    found = reports[name].found
    if save_plan:
        recognised = {"columns": found["columns"]} if "columns" in found else {}
        file.save(plan.with_settings(name, {**plan.nodes[name].settings, **recognised}), save_plan)
    print_summary(reports)
    _print_findings(found)
    if not (golden or members):
        print("Nothing was written. Add -o FILE for the golden records, or --clusters FILE.", file=sys.stderr)


def _print_findings(found: Mapping[str, Any]) -> None:
    if "weights" in found:
        rows = [
            (name, ", ".join(found["fields"][name]), *(each["levels"].get(level) for level in ("equal", "different")))
            for name, each in found["weights"]["fields"].items()
        ]
        print()
        print_table(["Evidence", "From", "Bits if equal", "Bits if different"], rows)
    print(f"\nRows: {found['rows']:,}. Clusters: {found['clusters']:,}. Rows to review: {found['review_rows']:,}.")
