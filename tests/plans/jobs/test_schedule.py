from datetime import datetime

import pytest

from plans.jobs.schedule import DAY, Rhythm, Schedule
from qkb.errors import OnefoldError


def moment(text):
    return datetime.fromisoformat(text).timestamp()


def fired(cron, zone, start, hours):
    """When a tick every five minutes starts the job."""
    schedule, last, times = Schedule(cron, zone), moment(start), []
    for now in range(int(last) + 7, int(last) + hours * 3600, 300):
        if slot := schedule.due(last, now):
            last = slot
            times.append(f"{schedule.local(slot):%d %H:%M %Z}")
    return times


@pytest.mark.parametrize(
    ("cron", "start", "hours", "times"),
    [
        ("30 2 * * *", "2026-03-28T00:00+01:00", 60, ["28 02:30 CET", "29 03:00 CEST", "30 02:30 CEST"]),
        ("30 2 * * *", "2026-10-24T00:00+02:00", 60, ["24 02:30 CEST", "25 02:30 CEST", "26 02:30 CET"]),
        ("30 * * * *", "2026-03-29T01:00+01:00", 3, ["29 01:30 CET", "29 03:30 CEST", "29 04:30 CEST"]),
        ("30 * * * *", "2026-10-25T02:00+02:00", 3, ["25 02:30 CEST", "25 02:30 CET", "25 03:30 CET"]),
        ("*/30 2 * * *", "2026-03-29T01:00+01:00", 5, ["29 03:00 CEST"]),
        ("*/30 2 * * *", "2026-10-25T01:00+02:00", 5, ["25 02:00 CEST", "25 02:30 CEST"]),
        ("0 */2 * * *", "2026-03-29T01:00+01:00", 3, ["29 03:00 CEST", "29 04:00 CEST"]),
        ("0 */2 * * *", "2026-10-25T01:00+02:00", 5, ["25 02:00 CEST", "25 04:00 CET"]),
    ],
)
def test_a_clock_change_neither_skips_nor_doubles_a_run(cron, start, hours, times):
    assert fired(cron, "Europe/Berlin", start, hours) == times


def test_a_day_without_a_midnight_still_has_its_run():
    assert fired("@daily", "America/Santiago", "2026-09-05T12:00-04:00", 48) == ["06 01:00 -03", "07 00:00 -03"]


@pytest.mark.parametrize(
    ("cron", "latest"),
    [("* * * * *", "2026-06-10T12:00Z"), ("0 2 * * *", "2026-06-10T02:00Z"), ("0 0 29 2 *", "2024-02-29T00:00Z")],
)
def test_missed_slots_collapse_into_the_latest(cron, latest):
    now = moment("2026-06-10T12:00:30Z")
    assert Schedule(cron, "UTC").due(now - 3000 * DAY, now) == moment(latest)
    assert Schedule(cron, "UTC").due(moment(latest), now) is None


def test_a_clock_that_is_set_back_repeats_nothing():
    assert Schedule("0 * * * *", "UTC").due(moment("2026-06-10T12:00Z"), moment("2026-06-10T11:00:05Z")) is None


def test_the_next_times_are_in_the_zone_of_the_job():
    times = Schedule("0 9 L * *", "Asia/Tokyo").upcoming(moment("2026-01-31T01:00Z"))
    assert [f"{time:%m-%d %H}" for time in times] == ["02-28 09", "03-31 09", "04-30 09", "05-31 09", "06-30 09"]


@pytest.mark.parametrize(
    ("cron", "zone", "said"),
    [
        ("61 2 * * *", "UTC", "its minute"),
        ("0 2 * *", "UTC", "five fields"),
        ("0 0 2 * * *", "UTC", "five fields"),
        ("0 0 30 2 *", "UTC", "day of month"),
        ("0 0 */31 2 MON#5", "UTC", "no day that exists"),
        ("0 2 * * *", "Europe/Pariss", '"Europe/Paris"'),
        ("0 2 * * *", "", "no time zone"),
        ("0 2 * * *", "Europe", "no time zone"),
    ],
)
def test_a_bad_schedule_says_what_is_wrong(cron, zone, said):
    with pytest.raises(OnefoldError, match=said):
        Schedule(cron, zone).check()


@pytest.mark.parametrize(
    ("cron", "words"),
    [
        ("5 * * * *", "Every hour at :05"),
        ("30 2 * * *", "Every day at 02:30"),
        ("0 18 * * 7", "Every Sunday at 18:00"),
        ("0 7 * * 1,2,3,4,5", "Every weekday at 07:00"),
        ("0 7 15 * *", "On day 15 of each month at 07:00"),
        ("0 7 L * *", "On the last day of each month at 07:00"),
    ],
)
def test_the_form_says_what_cron_says(cron, words):
    assert (Rhythm.of(cron).cron, Schedule(cron, "UTC").in_words()) == (cron, words)


def test_other_expressions_are_explained_too():
    assert Rhythm.of("*/15 * * * *") is None
    assert "15" in Schedule("*/15 * * * *", "UTC").in_words()
