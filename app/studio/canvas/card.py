"""A step on the canvas."""

from dataclasses import dataclass, replace
from typing import Any

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QPainter, QPen, QTextLayout, QTextOption
from PySide6.QtWidgets import QGraphicsRectItem, QStyleOptionGraphicsItem, QWidget

from app.studio import theme
from app.studio.canvas.status import WORDS, paint_status
from app.studio.icons import paint_icon, paint_step_icon
from plans.edits import unnumbered
from plans.layout import ACROSS, HEIGHT, PORT_LINE, WIDTH, height, labelled
from plans.shape import port_title

_GAP = ACROSS - WIDTH
_MIDDLE = Qt.AlignmentFlag.AlignVCenter
_LEGIBLE = 0.35  # the zoom below which small text is not worth drawing


@dataclass(frozen=True)
class Face:
    """All that a card shows. It is painted again only when this changes."""

    name: str
    type: str = ""
    title: str = ""
    caption: str = ""
    inputs: tuple[str, ...] = ()
    ports: tuple[str, ...] = ()
    wired: frozenset[str] = frozenset()  # the ports that something reads
    bypassed: bool = False
    status: str = "waiting"
    remark: str = ""  # a problem, a warning, or what it is doing
    share: float | None = None
    rows: tuple[int | None, ...] = ()
    selected: bool = False
    viewed: str = ""  # the port whose data is shown
    answer: str = ""  # to a wire in the hand: "accepts" or "refuses"

    def in_words(self) -> str:
        counts = [f"{count:,} rows" for count in self.rows[:1] if count is not None]
        state = ["Bypassed" if self.bypassed else WORDS[self.status], *counts]
        return "\n".join(filter(None, (f"{self.name} ({self.title})", self.caption, ", ".join(state), self.remark)))


class Card(QGraphicsRectItem):
    def __init__(self, face: Face) -> None:
        super().__init__()
        self.face = Face("")
        self.setZValue(2)
        self.setCacheMode(self.CacheMode.DeviceCoordinateCache)
        self.show_as(**vars(face))

    def show_as(self, **changes: Any) -> None:
        if not changes.items() <= vars(self.face).items():
            self.face = replace(self.face, **changes)
            self.body = QRectF(0, 0, WIDTH, height(self.face.inputs, self.face.ports))
            self.setRect(self.body.adjusted(-9, -6, _GAP + 24, 8))
            self.update()

    def box(self) -> QRectF:
        return self.body.translated(self.pos())

    def input_at(self, place: int) -> QPointF:
        """Any further wires go to the last input."""
        inputs = self.face.inputs or ("",)
        return self.pos() + QPointF(0, _port_level(inputs[min(place, len(inputs) - 1)], inputs))

    def output_at(self, port: str) -> QPointF:
        ports = self.face.ports or ("",)
        return self.pos() + QPointF(WIDTH, _port_level(port or ports[0], ports))

    def plus_at(self) -> QPointF | None:
        """The button that adds the next step, on a selected card that nothing reads yet."""
        face = self.face
        if not face.selected or not face.viewed or face.viewed in face.wired or face.type == "write":
            return None
        return self.output_at(face.viewed) + QPointF(_GAP + 10, 0)

    def paint(self, painter: QPainter, option: QStyleOptionGraphicsItem, widget: QWidget | None = None) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        legible = option.levelOfDetailFromTransform(painter.worldTransform()) > _LEGIBLE
        painter.setOpacity(0.35 if self.face.answer == "refuses" else 1)
        self._paint_body(painter)
        self._paint_ports(painter, legible)
        if self.face.bypassed:
            painter.setOpacity(painter.opacity() / 2)
        paint_step_icon(painter, self.face.type, QRectF(9, 9, 28, 28))
        paint_status(painter, "bypassed" if self.face.bypassed else self.face.status, QRectF(WIDTH - 21, 8, 14, 14))
        if legible:
            self._paint_words(painter)

    def _paint_body(self, painter: QPainter) -> None:
        face, colors = self.face, theme.colors()
        lit = face.selected or face.answer == "accepts"
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(theme.faded(colors.accent, 0.18) if lit else QColor(0, 0, 0, 14))
        spread = (-4, -4, 4, 4) if lit else (-1, 0, 1, 2.5)
        painter.drawRoundedRect(self.body.adjusted(*spread), 12, 12)
        edge = colors.accent if lit else colors.bad if face.status == "problem" else colors.outline
        painter.setPen(QPen(edge, 1.5 if lit else 1, Qt.PenStyle.DashLine if face.bypassed else Qt.PenStyle.SolidLine))
        painter.setBrush(colors.canvas if face.bypassed else colors.surface)
        painter.drawRoundedRect(self.body, 9, 9)
        if face.status == "working" and face.share:
            painter.fillRect(QRectF(9, self.body.bottom() - 3, (WIDTH - 18) * face.share, 2), colors.accent)

    def _paint_words(self, painter: QPainter) -> None:
        face, colors = self.face, theme.colors()
        self._paint_heading(painter)
        urgent = face.status in ("problem", "unfinished", "working") and face.remark
        ink = {"problem": colors.bad, "unfinished": colors.muted}.get(face.status, colors.text)
        font = theme.font(12)
        for line, text in enumerate(_two_lines(face.remark if urgent else face.caption, font, WIDTH - 17)):
            _write(painter, text, QRectF(10, 43 + 15 * line, WIDTH - 16, 16), font, ink)

    def _paint_heading(self, painter: QPainter) -> None:
        """The name over the title. A step that is still called by its title says so once."""
        face, colors, font = self.face, theme.colors(), theme.font(13, bold=True)
        upper, lower = QRectF(44, 7, WIDTH - 68, 17), QRectF(44, 22, WIDTH - 48, 16)
        if unnumbered(face.name) != face.title:
            _write(painter, face.name, upper, font, colors.text)
            _write(painter, face.title, lower, theme.font(11), colors.muted)
            return
        first, second = _two_lines(face.name, font, upper.width())
        _write(painter, first, upper.translated(0, 0 if second else 7), font, colors.text)
        _write(painter, second, lower, font, colors.text)

    def _paint_ports(self, painter: QPainter, legible: bool) -> None:
        face, colors, font = self.face, theme.colors(), theme.font(11)
        titles = map(port_title, labelled(face.inputs))
        taken = min(max(map(QFontMetricsF(font).horizontalAdvance, titles), default=0) + 1, WIDTH / 2)
        for place, label in enumerate(face.inputs):
            at = self.input_at(place) - self.pos()
            _paint_port(painter, at, colors.accent if face.answer == "accepts" else colors.faint, filled=False)
            if legible and len(face.inputs) > 1:
                _write(painter, port_title(label), QRectF(11, at.y() - 8, taken, 16), font, colors.muted)
        for port, rows in zip(face.ports, (*face.rows, *[None] * len(face.ports)), strict=False):
            at = self.output_at(port) - self.pos()
            viewed = port == face.viewed
            if plus := viewed and self.plus_at():
                _paint_plus(painter, at, plus - self.pos())
            _paint_port(painter, at, colors.accent if viewed else colors.faint, filled=viewed or port in face.wired)
            if legible and port in labelled(face.ports):
                box = QRectF(taken + 16, at.y() - 8, WIDTH - taken - 26, 16)
                _write(painter, port_title(port), box, font, colors.accent if viewed else colors.muted, right=True)
            if legible and rows is not None:
                _paint_count(painter, at, rows, viewed)


