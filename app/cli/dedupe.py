"""`onefold dedupe`."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from app.cli.options import EngineName, Master, spark_master
from app.cli.terminal import print_summary, progress_shown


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

    folder = save_plan.resolve().parent if save_plan else Path.cwd()
    with progress_shown() as progress:
        plan = dedupe_plan(
            files, folder, key=key, link=link, golden=golden, members=members, level=level, caution=caution
        )
        reports = run.run(plan, folder, None, progress, spark_master(engine, master))
    if save_plan:
        file.save(plan, save_plan)
    print_summary(reports)
