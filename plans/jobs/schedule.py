"""When a job runs. A slot is one scheduled moment, in seconds since 1970."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from itertools import islice, takewhile
from typing import Literal, Self
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError, available_timezones

from cronsim import CronSim, CronSimError

from qkb.errors import OnefoldError, did_you_mean

HOUR, DAY = 3600, 86400
WEEKDAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
_SHORTHANDS = {
    "@hourly": "0 * * * *",
    "@daily": "0 0 * * *",
    "@midnight": "0 0 * * *",
    "@weekly": "0 0 * * 0",
    "@monthly": "0 0 1 * *",
    "@yearly": "0 0 1 1 *",
    "@annually": "0 0 1 1 *",
}
Every = Literal["hour", "day", "week", "month"]


def local_zone() -> str:
    from tzlocal import get_localzone_name

    try:
        return get_localzone_name() or "UTC"
    except (ZoneInfoNotFoundError, ValueError) as error:
        raise OnefoldError("This computer's time zone has no name. Choose one, such as Europe/Paris.") from error


@dataclass(frozen=True)
class Schedule:
    cron: str
    zone: str

    def check(self) -> None:
        if not self.upcoming(datetime.now().timestamp(), 1):
            raise OnefoldError(f'The schedule "{self.cron}" names no day that exists.')

    def upcoming(self, now: float, count: int = 5) -> list[datetime]:
        return [self.local(slot) for slot in islice(self._slots(now), count)]

    def due(self, last_slot: float, now: float) -> float | None:
        """The latest slot that has come since the last one. Any before it collapse into it."""
        for span in (HOUR, DAY, 32 * DAY, now):  # a long absence must not mean a walk through every minute of it
            since = max(last_slot, now - span)
            slot = max(takewhile(lambda slot: slot <= now, self._slots(since)), default=None)
            if slot is not None or since == last_slot:
                break
        return slot

    def local(self, moment: float) -> datetime:
        try:
            return datetime.fromtimestamp(moment, ZoneInfo(self.zone))
        except (ZoneInfoNotFoundError, ValueError, OSError):
            hint = did_you_mean(self.zone, sorted(available_timezones()), 3)
            raise OnefoldError(f'There is no time zone "{self.zone}". {hint}') from None

    def in_words(self) -> str:
        rhythm = Rhythm.of(self.cron)
        return str(rhythm) if rhythm else self._simulation(0).explain()

    def _slots(self, after: float) -> Iterator[float]:
        for moment in self._simulation(after):
            if moment.timestamp() > after:  # in the hour that repeats, a fixed time comes round again
                yield (after := moment.timestamp())

    def _simulation(self, start: float) -> CronSim:
        fields = _fields(self.cron)
        if len(fields) != 5:
            raise OnefoldError(
                f'"{self.cron}" is not a schedule. It takes five fields: minute, hour, day, month and weekday. '
                '"30 2 * * *" is every day at 02:30.'
            )
        if fields[1] not in ("*", "*/1", "0-23"):
            # cronsim keeps a time of day across a clock change only where neither field starts with a star.
            fields[:2] = re.sub(r"^\*", "0-59", fields[0]), re.sub(r"^\*", "0-23", fields[1])
        else:
            fields[1] = "*"
        try:
            return CronSim(" ".join(fields), self.local(start))
        except CronSimError as error:
            field = str(error).removeprefix("Bad ").replace("-", " ")
            raise OnefoldError(f'"{self.cron}" is not a schedule: its {field} cannot be that.') from None


@dataclass(frozen=True)
class Rhythm:
    """The schedules that a form can say."""

    every: Every = "day"
    hour: int = 2
    minute: int = 0
    weekdays: tuple[int, ...] = (1,)  # Monday is 1, Sunday 7
    day: int | None = 1  # of the month; None is its last

    @classmethod
    def of(cls, cron: str) -> Self | None:
        found = re.fullmatch(
            r"(\d+) (?:\* \* \* \*|(\d+) (?:\* \* (\*|\d(?:,\d)*)|(\d+|L) \* \*))", " ".join(_fields(cron))
        )
        if not found:
            return None
        minute, hour, weekdays, day = found.groups()
        if hour is None:
            return cls("hour", minute=int(minute))
        if weekdays == "*":
            return cls("day", int(hour), int(minute))
        if weekdays:
            return cls("week", int(hour), int(minute), tuple(sorted({int(n) or 7 for n in weekdays.split(",")})))
        if day == "L" or int(day) <= 28:  # a later day is not in every month
            return cls("month", int(hour), int(minute), day=None if day == "L" else int(day))
        return None

    @property
    def cron(self) -> str:
        if self.every == "week" and not self.weekdays:
            raise OnefoldError("Choose at least one day of the week.")
        hour = "*" if self.every == "hour" else self.hour
        day = self.day or "L" if self.every == "month" else "*"
        weekdays = ",".join(map(str, self.weekdays)) if self.every == "week" else "*"
        return f"{self.minute} {hour} {day} * {weekdays}"

    def __str__(self) -> str:
        if self.every == "hour":
            return f"Every hour at :{self.minute:02}"
        names = [WEEKDAYS[day - 1][: 3 if len(self.weekdays) > 1 else None] for day in self.weekdays]
        days = {
            "day": "Every day",
            "week": "Every weekday" if self.weekdays == (1, 2, 3, 4, 5) else f"Every {', '.join(names)}",
            "month": f"On day {self.day} of each month" if self.day else "On the last day of each month",
        }
        return f"{days[self.every]} at {self.hour:02}:{self.minute:02}"


def shown(moment: datetime | float) -> str:
    """A number is shown in this computer's time."""
    if not isinstance(moment, datetime):
        return f"{(local := datetime.fromtimestamp(moment)):%a} {local.day} {local:%b %Y, %H:%M}"
    return f"{moment:%a} {moment.day} {moment:%b %Y, %H:%M %Z}"


def lasting(seconds: float) -> str:
    for unit, size in (("days", DAY), ("h", HOUR), ("min", 60)):
        if seconds >= 2 * size:
            return f"{seconds / size:.0f} {unit}"
    return f"{seconds:.1f} s" if seconds < 10 else f"{seconds:.0f} s"


def _fields(cron: str) -> list[str]:
    return _SHORTHANDS.get(cron.strip().lower(), cron).split()
