"""Jobs and their history, in SQLite. Each call is one transaction, so any thread or process may make it."""

import json
import sqlite3
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from dataclasses import asdict
from pathlib import Path
from typing import Any

from plans.jobs.model import Bounds, Job, Run, jobs_folder
from plans.jobs.schedule import DAY, Schedule
from qkb.errors import OnefoldError, did_you_mean

FORMAT = 1
_SCHEMA = f"""
BEGIN IMMEDIATE;
CREATE TABLE IF NOT EXISTS jobs (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    name TEXT NOT NULL UNIQUE COLLATE NOCASE,
    settings TEXT NOT NULL,
    paused INTEGER NOT NULL DEFAULT 0,
    last_slot REAL NOT NULL
);
CREATE TABLE IF NOT EXISTS runs (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    job INTEGER NOT NULL,
    status TEXT NOT NULL DEFAULT 'running',
    slot REAL,
    started REAL NOT NULL,
    ended REAL,
    attempts INTEGER NOT NULL DEFAULT 1,
    message TEXT NOT NULL DEFAULT '',
    steps TEXT NOT NULL DEFAULT '{{}}',
    figures TEXT NOT NULL DEFAULT '{{}}',
    told INTEGER NOT NULL DEFAULT 0
);
CREATE INDEX IF NOT EXISTS runs_by_status ON runs (job, status, id);
CREATE INDEX IF NOT EXISTS runs_by_job ON runs (job, id);
CREATE TABLE IF NOT EXISTS facts (name TEXT PRIMARY KEY, value NOT NULL);
PRAGMA user_version = {FORMAT};
COMMIT;
"""
_WAITING = """(status = 'held' AND NOT EXISTS (
    SELECT * FROM runs later WHERE later.job = runs.job AND later.status IN ('ok', 'held') AND later.id > runs.id
))"""
_JSON = ("steps", "figures")


def jobs() -> list[Job]:
    return [_job(row) for row in _ask("SELECT * FROM jobs ORDER BY name")]


def job(name: str) -> Job:
    for row in _ask("SELECT * FROM jobs WHERE name = ?", name):
        return _job(row)
    raise OnefoldError(f'There is no job "{name}". {did_you_mean(name, [job.name for job in jobs()])}'.strip())


def save(job: Job, now: float) -> Job:
    """Adds a job that has no id, or changes its settings. A new schedule starts now."""
    settings = {key: value for key, value in asdict(job).items() if key not in ("id", "name", "paused", "last_slot")}
    text = json.dumps({**settings, "plan": str(job.plan)})
    with _opened() as db:
        db.execute("BEGIN IMMEDIATE")
        if db.execute("SELECT * FROM jobs WHERE name = ? AND id != ?", (job.name, job.id)).fetchone():
            raise OnefoldError(f'There is a job "{job.name}" already. Choose another name, or edit that job.')
        if not job.id:
            db.execute("INSERT INTO jobs (name, settings, last_slot) VALUES (?, ?, ?)", (job.name, text, now))
        elif row := db.execute("SELECT * FROM jobs WHERE id = ?", (job.id,)).fetchone():
            slot = row["last_slot"] if _job(row).schedule == job.schedule else now
            db.execute(
                "UPDATE jobs SET name = ?, settings = ?, last_slot = ? WHERE id = ?", (job.name, text, slot, job.id)
            )
        else:
            raise OnefoldError(f'The job "{job.name}" has been removed.')
        return _job(db.execute("SELECT * FROM jobs WHERE name = ?", (job.name,)).fetchone())


def set_paused(job: Job, paused: bool, now: float) -> None:
    """Slots that pass during a pause are not made up."""
    change = "UPDATE jobs SET paused = ?1, last_slot = max(last_slot, ?2) WHERE id = ?3 AND paused != ?1"
    _ask(change, paused, 0 if paused else now, job.id)


def set_last_slot(job: Job, slot: float) -> None:
    _ask("UPDATE jobs SET last_slot = ? WHERE id = ?", slot, job.id)


def remove(job: Job) -> None:
    with _opened() as db:
        db.execute("DELETE FROM runs WHERE job = ?", (job.id,))
        db.execute("DELETE FROM jobs WHERE id = ?", (job.id,))


