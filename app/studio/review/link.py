"""A review window's line to the worker that holds its sitting."""

import re
from collections.abc import Callable
from itertools import count
from typing import Any

from PySide6.QtCore import QObject, Signal

from app.studio.errands import Errand, Errands
from app.studio.session import Session
from plans.model import Wire
from plans.preview.cache import Stored
from plans.preview.worker import Failure, Job, Worker
from plans.review import jobs
from plans.review.cases import Listing
from plans.review.golden import Merging, merging_step

_PATIENCE = 600  # seconds for a job that is no longer wanted: ending the worker would end the sitting
CHANGE = "change"  # the topic of jobs that change the decisions


def merging_of(session: Session, name: str) -> Merging | None:
    plan = session.document.plan
    step = merging_step(plan, name)
    return Merging(plan.nodes[step], session.columns(next(iter(session.inputs(step)), Wire()))) if step else None


class Link(QObject):
    opened = Signal(object, int)  # the clusters, and how many decisions stand
    changed = Signal()  # what it is waiting for
    failed = Signal(str)

    def __init__(self, parent: QObject, session: Session, step: str) -> None:
        super().__init__(parent)
        self._session, self._step = session, step
        self._worker, self._errands = Worker(jobs.warm_up), Errands(self)
        self._open: dict[str, Errand] = {}  # by topic
        self._subject: jobs.Subject | None = None
        self._made_from = ""
        self._setup: dict[str, Any] = {}
        self._memory, self._news = self._free_file(), ""
        self.ready, self.doing, self.problem = False, "", ""

    @property
    def busy(self) -> bool:
        return bool(self._open) or not (self.ready or self.problem)

    def waits_for(self, *topics: str) -> bool:
        return not self._open.keys().isdisjoint(topics)

    def follow(self) -> None:
        """Starts afresh when the step's rows or settings are others than those on view."""
        session, wires = self._session, self._session.inputs(self._step)
        inputs = [stored for wire in wires if (stored := session.stored(wire))]
        statuses = {session.state(name).status for name in (self._step, *(wire.step for wire in wires))}
        if session.document.plan.nodes[self._step].bypass:
            return self._stop("The step is bypassed, so it finds no clusters.")
        if not wires or len(inputs) < len(wires):
            coming = statuses <= {"waiting", "working", "ready"}
            return self._stop("" if coming else session.state(self._step).problem or "Its input has no rows to show.")
        merging = merging_of(session, self._step)
        if self._sources(inputs, merging) != self._made_from and not self.waits_for(CHANGE):
            self._stop("")
            self._setup = {}
            self._made_from = self._sources(inputs, merging)
            self._subject = jobs.Subject(session.scene, self._step, inputs, self._memory, merging)
            self.list_again()
        return None

    def list_again(self) -> None:
        self.ask("opening", "opening", done=self._opened)

    def ask(self, topic: str, method: str, *args: Any, done: Callable[[Any], object]) -> None:
        """Calls a method of the `Sitting`. An earlier question on the topic gets no answer."""

        def ended(answer: Any) -> None:
            del self._open[topic]
            if not isinstance(answer, Failure):
                done(answer)
            elif self.ready:
                self.failed.emit(answer.message)
            else:
                self.problem = answer.message
            self.changed.emit()

        self.drop(topic)
        job = Job(jobs.call, (self._subject, method, *args), attempts=1 if topic == CHANGE else 2)
        self._open[topic] = self._errands.send(self._worker, job, ended, ended, self._progressed)
        self.changed.emit()

    def drop(self, topic: str) -> None:
        self._errands.cancel(self._open.pop(topic, None), _PATIENCE)

    def change(self, method: str, *args: Any, done: Callable[[Any], object]) -> None:
        """Like `ask`. A step that has nowhere to keep decisions is given a key and a memory."""
        self.ask(CHANGE, method, *args, done=done)
        document = self._session.document
        if not (settings := document.plan.nodes[self._step].settings).get("memory"):
            settings = {**settings, **self._setup}
            document.edit(document.plan.with_settings(self._step, settings), "Keep decisions")
            key = settings.get("key") or "their content"
            known = key if isinstance(key, str) else " and ".join(key)
            self._news = (
                f"Decisions are kept in {self._memory}, which knows rows by {known}. Save the plan to keep that."
            )

    def news(self) -> str:
        """What the reviewer has not been told yet."""
        news, self._news = self._news, ""
        return news

    def close(self) -> None:
        if errand := self._open.pop(CHANGE, None):
            self._errands.cancel(errand, _PATIENCE)
        self._errands.cancel_all()
        self._worker.close()

    def _sources(self, inputs: list[Stored], merging: Merging | None) -> str:
        """The same before and after the step is given its memory."""
        plan = self._session.document.plan
        node = plan.nodes[self._step]
        settings = {key: value for key, value in node.settings.items() if value not in (self._setup.get(key), [])}
        return repr((settings, plan.params, [each.folder for each in inputs], merging and merging.node))

    def _stop(self, problem: str) -> None:
        if self.waits_for(CHANGE) or (not self._subject and problem == self.problem):
            return
        self._errands.cancel_all()
        self._open, self._subject, self._made_from = {}, None, ""
        self.ready, self.doing, self.problem = False, "", problem
        self.changed.emit()

    def _opened(self, answer: tuple[dict[str, Any], Listing, int]) -> None:
        self._setup, self.ready = answer[0], True
        self.opened.emit(*answer[1:])

    def _progressed(self, doing: str) -> None:
        self.doing = doing
        self.changed.emit()

    def _free_file(self) -> str:
        """One that is there already may be another plan's."""
        document, stem = self._session.document, re.sub(r"[^\w -]", "", self._step).strip() or "decisions"
        taken = [node.settings.get("memory") for node in document.plan.nodes.values()]
        names = (f"{stem}{f'-{number}' * (number > 1)}.memory" for number in count(1))
        return next(name for name in names if name not in taken and not (document.folder / name).exists())
