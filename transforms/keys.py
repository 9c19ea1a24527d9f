"""What rows are grouped, joined and told apart by."""

from typing import Annotated

import polars as pl
from pydantic import Field

from transforms.table import Table

Loosely = Annotated[
    bool, Field(title="Ignore letter case and outer spaces", description='Then "Ann " and "ANN" count as the same.')
]


def key_of(table: Table, column: str, loosely: bool = False) -> pl.Expr:
    """Null for a blank."""
    key = table.filled(column)
    return key.str.strip_chars().str.to_lowercase() if loosely and table.schema[column] == pl.String else key
