"""The names by which rows are known from run to run."""

from collections.abc import Collection, Sequence
from hashlib import blake2b

import polars as pl

from qkb.errors import OnefoldError
from qkb.text import as_text, blank_to_null, each
from transforms.step import listed
from transforms.table import ORIGIN, ROW, Table, row_name

CONTENT_KEY = r"\b[0-9a-f]{16}-\d+\b"  # what `content_keys` look like
_ID_HEADING = r"(?i)(?:^|[\W_])(?:id|key|no|nr|num|number|code|uid|uuid|guid|ref)\W*$|(?-i:[a-z](?:ID|Id|Key|No))$"


def row_keys(rows: Table, columns: Sequence[str]) -> Table:
    """Each `ROW` with its `key`: its values in the columns, with a colon between."""

    def keys(batch: pl.DataFrame) -> pl.DataFrame:
        parts = [blank_to_null(as_text(batch[column]).str.strip_chars()) for column in columns]
        return batch.select(ROW).with_columns(key=parts[0] if len(parts) == 1 else pl.concat_str(parts, separator=":"))

    return rows.map(keys)


def content_keys(rows: Table) -> Table:
    """For a table without a key: a digest of each row, and a count among equal rows. An edit changes it."""
    columns = sorted(rows.columns)

    def digests(batch: pl.DataFrame) -> pl.DataFrame:
        cells = [as_text(batch[column]).fill_null("") for column in columns]
        text = pl.select(pl.concat_str(cells, separator="\x1f")).to_series()
        return batch.select(ROW).with_columns(
            key=each(text, lambda row: blake2b(row.encode(), digest_size=8).hexdigest())
        )

    counted = pl.format("{}-{}", "key", pl.col(ROW).rank("ordinal").over("key"))
    return rows.map(digests).per_group(["key"], lambda batch: batch.with_columns(key=counted))


def refuse_unfit(rows: Table, keys: Table, columns: Sequence[str]) -> None:
    """A key must be there, and be there once."""
    if (unfit := _first_unfit(keys)) is None:
        return
    at_fault = keys.filter(pl.col("key").eq_missing(unfit["key"][0])).join(rows.select(ROW, ORIGIN), [ROW]).head(2)
    where, name = listed([row_name(origin) for origin in at_fault[ORIGIN]]), listed([f'"{each}"' for each in columns])
    if unfit["key"][0] is None:
        raise OnefoldError(f"The row key {name} is blank in {where}. Fill it in, or choose another key.")
    raise OnefoldError(
        f'The row key {name} is "{unfit["key"][0]}" in both {where}. Remove the repeat, or choose a key that is '
        "different in every row. It may be several columns, such as a source and an id."
    )


def likely_key(rows: Table, source: str | None) -> list[str]:
    """A column that is headed like an id and can serve as the key, with the source if it takes that. Else none."""
    headings = pl.Series(rows.columns, dtype=pl.String)
    ids = headings.filter(headings.str.contains(_ID_HEADING) & ~headings.str.ends_with("cluster_id"))
    choices = [[column] for column in ids] + [[source, column] for column in ids if source]
    return next((columns for columns in choices if _first_unfit(row_keys(rows, columns)) is None), [])


def rows_of(keys: Table, wanted: Collection[str]) -> dict[str, int]:
    """The `ROW` of each wanted key that the table has."""
    found = keys.filter(pl.col("key").is_in(pl.Series(list(wanted), dtype=pl.String).implode()))
    return dict(found.select("key", ROW).collect().iter_rows())


def _first_unfit(keys: Table) -> pl.DataFrame | None:
    def unfit(batch: pl.DataFrame) -> pl.DataFrame:
        if not batch["key"].has_nulls() and batch["key"].hash().n_unique() == batch.height:
            return batch.clear()
        return batch.filter(pl.col("key").is_null() | pl.col("key").is_duplicated())

    first = keys.per_group(["key"], unfit).head(1)
    return first if first.height else None
