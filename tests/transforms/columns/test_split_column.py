import pytest

from tests.desk import step, table

pytestmark = pytest.mark.usefixtures("any_engine")

ROWS = table("v|z", "Ann  Mary de Vries|1", "Bo Li|2", "Cy|3", "|4")


@pytest.mark.parametrize(
    ("settings", "rows"),
    [
        ({}, ["v_1|v_2|z", "Ann|Mary de Vries|1", "Bo|Li|2", "Cy||3", "||4"]),
        ({"from_end": True}, ["v_1|v_2|z", "Ann Mary de|Vries|1", "Bo|Li|2", "|Cy|3", "||4"]),
        ({"from_end": True, "into": ["a", "b", "v"]}, ["a|b|v|z", "Ann Mary|de|Vries|1", "|Bo|Li|2", "||Cy|3", "|||4"]),
        ({"separator": "y"}, ["v_1|v_2|z", "Ann  Mar|de Vries|1", "Bo Li||2", "C||3", "||4"]),
        ({"by": "widths", "widths": [2]}, ["v_1|v_2|z", "An|n  Mary de Vries|1", "Bo|Li|2", "Cy||3", "||4"]),
        ({"by": "pattern", "pattern": r"(\w)\w* +(\w)"}, ["v_1|v_2|z", "A|M|1", "B|L|2", "||3", "||4"]),
        ({"by": "rows"}, ["v|z", "Ann|1", "Mary|1", "de|1", "Vries|1", "Bo|2", "Li|2", "Cy|3", "|4"]),
    ],
)
def test_ways_to_split(lines, settings, rows):
    assert lines(ROWS, step("split_column", column="v", keep=False, **settings)) == rows


def test_the_original_stays_and_misses_are_counted(desk, lines):
    assert lines(ROWS, step("split_column", column="v", by="pattern", pattern="L."))[::2][:2] == [
        "v|v_1|z",
        "Bo Li|Li|2",
    ]
    assert "does not fit 2 values" in desk.reports["s1"].warnings[0]


def test_a_part_never_replaces_a_column(desk):
    assert 'column "z" already' in desk.error(ROWS, step("split_column", column="v", into=["a", "z"]))
