import pytest

from plans.jobs import manage
from plans.jobs.model import Job
from plans.jobs.schedule import Schedule
from tests.scheduler import Scheduler


@pytest.fixture
def scheduler(tmp_path_factory, monkeypatch):
    return Scheduler(tmp_path_factory.mktemp("scheduler"), monkeypatch)


@pytest.fixture
def add():
    def add(plan, name="nightly", cron="0 2 * * *", zone="UTC", **settings):
        return manage.save(Job(name, plan, Schedule(cron, zone), **settings))

    return add
