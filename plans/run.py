"""Replays a whole plan."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from plans.check import check
from plans.model import Plan
from plans.runner import Progress, Runner
from plans.staging import commit, staging_folder
from transforms.context import Report
from transforms.effects import Effect


@dataclass
class Staged:
    """A run that has succeeded, and has not changed anything yet."""

    reports: dict[str, Report] = field(default_factory=dict)
    effects: list[Effect] = field(default_factory=list)


def stage(runner: Runner) -> Staged:
    check(runner.plan, runner.folder, runner.overrides).raise_problems()
    staged = Staged()
    for name, outcome in runner.outcomes():
        staged.reports[name] = outcome.report
        staged.effects += outcome.effects
        outcome.tables.clear()
    return staged


def run(
    plan: Plan,
    folder: Path,
    overrides: Mapping[str, str] | None = None,
    progress: Progress = lambda step, doing, share: None,
) -> dict[str, Report]:
    """Puts every output in place, or none."""
    with staging_folder() as scratch:
        staged = stage(Runner(plan, folder, "run", scratch, overrides or {}, progress=progress))
        commit(staged.effects)
    return staged.reports
