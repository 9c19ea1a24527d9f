"""`onefold decide`, `onefold explain` and `onefold decisions`."""

from __future__ import annotations

import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, astuple
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from app.cli.options import AsJson, Params, PlanFile, overrides
from app.cli.terminal import print_table
from qkb.errors import OnefoldError, did_you_mean

if TYPE_CHECKING:
    from plans.runner import Runner
    from transforms.matching.clustering import Clustering
    from transforms.matching.memory.file import Memory

StepName = Annotated[str, typer.Argument(metavar="STEP", help="The name of its cluster step.", show_default=False)]
Key = Annotated[str, typer.Argument(metavar="KEY", help="A row's key.", show_default=False)]


def decide(
    plan: PlanFile,
    step: StepName,
    verdict: Annotated[Literal["same", "different"], typer.Argument(metavar="same|different", help="What they are.")],
    key: Key,
    other_key: Key,
    param: Params = None,
) -> None:
    """Record that two rows are the same, or different. Every later run keeps to it."""
    from transforms.matching.memory.decisions import Contradiction, Decision

    decision = Decision.same(key, other_key) if verdict == "same" else Decision.different([key], [other_key])
    with _opened(plan, step, param) as runner:
        memory = _memory(runner, step)
        _clustering(runner, step).rows_of(key, other_key)
        try:
            [recorded] = memory.record(decision)
        except Contradiction as error:
            raise OnefoldError(f"{error}\nWithdraw one first: onefold decisions PLAN STEP --withdraw NUMBER") from None
    print(f"Decision {recorded.number}: {recorded}.")


def explain(
    plan: PlanFile, step: StepName, key: Key, other_key: Key, param: Params = None, as_json: AsJson = False
) -> None:
    """Say why two rows are in one cluster, or why they are not. Without a row key, rows go by their numbers."""
    from transforms.matching import explanation

    with _opened(plan, step, param) as runner:
        found = explanation.explain(_clustering(runner, step), key, other_key)
    if as_json:
        print(json.dumps({"together": found.together, **asdict(found)}))
        return
    print(found.headline, *found.reasons, *(f"Decision {each.number}: {each}." for each in found.decisions), sep="\n")
    if found.path:
        print()
        print_table(["From", "To", "Linked by", "Score"], map(astuple, found.path))
    print()
    holds = {True: "yes", False: "no", None: ""}
    rows = [[c.rule, c.field, c.left, c.right, c.verdict, holds[c.holds], c.weight] for c in found.comparisons]
    headings = ["Rule", "Field", key, other_key, "Finding", "Agrees", "Weight"]
    used = [place for place in range(len(headings)) if any(row[place] not in (None, "") for row in rows)]
    print_table([headings[place] for place in used], ([row[place] for place in used] for row in rows))


def decisions(
    plan: PlanFile,
    step: StepName,
    undo: Annotated[bool, typer.Option("--undo", help="Takes back the latest change to the decisions.")] = False,
    withdraw: Annotated[list[int] | None, typer.Option(metavar="NUMBER", help="Withdraws that decision.")] = None,
    source: Annotated[Path | None, typer.Option("--import", metavar="FILE", help="Adds a table's decisions.")] = None,
    target: Annotated[Path | None, typer.Option("--export", metavar="FILE", help="Writes them as a table.")] = None,
    param: Params = None,
) -> None:
    """List a cluster step's decisions, or withdraw, import or export them."""
    from plans.decisions import export_decisions, import_decisions

    with _opened(plan, step, param) as runner:
        memory = _memory(runner, step)
    if undo:
        if not (undone := memory.undo()):
            raise OnefoldError("There is nothing to undo.")
        print(
            *(f"Taken back: {d}." for d in undone.removed), *(f"Stands again: {d}." for d in undone.restored), sep="\n"
        )
    if withdraw:
        memory.record(replacing=withdraw)
        print(f"Withdrawn: {', '.join(map(str, withdraw))}.")
    if source:
        print(f"Decisions added: {import_decisions(memory, source):,}.")
    if target:
        print(f"Decisions written to {target}: {export_decisions(memory, target):,}.")
    if not (undo or withdraw or source or target):
        print_table(
            ["Number", "Decision", "Who", "When"], ([d.number, d.unsigned(), d.who, d.when] for d in memory.decisions())
        )


@contextmanager
def _opened(path: Path, step: str, params: list[str] | None) -> Iterator[Runner]:
    """As for a preview, so that nothing is written."""
    from plans import file
    from plans.runner import Runner, blamed_on
    from plans.staging import staging_folder

    plan = file.load(path)
    steps = [name for name, node in plan.nodes.items() if node.type == "cluster"]
    if step not in steps:
        raise OnefoldError(f'The plan has no cluster step "{step}". {did_you_mean(step, steps)}'.strip())
    with staging_folder() as scratch, blamed_on(step):
        yield Runner(plan, path.resolve().parent, "preview", scratch, overrides(params))


def _memory(runner: Runner, name: str) -> Memory:
    from transforms.duplicates.cluster import Cluster
    from transforms.matching.memory.file import Memory

    step = runner.step(name)
    if not (isinstance(step, Cluster) and step.memory):
        raise OnefoldError(
            f'It has nowhere to keep decisions. Give it a key and a file, such as memory = "{name}.memory".'
        )
    return Memory(runner.context(name).path(step.memory))


def _clustering(runner: Runner, name: str) -> Clustering:
    from plans.check import check_wires
    from plans.steps import with_columns_found
    from transforms.duplicates.cluster import Cluster

    check_wires(runner, name)
    wires = runner.wires(name)
    feeding = {wire.step for wire in wires}
    outcomes = {step: outcome for step, outcome in runner.outcomes(feeding) if step in feeding}
    tables = [outcomes[wire.step].tables[wire.port] for wire in wires]
    step = with_columns_found(runner.step(name), [table.columns for table in tables])
    assert isinstance(step, Cluster)
    return step.clustering(runner.context(name), tables)
