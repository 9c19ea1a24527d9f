"""The dialog that makes or changes a job."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from PySide6.QtWidgets import (
    QDialog,
    QDoubleSpinBox,
    QFormLayout,
    QLineEdit,
    QTabWidget,
    QWidget,
)

from app.studio.jobs.chores import Chores
from app.studio.jobs.when import When, form_layout
from app.studio.widgets import Notice, Part, button, column, frame, label, named, row, scrolling, tick_box
from plans.jobs import manage, timers
from plans.jobs.model import Bounds, Job
from qkb.errors import OnefoldError

_GATE = (
    "Each run is compared with the last good one. If it is beyond a bound, it is held: the previous outputs and ids "
    "stay until you accept it."
)
_COMMAND = (
    "A program and its arguments, called when a run fails, is held or is interrupted. It finds the details in "
    "ONEFOLD_JOB, ONEFOLD_STATUS, ONEFOLD_MESSAGE and ONEFOLD_LOG."
)


class JobForm(QDialog):
    """When it is accepted, `job` is the job as saved."""

    def __init__(self, parent: QWidget, job: Job, plan_params: Mapping[str, Any]) -> None:
        title = "Edit the job" if job.id else "Schedule this plan"
        super().__init__(parent)
        self.setWindowTitle(title)
        self.job, self._notice = job, Notice()
        self._chores = Chores(self, self._refused)
        self._name, self._when = named(QLineEdit(job.name), "Name"), When(job.schedule)
        self._timer = tick_box("Let this computer start it, even with Onefold closed", not job.id)
        if job.id:
            self._timer.hide()
        tabs = QTabWidget()
        tabs.addTab(_page(self._when, self._timer), "Schedule")
        tabs.addTab(self._running_page(plan_params), "Parameters and engine")
        tabs.addTab(self._failure_page(), "Failures")
        tabs.addTab(self._gate_page(), "Publish gate")
        self._save = button("Save" if job.id else "Schedule", self._send, "primary")
        self._save.setDefault(True)
        heading = column(label(title, "title"), label(str(job.plan), "muted", wrap=True), spacing=2)
        buttons = row(None, button("Cancel", self.reject), self._save)
        name = row(label("Name"), self._name, spacing=14)
        self.setLayout(column(heading, name, tabs, self._notice, buttons, margin=20, spacing=14))
        self.resize(620, 590)

    def _running_page(self, plan_params: Mapping[str, Any]) -> QWidget:
        params, engine = form_layout(), form_layout()
        self._params = {}
        for name, default in plan_params.items():
            field = named(QLineEdit(self.job.params.get(name, ""), placeholderText=str(default)), name)
            params.addRow(label(name), field)
            self._params[name] = field
        about = "Left empty, a parameter has the plan's value." if plan_params else "This plan has no parameters."
        self._spark = tick_box("Run on Spark", bool(self.job.spark))
        self._master = named(QLineEdit(self.job.spark or "local[*]"), "Master")
        self._master.setEnabled(bool(self.job.spark))
        self._spark.toggled.connect(self._master.setEnabled)
        engine.addRow("Master", self._master)
        parts = label("Parameters", "heading"), label(about, "help"), params, label("Engine", "heading")
        return _page(*parts, self._spark, engine)

    def _failure_page(self) -> QWidget:
        form, job = form_layout(), self.job
        self._time_limit = _number(form, "Time limit", job.time_limit, " minutes")
        self._time_limit.setSpecialValueText("None")
        self._retries = _number(form, "Retries", job.retries, "", whole=True)
        self._retry_wait = _number(form, "Wait before a retry", job.retry_wait, " minutes")
        self._keep_days = _number(form, "Keep the history", job.keep_days, " days", whole=True)
        self._command = named(QLineEdit(manage.command_line(job.on_failure)), "Failure command")
        form.addRow("Failure command", self._command)
        form.addRow("", label(_COMMAND, "help", wrap=True))
        return _page(form)

    def _gate_page(self) -> QWidget:
        form, bounds = form_layout(), self.job.bounds
        self._gate = tick_box("Hold a run whose figures jump", bounds.on)
        self._bounds = {
            "rows": _number(form, "Rows of an output", bounds.rows, "% more or fewer"),
            "merge_rate": _number(form, "Merge rate", bounds.merge_rate, " points up or down"),
            "largest_cluster": _number(form, "Largest cluster", bounds.largest_cluster, " times as large"),
            "id_churn": _number(form, "Changed ids", bounds.id_churn, "% of known rows"),
            "tiny": _number(form, "Ignore tables under", bounds.tiny, " rows", whole=True),
        }
        form.setContentsMargins(0, 0, 0, 0)
        fields = frame(form)
        fields.setEnabled(bounds.on)
        self._gate.toggled.connect(fields.setEnabled)
        return _page(self._gate, label(_GATE, "help", wrap=True), fields)

    def _send(self) -> None:
        # An empty value that was given on the command line stays as it is.
        typed = {name: field.text() for name, field in self._params.items()}
        try:
            job = replace(
                self.job,
                name=self._name.text(),
                schedule=self._when.schedule(),
                params={name: text for name, text in typed.items() if text or self.job.params.get(name) == ""},
                spark=(self._master.text().strip() or "local[*]") if self._spark.isChecked() else None,
                time_limit=self._time_limit.value(),
                retries=int(self._retries.value()),
                retry_wait=self._retry_wait.value(),
                keep_days=int(self._keep_days.value()),
                on_failure=manage.command_words(self._command.text()),
                bounds=Bounds(self._gate.isChecked(), **{name: field.value() for name, field in self._bounds.items()}),
            )
        except OnefoldError as error:
            self._refused(str(error))
            return
        self._save.setEnabled(False)
        self._chores.do(manage.save, job, done=self._saved)

    def _saved(self, job: Job) -> None:
        self.job = job
        if self._timer.isChecked():
            self._chores.do(timers.install, done=lambda _: self.accept())
        else:
            self.accept()

    def _refused(self, message: str) -> None:
        if self.job.id and self._timer.isChecked():  # saved, but with no timer: the next try is without
            self._timer.setChecked(False)
            self._notice.say(f"The job is saved. {message}", "warning")
            self._save.setText("Done")
        else:
            self._notice.say(message, "bad")
        self._save.setEnabled(True)


class _Number(QDoubleSpinBox):
    def textFromValue(self, value: float) -> str:
        return self.locale().toString(value, "g", 12).replace(self.locale().groupSeparator(), "")


def _number(form: QFormLayout, title: str, value: float, unit: str, whole: bool = False) -> QDoubleSpinBox:
    field = named(_Number(decimals=0 if whole else 3, maximum=1e7, suffix=unit), title)
    field.setValue(value)
    form.addRow(title, field)
    return field


def _page(*parts: Part) -> QWidget:
    layout = column(*parts, None, spacing=12)
    layout.setContentsMargins(0, 16, 0, 0)
    return scrolling(layout)
