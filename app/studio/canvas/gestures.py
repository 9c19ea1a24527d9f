"""What the mouse does between a press and a release. A gesture moves items freely, and ends in at most one edit."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPen
from PySide6.QtWidgets import QGraphicsRectItem

from app.studio import theme
from app.studio.canvas.card import Card, Face
from app.studio.canvas.scene import Hit, Input
from app.studio.canvas.wire import WireItem
from plans import edits, layout
from plans.model import Node, Plan, Wire
from plans.shape import shape, summary

if TYPE_CHECKING:
    from app.studio.canvas.view import Canvas

_GRID = 8
_ON_A_WIRE = 26  # how near a dropped step must come
_SMALLEST_NOTE = 80, 40


def snapped(point: QPointF) -> layout.Point:
    return round(point.x() / _GRID) * _GRID, round(point.y() / _GRID) * _GRID


class Gesture:
    """Points are the scene's. `drag` is called only once the mouse has really moved."""

    scrolls = True  # at the canvas's edge

    def __init__(self, canvas: Canvas, start: QPointF) -> None:
        self.canvas, self.start = canvas, start
        self.scene, self.document = canvas.mirror, canvas.document

    def drag(self, point: QPointF) -> None:
        pass

    def drop(self, point: QPointF) -> None:
        pass

    def click(self) -> None:
        pass

    def clean_up(self) -> None:
        """Comes before `drop` or `click`, or alone when the gesture is given up."""


class Pan(Gesture):
    scrolls = False

    def drag(self, point: QPointF) -> None:
        self.canvas.viewport().setCursor(Qt.CursorShape.ClosedHandCursor)
        self.canvas.pan(self.start - point)


class Lasso(Gesture):
    def __init__(self, canvas: Canvas, start: QPointF, adding: bool) -> None:
        super().__init__(canvas, start)
        self._steps = self.document.selection if adding else ()
        self._notes = self.scene.picked_notes if adding else set()
        self._band = QGraphicsRectItem()
        self._band.setPen(QPen(theme.colors().accent, 0))
        self._band.setBrush(theme.faded(theme.colors().accent, 0.1))
        self._band.setZValue(3)
        self.scene.addItem(self._band)

    def drag(self, point: QPointF) -> None:
        self._band.setRect(QRectF(self.start, point).normalized())
        for name, card in self.scene.cards.items():
            card.show_as(selected=name in self._steps or self._band.rect().intersects(card.box()))

    def drop(self, point: QPointF) -> None:
        box = QRectF(self.start, point).normalized()
        steps = [name for name, card in self.scene.cards.items() if name in self._steps or box.intersects(card.box())]
        notes = {place for place, note in enumerate(self.scene.notes) if box.contains(note.box())}
        self.scene.pick(steps, notes | self._notes)

    def click(self) -> None:
        self.scene.pick(self._steps, self._notes)

    def clean_up(self) -> None:
        self.scene.removeItem(self._band)


class Move(Gesture):
    """Moves all that is selected. A lone step without wires can be dropped on a wire."""

    def __init__(self, canvas: Canvas, start: QPointF, hit: Hit, toggling: bool) -> None:
        super().__init__(canvas, start)
        self._held = ({hit.step}, set[int]()) if hit.kind == "card" else (set[str](), {hit.place})
        self._toggling = toggling
        steps, notes = set(self.document.selection), self.scene.picked_notes
        if toggling:
            self.scene.pick(sorted(steps ^ self._held[0]), notes ^ self._held[1])
        elif self.scene.picked_wire or not (self._held[0] <= steps and self._held[1] <= notes):
            self.scene.pick(*self._held)
        lone, ends = self.document.current, self.scene.sources.items()
        unwired = not any(lone in (target, source.step) for (target, _), source in ends)
        self._loose = lone if lone and unwired and _fits_a_wire(self.scene.cards[lone].face) else None

    def drag(self, point: QPointF) -> None:
        plan = self._moved(point)
        for name in self.document.selection:
            self.scene.cards[name].setPos(*plan.positions[name])
        for place in self.scene.picked_notes:
            self.scene.notes[place].show_as(plan.notes[place])
        self.scene.lay_wires(self.document.selection)
        if self._loose:
            self.canvas.aim_at_wire(self._wire_under(point))

    def drop(self, point: QPointF) -> None:
        plan = self._moved(point)
        if self._loose and (wire := self._wire_under(point)):
            self.document.edit(spliced(plan, self._loose, wire), f"Insert {self._loose}")
        else:
            self.document.edit(plan, "Move")

    def click(self) -> None:
        if not self._toggling:
            self.scene.pick(*self._held)

    def _wire_under(self, point: QPointF) -> Input | None:
        return self.scene.wire_at(point, _ON_A_WIRE)

    def _moved(self, point: QPointF) -> Plan:
        plan, (right, down) = self.document.plan, snapped(point - self.start)
        steps = {name: plan.positions[name] for name in self.document.selection}
        notes = {place: plan.notes[place] for place in self.scene.picked_notes}
        plan = edits.move(plan, {name: (x + right, y + down) for name, (x, y) in steps.items()})
        return edits.with_notes(plan, {at: replace(n, x=n.x + right, y=n.y + down) for at, n in notes.items()})


