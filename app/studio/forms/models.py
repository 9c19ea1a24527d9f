"""The editor of a group of settings: a whole step, or a part such as one rule."""

from collections.abc import Collection, Mapping
from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtWidgets import QWidget

from app.studio.forms.editor import Editor, editor_for
from app.studio.forms.host import Place
from app.studio.forms.simple import FlagEditor
from app.studio.forms.spec import Spec
from app.studio.icons import icon
from app.studio.widgets import button, column, frame, label, row, tip


class ModelEditor(Editor):
    """Builds each field when it is first shown. Settings that it does not know are kept as they are."""

    def __init__(
        self, spec: Spec, place: Place, without: Collection[str] = (), compact: bool = False, explicit: bool = False
    ) -> None:
        """`compact` folds away whatever need not be set. `explicit` keeps values that equal their default."""
        super().__init__(spec, place)
        self.fields = {key: field for key, field in spec.fields.items() if key not in without}
        self.editors: dict[str, Editor] = {}
        self._rows: dict[str, QWidget] = {}
        self._compact, self._explicit, self._unfolded = compact, explicit, False
        self._inner = Place(self.host, self._neighbours, place.depth + 1)
        spacing = 6 if place.depth else 14
        self._main, self._extra = column(spacing=spacing), column(spacing=spacing)
        self.more = button("Options" if place.depth else "More settings", self.toggle, "link", "chevron-right")
        self._more_row = frame(row(self.more, None))
        self.setLayout(column(self._main, self._more_row, self._extra, spacing=spacing))

    @property
    def settings(self) -> dict[str, Any]:
        return dict(self.value) if isinstance(self.value, Mapping) else {}

    @property
    def foldable(self) -> bool:
        return any(self._applies(key) and self._is_folded(key) and key not in self.settings for key in self.fields)

    def present(self, value: Any) -> None:
        settings = self.settings
        for key, editor in self.editors.items():
            if repr(editor.value) != repr(settings.get(key)):
                editor.load(settings.get(key))
        self._arrange()

    def toggle(self) -> None:
        self._unfolded = not self._unfolded
        self.more.setIcon(icon("chevron-down" if self._unfolded else "chevron-right"))
        self._arrange()

    def detach_more(self) -> None:
        """For an owner that has a button of its own to `toggle` with."""
        self._more_row.setFixedHeight(0)
        self._more_row.setEnabled(False)
        self._arrange()

    def _neighbours(self) -> Mapping[str, Any]:
        defaults = {key: field.default for key, field in self.spec.fields.items() if field.default is not None}
        return {**self.place.neighbours(), **defaults, **self.settings}

    def _applies(self, key: str) -> bool:
        now = self._neighbours()
        return all(now.get(other) in values for other, values in self.fields[key].extra.get("when", {}).items())

    def _is_folded(self, key: str) -> bool:
        field = self.fields[key]
        return bool(field.extra.get("advanced")) or (self._compact and not field.required)

    def _arrange(self) -> None:
        settings = self.settings
        for key, field in self.fields.items():
            busy = key in settings or (key in self._rows and self._rows[key].isAncestorOf(self.window().focusWidget()))
            wanted = self._applies(key) and (self._unfolded or not self._is_folded(key))
            shown = len(field.choices) != 1 and (busy or wanted)
            if shown and key not in self._rows:
                self._build(key, field)
            if key in self._rows:
                self._rows[key].setVisible(shown)
        self._more_row.setVisible(self.foldable and self._more_row.isEnabled())

    def _build(self, key: str, field: Spec) -> None:
        """Inside an entry of a list, help moves to tooltips."""
        nested = self.place.depth > 1 or self._compact
        inner = replace(self._inner, depth=max(self._inner.depth, 2)) if nested else self._inner
        editor = self.editors[key] = editor_for(field, inner)
        editor.setObjectName(key)
        editor.load(self.settings.get(key))
        editor.edited.connect(partial(self._edited, key))
        parts: list[QWidget] = [editor]
        alone = nested and len(self.fields) == 1 and field.column
        if field.description and not nested:
            parts.insert(0 if not field.is_simple else 1, label(field.description, "help", wrap=True))
        if not isinstance(editor, FlagEditor) and not alone:
            parts.insert(0, label(field.title, "help" if nested else "heading", wrap=True))
        made = self._rows[key] = frame(column(*parts, spacing=2 if nested else 4))
        made.setToolTip(tip(field.description) if nested else "")
        layout = self._extra if self._is_folded(key) else self._main
        earlier = list(self.fields)[: list(self.fields).index(key)]
        layout.insertWidget(
            sum(layout.indexOf(self._rows[other]) >= 0 for other in earlier if other in self._rows), made
        )

    def _edited(self, key: str, merge: object) -> None:
        field, value = self.fields[key], self.editors[key].value
        applied = {other for other in self.fields if self._applies(other)}
        if value is None or (field.kept(value) is None and not (self._explicit and value == field.default)):
            self.value = {other: kept for other, kept in self.settings.items() if other != key}
        else:
            self.value = {**self.settings, key: value}
        idle = {other for other in applied if not self._applies(other)}
        self.value = {other: kept for other, kept in self.settings.items() if other not in idle}
        if field.column and isinstance(value, str):
            self.value |= guessed_definition(self.spec, self.host.definitions.get(value))
        for other, editor in self.editors.items():
            if other != key and (other in idle or self.fields[other].is_definition):
                editor.load(self.value.get(other))
        self.editors[key].value = self.value.get(key)
        self._arrange()
        self.edited.emit(merge)


def guessed_definition(model: Spec, guess: str | None) -> dict[str, str]:
    """The model's definition setting, if it has one that suits what its column seems to hold."""
    fields = model.fields.items()
    return {key: guess for key, field in fields if guess and field.is_definition and guess in field.choices}
