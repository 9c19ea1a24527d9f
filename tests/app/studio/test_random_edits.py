"""Whatever is done and undone, the canvas stays equal to the plan."""

import random
from contextlib import suppress

from PySide6.QtCore import QPoint, QPointF

from plans import edits, file
from plans.model import Note, Wire
from plans.shape import shape, with_port
from qkb.errors import OnefoldError
from tests.desk import step, table
from transforms.catalog import step_groups

EDITS, MOST_STEPS = 2000, 10


class Monkey:
    def __init__(self, studio):
        self.studio, self.document, self.dice = studio, studio.document, random.Random(7)

    def act(self):
        if not self.document.plan.nodes:
            return self.add()
        if len(self.document.plan.nodes) > MOST_STEPS:
            return self.delete()
        actions = self.add, self.delete, self.wire, self.move, self.rename, self.settings, self.note, self.keys
        return self.dice.choice((*actions, self.wire, self.keys, self.undo, self.undo, self.redo))()

    def step(self):
        return self.dice.choice(list(self.document.plan.nodes))

    def add(self):
        self.studio.canvas.add_next(self.dice.choice(list(step_groups())))

    def delete(self):
        wires = list(self.studio.canvas.mirror.wires)
        if wires and self.dice.random() < 0.3:
            self.studio.canvas.mirror.pick_wire(self.dice.choice(wires))
        else:
            self.studio.canvas.mirror.pick([self.step()])
        self.studio.key("Del")

    def wire(self):
        source, target = self.step(), self.step()
        if ports := shape(self.document.plan, source).ports:
            self.studio.canvas.fit()
            self.studio.drag(self.studio.output(source, self.dice.choice(ports)), self.studio.card(target))
            self.close_picker()

    def move(self):
        view, point = self.studio.card(self.step())
        self.studio.drag((view, point), (view, point + QPoint(self.dice.randint(-60, 60), self.dice.randint(-40, 40))))
        self.close_picker()

    def rename(self):
        with suppress(OnefoldError):
            new = self.dice.choice(["a", "b c", "é&<i>", "rows", "x.y", "read_2"])
            self.document.edit(edits.rename(self.document.plan, self.step(), new), "Rename")

    def settings(self):
        choices = {}, {"columns": {"a": "z"}}, {"path": "in.csv", "bad_rows": "reject"}, {"where": "a > 1"}, {"into": 3}
        self.document.set_settings(self.step(), self.dice.choice(choices))

    def note(self):
        plan = self.document.plan
        note = self.dice.choice([None, Note("Why?", self.dice.randint(0, 400), -200)])
        self.document.edit(edits.with_notes(plan, {self.dice.randint(0, min(len(plan.notes), 2)): note}), "Note")

    def keys(self):
        self.studio.canvas.mirror.pick({self.step(): None, self.step(): None})
        self.studio.key(*self.dice.choice(["Ctrl+D", "Ctrl+C Ctrl+V", "Ctrl+X", "Ctrl+B", "Ctrl+L", "Ctrl+Up"]).split())

    def undo(self):
        before, able = self.document.plan, self.document.undo_label
        self.studio.key("Ctrl+Z")
        if able and self.dice.random() < 0.3:
            self.document.redo()
            assert self.document.plan.positions == before.positions

    def redo(self):
        self.studio.key("Ctrl+Y")

    def close_picker(self):
        if self.studio.front() is not self.studio.window:
            self.studio.front().close()


def assert_mirrored(scene, plan):
    assert scene.cards.keys() == plan.nodes.keys()
    for name, node in plan.nodes.items():
        card = scene.cards[name]
        assert (card.face.type, card.face.bypassed, card.face.caption) == (
            node.type,
            node.bypass,
            shape(plan, name).caption,
        )
        assert card.pos() == QPointF(*plan.positions[name])
    wires = {
        (name, at): wire for name, node in plan.nodes.items() for at, wire in enumerate(node.inputs) if wire != Wire()
    }
    assert scene.wires.keys() == wires.keys()
    for (name, place), wire in wires.items():
        path = scene.wires[name, place].path()
        assert path.pointAtPercent(0) == scene.cards[wire.step].output_at(with_port(plan, wire).port)
        assert path.currentPosition() == scene.cards[name].input_at(place)
        assert scene.wires[name, place].isVisible()
    assert tuple(item.note for item in scene.notes) == plan.notes
    assert len(scene.items()) == len(plan.nodes) + len(wires) + len(plan.notes)
    plan.in_order()  # which refuses a circle


def test_random_edits_undos_and_redos(studio, desk):
    studio.open(desk.plan(table("a|b", "1|x", "2|y"), step("uid")))
    first, monkey = studio.plan, Monkey(studio)
    for _ in range(EDITS):
        studio.canvas.setFocus()
        monkey.act()
        assert_mirrored(studio.canvas.mirror, studio.plan)
    assert file.loads(file.dumps(studio.plan)).nodes == studio.plan.nodes
    studio.settle()
    while studio.document.undo_label:
        studio.document.undo()
    assert_mirrored(studio.canvas.mirror, first)
