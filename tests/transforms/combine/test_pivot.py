import pytest

from tests.desk import step, table

pytestmark = pytest.mark.usefixtures("any_engine")

SALES = table("who|month|n", "Bo|Feb|1", "Ann|Jan|2", "Bo|Jan|3", "Bo||4", "|Feb|5")
PIVOT = step("pivot", headings="month", values="n")


def test_values_become_columns_in_their_order(lines):
    assert lines(SALES, PIVOT) == ["who|Feb|Jan|(blank)", "Bo|1|3|4", "Ann||2|", "|5||"]


def test_several_values_for_a_cell_stop_the_run_or_are_summed(desk, lines):
    assert "2 different values for one cell (Ann, Jan)" in desk.error(SALES + "Ann,Jan,7\n", PIVOT)
    assert lines(SALES + "Ann,Jan,7\n", PIVOT | {"figure": "sum"})[2] == "Ann||9|"


def test_without_values_rows_are_counted(lines):
    assert lines(SALES, step("pivot", by="month", headings="who"))[:2] == ["month|Bo|Ann|(blank)", "Feb|1|0|1"]


def test_a_table_of_nothing_but_headings_and_values_gives_one_row(lines):
    assert lines(table("month|n", "Jan|1", "Feb|2"), PIVOT) == ["Jan|Feb", "1|2"]


def test_a_heading_never_replaces_a_column(desk):
    assert "Rename the column" in desk.error(SALES + "Cy,who,1\n", PIVOT)


def test_no_rows_give_no_new_columns(lines):
    assert lines("who,month,n\n", PIVOT) == ["who"]
