import datetime as dt
import json
import random
from decimal import Decimal

import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from plans.engines.local import LocalTable
from qkb.base import KnowledgeBase
from transforms.checking.rule import Rule
from transforms.context import numbered
from transforms.profiling.figures import ColumnFigures, relations
from transforms.profiling.page import profile_page
from transforms.profiling.profile import profile

KNOWLEDGE = KnowledgeBase()


def tabled(**columns):
    return LocalTable(next(numbered([pl.DataFrame(columns)], 0)))


def texts(cells):
    return pl.Series([None if cell is None else str(cell) for cell in cells], dtype=pl.String)


def profiled(**columns):
    return profile("t", {"t": tabled(**{name: texts(cells) for name, cells in columns.items()})}, KNOWLEDGE)


def assert_figures_have_their_rows(table):
    """Each count is the number of rows behind it, and each rule that a figure suggests is a valid one."""
    found = profile("t", {"t": table}, KNOWLEDGE)
    for column in found.columns.values():
        figures = ColumnFigures(column)
        behind = {figure.label: figure.rows(table).count() for figure in figures.tiles()}
        outliers = column.outliers.count if column.outliers else 0
        assert (behind["Blanks"], behind["Distinct"]) == (column.blanks, column.distinct)
        assert (behind.get("Outliers", 0), behind.get("Unreadable", 0)) == (outliers, column.unreadable)
        assert all(behind.get(label, 1) for label in ("Lowest", "Highest", "Earliest", "Latest", "Shortest"))
        for chart in figures.charts():
            assert [bar.rows(table).count() for bar in chart.bars] == [bar.count for bar in chart.bars]
        for rule in figures.rules.values():
            Rule.model_validate(rule)
    json.dumps(found.as_json(), allow_nan=False)
    assert profile_page([found])


def test_a_column_of_numbers():
    column = profiled(v=[*range(10, 30), "1000", " ", None, "n/a", "ten"]).columns["v"]
    assert (column.type, column.blanks, column.distinct, column.unreadable) == ("integer", 2, 23, 1)
    assert (column.min, column.max, column.median) == (10, 1000, 20)
    assert (column.outliers.count, column.outliers.values) == (1, ["1000"])
    assert sum(each.count for each in column.histogram) == 20
    assert ColumnFigures(column).rules["range"] == {"name": "v is in range", "column": "v", "min": 10, "max": 29}


def test_dates_are_read_in_one_order_or_not_at_all():
    columns = profiled(sure=["01/02/2020", "31/01/2020"], unsure=["01/02/2020", "03/01/2020"]).columns
    assert (columns["sure"].min, columns["sure"].max) == (dt.date(2020, 1, 31), dt.date(2020, 2, 1))
    assert (columns["unsure"].min, "Day first or month first?" in columns["unsure"].note) == (None, True)


def test_codes_have_patterns_and_lengths_but_no_range():
    columns = profiled(zip=["02134", "10001", "9021"], part=["AB-12", "ÖX-34", "ab 1"]).columns
    assert (columns["zip"].type, columns["zip"].min, columns["zip"].lengths) == ("text", None, {4: 1, 5: 2})
    assert columns["part"].patterns == {"AA-99": 2, "aa 9": 1}


def test_only_a_categorical_column_has_a_domain():
    columns = profiled(size=["S"] * 5 + ["M"] * 4 + ["m"], note=[*"abcdefghi", "a"]).columns
    assert (columns["size"].domain.values, columns["size"].domain.compliance) == (["S", "M"], 0.9)
    assert columns["note"].domain is None


def test_keys_and_dependencies_near_ones_included():
    chance = random.Random(1)
    zips = [chance.randrange(20) for _ in range(300)]
    cities = ["Wrong", *(f"City {code // 2}" for code in zips[1:])]
    lines = {"order": [n // 3 for n in range(300)], "line": [n % 3 for n in range(300)]}
    found = profiled(**lines, email=[max(n, 2) for n in range(300)], zip=zips, city=cities)
    assert [(key.columns, key.repeated) for key in found.keys] == [(["order", "line"], 0), (["email"], 3)]
    assert [(each.determinants, each.dependent, each.exceptions) for each in found.dependencies] == [
        (["zip"], "city", 1)
    ]


def test_references_and_their_orphans():
    customers = tabled(id=list(range(1, 21)))
    orders = tabled(customer_id=texts([*range(1, 11), *range(1, 10), 99]), quantity=texts([1, 2, 3, 4] * 5))
    found = profile("orders", {"orders": orders, "customers": customers}, KNOWLEDGE)
    assert [(each.column, each.table, each.key, each.orphans) for each in found.references] == [
        ("customer_id", "customers", "id", 1)
    ]
    [figure] = relations(found)["References"]
    assert figure.rows(orders, customers).collect()["customer_id"].to_list() == ["99"]


@pytest.mark.parametrize(
    "cells",
    [
        pl.Series([], dtype=pl.String),
        pl.Series([None, None]),
        pl.Series([1.5, float("nan"), float("inf"), -0.0, 0.0, None, 1e308, -1e308]),
        pl.Series([0.1, 0.7, 0.3], dtype=pl.Float32),
        pl.Series([2**63 - 1, -(2**63), 0, 1, 2]),
        pl.Series([0, 255, 7], dtype=pl.UInt8),
        pl.Series([Decimal("1.10"), Decimal("2.25")]),
        pl.Series([True, False, None]),
        pl.Series([dt.date.min, dt.date.max, dt.date(2020, 1, 1)]),
        pl.Series([dt.datetime(2020, 1, day, 12) for day in (1, 9)]).dt.replace_time_zone("Asia/Tokyo"),
        pl.Series([dt.time(1), dt.time(2)]),
        pl.Series([dt.timedelta(1)]),
        pl.Series([[1], [1, 2]]),
        pl.Series(["a", "b", "a", " "], dtype=pl.Categorical),
    ],
    ids=lambda cells: str(cells.dtype),
)
def test_typed_columns(cells):
    assert_figures_have_their_rows(tabled(v=cells))


CELLS = st.one_of(
    st.lists(st.none() | st.text("aÄ9 -[]\n", max_size=4), max_size=8),
    st.lists(st.integers(-50, 10**20) | st.sampled_from(["n/a", "x", "1,5", "1e400"]), max_size=8),
    st.lists(st.floats(), max_size=8),
    st.lists(st.dates() | st.datetimes() | st.just("31/02/2020"), max_size=8),
)


@given(CELLS)
def test_any_column_of_text(cells):
    assert_figures_have_their_rows(tabled(v=texts(cells)))
