import pytest

from tests.desk import column, step, table, values


def test_everything_in_one_step(desk):
    settings = {"drop": "b", "order": ["d"], "rename": {"a": "A"}, "types": {"a": "integer"}, "formats": {"c": "0.0"}}
    [row] = desk.run(table("a|b|c|d", "007|x|1.25|y"), step("columns", **settings))
    assert list(row.items()) == [("d", "y"), ("A", "7"), ("c", "1.3")]


def test_keep_sets_the_order(desk):
    assert list(desk.run(table("a|b|c", "1|2|3"), step("columns", keep=["c", "A"]))[0]) == ["c", "a"]


@pytest.mark.parametrize(
    ("cell", "pattern", "expected"),
    [
        ("1234567.5", "#,##0.00", "1,234,567.50"),
        ("1234.5", "#.##0,00 €", "1.234,50 €"),
        ("-2.5", "$0", "-$3"),
        ("731", "00000", "00731"),
        ("0.25", "0%", "25%"),
        ("2021-07-04", "DD/MM/YYYY", "04/07/2021"),
        ("2021-07-04 09:05", "D MMM YY HH:mm", "4 Jul 21 09:05"),
    ],
)
def test_formats(desk, cell, pattern, expected):
    assert column(desk.run(values(cell, ""), step("columns", formats={"v": pattern})), "v") == [expected, ""]


def test_a_formatted_date_is_still_read_the_right_way_round(desk):
    steps = step("columns", formats={"v": "MM/DD/YYYY"}), step("columns", types={"v": "date"})
    assert column(desk.run(values("2021-07-04"), *steps), "v") == ["2021-07-04"]


@pytest.mark.parametrize(
    ("to", "good", "bad"), [("integer", "1", "1.5"), ("flag", "Yes", "maybe"), ("date", "2020-01-01", "soon")]
)
def test_a_value_that_does_not_fit_its_type_is_named(desk, to, good, bad):
    message = desk.error(values(good, bad), step("columns", types={"v": to}))
    assert bad in message
    assert "row 2" in message


def test_renaming_can_swap_but_not_collide(desk):
    assert desk.run(table("a|b", "1|2"), step("rename", columns={"a": "b", "b": "a"})) == [{"b": "1", "a": "2"}]
    assert 'Two columns would be called "b"' in desk.error(table("a|b", "1|2"), step("rename", columns={"a": "b"}))
