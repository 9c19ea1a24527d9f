"""The small parts that every window is made of. None of them takes users' text for markup."""

import html
from collections.abc import Callable
from typing import Literal, TypeVar

from PySide6.QtCore import QEvent, QObject, QPoint, QSize, Qt, QTimer, SignalInstance
from PySide6.QtWidgets import (
    QBoxLayout,
    QCheckBox,
    QDialog,
    QFrame,
    QHBoxLayout,
    QLabel,
    QLayout,
    QLineEdit,
    QMessageBox,
    QPushButton,
    QScrollArea,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from app.studio import theme
from app.studio.icons import icon

Act = Callable[[], object]
Tone = Literal["info", "good", "warning", "bad"]
Part = QWidget | QLayout | None  # None stretches
AnyWidget = TypeVar("AnyWidget", bound=QWidget)
_FRAME = QSize(24, 48)  # room for what the system draws around a window


def styled(widget: AnyWidget, role: str) -> AnyWidget:
    """Gives it one of the roles in resources/style.qss."""
    widget.setProperty("role", role)
    if widget.testAttribute(Qt.WidgetAttribute.WA_WState_Polished):
        widget.style().unpolish(widget)
        widget.style().polish(widget)
    return widget


def named(widget: AnyWidget, name: str) -> AnyWidget:
    """For screen readers."""
    widget.setAccessibleName(name)
    return widget


def label(text: str = "", role: str = "", wrap: bool = False) -> QLabel:
    made = QLabel(text, textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)
    return styled(made, role)


def tip(text: str) -> str:
    """For `setToolTip`, which would take text for markup."""
    return f'<p style="white-space: pre-wrap">{html.escape(text)}</p>' if text else ""


def literal(text: str) -> str:
    """For buttons, menus and tabs, which would take & for a shortcut."""
    return text.replace("&", "&&")


class _Inker(QObject):
    """Keeps a primary button's icon in the colour of its text, which changes with the scheme."""

    def __init__(self, of: QPushButton, icon_name: str) -> None:
        super().__init__(of)
        self._icon_name = icon_name
        of.setIcon(icon(icon_name, theme.colors().on_accent))

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.StyleChange and isinstance(watched, QPushButton):
            watched.setIcon(icon(self._icon_name, theme.colors().on_accent))
        return False


def button(text: str, act: Act, role: str = "", icon_name: str = "") -> QPushButton:
    made = styled(QPushButton(literal(text), autoDefault=False), role)
    if icon_name and role == "primary":
        made.installEventFilter(_Inker(made, icon_name))
    elif icon_name:
        made.setIcon(icon(icon_name))
    made.clicked.connect(lambda: act())
    return made


def tick_box(text: str, ticked: bool) -> QCheckBox:
    made = QCheckBox(literal(text))
    made.setChecked(ticked)
    return made


def tool_button(icon_name: str, name: str, act: Act) -> QToolButton:
    """An icon alone. Its name is its tooltip, and what a screen reader says."""
    made = QToolButton()
    made.setIcon(icon(icon_name))
    made.setToolTip(tip(name))
    made.setAccessibleName(name)
    made.clicked.connect(lambda: act())
    return made


def row(*parts: Part, margin: int = 0, spacing: int = 8) -> QBoxLayout:
    return _filled(QHBoxLayout(), parts, margin, spacing)


def column(*parts: Part, margin: int = 0, spacing: int = 8) -> QBoxLayout:
    return _filled(QVBoxLayout(), parts, margin, spacing)


def frame(layout: QLayout, role: str = "") -> QFrame:
    made = styled(QFrame(), role)
    made.setLayout(layout)
    return made


def on_any(owner: QObject, act: Act, *signals: SignalInstance) -> None:
    """Acts once for a burst of signals, when the event loop is next idle."""
    timer = QTimer(owner, singleShot=True, interval=0)
    timer.timeout.connect(act)
    for signal in signals:
        signal.connect(timer.start)


def scrolling(layout: QLayout) -> QScrollArea:
    area = QScrollArea(widgetResizable=True)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    area.setWidget(inside := QWidget())
    inside.setLayout(layout)
    return area


def open_at_size(window: QWidget, width: int, height: int) -> None:
    """In the middle of the screen, and smaller where the screen is, so that its title bar can be reached."""
    room = window.screen().availableGeometry()
    window.resize(QSize(width, height).boundedTo(room.size() - _FRAME))
    window.move(room.center() - window.rect().center() - QPoint(0, _FRAME.height() // 3))


def clear(layout: QLayout) -> None:
    while item := layout.takeAt(0):
        if widget := item.widget():
            widget.hide()
            widget.deleteLater()
        elif inner := item.layout():
            clear(inner)


class Notice(QFrame):
    """A message in place, with a button for each way out. Hidden until it has something to say."""

    def __init__(self) -> None:
        super().__init__()
        self.message = label(wrap=True)
        self.message.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self._sign, self._buttons = QLabel(), row(spacing=6)
        line = row(self._sign, self.message, self._buttons)
        line.setContentsMargins(10, 6, 6, 6)
        line.setStretchFactor(self.message, 1)
        self.setLayout(line)
        self.hide()

    def say(self, text: str, tone: Tone = "info", *choices: tuple[str, Act], closable: bool = False) -> None:
        scheme = theme.colors()
        sign, color = {
            "info": ("info", scheme.accent),
            "good": ("check", scheme.good),
            "warning": ("warning", scheme.warning),
            "bad": ("error", scheme.bad),
        }[tone]
        self._sign.setPixmap(icon(sign, color).pixmap(16))
        self.message.setText(text)
        clear(self._buttons)
        for choice, act in choices:
            self._buttons.addWidget(button(choice, act))
        if closable:
            self._buttons.addWidget(tool_button("close", "Dismiss", self.hide))
        styled(self, f"notice-{tone}").setVisible(bool(text))


def ask(parent: QWidget | None, question: str, detail: str, *choices: str, cancel: str = "Cancel") -> str | None:
    """The choice that was clicked, the first being the default; None for Cancel."""
    box = _box(parent, question, detail)
    buttons = {box.addButton(literal(choice), QMessageBox.ButtonRole.AcceptRole): choice for choice in choices}
    box.addButton(QMessageBox.StandardButton.Cancel).setText(cancel)
    box.setDefaultButton(next(iter(buttons)))
    box.exec()
    box.deleteLater()
    return next((choice for made, choice in buttons.items() if made is box.clickedButton()), None)


def confirm(parent: QWidget | None, headline: str, detail: str, action: str, *fields: QWidget) -> bool:
    """A small form. The fields can still be read when it returns."""
    dialog = QDialog(parent)
    dialog.setWindowTitle("Onefold")
    dialog.setMinimumWidth(460)
    accept = button(action, dialog.accept, "primary")
    heading = column(label(headline, "title"), label(detail, "muted", wrap=True), spacing=4)
    buttons = row(None, button("Cancel", dialog.reject), accept)
    dialog.setLayout(column(heading, *fields, None, buttons, margin=20, spacing=12))
    accept.setDefault(True)
    fields[0].setFocus()
    accepted = bool(dialog.exec())
    dialog.deleteLater()
    return accepted


def ask_text(parent: QWidget | None, headline: str, detail: str, text: str, action: str) -> str:
    """Empty for Cancel."""
    field = QLineEdit(text)
    field.setAccessibleName(headline)
    field.selectAll()
    return field.text().strip() if confirm(parent, headline, detail, action, field) else ""


def tell(parent: QWidget | None, headline: str, detail: str) -> None:
    box = _box(parent, headline, detail)
    box.exec()
    box.deleteLater()


def _box(parent: QWidget | None, headline: str, detail: str) -> QMessageBox:
    box = QMessageBox(parent, textFormat=Qt.TextFormat.RichText)
    box.setWindowTitle("Onefold")
    box.setText(f'<p style="font-size: 15px; font-weight: 600">{html.escape(headline)}</p>{tip(detail)}')
    return box


def _filled(layout: QBoxLayout, parts: tuple[Part, ...], margin: int, spacing: int) -> QBoxLayout:
    layout.setContentsMargins(margin, margin, margin, margin)
    layout.setSpacing(spacing)
    for part in parts:
        if part is None:
            layout.addStretch(1)
        elif isinstance(part, QLayout):
            layout.addLayout(part)
        else:
            layout.addWidget(part)
    return layout
