import json
import sqlite3
import subprocess
import sys
import time
from contextlib import closing
from dataclasses import replace
from datetime import datetime

import pytest

from plans.home import home
from plans.jobs import manage, store
from plans.jobs.schedule import DAY
from plans.jobs.supervise import alone, run_job
from plans.jobs.ticking import Ticker
from qkb.errors import OnefoldError
from tests.desk import ONEFOLD, step, values

NOTE = """import json, os
print(json.dumps({name: value for name, value in os.environ.items() if "ONEFOLD" in name}), file=open("told", "a"))"""
TELL = (sys.executable, "-S", "-c", NOTE)
WAIT = "import pathlib, time\npathlib.Path('started').touch()\nwhile not pathlib.Path('go').exists(): time.sleep(0.05)"


def until(condition):
    deadline = time.monotonic() + 90
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def statuses(job):
    return [run.status for run in manage.history(job)]


def told(desk):
    return [json.loads(line) for line in (desk.folder / "told").read_text().splitlines()]


def tick(now):
    Ticker(clock=lambda: now).serve(forever=False)


def overdue(job):
    store.set_last_slot(job, time.time() - 3 * DAY)
    return job


def test_a_run_keeps_its_rows_log_and_report(desk, add):
    plan = desk.plan(
        values("a", "b"), step("code", source="print('hello')\ndf = df[:1]"), target="${to}", params={"to": "x"}
    )
    run = run_job(add(plan, params={"to": "out.csv"}))
    assert (run.status, run.rows_read, run.rows_written, len(desk.rows())) == ("ok", 2, 1, 1)
    assert (run.steps["s1"]["rows_in"], run.steps["s1"]["rows_out"]) == ([2], {"out": 1})
    assert "hello" in run.log.read_text()
    assert "2 of 2 rows accounted for" in run.report.read_text(encoding="utf-8")


def test_each_slot_runs_once_as_the_clocks_go_back(desk, add):
    job = add(desk.plan(values("a")), cron="30 2 * * *", zone="Europe/Berlin")
    slot = datetime.fromisoformat("2026-10-25T02:30+02:00").timestamp()
    store.set_last_slot(job, slot - 5 * DAY)
    for later in (20, 80, 3600, 3660, -600, 20):
        tick(slot + later)
    assert [(run.status, run.slot) for run in store.runs(job)] == [("ok", slot)]
    assert store.begin(job, slot) is None  # nor can a second process take it


def test_a_pause_makes_up_nothing_and_a_wrong_clock_does_not_stop_the_job(desk, add):
    job = overdue(add(desk.plan(values("a"))))
    manage.pause(job, True)
    tick(time.time())
    manage.pause(job, False)
    tick(store.job(job.name).last_slot)
    assert statuses(job) == []
    store.set_last_slot(job, time.time() + 900 * DAY)
    tick(now := time.time())
    assert store.job(job.name).last_slot == now


def test_a_slot_waits_for_the_run_in_progress(desk, add):
    job = overdue(add(desk.plan(values("a"))))
    with alone(job):
        tick(time.time())
        assert desk.command("job", "run", job.name).returncode == 4
        assert statuses(job) == []
    tick(time.time())
    assert statuses(job) == ["ok"]


def test_serve_runs_due_jobs_side_by_side_and_stops_cleanly(desk, add):
    slow = desk.plan(values("a"), step("code", source=WAIT), target="slow.csv").rename(desk.folder / "slow.toml")
    slow, quick = overdue(add(slow, "a slow one")), overdue(add(desk.plan(values("a")), "quick"))
    with subprocess.Popen([*ONEFOLD, "job", "serve"]) as server:
        try:
            until(lambda: statuses(quick) == ["ok"] and (desk.folder / "started").exists())
            assert statuses(slow) == ["running"]
        finally:
            server.terminate()
    assert (statuses(slow), desk.rows()) == (["interrupted"], [{"id": "1", "v": "a"}])


def test_a_kill_is_noticed_and_told_by_the_next_tick(desk, add):
    job = add(desk.plan(values("a"), step("code", source=WAIT)), on_failure=TELL)
    with subprocess.Popen([*ONEFOLD, "job", "run", job.name]) as process:
        try:
            until((desk.folder / "started").exists)
        finally:
            process.kill()
    for _ in range(2):
        tick(job.last_slot)
    assert [details["ONEFOLD_STATUS"] for details in told(desk)] == statuses(job) == ["interrupted"]


def test_the_time_limit_ends_a_run(desk, add):
    run = run_job(add(desk.plan(values("a"), step("code", source=WAIT)), time_limit=0.02))
    assert (run.status, run.message) == ("failed", "The run was stopped at its time limit of 1.2 s.")
    assert not list((home() / "staging").glob("*"))


