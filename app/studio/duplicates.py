"""Find duplicates: from any table to its golden records."""

import re
from itertools import count
from pathlib import Path

from app.studio.document import Document
from app.studio.session import Session
from plans import edits, paths
from plans.dedupe import with_dedupe
from plans.model import Node, Plan, Wire


def find_duplicates(document: Document, session: Session) -> None:
    """In the selected step, or across the selected steps that the others lead to. With none, in all loose ends."""
    plan = document.plan
    chosen = document.selection or tuple(plan.nodes)
    earlier = plan.upstream(source for name in chosen for source in plan.sources_of(name))
    ends = [Wire(name, document.port) for name in chosen if name not in earlier] or [Wire(chosen[-1])]
    add_find_duplicates(document, session, *dict.fromkeys(_before_writing(plan, wire) for wire in ends))


def add_find_duplicates(document: Document, session: Session, *wires: Wire) -> None:
    """Adds the steps as one edit, and shows the golden records."""
    plan, after = document.plan, wires[0]
    known = {column for wire in wires for column in session.columns(wire) or ()}
    prefix = "new_" * next(times for times in count() if f"{'new_' * times}cluster_id" not in known)
    if len(wires) > 1:
        after = Wire(edits.free_name(plan.nodes, "all rows"))
        plan = plan.with_node(after.step, Node("append", wires))
    source = min(plan.upstream([after.step]), key=list(plan.nodes).index)
    plan = with_dedupe(plan, after, _free_file(plan, document.folder, source), {"prefix": prefix} if prefix else {})
    golden = next(name for name in reversed(list(plan.nodes)) if plan.nodes[name].type == "survive")
    plan = plan.with_settings(golden, {**plan.nodes[golden].settings, "by": f"{prefix}cluster_id"})
    document.edit(plan, "Find duplicates", [golden])


def _before_writing(plan: Plan, wire: Wire) -> Wire:
    node = plan.nodes[wire.step]
    return node.inputs[0] if node.type == "write" and plan.sources_of(wire.step) else wire


def _free_file(plan: Plan, folder: Path, source: str) -> str:
    """A name that no file has, and that no other step writes."""
    stem = re.sub(r"[^\w -]", "", source)
    taken = {path for name in plan.nodes for path in paths.written(plan, name, folder)}
    names = (f"{stem}-golden{f'-{number}' * (number > 1)}.csv" for number in count(1))
    return next(name for name in names if not (folder / name).exists() and (folder / name).resolve() not in taken)
