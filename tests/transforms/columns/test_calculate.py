import pytest

from tests.desk import column, step, table, values

pytestmark = pytest.mark.usefixtures("any_engine")


def test_a_new_column_and_the_old_ones_as_they_were(lines):
    rows = table("price|n", "19,99|3", "0,10|")
    assert lines(rows, step("calculate", into="sum", expression="price * n")) == [
        "price|n|sum",
        "19,99|3|59.97",
        "0,10||",
    ]


def test_a_column_is_replaced_only_when_asked(desk):
    shout = step("calculate", into="v", expression="upper(v)")
    assert "overwrite" in desk.error(values("a"), shout)
    assert column(desk.run(values("a"), shout | {"overwrite": True}), "v") == ["A"]


def test_a_calculated_date_serves_later_steps(desk):
    due = step("calculate", into="due", expression="v + 30")
    out = desk.run(values("31/01/2024", "01/01/2024"), due, step("filter", where="month(due) = 3"))
    assert column(out, "due") == ["2024-03-01"]


def test_a_copy_is_read_as_its_original(desk):
    steps = step("calculate", into="copy", expression="v"), step("filter", where="id = 2")
    assert len(desk.run(values("9,5", "1,200"), *steps, step("filter", where="copy < 2"))) == 1


def test_a_constant_on_no_rows(lines):
    assert lines("a\n", step("calculate", expression="'x'")) == ["a|result"]
