"""The contract of a step. Its palette entry, form, checks and reference page all derive from it."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar, Literal, Self

from transforms.settings import Rewrite, Role, Settings, Source

if TYPE_CHECKING:
    import polars as pl

    from qkb.base import KnowledgeBase
    from transforms.context import Context
    from transforms.table import Table

OUT = "out"

# rows:  each row by itself, so a preview can show the first ones at once.
# table: needs all rows, and any engine can spread the work.
# whole: needs all rows in one process.
Reach = Literal["rows", "table", "whole"]


class Step(Settings):
    """The fields are the step's settings, and the docstring's first line is its summary in the palette."""

    title: ClassVar[str]
    keywords: ClassVar[str] = ""  # what else users may search for, such as other tools' names for it
    inputs: ClassVar[tuple[str, ...]] = ("rows",)
    more_inputs: ClassVar[bool] = False  # whether the last input takes any number of wires

    @property
    def ports(self) -> tuple[str, ...]:
        """The outputs. A wire that names none takes the first."""
        return (OUT,)

    @property
    def reach(self) -> Reach:
        return "rows"

    @property
    def knows_columns(self) -> bool:
        """If true, checking a plan runs the step on no rows to learn its columns. If false, it is not run."""
        return True

    @property
    def needs_trust(self) -> bool:
        """Whether it runs code or SQL, or opens a connection, that the plan's author chose."""
        return any(isinstance(role, Source) and role.language != "expression" for role, _ in self.mentions())

    @abstractmethod
    def caption(self) -> str:
        """What these settings do, in one short sentence."""

    @abstractmethod
    def run(self, context: Context, tables: Sequence[Table]) -> Table | dict[str, Table]:
        """The first port's table, or tables by port. Ports that `context.wants` denies may be left out."""

    @classmethod
    def starting_settings(cls, samples: Sequence[pl.DataFrame], knowledge: KnowledgeBase) -> dict[str, Any]:
        """Settings for a step that was just added, from a sample of each input."""
        return {}

    def further_files(self, folder: Path) -> list[Path]:
        """Files that it reads beyond those that its settings name, so that a preview knows when it is stale."""
        return []

    def rewritten(self, rewrite: Rewrite) -> Self:
        """The same step, with every column, file and piece of code passed through `rewrite`."""
        return self.model_validate(self.model_dump(exclude_unset=True, by_alias=True), context=rewrite)

    def mentions(self) -> list[tuple[Role, str]]:
        """Every column, file and piece of code in the settings."""
        found: dict[tuple[Role, str], None] = {}

        def note(role: Role, value: str) -> str:
            found[role, value] = None
            return value

        self.rewritten(note)
        return list(found)


def listed(names: Sequence[str], most: int = 3) -> str:
    """For captions: "a, b and c", or "a, b and 4 more"."""
    shown = list(names) if len(names) <= most else [*names[: most - 1], f"{len(names) - most + 1} more"]
    return " and ".join(filter(None, (", ".join(shown[:-1]), *shown[-1:])))
