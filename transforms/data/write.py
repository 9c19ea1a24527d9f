from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Literal, Self

import polars as pl
from pydantic import Field, model_validator

from qkb.errors import OnefoldError
from qkb.readings import likely_kind
from transforms.context import Context
from transforms.data._chunks import Encode, batches, chunks
from transforms.data._place import (
    ADVANCED,
    SEPARATOR_NAMES,
    Address,
    Encoding,
    PasswordVariable,
    UsualSeparator,
    database_at,
    is_server,
    short_name,
)
from transforms.formats import csv_write, json, parquet, xlsx
from transforms.formats.kinds import format_of, format_to_write, suffix_of
from transforms.headings import unguarded
from transforms.settings import Columns, Name, OutputFile
from transforms.step import Reach, Step, listed
from transforms.table import HIDDEN, ORIGIN, Table, row_name

_ROWS_SEEN = 100


class Write(Step):
    """Writes the table to a file or a database."""

    title = "Write"
    keywords = "output target save export csv tsv excel xlsx parquet json database upsert merge insert"
    more_inputs = True  # a workbook's further sheets

    path: OutputFile | None = Field(
        default=None,
        title="File",
        description="Its ending gives the format: .csv, .tsv, .xlsx, .parquet, .json or .jsonl; add .gz to pack text.",
    )
    url: Address = None
    table: Name | None = Field(default=None, title="Table", description="The table to write, or schema.table.")
    password_env: PasswordVariable = None
    mode: Literal["create", "append", "replace", "upsert"] = Field(
        default="create",
        title="If the table exists",
        description="A table that does not exist is created in any case.",
        json_schema_extra={
            "labels": {
                "create": "Stop the run",
                "append": "Add the rows",
                "replace": "Replace its rows",
                "upsert": "Update by key, add the rest",
            }
        },
    )
    keys: Columns = Field(
        default=[],
        title="Key",
        description="The columns that identify a row, for an upsert.",
        json_schema_extra={"when": {"mode": ["upsert"]}},
    )
    sheets: list[Name] = Field(
        default=[],
        title="Sheet names",
        description="A workbook gets a sheet for each input. One without a name is called after its step.",
    )
    separator: UsualSeparator | None = Field(
        default=None,
        title="Separator",
        description="If not set, a tab for .tsv and a comma otherwise.",
        json_schema_extra={**ADVANCED, "labels": {**SEPARATOR_NAMES}, "placeholder": "By the file's ending"},
    )
    encoding: Encoding = Field(
        default="utf-8",
        title="Encoding",
        description="For CSV. With utf-8-sig, Excel shows accents rightly on a double click.",
        json_schema_extra=ADVANCED,
    )
    line_end: Literal["lf", "crlf"] = Field(
        default="lf",
        title="Line ends",
        description="For CSV.",
        json_schema_extra={**ADVANCED, "labels": {"lf": "Unix (LF)", "crlf": "Windows (CR LF)"}},
    )
    exact: bool = Field(
        default=False,
        title="Write formulas exactly",
        description="Otherwise a CSV cell that a spreadsheet would execute gets a leading apostrophe.",
        json_schema_extra=ADVANCED,
    )

    @model_validator(mode="after")
    def _names_one_target(self) -> Self:
        if bool(self.path) == bool(self.url):
            raise ValueError("Choose a file (path) or a database (url)" + (", not both." if self.path else "."))
        if self.url and not self.table:
            raise ValueError('Fill in "Table".')
        if self.path and self.mode in ("append", "upsert"):
            raise ValueError(f"A file is always written whole: {self.mode} is for databases.")
        if self.mode == "upsert" and not self.keys:
            raise ValueError('Fill in "Key" (keys): an upsert must know which columns identify a row.')
        return self

    @property
    def reach(self) -> Reach:
        return "whole" if self.path and format_of(self.path) == "excel" else "rows"

    @property
    def needs_trust(self) -> bool:
        return is_server(self.url)

    def caption(self) -> str:
        if self.path:
            return f"Write {short_name(self.path)}"
        verb = {"create": "Create", "append": "Add to", "replace": "Replace", "upsert": "Update"}[self.mode]
        return f"{verb} {self.table} in {short_name(self.url or '')}"

    def run(self, context: Context, tables: Sequence[Table]) -> Table:
        table = tables[0]
        found = format_to_write(self.path) if self.path else None
        if len(tables) > 1 and found != "excel":
            raise OnefoldError("Only a workbook takes several inputs, as sheets. To stack tables, add an Append step.")
        if not all(each.columns for each in tables):
            raise OnefoldError("There are no columns to write.")
        sheets = xlsx.sheet_names(self.sheets, context.input_names) if found == "excel" else []
        if context.mode != "run":
            return table
        if not self.path:
            self._stage_for_database(context, table)
            return table
        staged = context.stage(context.path(self.path))
        if found == "excel":
            fitted = [xlsx.fitted(each.with_columns(*_typed(each))) for each in tables]
            xlsx.write(staged, {name: batches(each, context) for name, each in zip(sheets, fitted, strict=True)})
        elif found == "parquet":
            parquet.write(staged, chunks(table, context, partial(_encoded, parquet.encoded, _typed(table))))
        elif found != "csv":
            encode = partial(_encoded, json.encoded, _typed(table))
            json.write(staged, chunks(table, context, encode), lines=found == "jsonl")
        else:
            self._write_text(context, table, staged)
        return table

    def _write_text(self, context: Context, table: Table, staged: Path) -> None:
        separator = self.separator or ("\t" if suffix_of(staged) in (".tsv", ".tab") else ",")
        style = csv_write.Style(separator, "\r\n" if self.line_end == "crlf" else "\n", self.encoding, not self.exact)
        if guarded := csv_write.write(staged, table.columns, chunks(table, context, style.rows), style):
            context.report.found["guarded"] = guarded
            context.warn(
                f"{guarded:,} cell{'s' * (guarded > 1)} that a spreadsheet would execute got a leading apostrophe. "
                'To write them as they are, set "Write formulas exactly" (exact).'
            )

    def _stage_for_database(self, context: Context, table: Table) -> None:
        from transforms.formats.database_write import TYPED, WriteTable

        keys = self.keys if self.mode == "upsert" else []
        if keys:
            _check_keys(table, keys)
        typed = {TYPED + unguarded(name): name for name in _may_be_typed(table)}
        both = table.with_columns(**{copy: table.typed(name) for copy, name in typed.items()})
        changed = [copy for copy, name in typed.items() if both.schema[copy] != table.schema[name]]
        staged = context.scratch_file("rows.parquet")
        parquet.write(staged, chunks(both, context, parquet.encoded, changed))
        database = database_at(self.url or "", self.password_env, context.folder)
        context.effects.append(
            WriteTable(
                database=database, table=self.table, mode=self.mode, keys=list(map(unguarded, keys)), staged=staged
            )
        )


