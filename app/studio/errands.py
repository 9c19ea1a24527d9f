"""Sends jobs to worker processes, and brings their answers back to the interface thread."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, partial
from itertools import count
from typing import Any, Literal

from PySide6.QtCore import QObject, Qt, Signal

from plans.preview.jobs import warm_up
from plans.preview.worker import Failure, Job, Worker

# quick: checks and first rows. heavy: previews of whole tables. side: what panels and windows ask about them.
Lane = Literal["quick", "heavy", "side"]


@cache
def worker(lane: Lane) -> Worker:
    """Shared by every window. It starts when first asked for, and ends with the application."""
    return Worker(warm_up, patient=lane == "heavy")


@dataclass(eq=False)
class Errand:
    worker: Worker
    job: Job
    number: int
    done: Callable[[Any], object]
    failed: Callable[[Failure], object]
    news: Callable[[Any], object] | None


class Errands(QObject):
    _heard = Signal(int, str, object)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._open: dict[int, Errand] = {}
        self._numbers = count()
        self._heard.connect(self._deliver, Qt.ConnectionType.QueuedConnection)

    def send(
        self,
        to: Worker,
        job: Job,
        done: Callable[[Any], object],
        failed: Callable[[Failure], object],
        news: Callable[[Any], object] | None = None,
    ) -> Errand:
        number = next(self._numbers)
        job.hear = partial(self._hear, number)  # the other thread never holds a widget
        errand = self._open[number] = Errand(to, job, number, done, failed, news)
        to.submit(job)
        return errand

    def cancel(self, errand: Errand | None, grace: float = 0) -> None:
        """Nothing more is heard of it."""
        if errand and self._open.pop(errand.number, None):
            errand.worker.cancel(errand.job, grace)

    def cancel_all(self, grace: float = 0) -> None:
        for errand in list(self._open.values()):
            self.cancel(errand, grace)

    def _hear(self, number: int, kind: str, value: Any) -> None:
        with suppress(RuntimeError):  # the window is gone
            self._heard.emit(number, kind, (value,))  # in a tuple, or Qt would convert lists and dicts

    def _deliver(self, number: int, kind: str, boxed: tuple[Any]) -> None:
        if errand := self._open.get(number) if kind == "news" else self._open.pop(number, None):
            callback = {"news": errand.news, "done": errand.done, "failed": errand.failed}[kind]
            if callback:
                callback(boxed[0])
