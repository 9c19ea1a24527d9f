"""Connected components of links that fit in one process."""

import numpy as np
import polars as pl
from numpy.typing import NDArray


def components(left: pl.Series, right: pl.Series) -> pl.DataFrame:
    """Each linked `node` with its `component`: the least node that it is connected to."""
    # Several times as fast as scipy's on many small components, and spares loading it.
    nodes, ours, theirs = numbered_ends(left, right)
    least = np.arange(len(nodes), dtype=np.int32)
    while len(ours):
        np.minimum.at(least, np.maximum(ours, theirs), np.minimum(ours, theirs))
        while not np.array_equal(further := least.take(least), least):
            least = further
        ours, theirs = least.take(ours), least.take(theirs)
        apart = ours != theirs
        ours, theirs = ours[apart], theirs[apart]
    return pl.DataFrame({"node": nodes, "component": nodes.take(least)})


def numbered_ends(left: pl.Series, right: pl.Series) -> tuple[NDArray[np.int64], NDArray[np.int32], NDArray[np.int32]]:
    """The linked nodes in order, and the place among them of each link's two ends."""
    ends = np.concatenate([left.to_numpy(), right.to_numpy()], dtype=np.int64)
    if len(ends) and ends.min() >= 0 and ends.max() < 32 * len(ends):  # row numbers need no sorting
        linked = np.zeros(ends.max() + 1, bool)
        linked[ends] = True
        nodes, places = np.flatnonzero(linked), np.cumsum(linked, dtype=np.int32)[ends] - 1
    else:
        nodes, inverse = np.unique(ends, return_inverse=True)
        places = inverse.astype(np.int32)
    return nodes, places[: len(left)], places[len(left) :]
