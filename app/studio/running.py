"""A real run, in a process of its own."""

from collections.abc import Mapping
from contextlib import ExitStack
from functools import partial

from PySide6.QtCore import QObject, Signal

from app.studio.document import Document
from app.studio.errands import Errand, Errands
from plans.preview.jobs import stage_run
from plans.preview.worker import Failure, Job, Worker
from plans.run import Staged
from plans.staging import commit, staging_folder


class Running(QObject):
    progress = Signal(str, str, object)  # the step, what it is doing, and the share done if known
    finished = Signal(object)  # each step's report
    failed = Signal(str, str)  # the step if known, and the cause
    cancelled = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._errands = Errands(self)
        self._errand: Errand | None = None
        self._held = ExitStack()

    @property
    def active(self) -> bool:
        return self._errand is not None

    def start(self, document: Document, overrides: Mapping[str, str], spark: str | None) -> None:
        if self.active:
            return
        if untrusted := document.untrusted():
            self.failed.emit(untrusted[0], "It holds someone else's code or SQL. Trust the plan to run it.")
            return
        scratch = self._held.enter_context(staging_folder())
        worker = Worker()
        self._held.callback(worker.close)
        job = Job(stage_run, (document.plan, document.folder, scratch, dict(overrides), spark), attempts=1)
        done = partial(self._commit, worker)
        self._errand = self._errands.send(worker, job, done, self._fail, lambda news: self.progress.emit(*news))

    def cancel(self) -> None:
        """Once the outputs are being put in place it is too late: stopping then could leave half of them."""
        if self._errand and self._errand.job.function is stage_run:
            self._errands.cancel(self._errand)
            self._end()
            self.cancelled.emit()

    def close(self) -> None:
        self.cancel()
        if self._errand:
            self._errand.job.over.wait()
            self._errands.cancel(self._errand)
            self._end()

    def _commit(self, worker: Worker, staged: Staged) -> None:
        def done(_: None) -> None:
            self._end()
            self.finished.emit(staged.reports)

        self._errand = self._errands.send(worker, Job(commit, (staged.effects,), attempts=1), done, self._fail)

    def _fail(self, failure: Failure) -> None:
        self._end()
        self.failed.emit(failure.step, failure.message)

    def _end(self) -> None:
        self._errand = None
        self._held.close()
