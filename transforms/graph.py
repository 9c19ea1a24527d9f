"""Connected components of links that fit in one process."""

import numpy as np
import polars as pl
from numpy.typing import NDArray


def components(left: pl.Series, right: pl.Series) -> pl.DataFrame:
    """Each linked `node` with its `component`: the least node that it is connected to."""
    if left.is_empty():
        return pl.DataFrame(schema={"node": pl.Int64, "component": pl.Int64})
    from scipy.sparse import coo_array, csgraph

    nodes, ours, theirs = numbered_ends(left, right)
    links = coo_array((np.ones(len(left)), (ours, theirs)), shape=(len(nodes),) * 2)
    count, labels = csgraph.connected_components(links, directed=False)
    least = np.full(count, nodes[-1])
    np.minimum.at(least, labels, nodes)
    return pl.DataFrame({"node": nodes, "component": least[labels]})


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
