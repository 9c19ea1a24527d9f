from collections.abc import Sequence
from typing import Annotated, Any

import polars as pl
from pydantic import BeforeValidator, Field

from qkb.text import patch
from transforms.context import Context
from transforms.settings import Column, Settings
from transforms.step import Reach, Step, listed
from transforms.table import Table

_MAY_BE_ACCENTED = r"[^\x00-\x7f\p{Cyrillic}\p{Greek}\p{Han}\p{Hangul}\p{Hiragana}\p{Hebrew}\p{Thai}]"


class Key(Settings):
    """A column to sort by"""

    column: Column = Field(title="Column", description="Numbers and dates are sorted as such.")
    descending: bool = Field(default=False, title="Descending", description="The highest, latest or Z comes first.")


def _spelled_out(keys: Any) -> Any:
    """A column's name alone stands for its key."""
    keys = [keys] if isinstance(keys, str | dict) else keys
    return [{"column": key} if isinstance(key, str) else key for key in keys] if isinstance(keys, list) else keys


class Sort(Step):
    """Puts the rows in order.

    Text is sorted without regard to letter case and accents. Blanks come last, and ties keep their order.
    """

    title = "Sort"
    keywords = "order by arrange rank ascending descending alphabetical"

    by: Annotated[list[Key], BeforeValidator(_spelled_out)] = Field(
        min_length=1,
        title="Sort by",
        description="Each column breaks the ties of the one before.",
        json_schema_extra={"item": "column", "joiner": "then"},
    )

    @property
    def reach(self) -> Reach:
        return "table"

    def caption(self) -> str:
        return f"Sort by {listed([key.column + ' (descending)' * key.descending for key in self.by])}"

    def run(self, context: Context, tables: Sequence[Table]) -> Table:
        [table] = tables
        return table.order([_sort_key(table, key.column) for key in self.by], [key.descending for key in self.by])


def _sort_key(table: Table, column: str) -> pl.Expr:
    if table.schema[column] == pl.String and table.reading(column).kind == "text":
        return pl.col(column).map_batches(_alphabetical, return_dtype=pl.String, is_elementwise=True)
    return table.values(column).fill_nan(None) if table.schema[column].is_float() else table.values(column)


def _alphabetical(texts: pl.Series) -> pl.Series:
    small = texts.str.strip_chars().str.to_lowercase().replace("", None)
    return patch(small, small.str.contains(_MAY_BE_ACCENTED), _without_accents)


def _without_accents(texts: pl.Series) -> pl.Series:
    bare = texts.str.normalize("NFKD").str.replace_all(r"(\p{Latin})\p{Mn}+", "$1").str.normalize("NFC")
    return bare.str.replace_many({"ß": "ss", "æ": "ae", "œ": "oe", "ø": "o", "ł": "l", "đ": "d"})
