"""The one timer of the operating system that calls `onefold job tick` each minute, for this user."""

import hashlib
import sys
from typing import Literal

from plans.home import home
from plans.jobs import store
from plans.jobs.schedule import lasting
from plans.jobs.timers.system import Timer, onefold, succeeds
from qkb.errors import OnefoldError

Health = tuple[Literal["good", "info", "warning"], str]
_SILENCE = 300  # seconds without a tick that mean trouble


def install() -> str:
    """Gives the timer's title. Safe to repeat, which mends a timer after Onefold has moved."""
    try:
        kind = store.facts().get("timer") or _kind_here()
        timer = _timer(kind)
        if not all(word.isprintable() for word in timer.command):
            raise OnefoldError("The path of Onefold or of its folder holds a control character.")
        timer.install()
    except (OnefoldError, OSError) as error:
        problem = (
            f"The timer could not be installed, so jobs will not start by themselves. {str(error).rstrip('.')}. "
            'Until that is mended, keep "onefold job serve" running.'
        )
        store.note(timer_problem=problem)
        raise OnefoldError(problem) from error
    store.note(timer=kind, timer_problem="")
    return timer.title


def uninstall() -> None:
    """Leaves the system alone unless Onefold installed a timer there."""
    if kind := store.facts().get("timer"):
        try:
            _timer(kind).uninstall()
        except (OnefoldError, OSError) as error:
            raise OnefoldError(f"The timer could not be removed. {error}") from error
    store.note(timer="", timer_problem="")


def health(now: float) -> Health:
    """Whether anything is ticking, in words."""
    facts = store.facts()
    silence = now - facts["last_tick"] if "last_tick" in facts else None
    last = "It has not ticked yet." if silence is None else f"The last tick was {lasting(max(silence, 0))} ago."
    ticking = silence is not None and silence < _SILENCE
    if facts.get("timer_problem") and not ticking:
        return "warning", facts["timer_problem"]
    if facts.get("timer"):
        installed = f"The timer is installed with {_timer(facts['timer']).title}. {last}"
        return "good" if ticking else "info" if silence is None else "warning", installed
    alone = f'No timer is installed, so jobs start only while "onefold job serve" is running. {last if silence else ""}'
    return "info" if ticking else "warning", alone.strip()


def _kind_here() -> str:
    if sys.platform in ("win32", "darwin"):
        return "task_scheduler" if sys.platform == "win32" else "launchd"
    return "systemd" if succeeds("systemctl", "--user", "show-environment") else "cron"


def _timer(kind: str) -> Timer:
    from plans.jobs.timers import cron, launchd, systemd, task_scheduler

    kinds: dict[str, type[Timer]] = {
        "systemd": systemd.Systemd,
        "cron": cron.Cron,
        "launchd": launchd.Launchd,
        "task_scheduler": task_scheduler.TaskScheduler,
    }
    # Windows keeps all users' tasks in one list, and one user may have several homes.
    name = f"onefold-{hashlib.sha256(bytes(home())).hexdigest()[:8]}"
    return kinds[kind](name, (*onefold(), "job", "tick", "--home", str(home())))
