"""Settings, and the types that say what a setting stands for.

Forms choose their widgets by these types, and plans use them to find every column and file that a step names.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated, Any

from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    GetCoreSchemaHandler,
    StringConstraints,
    ValidationInfo,
)
from pydantic_core import CoreSchema, core_schema

from qkb.definition import LOOSEST, STRICTEST


class Settings(BaseModel):
    """A step's settings, or a part of them such as one rule."""

    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)


@dataclass(frozen=True)
class Role:
    """Marks a text setting. A `Rewrite`, given as the context of validation, sees every marked value."""

    def __get_pydantic_core_schema__(self, source: Any, handler: GetCoreSchemaHandler) -> CoreSchema:
        def visit(value: str, info: ValidationInfo) -> str:
            return str(info.context(self, value)) if info.context else value

        return core_schema.with_info_after_validator_function(visit, handler(source))


Rewrite = Callable[[Role, str], str]


@dataclass(frozen=True)
class ColumnOf(Role):
    """A column of the input at this position; with None, of any input."""

    input: int | None = 0


@dataclass(frozen=True)
class MakesColumn(Role):
    pass


@dataclass(frozen=True)
class File(Role):
    """A path from the plan's folder. `kind` is what a file dialog offers."""

    kind: str = "table"
    reads: bool = True
    writes: bool = False


@dataclass(frozen=True)
class Source(Role):
    """Code or SQL. Parameters are bound by the step, never spliced into it."""

    language: str


@dataclass(frozen=True)
class Slider:
    """Marks the sensitivity of a match code, for the form."""


Name = Annotated[str, StringConstraints(min_length=1)]
Column = Annotated[Name, ColumnOf(0)]
# One column may be written without the list around it.
Columns = Annotated[list[Column], BeforeValidator(lambda value: [value] if isinstance(value, str) else value)]
SecondColumn = Annotated[Name, ColumnOf(1)]
AnyColumn = Annotated[Name, ColumnOf(None)]
NewColumn = Annotated[Name, MakesColumn()]
InputFile = Annotated[Name, File()]
OutputFile = Annotated[Name, File(reads=False, writes=True)]
PythonCode = Annotated[str, Source("python")]
SqlExpression = Annotated[Name, Source("expression")]
SqlQuery = Annotated[Name, Source("sql")]
Sensitivity = Annotated[int, Field(ge=LOOSEST, le=STRICTEST), Slider()]
