"""What a form needs to know of a setting, read from its declaration.

A field's `json_schema_extra` may hold:
    labels       words for a choice's values
    placeholder  what it means to leave the setting empty
    advanced     fold it under "More settings"
    when         show it only while other fields have these values
    lines        the height of a box for long text
    item         what one entry of a list is called, such as "rule"
    joiner       the word between a list's entries, such as "or"
    slider       words for the two ends of a slider
    hidden       leave it to the step's own panel
    editor       the module in app/studio/editors that edits it
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, TypeVar, Union, get_args, get_origin

from pydantic import BaseModel, BeforeValidator
from pydantic.fields import FieldInfo
from pydantic_core import to_jsonable_python

from qkb.base import DEFINITION_NAMES
from qkb.content import CONTENT_TITLES
from transforms.settings import ColumnOf

Mark = TypeVar("Mark")

_WORDS = {"email": "E-mail", "url": "Web address", "po_box": "PO box", ".": "Point", ",": "Comma"}
_KINDS = {str: "Text", int: "A number", float: "A number", bool: "Yes or no"}


def in_words(name: object) -> str:
    text = str(name)
    return _WORDS.get(text) or text[:1].upper() + text[1:].replace("_", " ")


@dataclass(frozen=True)
class Spec:
    """Values are plain, as in the plan file. None stands for a setting that is not made."""

    type: Any
    marks: tuple[Any, ...] = ()
    title: str = ""
    description: str = ""
    default: Any = None
    required: bool = True
    extra: Mapping[str, Any] = field(default_factory=dict)

    @classmethod
    def of_field(cls, name: str, info: FieldInfo) -> Spec:
        default = None if info.is_required() else info.get_default(call_default_factory=True)
        default = default.model_dump(exclude_unset=True) if isinstance(default, BaseModel) else default
        spec = cls(
            info.annotation, (), in_words(name), "", to_jsonable_python(default, exclude_none=True), info.is_required()
        )
        return spec._bare()._with(info)

    def _with(self, mark: Any) -> Spec:
        if not isinstance(mark, FieldInfo):
            return replace(self, marks=(*self.marks, mark))
        extra = {**self.extra, **mark.json_schema_extra} if isinstance(mark.json_schema_extra, dict) else self.extra
        words = {"title": mark.title or self.title, "description": mark.description or self.description}
        return replace(self, marks=(*self.marks, *mark.metadata), extra=extra, **words)  # type: ignore[arg-type]

    def _bare(self) -> Spec:
        """Without the `Annotated` and the `| None` around the type."""
        arguments = get_args(self.type)
        if get_origin(self.type) is Annotated:
            spec = replace(self, type=arguments[0])._bare()
            for mark in arguments[1:]:
                spec = spec._with(mark)
            return spec
        if self.is_union:
            options = tuple(option for option in arguments if option is not NoneType)
            if all(get_origin(option) is Literal for option in options):
                return replace(self, type=Literal[tuple(value for option in options for value in get_args(option))])
            if len(options) < len(arguments):
                return replace(self, type=Union[options])._bare()  # noqa: UP007
        return self

    def _part(self, annotation: Any, title: str) -> Spec:
        return Spec(annotation, title=title, extra={"labels": self.extra.get("labels", {})})._bare()

    @property
    def is_union(self) -> bool:
        return get_origin(self.type) in (Union, UnionType)

    @property
    def is_model(self) -> bool:
        return get_origin(self.type) is None and isinstance(self.type, type) and issubclass(self.type, BaseModel)

    @property
    def is_list(self) -> bool:
        return get_origin(self.type) in (list, tuple, set, frozenset)

    @property
    def is_mapping(self) -> bool:
        return get_origin(self.type) in (dict, Mapping)

    @property
    def is_simple(self) -> bool:
        """Whether one line shows it."""
        if self.is_union:
            return all(option.is_simple for option in self.options)
        return not (self.is_model or self.is_list or self.is_mapping)

    @property
    def is_typed(self) -> bool:
        """Whether it is plain text or a number."""
        return self.type in (str, int, float) and not self.column

    @property
    def choices(self) -> tuple[Any, ...]:
        return get_args(self.type) if get_origin(self.type) is Literal else ()

    @property
    def is_definition(self) -> bool:
        return len(self.choices) > 2 and set(self.choices) <= set(DEFINITION_NAMES)

    @property
    def column(self) -> ColumnOf | None:
        return self.mark(ColumnOf)

    @cached_property
    def fields(self) -> dict[str, Spec]:
        declared = self.type.model_fields.items() if self.is_model else ()
        return {info.alias or name: Spec.of_field(name, info) for name, info in declared}

    @cached_property
    def options(self) -> list[Spec]:
        return [self._part(option, "") for option in get_args(self.type)]

    @cached_property
    def key(self) -> Spec:
        """Of a mapping's keys, or a list's entries."""
        return self._part(get_args(self.type)[0], self.title)

    @cached_property
    def value(self) -> Spec:
        return self._part(get_args(self.type)[1], self.title)

    @property
    def name(self) -> str:
        """Among the options of a union."""
        if self.is_model and not self.title:
            return str(self.type.__doc__ or self.type.__name__).strip().partition("\n")[0].rstrip(".")
        kind = "A list" if self.is_list else "A column" if self.column else _KINDS.get(self.type, "One of a list")
        return self.title or kind

    def settings_within(self) -> Iterator[tuple[str, Spec]]:
        """At any depth."""
        yield from self.fields.items()
        parts = (
            self.options if self.is_union else [self.value] if self.is_mapping else [self.key] if self.is_list else []
        )
        for part in (*self.fields.values(), *parts):
            yield from part.settings_within()

    def mark(self, kind: type[Mark]) -> Mark | None:
        return next((mark for mark in self.marks if isinstance(mark, kind)), None)

    def limit(self, *names: str) -> Any:
        """The first constraint, such as "ge" or "min_length", that it has."""
        found = (getattr(mark, name, None) for name in names for mark in self.marks)
        return next((value for value in found if value is not None), None)

    def label(self, value: object) -> str:
        kinds: Mapping[Any, str] = CONTENT_TITLES if len(CONTENT_TITLES.keys() & set(self.choices)) > 4 else {}
        usual = "Person's name" if self.is_definition and value == "name" else kinds.get(value) or in_words(value)
        return str(self.extra.get("labels", {}).get(value) or usual)

    def spelled_out(self, value: Any) -> Any:
        """A plan may hold a short form, such as one column in place of a list of them."""
        for mark in self.marks:
            if isinstance(mark, BeforeValidator):
                with suppress(ValueError, TypeError):  # the step's problem says what is wrong
                    value = mark.func(value)  # type: ignore[call-arg]
        return value

    def kept(self, value: Any) -> Any:
        """What the plan holds for a value: nothing, where that means the same."""
        empty = value in ([], {}) and not self.default and not self.required
        return None if empty or value == self.default else value

    def blank(self) -> Any:
        """A value to start a new entry from."""
        if self.default is not None:
            return self.default
        if self.is_union:
            return self.options[0].blank()
        if self.is_model:
            lists = [
                key for key, spec in self.fields.items() if "item" in spec.extra and not spec.extra.get("advanced")
            ]
            needed = {key: spec.blank() for key, spec in self.fields.items() if spec.required}
            return needed | {key: [self.fields[key].key.blank()] for key in lists[:1]}
        if self.is_list:
            return [self.key.blank()] if self.limit("min_length") and not self.key.is_simple else []
        if self.choices:
            return "text" if self.is_definition and "text" in self.choices else self.choices[0]
        if self.type is float and self.limit("le") == 1:
            return 0.9
        if self.type in (int, float):
            return max(self.limit("ge") or 1, 1)
        return {} if self.is_mapping else True if self.type is bool else ""

    def fit(self, value: Any) -> float:
        """How well a value suits this option of a union; 0 if not at all."""
        if self.is_model and isinstance(value, Mapping):
            if any(spec.choices and key in value and not spec.fit(value[key]) for key, spec in self.fields.items()):
                return 0.5
            missing = sum(spec.required and key not in value for key, spec in self.fields.items())
            return 1 + len(self.fields.keys() & value.keys()) - missing / (len(self.fields) + 1)
        if self.choices:
            return 2 * (value in self.choices)
        if self.is_union:
            return max(option.fit(value) for option in self.options)
        if self.is_list or self.is_mapping:
            return isinstance(value, list if self.is_list else Mapping)
        return type(value) is self.type or (self.type is float and type(value) is int)
