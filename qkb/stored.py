"""Reads the small TOML files in which users keep domains and rules."""

import tomllib
from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError

from qkb.errors import OnefoldError

FORMAT = 1
Model = TypeVar("Model", bound=BaseModel)


def load(path: Path, model: type[Model], kind: str) -> Model:
    """`kind` is what messages call the file."""
    try:
        content = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except OSError as error:
        raise OnefoldError(f"Cannot open the {kind} {path}: {error.strerror}.") from error
    except (UnicodeDecodeError, tomllib.TOMLDecodeError, RecursionError) as error:
        raise OnefoldError(f"{path} is not a {kind}, which is TOML saved as UTF-8: {error}.") from error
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

    old = path.read_text(encoding="utf-8-sig") if path.exists() else ""
    write_whole(path, updated(old, {"onefold": FORMAT, **content}))


def first_mistake(error: ValidationError) -> str:
    mistake = error.errors()[0]
    place = " › ".join(f"number {key + 1}" if isinstance(key, int) else key for key in mistake["loc"])
    if mistake["type"] == "extra_forbidden":
        return f'There is no setting "{place}".'
    return f"{place}{': ' if place else ''}{mistake['msg'].removeprefix('Value error, ').rstrip('.')}."
