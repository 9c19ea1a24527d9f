import pytest

from tests.desk import column, step, table, values

pytestmark = pytest.mark.usefixtures("any_engine")


@pytest.mark.parametrize(
    ("cells", "ids"),
    [
        (["10", "9", "", "-1.5", "n/a"], "42135"),
        (["Zoe", "émile", " ", "Eva", "adam", "Øye", "ADAM"], "5724613"),
        (["31/01/2024", "05/03/2023", "01/02/2024"], "213"),
    ],
)
def test_values_are_sorted_as_what_they_are(desk, cells, ids):
    assert "".join(column(desk.run(values(*cells), step("sort", by="v")), "id")) == ids


def test_later_keys_break_ties_and_blanks_stay_last(lines):
    by = ["a", {"column": "b", "descending": True}]
    assert lines(table("a|b", "y|1", "x|", "x|2", "x|10"), step("sort", by=by)) == ["a|b", "x|10", "x|2", "x|", "y|1"]
