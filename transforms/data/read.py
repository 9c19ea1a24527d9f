from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Literal, Self

import polars as pl
from pydantic import Field, model_validator

from qkb.readings import Reading
from transforms.context import Context
from transforms.data import _source
from transforms.data._files import Files
from transforms.data._place import (
    ADVANCED,
    Address,
    Encoding,
    PasswordVariable,
    Separator,
    database_at,
    is_server,
    short_name,
)
from transforms.formats import files
from transforms.formats.evidence import spread_sample, stored_as_text
from transforms.formats.kinds import format_of
from transforms.formats.request import Request
from transforms.formats.totals_row import is_totals_row
from transforms.settings import InputFile, Name, NewColumn, SqlQuery
from transforms.step import OUT, Reach, Step
from transforms.table import ROW, Table

REJECTED = "rejected"
_REJECTED_COLUMNS = {"file": pl.String, "line": pl.Int64, "text": pl.String, "reason": pl.String}


class Read(Step):
    """Reads a table from a file, from many files or from a database."""

    title = "Read"
    keywords = "input source open import load csv tsv excel xlsx xls ods parquet json database sql query folder"
    inputs = ()

    path: InputFile | None = Field(
        default=None, title="File", description="The file to read. With * or ? in it, all the files that fit."
    )
    url: Address = None
    table: Name | None = Field(default=None, title="Table", description="The table or view, or schema.table.")
    query: SqlQuery | None = Field(
        default=None, title="Query", description="A SELECT, in place of a table. ${name} binds a parameter."
    )
    password_env: PasswordVariable = None
    sheet: Name | None = Field(
        default=None, title="Sheet", description="A workbook's sheet, or a JSON document's list. Else the first table."
    )
    encoding: Encoding | None = Field(
        default=None, title="Encoding", description="Such as utf-8 or cp1252. Detected if not set."
    )
    separator: Separator | None = Field(
        default=None, title="Separator", description='One character, "tab" or "none". Detected if not set.'
    )
    header_row: int | None = Field(
        default=None, ge=0, title="Header row", description="The row of the headings; 0 for none. Detected if not set."
    )
    readings: dict[str, Reading] = Field(default={}, title="Columns", description="How each column is read.")
    bad_rows: Literal["stop", "reject"] = Field(
        default="stop",
        title="Unreadable rows",
        description='Stop the run and name the line, or send such rows to the output "rejected".',
        json_schema_extra={**ADVANCED, "labels": {"stop": "Stop the run", "reject": "Send to the rejected output"}},
    )
    quotes: bool = Field(
        default=True,
        title="Quotes enclose cells",
        description="Turn it off for an export in which quotes are text like any other.",
        json_schema_extra=ADVANCED,
    )
    file_column: NewColumn | None = Field(
        default=None,
        title="File name column",
        description='A new column for the name of each row\'s file. With a pattern it is "file" if not set.',
        json_schema_extra=ADVANCED,
    )
    keep_totals: bool = Field(
        default=False,
        title="Keep a last row of totals",
        description="Otherwise a last row that is labelled Total and holds a column's sum is left out.",
        json_schema_extra=ADVANCED,
    )

    @model_validator(mode="after")
    def _names_one_source(self) -> Self:
        if bool(self.path) == bool(self.url):
            raise ValueError("Choose a file (path) or a database (url)" + (", not both." if self.path else "."))
        if self.url and bool(self.table) == bool(self.query):
            raise ValueError("Choose a table or write a query" + (", not both." if self.table else "."))
        return self

    @property
    def ports(self) -> tuple[str, ...]:
        return (OUT, REJECTED) if self.bad_rows == "reject" else (OUT,)

    @property
    def reach(self) -> Reach:
        return "whole" if self.path and format_of(self.path) == "excel" else "rows"

    @property
    def knows_columns(self) -> bool:
        """A check opens no connection, and any JSON record may bring a new column."""
        return self.path is not None and format_of(self.path) not in ("json", "jsonl")

    @property
    def needs_trust(self) -> bool:
        return is_server(self.url) or super().needs_trust

    def further_files(self, folder: Path) -> list[Path]:
        if self.path:
            return files.matching(folder, self.path)
        file = None if is_server(self.url) else database_at(self.url or "", None, folder).file
        return [file, file.with_name(f"{file.name}-wal")] if file else []

    def caption(self) -> str:
        part = self.table or "a query" if self.url else self.sheet
        return f"Read {f'{part} from ' if part else ''}{short_name(self.path or self.url or '')}"

    def run(self, context: Context, tables: Sequence[Table]) -> dict[str, Table]:
        table, requests = self._from_files(context, self.path) if self.path else self._from_database(context)
        asked = list(requests.values())
        for name, request in requests.items():
            _source.report(request, context, f"{name}: " if len(requests) > 1 else "")
        context.report.found |= {"files": list(requests) if self.path else [], "sheets": asked[0].sheets}
        if context.mode != "check":
            table = _source.without_unused_columns(table, asked)
        sample = spread_sample(table)
        found = format_of(self.path) if self.path else None
        if found not in ("csv", "excel"):
            has_dates = found == "parquet" or is_server(self.url)
            asked[0].readings |= stored_as_text(sample, ("number", "date") if has_dates else ("number",))
        elif not (self.keep_totals or context.most_rows) and is_totals_row(sample.tail(1), table, context):
            table, sample = table.filter(pl.col(ROW) < table.count() - 1), sample.head(-1)
        table = _source.with_readings_settled(table, sample, self.readings, asked, context)
        return {OUT: table, REJECTED: _rejected(context, requests)} if REJECTED in self.ports else {OUT: table}

    def _request(self, context: Context, doing: str, place: int = 0, places: int = 1) -> Request:
        return Request(
            scratch=context.scratch,
            encoding=self.encoding,
            separator=self.separator,
            quotes=self.quotes,
            header_row=self.header_row,
            sheet=self.sheet,
            columns_only=context.mode == "check",
            first_look=context.most_rows is not None,
            keeps_bad_rows=self.bad_rows == "reject",
            progress=lambda share: context.progress(doing, None if share is None else (place + share) / places),
        )

    def _from_database(self, context: Context) -> tuple[Table, dict[str, Request]]:
        from transforms.formats import database

        request = self._request(context, "Reading the database")
        source = database_at(self.url or "", self.password_env, context.folder)
        batches = database.read(source, self.table, self.query, context.params, request)
        return context.source(_source.first_rows(batches, context.most_rows)), {"": request}

    def _from_files(self, context: Context, pattern: str) -> tuple[Table, dict[str, Request]]:
        column = self.file_column or ("file" if files.is_pattern(pattern) else None)
        found = Files(context, Files.named(context, pattern), column, partial(self._request, context))
        return found.table(), found.requests


def _rejected(context: Context, requests: Mapping[str, Request]) -> Table:
    rows = [(name, *row) for name, request in requests.items() for row in request.bad_rows]
    return context.table(pl.DataFrame(rows, schema=_REJECTED_COLUMNS, orient="row"))
