"""What reading and writing share: the settings that say where a table is."""

from __future__ import annotations

import codecs
from pathlib import Path, PurePath
from typing import TYPE_CHECKING, Annotated, Any, Literal

from pydantic import AfterValidator, BeforeValidator, Field

from transforms.formats.secrets import holds_password
from transforms.settings import Name

if TYPE_CHECKING:
    from transforms.formats.database import Database

ADVANCED: dict[str, Any] = {"advanced": True}
SEPARATOR_NAMES = {",": "Comma", ";": "Semicolon", "\t": "Tab", "|": "Bar", "none": "None: one column"}


def _without_password(url: str) -> str:
    if holds_password(url):
        raise ValueError(
            "A plan must not hold a password. Take it out of the address, and enter it in the step's form, "
            "which keeps it in the keyring, or name an environment variable in password_env."
        )
    return url


def _known_encoding(name: str) -> str:
    try:
        "".encode(name)
    except LookupError:
        raise ValueError(f'There is no encoding "{name}". Usual ones are utf-8, cp1252 and utf-16.') from None
    return codecs.lookup(name).name


def _one_character(separator: str) -> str:
    if separator != "none" and (len(separator) != 1 or separator in '"\r\n'):
        raise ValueError('A separator is one character, such as "," or ";", or "tab", or "none".')
    return separator


def _spelled_out(separator: Any) -> Any:
    return "\t" if separator in ("tab", "\\t") else separator


Address = Annotated[
    Annotated[Name, AfterValidator(_without_password)] | None,
    Field(title="Database", description="Such as postgresql://user@server/name or sqlite:///file.db."),
]
PasswordVariable = Annotated[
    Name | None,
    Field(
        title="Password variable",
        description="The environment variable that holds the password. Without one, the keyring is asked.",
    ),
]
Encoding = Annotated[Name, AfterValidator(_known_encoding)]
Separator = Annotated[str, BeforeValidator(_spelled_out), AfterValidator(_one_character)]
UsualSeparator = Annotated[Literal[",", ";", "\t", "|"], BeforeValidator(_spelled_out)]


def database_at(url: str, password_env: str | None, folder: Path) -> Database:
    from transforms.formats.database import Database

    return Database(url=url, password_env=password_env, folder=folder.resolve())


def is_server(url: str | None) -> bool:
    return url is not None and not url.startswith(("sqlite:", "sqlite+"))


def short_name(place: str) -> str:
    """Of a file or a database, for captions."""
    return PurePath(place.partition("?")[0] if "://" in place else place).name
