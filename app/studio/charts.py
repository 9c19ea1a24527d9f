"""Small charts. Each bar can be picked, with the mouse or with the arrow keys."""

from collections.abc import Sequence

from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from app.studio import theme
from app.studio.widgets import tip

_LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
_MOVES: dict[int, int] = {Qt.Key.Key_Up: -1, Qt.Key.Key_Left: -1, Qt.Key.Key_Down: 1, Qt.Key.Key_Right: 1}
_LINE = 22


class Chart(QWidget):
    picked = Signal(int)  # the bar's place

    def __init__(self, counts: Sequence[tuple[str, int]]) -> None:
        super().__init__()
        self.counts = counts
        self.chosen: int | None = None
        self._pointed: int | None = None
        self._most = max((count for _, count in counts), default=0) or 1
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setCursor(Qt.CursorShape.PointingHandCursor)

    def box(self, place: int) -> QRectF:
        """All the room of one bar."""
        raise NotImplementedError

    def choose(self, place: int | None) -> None:
        self.chosen = place
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        scheme = theme.colors()
        with QPainter(self) as painter:
            for place, color in ((self._pointed, scheme.hover), (self.chosen, scheme.accent_soft)):
                if place is not None:
                    _fill(painter, self.box(place), color)
            self._paint(painter)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        place = self._pointed = self._at(event.position())
        self.setToolTip("" if place is None else tip("{}: {:,}".format(*self.counts[place])))
        self.update()

    def leaveEvent(self, event: QEvent) -> None:
        self._pointed = None
        self.update()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if (place := self._at(event.position())) is not None:
            self._pick(place)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in _MOVES and self.counts:
            self._pick(0 if self.chosen is None else (self.chosen + _MOVES[event.key()]) % len(self.counts))
        else:
            super().keyPressEvent(event)

    def _pick(self, place: int) -> None:
        self.picked.emit(place)
        self.choose(place)

    def _at(self, point: QPointF) -> int | None:
        return next((place for place in range(len(self.counts)) if self.box(place).contains(point)), None)

    def _paint(self, painter: QPainter) -> None:
        raise NotImplementedError


class Bars(Chart):
    """A line for each label, with its bar and its count."""

    def __init__(self, counts: Sequence[tuple[str, int]]) -> None:
        super().__init__(counts)
        self.setFixedHeight(_LINE * len(counts))
        self.setMinimumWidth(180)

    def box(self, place: int) -> QRectF:
        return QRectF(0, place * _LINE, self.width(), _LINE)

    def _paint(self, painter: QPainter) -> None:
        scheme, metrics = theme.colors(), self.fontMetrics()
        room = self.width() - metrics.horizontalAdvance(f"{self._most:,}") - 18
        for place, (label, count) in enumerate(self.counts):
            box = self.box(place).adjusted(4, 0, -4, 0)
            bar = QRectF(0.6 * room + 8, box.center().y() - 4, max(2 * bool(count), 0.4 * room * count / self._most), 8)
            _fill(painter, bar, scheme.accent)
            painter.setPen(scheme.text)
            text = metrics.elidedText(label[:200].replace("\n", "↵"), Qt.TextElideMode.ElideRight, int(0.6 * room))
            painter.drawText(box, _LEFT, text)
            painter.setPen(scheme.muted)
            painter.drawText(box, _RIGHT, f"{count:,}")


class Histogram(Chart):
    """Upright bars that show their labels when pointed at. `first` and `last` mark the ends of the axis."""

    def __init__(self, counts: Sequence[tuple[str, int]], first: str, last: str) -> None:
        super().__init__(counts)
        self._ends = ((first, _LEFT), (last, _RIGHT))
        self.setFixedHeight(140)
        self.setMinimumWidth(180)

    def box(self, place: int) -> QRectF:
        width = self.width() / len(self.counts)
        return QRectF(place * width, 0, width, self.height() - _LINE)

    def _paint(self, painter: QPainter) -> None:
        scheme = theme.colors()
        for place, (_, count) in enumerate(self.counts):
            box = self.box(place)
            height = max(2, box.height() * count / self._most) if count else 0
            _fill(painter, box.adjusted(1, box.height() - height, -1, 0), scheme.accent, 2)
        axis = QRectF(0, self.height() - _LINE, self.width(), _LINE)
        painter.fillRect(QRectF(0, axis.top(), self.width(), 1), scheme.border)
        painter.setPen(scheme.muted)
        painter.setFont(theme.font(12))
        for text, side in self._ends:
            painter.drawText(axis, side, text)


class Meter(QWidget):
    """A bar that is filled to `share`, in the theme's colour of the name `tone`."""

    def __init__(self, share: float, tone: str = "accent") -> None:
        super().__init__()
        self.share, self.tone = share, tone
        self.setFixedHeight(6)
        self.setMinimumWidth(60)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            _fill(painter, QRectF(self.rect()), theme.colors().hover)
            _fill(painter, QRectF(0, 0, self.width() * self.share, self.height()), getattr(theme.colors(), self.tone))


def _fill(painter: QPainter, box: QRectF, color: QColor, radius: float = 3) -> None:
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(color)
    painter.drawRoundedRect(box, radius, radius)
