"""Reads the small TOML files in which users keep domains and rules."""

import codecs
import json
import re
import tomllib
from pathlib import Path
from typing import Any, TypeVar
from uuid import uuid4

from pydantic import BaseModel, ValidationError

from qkb.errors import OnefoldError

FORMAT = 1
_QUOTES = "Put each value in straight double quotes."
Model = TypeVar("Model", bound=BaseModel)


def load(path: Path, model: type[Model], kind: str) -> Model:
    """`kind` is what messages call the file."""
    try:
        text = text_of(path)
        content = tomllib.loads(text)
    except OSError as error:
        raise OnefoldError(f"Cannot open the {kind} {path}: {error.strerror}.") from error
    except (ValueError, RecursionError) as error:
        raise OnefoldError(f"{path} is not a {kind}, which is TOML saved as UTF-8: {error}. {_QUOTES}") from error
    for name in model.model_fields.keys() - content.keys():
        if any(isinstance(section, dict) and section.get(name) for section in content.values()) and re.search(
            rf"^\s*{name}\s*=", text, re.MULTILINE
        ):
            raise OnefoldError(
                f'In {path}, move "{name}" above the first [heading]. If it is a value, put it in quotes.'
            )
    version = content.pop("onefold", None)
    if type(version) is not int or version < 1:
        raise OnefoldError(f'{path} is not a {kind}: a {kind} starts with "onefold = {FORMAT}".')
    if version > FORMAT:
        raise OnefoldError(f"{path} has format {version}, and this Onefold reads up to {FORMAT}. Upgrade Onefold.")
    try:
        return model.model_validate(content)
    except ValidationError as error:
        raise OnefoldError(f"The {kind} {path} has a mistake. {first_mistake(error)}") from None


def save(path: Path, content: dict[str, Any]) -> None:
    """Keeps the comments of the file that is there."""
    from qkb.toml import updated, write_whole

    old = text_of(path) if path.exists() else ""
    before, content = tomllib.loads(old), {"onefold": FORMAT, **content}
    # tomlkit takes longer for each line that it adds to a section. So it adds one mark, which the lines replace.
    additions: dict[str, list[str]] = {}
    for name, section in content.items():
        known = before.get(name, {})
        if isinstance(section, dict) and (new := [key for key in section if key not in known]):
            additions[mark := uuid4().hex] = [f"{_written(key)} = {_written(section[key])}" for key in new]
            content[name] = {key: value for key, value in section.items() if key in known} | {mark: 0}
    lines = []
    for line in updated(old, content).split("\n"):
        start, mark = line[:-36], line[-36:].removesuffix(" = 0")
        lines += [start + added for added in additions[mark]] if mark in additions else [line]
    write_whole(path, "\n".join(lines))


def first_mistake(error: ValidationError) -> str:
    mistake = error.errors()[0]
    keys = mistake["loc"][:-1] if mistake["loc"][-1:] == ("str",) else mistake["loc"]  # pydantic's name for a form
    place = " › ".join(f"number {key + 1}" if isinstance(key, int) else key for key in keys)
    if mistake["type"] == "extra_forbidden":
        return f'There is no setting "{place}".'
    if mistake["type"] == "string_type":
        return f"{place} is not text. {_QUOTES}"
    return f"{place}{': ' if place else ''}{mistake['msg'].removeprefix('Value error, ').rstrip('.')}."


def text_of(path: Path) -> str:
    """Windows' own tools write UTF-16 with a mark at its start."""
    wide = path.read_bytes().startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    return path.read_text(encoding="utf-16" if wide else "utf-8-sig")


def _written(value: str | list[str]) -> str:
    """JSON's texts and lists are TOML's too."""
    return json.dumps(value, ensure_ascii=False).replace("\x7f", "\\u007f")
