import pytest

from tests.desk import column, step, table, values

pytestmark = pytest.mark.usefixtures("any_engine")

ORDERS = table(
    "id|town|amount|day|zip",
    "1|Elmby |9,50|31/01/2024|007",
    "2|ELMBY|1.200,00|05/03/2024|7",
    "3||||",
    "4|Larch, North|100|01/12/2023|70",
)


@pytest.mark.parametrize(
    ("name", "test", "value", "kept"),
    [
        ("town", "is", "elmby", "12"),
        ("town", "is", "Larch, North", "4"),
        ("town", "is_not", "elmby", "34"),
        ("town", "contains", "NOR", "4"),
        ("town", "lacks", "nor", "123"),
        ("town", "starts_with", "el", "12"),
        ("town", "ends_with", "by", "12"),
        ("town", "pattern", "^[A-Z]+$", "2"),
        ("town", "blank", "", "3"),
        ("town", "filled", "", "124"),
        ("amount", "is", 9.5, "1"),
        ("amount", "is", "9,50", "1"),
        ("amount", "above", 100, "2"),
        ("amount", "at_least", "100", "24"),
        ("day", "below", "2024-02-01", "14"),
        ("day", "at_most", "31 Jan 2024", "14"),
        ("day", "is", "2024-03-05", "2"),
        ("zip", "one_of", "7, 70", "24"),
        ("zip", "none_of", "007,x", "234"),
    ],
)
def test_conditions_from_the_form(desk, name, test, value, kept):
    out = desk.run(ORDERS, step("filter", conditions=[{"column": name, "test": test, "value": value}]))
    assert "".join(column(out, "id")) == kept


def test_every_row_is_in_one_of_the_two_outputs(lines, desk):
    assert [line[0] for line in lines(ORDERS, step("filter", where="amount > 50"), port="rest")[1:]] == ["1", "3"]
    assert column(desk.rows(), "amount") == ["1.200,00", "100"]


@pytest.mark.parametrize(("match", "kept"), [("all", ["2"]), ("any", ["1", "2", "4"])])
def test_conditions_and_an_expression_together(desk, match, kept):
    both = step("filter", conditions=[{"column": "town", "value": "elmby"}], where="amount > ${least}", match=match)
    assert column(desk.run(ORDERS, both, params={"least": "50"}), "id") == kept


def test_a_date_keeps_its_order_when_the_rows_that_showed_it_are_gone(desk):
    out = desk.run(ORDERS, step("filter", where="id = 2"), step("filter", where="month(day) = 3"))
    assert column(out, "id") == ["2"]


def test_an_ambiguous_date_is_not_guessed(desk):
    assert "day first or month first" in desk.error(values("01/02/2024"), step("filter", where="v > '2024-01-15'"))


def test_a_filter_must_say_which_rows(desk):
    assert "Add a condition" in desk.error(ORDERS, step("filter"))
