"""Turns a plan's nodes into steps: parameters filled in, settings validated, columns found."""

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from typing import Any, get_args

from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from plans.model import Node
from qkb.errors import OnefoldError, did_you_mean
from transforms.catalog import step_class
from transforms.settings import ColumnOf, MakesColumn, Role, Source
from transforms.step import Step
from transforms.table import HIDDEN

PARAMETER = re.compile(r"\$\{([^{}]+)\}")


class MissingColumn(OnefoldError):
    def __init__(self, column: str, known: Sequence[str]) -> None:
        super().__init__(f'There is no column "{column}". {did_you_mean(column, known)}')
        self.column = column


def build(node: Node, params: Mapping[str, Any]) -> Step:
    if not node.type:
        raise OnefoldError('It needs a "type".')
    kind = step_class(node.type)
    settings = _filled_in(node.settings, params, _source_settings(kind))
    try:
        return kind.model_validate(settings)
    except ValidationError as error:
        raise OnefoldError(_in_words(kind, settings, error.errors())) from None


def with_columns_found(step: Step, inputs: Sequence[Sequence[str] | None]) -> Step:
    """Replaces each column's name by the heading that it means. An input's columns may be unknown."""

    def find(role: Role, name: str) -> str:
        if isinstance(role, MakesColumn) and name.startswith(HIDDEN):
            raise OnefoldError(f'A column\'s name cannot start with "{HIDDEN}".')
        if not isinstance(role, ColumnOf):
            return name
        tables = inputs if role.input is None else inputs[role.input : role.input + 1]
        if not tables or None in tables:
            return name
        return find_column(name, list(dict.fromkeys(column for table in tables for column in table or ())))

    return step.rewritten(find)


def find_column(name: str, headings: Sequence[str]) -> str:
    """The exact heading, else the one that differs only in case or outer spaces."""
    if name in headings:
        return name
    alike = [heading for heading in headings if heading.strip().casefold() == name.strip().casefold()]
    if len(alike) != 1:
        raise MissingColumn(name, alike or headings)
    return alike[0]


def _filled_in(value: Any, params: Mapping[str, Any], verbatim: frozenset[str]) -> Any:
    def parameter(match: re.Match[str]) -> str:
        if match[1] not in params:
            raise OnefoldError(f'There is no parameter "{match[1]}". {did_you_mean(match[1], params)}'.strip())
        return str(params[match[1]])

    if isinstance(value, str):
        return PARAMETER.sub(parameter, value)
    if isinstance(value, Mapping):
        return {
            PARAMETER.sub(parameter, key): entry if key in verbatim else _filled_in(entry, params, verbatim)
            for key, entry in value.items()
        }
    return [_filled_in(entry, params, verbatim) for entry in value] if isinstance(value, list | tuple) else value


def _within(annotation: Any) -> Iterator[Any]:
    yield annotation
    for argument in get_args(annotation):
        yield from _within(argument)


@cache
def _fields(model: type[BaseModel]) -> list[tuple[str, str, list[Any]]]:
    """The key, title and type parts of each setting, at any depth."""
    found, waiting = [], [model]
    for owner in waiting:
        for name, info in owner.model_fields.items():
            parts = [*info.metadata, *_within(info.annotation)]
            found.append((info.alias or name, info.title or name, parts))
            waiting += [p for p in parts if isinstance(p, type) and issubclass(p, BaseModel) and p not in waiting]
    return found


def _source_settings(kind: type[Step]) -> frozenset[str]:
    return frozenset(key for key, _, parts in _fields(kind) if any(isinstance(part, Source) for part in parts))


def _in_words(kind: type[Step], settings: Mapping[str, Any], errors: list[ErrorDetails]) -> str:
    """Of a setting that may take several forms, speaks of the form that was meant: the one that got furthest."""
    titles = {key: title for key, title, _ in reversed(_fields(kind))}

    def telling(error: ErrorDetails) -> tuple[bool, int, bool]:
        unknown = error["type"] == "extra_forbidden" and error["loc"][-1] not in titles
        return unknown, len(_place(settings, error)), not error["type"].endswith("_type")

    error = max(errors, key=telling)
    place = _place(settings, error)
    *outer, last = place or [""]
    where = f" in {' › '.join(outer)}" if outer else ""
    if error["type"] == "extra_forbidden":
        return f'There is no setting "{last}"{where}. {did_you_mean(last, titles.keys() - {last})}'
    if error["type"] in ("missing", "too_short", "string_too_short"):
        return f'Fill in "{titles.get(last, last)}"{where}.'
    if error["type"] == "value_error":
        return f"{error['ctx']['error']}" + (f" (in {' › '.join(place)})" if place else "")
    if error["type"] == "literal_error" and isinstance(error["input"], str):
        choices = re.findall("'([^']*)'", error["ctx"]["expected"])
        return f'"{error["input"]}" is not a choice for "{last}"{where}. {did_you_mean(error["input"], choices, 20)}'
    return f'"{last}"{where} cannot be {error["input"]!r}: {error["msg"].replace("Input", "it", 1)}.'


def _place(settings: Any, error: ErrorDetails) -> list[str]:
    """The error's path through the settings as typed, without the names that pydantic gives to forms."""
    place = []
    for key in error["loc"]:
        if (isinstance(settings, dict) and key in settings) or (isinstance(settings, list) and isinstance(key, int)):
            settings = settings[key]  # type: ignore[index]
            place.append(f"number {key + 1}" if isinstance(key, int) else key)
    return [*place, str(error["loc"][-1])] if error["type"] == "missing" else place
