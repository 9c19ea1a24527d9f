"""Column pickers."""

from collections.abc import Callable, Sequence
from typing import Any

from PySide6.QtCore import QEvent, QObject, QSignalBlocker, QSize, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import (
    QLineEdit,
    QListWidget,
    QListWidgetItem,
    QMenu,
    QWidget,
    QWidgetAction,
)

from app.studio import theme
from app.studio.forms.editor import ComboBox, Editor
from app.studio.forms.host import Host, Place
from app.studio.forms.ordering import ROW_HEIGHT, OrderedList
from app.studio.forms.spec import Spec
from app.studio.widgets import button, column, frame, label, row, styled
from transforms.headings import MissingColumn, find_column


def is_missing(host: Host, name: str, known: Sequence[str] | None) -> bool:
    try:
        return bool(name) and known is not None and not find_column(host.filled_in(name), known)
    except MissingColumn:
        return True


class ColumnEditor(Editor):
    def __init__(self, spec: Spec, place: Place) -> None:
        super().__init__(spec, place)
        self.box = ComboBox()
        self.box.setPlaceholderText("Choose…" if place.depth > 2 else "Choose a column")
        self.box.activated.connect(self._chosen)
        self.box.editTextChanged.connect(lambda text: self.commit(text or None, gradual=True))
        self.control(self.box)
        self.setLayout(row(self.box))
        self._known: list[str] | None = None
        self._values: list[str | None] = []

    def present(self, value: Any) -> None:
        self._known = self._columns()
        name = str(value or "")
        self._values = [*([] if self.spec.required else [None]), *(self._known or [])]
        if name and name not in self._values:
            self._values.append(name)
        with QSignalBlocker(self.box):
            self.box.clear()
            self.box.setEditable(self._known is None)  # with no columns to offer, the name can be typed
            self.box.addItems([each or self.spec.extra.get("placeholder", "None") for each in self._values])
            self.box.setCurrentIndex(self._values.index(name or None) if (name or None) in self._values else -1)
            if line := self.box.lineEdit():
                line.setText(name)
                line.setPlaceholderText("A column's name")
        styled(self.box, "bad" if is_missing(self.host, name, self._known) else "")

    def refresh(self) -> None:
        if self._columns() != self._known:
            self.load(self.value)

    def _columns(self) -> list[str] | None:
        return self.host.columns(self.spec.column.input if self.spec.column else 0)

    def _chosen(self, index: int) -> None:
        if index < len(self._values):
            styled(self.box, "bad" if is_missing(self.host, self._values[index] or "", self._known) else "")
            self.commit(self._values[index])


