"""`onefold job`: plans that run on a schedule."""

from __future__ import annotations

import json
import os
import signal
import sys
import threading
import time
from dataclasses import asdict, replace
from datetime import UTC, datetime
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from app.cli.options import AsJson, EngineName, Master, Params, PlanFile, overrides, spark_master
from app.cli.terminal import print_table
from qkb.errors import OnefoldError

if TYPE_CHECKING:
    from plans.jobs.model import Job, Run

BUSY = 4
_EXIT_CODES = {"ok": 0, "failed": 1, "held": 3, "interrupted": 130}

app = typer.Typer(help="Run plans on a schedule.", no_args_is_help=True, rich_markup_mode=None)


def _option(metavar: str, text: str) -> Any:
    return typer.Option(metavar=metavar, help=text, show_default=False)


Name = Annotated[str, typer.Argument(metavar="NAME", help="The job's name.", show_default=False)]
_CRON = 'When it runs, as cron says it: "30 2 * * *" is every day at 02:30.'
Zone = Annotated[str | None, _option("NAME", "The time zone, such as Europe/Paris. At first, this computer's.")]
TimeLimit = Annotated[float | None, _option("MINUTES", "Stops an attempt after this long; 0 never. At first, 720.")]
Retries = Annotated[int | None, _option("N", "How often to try again after a failure. At first, 0.")]
RetryWait = Annotated[float | None, _option("MINUTES", "The wait before trying again. At first, 5.")]
OnFailure = Annotated[str | None, _option("COMMAND", "Called, with no shell, for a failed, held or interrupted run.")]
KeepDays = Annotated[int | None, _option("DAYS", "How long the history is kept. At first, 90.")]
Gate = Annotated[bool | None, typer.Option("--gate/--no-gate", help="Holds a run whose figures jump. At first, on.")]
Bound = Annotated[
    list[str] | None,
    _option("NAME=NUMBER", "A bound of the gate: rows, merge_rate, largest_cluster, id_churn or tiny."),
]


@app.command()
def add(
    name: Name,
    plan: PlanFile,
    cron: Annotated[str, _option("EXPR", _CRON)],
    zone: Zone = None,
    param: Params = None,
    engine: EngineName = "local",
    master: Master = None,
    time_limit: TimeLimit = None,
    retries: Retries = None,
    retry_wait: RetryWait = None,
    on_failure: OnFailure = None,
    keep_days: KeepDays = None,
    gate: Gate = None,
    bound: Bound = None,
    no_timer: Annotated[bool, typer.Option("--no-timer", help="Leaves the system's scheduler alone.")] = False,
) -> None:
    """Make a job from a plan."""
    from plans.jobs import timers
    from plans.jobs.model import Job
    from plans.jobs.schedule import Schedule, local_zone

    job = Job(name, plan, Schedule(cron, zone or local_zone()), overrides(param), spark_master(engine, master))
    limits = _given(time_limit=time_limit, retries=retries, retry_wait=retry_wait, keep_days=keep_days)
    _save(replace(job, **limits), on_failure, gate, bound)
    if not no_timer:
        try:
            _say(f"The timer is installed with {timers.install()}.")
        except OnefoldError as error:
            raise OnefoldError(f"The job is saved. {error}") from error


