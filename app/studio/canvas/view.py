"""The canvas as a widget: it hands the mouse to a gesture, and scrolls and zooms."""

from dataclasses import replace

from PySide6.QtCore import QEvent, QPoint, QPointF, QRectF, Qt, QTimer, Signal
from PySide6.QtGui import (
    QAccessible,
    QAccessibleAnnouncementEvent,
    QContextMenuEvent,
    QHelpEvent,
    QKeyEvent,
    QMouseEvent,
    QPainter,
)
from PySide6.QtWidgets import QApplication, QToolTip

from app.studio import theme
from app.studio.canvas import gestures
from app.studio.canvas.note import NoteEditor
from app.studio.canvas.scene import Hit, Input, Scene
from app.studio.canvas.zooming import ZoomingView
from app.studio.document import Document
from app.studio.palette import StepPicker
from app.studio.session import Session
from app.studio.widgets import tip
from plans import edits, layout
from plans.model import Note, Wire
from plans.shape import shape
from transforms.catalog import step_class

_ADDING = Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.ShiftModifier
_ARROWS = {Qt.Key.Key_Left: (-1, 0), Qt.Key.Key_Right: (1, 0), Qt.Key.Key_Up: (0, -1), Qt.Key.Key_Down: (0, 1)}
_CURSORS = {
    "input": Qt.CursorShape.CrossCursor,
    "output": Qt.CursorShape.CrossCursor,
    "plus": Qt.CursorShape.PointingHandCursor,
    "wire": Qt.CursorShape.PointingHandCursor,
    "corner": Qt.CursorShape.SizeFDiagCursor,
}
_EDGE = 18  # a drag this near the edge scrolls


