"""Turns a plan's nodes into steps: parameters filled in, settings validated, columns found."""

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from typing import Any, get_args

from pydantic import BaseModel, ValidationError
from pydantic.fields import FieldInfo

from plans.mistakes import explained
from plans.model import Node
from qkb.errors import OnefoldError, did_you_mean
from transforms.catalog import step_class
from transforms.headings import find_column, guarded
from transforms.settings import ColumnOf, MakesColumn, Role, Source
from transforms.step import Step
from transforms.table import HIDDEN

PARAMETER = re.compile(r"\$\{([^{}]+)\}")


def build(node: Node, params: Mapping[str, Any]) -> Step:
    if not node.type:
        raise OnefoldError('It needs a "type".')
    kind = step_class(node.type)
    settings = _filled_in(node.settings, params, _source_settings(kind))
    try:
        return kind.model_validate(settings)
    except ValidationError as error:
        declared = {key: info for key, info, _ in reversed(_fields(kind))}
        raise explained(error, settings, declared) from None


def with_columns_found(step: Step, inputs: Sequence[Sequence[str] | None]) -> Step:
    """Replaces each column's name by the heading that it means. An input's columns may be unknown."""

    def find(role: Role, name: str) -> str:
        if isinstance(role, MakesColumn) and name.startswith(HIDDEN):
            raise OnefoldError(f'A column\'s name cannot start with "{HIDDEN}".')
        if not isinstance(role, ColumnOf):
            return guarded(name) if isinstance(role, MakesColumn) else name
        tables = inputs if role.input is None else inputs[role.input : role.input + 1]
        if not tables or None in tables:
            return name
        return find_column(name, list(dict.fromkeys(column for table in tables for column in table or ())))

    return step.rewritten(find)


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
def _fields(model: type[BaseModel]) -> list[tuple[str, FieldInfo, list[Any]]]:
    """The key, declaration and type parts of each setting, at any depth."""
    found, waiting = [], [model]
    for owner in waiting:
        for name, info in owner.model_fields.items():
            parts = [*info.metadata, *_within(info.annotation)]
            found.append((info.alias or name, info, parts))
            waiting += [p for p in parts if isinstance(p, type) and issubclass(p, BaseModel) and p not in waiting]
    return found


def _source_settings(kind: type[Step]) -> frozenset[str]:
    return frozenset(key for key, _, parts in _fields(kind) if any(isinstance(part, Source) for part in parts))
