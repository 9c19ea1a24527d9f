"""Brings what typed sources hold to the plain types that every step and target knows."""

import datetime as dt
import json
from collections.abc import Iterable, Iterator, Sequence
from decimal import Decimal
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import polars as pl

from transforms import conversion
from transforms.formats import limits

_TYPES: dict[frozenset[type], pl.DataType] = {
    frozenset(): pl.Null(),
    frozenset({str}): pl.String(),
    frozenset({bool}): pl.Boolean(),
    frozenset({int}): pl.Int64(),
    frozenset({float}): pl.Float64(),
    frozenset({int, float}): pl.Float64(),
    frozenset({dt.date}): pl.Date(),
}


def series_of(name: str, values: Sequence[Any]) -> pl.Series:
    """Typed if one type holds every value exactly, else text."""
    kinds = frozenset(map(type, values)) - {type(None)}
    dtype = _TYPES.get(kinds)
    if int in kinds and max(abs(value) for value in values if type(value) is int) >= 2 ** (
        53 if float in kinds else 63
    ):
        dtype = None
    elif kinds == {dt.datetime}:
        zoned = {value.tzinfo is not None for value in values if value}
        dtype = None if len(zoned) > 1 else pl.Datetime("us", "UTC" if True in zoned else None)
    elif kinds == {Decimal} and all(value.is_finite() for value in values if value is not None):
        scale = max(0, *(-value.as_tuple().exponent for value in values if value is not None))
        if scale + max(value.adjusted() for value in values if value is not None) < 30 and scale < 30:
            dtype = pl.Decimal(38, scale)
    if dtype is None:
        return pl.Series(name, [None if value is None else text_of(value) for value in values], pl.String)
    return pl.Series(name, values, dtype, strict=False)


def text_of(value: Any) -> str:
    if isinstance(value, bool | list | dict):
        return json.dumps(value, ensure_ascii=False, default=text_of)
    if isinstance(value, bytes | memoryview):
        return value.hex()
    if isinstance(value, float):
        return repr(value).removesuffix(".0")
    return f"{value:f}" if isinstance(value, Decimal) else str(value)


def as_text(values: pl.Series) -> pl.Series:
    """The same text as `text_of` gives."""
    if values.dtype.is_nested() or values.dtype in (pl.Binary, pl.Duration):
        return pl.Series(values.name, [None if v is None else text_of(v) for v in values.to_list()], pl.String)
    return values.to_frame().select(conversion.as_text(pl.first(), values.dtype)).to_series()


def plain(frame: pl.DataFrame) -> pl.DataFrame:
    """With text in place of lists, structures, categories and the like."""
    kept = (pl.String, pl.Boolean, pl.Date, pl.Datetime, pl.Time)
    others = [column for column in frame if not (column.dtype.is_numeric() or column.dtype in kept)]
    return frame.with_columns(map(as_text, others))


def unified(batches: Iterable[pl.DataFrame], scratch: Path) -> Iterator[pl.DataFrame]:
    """Gives batches that differ in their columns or types one schema. They wait on disk until it is known."""
    types: dict[str, set[pl.DataType]] = {}
    too_wide_for_floats: set[str] = set()
    scratch.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=scratch) as folder:
        files: list[Path] = []
        for batch in batches:
            for column in batch:
                types.setdefault(column.name, set()).add(column.dtype)
                if column.dtype.is_integer() and (column.cast(pl.Float64).abs() >= 2**53).any():
                    too_wide_for_floats.add(column.name)
            limits.check_columns(len(types))
            files.append(Path(folder, str(len(files))))
            batch.write_ipc(files[-1])
        schema = {name: _common(found - {pl.Null()}, name in too_wide_for_floats) for name, found in types.items()}
        for file in files:
            batch = pl.read_ipc(file.read_bytes())
            file.unlink()
            yield pl.DataFrame([_column(batch, name, dtype) for name, dtype in schema.items()])


def _common(types: set[pl.DataType], too_wide_for_floats: bool) -> pl.DataType:
    if len(types) == 1:
        return types.pop()
    if types and all(isinstance(dtype, pl.Decimal) for dtype in types):
        return pl.Decimal(38, max(dtype.scale for dtype in types if isinstance(dtype, pl.Decimal)))
    if types and all(dtype.is_signed_integer() for dtype in types):
        return pl.Int64()
    if types and all(dtype.is_integer() or dtype == pl.Float64 for dtype in types) and not too_wide_for_floats:
        return pl.Float64()
    return pl.String()


def _column(batch: pl.DataFrame, name: str, dtype: pl.DataType) -> pl.Series:
    if name not in batch:
        return pl.Series(name, [], dtype).extend_constant(None, batch.height)
    return as_text(batch[name]) if dtype == pl.String else batch[name].cast(dtype)
