import pytest

from tests.desk import column, step, values

pytestmark = pytest.mark.usefixtures("any_engine")


@pytest.mark.parametrize(
    ("settings", "trimmed"),
    [
        ({}, "*a \t b"),
        ({"sides": "end"}, "\u200b *a \t b"),
        ({"inner": True, "characters": "*"}, "a b"),
        ({"columns": "id"}, "\u200b *a \t b\xa0\n"),
    ],
)
def test_trimming(desk, settings, trimmed):
    assert column(desk.run(values("\u200b *a \t b\xa0\n"), step("trim", **settings)), "v") == [trimmed]
