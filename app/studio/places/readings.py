"""How each column is read: as text, numbers or dates."""

from collections.abc import Mapping
from functools import partial
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QHeaderView, QMenu, QTreeWidget, QTreeWidgetItem, QWidget

from app.studio import theme
from app.studio.forms.host import Host
from app.studio.grid.readings import WAYS
from app.studio.icons import icon
from app.studio.widgets import column, label, styled
from plans.model import Wire

_DOUBTS = {"date": "Day or month first?", "number": "Which decimal mark?"}
_MOST_LISTED, _ROWS_IN_VIEW = 300, 8


class Readings(QWidget):
    def __init__(self, host: Host) -> None:
        super().__init__()
        self._host = host
        self._shown: object = None
        self.columns = QTreeWidget(columnCount=2)
        self.columns.setRootIsDecorated(False)
        self.columns.setUniformRowHeights(True)
        self.columns.setHeaderHidden(True)
        styled(self.columns, "field").setAccessibleName("Columns")
        self.columns.header().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.columns.itemClicked.connect(self._offer)
        self.columns.itemActivated.connect(self._offer)
        about = label("Click one to pin how it is read. Its values stay as they are.", "help", wrap=True)
        self.setLayout(column(label("Columns", "heading"), about, self.columns, spacing=4))

    @property
    def _pinned(self) -> Mapping[str, Any]:
        pinned = self._host.settings.get("readings")
        return pinned if isinstance(pinned, Mapping) else {}

    def refresh(self) -> None:
        host, report = self._host, self._host.state.report
        found = report.found.get("settings", {}).get("readings", {}) if report else {}
        undecided = report.found.get("undecided", {}) if report else {}
        names = dict.fromkeys([*(host.session.columns(Wire(host.name)) or [])[:_MOST_LISTED], *self._pinned])
        if (shown := repr((names, self._pinned, found, undecided))) == self._shown:
            return
        self._shown, scrolled = shown, self.columns.verticalScrollBar().value()
        self.setVisible(bool(names))
        self.columns.clear()
        for name in names:
            pinned = _in_words(self._pinned.get(name))
            words = pinned or _in_words(found.get(name)) or _DOUBTS.get(undecided.get(name, ""), "Automatic")
            item = QTreeWidgetItem(self.columns, [name, words])
            if pinned or name in undecided:
                item.setIcon(1, icon("lock") if pinned else icon("warning", theme.colors().warning))
            else:
                item.setForeground(1, theme.colors().muted)
        self.columns.setFixedHeight(max(self.columns.sizeHintForRow(0), 1) * min(len(names), _ROWS_IN_VIEW) + 10)
        self.columns.verticalScrollBar().setValue(scrolled)

    def _offer(self, item: QTreeWidgetItem) -> None:
        if any(menu.isVisible() for menu in self.findChildren(QMenu)):  # some styles activate on a single click
            return
        name, menu = item.text(0), QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        for words, reading in {"Automatic": {}, **WAYS}.items():
            menu.addAction(words, partial(self._pin, name, reading))
        menu.popup(self.columns.viewport().mapToGlobal(self.columns.visualItemRect(item).bottomLeft()))

    def _pin(self, name: str, reading: Mapping[str, Any]) -> None:
        content = {key: value for key, value in self._pinned.get(name, {}).items() if key == "content"}
        readings = {**self._pinned, name: {**reading, **content}}
        self._host.change({"readings": {name: pinned for name, pinned in readings.items() if pinned} or None})


def _in_words(reading: object) -> str:
    if not isinstance(reading, Mapping):
        return ""
    for words, known in WAYS.items():
        if any(reading.get(key) == value for key, value in known.items() if key != "kind" or len(known) == 1):
            return words
    return str(reading.get("kind", "")).title()
