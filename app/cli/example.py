"""`onefold example`."""

from pathlib import Path
from typing import Annotated

import typer

from app.cli.terminal import print_table


def example(
    name: Annotated[str | None, typer.Argument(metavar="[NAME]", help="The example. With none, lists them.")] = None,
    folder: Annotated[
        Path | None, typer.Argument(metavar="[FOLDER]", help="A new folder for the copy; by default ./NAME.")
    ] = None,
    show: Annotated[
        bool,
        typer.Option("--open", help="Opens your copy in the studio. With no display, runs it and prints the result."),
    ] = False,
) -> None:
    """List the example plans, or copy one out."""
    from plans import examples

    if name is None:
        print_table(["Name", "Example"], [[each.name, each.title] for each in examples.examples().values()])
    elif show:
        chosen = examples.example(name)
        _show(chosen.copy_to(folder) if folder else chosen.own_copy())
    else:
        print(examples.example(name).copy_to(folder or Path(name)))


def _show(plan: Path) -> None:
    from app.cli.display import has_display
    from app.cli.studio import studio

    if has_display():
        studio(plan)
    else:
        _replay(plan)


def _replay(plan: Path) -> None:
    import polars as pl

    from app.cli.run import run

    def stamps() -> set[tuple[Path, int]]:
        return {(path, path.stat().st_mtime_ns) for path in plan.parent.rglob("*.csv")}

    before = stamps()
    run(plan)
    for path, _ in sorted(stamps() - before):
        rows = pl.read_csv(path, infer_schema=False, glob=False)
        print(f"\n{path}\n")
        print_table(rows.columns, rows.head(20).rows())
