import pytest

from tests.desk import column, step, table

pytestmark = pytest.mark.usefixtures("any_engine")

ROWS = table("id|mail|town", "1|a@x|", "2||", "3|A@x |", "4|a@x|", "5||", "6|a@x|Elmby")


@pytest.mark.parametrize(
    ("settings", "ids"),
    [
        ({"by": "mail"}, "1235"),
        ({"by": "mail", "keep": "last"}, "2356"),
        ({"by": "mail", "keep": "none"}, "235"),
        ({"by": "mail", "loosely": True}, "125"),
        ({"by": ["mail", "town"]}, "12356"),
        ({}, "123456"),
    ],
)
def test_one_of_each_is_kept_and_blank_keys_repeat_nothing(desk, settings, ids):
    assert "".join(column(desk.run(ROWS, step("remove_duplicates", **settings)), "id")) == ids


def test_the_removed_rows_have_their_output(lines):
    rows = table("a|b", "x|", "x|1", "x|", "x|1")
    assert lines(rows, step("remove_duplicates"), port="duplicates") == ["a|b", "x|", "x|1"]
