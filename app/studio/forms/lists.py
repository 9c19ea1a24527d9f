"""Editors of lists and mappings. A list of rules, each a list of conditions, is the AND/OR rule builder."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLayout, QSizePolicy, QWidget

from app.studio.forms.columns import Picker
from app.studio.forms.editor import Editor, editor_for
from app.studio.forms.host import Place
from app.studio.forms.models import ModelEditor, guessed_definition
from app.studio.forms.spec import Spec
from app.studio.widgets import button, clear, column, frame, label, row, tool_button
from transforms.settings import MakesColumn

_AT_A_TIME = 12  # entries: building hundreds at once would make the window wait


class _Entries(Editor):
    def __init__(self, spec: Spec, place: Place) -> None:
        super().__init__(spec, place)
        self.entries: list[Any] = []
        self.editors: list[Editor] = []
        self._shown = _AT_A_TIME
        self._inner = replace(place, depth=place.depth + 1)
        self._list = column(spacing=6)
        self.item: str = spec.extra.get("item", "")
        self.add = button(f"Add {self.item}".strip(), self.add_entry, "link", "add")
        self.add.setAccessibleName(f"Add to {spec.title}")
        self._rest = button("", self._show_more, "link")
        self.setFocusProxy(self.add)
        self.setLayout(column(self._list, row(self.add, None, self._rest), spacing=2))

    def add_entry(self) -> None:
        raise NotImplementedError

    def entry_row(self, place: int) -> QWidget:
        raise NotImplementedError

    def plain(self) -> Any:
        raise NotImplementedError

    def entry_editor(self, spec: Spec, place: Place) -> Editor:
        if spec.is_model:
            return ModelEditor(spec, place, compact=len(spec.fields) > 2)
        return editor_for(spec, place)

    def rebuild(self) -> None:
        clear(self._list)
        self.editors = []
        self._extend()

    def set_entries(self, entries: list[Any]) -> None:
        focused = self.isAncestorOf(self.window().focusWidget())
        self.entries = entries
        self.rebuild()
        if focused:
            self.add.setFocus()
        self.commit(self.plain())

    def append(self, entry: Any) -> None:
        self.entries = [*self.entries, entry]
        self._shown = max(self._shown, len(self.editors) + 1)
        self._extend()
        self.commit(self.plain())
        self.editors[-1].setFocus()

    def remover(self, place: int) -> QWidget:
        def remove() -> None:
            self.set_entries([*self.entries[:place], *self.entries[place + 1 :]])

        return tool_button("close", f"Remove {self.item}".strip(), remove)

    def _extend(self) -> None:
        for place in range(len(self.editors), min(len(self.entries), self._shown)):
            self._list.addWidget(self.entry_row(place))
        self._rest.setText(f"Show more ({len(self.entries) - len(self.editors)})")
        self._rest.setVisible(len(self.entries) > len(self.editors))

    def _show_more(self) -> None:
        self._shown += _AT_A_TIME
        self._extend()


class ListEditor(_Entries):
    def present(self, value: Any) -> None:
        self.entries = list(value) if isinstance(value, list) else [] if value is None else [value]
        self.rebuild()

    def plain(self) -> Any:
        return list(self.entries)

    def add_entry(self) -> None:
        self.append(self.spec.key.blank())

    def entry_row(self, place: int) -> QWidget:
        spec = self.spec.key
        editor = self.entry_editor(spec, self._inner)
        editor.load(self.entries[place])
        editor.edited.connect(partial(self._edited, place))
        self.editors.append(editor)
        if spec.is_simple or self.place.depth > 1:
            made = frame(_beside(editor, self.remover(place)))
        else:
            title = label(f"{self.item.capitalize()} {place + 1}".strip(), "section")
            up = [tool_button("up", "Move up", partial(self._raise, place))] if place else []
            body = column(row(title, None, *up, self.remover(place), spacing=0), editor, spacing=0)
            body.setContentsMargins(10, 3, 6, 8)
            made = frame(body, "card")
        joiner = self.spec.extra.get("joiner")
        return frame(column(row(label(joiner.upper(), "badge"), None), made, spacing=6)) if place and joiner else made

    def _raise(self, place: int) -> None:
        entries = list(self.entries)
        entries.insert(place - 1, entries.pop(place))
        self.set_entries(entries)

    def _edited(self, place: int, merge: object) -> None:
        value = self.editors[place].value
        self.entries[place] = "" if value is None else value
        self.value = self.plain()
        self.edited.emit(merge)


class MappingEditor(_Entries):
    """Its entries are pairs. One whose key is empty or repeated stays out of the plan until that is mended."""

    def __init__(self, spec: Spec, place: Place) -> None:
        super().__init__(spec, place)
        self.keys: dict[int, Editor] = {}
        if spec.key.column:
            self.add.setText("Choose columns")
            self.add.setAccessibleName(f"Choose columns for {spec.title}")

    def present(self, value: Any) -> None:
        self.entries = list(value.items()) if isinstance(value, Mapping) else []
        self.rebuild()

    def plain(self) -> Any:
        plain: dict[str, Any] = {}
        for key, value in self.entries:
            if key:
                plain.setdefault(key, "" if value is None else value)
        return plain

    def add_entry(self) -> None:
        if role := self.spec.key.column:
            Picker(self.add, self.host.columns(role.input), list(self.plain()), self._choose)
        else:
            free = next((choice for choice in self.spec.key.choices if choice not in self.plain()), "")
            self.append((free, self.spec.value.blank()))
            self.keys[len(self.editors) - 1].setFocus()

    def entry_row(self, place: int) -> QWidget:
        key_spec, spec = self.spec.key, self.spec.value
        key = self.keys[place] = editor_for(
            replace(key_spec, title="Column" if key_spec.column else "Name"), self._inner
        )

        def neighbours() -> Mapping[str, Any]:
            return {**self.place.neighbours(), "column": key.value}

        title = f"{self.spec.title}: {self.entries[place][0]}"
        editor = self.entry_editor(replace(spec, title=title), replace(self._inner, neighbours=neighbours))
        self.editors.append(editor)
        for part, value in zip((key, editor), self.entries[place], strict=True):
            part.load(value)
            part.edited.connect(partial(self._edited, place))
        if spec.is_simple or (spec.is_union and spec.options[0].is_simple):
            return frame(_beside(key, editor, self.remover(place)))
        return frame(column(_beside(key, self.remover(place)), editor, margin=8, spacing=6), "card")

    def _choose(self, names: list[str]) -> None:
        old = self.plain()
        self.set_entries([(name, old[name] if name in old else self._start_for(name)) for name in names])

    def _start_for(self, name: str) -> Any:
        spec = self.spec.value.options[0] if self.spec.value.is_union else self.spec.value
        guess = self.host.definitions.get(name)
        if spec.mark(MakesColumn):
            return name
        if spec.is_model:
            return spec.blank() | guessed_definition(spec, guess)
        return guess if spec.is_definition and guess in spec.choices else spec.blank()

    def _edited(self, place: int, merge: object) -> None:
        self.entries[place] = self.keys[place].value, self.editors[place].value
        self.value = self.plain()
        self.edited.emit(merge)


def _beside(*parts: QWidget) -> QLayout:
    """Editors share the width equally; the last part is a button."""
    layout = row(spacing=4)
    for part in parts:
        stretches = part is not parts[-1]
        if stretches:
            part.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        layout.addWidget(part, stretches, Qt.AlignmentFlag.AlignTop)
    return layout
