"""Starts the jobs that are due, each on a thread of its own."""

import threading
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field

from plans.jobs import store
from plans.jobs.model import Job
from plans.jobs.schedule import DAY
from plans.jobs.supervise import Busy, Say, alone, call_for_untold, notice_kills, run_job
from qkb.errors import OnefoldError


@dataclass
class Ticker:
    say: Say = print
    clock: Callable[[], float] = time.time
    stop: threading.Event = field(default_factory=threading.Event)
    _threads: dict[int, threading.Thread] = field(default_factory=dict)

    def serve(self, forever: bool) -> None:
        """Ticks now, and then each minute: for ever, or while a job that it started is running.

        The systems' timers do not start a second tick while one lasts, and kill what it leaves behind. So a tick
        outlives its jobs, and does the timer's work in the meantime.
        """
        self.tick()
        minute = self.clock() // 60
        while (forever or self._busy()) and not self.stop.wait(1 if forever else 0.05):
            if minute != (minute := self.clock() // 60):
                self._guarded("Onefold", self.tick)
        for thread in self._threads.values():
            thread.join()

    def tick(self) -> None:
        now = self.clock()
        store.note(last_tick=now)
        for job in store.jobs():
            if job.id not in self._busy():
                self._guarded(job.name, self._look_at, job, now)

    def _look_at(self, job: Job, now: float) -> None:
        if job.last_slot > now + DAY:  # the clock was wrong then, and the job would sleep until that day
            store.set_last_slot(job, now)
        notice_kills(job)
        slot = None if job.paused else job.schedule.due(job.last_slot, now)
        if slot is not None or store.untold(job):
            self._threads[job.id] = threading.Thread(target=self._guarded, args=(job.name, self._attend, job, slot))
            self._threads[job.id].start()

    def _attend(self, job: Job, slot: float | None) -> None:
        with suppress(Busy):  # the slot stays due until the run in progress has ended
            if slot is None:
                with alone(job):
                    call_for_untold(job)
            elif run := run_job(job, slot, stop=self.stop):
                self.say(f"{job.name}: {run.status}. {run.message}".strip())

    def _busy(self) -> set[int]:
        return {number for number, thread in self._threads.items() if thread.is_alive()}

    def _guarded(self, name: str, work: Callable[..., None], *args: object) -> None:
        """One job's trouble must not stop the others."""
        try:
            work(*args)
        except OnefoldError as error:
            self.say(f"{name}: {error}")
