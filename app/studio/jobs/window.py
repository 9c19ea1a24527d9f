"""The jobs window, and "Schedule this plan"."""

from __future__ import annotations

import time
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QProcess, Qt, QTimer
from PySide6.QtWidgets import QDialog, QListWidget, QListWidgetItem, QSizePolicy, QWidget

from app.studio.document import Document
from app.studio.icons import icon
from app.studio.jobs.chores import Chores
from app.studio.jobs.form import JobForm
from app.studio.jobs.history import STATUSES, History, status_icon
from app.studio.jobs.report import show_page
from app.studio.repairs import ask_for_trust
from app.studio.session import Session
from app.studio.widgets import Notice, ask, button, column, frame, label, named, open_at_size, row, styled, tip
from plans import file
from plans.edits import free_name
from plans.jobs import manage, store, timers
from plans.jobs.model import Job
from plans.jobs.overview import Overview, overview
from plans.jobs.schedule import Rhythm, Schedule, local_zone, shown
from plans.jobs.timers.system import onefold
from qkb.errors import OnefoldError

if TYPE_CHECKING:
    from app.studio.window import Window

_EMPTY = "There are no jobs yet.\nTo run a plan unattended, open it and choose Tools › Schedule this plan."


def open_jobs(parent: QWidget, document: Document, session: Session) -> QWidget:
    return JobsWindow(parent)


def open_schedule(parent: Window, document: Document, session: Session) -> QWidget | None:
    if not document.plan.nodes:
        raise OnefoldError("Open or build a plan first. A job runs a saved plan.")
    if not ask_for_trust(parent, document) or not parent.files.ensure_saved() or not document.path:
        return None
    try:
        zone = local_zone()
    except OnefoldError:  # the form asks for one
        zone = ""
    name = free_name([job.name for job in store.jobs()], document.title)
    job = _filled_in(JobForm(parent, Job(name, document.path, Schedule(Rhythm().cron, zone)), document.plan.params))
    return JobsWindow(parent, job.id) if job.id else None


