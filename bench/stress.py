"""Kills runs of a job at random moments, and looks for a partial output, a lost decision, a stuck lock or litter.

usage: stress.py [KILLS] [SEED]. Half of the kills are aimed at the few milliseconds in which outputs are put in place.
"""

import csv
import os
import random
import sqlite3
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import closing, suppress
from pathlib import Path

import psutil
from measure import ONEFOLD

from plans.home import home
from plans.jobs import manage, store
from plans.jobs.model import Bounds, Job
from plans.jobs.schedule import Schedule
from plans.jobs.supervise import Busy, alone, run_job
from plans.staging import sweep
from transforms.matching.memory.decisions import Decision
from transforms.matching.memory.file import Memory

ROWS, FILES = 2000, ("a.csv", "b.csv", "c.csv")
PLAN = """onefold = 1
[steps]
rows = {type = "read", path = "in.csv"}
match = {type = "cluster", input = "rows", rules = [{all = ["mail"]}], key = "id", memory = "memory.db"}
a = {type = "write", input = "match", path = "a.csv"}
b = {type = "write", input = "match", path = "b.csv"}
c = {type = "write", input = "rows", path = "c.csv"}
table = {type = "write", input = "match", url = "sqlite:///out.db", table = "people", mode = "replace"}
"""


def put_input(folder: Path, day: int, rows: int = ROWS) -> None:
    """Every row says which day's input it is from, and how many rows that has."""
    lines = (f"{n},m{n // 2},{day},{rows}\n" for n in range(rows))
    (folder / "in.csv").write_text("id,mail,day,rows\n" + "".join(lines))


def day_of(rows: list[dict[str, str]]) -> int | None:
    """None unless the rows are all of one day's."""
    kinds = {(row["day"], row["rows"]) for row in rows}
    return int(rows[0]["day"]) if len(kinds) == 1 and int(rows[0]["rows"]) == len(rows) else None


def file_rows(path: Path) -> list[dict[str, str]]:
    with path.open(newline="") as text:
        return list(csv.DictReader(text))


def table_rows(path: Path) -> list[dict[str, str]]:
    with closing(sqlite3.connect(path)) as database:
        database.row_factory = sqlite3.Row
        return [dict(row) for row in database.execute("SELECT * FROM people")]


def committing() -> list[str]:
    """The phase of each commit in progress."""
    return [name.rpartition(".")[2] for name in os.listdir(home() / "commits") if "journal" in name]  # noqa: PTH208


def timed_run(command: list[str]) -> tuple[float, float]:
    """How long an undisturbed run takes, and how long its commit."""
    start, seen = time.monotonic(), []
    with subprocess.Popen(command, stderr=subprocess.DEVNULL) as process:
        while process.poll() is None:
            seen += [time.monotonic()] if committing() else []
            time.sleep(0.0005)
    return time.monotonic() - start, seen[-1] - seen[0]


def kill(command: list[str], phase: str, delay: float, worker_only: bool) -> bool:
    """After a delay from the start, or from a phase of the commit. False if the run ended first."""
    process = psutil.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    workers = []
    while phase and process.poll() is None and phase not in (phases := committing()):
        workers = workers or (process.children() if phases else [])  # ahead of time, as looking for them is slow
        time.sleep(0.0001)
    time.sleep(delay)
    if process.poll() is not None:
        return False
    workers = workers or process.children()
    with suppress(psutil.NoSuchProcess):
        (workers[0] if worker_only and workers else process).kill()
    process.wait()
    for worker in workers:  # it must end by itself
        with suppress(psutil.NoSuchProcess):
            deadline = time.monotonic() + 10
            # Its first thread may be dead while the others still hold its locks.
            while worker.status() != psutil.STATUS_ZOMBIE or worker.num_threads() > 1:
                assert time.monotonic() < deadline, "a worker outlived its run"
                time.sleep(0.01)
    return True