@app.command()
def edit(
    name: Name,
    rename: Annotated[str | None, _option("NAME", "A new name.")] = None,
    plan: Annotated[Path | None, _option("FILE", "Another plan file.")] = None,
    cron: Annotated[str | None, _option("EXPR", _CRON)] = None,
    zone: Zone = None,
    param: Params = None,
    drop_param: Annotated[list[str] | None, _option("NAME", "Goes back to the plan's value of a parameter.")] = None,
    engine: Annotated[Literal["local", "spark"] | None, typer.Option(help="Who does the work.")] = None,
    master: Master = None,
    time_limit: TimeLimit = None,
    retries: Retries = None,
    retry_wait: RetryWait = None,
    on_failure: OnFailure = None,
    keep_days: KeepDays = None,
    gate: Gate = None,
    bound: Bound = None,
) -> None:
    """Change a job. What is not given stays as it is."""
    job = _job(name)
    engine = engine or ("spark" if job.spark else "local")
    job = replace(
        job,
        schedule=replace(job.schedule, **_given(cron=cron, zone=zone)),
        params={key: value for key, value in job.params.items() if key not in (drop_param or ())} | overrides(param),
        spark=spark_master(engine, master or (job.spark if engine == "spark" else None)),
        **_given(name=rename, plan=plan, time_limit=time_limit, retries=retries, retry_wait=retry_wait),
        **_given(keep_days=keep_days),
    )
    _save(job, on_failure, gate, bound)


@app.command("list")
def list_jobs(as_json: AsJson = False) -> None:
    """List the jobs, and say when the timer last ticked."""
    from plans.jobs import manage, store, timers
    from plans.jobs.schedule import shown

    entries, rows = [], []
    for job in store.jobs():
        last = next(iter(manage.history(job, 1)), None)
        soon = None if job.paused else job.schedule.upcoming(time.time(), 1)[0]
        entry = {"plan": str(job.plan), "last_slot": _iso(job.last_slot), "next": soon and soon.isoformat()}
        entries.append(asdict(job) | entry | {"last_run": last and _as_json(last)})
        ran = f"{last.status}, {shown(last.started)}" if last else "never"
        rows.append([job.name, job.schedule.in_words(), shown(soon) if soon else "paused", ran, job.plan])
    if as_json:
        print(json.dumps(entries))
    elif rows:
        print_table(["Job", "Schedule", "Next run", "Last run", "Plan"], rows)
    _say(timers.health(time.time())[1] if rows else 'There are no jobs. Make one with "onefold job add".')


@app.command()
def run(name: Name, as_json: AsJson = False) -> None:
    """Run a job now. Exits with 3 if the run is held, and 4 if the job is running already."""
    from plans.jobs.supervise import Busy, run_job

    try:
        ended = run_job(_job(name), say=_say, stop=_stop_on_signals())
    except Busy as error:
        _say(str(error))
        raise typer.Exit(BUSY) from None
    if ended is None:
        raise OnefoldError(f'The job "{name}" has been removed.')
    if as_json:
        print(json.dumps(_as_json(ended)))
    if ended.status == "held":
        _say(f"The run is held, and the previous outputs stay.\n{ended.message}")
        _say(f'Its report is {ended.report}. To publish it: onefold job accept "{name}"')
    else:
        _say(ended.message or "Published.")
    raise typer.Exit(_EXIT_CODES[ended.status])


@app.command()
def history(name: Name, as_json: AsJson = False) -> None:
    """List a job's runs, newest first."""
    from plans.jobs import manage
    from plans.jobs.schedule import lasting, shown

    runs = manage.history(_job(name))
    if as_json:
        print(json.dumps([_as_json(run) for run in runs]))
        return
    rows = []
    for run in runs:
        counts = run.rows_read, run.rows_written, run.duplicates
        took = run.ended and lasting(run.ended - run.started)
        rows.append([run.id, shown(run.started), run.status, took, *counts, run.message])
    print_table(["Run", "Started", "Status", "Took", "Rows read", "Rows written", "Duplicates", "Message"], rows)


@app.command()
def log(name: Name, number: Annotated[int | None, typer.Argument(metavar="[RUN]", help="Or the last.")] = None) -> None:
    """Print a run's log."""
    from plans.jobs import manage

    found = next((run for run in manage.history(_job(name)) if number in (None, run.id)), None)
    if found is None or not found.log.exists():
        raise OnefoldError(f'The job "{name}" has no log of such a run.')
    print(found.log.read_text(encoding="utf-8", errors="replace"), end="")
    if found.report.exists():
        _say(f"Its report is {found.report}")


