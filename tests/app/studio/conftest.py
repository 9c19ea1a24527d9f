import pytest

from app.studio import theme
from tests.app.studio.driver import Studio


@pytest.fixture(scope="session")
def themed(qapp, tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("ONEFOLD_HOME", str(tmp_path_factory.mktemp("home")))
        theme.install(qapp)
    return qapp


@pytest.fixture
def studio(themed, own_home, qtbot):
    """An open window. With qtbot, an exception in any slot fails the test."""
    opened = Studio()
    yield opened
    opened.close()
