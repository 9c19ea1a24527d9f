"""`onefold` and `onefold studio`."""

from pathlib import Path
from typing import Annotated

import typer

from app.cli.display import check_window_can_open
from qkb.errors import OnefoldError

AnyFile = Annotated[Path | None, typer.Argument(metavar="[FILE]", help="A plan or a data file.", show_default=False)]
Version = Annotated[bool, typer.Option("--version", help="Shows the version and exits.")]


def studio(file: AnyFile = None) -> None:
    """Open the window, on a plan or a data file."""
    if file and not file.is_file():
        raise OnefoldError(f"There is no file {file}.")
    check_window_can_open()
    from app.studio.launch import launch

    launch(file)


def by_default(context: typer.Context, version: Version = False) -> None:
    if version:
        from importlib import metadata

        print(f"Onefold {metadata.version('onefold')}")
    elif context.invoked_subcommand is None:
        studio()
