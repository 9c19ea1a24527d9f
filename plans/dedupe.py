"""Builds the plan that finds duplicates and merges them into golden records. It is an ordinary plan."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from plans.edits import free_name
from plans.model import Node, Plan, Wire
from plans.paths import setting_for
from transforms.matching.automatic.settings import BALANCED, Level

MATCH, GOLDEN = "match", "golden"
_OF_A_MEMBER = ("match_rule", "match_score", "conflict")


def with_dedupe(plan: Plan, after: Wire, golden: str | None, settings: Mapping[str, Any] | None = None) -> Plan:
    """With steps that cluster the rows of `after`, merge each cluster, and write the result to `golden`."""
    plan, last = _added(plan, MATCH, "cluster", [after], settings or {})
    plan, last = _added(plan, GOLDEN, "survive", [last], {"by": "cluster_id", "prefer": [{"most_complete": True}]})
    return _added(plan, "write golden", "write", [last], {"path": golden})[0] if golden else plan


def dedupe_plan(
    files: Sequence[Path],
    folder: Path,
    *,
    key: str | None = None,
    link: str | None = None,
    golden: Path | None = None,
    members: Path | None = None,
    level: Level = "auto",
    caution: int = BALANCED,
) -> Plan:
    """For a plan kept in `folder`."""
    plan, reads = Plan(), []
    for file in files:
        name = file.stem if len(files) > 1 else "rows"
        plan, read = _added(plan, name, "read", [], {"path": setting_for(file.resolve(), folder)})
        reads.append(read)
    last = reads[0]
    if len(files) > 1:
        plan, last = _added(plan, "all rows", "append", reads, {"source": "source"})
    settings = {"key": key, "source": link, "scope": link and "one_to_one"}
    settings |= {"level": None if level == "auto" else level, "caution": None if caution == BALANCED else caution}
    chosen = {name: value for name, value in settings.items() if value is not None}
    plan = with_dedupe(plan, last, golden and setting_for(golden.resolve(), folder), chosen)
    if members:
        path = setting_for(members.resolve(), folder)
        plan, _ = _added(plan, "write members", "write", [Wire(MATCH)], {"path": path})
    return plan


def _added(plan: Plan, name: str, step: str, inputs: Sequence[Wire], settings: Mapping[str, Any]) -> tuple[Plan, Wire]:
    name = free_name(plan.nodes, name)
    return plan.with_node(name, Node(step, tuple(inputs), settings)), Wire(name)