@app.command()
def accept(name: Name) -> None:
    """Publish the run that the gate has held."""
    from plans.jobs import manage

    _say(f"Published run {manage.accept(_job(name)).id}.")


@app.command()
def pause(name: Name) -> None:
    """Stop starting a job, until it is resumed."""
    from plans.jobs import manage

    manage.pause(_job(name), True)


@app.command()
def resume(name: Name) -> None:
    """Start a paused job again, from its next time on."""
    from plans.jobs import manage

    manage.pause(_job(name), False)


@app.command()
def remove(name: Name) -> None:
    """Remove a job and its history. The timer goes with the last job."""
    from plans.jobs import manage

    manage.remove(_job(name))


@app.command()
def timer(
    action: Annotated[Literal["status", "install", "remove"], typer.Argument(help="What to do.")] = "status",
) -> None:
    """Show, install or remove the system's timer."""
    from plans.jobs import timers

    if action == "install":
        timers.install()
    elif action == "remove":
        timers.uninstall()
    print(timers.health(time.time())[1])


@app.command()
def tick(home: Annotated[Path | None, _option("FOLDER", "In place of ONEFOLD_HOME.")] = None) -> None:
    """Run the jobs that are due. The system's timer calls this each minute."""
    from plans.jobs.ticking import Ticker

    if home:
        os.environ["ONEFOLD_HOME"] = str(home.resolve())
    Ticker(_say, stop=_stop_on_signals()).serve(forever=False)


@app.command()
def serve() -> None:
    """Run jobs as they fall due, in the foreground, until stopped."""
    from plans.jobs.ticking import Ticker

    _say("Running jobs as they fall due. Ctrl+C stops.")
    Ticker(_say, stop=_stop_on_signals()).serve(forever=True)


def _job(name: str) -> Job:
    from plans.jobs import store

    return store.job(name)


def _given(**options: Any) -> dict[str, Any]:
    return {name: value for name, value in options.items() if value is not None}


def _save(job: Job, on_failure: str | None, gate: bool | None, bounds: list[str] | None) -> None:
    from plans.jobs import manage
    from plans.jobs.schedule import shown

    job = replace(job, bounds=replace(job.bounds, **_given(on=gate), **dict(map(_bound, bounds or ()))))
    job = manage.save(job if on_failure is None else replace(job, on_failure=manage.command_words(on_failure)))
    print(f"{job.name}: {job.schedule.in_words()}, {job.schedule.zone}. {'Paused' if job.paused else 'Next'}:")
    for moment in job.schedule.upcoming(time.time()):
        print(f"  {shown(moment)}")


def _bound(text: str) -> tuple[str, Any]:
    from plans.jobs.model import Bounds

    names = [name for name in asdict(Bounds()) if name != "on"]
    name, _, number = text.partition("=")
    try:
        return names[names.index(name.replace("-", "_"))], float(number.removesuffix("%"))
    except ValueError:
        raise OnefoldError(f'--bound takes NAME=NUMBER, not "{text}". The names are {", ".join(names)}.') from None


def _as_json(run: Run) -> dict[str, Any]:
    plain = {key: getattr(run, key) for key in ("id", "status", "message", "attempts", "waiting", "steps", "figures")}
    times = {key: _iso(getattr(run, key)) for key in ("slot", "started", "ended")}
    return plain | times | {path.stem: str(path) if path.exists() else None for path in (run.log, run.report)}


def _iso(moment: float | None) -> str | None:
    return None if moment is None else datetime.fromtimestamp(moment, UTC).isoformat(timespec="seconds")


def _stop_on_signals() -> threading.Event:
    stop = threading.Event()
    for number in (signal.SIGINT, signal.SIGTERM):
        # On another thread: the signal may come while this one holds the event's lock.
        signal.signal(number, lambda *_: threading.Thread(target=stop.set).start())
    return stop


def _say(line: str) -> None:
    print(line, file=sys.stderr, flush=True)
