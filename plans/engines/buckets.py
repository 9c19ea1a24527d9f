"""Deals rows into numbered buckets, so that each bucket can be worked on by itself."""

from collections.abc import Callable, Iterable, Iterator, Sequence

import polars as pl

from plans.engines.parts import weight

Dealt = Iterable[tuple[int, pl.DataFrame]]
Deal = Callable[[pl.DataFrame], Dealt]


def hashes(rows: pl.DataFrame, keys: Sequence[str]) -> pl.Series:
    """Equal for keys that would join, whatever their width."""
    return rows.select(_comparable(key, rows.schema[key]) for key in keys).hash_rows()


def by_hash(rows: pl.DataFrame, keys: Sequence[str], count: int) -> Dealt:
    return _split(rows, hashes(rows, keys) % count)


def for_join(
    rows: pl.DataFrame, keys: Sequence[str], count: int, dealt: pl.Series | None, copied: pl.Series | None
) -> Dealt:
    """Rows whose key's hash is in `dealt` go round the buckets in turn, and those in `copied` go to every one."""
    codes = hashes(rows, keys)
    if copied is not None:
        everywhere = codes.is_in(copied.implode()) & ~_has_null(rows, keys)
        copies, rows, codes = rows.filter(everywhere), rows.filter(~everywhere), codes.filter(~everywhere)
        yield from ((bucket, copies) for bucket in range(count) if copies.height)
    anywhere = _has_null(rows, keys)  # a null joins nothing
    if dealt is not None:
        anywhere |= codes.is_in(dealt.implode())
    turns = pl.int_range(rows.height, dtype=pl.UInt64, eager=True)
    yield from _split(rows, turns.zip_with(anywhere, codes) % count)


def by_range(rows: pl.DataFrame, keys: Sequence[pl.Expr], bounds: pl.DataFrame, descending: Sequence[bool]) -> Dealt:
    """A row's bucket is the number of `bounds` that sort before it."""
    mixed = pl.concat([bounds, rows.select(keys)]).with_row_index("place")
    places = mixed.sort(bounds.columns, descending=descending, nulls_last=True, maintain_order=True)["place"]
    passed = (places < bounds.height).cum_sum()
    return _split(rows, passed.gather(places.arg_sort())[bounds.height :])


def spaced(rows: pl.DataFrame, about: int) -> pl.DataFrame:
    return rows.gather_every(max(1, -(-rows.height // about)))


def sized(batches: Iterable[pl.DataFrame], size: int) -> Iterator[pl.DataFrame]:
    """The same rows in batches of about `size` bytes at most; at least one batch."""
    waiting: list[pl.DataFrame] = []
    held = 0
    for batch in batches:
        heft = weight(batch)
        if waiting and held + heft > size:
            yield pl.concat(waiting)
            waiting, held = [], 0
        if heft > size:
            yield from batch.iter_slices(max(1, batch.height * size // heft))
            batch, heft = batch.clear(), 0
        waiting.append(batch)
        held += heft
    yield pl.concat(waiting)


def _split(rows: pl.DataFrame, numbers: pl.Series) -> Dealt:
    places = numbers.alias("bucket").to_frame().with_row_index().group_by("bucket").agg("index")
    return ((bucket, rows[index]) for bucket, index in zip(places["bucket"], places["index"], strict=True))


def _has_null(rows: pl.DataFrame, keys: Sequence[str]) -> pl.Series:
    return rows.select(pl.any_horizontal(pl.col(key).is_null() for key in keys)).to_series()


def _comparable(key: str, dtype: pl.DataType) -> pl.Expr:
    if dtype.is_integer():
        return pl.col(key).cast(pl.Int64, wrap_numerical=True)
    return pl.col(key).cast(pl.String) if dtype == pl.Categorical else pl.col(key)
