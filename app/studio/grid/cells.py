"""Paints cells, so that blanks, stray spaces and changes can be seen."""

import re

from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QColor, QFont, QPainter, QPen
from PySide6.QtWidgets import QStyle, QStyledItemDelegate, QStyleOptionViewItem

from app.studio import theme
from app.studio.grid.model import GridModel, Index

PADDING = 8
_LONGEST = 200
_STRAY = re.compile(r"\A\s+|\s+\Z|\s{2,}|[^\S ]|[\x00-\x1f\xad\u200b\u2060\ufeff]")
_SIGNS = {"\n": "↵", "\r": "", "\t": "→"}
_SELECTED, _FOCUSED = QStyle.StateFlag.State_Selected, QStyle.StateFlag.State_HasFocus
_ELIDED = Qt.TextElideMode.ElideRight
_ALIGNED = Qt.AlignmentFlag.AlignVCenter | Qt.AlignmentFlag.AlignLeft


def with_strays_shown(text: str) -> tuple[str, list[tuple[int, int]]]:
    """A sign in place of each space that should not be there, and where those signs are."""
    shown, spans, end = "", [], 0
    for stray in _STRAY.finditer(text):
        shown += text[end : stray.start()]
        signs = "".join(_SIGNS.get(each, "·") for each in stray[0])
        spans.append((len(shown), len(shown) + len(signs)))
        shown, end = shown + signs, stray.end()
    return shown + text[end:], spans


class Cells(QStyledItemDelegate):
    def __init__(self, model: GridModel) -> None:
        super().__init__(model)
        self._model = model
        self.found = ""  # text to highlight

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        model, colors, box, state = self._model, theme.colors(), option.rect, option.state
        row, column = index.row(), model.sheet.columns[index.column()]
        place = model.place(row)
        text, old = model.sheet.text(place, column), model.sheet.earlier(place, column)
        if model.is_shaded(row):
            painter.fillRect(box, theme.faded(colors.muted, 0.11))
        if old is not None:
            painter.fillRect(box, theme.faded(colors.warning_soft, 0.8))
        elif column in model.sheet.new_columns:
            painter.fillRect(box, theme.faded(colors.good, 0.08))
        if _SELECTED in state:
            painter.fillRect(box, theme.faded(colors.accent, 0.16))
        if _FOCUSED in state:
            painter.setPen(QPen(colors.accent, 1))
            painter.drawRect(box.adjusted(0, 0, -1, -1))
        room, right = box.adjusted(PADDING, 0, -PADDING + 2, 0), model.is_numeric(column)
        if old is not None and model.side == "both":
            half = room.adjusted(0, 0, -room.width() // 2 - 8, 0)
            room.setLeft(room.left() + self._write(painter, half, old, option.font, colors.muted) + 5)
            room.setLeft(room.left() + self._write(painter, room, "→", option.font, colors.warning) + 5)
            right = False
        shown = old if old is not None and model.side == "before" else text
        self._write(painter, room, shown, option.font, colors.text, right)

    def _write(self, painter: QPainter, room: QRect, text: str, font: QFont, ink: QColor, right: bool = False) -> int:
        """Gives the width that it took."""
        colors = theme.colors()
        if not text:
            font = QFont(font)
            font.setItalic(True)
        painter.setFont(font)
        metrics = painter.fontMetrics()
        shown, strays = with_strays_shown(text[:_LONGEST]) if text else ("blank", [])
        shown = metrics.elidedText(shown, _ELIDED, room.width())
        width = metrics.horizontalAdvance(shown)
        left = room.right() - width if right else room.left()
        marks = [(span, theme.faded(colors.bad, 0.25)) for span in strays]
        if self.found and text and (start := shown.lower().find(self.found.lower())) >= 0:
            marks.append(((start, start + len(self.found)), theme.faded(colors.accent, 0.3)))
        for (start, end), color in marks:
            before, through = metrics.horizontalAdvance(shown[:start]), metrics.horizontalAdvance(shown[:end])
            painter.fillRect(left + before, room.top() + 4, through - before, room.height() - 8, color)
        painter.setPen(ink if text else theme.faded(colors.faint, 0.75))
        painter.drawText(QRect(left, room.top(), width + 2, room.height()), _ALIGNED, shown)
        return width
