"""Finds the domain of each column that a step names."""

from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, NamedTuple

from pydantic import Field

from qkb.domains.file import DomainFile
from qkb.domains.model import BuiltIn
from qkb.errors import OnefoldError, did_you_mean
from qkb.words import Words
from transforms.settings import File, Name

DomainName = Annotated[
    BuiltIn | Annotated[Name, File(kind="domain")],
    Field(union_mode="left_to_right", json_schema_extra={"editor": "domain"}),
]


class Assigned(NamedTuple):
    domain: DomainFile | None  # None for a part that only implications speak of
    composite: DomainFile | None = None
    part: str = ""


def assigned(domains: Mapping[str, str], parts: Mapping[str, str], folder: Path, words: Words) -> dict[str, Assigned]:
    """A column takes the part of a composite domain that `parts` names, else the one with its own name."""
    files = {name: DomainFile.open(name, folder, words) for name in dict.fromkeys(domains.values())}
    found: dict[str, Assigned] = {}
    for column, name in domains.items():
        file = files[name]
        if not file.whole.parts:
            found[column] = Assigned(file)
            continue
        for implied in file.whole.implies:
            for unknown in (implied.when.keys() | implied.then.keys()) - file.whole.parts.keys():
                raise OnefoldError(f'{name} implies something of "{unknown}", which is not among its [parts].')
        wanted = parts.get(column, column)
        part = {part.casefold(): part for part in file.whole.parts}.get(wanted.strip().casefold())
        if part is None:
            choices = did_you_mean(wanted, file.whole.parts)
            raise OnefoldError(f'{name} has no part "{wanted}". Say under Parts which one "{column}" is. {choices}')
        if any(other.composite is file and other.part == part for other in found.values()):
            raise OnefoldError(f'Two columns are the part "{part}" of {name}. Correct each set in a step of its own.')
        found[column] = Assigned(file.part(part, words), file, part)
    return found
