"""Puts a mistake in a step's settings into the words of its form."""

import re
from collections.abc import Mapping
from typing import Any

from pydantic import ValidationError
from pydantic.fields import FieldInfo
from pydantic_core import ErrorDetails

from qkb.errors import OnefoldError, did_you_mean

Place = list[str | int]


class SettingError(OnefoldError):
    key = ""  # the setting's name in the plan file, for those who see no form


def explained(failure: ValidationError, settings: Mapping[str, Any], declared: Mapping[str, FieldInfo]) -> SettingError:
    """Of a setting that may take several forms, speaks of the form that was meant: the one that got furthest."""

    def telling(error: ErrorDetails) -> tuple[bool, int, bool]:
        unknown = error["type"] == "extra_forbidden" and error["loc"][-1] not in declared
        return unknown, len(_place(settings, error)), not error["type"].endswith("_type")

    error = max(failure.errors(), key=telling)
    place = _place(settings, error)
    mistake = SettingError(_in_words(error, place, declared))
    mistake.key = str(place[0]) if place and place[0] in declared else ""
    return mistake


def _in_words(error: ErrorDetails, place: Place, declared: Mapping[str, FieldInfo]) -> str:
    labels = [_label(key, before, declared) for before, key in zip(["", *place], place, strict=False)]
    *outer, last = labels or [""]
    where = f" in {', '.join(outer)}" if outer else ""
    if error["type"] == "extra_forbidden":
        typed = str(place[-1])
        return f'There is no setting "{typed}"{where}. {did_you_mean(typed, declared.keys() - {typed})}'
    if error["type"] in ("missing", "too_short", "string_too_short"):
        return f"Fill in {last}{where}."
    if error["type"] == "value_error":
        return f"{error['ctx']['error']}" + (f" (in {', '.join(labels)})" if labels else "")
    if error["type"] == "literal_error" and isinstance(error["input"], str):
        choices = re.findall("'([^']*)'", error["ctx"]["expected"])
        return f'"{error["input"]}" is not a choice for {last}{where}. {did_you_mean(error["input"], choices, 20)}'
    return (
        f"{last[:1].upper()}{last[1:]}{where} cannot be {error['input']!r}: {error['msg'].replace('Input', 'it', 1)}."
    )


def _label(key: str | int, before: str | int, declared: Mapping[str, FieldInfo]) -> str:
    if isinstance(key, str):
        return f'"{declared[key].title or key}"' if key in declared else f'"{key}"'
    hints = declared[before].json_schema_extra if isinstance(before, str) and before in declared else None
    return f"{hints.get('item', 'entry') if isinstance(hints, dict) else 'entry'} {key + 1}"


def _place(settings: Any, error: ErrorDetails) -> Place:
    """The error's path through the settings as typed, without the names that pydantic gives to forms."""
    place: Place = []
    for key in error["loc"]:
        if (isinstance(settings, dict) and key in settings) or (isinstance(settings, list) and isinstance(key, int)):
            settings = settings[key]  # type: ignore[index]
            place.append(key)
    return [*place, error["loc"][-1]] if error["type"] == "missing" else place
