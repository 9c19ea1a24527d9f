import pytest

from tests.desk import column, step, values

pytestmark = pytest.mark.usefixtures("any_engine")

ROWS = values("1.200,50", "n/a", "lots", "3")


def test_a_value_that_does_not_fit_is_named(desk):
    assert '"lots" in row 3 of "v" is not a number' in desk.error(ROWS, step("convert", columns={"v": "number"}))


def test_or_becomes_blank_with_a_warning(desk):
    out = desk.run(ROWS, step("convert", columns={"v": "number"}, unfit="blank"))
    assert column(out, "v") == ["1200.5", "", "", "3"]
    assert desk.reports["s1"].warnings == ['1 value in "v" did not fit, and became blank.']


def test_or_is_set_aside_as_it_was(desk, lines):
    assert lines(ROWS, step("convert", columns={"v": "integer"}, unfit="reject"), port="rejected")[1:] == [
        "1|1.200,50",
        "3|lots",
    ]
    assert column(desk.rows(), "v") == ["", "3"]


def test_the_step_can_settle_an_ambiguous_date(desk):
    convert = step("convert", columns={"v": "date"}, date_order="month_first")
    assert column(desk.run(values("01/02/2024"), convert), "v") == ["2024-01-02"]
