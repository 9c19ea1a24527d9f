import re
from collections.abc import Sequence
from typing import Literal, Self

import polars as pl
from pydantic import ConfigDict, Field, model_validator

from qkb.errors import OnefoldError
from qkb.readings import Reading
from transforms.columns._text import TextColumns, rewritten
from transforms.context import Context
from transforms.patterns import checked, replacement
from transforms.settings import Name, Settings
from transforms.step import Step, listed
from transforms.table import Table


class Replacement(Settings):
    """What to find, and what to put in its place"""

    model_config = ConfigDict(coerce_numbers_to_str=True)

    find: Name = Field(title="Find", description="The text to look for.")
    put: str = Field(
        default="",
        title="Replace with",
        description="After a pattern, $1 stands for its first group.",
        json_schema_extra={"placeholder": "Nothing"},
    )


class Replace(Step):
    """Finds text, and replaces or removes it."""

    title = "Find and replace"
    keywords = "substitute search regex regular expression pattern recode remove text"

    columns: TextColumns = []  # noqa: RUF012
    replacements: list[Replacement] = Field(
        min_length=1,
        title="Replacements",
        description="Each works on the result of the one before, but a whole cell is replaced only once.",
        json_schema_extra={"item": "replacement"},
    )
    match: Literal["anywhere", "word", "cell", "pattern"] = Field(
        default="anywhere",
        title="Look for it",
        description="Where the text must stand to be found.",
        json_schema_extra={
            "labels": {"word": "As a whole word", "cell": "As the whole cell", "pattern": "As a regular expression"}
        },
    )
    match_case: bool = Field(default=False, title="Match letter case", description="Otherwise ltd finds Ltd too.")

    @model_validator(mode="after")
    def _patterns_can_be_used(self) -> Self:
        for each in self.replacements if self.match == "pattern" else ():
            try:
                checked(each.find)
            except OnefoldError as error:
                raise ValueError(str(error)) from None
        return self

    def caption(self) -> str:
        first, *others = self.replacements
        change = f'Replace "{first.find}" with "{first.put}"' if first.put else f'Remove "{first.find}"'
        return change + f" and {len(others)} more" * bool(others) + f" in {listed(self.columns) or 'all columns'}"

    def run(self, context: Context, tables: Sequence[Table]) -> Table:
        table, columns = rewritten(tables[0], self.columns, self._cells if self.match == "cell" else self._parts)
        if self.match == "pattern" or any(re.search("[.,]", each.find + each.put) for each in self.replacements):
            # Decimal marks and date orders may have changed.
            stale = {name: reading for name in columns if (reading := table.readings.get(name))}
            return table.with_readings({
                name: Reading(kind=reading.kind, content=reading.content)
                for name, reading in stale.items() if self.columns or reading.decimal
            })  # fmt: skip
        return table

    def _cells(self, text: pl.Expr) -> pl.Expr:
        key = text.str.strip_chars() if self.match_case else text.str.strip_chars().str.to_lowercase()
        found = {
            (each.find if self.match_case else each.find.lower()).strip(): each.put for each in self.replacements[::-1]
        }
        return key.replace_strict(found, default=text, return_dtype=pl.String)

    def _parts(self, text: pl.Expr) -> pl.Expr:
        for each in self.replacements:
            if self.match == "pattern":
                pattern, put = each.find, replacement(each.put, each.find)
            else:
                pattern, put = pl.escape_regex(each.find), each.put.replace("$", "$$")
            if self.match == "word":  # an edge of punctuation, as in "St.", needs no boundary
                start, end = (r"\b" if re.match(r"\w", each.find[edge]) else "" for edge in (0, -1))
                pattern = start + pattern + end
            text = text.str.replace_all("(?i)" * (not self.match_case) + pattern, put)
        return text
