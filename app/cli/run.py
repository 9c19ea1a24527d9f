"""`onefold run` and `onefold check`."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from app.cli.options import AsJson, EngineName, Master, Params, PlanFile, overrides, spark_master
from app.cli.terminal import print_summary, progress_shown
from qkb.errors import OnefoldError


def run(
    plan: PlanFile,
    param: Params = None,
    as_json: AsJson = False,
    engine: EngineName = "local",
    master: Master = None,
    report: Annotated[Path | None, typer.Option(metavar="PAGE", help="Writes a run report, as a web page.")] = None,
) -> None:
    """Replay a plan."""
    from plans import file, run
    from plans.runner import Outcome
    from transforms.context import Report

    reports: dict[str, Report] = {}

    def watch(name: str, outcome: Outcome) -> None:
        reports[name] = outcome.report

    def print_json(**ending: object) -> None:
        print(json.dumps({**ending, "steps": {name: asdict(report) for name, report in reports.items()}}))

    try:
        with progress_shown() as progress:
            how = overrides(param), progress, spark_master(engine, master), watch
            if report:
                from plans.report import run_reported

                run_reported(file.load(plan), plan.resolve(), *how, report)
            else:
                run.run(file.load(plan), plan.resolve().parent, *how)
    except OnefoldError as error:
        if as_json:
            print_json(status="failed", error=str(error), step=getattr(error, "step", None))
        raise
    if as_json:
        print_json(status="ok")
    else:
        print_summary(reports)


def check(plan: PlanFile, param: Params = None) -> None:
    """Find a plan's mistakes. Runs no code and writes nothing."""
    from plans import check, file

    check.check(file.load(plan), plan.resolve().parent, overrides(param)).raise_problems()
    print(f"{plan}: no mistakes found.")
