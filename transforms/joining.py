"""Joins two frames, in the left one's order."""

from collections.abc import Sequence
from typing import Literal

import polars as pl

JoinKind = Literal["inner", "left", "full", "semi", "anti", "cross"]


def joined(left: pl.DataFrame, right: pl.DataFrame, on: Sequence[str], how: JoinKind) -> pl.DataFrame:
    if how == "cross":
        return left.join(right, how=how, maintain_order="left_right")
    places = _places(left[on[0]], right[on[0]]) if len(on) == 1 and how != "full" else None
    if places is None:
        return left.join(right, on=on, how=how, coalesce=True, maintain_order="left")
    if how in ("semi", "anti"):
        return left.filter(places.is_null() == (how == "anti"))
    if how == "inner" and places.has_nulls():
        left, places = left.filter(places.is_not_null()), places.drop_nulls()
    return left.hstack([column.gather(places) for column in right.drop(on)])


def _places(ours: pl.Series, theirs: pl.Series) -> pl.Series | None:
    """Where each of our keys is among theirs, if the keys are row numbers: those need no hashing."""
    if not all(keys.dtype == pl.Int64 and len(keys) and not keys.has_nulls() for keys in (ours, theirs)):
        return None
    import numpy as np

    wanted, offered = ours.to_numpy(), theirs.to_numpy()
    least, most = min(int(wanted.min()), int(offered.min())), max(int(wanted.max()), int(offered.max()))
    if most - least > 16 * (len(ours) + len(theirs)):
        return None
    places = np.full(most - least + 1, -1, np.int32)
    places[offered - least] = np.arange(len(theirs), dtype=np.int32)
    if np.count_nonzero(places >= 0) < len(theirs):  # a key repeats
        return None
    return pl.Series(places[wanted - least]).cast(pl.UInt32, strict=False)
