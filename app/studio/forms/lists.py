"""Editors of lists and mappings. A list of rules, each a list of conditions, is the AND/OR rule builder."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import takewhile
from operator import eq
from typing import Any

from PySide6.QtWidgets import QFrame, QLayout, QSizePolicy, QWidget

from app.studio.forms.columns import Picker
from app.studio.forms.editor import Editor, editor_for
from app.studio.forms.host import Place
from app.studio.forms.models import ModelEditor, guessed_definition
from app.studio.forms.spec import Spec
from app.studio.forms.unions import UnionEditor
from app.studio.widgets import button, column, frame, label, row, styled, tool_button
from transforms.settings import MakesColumn

_AT_A_TIME = 30  # entries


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
        self._rest.hide()
        self.setFocusProxy(self.add)
        self._meaning = label(spec.extra.get("placeholder", ""), "help", wrap=True)
        self.setLayout(column(self._list, self._meaning, row(self.add, None, self._rest), spacing=2))

    def add_entry(self) -> None:
        raise NotImplementedError

    def entry_row(self, place: int) -> QWidget:
        raise NotImplementedError

    def plain(self) -> Any:
        raise NotImplementedError

    def rebuild(self, kept: int = 0) -> None:
        """All but the first `kept` entries. It keeps its height meanwhile, so that the form does not jump."""
        self.setMinimumHeight(self.height() if self.isVisible() else 0)
        del self.editors[kept:]
        while (item := self._list.takeAt(kept)) and (old := item.widget()):
            old.hide()
            old.deleteLater()
        self._extend()

    def set_entries(self, entries: list[Any]) -> None:
        focused = self.isAncestorOf(self.window().focusWidget())
        kept = len(list(takewhile(bool, map(eq, self.entries, entries))))
        self.entries = entries
        self.rebuild(min(kept, len(self.editors)))
        if focused:
            self.add.setFocus()
        self.commit(self.plain())

    def append(self, entry: Any) -> None:
        self.entries = [*self.entries, entry]
        self._shown = max(self._shown, len(self.entries))
        self._extend()
        self.commit(self.plain())
        if len(self.editors) == len(self.entries):
            self.focus_last()

    def focus_last(self) -> None:
        self.editors[-1].setFocus()

    def remover(self, place: int) -> QWidget:
        def remove() -> None:
            self.set_entries([*self.entries[:place], *self.entries[place + 1 :]])

        return tool_button("close", f"Remove {self.item}".strip(), remove)

    def _extend(self) -> None:
        """A few entries at a time: building dozens at once would make the window wait."""
        while len(self.editors) < min(len(self.entries), self._shown):
            if not self.host.has_time():
                self.host.session.postpone(self, self._extend)
                return
            self._list.addWidget(self.entry_row(len(self.editors)))
        self.setMinimumHeight(0)
        self.setFocusProxy(self.editors[0] if self.editors and self.editors[0].focusProxy() else self.add)
        self._meaning.setVisible(bool(self._meaning.text()) and not self.entries)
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
        entry = self.spec.key.blank()
        if isinstance(entry, dict) and entry.get("name") == "":
            entry["name"] = f"{self.item or 'entry'} {len(self.entries) + 1}"
        self.append(entry)

    def entry_row(self, place: int) -> QWidget:
        spec, heading = self.spec.key, f"{self.item.capitalize()} {place + 1}".strip()
        editor = editor_for(spec, self._inner)
        self.editors.append(editor)
        tools: list[QWidget] = [self.remover(place)]
        if self.place.depth <= 1 and self.item != "condition" and not spec.is_list:
            tools.insert(0, tool_button("up", "Move up", partial(self._raise, place)))
            tools[0].setEnabled(place > 0)
        if isinstance(editor, ModelEditor):
            tools.insert(0, editor.toggler())
        if isinstance(editor, ModelEditor) and "name" in editor.fields:
            body = column(_beside(editor.lifted("name", heading), tools=tools), editor, margin=8, spacing=6)
            made = frame(body, "card")
        elif spec.is_simple or self.place.depth > 1:
            made = frame(_beside(editor, tools=tools))
        else:
            made = frame(column(_beside(editor, tools=tools), margin=8), "card")
        editor.load(self.entries[place])
        editor.edited.connect(partial(self._edited, place))
        joiner = self.spec.extra.get("joiner")
        if place and not joiner and spec.is_model and self.place.depth > 1:
            rule = styled(QFrame(), "rule")
            rule.setFixedHeight(1)
            return frame(column(rule, made, spacing=6))
        return frame(column(_joint(joiner, self.place.depth <= 1), made, spacing=4)) if place and joiner else made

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

    def focus_last(self) -> None:
        self.keys[len(self.editors) - 1].setFocus()

    def entry_row(self, place: int) -> QWidget:
        key_spec, spec = self.spec.key, self.spec.value
        named = replace(key_spec, title="Name", extra={**key_spec.extra, "placeholder": "Name"})
        key = self.keys[place] = editor_for(
            replace(key_spec, title="Column") if key_spec.column else named, self._inner
        )

        def neighbours() -> Mapping[str, Any]:
            return {**self.place.neighbours(), "column": key.value}

        title = f"{self.spec.title}: {self.entries[place][0]}"
        editor = editor_for(replace(spec, title=title), replace(self._inner, neighbours=neighbours))
        self.editors.append(editor)
        for part, value in zip((key, editor), self.entries[place], strict=True):
            part.load(value)
            part.edited.connect(partial(self._edited, place))
        if spec.is_simple or (spec.is_union and spec.options[0].is_simple):
            if isinstance(editor, UnionEditor):  # its further settings go underneath, across the whole width
                editor.top.insertWidget(0, _shrinking(key), 1)
                return frame(_beside(editor, tools=[self.remover(place)]))
            return frame(_beside(key, editor, tools=[self.remover(place)]))
        return frame(column(_beside(key, tools=[self.remover(place)]), editor, margin=8, spacing=6), "card")

    def _choose(self, names: list[str]) -> None:
        old = self.plain()
        self.set_entries([(name, old[name] if name in old else self._start_for(name)) for name in names])

    def _start_for(self, name: str) -> Any:
        spec = self.spec.value.options[0] if self.spec.value.is_union else self.spec.value
        guess = self.host.definitions.get(name)
        if spec.mark(MakesColumn) or (spec.column and name in (self.host.columns(spec.column.input) or ())):
            return name
        if spec.is_model:
            return spec.blank() | guessed_definition(spec, guess)
        return guess if spec.is_definition and guess in spec.choices else spec.blank()

    def _edited(self, place: int, merge: object) -> None:
        self.entries[place] = self.keys[place].value, self.editors[place].value
        self.value = self.plain()
        self.edited.emit(merge)


def _beside(*editors: QWidget, tools: Sequence[QWidget]) -> QLayout:
    """The editors share the width equally."""
    layout = row(spacing=4)
    for editor in editors:
        layout.addWidget(_shrinking(editor), 1)
    buttons = row(*tools, spacing=0)
    layout.addLayout(column(buttons, None))
    return layout


def _shrinking(widget: QWidget) -> QWidget:
    widget.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
    return widget


def _joint(word: str, outermost: bool) -> QLayout:
    """The AND or OR between two entries."""
    if outermost:
        return row(None, label(word.upper(), "badge"), None)
    return row(label(word.upper(), "section"), None)
