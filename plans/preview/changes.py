"""Ties a step's rows to those of its input, to show what it changed."""

import polars as pl

from transforms.table import HIDDEN, ORIGIN, ROW

# A row's place in the step's input, where the step moved rows.
PLACE_BEFORE = f"{HIDDEN}place_before"


def places_before(before: pl.DataFrame, after: pl.DataFrame) -> pl.Series | None:
    """For each row, its place in `before`; null for a new row. None if every row stayed in its place."""
    if before[ORIGIN].equals(after[ORIGIN]) and before[ROW].equals(after[ROW]):
        return None
    places = before.select(ORIGIN, ROW).with_row_index(PLACE_BEFORE)
    both = [ORIGIN, ROW]
    tied = after.select(both).join(places, on=both, how="left", nulls_equal=True, maintain_order="left")
    if tied[PLACE_BEFORE].has_nulls() or (after.height == before.height and before[ORIGIN].has_nulls()):
        # The step numbered its rows afresh. Rows that share an origin cannot be told apart.
        alone = places.filter(pl.col(ORIGIN).is_unique())
        tied = after.select(ORIGIN).join(alone, on=ORIGIN, how="left", maintain_order="left")
    return tied[PLACE_BEFORE]


def differs(old: pl.Series, new: pl.Series) -> pl.Series:
    """Whether each value looks different now. An empty cell and a missing one look the same."""
    if old.dtype != new.dtype:
        old, new = as_text(old), as_text(new)
    return old.fill_null("") != new.fill_null("") if new.dtype == pl.String else old.ne_missing(new)


def as_text(values: pl.Series) -> pl.Series:
    """Values of any type, as a grid shows them."""
    if values.dtype == pl.Datetime:
        return values.cast(pl.String).str.replace(r"\.0+\b", "")
    if values.dtype.is_nested() or values.dtype in (pl.Object, pl.Binary, pl.Duration):
        return pl.Series(values.name, [None if value is None else str(value) for value in values.to_list()], pl.String)
    return values.cast(pl.String)


def changed(before: pl.DataFrame, after: pl.DataFrame, places: pl.Series | None, column: str) -> pl.Series:
    """Whether the step changed each of the column's cells."""
    if places is None:
        return differs(before[column].head(after.height), after[column])
    return differs(before[column].gather(places), after[column]) & places.is_not_null()