class Canvas(ZoomingView):
    menu_wanted = Signal(QPoint)
    settings_wanted = Signal()
    refused = Signal(str)
    foretold = Signal(str)  # what a drop here would do; empty if nothing special

    def __init__(self, document: Document, session: Session) -> None:
        self.document, self.mirror = document, Scene(document, session)
        super().__init__(self.mirror)
        self.setAccessibleName("Plan canvas")
        self.setAcceptDrops(False)  # files are the window's to take
        self.setMouseTracking(True)
        self.menu_point: QPoint | None = None  # on the screen, while its menu is open
        self._gesture: gestures.Gesture | None = None
        self._pressed = self._pointer = QPoint()
        self._dragging = self._space_held = False
        self._scroller = QTimer(self, interval=16)
        self._scroller.timeout.connect(self._scroll_at_edge)
        self.mirror.rearranged.connect(self.give_up)
        document.changed.connect(self.reframe)
        document.opened.connect(self.fit_soon)
        document.selection_changed.connect(self._follow_selection)

    def extent(self) -> QRectF:
        return self.mirror.extent()

    def steps_across(self) -> int:
        """How many cards fit side by side at a size that is easy to read."""
        return max(round(self.viewport().width() / (0.85 * layout.ACROSS)), 3)

    def add_step(self, step_type: str, at: QPointF, source: Wire | None = None, wire: Input | None = None) -> None:
        """Around a point: reading from `source`, on `wire`, or by itself."""
        plan, name = edits.with_step(self.document.plan, step_type)
        plan = edits.move(plan, {name: layout.free_place(plan, gestures.corner_around(at))})
        if wire:
            plan = gestures.spliced(plan, name, wire)
        elif source:
            plan = edits.connect(plan, source, name)
        self.document.edit(plan, f"Add {name}", [name])

    def add_next(self, step_type: str) -> None:
        """After the selected step, or on the selected wire."""
        current, needs_input = self.document.current, bool(step_class(step_type).inputs)
        if self.mirror.picked_wire and needs_input:
            self.add_step(step_type, QPointF(), wire=self.mirror.picked_wire)
        else:
            after = Wire(current, self.document.port) if current and needs_input else None
            self.document.add_step(step_type, after=after)

    def offer_steps(self, at: QPointF, source: Wire | None = None) -> None:
        picker = StepPicker(self, lambda step_type: self.add_step(step_type, at, source), wired=source is not None)
        corner = at - QPointF(layout.WIDTH / 2, 0) if source else at
        picker.open_at(self.mapToGlobal(self.mapFromScene(corner)))

    def offer_next(self, typed: str = "") -> None:
        card = self.mirror.cards.get(self.document.current or "")
        if self.menu_point and not card:
            self.offer_steps(self.mapToScene(self.mapFromGlobal(self.menu_point)))
            return
        beside = self.mapFromScene(card.box().topRight()) + QPoint(16, 0) if card else self.rect().center()
        StepPicker(self, self.add_next).open_at(self.mapToGlobal(beside), typed)

    def objection(self, source: str, target: str) -> str:
        """To a wire that is refused."""
        if source == target:
            return ""
        if not shape(self.document.plan, target).inputs:
            return f"{target} takes no input."
        return f"{target} already feeds {source}, so that wire would make a circle."

    def aim_at_wire(self, wire: Input | None) -> None:
        """A step in the hand would be inserted there."""
        self.mirror.light_wire(wire)
        self.foretold.emit(f"Insert between {self.mirror.sources[wire].step} and {wire[0]}" if wire else "")

    def write_note(self, place: int, note: Note) -> None:
        """Opens an editor. A note left empty is removed."""

        def keep(text: str) -> None:
            written = replace(note, text=text) if text.strip() else None
            self.document.edit(edits.with_notes(self.document.plan, {place: written}), "Write note")

        editor = NoteEditor(self, note.text, keep)
        box = QRectF(note.x, note.y, note.width, note.height)
        self.ensureVisible(box, 8, 8)
        editor.setGeometry(self.mapFromScene(box).boundingRect())
        self.moved.connect(editor.clearFocus)
        editor.show()
        editor.setFocus()

    def carry(self, step_type: str, screen_point: QPoint) -> None:
        """The palette has the mouse, and tells where it is."""
        point = self.viewport().mapFromGlobal(screen_point)
        if not self.viewport().rect().contains(point):
            self.give_up()
            return
        self._gesture = self._gesture or gestures.Place(self, QPointF(), step_type)
        self._dragging = True
        self._drag_to(point)

    def let_go(self) -> None:
        gesture, dragged = self._gesture, self._dragging
        self.give_up()
        if gesture and dragged:
            self.setFocus()
            gesture.drop(self.mapToScene(self._pointer))
        elif gesture:
            gesture.click()

    def give_up(self) -> None:
        gesture, self._gesture = self._gesture, None
        self._scroller.stop()
        if gesture:
            gesture.clean_up()
            self.viewport().unsetCursor()
            if self._dragging:
                self.foretold.emit("")
                self.mirror.mirror()
        self._dragging = False

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.give_up()
        self._pressed = self._pointer = event.position().toPoint()
        point = self.mapToScene(self._pressed)
        if event.button() == Qt.MouseButton.MiddleButton or self._space_held:
            self._gesture = gestures.Pan(self, point)
        elif event.button() == Qt.MouseButton.LeftButton:
            self._gesture = self._gesture_for(self.mirror.at(point), point, bool(event.modifiers() & _ADDING))

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        point = event.position().toPoint()
        if not self._gesture:
            kind = self.mirror.at(self.mapToScene(point)).kind
            self.viewport().setCursor(_CURSORS.get(kind, Qt.CursorShape.ArrowCursor))
        elif self._dragging or (point - self._pressed).manhattanLength() >= QApplication.startDragDistance() // 2:
            self._dragging = True
            self._drag_to(point)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self.let_go()

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        point = self.mapToScene(event.position().toPoint())
        hit = self.mirror.at(point)
        if event.button() != Qt.MouseButton.LeftButton or event.modifiers() & _ADDING:
            self.mousePressEvent(event)
        elif hit.kind == "card":
            self.settings_wanted.emit()
        elif hit.kind == "note":
            self.write_note(hit.place, self.document.plan.notes[hit.place])
        elif hit.kind == "wire":
            self.offer_next()
        elif hit.kind == "nothing":
            self.offer_steps(point)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        if event.reason() == QContextMenuEvent.Reason.Mouse:
            hit = self.mirror.at(self.mapToScene(event.pos()))
            if hit.kind == "wire":
                self.mirror.pick_wire((hit.step, hit.place))
            elif hit.kind in ("note", "corner"):
                self.mirror.pick(notes=[hit.place])
            elif self.mirror.picked_wire or hit.step not in self.document.selection:
                self.mirror.pick([hit.step])
        self.menu_wanted.emit(event.globalPos())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key = Qt.Key(event.key())
        if key == Qt.Key.Key_Escape:
            self.give_up() if self._gesture else self.mirror.pick()
        elif key == Qt.Key.Key_Space:
            self._space_held = True
        elif key in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.settings_wanted.emit() if self.document.current else self.offer_next()
        elif key in _ARROWS and event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            self._nudge(*_ARROWS[key])
        elif key in _ARROWS:
            self._walk(*_ARROWS[key], adding=bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier))
        elif event.text().isalpha() and not event.modifiers() & ~Qt.KeyboardModifier.ShiftModifier:
            self.offer_next(event.text())
        else:
            event.ignore()

    def keyReleaseEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Space and not event.isAutoRepeat():
            self._space_held = False

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.FocusOut:
            self._space_held = False
        elif event.type() == QEvent.Type.PaletteChange:
            for card in self.mirror.cards.values():
                card.update()
            self.mirror.light_wire(self.mirror.picked_wire)
        return super().event(event)

    def viewportEvent(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent):
            QToolTip.showText(event.globalPos(), tip(self._explain(self.mirror.at(self.mapToScene(event.pos())))), self)
            return True
        return super().viewportEvent(event)

    def drawForeground(self, painter: QPainter, rect: QRectF) -> None:  # type: ignore[override]
        if self.mirror.cards or self.mirror.notes:
            return
        painter.resetTransform()
        middle, centred = QRectF(self.viewport().rect()), Qt.AlignmentFlag.AlignCenter
        painter.setPen(theme.colors().text)
        painter.setFont(theme.font(16, bold=True))
        painter.drawText(middle.translated(0, -16), centred, "Drop a data file here")
        painter.setPen(theme.colors().muted)
        painter.setFont(theme.font())
        painter.drawText(
            middle.translated(0, 10), centred, "or drag a step in from the left, or double-click to search"
        )

    def _gesture_for(self, hit: Hit, point: QPointF, adding: bool) -> gestures.Gesture:
        match hit.kind:
            case "card" | "note":
                return gestures.Move(self, point, hit, adding)
            case "corner":
                return gestures.ResizeNote(self, point, hit.place)
            case "output":
                return gestures.WireFromOutput(self, point, Wire(hit.step, hit.port))
            case "plus":
                return gestures.WireFromPlus(self, point, Wire(hit.step, hit.port))
            case "input" | "wire" if source := self.mirror.sources.get((hit.step, hit.place)):
                return gestures.WireFromOutput(self, point, source, lifted=(hit.step, hit.place))
            case "input":
                return gestures.WireFromInput(self, point, (hit.step, hit.place))
        return gestures.Lasso(self, point, adding)

    def _drag_to(self, point: QPoint) -> None:
        if self._gesture:
            self._pointer = point
            self._gesture.drag(self.mapToScene(point))
            if self._gesture.scrolls and not self._scroller.isActive():
                self._scroller.start()

    def _scroll_at_edge(self) -> None:
        inner, point = self.viewport().rect().adjusted(_EDGE, _EDGE, -_EDGE, -_EDGE), self._pointer
        right = (point.x() > inner.right()) - (point.x() < inner.left())
        down = (point.y() > inner.bottom()) - (point.y() < inner.top())
        if right or down:
            self.pan(QPointF(right, down) * 8 / self.zoom)
            self._drag_to(point)

    def _walk(self, right: int, down: int, adding: bool) -> None:
        """Left and right follow the wires; otherwise the nearest card in that direction is next."""
        plan, chosen = self.document.plan, self.document.selection
        if not chosen:
            self.mirror.pick(list(plan.nodes)[:1])
            return
        here = chosen[-1]
        x, y = plan.positions[here]
        readers = [name for name in plan.nodes if here in plan.sources_of(name)]
        ahead = {
            name: along + 2 * abs((other_x - x) * down + (other_y - y) * right)
            for name, (other_x, other_y) in plan.positions.items()
            if name in plan.nodes and (along := (other_x - x) * right + (other_y - y) * down) > 0
        }
        wired = readers if right > 0 else plan.sources_of(here) if right < 0 else []
        if found := wired[:1] or sorted(ahead, key=ahead.__getitem__)[:1]:
            self.mirror.pick([*(name for name in chosen if adding and name not in found), *found])

    def _nudge(self, right: int, down: int) -> None:
        plan, chosen = self.document.plan, self.document.selection
        moved = {name: (x + 16 * right, y + 16 * down) for name, (x, y) in plan.positions.items() if name in chosen}
        self.document.edit(edits.move(plan, moved), "Move", merge=("nudge", chosen))

    def _explain(self, hit: Hit) -> str:
        match hit.kind:
            case "card":
                return self.mirror.cards[hit.step].face.in_words()
            case "output":
                return "Output. Click to see its rows, or drag to the next step."
            case "input":
                return "Input. Drag to connect or disconnect."
            case "plus":
                return "Add the next step"
            case "wire":
                source, port = self.mirror.sources[hit.step, hit.place]
                rows = self.mirror.session.state(source).rows.get(port)
                return f"{'Rows' if rows is None else f'{rows:,} rows'} from {source} to {hit.step}"
        return ""

    def _follow_selection(self) -> None:
        if card := self.mirror.cards.get(self.document.current or ""):
            self.setAccessibleDescription(card.face.in_words())
            QAccessible.updateAccessibility(QAccessibleAnnouncementEvent(self, card.face.in_words()))
            if not QApplication.mouseButtons():  # the canvas never moves under a held mouse
                self.reveal(card.sceneBoundingRect())
