"""Why two rows are together, or why not: in words, and field by field."""

from collections.abc import Sequence
from itertools import groupby, pairwise

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QFrame, QWidget

from app.studio import theme
from app.studio.icons import paint_icon
from app.studio.widgets import clear, column, label, row, scrolling, styled
from plans.review.cases import Why
from transforms.matching.links import Comparison
from transforms.matching.resolution import DECISION
from transforms.profiling.wording import percent

_LINE, _FIGURE, _MOST_HOPS = 22, 36, 12
_LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
_HINT = "Select any two rows to see why they are together, or why not."


class Evidence(QWidget):
    """A line for each field: its two values, the finding, and its weight as a bar where it has one."""

    def __init__(self, why: Why) -> None:
        super().__init__()
        self.setAccessibleName("Evidence")
        self.setAccessibleDescription("; ".join(f"{each.field}: {each.verdict}" for each in why.comparisons))
        self.comparisons, self._names = why.comparisons, why.names
        self._weights = [each.weight for each in why.comparisons if each.weight is not None]
        self._lines: list[str | Comparison] = []
        for rule, lines in groupby(why.comparisons, lambda each: each.rule):
            own = list(lines)
            silent = [each for each in own if each.holds is None and not each.weight]
            self._lines += [rule, *(each for each in own if each not in silent)]
            if silent:
                self._lines.append(
                    Comparison(rule, "No evidence", None, None, ", ".join(each.field for each in silent))
                )
        self.setFixedHeight(_LINE * len(self._lines))
        self.setMinimumWidth(420)

    def paintEvent(self, event: QPaintEvent) -> None:
        scheme, shares = theme.colors(), (0, 0.19, 0.41, 0.63, 0.78, 1) if self._weights else (0, 0.22, 0.46, 0.7, 1, 1)
        edges = [share * self.width() for share in shares]
        with QPainter(self) as painter:
            for number, line in enumerate(self._lines):
                boxes = [QRectF(left, number * _LINE, right - left - 8, _LINE) for left, right in pairwise(edges)]
                if isinstance(line, str):
                    painter.setFont(theme.font(12, bold=True))
                    weighed = "Weight" * bool(self._weights)
                    headings = (line[:1].upper() + line[1:], *self._names, "Finding", weighed) if not number else [line]
                    boxes[0].setWidth(boxes[0].width() if not number else self.width())
                    _write(painter, boxes, headings, [scheme.muted] * 5)
                    painter.fillRect(QRectF(0, boxes[0].bottom() - 1, self.width(), 1), scheme.border)
                    continue
                painter.setFont(self.font())
                if line.holds is not None:
                    sign, ink = ("check", scheme.good) if line.holds else ("close", scheme.bad)
                    paint_icon(painter, sign, QRectF(0, boxes[0].center().y() - 7, 14, 14), ink)
                boxes[0].setLeft(20)
                if line.left is None and line.right is None and line.holds is None:
                    boxes[3].setLeft(boxes[1].left())  # it sums up, in words that need the room
                texts = line.field, line.left or "", line.right or "", line.verdict
                _write(painter, boxes, texts, [scheme.text] * 3 + [scheme.muted])
                if line.weight:
                    self._paint_weight(painter, boxes[4], line.weight)

    def _paint_weight(self, painter: QPainter, box: QRectF, weight: float) -> None:
        scheme, low, high = theme.colors(), min(0, *self._weights), max(0, *self._weights)
        scale = (box.width() - _FIGURE) / (high - low)
        zero = box.left() - low * scale
        painter.fillRect(QRectF(zero, box.top(), 1, _LINE), scheme.outline)
        bar = QRectF(zero + (weight > 0), box.center().y() - 4, weight * scale, 8).normalized()
        painter.fillRect(bar, scheme.good if weight > 0 else scheme.bad)
        painter.setFont(theme.font(11))
        painter.drawText(box.adjusted(0, 0, 8, 0), _RIGHT, f"{weight:+.1f}".replace("-", "−"))


class WhyPane(QFrame):
    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Why")
        self._words, self._chart = column(spacing=6), column()
        words = QWidget()
        words.setLayout(column(self._words, None))
        words.setFixedWidth(230)
        inside = row(words, column(self._chart, None), margin=12, spacing=16)
        inside.setStretch(1, 1)
        self.setLayout(column(scrolling(inside)))
        styled(self, "footer")

    def show_why(self, why: Why | None) -> None:
        clear(self._words)
        clear(self._chart)
        if not why:
            self._words.addWidget(label(_HINT, "muted", wrap=True))
            return
        headline = "{} and {} are ".format(*why.names) + ("together" if why.together else "apart")
        lines = [label(headline, "heading", wrap=True), *(label(reason, wrap=True) for reason in why.reasons)]
        if why.path:
            lines.append(label("Linked by" if why.together else "The link that was cut", "section"))
            lines[-1].setContentsMargins(0, 6, 0, 0)
        for left, right, rule, score in why.path[:_MOST_HOPS]:
            how = "a decision" if rule == DECISION else f"{rule}, {percent(score)}"
            lines.append(label(f"{left} → {right}:  {how}", wrap=True))
        if len(why.path) > _MOST_HOPS:
            lines.append(label(f"and {len(why.path) - _MOST_HOPS:,} more links", "muted"))
        for line in lines:
            self._words.addWidget(line)
        self._chart.addWidget(Evidence(why))


def _write(painter: QPainter, boxes: Sequence[QRectF], texts: Sequence[str], inks: Sequence[QColor]) -> None:
    for box, text, ink in zip(boxes, texts, inks, strict=False):
        painter.setPen(ink)
        shown = painter.fontMetrics().elidedText(
            " ".join(text[:200].split()), Qt.TextElideMode.ElideRight, int(box.width())
        )
        painter.drawText(box, _LEFT, shown)
