import polars as pl
import pytest

from tests.desk import step, table

pytestmark = pytest.mark.usefixtures("any_engine")


def test_blanks_leave_no_separator(lines):
    rows = table("a|b|c|z", "1| |3|x", "|||y")
    merge = step("merge_columns", columns=["c", "b", "a"], separator=", ")
    assert lines(rows, merge) == ["a|b|c|merged|z", "1| |3|3, 1|x", "||||y"]


def test_typed_columns_are_written_as_people_would(lines):
    rows = pl.DataFrame({"number": [12.0], "street": ["Elm St"]})
    merge = step("merge_columns", columns=["number", "street"], into="street", keep=False)
    assert lines(rows, merge) == ["street", "12 Elm St"]
