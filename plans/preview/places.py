"""What the forms of reading, writing and expressions ask of a worker."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

import polars as pl

from qkb.errors import OnefoldError
from transforms.context import Context
from transforms.data._place import database_at
from transforms.expressions import calculation, columns_in
from transforms.formats import files
from transforms.formats.request import Request
from transforms.formats.secrets import keep_password
from transforms.formats.values import as_text
from transforms.headings import find_column
from transforms.table import HIDDEN, Table

_ROWS_SHOWN, _COLUMNS_SHOWN, _LONGEST_SHOWN = 40, 30, 80
_ROWS_TRIED, _EXAMPLES = 1000, 4
_RESULT = f"{HIDDEN}result"


class Glimpse(NamedTuple):
    rows: list[tuple[int, list[str]]]  # as the file has them, titles too, each with its number
    detected: dict[str, Any]
    sheets: list[str]


class Trial(NamedTuple):
    examples: list[tuple[str, str]]  # the values that went in, and the result
    summary: str
    columns: str = ""  # that those values are from


def glimpse(context: Context, tables: Sequence[Table], pattern: str, pinned: Mapping[str, Any]) -> Glimpse:
    """As much as can be seen of the file, also where reading it fails: that is when it is needed most."""
    request = Request(context.scratch, columns_only=True, **pinned)
    for path in files.matching(context.folder, pattern)[:1]:
        with suppress(OnefoldError):
            next(files.read(path, request))
    rows = [(number, [_short(cell) for cell in cells[:_COLUMNS_SHOWN]]) for number, cells in request.head[:_ROWS_SHOWN]]
    return Glimpse(rows, request.detected, request.sheets)


def database_tables(
    context: Context, tables: Sequence[Table], url: str, variable: str | None, password: str | None = None
) -> list[str]:
    """A password goes into the keyring once the database has accepted it."""
    from transforms.formats.database import table_names

    names = table_names(database_at(url, variable, context.folder), password)
    if password:
        keep_password(url, password)
    return names


def trial(context: Context, tables: Sequence[Table], expression: str) -> Trial:
    first = context.table(tables[0].head(_ROWS_TRIED)).with_readings(tables[0].readings)
    rows = first.with_columns(calculation(expression, first, context.params).alias(_RESULT)).collect()
    used = list(dict.fromkeys(find_column(name, first.columns) for name in columns_in(expression)))
    results, count = rows[_RESULT], rows.height
    among = f"of {'the first ' * (tables[0].count() > count)}{count:,} row{'s' * (count != 1)}"
    if results.dtype == pl.Boolean:
        summary = f"True in {results.sum():,} {among}"
        rows = rows.sort(pl.int_range(pl.len()).over(_RESULT), maintain_order=True)  # some of each answer
    else:
        kind = "Numbers" if results.dtype.is_numeric() else "Dates" if results.dtype.is_temporal() else "Text"
        summary = kind + (f", blank in {results.null_count():,} {among}" if results.null_count() else "")
    shown = rows.unique([*used, _RESULT], maintain_order=True).head(_EXAMPLES)
    texts = pl.DataFrame([as_text(shown[name]).fill_null("(blank)") for name in (*used, _RESULT)])
    return Trial(
        [(_short(", ".join(cells[:-1])), _short(cells[-1])) for cells in texts.rows()], summary, ", ".join(used)
    )


def _short(text: str) -> str:
    return " ".join(text[:_LONGEST_SHOWN].splitlines())
