"""Finding a step to add: the palette beside the canvas, and the picker that pops up on it."""

from collections.abc import Callable
from difflib import get_close_matches

from PySide6.QtCore import QPoint, QSize, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent
from PySide6.QtWidgets import QApplication, QFrame, QLineEdit, QListWidget, QListWidgetItem, QWidget

from app.studio import theme
from app.studio.icons import icon, step_icon
from app.studio.widgets import column, label, styled, tip
from plans.shape import summary
from transforms.catalog import GROUPS, step_class, step_groups

_TYPE = Qt.ItemDataRole.UserRole
# Within their groups these come first, in the order in which plans tend to use them.
_LEADING = ("read", "write", "standardize", "cleanse", "parse", "matchcode", "cluster", "survive", "columns", "filter")


def in_palette_order() -> list[str]:
    groups, rank = list(GROUPS), {step_type: place for place, step_type in enumerate(_LEADING)}
    return sorted(step_groups(), key=lambda kind: (groups.index(step_groups()[kind]), rank.get(kind, len(rank))))


def matching(query: str) -> list[str]:
    """Best first: by title, then by the names that other tools use, then by what a step does. Typos are forgiven."""
    words = query.casefold().split()

    def distance(step_type: str) -> int | None:
        kind = step_class(step_type)
        title = kind.title.casefold()
        if " ".join(words) in (title, step_type):
            return 0
        if title.startswith(" ".join(words)):
            return 1
        text = ""
        for place, more in enumerate((title, f"{step_type} {kind.keywords}", summary(step_type)), 2):
            text += f" {more.casefold()}"
            if all(f" {word}" in text for word in words):
                return place
        return 5 if all(get_close_matches(word, text.split(), 1, 0.8) for word in words) else None

    found = {kind: far for kind in in_palette_order() if (far := distance(kind)) is not None}
    spelt_right = [kind for kind in found if found[kind] < 5]
    return sorted(spelt_right or found, key=found.__getitem__)


class StepList(QListWidget):
    chosen = Signal(str)

    def __init__(self, wired: bool) -> None:
        super().__init__()
        self.setAccessibleName("Steps")
        self.setIconSize(QSize(18, 18))
        styled(self, "sidebar")
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setVerticalScrollMode(QListWidget.ScrollMode.ScrollPerPixel)
        self._wired = wired
        self.search("")

    def search(self, query: str) -> None:
        self.clear()
        searching, group = bool(query.strip()), ""
        for step_type in matching(query) if searching else in_palette_order():
            if self._wired and not step_class(step_type).inputs:
                continue
            if not searching and step_groups()[step_type] != group:
                group = step_groups()[step_type]
                self._add_heading(GROUPS[group])
            item = QListWidgetItem(step_icon(step_type), step_class(step_type).title, self)
            item.setData(_TYPE, step_type)
            item.setData(Qt.ItemDataRole.AccessibleDescriptionRole, summary(step_type))
            item.setToolTip(tip(summary(step_type)))
        if not self.count():
            self._add_heading("No step matches")
        elif searching:
            self.setCurrentRow(0)

    def current_type(self) -> str:
        return str(item.data(_TYPE) or "") if (item := self.currentItem()) else ""

    def choose(self) -> None:
        if step_type := self.current_type():
            self.chosen.emit(step_type)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.choose()
        else:
            super().keyPressEvent(event)

    def _add_heading(self, text: str) -> None:
        item = QListWidgetItem(text, self)
        item.setFlags(Qt.ItemFlag.NoItemFlags)
        item.setFont(theme.font(11, bold=True))
        item.setTextAlignment(Qt.AlignmentFlag.AlignBottom)
        item.setSizeHint(QSize(0, 20 if self.count() == 1 else 26))


class _Search(QLineEdit):
    """The arrows and Enter work the list, while typing goes on here."""

    def __init__(self, steps: StepList) -> None:
        super().__init__(placeholderText="Search steps")
        self.setAccessibleName("Search steps")
        self.addAction(icon("search"), QLineEdit.ActionPosition.LeadingPosition)
        self._steps = steps
        self.textChanged.connect(steps.search)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Up, Qt.Key.Key_Down, Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._steps.keyPressEvent(event)
        else:
            if event.key() == Qt.Key.Key_Escape:
                self.clear()
            super().keyPressEvent(event)


class _DraggableSteps(StepList):
    """It keeps the mouse during a drag, so that the canvas can draw the real card under it."""

    carried = Signal(str, QPoint)
    dropped = Signal()

    def __init__(self) -> None:
        super().__init__(wired=False)
        self._held, self._pressed, self._carrying = "", QPoint(), False
        self.itemDoubleClicked.connect(self.choose)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        super().mousePressEvent(event)
        self._pressed, self._carrying = event.position().toPoint(), False
        item = self.itemAt(self._pressed)
        self._held = item.data(_TYPE) if item and event.button() == Qt.MouseButton.LeftButton else ""

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        moved = (event.position().toPoint() - self._pressed).manhattanLength()
        self._carrying |= moved >= QApplication.startDragDistance()
        if self._held and self._carrying:
            self.viewport().setCursor(Qt.CursorShape.ClosedHandCursor)
            self.carried.emit(self._held, event.globalPosition().toPoint())

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        self.viewport().unsetCursor()
        self._held = ""
        self.dropped.emit()


class Palette(QFrame):
    def __init__(self) -> None:
        super().__init__()
        self.setMinimumWidth(150)
        self.steps = _DraggableSteps()
        self.search = _Search(self.steps)
        self.setLayout(inside := column(self.search, self.steps, spacing=4))
        inside.setContentsMargins(8, 8, 4, 0)
        self.setFocusProxy(self.search)
        for done in (self.steps.chosen, self.steps.dropped):
            done.connect(self._start_again, Qt.ConnectionType.QueuedConnection)

    def _start_again(self) -> None:
        if not self.steps.hasFocus():
            self.search.clear()
            self.steps.clearSelection()


class StepPicker(QFrame):
    def __init__(self, parent: QWidget, add: Callable[[str], object], wired: bool = False) -> None:
        super().__init__(parent, Qt.WindowType.Popup)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.steps = StepList(wired)
        self.search = _Search(self.steps)
        self._about = label("", "help", wrap=True)
        self._about.setFixedHeight(48)
        self._about.setAlignment(Qt.AlignmentFlag.AlignTop)
        self._about.setIndent(4)
        styled(self, "popup").setLayout(column(self.search, self.steps, self._about, margin=8, spacing=6))
        self.setFixedSize(280, 380)
        self.steps.setMouseTracking(True)
        self.steps.itemEntered.connect(self.steps.setCurrentItem)
        self.steps.currentRowChanged.connect(self._describe)
        self.steps.itemClicked.connect(self.steps.choose)
        self.steps.chosen.connect(self.close)
        self.steps.chosen.connect(add)
        self.steps.setCurrentRow(1)

    def open_at(self, point: QPoint, typed: str = "") -> None:
        room = (QApplication.screenAt(point) or self.screen()).availableGeometry()
        self.move(min(point.x(), room.right() - self.width()), min(point.y(), room.bottom() - self.height()))
        self.show()
        self.search.setFocus()
        self.search.setText(typed)

    def _describe(self) -> None:
        step_type = self.steps.current_type()
        self._about.setText(summary(step_type) if step_type else "")