class ResizeNote(Gesture):
    def __init__(self, canvas: Canvas, start: QPointF, place: int) -> None:
        super().__init__(canvas, start)
        self._place, self._note = place, self.document.plan.notes[place]

    def drag(self, point: QPointF) -> None:
        size = snapped(QPointF(self._note.width, self._note.height) + point - self.start)
        width, height = map(max, size, _SMALLEST_NOTE)
        self._resized = replace(self._note, width=width, height=height)
        self.scene.notes[self._place].show_as(self._resized)

    def drop(self, point: QPointF) -> None:
        self.document.edit(edits.with_notes(self.document.plan, {self._place: self._resized}), "Resize note")


class _Wiring(Gesture):
    """A wire in the hand. Steps that cannot take it fade, and turn it red."""

    def __init__(self, canvas: Canvas, start: QPointF, refusing: set[str]) -> None:
        super().__init__(canvas, start)
        self.refusing, self.wire = refusing, WireItem()
        self.scene.addItem(self.wire)

    def answer(self, point: QPointF, own: str) -> Hit | None:
        """The part of a card that would take the wire here."""
        hit = self.scene.at(point)
        over = hit.step if hit.kind in ("card", "input", "output") else ""
        for name, card in self.scene.cards.items():
            refuses = name in self.refusing
            card.show_as(answer="" if name == own else "refuses" if refuses else "accepts" if name == over else "")
        refused = over in self.refusing and over != own
        self.wire.look("refused" if refused else "held")
        self.canvas.viewport().setCursor(Qt.CursorShape.ForbiddenCursor if refused else Qt.CursorShape.CrossCursor)
        return hit if over and over not in self.refusing else None

    def clean_up(self) -> None:
        self.scene.removeItem(self.wire)
        for card in self.scene.cards.values():
            card.show_as(answer="")


class WireFromOutput(_Wiring):
    """Also serves for a wire that was lifted off an input."""

    def __init__(self, canvas: Canvas, start: QPointF, source: Wire, lifted: Input | None = None) -> None:
        plan = canvas.document.plan
        sources = {name for name in plan.nodes if not shape(plan, name).inputs}
        super().__init__(canvas, start, plan.upstream([source.step]) | sources)
        self._source, self._lifted = source, lifted
        self._target: Input | None = None

    @property
    def _plan(self) -> Plan:
        return edits.disconnect(self.document.plan, [self._lifted] if self._lifted else [])

    def drag(self, point: QPointF) -> None:
        if self._lifted:
            self.scene.wires[self._lifted].hide()
        hit = self.answer(point, self._source.step)
        self.canvas.foretold.emit("" if hit else self._outcome(point))
        chosen = hit.place if hit and hit.kind == "input" else None
        self._target = (hit.step, edits.free_input(self._plan, hit.step, chosen)) if hit else None
        end = self.scene.cards[self._target[0]].input_at(self._target[1]) if self._target else point
        self.wire.lay(self.scene.cards[self._source.step].output_at(self._source.port), end)

    def drop(self, point: QPointF) -> None:
        if self._target:
            self.document.edit(edits.connect(self._plan, self._source, *self._target), "Connect", [self._target[0]])
        elif self.scene.at(point).kind in ("card", "input", "output"):
            self.canvas.refused.emit(self.canvas.objection(self._source.step, self.scene.at(point).step))
        elif self._lifted:
            self.document.edit(self._plan, "Disconnect")
        else:
            self.canvas.offer_steps(point + QPointF(layout.WIDTH / 2, 0), source=self._source)

    def _outcome(self, point: QPointF) -> str:
        if (hit := self.scene.at(point)).kind in ("card", "input", "output"):
            return self.canvas.objection(self._source.step, hit.step)
        return "Let go to disconnect" if self._lifted else "Let go to pick the next step"

    def click(self) -> None:
        if self._lifted:
            self.scene.pick_wire(self._lifted)
        else:
            self.scene.pick([self._source.step], port=self._source.port)

    def clean_up(self) -> None:
        super().clean_up()
        if self._lifted in self.scene.wires:
            self.scene.wires[self._lifted].show()


