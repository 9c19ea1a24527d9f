"""Arguments that several commands share."""

from pathlib import Path
from typing import Annotated

import typer

from qkb.errors import OnefoldError

PlanFile = Annotated[Path, typer.Argument(metavar="PLAN", help="The plan file.", show_default=False)]
Params = Annotated[list[str] | None, typer.Option("--param", metavar="NAME=VALUE", help="Sets a parameter.")]
AsJson = Annotated[bool, typer.Option("--json", help="Prints the result as JSON.")]


def overrides(params: list[str] | None) -> dict[str, str]:
    for param in params or ():
        if "=" not in param:
            raise OnefoldError(f'--param takes NAME=VALUE, not "{param}".')
    return dict(param.split("=", 1) for param in params or ())
