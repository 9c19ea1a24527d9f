import pytest

from plans import file
from plans.runner import Runner


@pytest.fixture
def previewed(desk):
    """Gives a runner for the desk's plan, and each step's tables by port."""

    def previewed():
        runner = Runner(file.load(desk.folder / "plan.toml"), desk.folder, "preview", desk.folder / "scratch")
        return runner, {name: outcome.tables for name, outcome in runner.outcomes(list(runner.plan.nodes))}

    return previewed
