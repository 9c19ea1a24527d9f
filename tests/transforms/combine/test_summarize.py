import polars as pl
import pytest

from tests.desk import column, step, table, values

pytestmark = pytest.mark.usefixtures("any_engine")

ROWS = table(
    "g|n|day|t", "b|0,1|31/01/2024|x", "a|||", "b|0,2|01/02/2023|y", "|7|01/01/2020|z", "b|1.000,3||y", " |n/a||"
)


@pytest.mark.parametrize(
    ("figure", "of", "results"),
    [
        ("count", None, ["3", "1", "2"]),
        ("count", "day", ["2", "0", "1"]),
        ("distinct", "t", ["2", "0", "1"]),
        ("sum", "n", ["1000.6", "", "7"]),
        ("average", "n", ["333.533333333333", "", "7"]),
        ("median", "n", ["0.2", "", "7"]),
        ("deviation", "n", ["577.436873894743", "", ""]),
        ("min", "day", ["2023-02-01", "", "2020-01-01"]),
        ("max", "n", ["1000.3", "", "7"]),
        ("first", "n", ["0,1", "", "7"]),
        ("last", "day", ["01/02/2023", "", "01/01/2020"]),
        ("most_common", "t", ["y", "", "z"]),
        ("list", "t", ["x; y", "", "z"]),
    ],
)
def test_figures_for_groups_in_the_order_of_their_first_rows(desk, figure, of, results):
    measure = {"figure": figure, "into": "result"} | ({"column": of} if of else {})
    out = desk.run(ROWS, step("summarize", by="g", figures=[measure]))
    assert (column(out, "g"), column(out, "result")) == (["b", "a", ""], results)


@pytest.mark.parametrize(
    ("cells", "total"),
    [([0.1] * 30, "3"), ([1000.1, -1000], "0.1"), ([2**62] * 3, str(3 * 2**62)), ([1e-9, 2e-9], "0.000000003")],
)
def test_sums_are_exact(lines, cells, total):
    rows = pl.DataFrame({"v": cells}, strict=False)
    assert lines(rows, step("summarize", figures=[{"figure": "sum", "column": "v"}])) == ["sum_v", total]


def test_no_rows_count_as_zero(lines):
    assert lines("v\n", step("summarize", figures=[{}, {"figure": "max", "column": "v"}])) == ["count|max_v", "0|"]


def test_text_cannot_be_summed(desk):
    assert "row 2" in desk.error(values("1", "two"), step("summarize", figures=[{"figure": "sum", "column": "v"}]))


def test_a_large_table_s_batches_are_boiled_down_to_the_same_figures(desk, monkeypatch):
    rows = table("g|v", *(f"{'abc'[number % 3]}|{number / 10}" for number in range(90)))
    figures = [{"figure": figure, "column": "v"} for figure in ("count", "sum", "average", "min", "max")]
    whole = desk.run(rows, step("summarize", by=["g"], figures=figures))
    monkeypatch.setattr("transforms.summaries._WORTH_MERGING", 0)
    assert desk.run(rows, step("summarize", by=["g"], figures=figures)) == whole
    assert list(whole[0].values()) == ["a", "30", "130.5", "4.35", "0", "8.7"]