class Picker(QMenu):
    """Ticks names in a list that typing narrows. Enter ticks the first, or adds a name where none are known."""

    def __init__(
        self,
        anchor: QWidget,
        known: Sequence[str] | None,
        chosen: Sequence[str],
        changed: Callable[[list[str]], None],
        open_ended: bool = False,
    ) -> None:
        super().__init__(anchor)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._chosen, self._changed, self._open_ended = list(chosen), changed, open_ended or known is None
        self._offers = bool(known)
        self.search = QLineEdit(placeholderText="Type a name, then Enter" if self._open_ended else "Search")
        self.search.setAccessibleName("Search")
        self.search.textChanged.connect(self._narrow)
        self.search.installEventFilter(self)
        self.list = styled(QListWidget(), "flat")
        self.list.setAccessibleName("Choices")
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.installEventFilter(self)
        self.list.itemClicked.connect(self._toggle)
        for name in dict.fromkeys([*(known or ()), *chosen]):
            self._add(name)
        self.list.setFixedSize(250, ROW_HEIGHT * min(max(self.list.count(), 3), 12) + 4)
        both = row(button("All", lambda: self._tick(True), "link"), button("None", lambda: self._tick(False), "link"))
        action = QWidgetAction(self)
        action.setDefaultWidget(
            frame(column(self.search, self.list, row(both, None, button("Done", self.close)), margin=4))
        )
        self.addAction(action)
        self.popup(anchor.mapToGlobal(anchor.rect().bottomLeft()))
        self.search.setFocus()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not isinstance(event, QKeyEvent) or event.type() != QEvent.Type.KeyPress:
            return False
        enter, shown = event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter), self._shown()
        if watched is self.list and (enter or event.key() == Qt.Key.Key_Space) and self.list.currentItem():
            self._toggle(self.list.currentItem())
        elif watched is self.search and event.key() == Qt.Key.Key_Down and shown:
            self.list.setCurrentItem(shown[0])
            self.list.setFocus()
        elif watched is self.search and enter:
            self._enter(self.search.text(), shown)
        else:
            return False
        return True

    def _enter(self, typed: str, shown: list[QListWidgetItem]) -> None:
        exact = [item for item in shown if item.text().casefold() == typed.casefold()]
        if not typed:
            self.close()
        elif self._open_ended and not exact and not (shown and self._offers):
            self._toggle(self._add(typed))
        elif shown:
            self._toggle((exact or shown)[0])
        self.search.clear()

    def _add(self, name: str) -> QListWidgetItem:
        item = QListWidgetItem(name, self.list)
        item.setFlags(Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable)  # a click anywhere on it ticks it
        item.setSizeHint(QSize(0, ROW_HEIGHT))
        item.setCheckState(Qt.CheckState.Checked if name in self._chosen else Qt.CheckState.Unchecked)
        return item

    def _items(self) -> list[QListWidgetItem]:
        return [self.list.item(place) for place in range(self.list.count())]

    def _shown(self) -> list[QListWidgetItem]:
        return [item for item in self._items() if not item.isHidden()]

    def _narrow(self, text: str) -> None:
        for item in self._items():
            item.setHidden(text.casefold() not in item.text().casefold())

    def _toggle(self, item: QListWidgetItem) -> None:
        self._tick(item.text() not in self._chosen, [item])

    def _tick(self, on: bool, items: list[QListWidgetItem] | None = None) -> None:
        chosen = dict.fromkeys(self._chosen)
        for item in items or self._shown():
            item.setCheckState(Qt.CheckState.Checked if on else Qt.CheckState.Unchecked)
            if on:
                chosen[item.text()] = None
            else:
                chosen.pop(item.text(), None)
        self._chosen = list(chosen)
        self._changed(list(chosen))


class ColumnsEditor(Editor):
    """The chosen columns, in their order."""

    def __init__(self, spec: Spec, place: Place) -> None:
        super().__init__(spec, place)
        self.list = OrderedList(spec.title, removable=True)
        self.list.reordered.connect(lambda: self.commit(self.list.names()))
        self.choose = button("Choose columns", self._pick, "link", "add")
        self.choose.setAccessibleName(f"Choose columns for {spec.title}")
        self.setFocusProxy(self.choose)
        self._meaning = label(spec.extra.get("placeholder", ""), "help")
        self.setLayout(column(self.list, row(self.choose, None, self._meaning), spacing=2))
        self._known: list[str] | None = None

    def present(self, value: Any) -> None:
        self._known = self._columns()
        self.list.show_names(map(str, value if isinstance(value, list) else [value] if value else []))
        self._meaning.setVisible(not value)
        for item in self.list.entries():
            if is_missing(self.host, item.text(), self._known):
                item.setForeground(theme.colors().bad)

    def refresh(self) -> None:
        if self._columns() != self._known:
            self.load(self.value)

    def _columns(self) -> list[str] | None:
        return self.host.columns(self.spec.key.column.input if self.spec.key.column else 0)

    def _pick(self) -> None:
        Picker(self.choose, self._columns(), self.list.names(), self._set)

    def _set(self, names: list[str]) -> None:
        self.present(names)
        self.commit(names)
