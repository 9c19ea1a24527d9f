from collections.abc import Sequence
from typing import Annotated, Self

import polars as pl
from pydantic import AfterValidator, Field, model_validator

from transforms.context import Context
from transforms.rows._selection import Selection
from transforms.settings import Name, Settings
from transforms.step import Step, listed
from transforms.table import HIDDEN, Table


def _without_dot(name: str) -> str:
    if "." in name:
        raise ValueError(f'An output\'s name cannot hold a dot, as "{name}" does.')
    return name


Port = Annotated[Name, AfterValidator(_without_dot)]


class _Named(Settings):
    name: Port = Field(title="Output", description="What the output is called.")


class Case(Selection, _Named):
    """An output and its rows"""


class ConditionalSplit(Step):
    """Sends each row to the first output whose condition it meets."""

    title = "Conditional split"
    keywords = "route switch branch case if else divide partition"

    cases: list[Case] = Field(
        min_length=1, title="Outputs", description="They are tried in order.", json_schema_extra={"item": "output"}
    )
    others: Port = Field(default="other", title="Other rows go to", description="The output for all remaining rows.")
    every_match: bool = Field(
        default=False,
        title="Send a row to every output that it fits",
        description="Otherwise only the first gets it.",
        json_schema_extra={"advanced": True},
    )

    @model_validator(mode="after")
    def _names_differ(self) -> Self:
        if twice := next((port for port in self.ports if self.ports.count(port) > 1), None):
            raise ValueError(f'Two outputs are called "{twice}". Give each its own name.')
        return self

    @property
    def ports(self) -> tuple[str, ...]:
        return *(case.name for case in self.cases), self.others

    def caption(self) -> str:
        return f"Split into {listed(self.ports, most=4)}"

    def run(self, context: Context, tables: Sequence[Table]) -> dict[str, Table]:
        [table] = tables
        tests = {f"{HIDDEN}case{place}": case.holds(table, context.params) for place, case in enumerate(self.cases)}
        tested, taken, rows = table.with_columns(**tests), pl.lit(False), []
        for test in tests:
            rows.append(pl.col(test) if self.every_match else pl.col(test) & ~taken)
            taken |= pl.col(test)
        outputs = zip(self.ports, [*rows, ~taken], strict=True)
        return {port: tested.filter(keep).drop(*tests) for port, keep in outputs if context.wants(port)}
