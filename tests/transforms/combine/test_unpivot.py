import polars as pl
import pytest

from tests.desk import step, table

pytestmark = pytest.mark.usefixtures("any_engine")

WIDE = table("who|Jan|Feb", "Ann|1|", "Bo|3|04")


@pytest.mark.parametrize("settings", [{"keep": "who"}, {"columns": ["Jan", "Feb"]}])
def test_each_cell_becomes_a_row(lines, settings):
    long = ["who|heading|value", "Ann|Jan|1", "Ann|Feb|", "Bo|Jan|3", "Bo|Feb|04"]
    assert lines(WIDE, step("unpivot", **settings)) == long


def test_pivot_undoes_it(lines):
    steps = step("unpivot", keep="who", skip_blanks=True), step("pivot", headings="heading", values="value")
    assert lines(WIDE, *steps) == ["who|Jan|Feb", "Ann|1|", "Bo|3|04"]


def test_columns_of_different_types_become_text(lines):
    rows = pl.DataFrame({"id": [1], "size": [2.0], "town": ["Elmby"]})
    assert lines(rows, step("unpivot", keep="id"))[1:] == ["1|size|2", "1|town|Elmby"]
