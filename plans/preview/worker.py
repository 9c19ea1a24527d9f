"""Runs functions in a child process, so that they can be stopped at once and cannot take their caller down."""

import os
import pickle
import subprocess
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from queue import SimpleQueue
from typing import Any

import psutil

DIED = "The work ended unexpectedly. It may have run out of memory, or been stopped by code in the plan."
_NICENESS = 4
_NO_CONSOLE = getattr(subprocess, "CREATE_NO_WINDOW", 0)


@dataclass(frozen=True)
class Failure:
    """An error in words, as it crosses from one process to the other."""

    message: str
    step: str = ""
    missing_column: str = ""
    ambiguous: tuple[str, str] | None = None  # a column that can be read in two ways, and its kind


@dataclass(eq=False)
class Job:
    """A module-level function to call. `hear` gets, on the worker's thread, each "news" and then "done" or "failed"."""

    function: Callable[..., Any]
    args: tuple[Any, ...] = ()
    hear: Callable[[str, Any], None] = lambda kind, value: None
    attempts: int = 2  # a process that died may have been killed from outside
    cancelled: bool = False
    over: threading.Event = field(default_factory=threading.Event)


class Worker:
    """Does one job at a time, in order. No method waits for the child."""

    def __init__(self, warm_up: Callable[[], None] | None = None, patient: bool = False) -> None:
        """A `patient` one lets other processes go first."""
        self._warm_up, self._patient = warm_up, patient
        self._jobs: SimpleQueue[Job | None] = SimpleQueue()
        self._lock = threading.Lock()
        self._current: Job | None = None
        self._child: subprocess.Popen[bytes] | None = None
        self._killed = False
        threading.Thread(target=self._serve, name="onefold-worker", daemon=True).start()

    @property
    def pid(self) -> int | None:
        return self._child.pid if self._child else None

    def submit(self, job: Job) -> Job:
        self._jobs.put(job)
        return job

    def cancel(self, job: Job, grace: float = 0) -> None:
        """A job that ends within `grace` seconds spares the process a restart."""
        job.cancelled = True
        if grace and self._current is job:
            timer = threading.Timer(grace, self.cancel, [job])
            timer.daemon = True
            timer.start()
            return
        with self._lock:
            if self._current is job and self._child:
                self._killed = True
                self._child.kill()

    def close(self) -> None:
        """Ends the process once the jobs so far are over."""
        self._jobs.put(None)

    def _serve(self) -> None:
        while True:
            if self._warm_up and (self._child is None or self._killed):
                self._do(Job(self._warm_up, attempts=1))
            if (job := self._jobs.get()) is None:
                return self._bury()
            self._do(job)

    def _do(self, job: Job) -> None:
        answer: tuple[str, Any] = ("failed", Failure(DIED))
        for _ in range(job.attempts):
            try:
                answer = self._attempt(job)
                break
            except (OSError, EOFError, pickle.UnpicklingError):
                self._bury()
            except Exception as error:  # the job or its result does not pickle
                self._bury()
                answer = ("failed", Failure(f"Something unexpected went wrong. {type(error).__name__}: {error}"))
                break
            finally:
                with self._lock:
                    self._current = None
        job.over.set()
        if not job.cancelled:
            job.hear(*answer)

    def _attempt(self, job: Job) -> tuple[str, Any]:
        if job.cancelled:
            return "done", None
        child = self._living_child()
        assert child.stdin and child.stdout
        with self._lock:
            if job.cancelled:
                return "done", None
            self._current = job
        # Pickled twice, so that the child's listening thread imports nothing.
        pickle.dump(pickle.dumps((dict(os.environ), job.function, job.args)), child.stdin)
        child.stdin.flush()
        while (answer := pickle.load(child.stdout))[0] == "news":
            if not job.cancelled:
                job.hear(*answer)
        return answer[0], answer[1]

    def _living_child(self) -> subprocess.Popen[bytes]:
        if self._child is None or self._killed or self._child.poll() is not None:
            self._bury()
            # -P: a file in the current folder must not pass for a library.
            command = [sys.executable, "-P", "-m", "plans.preview"]
            pipe = subprocess.PIPE
            self._child = subprocess.Popen(command, stdin=pipe, stdout=pipe, creationflags=_NO_CONSOLE)
            if self._patient:
                with suppress(psutil.Error):
                    psutil.Process(self._child.pid).nice(getattr(psutil, "BELOW_NORMAL_PRIORITY_CLASS", _NICENESS))
        return self._child

    def _bury(self) -> None:
        with self._lock:
            child, self._child, self._killed = self._child, None, False
        if child:
            with suppress(OSError), child:  # closing a broken pipe complains
                child.kill()