def partial_outputs(folder: Path) -> list[str]:
    outputs = [*(file_rows(folder / name) for name in FILES), table_rows(folder / "out.db")]
    return ["partial output" for rows in outputs if day_of(rows) is None]


def faults(job: Job, decisions: int, days: dict[int, int], by_hand: int) -> Iterator[str]:
    """`days` is the day of each run of the job, and `by_hand` the last day that was run without the job."""
    folder = job.plan.parent
    try:
        with alone(job, wait=5):
            pass
    except Busy:
        yield "stuck lock"
    published = {day_of(file_rows(folder / name)) for name in FILES}
    if len(published) > 1:
        yield "outputs of different runs"
    if published != {max(days[store.runs(job, "ok", most=1)[0].id], by_hand)}:
        yield "history at odds with the outputs"
    if len(Memory(folder / "memory.db").decisions()) != decisions:
        yield "lost decision"
    for litter in (*folder.glob(".*"), *home().glob("staging/*"), *home().glob("commits/*journal*")):
        yield f"litter ({litter.name})"
    if store.runs(job, "running"):
        yield "a run that never ends"


def main(kills: int = 200, seed: int = 0) -> int:
    chance = random.Random(seed)
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary).resolve()
        os.environ["ONEFOLD_HOME"] = str(folder / "home")
        (folder / "plan.toml").write_text(PLAN)
        put_input(folder, 0)
        job = manage.save(Job("stress", folder / "plan.toml", Schedule("@yearly", "UTC"), bounds=Bounds(rows=20)))
        commands = {
            "job run": [*ONEFOLD, "job", "run", job.name],
            "job accept": [*ONEFOLD, "job", "accept", job.name],
            "run": [*ONEFOLD, "run", str(job.plan)],
        }
        run_job(job)
        whole, commit = timed_run(commands["job run"])
        found, hits, days = Counter[str](), Counter[str](), {run.id: 0 for run in store.runs(job)}
        day = by_hand = 0
        while hits.total() < kills:
            day += 1
            Memory(folder / "memory.db").record(Decision.same(str(4 * day % ROWS), str(4 * day % ROWS + 2)))
            [way] = chance.choices(list(commands), [6, 1, 3])
            rows = store.runs(job, "ok", most=1)[0].rows_read or ROWS
            put_input(folder, day, 3 * ROWS - rows if way == "job accept" else rows)
            if way == "job accept" and getattr(run_job(job), "status", "") != "held":
                found["a jump that was not held"] += 1
            [(phase, longest)] = chance.choices(
                [("", whole), ("files", commit), ("tables", 0), ("decided", 0)], [3, 1, 1, 1]
            )
            if kill(commands[way], phase, chance.uniform(0, longest), worker_only=chance.random() < 0.3):
                hits[f"in a commit ({phases[0]})" if (phases := committing()) else "elsewhere"] += 1
            found.update(partial_outputs(folder))
            sweep()  # as the next run begins
            by_hand = day if way == "run" and day_of(file_rows(folder / FILES[0])) == day else by_hand
            days |= {run.id: day for run in store.runs(job) if run.id not in days}
            found.update(faults(job, len({4 * n % ROWS for n in range(1, day + 1)}), days, by_hand))
        put_input(folder, day + 1, store.runs(job, "ok", most=1)[0].rows_read or ROWS)
        if getattr(run_job(job), "status", "") != "ok":
            found["a failure of the last, undisturbed run"] += 1
        ids = [row["cluster_id"] for row in file_rows(folder / "a.csv")]
        found.update("lost decision" for n in range(1, day + 1) if ids[4 * n % ROWS] != ids[4 * n % ROWS + 2])
    print(f"{kills} kills:", ", ".join(f"{count} {place}" for place, count in hits.most_common()))
    print("Faults:", ", ".join(f"{count} x {fault}" for fault, count in found.most_common()) or "none")
    return bool(found)


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