def _port_level(port: str, ports: tuple[str, ...]) -> float:
    lines = labelled(ports)
    return HEIGHT - 5 + PORT_LINE * (lines.index(port) + 0.5) if port in lines else HEIGHT / 2


def _paint_port(painter: QPainter, at: QPointF, color: QColor, filled: bool) -> None:
    painter.setPen(QPen(color, 1.5))
    painter.setBrush(color if filled else theme.colors().surface)
    painter.drawEllipse(at, 4.5, 4.5)


def _paint_plus(painter: QPainter, port: QPointF, at: QPointF) -> None:
    colors = theme.colors()
    painter.setPen(QPen(colors.accent, 1.2, Qt.PenStyle.DotLine))
    painter.drawLine(port, at)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(colors.accent)
    painter.drawEllipse(at, 10, 10)
    paint_icon(painter, "add", QRectF(at.x() - 8, at.y() - 8, 16, 16), colors.on_accent)


def _paint_count(painter: QPainter, port: QPointF, rows: int, viewed: bool) -> None:
    """On the wires where they leave the port, so that it is said once however many there are."""
    colors, font = theme.colors(), theme.font(11, bold=True)
    text = _short_count(rows)
    width = max(QFontMetricsF(font).horizontalAdvance(text) + 8, 20)
    box = QRectF(port.x() + (_GAP - width) / 2, port.y() - 8, width, 16)
    painter.setPen(QPen(colors.accent if viewed else colors.outline, 1))
    painter.setBrush(colors.surface)
    painter.drawRoundedRect(box, 8, 8)
    painter.setFont(font)
    painter.setPen(colors.accent if viewed else colors.muted)
    painter.drawText(box, Qt.AlignmentFlag.AlignCenter, text)


def _short_count(rows: int) -> str:
    if rows < 100_000:
        return f"{rows:,}"
    return f"{rows / 1e3:.0f}k" if rows < 999_500 else f"{rows / 1e6:.{3 if rows < 999_500_000 else 6}g}M"


def _write(painter: QPainter, text: str, box: QRectF, font: QFont, ink: QColor, right: bool = False) -> None:
    painter.setFont(font)
    painter.setPen(ink)
    short = QFontMetricsF(font).elidedText(text, Qt.TextElideMode.ElideRight, box.width())
    painter.drawText(box, _MIDDLE | (Qt.AlignmentFlag.AlignRight if right else Qt.AlignmentFlag.AlignLeft), short)


def _two_lines(text: str, font: QFont, width: float) -> tuple[str, str]:
    text = " ".join(text[:200].split())
    lines = QTextLayout(text, font)
    wrapping = QTextOption()
    wrapping.setWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
    lines.setTextOption(wrapping)
    lines.beginLayout()
    first = lines.createLine()
    first.setLineWidth(width)
    end = first.textLength()
    lines.endLayout()
    return text[:end].rstrip(), text[end:]