def begin(job: Job, slot: float | None) -> Run | None:
    """Takes the slot and records the run together. None if the slot is taken, or the job was paused or removed."""
    with _opened() as db:
        if slot is None:
            claim = db.execute("UPDATE jobs SET id = id WHERE id = ?", (job.id,))
        else:
            taking = "UPDATE jobs SET last_slot = ?1 WHERE id = ?2 AND last_slot < ?1 AND NOT paused"
            claim = db.execute(taking, (slot, job.id))
        if not claim.rowcount:
            return None
        number = db.execute("INSERT INTO runs (job, slot, started) VALUES (?, ?, ?)", (job.id, slot, time.time()))
    return run(number.lastrowid or 0)


def update(run: int, **fields: Any) -> None:
    values = [json.dumps(value) if name in _JSON else value for name, value in fields.items()]
    _ask(f"UPDATE runs SET {', '.join(f'{name} = ?' for name in fields)} WHERE id = ?", *values, run)


def run(number: int) -> Run:
    return _runs("id = ?", number)[0]


def runs(job: Job, *statuses: str, most: int = -1) -> list[Run]:
    """Newest first; of any status if none is given."""
    among = f" AND status IN ({', '.join('?' * len(statuses))})" if statuses else ""
    return _runs(f"job = ?{among}", job.id, *statuses, most=most)


def untold(job: Job) -> list[Run]:
    return _runs("job = ? AND status IN ('failed', 'held', 'interrupted') AND NOT told", job.id)


def prune(job: Job, now: float) -> set[int]:
    """Gives the runs that remain. The gate needs the last good run, however old, and a held one may yet be accepted."""
    last_good = "SELECT coalesce(max(id), 0) FROM runs WHERE job = ?1 AND status = 'ok'"
    old = f"job = ?1 AND started < ?2 AND id != ({last_good}) AND NOT {_WAITING}"
    _ask(f"DELETE FROM runs WHERE {old}", job.id, now - job.keep_days * DAY)
    return {row["id"] for row in _ask("SELECT id FROM runs WHERE job = ?", job.id)}


def facts() -> dict[str, Any]:
    return {row["name"]: row["value"] for row in _ask("SELECT * FROM facts")}


def note(**facts: object) -> None:
    with _opened() as db:
        db.executemany("REPLACE INTO facts VALUES (?, ?)", facts.items())


def _job(row: sqlite3.Row) -> Job:
    settings = json.loads(row["settings"])
    for key, kind in (("schedule", Schedule), ("bounds", Bounds)):
        settings[key] = kind(**settings[key])
    settings |= {"plan": Path(settings["plan"]), "on_failure": tuple(settings["on_failure"])}
    return Job(name=row["name"], id=row["id"], paused=bool(row["paused"]), last_slot=row["last_slot"], **settings)


def _runs(where: str, *values: object, most: int = -1) -> list[Run]:
    rows = _ask(f"SELECT *, {_WAITING} AS waiting FROM runs WHERE {where} ORDER BY id DESC LIMIT ?", *values, most)
    kinds: dict[str, Callable[[Any], Any]] = {**dict.fromkeys(_JSON, json.loads), "told": bool, "waiting": bool}
    return [Run(**dict(row) | {key: kind(row[key]) for key, kind in kinds.items()}) for row in rows]


def _ask(statement: str, *values: object) -> list[sqlite3.Row]:
    with _opened() as db:
        return db.execute(statement, values).fetchall()


@contextmanager
def _opened() -> Iterator[sqlite3.Connection]:
    path = jobs_folder() / "history.sqlite"
    try:
        path.parent.mkdir(exist_ok=True)
        with closing(sqlite3.connect(path, timeout=30)) as db, db:
            [version] = db.execute("PRAGMA user_version").fetchone()
            if version > FORMAT:
                raise OnefoldError(
                    f"The job history {path} has format {version}, and this Onefold reads up to {FORMAT}. "
                    "Upgrade Onefold."
                )
            if not version:
                db.executescript(_SCHEMA)
            db.row_factory = sqlite3.Row
            yield db
    except (sqlite3.Error, OSError) as error:
        raise OnefoldError(f"Cannot use the job history {path}: {error}.") from error