class WireFromPlus(WireFromOutput):
    def click(self) -> None:
        self.canvas.offer_next()


class WireFromInput(_Wiring):
    def __init__(self, canvas: Canvas, start: QPointF, target: Input) -> None:
        plan = canvas.document.plan
        ends = {name for name in plan.nodes if not shape(plan, name).ports}
        super().__init__(canvas, start, edits.downstream(plan, target[:1]) | ends)
        self._target = target
        self._source: Wire | None = None

    def drag(self, point: QPointF) -> None:
        hit = self.answer(point, self._target[0])
        self._source = Wire(hit.step, hit.port) if hit else None
        start = self.scene.cards[hit.step].output_at(hit.port) if hit else point
        self.wire.lay(start, self.scene.cards[self._target[0]].input_at(self._target[1]))

    def drop(self, point: QPointF) -> None:
        if self._source:
            plan = edits.connect(self.document.plan, self._source, *self._target)
            self.document.edit(plan, "Connect", self._target[:1])

    def click(self) -> None:
        self.scene.pick(self._target[:1])


class Place(Gesture):
    """A new step, carried in from the palette."""

    def __init__(self, canvas: Canvas, start: QPointF, step_type: str) -> None:
        super().__init__(canvas, start)
        outside = shape(Plan({step_type: Node(step_type)}), step_type)
        self._ghost = Card(
            Face(outside.title, step_type, outside.title, summary(step_type), outside.inputs, outside.ports)
        )
        self._ghost.setOpacity(0.85)
        self.scene.addItem(self._ghost)

    def drag(self, point: QPointF) -> None:
        self._ghost.setPos(*corner_around(point))
        self.canvas.aim_at_wire(self._wire_under(point))
        if over := self._card_under(point):
            self.canvas.foretold.emit(f"Add after {over}")
        for name, card in self.scene.cards.items():
            card.show_as(answer="accepts" if name == over else "")

    def drop(self, point: QPointF) -> None:
        if over := self._card_under(point):
            self.document.add_step(self._ghost.face.type, after=Wire(over))
        else:
            self.canvas.add_step(self._ghost.face.type, point, wire=self._wire_under(point))

    def clean_up(self) -> None:
        self.scene.removeItem(self._ghost)
        for card in self.scene.cards.values():
            card.show_as(answer="")

    def _wire_under(self, point: QPointF) -> Input | None:
        able = _fits_a_wire(self._ghost.face) and not self._card_under(point)
        return self.scene.wire_at(point, _ON_A_WIRE) if able else None

    def _card_under(self, point: QPointF) -> str | None:
        hit = self.scene.at(point)
        return hit.step if hit.kind in ("card", "plus") and self._ghost.face.inputs else None


def corner_around(middle: QPointF) -> layout.Point:
    return snapped(middle - QPointF(layout.WIDTH / 2, layout.HEIGHT / 2))


def spliced(plan: Plan, name: str, wire: Input) -> Plan:
    return layout.with_room_for(edits.splice(plan, name, *wire), name)


def _fits_a_wire(face: Face) -> bool:
    return bool(face.inputs and face.ports)
