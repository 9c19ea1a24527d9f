"""What users stored with format 1 opens whole. The files in format-1/ are never changed or made again."""

import json
import shutil
from pathlib import Path

import pytest

from plans import file
from plans.jobs import store
from plans.jobs.model import jobs_folder
from tests.desk import groups


@pytest.fixture
def stored(desk):
    shutil.copytree(Path(__file__).with_name("format-1"), desk.folder, dirs_exist_ok=True)
    return desk


@pytest.mark.parametrize("name", ["plan.toml", "frozen.toml"])
def test_a_plan_saves_as_it_was(stored, name):
    file.save(file.load(stored.folder / name), stored.folder / "again.toml")
    assert (stored.folder / "again.toml").read_text() == (stored.folder / name).read_text()


def test_the_domain_the_decisions_and_the_ids_hold(stored):
    header, *rows = (stored.folder / "people.csv").read_text().splitlines()
    stored.put("people.csv", "\n".join([header, "7,Ingrid Halvorsen,,Scotland", *reversed(rows)]))
    stored.replay(stored.folder / "plan.toml")
    assert {row["cluster_id"]: (row["Name"], row["Country"], row["Country_status"]) for row in stored.rows()} == {
        "1": ("Susan B. McScott", "United Kingdom", "Corrected"),
        "2": ("Robert Okafor", "France", "Correct"),
        "3": ("Priya Menon", "France", "Correct"),
        "5": ("Bob Okafor", "TBD", "Invalid"),
        "6": ("Ingrid Halvorsen", "United Kingdom", "Corrected"),
    }


def test_frozen_weights_match(stored):
    stored.replay(stored.folder / "frozen.toml")
    assert groups(stored.rows("members.csv"), key="ID") == "1 2 | 3 4 | 5 | 6"


def test_the_job_and_its_history(stored):
    jobs_folder().mkdir(exist_ok=True)
    shutil.copy(stored.folder / "history.sqlite", jobs_folder())
    job = store.job("nightly")
    assert (job.schedule.cron, job.schedule.zone, job.paused) == ("30 2 * * *", "Europe/Paris", True)
    assert (job.params, job.bounds.rows) == ({"target": "out.csv"}, 50)
    runs = json.loads(stored.call("job", "history", "nightly", "--json"))
    assert [run["status"] for run in runs] == ["ok", "failed", "ok"]
    assert runs[0]["steps"]["golden"]["rows_out"] == {"out": 4}
