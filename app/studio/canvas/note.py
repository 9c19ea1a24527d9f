"""A note on the canvas, and the editor that opens over it."""

from collections.abc import Callable

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QFocusEvent, QKeyEvent, QPainter, QPen
from PySide6.QtWidgets import QGraphicsRectItem, QPlainTextEdit, QStyleOptionGraphicsItem, QWidget

from app.studio import theme
from plans.model import Note


class NoteItem(QGraphicsRectItem):
    def __init__(self) -> None:
        super().__init__()
        self.note, self.picked = Note(""), False
        self.setZValue(-1)

    def show_as(self, note: Note) -> None:
        self.note = note
        self.setPos(note.x, note.y)
        self.setRect(0, 0, note.width, note.height)
        self.update()

    def box(self) -> QRectF:
        return self.rect().translated(self.pos())

    def paint(self, painter: QPainter, option: QStyleOptionGraphicsItem, widget: QWidget | None = None) -> None:
        colors, box = theme.colors(), self.rect().adjusted(1, 1, -1, -1)
        painter.setPen(QPen(colors.accent, 1.5) if self.picked else QPen(theme.faded(colors.warning, 0.3), 1))
        painter.setBrush(colors.warning_soft)
        painter.drawRoundedRect(box, 6, 6)
        painter.setPen(colors.faint)
        for reach in (7, 12):
            corner = box.bottomRight()
            painter.drawLine(QLineF(corner - QPointF(reach, 3), corner - QPointF(3, reach)))
        painter.setPen(colors.text if self.note.text else colors.faint)
        painter.setFont(theme.font(12))
        painter.drawText(
            box.adjusted(10, 8, -10, -6), Qt.TextFlag.TextWordWrap, self.note.text or "Double-click to write"
        )


class NoteEditor(QPlainTextEdit):
    """Keeps what was typed when it loses the focus, or at Escape."""

    def __init__(self, parent: QWidget, text: str, done: Callable[[str], None]) -> None:
        super().__init__(text, parent, tabChangesFocus=True)
        self.setAccessibleName("Note")
        self._done = done
        self.selectAll()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape and (canvas := self.parentWidget()):
            canvas.setFocus()
        else:
            super().keyPressEvent(event)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        if event.reason() != Qt.FocusReason.PopupFocusReason and self.isVisible():
            self.hide()
            self._done(self.toPlainText())
            self.deleteLater()
