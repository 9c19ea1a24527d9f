"""The definitions, by the names that plans use."""

from importlib import import_module
from pathlib import Path
from typing import Literal, get_args

import polars as pl

from qkb.definition import Definition, Hints
from qkb.errors import OnefoldError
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

    def country_code(self, typed: str) -> str:
        """For a setting: from a country's name or any of its codes."""
        code = self["country"].standardize(pl.Series([typed]), Hints()).item()
        if code is None:
            raise OnefoldError(f'"{typed}" is not a country. Give a name, or a code such as GB.')
        return str(code)
