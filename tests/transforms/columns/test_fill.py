import polars as pl
import pytest

from tests.desk import column, step, table

pytestmark = pytest.mark.usefixtures("any_engine")

ROWS = table("g|v", "a|", "b|1,5", "a| ", "a|4", "b|", "a|n/a", "a|4", "b|")


@pytest.mark.parametrize(
    ("settings", "filled"),
    [
        ({"value": 0}, "0 1,5 0 4 0 n/a 4 0"),
        ({"value": "?", "stand_ins": True}, "? 1,5 ? 4 ? ? 4 ?"),
        ({"using": "column", "source": "g"}, "a 1,5 a 4 b n/a 4 b"),
        ({"using": "above"}, " 1,5 1,5 4 4 n/a 4 4"),
        ({"using": "below"}, "1,5 1,5 4 4 n/a n/a 4 "),
        ({"using": "below", "by": "g", "stand_ins": True}, "4 1,5 4 4  4 4 "),
        ({"using": "average", "by": "g"}, "4 1,5 4 4 1,5 n/a 4 1,5"),
        ({"using": "median"}, "4 1,5 4 4 4 n/a 4 4"),
        ({"using": "most_common"}, "4 1,5 4 4 4 n/a 4 4"),
    ],
)
def test_ways_to_fill(desk, monkeypatch, settings, filled):
    monkeypatch.setattr("transforms.columns.fill._ROWS_PER_STRETCH", 1 + len(settings))
    assert " ".join(column(desk.run(ROWS, step("fill", columns="v", **settings)), "v")) == filled


@pytest.mark.parametrize(("value", "rows"), [("0", ["1.5", "0", "0"]), ("none", ["1.5", "none", "none"])])
def test_a_typed_column_keeps_its_type_where_it_can(lines, value, rows):
    assert lines(pl.DataFrame({"v": [1.5, None, float("nan")]}), step("fill", columns="v", value=value))[1:] == rows
