import pytest

from tests.desk import step, values

pytestmark = pytest.mark.usefixtures("any_engine")

CASES = [{"name": "big", "where": "v > 100"}, {"name": "some", "conditions": [{"column": "v", "test": "filled"}]}]


@pytest.mark.parametrize(
    ("port", "every_match", "rows"),
    [("big", False, ["2|500"]), ("some", False, ["1|5"]), ("some", True, ["1|5", "2|500"]), ("other", False, ["3|"])],
)
def test_rows_go_to_the_first_output_that_they_fit(lines, port, every_match, rows):
    split = step("conditional_split", cases=CASES, every_match=every_match)
    assert lines(values("5", "500", ""), split, port=port) == ["id|v", *rows]


def test_outputs_need_names_of_their_own(desk):
    assert 'called "big"' in desk.error(values("5"), step("conditional_split", cases=CASES, others="big"))
