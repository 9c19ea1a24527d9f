"""Runs a job under its lock: the time limit, retries, the log, the failure command and the tidying after a kill."""

import os
import shutil
import subprocess
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, field, replace
from queue import Empty, SimpleQueue
from typing import Any

from filelock import FileLock, Timeout

from plans.jobs import store
from plans.jobs.model import Job, Run, Status
from plans.jobs.schedule import lasting
from plans.preview import worker
from qkb.errors import OnefoldError

NO_CONSOLE = getattr(subprocess, "CREATE_NO_WINDOW", 0)
_STOPPED = "The run was stopped before it ended."
_LONGEST_LOG = 10_000_000  # characters
_COMMAND_SECONDS = 120
Say = Callable[[str], object]


class Busy(OnefoldError):
    pass


@contextmanager
def alone(job: Job, wait: float = 1) -> Iterator[None]:
    """Holds the job's lock, with whatever a kill left behind put right. The wait outlasts a glance at the lock."""
    with ExitStack() as stack:
        try:
            stack.enter_context(FileLock(job.folder.with_suffix(".lock"), timeout=wait))
        except Timeout:
            raise Busy(f'The job "{job.name}" is running. Wait until it has ended.') from None
        except OSError as error:
            raise OnefoldError(f"Cannot lock the job in {job.folder.parent}: {error.strerror}.") from error
        _settle(job)
        try:
            yield
        finally:
            with suppress(OnefoldError):  # the next holder tries again
                _settle(job)


def notice_kills(job: Job) -> None:
    """A run that the history calls running, and whose lock is free, was interrupted."""
    if store.runs(job, "running"):
        with suppress(Busy), alone(job, wait=0):
            pass


def call_for_untold(job: Job) -> None:
    """The failure command, for each run that went wrong unannounced. The caller is `alone`."""
    for run in reversed(store.untold(job)):
        _call_failure_command(job, run)


def run_job(
    job: Job, slot: float | None = None, say: Say | None = None, stop: threading.Event | None = None
) -> Run | None:
    """None if another process has had the slot."""
    with alone(job):
        call_for_untold(job)
        run = store.begin(job, slot)
        if run is None:
            return None
        status, message = _Attempts(job, run, _Log(run, say), stop or threading.Event()).make()
        try:
            if status != "ok":
                _recover()
            if store.run(run.id).status == "running":  # else it was published, if only just
                store.update(run.id, status=status, message=message, ended=time.time())
            run = store.run(run.id)
        except OnefoldError as error:  # such as a full disk: the user must still hear of it
            run = replace(run, status=status, message=f"{message}\n{error}".strip())
        if run.status != "ok":
            _call_failure_command(job, run)
        return run


@dataclass
class _Log:
    run: Run
    say: Say | None = None
    size: int = 0

    def __call__(self, line: str) -> None:
        if self.say:
            self.say(line)
        self.size += len(line) + 10
        if self.size <= _LONGEST_LOG:
            self.always(line)

    def always(self, text: str) -> None:
        with suppress(OSError):
            self.run.folder.mkdir(parents=True, exist_ok=True)
            with self.run.log.open("a", encoding="utf-8", errors="replace") as log:
                log.writelines(f"{time.strftime('%H:%M:%S')}  {line}\n" for line in text.splitlines())


@dataclass
class _Attempts:
    job: Job
    run: Run
    log: _Log
    stop: threading.Event
    may_repeat: bool = field(default=True, init=False)  # not once a database may have taken the rows

    def make(self) -> tuple[Status, str]:
        self.log.always(f"Started {self.job.plan}")
        for number in range(1, self.job.retries + 2):
            status, message = self._once()
            self.log.always({"ok": "Published.", "held": f"Held.\n{message}"}.get(status, message))
            if status != "failed" or number > self.job.retries or not self.may_repeat:
                break
            _recover()
            if store.run(self.run.id).status == "ok":
                break
            self.log(f"Attempt {number} failed. Trying again in {lasting(60 * self.job.retry_wait)}.")
            store.update(self.run.id, attempts=number + 1, steps={}, figures={})
            shutil.rmtree(self.run.held, ignore_errors=True)
            if self.stop.wait(60 * self.job.retry_wait):
                return "interrupted", f"{_STOPPED}\n{message}"
        return status, message

    def _once(self) -> tuple[Status, str]:
        heard: SimpleQueue[tuple[str, Any]] = SimpleQueue()
        child = worker.Worker()
        work = child.submit(worker.Job(_attempt, (self.job, self.run), lambda *news: heard.put(news), attempts=1))
        deadline = time.monotonic() + (60 * self.job.time_limit or float("inf"))
        try:
            while not self.stop.is_set():
                if time.monotonic() > deadline:
                    return "failed", f"The run was stopped at its time limit of {lasting(60 * self.job.time_limit)}."
                with suppress(Empty):
                    if ending := self._hear(*heard.get(timeout=0.1)):
                        return ending
            return "interrupted", _STOPPED
        finally:
            child.cancel(work)
            child.close()
            work.over.wait()
            while not heard.empty():
                self._hear(*heard.get())

    def _hear(self, kind: str, value: Any) -> tuple[Status, str] | None:
        if kind == "done":
            return "held" if value else "ok", "\n".join(value)
        if kind == "failed":
            return "failed", f'Step "{value.step}": {value.message}' if value.step else value.message
        if value is None:
            self.may_repeat = False
        else:
            self.log(value)
        return None


def _attempt(job: Job, run: Run) -> list[str]:
    from plans.jobs.work import attempt  # only the worker loads the engine

    return attempt(job, run)


def _recover() -> None:
    """Settles a commit that was cut short, and clears away what its run had staged."""
    from plans.staging import sweep

    sweep()


def _settle(job: Job) -> None:
    if store.runs(job, "running", "held", most=1):
        _recover()  # first, since it may find that a run was published after all
    for run in store.runs(job, "running"):
        ended = run.log.stat().st_mtime if run.log.exists() else run.started
        store.update(run.id, status="interrupted", message=_STOPPED, ended=max(ended, run.started))
    kept = {str(number) for number in store.prune(job, time.time())}
    waiting = [run.held for run in store.runs(job, "held", most=1) if run.waiting]
    for folder in job.folder.glob("*"):
        if folder / "held" not in waiting:
            shutil.rmtree(folder / "held" if folder.name in kept else folder, ignore_errors=True)


def _call_failure_command(job: Job, run: Run) -> None:
    """The details go in the environment, where no shell or batch file can take them for a command."""
    details = {
        "ONEFOLD_JOB": job.name,
        "ONEFOLD_PLAN": job.plan,
        "ONEFOLD_RUN": run.id,
        "ONEFOLD_STATUS": run.status,
        "ONEFOLD_MESSAGE": run.message.replace("\0", "")[:8000],
        "ONEFOLD_LOG": run.log,
        "ONEFOLD_REPORT": run.report if run.report.exists() else "",
    }
    if job.on_failure:
        log = _Log(run).always
        try:
            done = subprocess.run(
                job.on_failure,
                env=os.environ | {name: str(value) for name, value in details.items()},
                cwd=job.plan.parent if job.plan.parent.is_dir() else None,
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                timeout=_COMMAND_SECONDS,
                creationflags=NO_CONSOLE,
                check=False,
            )
            output = done.stdout[-4000:].decode(errors="replace")
            log(f"The failure command ended with code {done.returncode}.\n{output}")
        except (OSError, ValueError, subprocess.TimeoutExpired) as error:
            log(f"The failure command did not work: {error}")
    with suppress(OnefoldError):
        store.update(run.id, told=True)
