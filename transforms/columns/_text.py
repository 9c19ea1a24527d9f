"""What the steps that rewrite text share."""

from collections.abc import Callable, Sequence
from typing import Annotated

import polars as pl
from pydantic import Field

from transforms.conversion import as_text
from transforms.settings import Columns
from transforms.table import Table

TextColumns = Annotated[
    Columns,
    Field(
        title="Columns",
        description="None chosen means every column of text.",
        json_schema_extra={"placeholder": "All columns"},
    ),
]


def rewritten(table: Table, chosen: Sequence[str], rewrite: Callable[[pl.Expr], pl.Expr]) -> tuple[Table, list[str]]:
    """The new table, and the columns that were worked on."""
    columns = list(dict.fromkeys(chosen)) or [name for name in table.columns if table.schema[name] == pl.String]
    texts = (rewrite(as_text(pl.col(name), table.schema[name])).alias(name) for name in columns)
    return table.with_columns(*texts), columns
