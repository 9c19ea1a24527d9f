"""What floats over the canvas: the zoom buttons, and a passing message."""

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QAccessible, QAccessibleAnnouncementEvent
from PySide6.QtWidgets import QFrame, QLabel, QToolButton

from app.studio.canvas.zooming import ZoomingView
from app.studio.widgets import Act, row, styled, tool_button

_INSET = 8
_MILLISECONDS_TO_READ = 5000


class ZoomBar(QFrame):
    def __init__(self, view: ZoomingView, arrange: Act) -> None:
        super().__init__(view)
        self._view = view
        self._percent = QToolButton()
        self._percent.setToolTip("Actual size")
        self._percent.setAccessibleName("Actual size")
        self._percent.setMinimumWidth(46)
        self._percent.clicked.connect(lambda: view.zoom_to(1))
        buttons = (
            tool_button("remove", "Zoom out", view.zoom_out),
            self._percent,
            tool_button("add", "Zoom in", view.zoom_in),
            tool_button("fit", "Fit the plan", view.fit),
            tool_button("arrange", "Arrange the steps", arrange),
        )
        for each in buttons:
            each.setFocusPolicy(Qt.FocusPolicy.NoFocus)  # the View menu has them all
        styled(self, "card").setLayout(row(*buttons, margin=1, spacing=0))
        view.zoomed.connect(self._follow)
        view.resized.connect(self._follow)

    def _follow(self) -> None:
        self._percent.setText(f"{self._view.zoom:.0%}")
        self.adjustSize()
        self.move(self._view.width() - self.width() - _INSET, self._view.height() - self.height() - _INSET)


class Toast(QLabel):
    def __init__(self, view: ZoomingView) -> None:
        super().__init__(view, textFormat=Qt.TextFormat.PlainText)
        self._view = view
        self._timer = QTimer(self, singleShot=True, interval=_MILLISECONDS_TO_READ)
        self._timer.timeout.connect(self.hide)
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        styled(self, "toast").hide()
        view.resized.connect(self._place)

    def say(self, text: str) -> None:
        if text == self.text() and self.isVisible():
            self._timer.start()
            return
        self.setText(text)
        self._place()
        self.setVisible(bool(text))
        self._timer.start()
        if text:
            QAccessible.updateAccessibility(QAccessibleAnnouncementEvent(self, text))

    def _place(self) -> None:
        self.setWordWrap(False)
        width = min(self.sizeHint().width(), max(self._view.width() - 200, 200))
        self.setWordWrap(width < self.sizeHint().width())
        self.resize(width, self.heightForWidth(width) if self.wordWrap() else self.sizeHint().height())
        self.move(_INSET, self._view.height() - self.height() - _INSET)
