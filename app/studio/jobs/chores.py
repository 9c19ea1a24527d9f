"""Work on jobs may wait for a lock, a database or the system's scheduler, so it goes to a process of its own."""

from collections.abc import Callable
from typing import Any

from PySide6.QtCore import QObject

from app.studio.errands import Errands
from plans.preview.worker import Job, Worker


class Chores:
    def __init__(self, owner: QObject, failed: Callable[[str], object]) -> None:
        self._errands, self._failed = Errands(owner), failed
        self._worker = worker = Worker()
        owner.destroyed.connect(lambda: worker.close())

    def do(self, function: Callable[..., Any], *args: object, done: Callable[[Any], object]) -> None:
        job = Job(function, args, attempts=1)
        self._errands.send(self._worker, job, done, lambda failure: self._failed(failure.message))
