import pytest

from tests.desk import column, step, values

pytestmark = pytest.mark.usefixtures("any_engine")


@pytest.mark.parametrize(
    ("settings", "find", "put", "replaced"),
    [
        ({}, "st.", "$1", ["1 Fir$1 $1", "$1", "sty"]),
        ({"match_case": True}, "St.", "", ["1 First. ", "", "sty"]),
        ({"match": "word"}, "st.", "Street", ["1 First. Street", "Street", "sty"]),
        ({"match": "cell"}, "st.", "Street", ["1 First. St.", "Street", "sty"]),
        ({"match": "pattern"}, r"^(\d+) (\w+)", r"$2 \1x", ["First 1x. St.", "St.", "sty"]),
    ],
)
def test_ways_to_find(desk, settings, find, put, replaced):
    replace = step("replace", replacements=[{"find": find, "put": put}], **settings)
    assert column(desk.run(values("1 First. St.", "St.", "sty"), replace), "v") == replaced


def test_whole_cells_can_be_swapped(desk):
    swap = step("replace", match="cell", replacements=[{"find": "a", "put": "b"}, {"find": "b", "put": "a"}])
    assert column(desk.run(values("a", "b", ""), swap), "v") == ["b", "a", ""]


def test_a_new_decimal_mark_is_read_as_one(desk):
    steps = step("replace", replacements=[{"find": ",", "put": "."}]), step("filter", where="v < 10")
    assert column(desk.run(values("9,500", "11,5"), *steps), "v") == ["9.500"]


def test_a_broken_pattern_is_explained(desk):
    assert "unclosed" in desk.error(values("a"), step("replace", match="pattern", replacements=[{"find": "[a"}]))
