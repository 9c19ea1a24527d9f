"""A bar of commands, each with its key written beside it."""

from collections.abc import Callable

from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QKeySequence, QPainter, QPaintEvent, QShortcut
from PySide6.QtWidgets import QPushButton, QStyle, QStyleOptionButton, QWidget

from app.studio import theme
from app.studio.widgets import Act, styled, tip

_CAP, _GAP = 17, 7


class Command(QPushButton):
    """A button that shows its key. The key works all over the window."""

    def __init__(self, window: QWidget, text: str, key: str, about: str, act: Act, when: Callable[[], object]) -> None:
        super().__init__(text, window)
        self._key, self.when = key, when
        self.setToolTip(tip(f"{about} ({key})"))
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.clicked.connect(lambda: act())
        shortcut = QShortcut(QKeySequence(key), window, self.click)
        shortcut.setAutoRepeat(False)

    def primary(self) -> "Command":
        return styled(self, "primary")

    def sizeHint(self) -> QSize:
        return super().sizeHint() + QSize(self._cap_width() + _GAP - 6, 0)

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint()

    def paintEvent(self, event: QPaintEvent) -> None:
        scheme, option = theme.colors(), QStyleOptionButton()
        self.initStyleOption(option)
        primary = self.property("role") == "primary"
        ink = scheme.faint if not self.isEnabled() else scheme.on_accent if primary else scheme.text
        cap = QRectF(self.width() - self._cap_width() - 8, (self.height() - _CAP) / 2, self._cap_width(), _CAP)
        with QPainter(self) as painter:
            self.style().drawControl(QStyle.ControlElement.CE_PushButtonBevel, option, painter, self)
            painter.setPen(ink)
            painter.drawText(QRectF(4, 0, cap.left() - 4, self.height()), Qt.AlignmentFlag.AlignCenter, self.text())
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(theme.faded(ink, 0.2 if primary else 0.09))
            painter.drawRoundedRect(cap, 4, 4)
            painter.setPen(theme.faded(ink, 0.8))
            painter.setFont(theme.font(11))
            painter.drawText(cap, Qt.AlignmentFlag.AlignCenter, self._key)

    def _cap_width(self) -> int:
        return _CAP + 6 * (len(self._key) - 1)
