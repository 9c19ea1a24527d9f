"""The editor of a setting that can take several forms."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from app.studio.forms.editor import ComboBox, Editor, editor_for
from app.studio.forms.host import Place
from app.studio.forms.models import ModelEditor, guessed_definition
from app.studio.forms.simple import TextEditor
from app.studio.forms.spec import Spec
from app.studio.widgets import clear, column, row


class UnionEditor(Editor):
    """A bare value is often short for a group of settings that starts with it, as "Email" is for {column = "Email"}.

    That lead then stays in place, whichever form is chosen.
    """

    def __init__(self, spec: Spec, place: Place) -> None:
        super().__init__(spec, place)
        self.options = spec.options
        self._lead_key = _lead_key(self.options)
        self.lead: Editor | None = None
        self.inner: Editor | None = None
        self.chooser = ComboBox()
        self.chooser.addItems([self._name(option) for option in self.options])
        self.chooser.activated.connect(self._switch)
        self.control(self.chooser)
        self._tools, self._below = row(), column()
        self.top = row(self.chooser, self._tools, spacing=4)
        self.top.setStretchFactor(self.chooser, 1)
        self.setLayout(column(self.top, self._below, spacing=6))
        # With one longer form there is nothing to choose: its settings fold away.
        self._folding = bool(self._lead_key) and len(self.options) == 2
        if self._lead_key:
            self.lead = editor_for(replace(self.options[0], title=spec.title), place)
            self.lead.edited.connect(self._lead_edited)
            self.top.insertWidget(0, self.lead, 1)
            self.setFocusProxy(self.lead)
            self.chooser.setAccessibleName("How")
        if self._folding:
            self.chooser.hide()

    def present(self, value: Any) -> None:
        fits = [option.fit(value) for option in self.options]
        self.chooser.setCurrentIndex(1 if self._folding else fits.index(max(fits)))
        if self.lead:
            self.lead.load(value.get(self._lead_key) if isinstance(value, Mapping) else value)
        self._show(value)

    def _name(self, option: Spec) -> str:
        return "Is equal" if self._lead_key and option.column and not option.title else option.name

    def _show(self, value: Any) -> None:
        clear(self._below)
        clear(self._tools)
        option, self.inner = self.options[self.chooser.currentIndex()], None
        if option.is_model:
            place = replace(self.place, depth=max(self.place.depth, 2))
            self.inner = ModelEditor(option, place, [self._lead_key], self._folding, explicit=not self._folding)
            self._tools.addWidget(self.inner.toggler())
            value = value if isinstance(value, Mapping) else {self._lead_key: value} if self.lead and value else {}
        elif not self.lead:
            self.inner = editor_for(replace(option, title=self.spec.title), self.place)
        if self.inner:
            self._below.addWidget(self.inner)
            self.inner.load(value)
            self.inner.edited.connect(self._inner_edited)

    def _switch(self, index: int) -> None:
        option, old = self.options[index], self.value
        value = option.blank()
        if option.is_model:
            value |= _telling_default(option, self.options)
            if isinstance(old, Mapping):
                fields = option.fields.items()
                value |= {key: old[key] for key, field in fields if key in old and len(field.choices) != 1}
                value |= _same_column(option, max(self.options, key=lambda each: each.fit(old)), old)
            if self.lead and self.lead.value:
                value |= {self._lead_key: self.lead.value, **self._guess(option)}
        elif self.lead:
            value = self.lead.value or ""
        self._show(value)
        self.commit(value)

    def _guess(self, option: Spec) -> dict[str, str]:
        is_column = self.lead is not None and self.lead.spec.column
        return guessed_definition(option, self.host.definitions.get(self.lead.value)) if self.lead and is_column else {}

    def _lead_edited(self, merge: object) -> None:
        assert self.lead
        if isinstance(self.inner, ModelEditor):
            rest = {key: value for key, value in self.inner.settings.items() if key != self._lead_key}
            self.inner.load({self._lead_key: self.lead.value or "", **rest, **self._guess(self.inner.spec)})
            self._inner_edited(merge)
        else:
            self.value = self.lead.value or ""
            self.edited.emit(merge)

    def _inner_edited(self, merge: object) -> None:
        assert self.inner
        value = self.inner.value
        self.value = value[self._lead_key] if self._folding and list(value) == [self._lead_key] else value
        self.edited.emit(merge)


class ScalarEditor(TextEditor):
    """Text or a number, told apart by what is typed."""

    def parsed(self, text: str) -> Any:
        for kind in (int, float):
            try:
                if any(option.type is kind for option in self.spec.options) and str(kind(text)) == text:
                    return kind(text)
            except ValueError:
                continue
        return text or None


def _lead_key(options: list[Spec]) -> str:
    """The first required setting of every longer form, if the first option is its value alone."""
    bare, *longer = options
    keys = {next((key for key, field in option.fields.items() if field.required), "") for option in longer}
    if not bare.is_simple or len(keys) != 1 or not (key := keys.pop()):
        return ""
    return key if all(option.fields[key].type == bare.type for option in longer) else ""


def _telling_default(option: Spec, options: list[Spec]) -> dict[str, Any]:
    """Spells out what tells this form from the others, even where it has a default."""
    others = {key for other in options if other is not option for key in other.fields}
    own = [key for key, field in option.fields.items() if len(field.choices) == 1 or key not in others]
    return {key: value for key in own[:1] if (value := option.fields[key].blank()) not in ("", [])}


def _same_column(option: Spec, former: Spec, old: Mapping[str, Any]) -> dict[str, Any]:
    """From "the highest Date" to "the lowest Date", the column stays."""
    keys, old_keys = ([key for key, field in each.fields.items() if field.column] for each in (option, former))
    return {key: old[old_key] for key, old_key in zip(keys[:1], old_keys, strict=False) if old_key in old}
