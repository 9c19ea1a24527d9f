"""The grid's column headers: a name, what the column holds, how much of it is valid, and how it is spread."""

from PySide6.QtCore import QEvent, QRect, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QFont, QHelpEvent, QPainter
from PySide6.QtWidgets import QHeaderView, QToolTip

from app.studio import theme
from app.studio.forms.spec import in_words
from app.studio.grid.cells import PADDING
from app.studio.grid.model import GridModel
from app.studio.icons import paint_icon
from app.studio.widgets import tip
from plans.preview.summaries import Summary
from plans.preview.views import View

_PLAIN_HEIGHT, _FULL_HEIGHT = 28, 68
_LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter


def content_in_words(summary: Summary) -> str:
    return summary.kind.capitalize() if summary.content == "text" else in_words(summary.content)


class Header(QHeaderView):
    def __init__(self, model: GridModel, detailed: bool) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        self._model, self._detailed = model, detailed
        self.view = View()
        self.setSectionsClickable(True)
        self.setMinimumSectionSize(48)

    def sizeHint(self) -> QSize:
        return QSize(0, _FULL_HEIGHT if self._detailed else _PLAIN_HEIGHT)

    def mark(self, name: str) -> tuple[str, QColor]:
        """What the step did to the column."""
        sheet, colors = self._model.sheet, theme.colors()
        if name in sheet.changes:
            return f"{sheet.changes[name]:,} changed", colors.warning
        return "New" * (name in sheet.new_columns), colors.good

    def described(self, name: str) -> str:
        lines = [name, self.mark(name)[0]]
        if summary := self._model.summaries.get(name):
            counts = {"valid": summary.rows - summary.blank - summary.invalid}
            counts |= {"invalid": summary.invalid, "blank": summary.blank, "different": summary.distinct}
            sampled = f"In a sample of {summary.rows:,} rows: " * (summary.rows < self._model.sheet.frame.height)
            lines += [content_in_words(summary), sampled + ", ".join(f"{n:,} {word}" for word, n in counts.items())]
            if summary.span:
                lines.append("From {} to {}".format(*summary.span))
            lines += [f"{count:,} × {value[:50]}" for value, count in summary.common if count > 1]
        return "\n".join(filter(None, lines))

    def viewportEvent(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and (section := self.logicalIndexAt(event.pos())) >= 0:
            QToolTip.showText(event.globalPos(), tip(self.described(self._model.sheet.columns[section])), self)
            return True
        return super().viewportEvent(event)

    def paintSection(self, painter: QPainter, box: QRect, section: int) -> None:
        colors, name = theme.colors(), self._model.sheet.columns[section]
        mark, ink = self.mark(name)
        painter.fillRect(box, colors.window)
        painter.fillRect(box.right(), box.top(), 1, box.height(), colors.border)
        painter.fillRect(box.left(), box.bottom(), box.width(), 1, colors.border)
        if mark:
            painter.fillRect(box.left(), box.top(), box.width() - 1, 2, ink)
        line = QRect(box.left() + PADDING, box.top() + 5, box.width() - 2 * PADDING, 18)
        view, title = self.view, line.adjusted(0, 0, 4, 0)
        signs = [("down" if view.descending else "up", colors.accent)] * (view.sort == name)
        signs += [("filter", colors.accent)] * any(condition.column == name for condition in view.conditions)
        for sign, color in signs or [("chevron-down", colors.faint)]:
            title.setRight(title.right() - 14)
            paint_icon(painter, sign, QRectF(title.right() + 2, title.top() + 3, 12, 12), color)
        _write(painter, title, name, theme.font(13, bold=True), colors.text)
        if not self._detailed:
            return
        summary, second = self._model.summaries.get(name), line.translated(0, 16)
        if mark:
            painter.setFont(theme.font(11, bold=True))
            painter.setPen(ink)
            painter.drawText(second, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter, mark)
            second.setRight(second.right() - painter.fontMetrics().horizontalAdvance(mark) - 6)
        bar = QRectF(line.left(), box.bottom() - 8, line.width(), 4)
        painter.fillRect(bar, colors.outline if summary else colors.border)
        if summary and summary.rows:
            _write(painter, second, content_in_words(summary), theme.font(11), colors.muted)
            _paint_quality(painter, bar, summary)
            _paint_spread(painter, QRectF(bar.left(), bar.top() - 18, bar.width(), 16), summary)


def _write(painter: QPainter, box: QRect, text: str, font: QFont, ink: QColor) -> None:
    painter.setFont(font)
    painter.setPen(ink)
    text = painter.fontMetrics().elidedText(text.replace("\n", " "), Qt.TextElideMode.ElideRight, box.width())
    painter.drawText(box, _LEFT, text)


def _paint_quality(painter: QPainter, bar: QRectF, summary: Summary) -> None:
    """Valid, invalid, blank. A single bad value is still wide enough to see."""
    blank, invalid = (n and max(bar.width() * n / summary.rows, 3) for n in (summary.blank, summary.invalid))
    valid = max(bar.width() - blank - invalid, 0)
    painter.fillRect(QRectF(bar.left(), bar.top(), valid, bar.height()), theme.colors().good)
    painter.fillRect(QRectF(bar.left() + valid, bar.top(), invalid, bar.height()), theme.colors().bad)


def _paint_spread(painter: QPainter, box: QRectF, summary: Summary) -> None:
    highest = max(summary.bars, default=0)
    if highest <= 1 and not summary.span:
        _write(painter, box.toRect(), "All different" if highest else "All blank", theme.font(11), theme.colors().faint)
        return
    width = min(box.width() / len(summary.bars), 22)
    for place, count in enumerate(summary.bars):
        height = count and max(round(box.height() * count / highest), 1)
        column = QRectF(round(box.left() + place * width), box.bottom() - height, max(int(width) - 1, 1), height)
        painter.fillRect(column, theme.faded(theme.colors().accent, 0.45))