def test_a_retry_mends_a_passing_failure(desk, add):
    plan = desk.plan(values("a"))
    data = (desk.folder / "in.csv").rename(desk.folder / "late")
    job = add(plan, retries=3, retry_wait=0, on_failure=TELL)
    run = run_job(job, say=lambda line: "Trying again" in line and data.rename(desk.folder / "in.csv"))
    assert (run.status, run.attempts, (desk.folder / "told").exists()) == ("ok", 2, False)


def test_rows_that_a_database_may_have_taken_are_not_sent_again(desk, add):
    drop = "import sqlalchemy as s\ndef commit(_): raise s.exc.TimeoutError('dropped')\ns.Connection.commit = commit"
    table = {"db": step("write", input="rows", url="sqlite:///out.db", table="people", mode="append")}
    run = run_job(add(desk.plan(values("a"), step("code", source=drop), extra=table), retries=2, retry_wait=0))
    assert (run.status, run.attempts, (desk.folder / "out.csv").exists()) == ("failed", 1, False)
    assert "Check whether the rows reached" in run.message


def test_the_failure_command_gets_the_details_once_and_as_text(desk, add):
    job = add(desk.plan(values("a"), source="$(touch x); y.csv"), "a & b", retries=1, retry_wait=0, on_failure=TELL)
    (desk.folder / "$(touch x); y.csv").unlink()
    run = run_job(job)
    [details] = told(desk)
    assert (details["ONEFOLD_JOB"], details["ONEFOLD_STATUS"], run.attempts) == ("a & b", "failed", 2)
    assert "$(touch x); y.csv" in details["ONEFOLD_MESSAGE"]
    assert not (desk.folder / "x").exists()
    assert "The run failed" in run.report.read_text(encoding="utf-8")


def test_old_runs_are_pruned_but_for_the_last_good_one_and_a_held_one(desk, add):
    job = add(desk.plan(values("a")), keep_days=30)
    for status, days in (("ok", 90), ("held", 80), ("ok", 70), ("failed", 60), ("held", 50), ("failed", 5)):
        run = store.begin(job, None)
        run.folder.mkdir(parents=True)
        store.update(run.id, status=status, started=time.time() - days * DAY)
    with alone(job):
        assert statuses(job) == ["failed", "held", "ok"]
        assert sorted(folder.name for folder in job.folder.iterdir()) == ["3", "5", "6"]


@pytest.mark.parametrize(
    ("settings", "said"),
    [
        ({"name": "NIGHTLY"}, "already"),
        ({"name": " "}, "name"),
        ({"params": {"dya": "1"}}, 'Did you mean "day"'),
        ({"retries": -1}, "from 0"),
        ({"time_limit": float("nan")}, "from 0"),
        ({"on_failure": ("no-such-program",)}, "not a program"),
    ],
)
def test_a_bad_job_is_refused(desk, add, settings, said):
    job = add(desk.plan(values("a"), params={"day": "1"}))
    with pytest.raises(OnefoldError, match=said):
        manage.save(replace(job, **{"id": 0, "name": "other", **settings}))


def test_a_newer_history_is_refused_by_name(desk, add):
    add(desk.plan(values("a")))
    with closing(sqlite3.connect(home() / "jobs" / "history.sqlite")) as database:
        database.execute("PRAGMA user_version = 2")
    with pytest.raises(OnefoldError, match=r"history\.sqlite has format 2, and this Onefold reads up to 1"):
        store.jobs()


def test_an_idle_tick_imports_neither_polars_nor_qt(desk, add):
    add(desk.plan(values("a")), cron="0 0 29 2 *")
    command = [sys.executable, "-X", "importtime", *ONEFOLD[1:], "job", "tick"]
    imports = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    assert "plans.jobs.ticking" in imports
    assert not [name for name in ("polars", "PySide6", "numpy") if name in imports]


def test_the_command_adds_edits_and_lists(desk):
    plan = desk.plan(values("a"), params={"day": "1", "to": "x"})
    given = "--cron", "30 2 * * *", "--zone", "Asia/Tokyo", "--param", "day=2", "--param", "to=y", "--engine", "spark"
    assert desk.call("job", "add", "a", plan, *given, "--bound", "rows=50%", "--no-timer").count("02:30 JST") == 5
    desk.call("job", "edit", "a", "--rename", "b", "--retries", "2", "--drop-param", "to", "--master", "yarn")
    [job] = json.loads(desk.call("job", "list", "--json"))
    assert (job["name"], job["retries"], job["params"], job["spark"]) == ("b", 2, {"day": "2"}, "yarn")
    assert (job["bounds"]["rows"], job["next"][11:]) == (50, "02:30:00+09:00")
    assert "merge_rate" in desk.refusal("job", "edit", "b", "--bound", "size=1")
