"""Manage columns: one list of every column, to tick and to drag, with the chosen one's name, type and format."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QCheckBox, QFormLayout, QListWidgetItem

from app.studio import theme
from app.studio.forms.editor import editor_for
from app.studio.forms.host import Host, Place, StepPanel
from app.studio.forms.ordering import OrderedList
from app.studio.widgets import button, column, frame, label, row, tip, tool_button
from transforms.headings import MissingColumn, find_column

_DETAILS = {
    "rename": ("New name", "As it is"),
    "types": ("Type", "As it is"),
    "formats": ("Format", "0.00, DD/MM/YYYY"),
}


class Panel(StepPanel):
    handles = ("keep", "drop", "order", *_DETAILS)
    above = True

    def __init__(self, host: Host) -> None:
        super().__init__(host)
        self._shown: object = None
        self.list = OrderedList("Columns", most_rows=12)
        self.list.reordered.connect(self._store)
        self.list.itemChanged.connect(self._store)
        self.list.currentRowChanged.connect(self._show_details)
        self.only = QCheckBox("Leave out any other column")
        self.only.setToolTip(tip("Also those that the input gains later."))
        self.only.clicked.connect(self._store)
        self._unknown = label("The columns appear here once the step before has run.", "help", wrap=True)
        self._chosen, fields = label(role="heading", wrap=True), QFormLayout()
        self.details = {}
        for key, (title, placeholder) in _DETAILS.items():
            whole = host.spec.fields[key]
            extra = {**whole.value.extra, "placeholder": placeholder}
            spec = replace(whole.value, title=title, description=whole.description, required=False, extra=extra)
            editor = self.details[key] = editor_for(spec, Place(host, depth=2))
            editor.setObjectName(key)
            editor.setToolTip(tip(whole.description))
            editor.edited.connect(partial(self._store_detail, key))
            fields.addRow(label(title, "muted"), editor)
        moves = [
            tool_button(way, f"Move {way}", partial(self.list.move_current, by))
            for way, by in (("up", -1), ("down", 1))
        ]
        head = row(self._chosen, *moves, spacing=0)
        head.setStretch(0, 1)
        self._card = frame(column(head, fields, margin=10, spacing=6), "card")
        ticks = [button(words, partial(self._tick_all, on), "link") for words, on in (("All", True), ("None", False))]
        heading = row(label("Columns", "heading"), None, *ticks, spacing=0)
        about = label("Tick what to keep, and drag it into order.", "help", wrap=True)
        self.setLayout(column(column(heading, about, spacing=0), self._unknown, self.list, self._card, self.only))

    def refresh(self) -> None:
        known = self.host.columns()
        if (shown := (known, repr(self.host.settings))) == self._shown:
            return
        self._shown = shown
        keep, drop, order = map(self._names, ("keep", "drop", "order"))
        mentioned = [name for key in _DETAILS for name in self._mapping(key)]
        names = list(dict.fromkeys([*order, *keep, *(known or ()), *drop, *mentioned]))
        with QSignalBlocker(self.list):
            if self.list.names() != names and not (keep and self._kept() == keep and {*names} == {*self.list.names()}):
                self.list.show_names(names)
            for item, name in zip(self.list.entries(), self.list.names(), strict=True):
                kept = name not in drop and (not keep or name in keep or name in order)
                self._describe(item, name, kept, missing=known is not None and name not in known)
            self.list.setCurrentRow(max(self.list.currentRow(), 0))
        self.only.setChecked(bool(keep))
        self._unknown.setVisible(known is None)
        self._show_details()

    def _describe(self, item: QListWidgetItem, name: str, kept: bool, missing: bool) -> None:
        new, to, pattern = (self._mapping(key).get(name) for key in _DETAILS)
        changes = [new and f"→ {new}", to and self.details["types"].spec.label(to), pattern]
        item.setData(OrderedList.REMARK, "Missing" if missing else ", ".join(map(str, filter(None, changes))))
        item.setCheckState(Qt.CheckState.Checked if kept else Qt.CheckState.Unchecked)
        item.setData(Qt.ItemDataRole.ForegroundRole, theme.colors().bad if missing else None)

    def _heading(self, name: object) -> str:
        try:
            return find_column(str(name), self.host.columns() or [])
        except MissingColumn:
            return str(name)

    def _names(self, key: str) -> list[str]:
        value = self.host.settings.get(key, [])
        return [self._heading(name) for name in (value if isinstance(value, list) else [value])]

    def _mapping(self, key: str) -> dict[str, Any]:
        value = self.host.settings.get(key)
        return {self._heading(name): entry for name, entry in value.items()} if isinstance(value, Mapping) else {}

    def _kept(self) -> list[str]:
        return [item.text() for item in self.list.entries() if item.checkState() == Qt.CheckState.Checked]

    def _tick_all(self, on: bool) -> None:
        with QSignalBlocker(self.list):
            for item in self.list.entries():
                item.setCheckState(Qt.CheckState.Checked if on else Qt.CheckState.Unchecked)
        self._store()

    def _store(self) -> None:
        """In as few words as say it. A missing column that is unticked is forgotten."""
        kept, known = self._kept(), self.host.columns()
        names = [name for name in self.list.names() if name in kept or known is None or name in known]
        changes: dict[str, Any] = {"keep": kept, "drop": [], "order": []}
        if not (self.only.isChecked() and kept):
            places = [known.index(name) if known and name in known else len(names) for name in names]
            falls = [at for at in range(1, len(names)) if places[at] < places[at - 1]]
            order = names[: falls[-1]] if falls else []
            changes = {"keep": [], "drop": [name for name in names if name not in kept], "order": order}
        changes |= {key: {name: to for name, to in self._mapping(key).items() if name in names} for key in _DETAILS}
        self.host.change({key: value or None for key, value in changes.items()})

    def _show_details(self) -> None:
        item = self.list.currentItem()
        self._card.setVisible(item is not None)
        self._chosen.setText(item.text() if item else "")
        for key, editor in self.details.items():
            value = self._mapping(key).get(self._chosen.text())
            if value != editor.value or not editor.isAncestorOf(self.window().focusWidget()):
                editor.load(value)

    def _store_detail(self, key: str, merge: object) -> None:
        entries = {**self._mapping(key), self._chosen.text(): self.details[key].value}
        self.host.change({key: {name: entry for name, entry in entries.items() if entry} or None}, merge)
