"""A short list of names that the user puts in order."""

from collections.abc import Iterable

from PySide6.QtCore import QEvent, QModelIndex, QPersistentModelIndex, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QStyledItemDelegate, QStyleOptionViewItem

from app.studio import theme
from app.studio.icons import paint_icon
from app.studio.widgets import styled

ROW_HEIGHT = 26


class OrderedList(QListWidget):
    """Drag the names, or use Alt with the arrow keys. Where they can be removed, Delete does that."""

    REMARK = Qt.ItemDataRole.UserRole  # shown at an entry's right
    reordered = Signal()

    def __init__(self, name: str, removable: bool = False, most_rows: int = 10) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setUniformItemSizes(True)
        self._removable, self._most_rows = removable, most_rows
        styled(self, "field")
        self.setDragDropMode(QListWidget.DragDropMode.InternalMove)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setItemDelegate(_Entries(self, "close" if removable else "grip"))
        self.model().rowsMoved.connect(lambda: self.reordered.emit())

    def entries(self) -> list[QListWidgetItem]:
        return [self.item(place) for place in range(self.count())]

    def names(self) -> list[str]:
        return [item.text() for item in self.entries()]

    def show_names(self, names: Iterable[str]) -> None:
        self.clear()
        for name in names:
            QListWidgetItem(name, self).setSizeHint(QSize(0, ROW_HEIGHT))
        self._fit()

    def move_current(self, by: int) -> None:
        place = self.currentRow()
        if place >= 0 and 0 <= place + by < self.count():
            self.model().moveRow(QModelIndex(), place, QModelIndex(), place + by + (by > 0))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        if self._removable and event.position().x() > self.viewport().width() - ROW_HEIGHT:
            self._remove(self.indexAt(event.position().toPoint()).row())

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent):
            way = {Qt.Key.Key_Up: -1, Qt.Key.Key_Down: 1}.get(Qt.Key(event.key()), 0)
            moves = way and event.modifiers() & Qt.KeyboardModifier.AltModifier
            if moves or event.key() in (Qt.Key.Key_Delete, Qt.Key.Key_Backspace):
                event.accept()  # or the window's shortcut would delete the step
                if event.type() == QEvent.Type.KeyPress and moves:
                    self.move_current(way)
                elif event.type() == QEvent.Type.KeyPress and self._removable:
                    self._remove(self.currentRow())
                return True
        return super().event(event)

    def _remove(self, place: int) -> None:
        if self.takeItem(place):
            self._fit()
            self.reordered.emit()

    def _fit(self) -> None:
        self.setFixedHeight(ROW_HEIGHT * min(self.count(), self._most_rows) + 6)
        self.setHidden(not self.count())


class _Entries(QStyledItemDelegate):
    def __init__(self, parent: QListWidget, sign: str) -> None:
        super().__init__(parent)
        self._sign = sign

    def paint(
        self, painter: QPainter, option: QStyleOptionViewItem, index: QModelIndex | QPersistentModelIndex
    ) -> None:
        super().paint(painter, option, index)
        box, metrics, colors = option.rect, option.fontMetrics, theme.colors()
        paint_icon(painter, self._sign, QRectF(box.right() - 19, box.center().y() - 6, 14, 14), colors.faint)
        room = box.adjusted(metrics.horizontalAdvance(index.data()) + 40, 0, -ROW_HEIGHT, 0)
        remark = metrics.elidedText(index.data(OrderedList.REMARK) or "", Qt.TextElideMode.ElideRight, room.width())
        painter.setPen(colors.accent)
        painter.drawText(room, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter, remark)
