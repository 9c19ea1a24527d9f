import pytest

from tests.desk import step, table


@pytest.fixture
def chain(studio, desk):
    """The window on rows → s1 → out, with the focus on the canvas."""
    plan = desk.plan(table("a|b", "1|x", "2|y"), step("rename", columns={"a": "c"}))
    studio.window.files.open(plan)
    studio.breathe()
    return studio
