from collections.abc import Sequence
from hashlib import sha256
from typing import Literal, Self

import polars as pl
from pydantic import Field, model_validator

from transforms.context import Context
from transforms.settings import Columns, NewColumn
from transforms.step import Step, listed
from transforms.table import ROW, Table


class UniqueIdentifier(Step):
    """Adds an id to each row.

    A sequence counts the rows. A UUID (version 8) is made from the row's place and values, so that the same input
    gives the same ids. A hash is made from chosen columns alone, so that it lasts while they do.
    """

    title = "Unique identifier"
    keywords = "id key number sequence uuid guid hash surrogate record id"

    into: NewColumn = Field(default="UID", title="New column", description="The name of the id column.")
    kind: Literal["sequence", "uuid", "hash"] = Field(
        default="sequence",
        title="Kind",
        description="How the ids are made.",
        json_schema_extra={"labels": {"uuid": "UUID", "hash": "Hash of columns"}},
    )
    start: int = Field(
        default=1,
        ge=0,
        le=10**18,
        title="Start at",
        description="The first number of a sequence.",
        json_schema_extra={"when": {"kind": ["sequence"]}},
    )
    columns: Columns = Field(
        default=[],
        title="Hash of",
        description="The columns that a hash is made from.",
        json_schema_extra={"when": {"kind": ["hash"]}},
    )
    prefix: str = Field(default="", title="Prefix", description="Text to put before each id.")

    @model_validator(mode="after")
    def _only_a_hash_has_columns(self) -> Self:
        if self.kind == "hash" and not self.columns:
            raise ValueError("Choose the columns that the hash is made from.")
        if self.columns and "kind" not in self.model_fields_set:
            raise ValueError('Columns are chosen, so set the kind to "hash".')
        return self

    def caption(self) -> str:
        kinds = {"sequence": f"numbers from {self.start}", "uuid": "UUIDs", "hash": f"a hash of {listed(self.columns)}"}
        return f"{self.into}: {kinds[self.kind]}"

    def run(self, context: Context, tables: Sequence[Table]) -> Table:
        tables[0].refuse_existing(self.into)
        table = tables[0].order()
        if self.kind == "sequence":
            ids = pl.col(ROW) + self.start
        elif self.kind == "hash":
            ids = _digest(table, self.columns)
        else:
            ids = _digest(table, [ROW, *table.columns]).str.replace(_UUID_FIELDS, "${1}-${2}-8${3}-a${4}-${5}")
        return table.with_columns((pl.lit(self.prefix) + ids.cast(pl.String) if self.prefix else ids).alias(self.into))


_UUID_FIELDS = "^(.{8})(.{4}).(.{3}).(.{3})(.{12})$"  # around the version and the variant


def _digest(table: Table, columns: Sequence[str]) -> pl.Expr:
    """128 bits of SHA-256. Each value goes in with its length, so that ("ab", "c") is not ("a", "bc")."""
    texts = [table.filled(column).cast(pl.String).fill_null("") for column in columns]
    joined = pl.concat_str(pl.format("{}:{}", text.str.len_bytes(), text) for text in texts).cast(pl.Binary)

    def digests(rows: pl.Series) -> pl.Series:
        return pl.Series([sha256(row).hexdigest()[:32] for row in rows.to_list()], dtype=pl.String)

    return joined.map_batches(digests, return_dtype=pl.String, is_elementwise=True)
