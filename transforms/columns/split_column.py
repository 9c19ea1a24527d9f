from collections.abc import Sequence
from itertools import accumulate
from typing import Any, Literal, Self

import polars as pl
from pydantic import Field, PositiveInt, model_validator

from qkb.base import KnowledgeBase
from qkb.errors import OnefoldError
from transforms.context import Context
from transforms.conversion import as_text
from transforms.patterns import checked, groups_of
from transforms.settings import Column, Name, NewColumn
from transforms.step import Step, listed
from transforms.table import HIDDEN, Table

_PARTS = f"{HIDDEN}parts"


class SplitColumn(Step):
    """Splits a column into several columns, or into rows.

    Parts lose their outer spaces. Where there are more parts than new columns, the last column keeps the rest.
    """

    title = "Split column"
    keywords = "text to columns separate delimiter explode tokenize extract regex fixed width"

    column: Column = Field(title="Column", description="The column to split.")
    by: Literal["separator", "widths", "pattern", "rows"] = Field(
        default="separator",
        title="Split",
        description="How the parts are found, and where they go.",
        json_schema_extra={
            "labels": {
                "separator": "At a separator, into columns",
                "rows": "At a separator, into rows",
                "widths": "After so many characters",
                "pattern": "By a pattern's groups",
            }
        },
    )
    separator: Name = Field(
        default=" ",
        title="Separator",
        description="Any text. A space stands for any run of spaces, tabs and line breaks.",
        json_schema_extra={"when": {"by": ["separator", "rows"]}, "placeholder": "A space"},
    )
    from_end: bool = Field(
        default=False,
        title="Start from the end",
        description="Then the first column keeps the rest.",
        json_schema_extra={"when": {"by": ["separator"]}},
    )
    widths: list[PositiveInt] = Field(
        default=[],
        title="Widths",
        description="Of each part but the last.",
        json_schema_extra={"when": {"by": ["widths"]}, "item": "width"},
    )
    pattern: Name | None = Field(
        default=None,
        title="Pattern",
        description=r"A regular expression with a group for each part, such as (\d+) (.*).",
        json_schema_extra={"when": {"by": ["pattern"]}},
    )
    into: list[NewColumn] = Field(
        default=[],
        title="New columns",
        description="If none are named, they are numbered after the column.",
        json_schema_extra={"when": {"by": ["separator", "widths", "pattern"]}, "item": "column"},
    )
    keep: bool = Field(
        default=True,
        title="Keep the original column",
        description="The new columns follow it.",
        json_schema_extra={"when": {"by": ["separator", "widths", "pattern"]}},
    )

    @model_validator(mode="after")
    def _has_what_it_needs(self) -> Self:
        if (self.by == "widths" and not self.widths) or (self.by == "pattern" and not self.pattern):
            raise ValueError(f'Fill in "{self.by.title()}".')
        if len(set(self.into)) < len(self.into):
            raise ValueError("Two of the new columns have the same name. Give each its own.")
        return self

    @classmethod
    def starting_settings(cls, samples: Sequence[pl.DataFrame], knowledge: KnowledgeBase) -> dict[str, Any]:
        """The first column most of whose values hold one separator."""
        for separator in ("|", ";", ", ", " "):
            for column in samples[0].select(pl.col(pl.String)):
                marks = column.drop_nulls().str.strip_chars().str.count_matches(separator, literal=True)
                if (marks > 0).sum() * 2 > len(marks):
                    into = [f"{column.name}_{n + 1}" for n in range(min(int(marks.quantile(0.5) or 1), 9) + 1)]
                    return {"column": column.name, "separator": separator.strip() or " ", "into": into}
        return {}

    def caption(self) -> str:
        return f"Split {self.column} into {'rows' if self.by == 'rows' else listed(self.into) or 'columns'}"

    def run(self, context: Context, tables: Sequence[Table]) -> Table:
        [table] = tables
        text = as_text(pl.col(self.column), table.schema[self.column])
        if self.by == "rows":
            return self._into_rows(table, text)
        count, parts = self._parts(text)
        names = self.into or [f"{self.column}_{place + 1}" for place in range(count)]
        if len(names) != count:
            raise OnefoldError(f"There are {count} parts, and {len(names)} new columns are named. Name one for each.")
        table.refuse_existing(*(name for name in names if self.keep or name != self.column))
        if self.by == "pattern":
            missed = table.filled(self.column).is_not_null() & ~text.str.contains(self.pattern or "")
            if misses := table.totals({"missed": missed})["missed"]:
                context.warn(f"The pattern does not fit {misses:,} value{'s' * (misses > 1)}: those parts are blank.")
        new = [
            pl.col(_PARTS).struct[place].str.strip_chars().replace("", None).alias(name)
            for place, name in enumerate(names)
        ]
        place, old = table.columns.index(self.column), table.columns
        split = table.with_columns(parts.alias(_PARTS)).select(
            *old[: place + self.keep], *new, *old[place + 1 :], *table.hidden
        )
        return split.with_readings(dict.fromkeys(names))

    def _parts(self, text: pl.Expr) -> tuple[int, pl.Expr]:
        """How many there are, and a structure that holds them."""
        if self.by == "pattern":
            pattern = checked(self.pattern or "")
            pattern = pattern if groups_of(pattern) else f"({pattern})"
            return len(groups_of(pattern)), text.str.extract_groups(pattern)
        if self.by == "widths":
            cuts = zip(accumulate(self.widths, initial=0), [*self.widths, None], strict=True)
            return len(self.widths) + 1, pl.struct(text.str.slice(*cut).alias(str(cut[0])) for cut in cuts)
        count = len(self.into) or 2
        if not self.from_end:
            return count, self._spaced(text).str.splitn(self.separator, count)
        separator = pl.escape_regex(self.separator)
        # The first part takes all it can, and short values leave the first columns blank.
        leading = (
            f"(?:{'(?:' * (count - 2)}(.*){separator}" + f")?(.*?){separator}" * (count - 2) + ")?" if count > 1 else ""
        )
        return count, self._spaced(text).str.extract_groups(f"(?s)^{leading}(.*)$")

    def _spaced(self, text: pl.Expr) -> pl.Expr:
        return text.str.strip_chars().str.replace_all(r"\s\s+|[^\S ]", " ") if self.separator == " " else text

    def _into_rows(self, table: Table, text: pl.Expr) -> Table:
        """A blank keeps its row."""
        part = pl.element().str.strip_chars()
        parts = self._spaced(text).str.split(self.separator).list.eval(part).list.filter(pl.element() != "")
        column = self.column
        rows = table.map(lambda batch: batch.with_columns(parts.alias(column)).explode(column, empty_as_null=True))
        return rows.order().with_readings({column: None})
