import os

import pytest
from hypothesis import HealthCheck, settings

from tests.desk import Desk

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, max_examples=50, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def own_home(tmp_path_factory, monkeypatch):
    monkeypatch.setenv("ONEFOLD_HOME", str(tmp_path_factory.mktemp("home")))


@pytest.fixture
def desk(tmp_path):
    return Desk(tmp_path)
