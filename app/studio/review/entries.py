"""A list of things to review, two lines each."""

from collections.abc import Collection
from typing import Any

from PySide6.QtCore import QAbstractListModel, QModelIndex, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QListView, QStyle, QStyledItemDelegate, QStyleOptionViewItem

from app.studio import theme
from app.studio.grid.model import Index
from app.studio.icons import paint_icon
from app.studio.widgets import styled, tip
from plans.review.cases import Entry, Listing

_NOWHERE = QModelIndex()
_LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
_AGAINST = "Matching alone disagrees"


class Entries(QListView):
    chosen = Signal()

    def __init__(self, name: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.listing = Listing()
        self.against: Collection[int] = ()  # decisions that the matcher would break
        self._model = _Model(self)
        self.setModel(self._model)
        self.setItemDelegate(_Lines(self))
        self.setUniformItemSizes(True)
        self.setMouseTracking(True)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.selectionModel().currentChanged.connect(lambda: self.chosen.emit())
        styled(self, "sidebar")

    @property
    def place(self) -> int:
        return self.currentIndex().row()

    @property
    def entry(self) -> Entry | None:
        return self.at(self.place)

    def at(self, place: int) -> Entry | None:
        return self.listing.entries[place] if 0 <= place < len(self.listing.entries) else None

    def show_listing(self, listing: Listing) -> None:
        self._model.beginResetModel()
        self.listing = listing
        self._model.endResetModel()

    def go_to(self, place: int) -> None:
        """Without a signal."""
        self.blockSignals(True)
        self.setCurrentIndex(self._model.index(place))
        self.blockSignals(False)

    def keyboardSearch(self, search: str) -> None:
        """Letters are commands."""


class _Model(QAbstractListModel):
    def __init__(self, view: Entries) -> None:
        super().__init__(view)
        self._view = view

    def rowCount(self, parent: Index = _NOWHERE) -> int:
        return len(self._view.listing.entries)

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        if not (entry := self._view.at(index.row())):
            return None
        if role == Qt.ItemDataRole.ToolTipRole:
            return tip(f"{entry.title}\n{entry.detail}")
        if role == Qt.ItemDataRole.AccessibleTextRole:
            return f"{entry.title}, {entry.detail}{', done' * entry.done}"
        return entry.title if role == Qt.ItemDataRole.DisplayRole else None


class _Lines(QStyledItemDelegate):
    def __init__(self, view: Entries) -> None:
        super().__init__(view)
        self._view = view

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return QSize(100, 46)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        entry, scheme = self._view.listing.entries[index.row()], theme.colors()
        box, against = QRectF(option.rect).adjusted(0, 1, 0, -1), entry.decision in self._view.against
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(Qt.PenStyle.NoPen)
        selected = QStyle.StateFlag.State_Selected in option.state
        if selected or QStyle.StateFlag.State_MouseOver in option.state:
            painter.setBrush(scheme.accent_soft if selected else scheme.hover)
            painter.drawRoundedRect(box, 6, 6)
        sign = QRectF(box.right() - 24, box.center().y() - 8, 16, 16)
        if entry.done:
            paint_icon(painter, "check", sign, scheme.good)
        elif entry.doubtful or against:
            painter.setBrush(scheme.warning)
            painter.drawEllipse(sign.center(), 3.5, 3.5)
        for text, size, ink, top in (
            (entry.title, 13, scheme.muted if entry.done else scheme.text, 4),
            (_AGAINST if against else entry.detail, 12, scheme.muted, 22),
        ):
            painter.setFont(theme.font(size))
            painter.setPen(ink)
            line = QRectF(box.left() + 10, box.top() + top, box.width() - 38, 18)
            painter.drawText(
                line, _LEFT, painter.fontMetrics().elidedText(text, option.textElideMode, int(line.width()))
            )
        painter.restore()
