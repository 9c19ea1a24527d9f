"""What a user does to jobs, from the command line or the window."""

import os
import shlex
import shutil
import subprocess
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import astuple, replace
from math import isfinite
from pathlib import Path

from plans import file
from plans.jobs import store, timers
from plans.jobs.model import Job, Run
from plans.jobs.supervise import alone, notice_kills
from qkb.errors import OnefoldError, did_you_mean


def save(job: Job) -> Job:
    """Adds or changes a job. The plan's inputs need not exist yet."""
    job = replace(job, name=job.name.strip(), plan=job.plan.resolve())
    if not job.name or job.name.startswith("-") or not job.name.isprintable():
        raise OnefoldError("Give the job a name of one line, which does not start with a dash.")
    job.schedule.check()
    plan = file.load(job.plan)
    for name in job.params.keys() - plan.params.keys():
        raise OnefoldError(f'The plan has no parameter "{name}". {did_you_mean(name, plan.params)}'.strip())
    numbers = job.time_limit, job.retries, job.retry_wait, job.keep_days, *astuple(job.bounds)
    if not all(isfinite(number) and 0 <= number <= 1e7 for number in numbers):
        raise OnefoldError("Limits, waits and bounds are numbers from 0 to 10,000,000.")
    return store.save(replace(job, on_failure=_found(job.on_failure, job)), time.time())


def remove(job: Job) -> None:
    """With its history, and with the system's timer if it was the last job."""
    with alone(job):
        store.remove(job)
    shutil.rmtree(job.folder, ignore_errors=True)
    with suppress(OSError):
        job.folder.with_suffix(".lock").unlink()
    if not store.jobs():
        timers.uninstall()


def pause(job: Job, paused: bool) -> None:
    store.set_paused(job, paused, time.time())


def history(job: Job, most: int = -1) -> list[Run]:
    notice_kills(job)
    return store.runs(job, most=most)


def waiting(job: Job) -> Run | None:
    return next((run for run in store.runs(job, "held", most=1) if run.waiting), None)


def accept(job: Job, number: int | None = None) -> Run:
    """Publishes the held run. With a `number`, only if it is still the one that the user looked at."""
    from plans.jobs.publish import release

    with alone(job):
        run = waiting(job)
        if run is None or number not in (None, run.id):
            overtaken = " A later run has taken its place." if store.runs(job, "held", most=1) else ""
            raise OnefoldError(f'The job "{job.name}" has no such held run to accept.{overtaken}')
        release(run)
    return run


def command_words(line: str) -> tuple[str, ...]:
    """Splits at spaces outside quotes. On Windows a backslash is part of a path."""
    words = shlex.shlex(line, posix=True)
    words.whitespace_split, words.commenters = True, ""
    if os.name == "nt":
        words.escape, words.quotes = "", '"'
    try:
        return tuple(words)
    except ValueError as error:
        raise OnefoldError(f"The failure command cannot be read: {str(error).lower()}.") from error


def command_line(words: Sequence[str]) -> str:
    return subprocess.list2cmdline(words) if os.name == "nt" else shlex.join(words)


def _found(command: tuple[str, ...], job: Job) -> tuple[str, ...]:
    """With the program's whole path: a timer's PATH is shorter than the user's."""
    if not command:
        return command
    program = Path(command[0]).expanduser()
    found = shutil.which(command[0]) or shutil.which(job.plan.parent / program)
    if not found:
        raise OnefoldError(f'The failure command "{command[0]}" is not a program on this computer.')
    return str(Path(found).absolute()), *command[1:]
