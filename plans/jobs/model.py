"""A job and its runs, as values."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

from plans.home import home
from plans.jobs.schedule import Schedule

Status = Literal["running", "ok", "failed", "held", "interrupted"]


def jobs_folder() -> Path:
    return home() / "jobs"


@dataclass(frozen=True)
class Bounds:
    """How far a run may differ from the last good one before it is held."""

    on: bool = True
    rows: float = 30  # percent more or fewer in an output
    merge_rate: float = 10  # percentage points
    largest_cluster: float = 3  # times as large
    id_churn: float = 10  # percent of known rows whose id changes
    tiny: float = 100  # tables with fewer rows, both times, are not judged


@dataclass(frozen=True)
class Job:
    name: str
    plan: Path
    schedule: Schedule
    params: Mapping[str, str] = field(default_factory=dict)
    spark: str | None = None  # the master, for a job that runs on Spark
    time_limit: float = 720  # minutes for each attempt; 0 is none
    retries: int = 0
    retry_wait: float = 5  # minutes
    on_failure: tuple[str, ...] = ()  # a program and its arguments
    bounds: Bounds = field(default_factory=Bounds)
    keep_days: int = 90
    # The store's part.
    id: int = 0
    paused: bool = False
    last_slot: float = 0

    @property
    def folder(self) -> Path:
        return jobs_folder() / str(self.id)


@dataclass(frozen=True)
class Run:
    id: int
    job: int
    status: Status
    slot: float | None  # None: started by hand
    started: float
    ended: float | None
    attempts: int
    message: str
    steps: Mapping[str, Any]  # each step's rows_in, rows_out and seconds
    figures: Mapping[str, Any]  # what the gate compares: see `gate.figures`
    told: bool  # whether the failure command has been called
    waiting: bool  # held, and not overtaken by a later run

    @property
    def folder(self) -> Path:
        return jobs_folder() / str(self.job) / str(self.id)

    @property
    def log(self) -> Path:
        return self.folder / "log.txt"

    @property
    def report(self) -> Path:
        return self.folder / "report.html"

    @property
    def held(self) -> Path:
        return self.folder / "held"

    @property
    def rows_read(self) -> int | None:
        return self.figures.get("read")

    @property
    def rows_written(self) -> int | None:
        return sum(output["rows"] for output in self.figures["outputs"].values()) if self.figures else None

    @property
    def duplicates(self) -> int | None:
        """Rows beyond one for each cluster, at the first step that clusters."""
        return next((found["rows"] - found["clusters"] for found in self.figures.get("clusters", {}).values()), None)
