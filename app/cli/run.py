"""`onefold run` and `onefold check`."""

import json
from dataclasses import asdict

from app.cli.options import AsJson, EngineName, Master, Params, PlanFile, overrides, spark_master
from app.cli.terminal import print_summary, progress_shown


def run(
    plan: PlanFile, param: Params = None, as_json: AsJson = False, engine: EngineName = "local", master: Master = None
) -> None:
    """Replay a plan."""
    from plans import file, run

    with progress_shown() as progress:
        reports = run.run(
            file.load(plan), plan.resolve().parent, overrides(param), progress, spark_master(engine, master)
        )
    if as_json:
        print(json.dumps({"status": "ok", "steps": {name: asdict(report) for name, report in reports.items()}}))
    else:
        print_summary(reports)


def check(plan: PlanFile, param: Params = None) -> None:
    """Find a plan's mistakes. Runs no code and writes nothing."""
    from plans import check, file

    check.check(file.load(plan), plan.resolve().parent, overrides(param)).raise_problems()
    print(f"{plan}: no mistakes found.")
