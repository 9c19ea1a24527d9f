"""What a rule can demand of one value. Domains and the rules of a plan share these."""

import datetime as dt
import math
from collections.abc import Iterator
from typing import Annotated, Any, Self

import polars as pl
from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, field_validator, model_validator

from qkb.base import DefinitionName, KnowledgeBase
from qkb.definition import Hints
from qkb.readings import Kind, Settled, holds_value
from qkb.shapes import has_shape


def _bound(value: Any) -> Any:
    """A parameter or a form gives text."""
    if not isinstance(value, str):
        return value
    for read in (int, float, dt.date.fromisoformat, dt.datetime.fromisoformat):
        try:
            return read(value.strip())
        except ValueError:
            continue
    raise ValueError(f'"{value}" is neither a number nor a date written like 2026-12-31.')


Bound = Annotated[
    int | float | dt.date | dt.datetime | None, BeforeValidator(_bound), Field(json_schema_extra={"editor": "bound"})
]


class Checks(BaseModel):
    """A value must pass all that are set. A blank fails only `required`."""

    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True, coerce_numbers_to_str=True)

    required: bool = Field(default=False, title="Required", description="A blank breaks the rule.")
    values: list[str] = Field(
        default=[], title="One of", description="The values that are allowed.", json_schema_extra={"editor": "ticked"}
    )
    min: Bound = Field(default=None, title="At least", description="The lowest number or the earliest date.")
    max: Bound = Field(default=None, title="At most", description="The highest number or the latest date.")
    min_length: int | None = Field(default=None, ge=0, title="Shortest", description="In characters.")
    max_length: int | None = Field(default=None, ge=0, title="Longest", description="In characters.")
    shapes: list[str] = Field(
        default=[], title="Patterns", description="As the profile shows them, such as AA-999 or [Word] [number]."
    )
    pattern: str | None = Field(default=None, title="Regular expression", description="The whole value must match it.")
    definition: DefinitionName | None = Field(default=None, title="Valid as", description="Such as email or phone.")
    country: str | None = Field(
        default=None,
        title="Country",
        description="For phones and postcodes that name none.",
        json_schema_extra={"when": {"definition": ["phone", "postcode", "address", "region"]}},
    )

    @field_validator("pattern")
    @classmethod
    def _compiles(cls, pattern: str | None) -> str | None:
        try:
            pl.Series([""]).str.contains(pattern or "")
        except pl.exceptions.PolarsError as error:
            cause = next((line for line in str(error).splitlines() if line.startswith("error: ")), "it is too large")
            raise ValueError(f"{pattern} is not a regular expression: {cause.removeprefix('error: ')}.") from None
        return pattern

    @model_validator(mode="after")
    def _can_be_met(self) -> Self:
        bounds: list[Any] = [bound for bound in (self.min, self.max) if bound is not None]
        if any(isinstance(bound, float) and math.isnan(bound) for bound in bounds):
            raise ValueError("The ends of a range must be numbers or dates.")
        if len({isinstance(bound, dt.date) for bound in bounds}) > 1:
            raise ValueError("The ends of a range must both be numbers, or both dates.")
        if len(bounds) == 2 and _comparable(bounds[0]) > _comparable(bounds[1], end=True):
            raise ValueError(f"Nothing is at least {self.min} and at most {self.max}.")
        if self.max_length is not None and (self.min_length or 0) > self.max_length:
            raise ValueError(f"Nothing is at least {self.min_length} and at most {self.max_length} characters long.")
        return self

    @property
    def range_kind(self) -> Kind | None:
        bound = self.max if self.min is None else self.min
        return None if bound is None else "date" if isinstance(bound, dt.date) else "number"

    def demands(self) -> list[str]:
        """In words, each to follow "must be"."""
        shown = ", ".join(self.values[:3]) + (f" and {len(self.values) - 3} more" if len(self.values) > 3 else "")
        length = _between(self.min_length, self.max_length)
        phrases = (
            self.required and "filled in",
            self.values and f"one of {shown}",
            _between(self.min, self.max),
            length and f"{length} characters long",
            self.shapes and f"like {' or '.join(self.shapes)}",
            self.pattern and f"like {self.pattern}",
            self.definition and f"a valid {self.definition.replace('_', ' ')}",
        )
        return [phrase for phrase in phrases if isinstance(phrase, str) and phrase]

    def broken(self, values: pl.Series, reading: Settled, hints: Hints, knowledge: KnowledgeBase) -> pl.Series:
        """Whether each value fails. They are text, with null for blanks, and `reading` says what they stand for."""
        text = pl.col("text")
        # Among numbers and dates, n/a is a blank.
        present = text.is_not_null() if reading.kind == "text" else holds_value(text)
        failed = pl.any_horizontal(pl.lit(False), *self._failures(values, reading, hints, knowledge))
        verdict = pl.when(present).then(failed).otherwise(self.required)
        return values.to_frame("text").select(verdict).to_series()

    def _failures(
        self, values: pl.Series, reading: Settled, hints: Hints, knowledge: KnowledgeBase
    ) -> Iterator[pl.Expr | pl.Series]:
        if self.values:
            yield ~values.is_in(self.values)
        if self.min is not None:
            yield (reading.value("text") < _comparable(self.min)).fill_null(True)
        if self.max is not None:
            yield (reading.value("text") > _comparable(self.max, end=True)).fill_null(True)
        if self.min_length is not None:
            yield values.str.len_chars() < self.min_length
        if self.max_length is not None:
            yield values.str.len_chars() > self.max_length
        if self.shapes:
            yield ~has_shape(values, self.shapes)
        if self.pattern:
            yield ~values.str.contains(f"^(?:{self.pattern})$")
        if self.definition:
            yield knowledge[self.definition].problem(values, hints).is_not_null()


class NamedChecks(Checks):
    name: str = Field(min_length=1, title="Name", description="What the rule is called where it is broken.")


def _comparable(bound: Any, end: bool = False) -> Any:
    """A range that ends on a day includes all of that day."""
    if isinstance(bound, dt.datetime):
        return bound.astimezone(dt.UTC).replace(tzinfo=None) if bound.tzinfo else bound
    return dt.datetime.combine(bound, dt.time.max if end else dt.time.min) if isinstance(bound, dt.date) else bound


def _between(low: object, high: object) -> str:
    if low is None:
        return "" if high is None else f"at most {high}"
    return f"at least {low}" if high is None else f"{low}" if low == high else f"from {low} to {high}"
