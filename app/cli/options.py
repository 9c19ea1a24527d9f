"""Arguments that several commands share."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from qkb.errors import OnefoldError

PlanFile = Annotated[Path, typer.Argument(metavar="PLAN", help="The plan file.", show_default=False)]
Params = Annotated[list[str] | None, typer.Option("--param", metavar="NAME=VALUE", help="Sets a parameter.")]
EngineName = Annotated[Literal["local", "spark"], typer.Option("--engine", help="Who does the work.")]
Master = Annotated[
    str | None, typer.Option("--master", metavar="URL", help="Spark's master, or sc://... for Spark Connect.")
]
AsJson = Annotated[bool, typer.Option("--json", help="Prints the result as JSON.")]


def overrides(params: list[str] | None) -> dict[str, str]:
    for param in params or ():
        if "=" not in param:
            raise OnefoldError(f'--param takes NAME=VALUE, not "{param}".')
    return dict(param.split("=", 1) for param in params or ())


def spark_master(engine: str, master: str | None) -> str | None:
    if master and engine != "spark":
        raise OnefoldError("--master is for Spark. Add --engine spark.")
    return (master or "local[*]") if engine == "spark" else None
