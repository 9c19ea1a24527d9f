"""Hands a table to pandas, and takes it back with untouched values spelt as they were."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Self

import pandas as pd
import polars as pl
import pyarrow as pa

from qkb.errors import OnefoldError
from transforms.headings import guarded, unguarded
from transforms.table import HIDDEN, ROW, Table

_WITH_BLANKS = {pa.int64(): pd.Int64Dtype(), pa.bool_(): pd.BooleanDtype()}  # or ids would turn into floats


@dataclass(frozen=True)
class Exchange:
    given: Mapping[str, pl.Expr]  # each column as the code sees it
    decimal_commas: frozenset[str]

    @classmethod
    def of(cls, table: Table) -> Self:
        readings = {name: table.reading(name) for name in table.columns if table.schema[name] == pl.String}
        typed = {name: reading.value(name) for name, reading in readings.items() if reading.lossless}
        commas = frozenset(name for name in typed if readings[name].decimal == ",")
        return cls({name: typed.get(name, table.filled(name)).alias(name) for name in table.columns}, commas)

    def to_pandas(self, batch: pl.DataFrame) -> pd.DataFrame:
        given = batch.select(self.given.values()).rename(unguarded).to_arrow()
        return given.to_pandas(types_mapper=_WITH_BLANKS.get, date_as_object=False)

    def from_pandas(self, frames: Sequence[pd.DataFrame], batch: pl.DataFrame) -> pl.DataFrame:
        """The frames' index tells which of the batch's rows each row was."""
        frame = pd.concat([_index_as_columns(frame) for frame in frames])
        names = [" ".join(map(str, name)).strip() if isinstance(name, tuple) else str(name) for name in frame.columns]
        for name, count in Counter(names).items():
            if count > 1:
                raise OnefoldError(f'The code left two columns called "{name}".')
        if not names:
            raise OnefoldError("The code left no columns in df.")
        labels = _to_polars(frame.index.to_series()).cast(pl.Int64, strict=False)
        places = labels.set(~labels.is_between(0, batch.height - 1).fill_null(False), None)
        given = batch.select(self.given.values())
        columns = (_to_polars(frame.iloc[:, place]).alias(guarded(name)) for place, name in enumerate(names))
        result = pl.DataFrame([self._as_read(column, places, given, batch) for column in columns])
        hidden = (column.gather(places) for column in batch if column.name.startswith(HIDDEN))
        return result.with_columns(hidden).with_columns(pl.int_range(pl.len(), dtype=pl.Int64).alias(ROW))

    def _as_read(self, new: pl.Series, places: pl.Series, given: pl.DataFrame, batch: pl.DataFrame) -> pl.Series:
        renamed_from = (old.name for old in given if _same_kind(new, old) and new.equals(old.gather(places)))
        name = new.name if new.name in given.columns else next(renamed_from, None)
        if name is None or batch.schema[name] != pl.String or not _same_kind(new, given[name]):
            return new
        old, text, written = given[name], batch[name], new.cast(pl.String)
        if old.dtype != new.dtype:
            common = pl.Float64() if new.dtype.is_numeric() else pl.Datetime("us")
            old, new = old.cast(common), new.cast(common)
        if new.dtype != pl.String:
            if new.dtype.is_float():
                written = written.str.strip_suffix(".0").str.replace("[.]", "," if name in self.decimal_commas else ".")
            spellings = pl.DataFrame({"value": old, "text": text}).drop_nulls().unique("value", keep="first")
            moved = new.replace_strict(spellings["value"], spellings["text"], default=None, return_dtype=pl.String)
            written = moved.fill_null(written)
        return text.gather(places).zip_with(new.eq_missing(old.gather(places)), written).alias(new.name)


def _index_as_columns(frame: pd.DataFrame) -> pd.DataFrame:
    """A named index, as groupby and set_index leave one, is data."""
    named = [name for name in frame.index.names if name is not None and name not in frame.columns]
    return frame.reset_index(named).set_axis([-1] * len(frame)) if named else frame


def _to_polars(values: pd.Series) -> pl.Series:
    try:
        column = pl.Series(pa.Array.from_pandas(values))
    except (pa.ArrowException, OverflowError):  # values of several types
        column = None
    if column is None or column.dtype.is_nested() or column.dtype in (pl.Null, pl.Categorical):
        return pl.Series(pa.Array.from_pandas(values.astype("string")))
    is_local_time = isinstance(column.dtype, pl.Datetime) and not column.dtype.time_zone
    return column.cast(pl.Date) if is_local_time and (column.dt.truncate("1d") == column).all() else column


def _same_kind(new: pl.Series, old: pl.Series) -> bool:
    kinds = {
        (values.dtype.is_numeric(), values.dtype.is_temporal(), values.dtype == pl.String) for values in (new, old)
    }
    return len(kinds) == 1
