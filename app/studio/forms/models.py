"""The editor of a group of settings: a whole step, or a part such as one rule."""

from collections.abc import Collection, Mapping
from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMenu, QToolButton, QWidget

from app.studio.forms.editor import Editor, editor_for
from app.studio.forms.host import Place
from app.studio.forms.simple import FlagEditor
from app.studio.forms.spec import Spec
from app.studio.icons import icon
from app.studio.widgets import button, column, frame, label, literal, row, tip, tool_button

_CROWDED = 8  # settings: an entry with more shows those in use, and offers the rest in a menu
_SUBJECTS = {"column", "columns"}
_LABEL_WIDTH = 92


class ModelEditor(Editor):
    """Builds each field when it is first shown. Settings that it does not know are kept as they are."""

    def __init__(
        self, spec: Spec, place: Place, without: Collection[str] = (), folded: bool = False, explicit: bool = False
    ) -> None:
        """`folded` folds away whatever need not be set. `explicit` keeps values that equal their default."""
        super().__init__(spec, place)
        fields = spec.fields.items()
        self.fields = {key: field for key, field in fields if key not in without and not field.extra.get("hidden")}
        self.editors: dict[str, Editor] = {}
        self._rows: dict[str, QWidget] = {}
        self._folded, self._explicit, self._unfolded = folded, explicit, False
        self._nested = place.depth > 0
        self._on_request = _on_request(self.fields) if self._nested and not folded else set()
        if self._on_request:
            self.fields = dict(sorted(self.fields.items(), key=lambda pair: pair[0] not in _SUBJECTS))
        self._inner = Place(self.host, self._neighbours, place.depth + 1)
        spacing = 6 if self._nested else 14
        self._main, self._extra = column(spacing=spacing), column(spacing=spacing)
        self.more = button("More settings", self.toggle, "link", "chevron-right")
        self._offer = button("Add a setting", self._offer_the_rest, "link", "add")
        self._links = frame(row(self._offer, self.more, None))
        self._toggler: QToolButton | None = None
        self.setLayout(column(self._main, self._links, self._extra, spacing=spacing))

    @property
    def settings(self) -> dict[str, Any]:
        return dict(self.value) if isinstance(self.value, Mapping) else {}

    @property
    def is_empty(self) -> bool:
        return all(part.isHidden() for part in (*self._rows.values(), self._links))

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

    def toggler(self) -> QToolButton:
        """A button for the owner to place, instead of the link."""
        self._toggler = tool_button("parameters", "Options", self.toggle)
        self._toggler.setCheckable(True)
        self._toggler.setParent(self)
        return self._toggler

    def lifted(self, key: str, placeholder: str) -> Editor:
        """One field's editor, for the owner to place."""
        field = self.fields.pop(key)
        return self._editor(key, replace(field, extra={**field.extra, "placeholder": placeholder}))

    def _neighbours(self) -> Mapping[str, Any]:
        defaults = {key: field.default for key, field in self.spec.fields.items() if field.default is not None}
        return {**self.place.neighbours(), **defaults, **self.settings}

    def _applying(self) -> list[str]:
        now = self._neighbours()

        def applies(field: Spec) -> bool:
            return all(now.get(other) in values for other, values in field.extra.get("when", {}).items())

        return [key for key, field in self.fields.items() if applies(field)]

    def _is_folded(self, key: str) -> bool:
        field = self.fields[key]
        return bool(field.extra.get("advanced")) or (self._folded and not field.required)

    def _arrange(self) -> None:
        settings, applying, focus = self.settings, self._applying(), self.window().focusWidget()
        for key, field in self.fields.items():
            in_use = key in settings or (key in self._rows and self._rows[key].isAncestorOf(focus))
            wanted = key in applying and key not in self._on_request and (self._unfolded or not self._is_folded(key))
            # The choice of this form has said it already.
            implied = len(field.choices) == 1 or (
                self._explicit and [*self.spec.fields] == [key] and settings.get(key) is True
            )
            shown = not implied and (in_use or wanted)
            if shown and key not in self._rows:
                self._build(key, field)
            if key in self._rows:
                self._rows[key].setVisible(shown)
        foldable = self._unfolded or any(self._is_folded(key) and key not in settings for key in applying)
        offers = bool(self._offered())
        self._offer.setVisible(offers)
        self.more.setVisible(foldable and not self._toggler)
        self._links.setVisible(offers or (foldable and not self._toggler))
        if self._toggler:
            self._toggler.setVisible(foldable)
            self.setVisible(not self.is_empty)

    def _editor(self, key: str, field: Spec) -> Editor:
        editor = self.editors[key] = editor_for(field, self._inner)
        editor.setObjectName(key)
        editor.load(self.settings.get(key))
        editor.edited.connect(partial(self._edited, key))
        return editor

    def _build(self, key: str, field: Spec) -> None:
        editor = self._editor(key, field)
        made = self._rows[key] = self._brief(field, editor) if self._nested else explained(field, editor)
        layout = self._extra if self._is_folded(key) else self._main
        earlier = [
            self._rows[other] for other in list(self.fields)[: list(self.fields).index(key)] if other in self._rows
        ]
        layout.insertWidget(sum(layout.indexOf(other) >= 0 for other in earlier), made)
        if not self.focusProxy():
            self.setFocusProxy(editor)

    def _brief(self, field: Spec, editor: Editor) -> QWidget:
        """Inside an entry, the title stands beside its editor and the help is a tooltip."""
        title = label(field.title, "help", wrap=True)
        if isinstance(editor, FlagEditor) or (len(self.fields) == 1 and field.column):
            made = frame(row(editor))
        elif editor.is_tall:
            made = frame(column(title, editor, spacing=3))
        else:
            title.setFixedWidth(_LABEL_WIDTH - 16 * (self.place.depth > 2))
            made = frame(row(title, editor, spacing=4))
        made.setToolTip(tip(field.description))
        return made

    def _offered(self) -> list[str]:
        return [key for key in self._applying() if key in self._on_request and key not in self.settings]

    def _offer_the_rest(self) -> None:
        menu = QMenu(self, toolTipsVisible=True)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        for key in self._offered():
            field = self.fields[key]
            menu.addAction(literal(field.title), partial(self._take_up, key)).setToolTip(tip(field.description))
        menu.popup(self._offer.mapToGlobal(self._offer.rect().bottomLeft()))

    def _take_up(self, key: str) -> None:
        self._on_request.discard(key)
        self._arrange()
        editor = self.editors[key]
        editor.setFocus()
        if isinstance(editor, FlagEditor):
            editor.box.click()

    def _edited(self, key: str, merge: object) -> None:
        field, value, applied = self.spec.fields[key], self.editors[key].value, self._applying()
        if value is None and self._explicit and field.required:
            value = ""  # so that this form stays the chosen one
        if value is None or (field.kept(value) is None and not (self._explicit and value == field.default)):
            self.value = {other: kept for other, kept in self.settings.items() if other != key}
        else:
            self.value = {**self.settings, key: value}
        idle = set(applied) - set(self._applying())
        self.value = {other: kept for other, kept in self.settings.items() if other not in idle}
        if field.column and isinstance(value, str):
            self.value |= guessed_definition(self.spec, self.host.definitions.get(value))
        for other, editor in self.editors.items():
            if other != key and (other in idle or editor.spec.is_definition):
                editor.load(self.value.get(other))
        self.editors[key].value = self.value.get(key)
        self._arrange()
        self.edited.emit(merge)


def guessed_definition(model: Spec, guess: str | None) -> dict[str, str]:
    """The model's definition setting, if it has one that suits what its column seems to hold."""
    fields = model.fields.items()
    return {key: guess for key, field in fields if guess and field.is_definition and guess in field.choices}


def explained(field: Spec, editor: Editor) -> QWidget:
    parts: list[QWidget] = [editor]
    if field.description:
        parts.insert(0 if editor.is_tall else 1, label(field.description, "help", wrap=True))
    if not isinstance(editor, FlagEditor):
        parts.insert(0, label(field.title, "heading", wrap=True))
    return frame(column(*parts, spacing=4))


def _on_request(fields: Mapping[str, Spec]) -> set[str]:
    plain = {key: field for key, field in fields.items() if not field.extra.get("advanced")}
    unset = {key for key, field in plain.items() if not (field.required or field.default or "when" in field.extra)}
    return unset - _SUBJECTS if len(plain) > _CROWDED else set()