def _typed(table: Table) -> list[pl.Expr]:
    return [table.typed(name).alias(name) for name in _may_be_typed(table)]


def _encoded(encode: Encode, typed: Sequence[pl.Expr], rows: pl.DataFrame) -> tuple[bytes, int]:
    """A chunk at a time, so that no typed copy of the table is held."""
    return encode(rows.with_columns(typed))


def _may_be_typed(table: Table) -> list[str]:
    """The first rows rule out most columns of text, which spares a look at all of each."""
    first = table.head(_ROWS_SEEN)[table.columns].select(pl.col(pl.String))
    return [texts.name for texts in first if likely_kind(texts) != "text" or not texts.str.contains(r"\S").any()]


def _check_keys(table: Table, keys: Sequence[str]) -> None:
    parts = {f"{HIDDEN}key{place}": table.filled(key) for place, key in enumerate(keys)}
    key = table.select(ORIGIN, **parts)
    for origin in key.filter(pl.any_horizontal(pl.col(list(parts)).is_null())).head(1)[ORIGIN]:
        raise OnefoldError(
            f"The key ({listed(keys)}) is blank in {row_name(origin)}. Fill it in, or filter the row out."
        )
    repeats = key.per_group(list(parts), lambda batch: batch.filter(batch.select(list(parts)).is_duplicated()))
    for origin, *values in repeats.head(1).iter_rows():
        raise OnefoldError(
            f'The key "{", ".join(map(str, values))}" of {row_name(origin)} is in several rows. '
            "Keep one of them, with a Remove duplicates step."
        )
