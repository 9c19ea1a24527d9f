"""Finds a plan's mistakes before anything runs, by running its steps on no rows."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from plans.model import Plan, Wire
from plans.runner import Runner, StepError, blamed_on
from plans.staging import staging_folder
from plans.steps import with_columns_found
from qkb.errors import OnefoldError, did_you_mean
from transforms.catalog import step_class
from transforms.context import locate
from transforms.settings import File
from transforms.table import Table


@dataclass
class Findings:
    problems: dict[str, StepError] = field(default_factory=dict)
    tables: dict[Wire, Table] = field(default_factory=dict)  # without rows; absent where the columns are unknown

    def raise_problems(self) -> None:
        if self.problems:
            raise OnefoldError("\n".join(map(str, self.problems.values())))


def check(plan: Plan, folder: Path, overrides: Mapping[str, str] | None = None) -> Findings:
    """Runs none of the user's code, and writes nothing."""
    findings = Findings()
    with staging_folder() as scratch:
        runner = Runner(plan, folder, "check", scratch, overrides or {})
        _ = runner.params  # an unknown parameter is the run's mistake, not a step's
        for name in plan.in_order():
            try:
                with blamed_on(name):
                    check_step(runner, name, findings)
            except StepError as problem:
                findings.problems.setdefault(problem.step, problem)
        check_files(runner, findings)
    return findings


def check_step(runner: Runner, name: str, findings: Findings) -> None:
    bypassed = runner.plan.nodes[name].bypass
    step = None if bypassed else runner.step(name)
    check_wires(runner, name)
    inputs = [findings.tables.get(wire) for wire in runner.wires(name)]
    known = [table for table in inputs if table is not None]
    if len(known) == len(inputs) and (step is None or step.knows_columns):
        findings.tables |= {Wire(name, port): table for port, table in runner.execute(name, known).tables.items()}
    elif step:
        with_columns_found(step, [table.columns if table else None for table in inputs])


def check_wires(runner: Runner, name: str) -> None:
    node = runner.plan.nodes[name]
    kind = None if node.bypass else step_class(node.type)
    wanted = kind.inputs if kind else ("rows",)
    for place, label in enumerate(wanted):
        if place >= len(node.inputs) or not node.inputs[place].step:
            raise OnefoldError(f"Connect a step to its {f'{label} ' if len(wanted) > 1 else ''}input.")
    if kind and len(node.inputs) > len(wanted) and not kind.more_inputs:
        raise OnefoldError(f"It has {len(node.inputs)} inputs, and takes {len(wanted) or 'none'}.")
    for source, port in node.inputs:
        if source not in runner.plan.nodes:
            raise OnefoldError(f'Its input "{source}" is no step. {did_you_mean(source, runner.plan.nodes)}')
        ports = runner.ports(source)
        if not ports or (port and port not in ports):
            raise OnefoldError(f'"{source}" has no output{f" {port!r}" if port else ""}. {did_you_mean(port, ports)}')


def check_files(runner: Runner, findings: Findings) -> None:
    """No step may replace a file that another reads or writes."""
    files = [
        (name, role, locate(runner.folder, value))
        for name, node in runner.plan.nodes.items()
        if name not in findings.problems and not node.bypass
        for role, value in runner.step(name).mentions()
        if isinstance(role, File)
    ]
    for writer, role, target in files:
        for other, other_role, path in files if role.writes else ():
            if other != writer and _covers(path, target):
                use = "reads" if other_role.reads else "writes too"
                cause = f'It would overwrite {target.name}, which step "{other}" {use}. Choose another file.'
                findings.problems.setdefault(writer, StepError(writer, cause))


def _covers(pattern: Path, target: Path) -> bool:
    if os.path.exists(pattern):  # noqa: PTH110  # which, unlike pathlib's, answers for a name that is too long
        return os.path.exists(target) and target.samefile(pattern)  # noqa: PTH110
    return target == pattern or target.match(str(pattern))
