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

    def __init__(self, project: Path | None = None) -> None:
        self.words = Words(project)
        self._loaded: dict[str, Definition] = {}

    def __getitem__(self, name: DefinitionName) -> Definition:
        if name not in self._loaded:
            module = import_module(f"qkb.definitions.{name}")
            self._loaded[name] = getattr(module, name.title().replace("_", ""))(self.words)
        return self._loaded[name]
