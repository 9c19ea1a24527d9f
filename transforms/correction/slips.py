"""Finds every text that is one slip from a given one: two such texts are equal once each may lose a letter."""

from collections.abc import Iterator

import numpy as np
import polars as pl

_SHORTEST, _LONGEST = 4, 48  # characters; a search by fragments does well enough for longer texts
_CROWD = 20  # so many texts alike, as serial numbers are, settle nothing
_AT_A_TIME = 50_000
_WEIGHTS = np.random.default_rng(0).integers(1 << 63, size=_LONGEST + 2, dtype=np.uint64)


class Slips:
    def __init__(self, texts: pl.Series) -> None:
        shortened = pl.concat(_shortened(texts, "match"))
        self.shortened = shortened.filter(pl.len().over("hash") <= _CROWD)

    def near(self, queries: pl.Series) -> pl.DataFrame:
        """The place of a `query`, and that of its `match`."""
        found = (some.join(self.shortened, on="hash") for some in _shortened(queries, "query"))
        return pl.concat(found).select("query", "match").unique()


def _shortened(texts: pl.Series, name: str) -> Iterator[pl.DataFrame]:
    """A `hash` of each text as it is, and of it without each of its letters in turn."""
    fitting = texts.str.len_chars().is_between(_SHORTEST, _LONGEST).arg_true().to_numpy().astype(np.int64)
    for places in np.array_split(fitting, len(fitting) // _AT_A_TIME + 1):
        letters = texts[places].to_numpy().astype(f"U{_LONGEST + 1}").view(np.uint32).reshape(-1, _LONGEST + 1)
        staying, moved_up = letters * _WEIGHTS[1:], letters * _WEIGHTS[:-1]
        hashes = np.cumsum(staying - moved_up, axis=1) - staying + moved_up.sum(axis=1, keepdims=True)
        distinct = np.diff(letters, axis=1, prepend=0) != 0  # losing either of two equal letters is the same
        yield pl.DataFrame({name: places[np.nonzero(distinct)[0]], "hash": hashes[distinct]})