class JobsWindow(QDialog):
    def __init__(self, parent: QWidget, job_id: int = 0) -> None:
        super().__init__(parent, Qt.WindowType.Window)
        self.setWindowTitle("Jobs")
        self.seen: Overview | None = None
        self._wanted = job_id, 0  # the job and the run; no run is the newest
        self._asking = False
        self._looks, self._acts = Chores(self, self._cannot_look), Chores(self, self._refused)
        self._health, self._held, self._trouble = Notice(), Notice(), Notice()
        self.jobs = styled(named(QListWidget(), "Jobs"), "sidebar")
        self.jobs.setSpacing(1)
        self.jobs.setFixedWidth(230)
        self.jobs.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.jobs.currentItemChanged.connect(lambda item: self._want(item.data(Qt.ItemDataRole.UserRole), 0))
        self.history = History()
        self.history.chosen.connect(self._choose_run)
        self._title, self._about, self._plan = label(role="title"), label(role="muted"), label(role="help")
        for line in (self._title, self._about, self._plan):
            line.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self._run = button("Run now", self._run_now, "primary", "run")
        self._pause = button("Pause", lambda: self._act(manage.pause, self._job, not self._job.paused))
        buttons = self._run, self._pause, button("Edit", self._edit), button("Remove", self._remove, "danger")
        heading = row(column(self._title, self._about, self._plan, spacing=2), column(row(*buttons), None))
        heading.setStretch(0, 1)
        detail = column(heading, self._held, self.history, spacing=12)
        detail.setStretchFactor(self.history, 1)
        self._body = frame(row(self.jobs, detail, spacing=16))
        self._empty = label(role="muted")
        self._empty.setAlignment(Qt.AlignmentFlag.AlignCenter)
        layout = column(self._trouble, self._body, self._empty, self._health, margin=16, spacing=12)
        layout.setStretchFactor(self._body, 1)
        layout.setStretchFactor(self._empty, 1)
        self.setLayout(layout)
        self._body.hide()
        open_at_size(self, 1140, 700)
        ticker = QTimer(self, interval=1000)
        ticker.timeout.connect(self._look)
        ticker.start()
        self._look()

    @property
    def _job(self) -> Job:
        assert self.seen and self.seen.job
        return self.seen.job

    def _want(self, job_id: int, run_id: int) -> None:
        self._wanted = job_id, run_id
        self._look()

    def _choose_run(self, run_id: int) -> None:
        assert self.seen
        self._want(self._job.id, 0 if run_id == self.seen.runs[0].id else run_id)

    def _look(self) -> None:
        if not self._asking:
            self._asking = True
            self._looks.do(overview, *self._wanted, done=partial(self._heard, self._wanted))

    def _heard(self, asked: tuple[int, int], now: Overview) -> None:
        self._asking = False
        if asked != self._wanted:
            self._look()
        elif now != self.seen:
            before, self.seen = self.seen, now
            self._show(before, now)

    def _cannot_look(self, message: str) -> None:
        self._asking = False
        self._trouble.say(message, "bad", closable=True)

    def _show(self, before: Overview | None, now: Overview) -> None:
        self._body.setVisible(bool(now.jobs))
        self._empty.setVisible(not now.jobs)
        self._empty.setText(_EMPTY)
        tone, health = now.health if now.jobs else ("info", "")
        if before and before.health[0] == tone and self._health.isVisible() and health:
            self._health.message.setText(health)  # its button may be under the pointer
        else:
            self._health.say(
                health, tone, *[("Install the timer", partial(self._act, timers.install))] * (tone != "good")
            )
        if not before or (before.jobs, before.job) != (now.jobs, now.job):
            self._show_jobs(now)
        if not before or before.waiting != now.waiting:
            self._show_held(now)
        self.history.show_runs(now)

    def _show_jobs(self, now: Overview) -> None:
        self.jobs.blockSignals(True)
        self.jobs.clear()
        for job, last in now.jobs:
            state = f"{STATUSES[last.status][0]}, {shown(last.started)[4:]}" if last else "Not run yet"
            item = QListWidgetItem(f"{job.name}\n{'Paused' if job.paused else state}", self.jobs)
            item.setIcon(icon("pause") if job.paused else status_icon(last.status) if last else icon("clock"))
            item.setData(Qt.ItemDataRole.UserRole, job.id)
            if job == now.job:
                self.jobs.setCurrentItem(item)
                self._show_heading(job, running=last is not None and last.status == "running")
        self.jobs.blockSignals(False)

    def _show_heading(self, job: Job, running: bool) -> None:
        upcoming = [shown(moment) for moment in job.schedule.upcoming(time.time())]
        self._title.setText(job.name)
        self._about.setText(f"{job.schedule.in_words()} · {'Paused' if job.paused else f'Next: {upcoming[0]}'}")
        self._about.setToolTip(tip("\n".join([job.schedule.zone, *upcoming])))
        self._plan.setText(" · ".join([str(job.plan), *(f"{name} = {value}" for name, value in job.params.items())]))
        self._pause.setText("Resume" if job.paused else "Pause")
        self._run.setEnabled(not running)

    def _show_held(self, now: Overview) -> None:
        if run := now.waiting:
            self._held.say(
                f"The run of {shown(run.started)} is held, and the previous outputs stay.\n{run.message}",
                "warning",
                ("See its report", partial(show_page, self, run.report)),
                ("Accept and publish", partial(self._act, manage.accept, self._job, run.id)),
            )
        else:
            self._held.hide()

    def _act(self, function: Callable[..., Any], *args: object) -> None:
        self._trouble.hide()
        self._body.setEnabled(False)
        self._acts.do(function, *args, done=self._acted)

    def _acted(self, _: object) -> None:
        self._body.setEnabled(True)
        self._look()

    def _refused(self, message: str) -> None:
        self._trouble.say(message, "bad", closable=True)
        self._acted(None)

    def _run_now(self) -> None:
        """Apart from the studio, so that closing it does not stop the run."""
        program, *arguments = onefold()
        process = QProcess()
        process.setProgram(program)
        process.setArguments([*arguments, "job", "run", self._job.name])
        process.setStandardErrorFile(QProcess.nullDevice())
        if not process.startDetached():
            self._refused(f"The run could not be started: {process.errorString()}")
        self._want(self._job.id, 0)

    def _edit(self) -> None:
        try:
            _filled_in(JobForm(self, self._job, file.load(self._job.plan).params))
        except OnefoldError as error:
            self._refused(str(error))
        self._look()

    def _remove(self) -> None:
        job = self._job
        if ask(self, f'Remove the job "{job.name}"?', "Its history goes too. The plan and its outputs stay.", "Remove"):
            self._act(manage.remove, job)


def _filled_in(form: JobForm) -> Job:
    form.exec()
    form.deleteLater()
    return form.job
