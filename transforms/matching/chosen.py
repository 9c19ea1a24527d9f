"""Values that people chose to survive. They travel from clustering to survivorship in a hidden column."""

import json
from collections.abc import Sequence

import polars as pl

from qkb.errors import OnefoldError
from transforms.context import Context
from transforms.table import HIDDEN, Table, Work

# Then the name of the column of cluster ids. Each member holds its cluster's choices as JSON, by column.
CHOSEN = f"{HIDDEN}chosen "
_PLACE = f"{HIDDEN}place"


def honouring_choices(context: Context, table: Table, by: Sequence[str], flag: str | None, merge: Work) -> Work:
    """`merge`, with the chosen values put into its records: the rows that have `flag`, or else all."""
    ids = {name: name.removeprefix(CHOSEN) for name in table.hidden if name.startswith(CHOSEN)}
    # Choices for one clustering say nothing of another's groups. An id column that is gone was renamed.
    carrier = next((name for name, column in ids.items() if column in by or column not in table.schema), None)
    if carrier is None:
        return merge
    choices = table.select(carrier).map(pl.DataFrame.unique).collect()[carrier].drop_nulls()
    for column in sorted({column for each in choices for column in json.loads(each)}.difference(table.columns)):
        context.warn(f'Values were chosen in review for "{column}", which was renamed or removed before this step.')

    def honouring(batch: pl.DataFrame) -> pl.DataFrame:
        merged = merge(batch)
        records = merged.select(*by).with_row_index(_PLACE).filter(merged[flag] if flag else True)
        groups = batch.select(*by, carrier).drop_nulls(carrier).sort(carrier).unique(by, keep="first")
        cells: dict[str, dict[int, str | None]] = {}
        for place, values in records.join(groups, on=by).select(_PLACE, carrier).iter_rows():
            for column, value in json.loads(values).items():
                cells.setdefault(column, {})[place] = value
        return merged.with_columns(_with(merged[name], cells[name]) for name in cells if name in merged.columns)

    return honouring


def _with(column: pl.Series, cells: dict[int, str | None]) -> pl.Series:
    typed = pl.Series(list(cells.values()), dtype=pl.String).replace("", None)
    if column.dtype == pl.Boolean:
        values = typed.str.to_lowercase().replace_strict({"true": True, "false": False}, default=None)
    elif column.dtype.is_temporal():
        values = typed.str.strptime(column.dtype, strict=False)  # type: ignore[arg-type]
    else:
        values = typed.cast(column.dtype, strict=False)
    for unfit in typed.filter(values.is_null()).drop_nulls():
        raise OnefoldError(f'"{unfit}" was chosen in review for "{column.name}", which cannot hold it. Choose again.')
    return column.clone().scatter(list(cells), values)
