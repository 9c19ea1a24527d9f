"""Keeps the items equal to the plan, and says what lies at a point."""

from collections.abc import Iterable
from typing import Literal, NamedTuple

from PySide6.QtCore import QLineF, QPointF, QRectF, Signal
from PySide6.QtWidgets import QGraphicsScene

from app.studio.canvas.card import Card, Face
from app.studio.canvas.note import NoteItem
from app.studio.canvas.wire import WireItem
from app.studio.document import Document
from app.studio.session import Session
from app.studio.widgets import on_any
from plans.model import Wire
from plans.shape import shape, with_port

Input = tuple[str, int]  # a step and an input's place, which is also how a wire is known

_PORT_REACH = 12
_BEYOND = 76  # a card's row count and its button for the next step


class Hit(NamedTuple):
    kind: Literal["nothing", "card", "input", "output", "plus", "wire", "note", "corner"] = "nothing"
    step: str = ""
    place: int = 0  # of an input or a note
    port: str = ""


class Scene(QGraphicsScene):
    picked = Signal()  # any selection changed: steps, notes or the wire
    states_shown = Signal()
    rearranged = Signal()  # steps, wires or notes came or went

    def __init__(self, document: Document, session: Session) -> None:
        super().__init__(document, itemIndexMethod=QGraphicsScene.ItemIndexMethod.NoIndex)
        self.document, self.session = document, session
        self.cards: dict[str, Card] = {}
        self.wires: dict[Input, WireItem] = {}
        self.sources: dict[Input, Wire] = {}
        self.notes: list[NoteItem] = []
        self.picked_wire: Input | None = None
        self.picked_notes: set[int] = set()
        document.changed.connect(self.mirror)
        document.selection_changed.connect(self._follow_selection)
        on_any(self, self._show_states, session.changed, document.changed)

    def mirror(self) -> None:
        plan, before = self.document.plan, self._outline()
        self.sources = {
            (name, place): with_port(plan, wire)
            for name, node in plan.nodes.items()
            for place, wire in enumerate(node.inputs)
            if wire.step in plan.nodes
        }
        self._mirror_cards()
        self._mirror_wires()
        self._mirror_notes()
        self._show_selection()
        if self._outline() != before:
            self.rearranged.emit()

    def pick(self, steps: Iterable[str] = (), notes: Iterable[int] = (), port: str = "") -> None:
        self.document.select(steps, port)
        self.picked_wire, self.picked_notes = None, set(notes)
        self._show_selection()

    def pick_wire(self, wire: Input) -> None:
        """Its data is shown, which is that of the step it comes from."""
        self.document.select([self.sources[wire].step], self.sources[wire].port)
        self.picked_wire, self.picked_notes = wire, set()
        self._show_selection()

    def lay_wires(self, of: Iterable[str]) -> None:
        names = set(of)
        for (target, place), (source, port) in self.sources.items():
            if target in names or source in names:
                one, other = self.cards[source], self.cards[target]
                self.wires[target, place].lay(one.output_at(port), other.input_at(place), one.box(), other.box())

    def light_wire(self, lit: Input | None) -> None:
        near = set(self.document.selection) if not self.picked_wire else set()
        for key, item in self.wires.items():
            item.look("picked" if key == lit else "near" if near & {key[0], self.sources[key].step} else "plain")

    def at(self, point: QPointF) -> Hit:
        for name, card in reversed(self.cards.items()):
            if card.sceneBoundingRect().contains(point) and (hit := _part_of(name, card, point)):
                return hit
        if wire := self.wire_at(point, 6):
            return Hit("wire", *wire)
        for place, note in reversed(list(enumerate(self.notes))):
            if note.box().contains(point):
                return Hit("corner" if _near(point, note.box().bottomRight(), 20) else "note", place=place)
        return Hit()

    def wire_at(self, point: QPointF, within: float) -> Input | None:
        return next((key for key, item in self.wires.items() if item.passes(point, within)), None)

    def extent(self, steps: Iterable[str] | None = None) -> QRectF:
        """Of these steps, or of everything."""
        whole = QRectF()
        for name in self.cards if steps is None else steps:
            whole |= self.cards[name].box().adjusted(-28, 0, _BEYOND, 0)
        for note in self.notes if steps is None else ():
            whole |= note.box()
        return whole

    def _outline(self) -> object:
        return list(self.cards), self.sources, len(self.notes)

    def _mirror_cards(self) -> None:
        plan = self.document.plan
        for name in self.cards.keys() - plan.nodes.keys():
            self.removeItem(self.cards.pop(name))
        wired: dict[str, list[str]] = {}
        for source, port in self.sources.values():
            wired.setdefault(source, []).append(port)
        for name, node in plan.nodes.items():
            if name not in self.cards:
                self.cards[name] = Card(Face(name))
                self.addItem(self.cards[name])
            outside = shape(plan, name)
            self.cards[name].setPos(*plan.positions[name])
            self.cards[name].show_as(
                type=node.type,
                title=outside.title,
                caption=outside.caption,
                inputs=outside.inputs,
                # A wire keeps its port while the settings that made the port are being retyped.
                ports=tuple(dict.fromkeys((*outside.ports, *wired.get(name, ())))),
                wired=frozenset(wired.get(name, ())),
                bypassed=node.bypass,
            )

    def _mirror_wires(self) -> None:
        for key in self.wires.keys() - self.sources.keys():
            self.removeItem(self.wires.pop(key))
        for key in self.sources.keys() - self.wires.keys():
            self.wires[key] = WireItem()
            self.addItem(self.wires[key])
        if self.picked_wire not in self.wires:
            self.picked_wire = None
        self.lay_wires(self.cards)

    def _mirror_notes(self) -> None:
        notes = self.document.plan.notes
        if len(notes) != len(self.notes):
            self.picked_notes = set()
        while len(self.notes) > len(notes):
            self.removeItem(self.notes.pop())
        while len(self.notes) < len(notes):
            self.notes.append(NoteItem())
            self.addItem(self.notes[-1])
        for item, note in zip(self.notes, notes, strict=True):
            item.show_as(note)

    def _show_states(self) -> None:
        for name in self.cards.keys() & self.document.plan.nodes.keys():
            card, state = self.cards[name], self.session.state(name)
            warnings = state.report.warnings if state.report and state.status == "ready" else []
            doing = state.doing and f"{state.doing[0].upper()}{state.doing[1:]}…"
            # A step that was just added has done nothing wrong.
            unfinished = state.status == "problem" and not self.document.plan.nodes[name].settings
            card.show_as(
                status="warning" if warnings else "unfinished" if unfinished else state.status,
                remark="\n".join(warnings) or (doing if state.status == "working" else state.problem),
                share=state.share,
                rows=tuple(state.rows.get(port) for port in card.face.ports),
            )
        self.states_shown.emit()

    def _follow_selection(self) -> None:
        self.picked_wire, self.picked_notes = None, set()
        self._show_selection()

    def _show_selection(self) -> None:
        document, chosen = self.document, set(self.document.selection)
        for name, card in self.cards.items():
            viewed = (document.port or next(iter(card.face.ports), "")) if name == document.current else ""
            card.show_as(selected=name in chosen and not self.picked_wire, viewed=viewed)
        for place, note in enumerate(self.notes):
            note.picked = place in self.picked_notes
            note.update()
        self.light_wire(self.picked_wire)
        self.picked.emit()


def _part_of(name: str, card: Card, point: QPointF) -> Hit | None:
    outputs = [(card.output_at(port), Hit("output", name, port=port)) for port in card.face.ports]
    parts = [(card.input_at(place), Hit("input", name, place)) for place in range(len(card.face.inputs))] + outputs
    if plus := card.plus_at():
        parts.append((plus, Hit("plus", name, port=card.face.viewed)))
    if close := [part for part in parts if _near(point, part[0], _PORT_REACH)]:
        return min(close, key=lambda part: QLineF(point, part[0]).length())[1]
    return Hit("card", name) if card.box().contains(point) else None


def _near(one: QPointF, other: QPointF, within: float) -> bool:
    return QLineF(one, other).length() <= within
