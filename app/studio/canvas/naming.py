"""The editor that opens over a card's name."""

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QFocusEvent, QKeyEvent
from PySide6.QtWidgets import QLineEdit

from app.studio.canvas.view import Canvas
from plans import edits
from plans.layout import WIDTH
from qkb.errors import OnefoldError


class NameEditor(QLineEdit):
    """Keeps the name at Enter or when it loses the focus; Escape gives up."""

    def __init__(self, canvas: Canvas, name: str) -> None:
        super().__init__(name, canvas)
        self.setAccessibleName("Step name")
        self._canvas, self._name = canvas, name
        box = QRectF(40, 4, WIDTH - 44, 24).translated(canvas.mirror.cards[name].pos())
        canvas.reveal(box)
        self.setGeometry(canvas.mapFromScene(box).boundingRect())
        self.resize(max(self.width(), WIDTH - 44), self.sizeHint().height())
        canvas.moved.connect(self.clearFocus)
        self.selectAll()
        self.show()
        self.setFocus()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.setText(self._name)
        if event.key() in (Qt.Key.Key_Escape, Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._canvas.setFocus()
        else:
            super().keyPressEvent(event)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        if event.reason() == Qt.FocusReason.PopupFocusReason or not self.isVisible():
            return
        self.hide()
        self.deleteLater()
        document, old, new = self._canvas.document, self._name, self.text().strip()
        try:
            if old in document.plan.nodes:
                document.edit(edits.rename(document.plan, old, new), f"Rename {old}", [new])
        except OnefoldError as error:
            self._canvas.refused.emit(str(error))
