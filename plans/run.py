"""Replays a whole plan."""

import shutil
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path

from plans.check import check
from plans.engines.choice import engine_for
from plans.model import Plan
from plans.runner import Outcome, Progress, Runner, StepError, whole_table_limit
from plans.staging import commit, staging_folder
from transforms.context import Report
from transforms.effects import Effect

Watch = Callable[[str, Outcome], None]  # sees each step's outcome, while its tables last


@dataclass
class Staged:
    """A run that has succeeded, and has not changed anything yet."""

    reports: dict[str, Report] = field(default_factory=dict)
    effects: list[Effect] = field(default_factory=list)


def stage(runner: Runner, spark: str | None = None, watch: Watch = lambda name, outcome: None) -> Staged:
    """On this machine, or on the Spark master at `spark`."""
    check(runner.plan, runner.folder, runner.overrides).raise_problems()
    for name, node in runner.plan.nodes.items() if spark else ():
        if not node.bypass and runner.step(name).reach == "whole":
            limit = f"{whole_table_limit() / 1e9:.1f} GB"
            runner.progress(name, f"cannot be distributed, so it will run on this machine, on up to {limit}", None)
    staged, meter = Staged(), _Meter(runner.progress)
    with engine_for(runner, spark, meter.advanced) as engine, _blaming_a_full_disk(runner.scratch):
        for name, outcome in replace(runner, engine=engine, progress=meter.progress).outcomes():
            staged.reports[name] = outcome.report
            staged.effects += outcome.effects
            watch(name, outcome)
            outcome.tables.clear()
    return staged


def run(
    plan: Plan,
    folder: Path,
    overrides: Mapping[str, str] | None = None,
    progress: Progress = lambda step, doing, share: None,
    spark: str | None = None,
    watch: Watch = lambda name, outcome: None,
) -> dict[str, Report]:
    """Puts every output in place, or none."""
    with staging_folder() as scratch:
        staged = stage(Runner(plan, folder, "run", scratch, overrides or {}, progress=progress), spark, watch)
        commit(staged.effects)
    return staged.reports


@contextmanager
def _blaming_a_full_disk(scratch: Path) -> Iterator[None]:
    """Each library words it differently, and none says which disk."""
    try:
        yield
    except StepError as error:
        if shutil.disk_usage(scratch).free > 1 << 20:
            raise
        way_out = f"The disk of {scratch.parent} is full. Free some space, or set ONEFOLD_SCRATCH to another folder."
        raise StepError(error.step, f"{error.cause.rstrip('.')}. {way_out}") from error


@dataclass
class _Meter:
    """Shows the engine's passes over a large table as progress of whatever the step last said that it is doing."""

    show: Progress
    step: str = ""
    doing: str = ""

    def progress(self, step: str, doing: str, share: float | None) -> None:
        self.step, self.doing = step, doing
        self.show(step, doing, share)

    def advanced(self, share: float) -> None:
        self.show(self.step, self.doing, share)
