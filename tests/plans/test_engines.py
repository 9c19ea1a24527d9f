"""A table in many small parts, on disk, must give what one frame gives."""

import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from polars.testing import assert_frame_equal

from plans.engines.local import LocalEngine, LocalTable, LocalWorkers
from plans.engines.parts import Shelf
from transforms.table import ROW

keys = st.lists(st.none() | st.integers(0, 6), max_size=25)
few = settings(max_examples=12)


@pytest.fixture
def both(tmp_path):
    def run(work, *frames, part_size=200):
        engines = LocalEngine(), LocalEngine(LocalWorkers(Shelf(tmp_path), part_size))
        return [work(*(engine.table([frame]) for frame in frames)) for engine in engines]

    return run


def keyed(cells, name=ROW):
    return pl.DataFrame({"k": cells, name: range(len(cells))}, schema={"k": pl.Int64, name: pl.Int64})


def assert_same_rows(tables):
    assert_frame_equal(*(table.collect() for table in tables), check_row_order=False)


@few
@given(keys)
def test_groups_stay_whole(both, cells):
    assert_same_rows(both(lambda rows: rows.per_group(["k"], lambda batch: batch.group_by("k").len()), keyed(cells)))


@pytest.mark.parametrize("how", ["inner", "left", "full", "semi", "anti"])
@few
@given(keys, keys)
def test_joins(both, how, left, right):
    assert_same_rows(both(lambda a, b: a.join(b, ["k"], how), keyed(left, "a"), keyed(right, "b")))


@pytest.mark.parametrize("how", ["inner", "left", "semi", "anti"])
def test_a_crowded_key_is_spread_over_the_buckets(both, how):
    left, right = [1] * 900 + [2, 3, None] + [7] * 3, [1, 1, 4, None] + [2] * 900 + list(range(10, 200))
    tables = both(lambda a, b: a.join(b, ["k"], how), keyed(left, "a"), keyed(right, "b"), part_size=4000)
    assert_same_rows(tables)
    assert max(batch.height for batch in tables[1].batches()) < 600


@few
@given(keys, st.booleans())
def test_order(both, cells, descending):
    tables = both(lambda rows: rows.with_columns(was=pl.col(ROW)).order([pl.col("k")], descending), keyed(cells))
    assert_frame_equal(*(pl.concat(table.batches()) for table in tables))


@few
@given(keys)
def test_batches_come_in_order_after_a_shuffle(both, cells):
    _, table = both(lambda rows: rows.per_group(["k"], pl.DataFrame.reverse), keyed(cells))
    assert_frame_equal(pl.concat(table.batches()), keyed(cells))
    assert_frame_equal(table.order().collect(), keyed(cells))


@few
@given(st.lists(st.tuples(st.integers(0, 40), st.integers(0, 40)), max_size=40))
def test_components(both, links):
    frame = pl.DataFrame(links, schema={"a": pl.Int64, "b": pl.Int64}, orient="row")
    assert_same_rows(both(lambda rows: rows.components("a", "b"), frame))


def test_a_long_chain_becomes_one_component(both):
    nodes = pl.int_range(400, eager=True).shuffle(1)
    _, found = both(
        lambda rows: rows.components("a", "b"), pl.DataFrame({"a": nodes[1:], "b": nodes[:-1]}), part_size=2000
    )
    assert found.collect().sort("node").rows() == [(node, 0) for node in range(400)]


def test_files_go_with_their_tables(both, tmp_path):
    tables = both(lambda rows: rows.order([pl.col("k")]), keyed(list(range(50))))
    assert list(tmp_path.iterdir())
    del tables
    assert not list(tmp_path.iterdir())


def test_a_long_frame_is_mapped_in_slices_with_progress(monkeypatch):
    monkeypatch.setattr("plans.engines.local.SLICE", 3)
    shares = []
    table = LocalTable(pl.DataFrame({"v": range(12)}), shares.append).with_columns(w=pl.col("v") * 2)
    mapped = table.map(lambda rows: rows.filter(pl.col("v") > 2).with_columns(held=rows.height)).collect()
    assert mapped.rows() == [(v, 2 * v, 3) for v in range(3, 12)]
    assert shares == [0, 0.25, 0.5, 0.75]
    capped = table.map(lambda rows: rows.with_columns(pl.col("w").clip(0, 12))).collect()
    assert capped.rows() == [(v, min(2 * v, 12)) for v in range(12)]
