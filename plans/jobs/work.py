"""One attempt at a run, in the worker process."""

import io
import os
import sys
from contextlib import suppress
from functools import cache

from plans import file
from plans.account import Account
from plans.jobs import gate, store
from plans.jobs.model import Job, Run
from plans.jobs.publish import hold, publish
from plans.preview.child import tell
from plans.report_page import Ending, report_page
from plans.run import stage
from plans.runner import Outcome, Runner
from plans.staging import staging_folder
from qkb.errors import OnefoldError


def attempt(job: Job, run: Run) -> list[str]:
    """Publishes, or gives the reasons why it holds. Tells lines for the log, and None at the point of no return."""
    sys.stdout = sys.stderr = _Told()
    plan = file.load(job.plan)
    os.chdir(job.plan.parent)  # so that code finds the same files, whoever started the job
    progress = cache(lambda step, doing: print(f"{step}: {doing or 'running'}"))
    with staging_folder() as scratch:
        runner = Runner(plan, job.plan.parent, "run", scratch, job.params)
        runner.progress = lambda step, doing, share: progress(step, doing)
        account, steps = Account(runner), {}

        def watch(name: str, outcome: Outcome) -> None:
            report = outcome.report
            account.watch(name, outcome)
            steps[name] = {"rows_in": report.rows_in, "rows_out": report.rows_out, "seconds": report.seconds}
            store.update(run.id, steps=steps)
            for message in (*report.notes, *(f"Warning: {warning}" for warning in report.warnings)):
                print(f"{name}: {message}")

        def write_report(ending: Ending, message: str) -> None:
            with suppress(OSError):  # a full disk must not hide what happened to the outputs
                run.report.write_text(report_page(account, job.name, ending, message), "utf-8", "replace")

        try:
            staged = stage(runner, job.spark, watch)
            figures = gate.figures(runner, staged.reports)
            store.update(run.id, figures=figures)
            last = next((good.figures for good in store.runs(job, "ok", most=1)), {})
            reasons = gate.jumps(last, figures, job.bounds)
            write_report("held" if reasons else "ok", "\n".join(reasons))
            if reasons:
                hold(run, staged.effects, scratch)
            else:
                publish(run, staged.effects, no_return=lambda: tell(None))
        except OnefoldError as error:
            write_report("failed", str(error))
            raise
    return reasons


class _Told(io.TextIOBase):
    """Sends what is printed, by the plan's code too, a line at a time."""

    _rest = ""

    def write(self, text: str) -> int:
        *lines, self._rest = (self._rest + text).split("\n")
        for line in lines:
            tell(line)
        return len(text)
