"""All that the jobs window shows, gathered in one call away from the interface thread."""

import time
from contextlib import suppress
from dataclasses import dataclass

from plans.jobs import manage, store, timers
from plans.jobs.model import Job, Run

_MOST_RUNS, _LOG_BYTES = 200, 40_000


@dataclass(frozen=True)
class Overview:
    health: timers.Health
    jobs: list[tuple[Job, Run | None]]  # each with its last run
    job: Job | None  # the chosen one
    runs: list[Run]
    waiting: Run | None
    run: Run | None  # the chosen one
    log: str
    has_report: bool


def overview(job_id: int, run_id: int) -> Overview:
    """In place of an id that names nothing: the first job, and its newest run."""
    jobs = [(job, next(iter(manage.history(job, 1)), None)) for job in store.jobs()]
    job = next((job for job, _ in jobs if job.id == job_id), jobs[0][0] if jobs else None)
    runs = store.runs(job, most=_MOST_RUNS) if job else []
    run = next((run for run in runs if run.id == run_id), runs[0] if runs else None)
    log, has_report = (_log_tail(run), run.report.exists()) if run else ("", False)
    waiting = manage.waiting(job) if job else None
    return Overview(timers.health(time.time()), jobs, job, runs, waiting, run, log, has_report)


def _log_tail(run: Run) -> str:
    with suppress(OSError), run.log.open("rb") as log:
        cut = log.seek(max(run.log.stat().st_size - _LOG_BYTES, 0))
        return ("…" if cut else "") + log.read().decode(errors="replace").rstrip()
    return ""
