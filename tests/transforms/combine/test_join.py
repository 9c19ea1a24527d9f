import datetime as dt

import polars as pl
import pytest

from tests.desk import step, table

pytestmark = pytest.mark.usefixtures("any_engine")

LEFT = table("k|v", "b|1", "a|2", "|3", "c|4")
RIGHT = table("K|v", "d|w", "a|x", "|y", "b|z")


@pytest.fixture
def joined(desk, lines):
    def run(left=LEFT, right=RIGHT, port=None, **settings):
        desk.put("right.csv", right)
        join = step("join", input=["rows", "right"], **{"on": "k", **settings})
        return lines(left, join, port=port, extra={"right": step("read", path="right.csv")})

    return run


@pytest.mark.parametrize(
    ("how", "rows"),
    [
        ("inner", ["k|v|v_right", "b|1|z", "a|2|x"]),
        ("left", ["k|v|v_right", "b|1|z", "a|2|x", "|3|", "c|4|"]),
        ("right", ["k|v|v_right", "d||w", "a|2|x", "||y", "b|1|z"]),
        ("full", ["k|v|v_right", "b|1|z", "a|2|x", "|3|", "c|4|", "d||w", "||y"]),
        ("semi", ["k|v", "b|1", "a|2"]),
        ("anti", ["k|v", "|3", "c|4"]),
    ],
)
def test_kinds_of_join(joined, desk, how, rows):
    assert joined(how=how) == rows
    assert not desk.reports["s1"].warnings


def test_a_cross_join(joined):
    assert joined("a\n1\n2\n", "b\nx\ny\n", how="cross", on={}) == ["a|b", "1|x", "1|y", "2|x", "2|y"]


def test_unmatched_rows_have_their_outputs(joined):
    assert joined(port="left_unmatched") == ["k|v", "|3", "c|4"]
    assert joined(port="right_unmatched") == ["K|v", "d|w", "|y"]


def test_rows_that_multiply_are_reported(joined, desk):
    assert joined(right=RIGHT + "b,again\n", how="inner")[1:] == ["b|1|z", "b|1|again", "a|2|x"]
    assert "Rows multiply: 1 of the left rows" in desk.reports["s1"].warnings[0]


def test_a_join_that_would_explode_is_refused_before_it_starts(joined, monkeypatch):
    monkeypatch.setattr("transforms.combine.join.MOST_ROWS", 1000)
    with pytest.raises(Exception, match="would have 2,500 rows"):
        joined("k\n" + "a\n" * 50, "k\n" + "a\n" * 50)


def test_keys_are_exact_unless_asked(joined, desk):
    assert joined("k\nA \n007\n", table("key|v", "a|x", "7|y"), on={"k": "key"})[1:] == ["A ||", "007||"]
    assert "No row has a partner" in desk.reports["s1"].warnings[0]
    assert joined("k\nA \n", table("key|v", "a|x"), on={"k": "key"}, loosely=True) == ["k|key|v", "A |a|x"]


@pytest.mark.parametrize(
    ("left", "right"),
    [
        (pl.DataFrame({"k": [7]}), "7"),
        (pl.DataFrame({"k": [7.0]}), "7"),
        (pl.DataFrame({"k": [dt.date(2024, 1, 31)]}), "31/01/2024"),
        (table("k", "2024-01-31"), "31.01.2024"),
        (table("k", "1.5"), "1,50"),
    ],
)
def test_keys_that_are_written_differently(joined, left, right):
    assert joined(left, table("k|v", f"{right}|found"))[1].endswith("|found")
