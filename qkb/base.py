"""The definitions, by the names that plans use."""

from importlib import import_module
from pathlib import Path
from typing import Literal, get_args

from qkb.definition import Definition
from qkb.words import Words

DefinitionName = Literal[
    "name", "given_name", "family_name", "organization", "address", "city", "region", "postcode", "country",
    "email", "phone", "date", "birth_date", "job_title", "url", "identifier", "text",
]  # fmt: skip
DEFINITION_NAMES: tuple[DefinitionName, ...] = get_args(DefinitionName)


class KnowledgeBase:
    """The definitions as one project sees them. Each is loaded when first asked for."""

    def __init__(self, project: Path | None = None, words: Words | None = None) -> None:
        self.words = words or Words(project)

    def __getitem__(self, name: DefinitionName) -> Definition:
        kind: type[Definition] = getattr(import_module(f"qkb.definitions.{name}"), name.title().replace("_", ""))
        return kind.shared(self.words)
