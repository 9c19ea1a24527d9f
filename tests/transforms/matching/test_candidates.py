from itertools import combinations

import polars as pl
from hypothesis import given
from hypothesis import strategies as st

from plans.engines.local import LocalEngine
from transforms.matching.candidates import Limits, candidates, together
from transforms.table import ROW

KEYS = {"a": pl.col("a"), "b and c": together("b", "c")}


def seated(rows, limits):
    frame = pl.DataFrame(rows, schema=dict.fromkeys("abc", pl.Int64), orient="row")
    table = LocalEngine().table([frame.with_columns(pl.int_range(frame.height, dtype=pl.Int64).alias(ROW))])
    return candidates(table, KEYS, ["c"], limits)


def pairs(found):
    both = found.compared(lambda rows, left, right: pl.DataFrame({"l": rows[ROW][left], "r": rows[ROW][right]}))
    return sorted(tuple(sorted(pair)) for pair in both.collect().rows())


cell = st.none() | st.integers(0, 3)


@given(st.lists(st.tuples(cell, cell, cell), max_size=30))
def test_rows_that_share_a_key_meet_once(rows):
    def share(x, y):
        return (x[0] == y[0] and x[0] is not None) or (x[1:] == y[1:] and None not in x[1:])

    found = seated(rows, Limits())
    assert pairs(found) == [(i, j) for i, j in combinations(range(len(rows)), 2) if share(rows[i], rows[j])]
    assert found.skipped() == []


def test_an_oversized_block_is_split_and_reported():
    found = seated([(1, row // 500, row % 500) for row in range(1000)] + [(1, 0, 499)], Limits(block=10, window=2))
    met = pairs(found)
    assert len(met) == len(set(met)) < 2 * 1001
    assert {(7, 507), (499, 1000)} <= set(met)
    assert found.skipped()[0].startswith("1,001 rows share their a with")
