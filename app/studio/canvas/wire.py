"""A wire on the canvas."""

from itertools import pairwise

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QPainterPath, QPainterPathStroker, QPen
from PySide6.QtWidgets import QGraphicsPathItem

from app.studio import theme
from plans.layout import ACROSS, DOWN, HEIGHT, WIDTH

_GAP = ACROSS - WIDTH
_BETWEEN_LINES = (DOWN - HEIGHT) / 2
_CORNER = 12


class WireItem(QGraphicsPathItem):
    def __init__(self) -> None:
        super().__init__()
        self._manner: tuple[str, theme.Colors] | None = None
        self._ends: object = None
        self.look("plain")

    def look(self, manner: str) -> None:
        colors = theme.colors()
        if self._manner == (manner, colors):
            return
        self._manner = manner, colors
        color, width = {
            "plain": (colors.faint, 1.5),
            "near": (colors.accent, 1.5),  # at a selected step
            "picked": (colors.accent, 3.5),
            "held": (colors.accent, 2),
            "refused": (colors.bad, 2),
        }[manner]
        dashed = manner in ("held", "refused")
        self.setPen(QPen(color, width, Qt.PenStyle.DashLine if dashed else Qt.PenStyle.SolidLine))
        self.setZValue({"plain": 0, "near": 1}.get(manner, 3))

    def lay(self, start: QPointF, end: QPointF, source: QRectF | None = None, target: QRectF | None = None) -> None:
        """Between two cards, a wire that must run backwards goes round them."""
        if self._ends == (start, end, source, target):
            return
        self._ends = start, end, source, target
        if source and target and end.x() < start.x() + 16:
            self.setPath(_detour(start, end, source, target))
            return
        path = QPainterPath(start)
        # It leaves level, under its row count, as far as there is room.
        bend = start + QPointF(min(max(end.x() - start.x() - 44, 0), _GAP - 12), 0)
        reach = QPointF(max(abs(end.x() - bend.x()) / 2, min(abs(end.y() - bend.y()) / 2, 36)), 0)
        path.lineTo(bend)
        path.cubicTo(bend + reach, end - reach, end)
        self.setPath(path)

    def passes(self, point: QPointF, within: float) -> bool:
        if not self.boundingRect().adjusted(-within, -within, within, within).contains(point):
            return False
        stroker = QPainterPathStroker()
        stroker.setWidth(2 * within)
        return stroker.createStroke(self.path()).contains(point)


def _detour(start: QPointF, end: QPointF, source: QRectF, target: QRectF) -> QPainterPath:
    if target.top() > source.bottom():
        level = max(target.top() - _BETWEEN_LINES, (source.bottom() + target.top()) / 2)
    elif source.top() > target.bottom():
        level = (target.bottom() + source.top()) / 2
    else:
        level = max(source.bottom(), target.bottom()) + _BETWEEN_LINES
    right, left = start.x() + _GAP + 4, end.x() - 20
    turns = [QPointF(right, start.y()), QPointF(right, level), QPointF(left, level), QPointF(left, end.y())]
    path = QPainterPath(start)
    for before, after in pairwise(QLineF(*ends) for ends in pairwise([start, *turns, end])):
        path.lineTo(before.pointAt(1 - _rounding(before)))
        path.quadTo(before.p2(), after.pointAt(_rounding(after)))
    path.lineTo(end)
    return path


def _rounding(line: QLineF) -> float:
    return min(_CORNER / max(line.length(), 1), 0.5)
