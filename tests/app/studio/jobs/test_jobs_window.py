import sys

import pytest
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QAbstractButton, QComboBox, QDoubleSpinBox, QLineEdit, QTabBar

from app.studio.jobs.history import Trend
from app.studio.jobs.window import JobsWindow
from plans.jobs import manage, store
from plans.jobs.model import Job
from plans.jobs.schedule import Schedule
from plans.jobs.supervise import run_job
from tests.desk import values
from tests.scheduler import Scheduler


@pytest.fixture(autouse=True)
def scheduler(tmp_path_factory, monkeypatch):
    return Scheduler(tmp_path_factory.mktemp("scheduler"), monkeypatch)


@pytest.fixture
def opened(monkeypatch):
    pages = []
    monkeypatch.setattr(QDesktopServices, "openUrl", lambda url: not pages.append(url.toLocalFile()))
    return pages


def show_tab(studio, dialog, place):
    tabs = studio.find(QTabBar, within=dialog)
    studio.click((tabs, tabs.tabRect(place).center()))


def test_a_plan_is_scheduled_from_a_form(studio, desk, scheduler):
    scheduler.offer("crontab", "launchctl")
    studio.open(desk.plan(values("a"), params={"day": "1"}))

    def fill_in(form):
        studio.fill(studio.find(QLineEdit, "Name", form), "weekly list")
        studio.find(QComboBox, "Repeat", form).setCurrentText("Weekly")
        studio.click("Mon", form)
        assert "at least one day" in studio.texts(form)
        studio.click("Fri", form)
        studio.find(QComboBox, "Time zone", form).setCurrentText("Asia/Tokyo")
        assert studio.texts(form).count("02:00 JST") == 5
        show_tab(studio, form, 1)
        studio.fill(studio.find(QLineEdit, "day", form), "7")
        show_tab(studio, form, 3)
        studio.fill(studio.find(QDoubleSpinBox, "Rows of an output", form), "12")
        studio.click("Schedule", form)

    with studio.answering(fill_in):
        studio.menu("Tools", "Schedule this plan")
    window = studio.find(JobsWindow, within=studio.window)
    [job] = store.jobs()
    assert (job.name, job.schedule) == ("weekly list", Schedule("0 2 * * 5", "Asia/Tokyo"))
    assert (job.params, job.bounds.rows, job.time_limit) == ({"day": "7"}, 12, 720)
    assert scheduler.state("launchctl" if sys.platform == "darwin" else "crontab").exists()
    studio.until(lambda: "Every Friday at 02:00" in studio.texts(window))


def test_a_timer_that_cannot_be_installed_is_said_in_the_form(studio, desk):
    studio.open(desk.plan(values("a")))

    def schedule(form):
        studio.click("Schedule", form)
        studio.until(lambda: "The job is saved. The timer could not be installed" in studio.texts(form))
        studio.click("Done", form)

    with studio.answering(schedule):
        studio.menu("Tools", "Schedule this plan")
    window = studio.find(JobsWindow, within=studio.window)
    studio.until(lambda: "will not start by themselves" in studio.texts(window))
    assert len(store.jobs()) == 1


def test_a_job_is_run_held_accepted_paused_edited_and_removed(studio, desk, opened):
    job = manage.save(Job("a <b> & c", desk.plan(values(*"x" * 200)), Schedule("0 2 * * *", "UTC")))
    run_job(job)
    desk.put("in.csv", values(*"x" * 50))
    window = studio.tool("Jobs")

    def press(text):
        studio.click(
            studio.until(lambda: [b for b in studio.find_all(QAbstractButton, text, window) if b.isEnabled()])[0]
        )

    press("Run now")
    studio.until(lambda: "went from 200 to 50 rows" in studio.texts(window))
    assert [count for _, count in studio.find(Trend, "Rows written", window).counts] == [200, 50]
    press("See its report")
    assert (opened, len(desk.rows())) == ([manage.waiting(job).report.as_posix()], 200)
    press("Accept and publish")
    studio.until(lambda: window.history.runs.topLevelItem(0).text(1) == "Published")
    assert len(desk.rows()) == 50
    assert "rows: running" in window.history.log.toPlainText()
    press("Pause")
    studio.until(lambda: studio.find_all(QAbstractButton, "Resume", window))

    def rename(form):
        studio.fill(studio.find(QLineEdit, "Name", form), "renamed")
        studio.click("Save", form)

    with studio.answering(rename):
        press("Edit")
    assert store.job("renamed").paused
    with studio.answering("Remove"):
        press("Remove")
    studio.until(lambda: "There are no jobs yet" in studio.texts(window))


def test_the_report_is_there_after_a_run(studio, desk, opened):
    studio.open(desk.plan(values("a", "b")))
    with studio.answering("OK") as said:
        studio.menu("Tools", "Run report")
    assert "no report yet" in said[0]
    studio.session.run()
    studio.settle()
    studio.menu("Tools", "Run report")
    assert "2 of 2 rows accounted for" in (desk.folder / opened[0]).read_text(encoding="utf-8")
