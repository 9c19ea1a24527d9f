"""Wiring without a mouse: a list of outputs for each of a step's inputs."""

from PySide6.QtWidgets import QComboBox, QWidget

from app.studio.document import Document
from app.studio.widgets import column, confirm, frame, label, named
from plans import edits
from plans.model import Wire
from plans.shape import port_title, shape, with_port


def choose_inputs(parent: QWidget, document: Document, name: str) -> None:
    plan, outside = document.plan, shape(document.plan, name)
    later, sources = edits.downstream(plan, [name]), {Wire(): "Not connected"}
    for step in (step for step in plan.nodes if step not in later):
        for place, port in enumerate(shape(plan, step).ports):
            sources[Wire(step, port)] = f"{step}: {port_title(port)}" if place else step
    now = [with_port(plan, wire) for wire in plan.nodes[name].inputs]
    titles = [port_title(port) for port in outside.inputs]
    titles += ["Also"] * (len(now) - len(titles) + outside.more_inputs)
    boxes = [named(QComboBox(), title) for title in titles]
    for box in boxes:
        box.addItems(list(sources.values()))
    for box, wire in zip(boxes, now, strict=False):
        box.setCurrentIndex(list(sources).index(wire) if wire in sources else 0)
    fields = [frame(column(label(box.accessibleName(), "section"), box, spacing=4)) for box in boxes]
    fields[0].setFocusProxy(boxes[0])
    if confirm(parent, f"What does {name} read?", "Steps that come after it are not offered.", "Connect", *fields):
        wires = [list(sources)[box.currentIndex()] for box in boxes]
        document.edit(edits.with_inputs(document.plan, name, wires), "Connect")
