"""Connected components of links that fit in one process."""

import numpy as np
import polars as pl


def components(left: pl.Series, right: pl.Series) -> pl.DataFrame:
    """Each linked `node` with its `component`: the least node that it is connected to."""
    if left.is_empty():
        return pl.DataFrame(schema={"node": pl.Int64, "component": pl.Int64})
    from scipy.sparse import coo_array, csgraph

    ends = pl.concat([left.cast(pl.Int64), right.cast(pl.Int64)])
    nodes = ends.unique().sort().to_numpy()
    places = (ends.rank("dense") - 1).to_numpy()
    links = coo_array((np.ones(len(left), bool), (places[: len(left)], places[len(left) :])), shape=(len(nodes),) * 2)
    count, labels = csgraph.connected_components(links, directed=False)
    least = np.full(count, nodes[-1])
    np.minimum.at(least, labels, nodes)
    return pl.DataFrame({"node": nodes, "component": least[labels]})
