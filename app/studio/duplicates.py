"""Find duplicates: from any table to its golden records."""

import re
from collections.abc import Sequence
from itertools import count
from pathlib import Path

from app.studio.document import Document
from app.studio.session import Session
from plans import paths
from plans.dedupe import Layout, with_dedupe
from plans.model import Plan, Wire
from plans.preview import jobs


def find_duplicates(document: Document, session: Session) -> None:
    """In the selected step, or across the selected steps that the others lead to. With none, in all loose ends."""
    plan = document.plan
    chosen = document.selection or tuple(plan.nodes)
    earlier = plan.upstream(source for name in chosen for source in plan.sources_of(name))
    ends = [Wire(name, document.port) for name in chosen if name not in earlier] or [Wire(chosen[-1])]
    add_find_duplicates(document, session, *dict.fromkeys(_before_writing(plan, wire) for wire in ends))


def add_find_duplicates(document: Document, session: Session, *wires: Wire) -> None:
    """Adds the steps as one edit, once it is known what the columns hold, and shows the golden records."""
    before = document.plan

    def add(found: Sequence[Layout]) -> None:
        plan = document.plan
        if plan.nodes.keys() == before.nodes.keys():  # else it was asked for twice, or the user has moved on
            source = min(plan.upstream(wire.step for wire in wires), key=list(plan.nodes).index)
            target = _free_file(plan, document.folder, source)
            plan = with_dedupe(plan, dict(zip(wires, found, strict=True)), target, {})
            golden = next(name for name in reversed(list(plan.nodes)) if plan.nodes[name].type == "survive")
            document.edit(plan, "Find duplicates", [golden])

    session.ask(jobs.layouts, wires[0].step, wires, done=add, failed=lambda _: add([{}] * len(wires)), quick=True)


def _before_writing(plan: Plan, wire: Wire) -> Wire:
    node = plan.nodes[wire.step]
    return node.inputs[0] if node.type == "write" and plan.sources_of(wire.step) else wire


def _free_file(plan: Plan, folder: Path, source: str) -> str:
    """A name that no file has, and that no other step writes."""
    stem = re.sub(r"[^\w -]", "", source)
    taken = {path for name in plan.nodes for path in paths.written(plan, name, folder)}
    names = (f"{stem}-golden{f'-{number}' * (number > 1)}.csv" for number in count(1))
    return next(name for name in names if not (folder / name).exists() and (folder / name).resolve() not in taken)
