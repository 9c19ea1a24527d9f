import pytest

from tests.desk import column, step, values

pytestmark = pytest.mark.usefixtures("any_engine")

ROWS = values(*"ab" * 10)


def ids(desk, *steps):
    return [int(number) for number in column(desk.run(ROWS, *steps), "id")]


@pytest.mark.parametrize(
    ("settings", "taken"),
    [
        ({"pick": "first", "size": 2}, [1, 2]),
        ({"pick": "last", "size": 15, "unit": "percent"}, [18, 19, 20]),
        ({"pick": "last", "size": 1, "by": "v"}, [19, 20]),
        ({"size": 1000}, list(range(1, 21))),
    ],
)
def test_which_rows_are_taken(desk, settings, taken):
    assert ids(desk, step("sample", **settings)) == taken


def test_the_first_rows_of_what_a_filter_leaves(desk):
    assert ids(desk, step("filter", where="v = 'b'"), step("sample", pick="first", size=2)) == [2, 4]


def test_a_random_sample_depends_on_its_seed_alone(desk, lines, monkeypatch):
    taken = ids(desk, step("sample", size=5))
    rest = [int(line.split("|")[0]) for line in lines(ROWS, step("sample", size=5), port="rest")[1:]]
    assert len(taken) == 5
    assert sorted(taken + rest) == list(range(1, 21))
    assert ids(desk, step("sample", size=5, seed=2)) != taken
    monkeypatch.setenv("ONEFOLD_PART_MB", "0.0005")
    assert ids(desk, step("sample", size=5)) == taken == sorted(taken)
