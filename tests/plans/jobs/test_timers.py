import plistlib
import re
import subprocess
import sys
import time
from xml.etree import ElementTree

import pytest

from plans.jobs import manage, store, timers
from plans.jobs.timers.cron import Cron
from plans.jobs.timers.launchd import Launchd
from plans.jobs.timers.systemd import Systemd
from plans.jobs.timers.task_scheduler import TaskScheduler
from qkb.errors import OnefoldError
from tests.desk import values

AWKWARD = ("/opt/50% o'neil/py\"thon", "tick", "/a b/$HOME/%h/back\\\\slash\\%/é & <c>")
linux = pytest.mark.skipif(sys.platform != "linux", reason="the choice between systemd and cron is made on Linux")


@pytest.fixture(autouse=True)
def never_the_real_one(scheduler):
    pass


def test_systemd_gets_each_word_unexpanded():
    units = Systemd("onefold-1", AWKWARD).units()
    words = r'''"/opt/50%% o'neil/py\"thon" "tick" "/a b/$$HOME/%%h/back\\\\slash\\%%/é & <c>"'''
    assert f"\nExecStart=/usr/bin/env nice {words}\n" in units["onefold-1.service"]
    assert {"OnCalendar=minutely", "WantedBy=timers.target"} <= set(units["onefold-1.timer"].splitlines())


@pytest.mark.parametrize("unescapes", [r"\\(%)", r"\\([%\\])", r"(^)"], ids=["percent", "backslash too", "nothing"])
def test_a_cron_line_reaches_the_shell_whole(unescapes):
    line = Cron("onefold-1", ("printf", "[%s]", *AWKWARD)).line()
    assert line.startswith("* * * * * ")
    assert not re.search(r"(?<!\\)%", line)
    command = re.sub(unescapes, r"\1", line.removeprefix("* * * * * ")).replace(">/dev/null", "")
    said = subprocess.run(["/bin/sh", "-c", command], capture_output=True, encoding="utf-8", check=True).stdout
    assert said == "".join(f"[{word}]" for word in AWKWARD)


def test_other_lines_of_the_crontab_are_kept_byte_for_byte(scheduler):
    scheduler.offer("crontab")
    theirs = b"# caf\xe9\n\nMAILTO=me\n0 1 * * * backup\n"
    scheduler.state("crontab").write_bytes(theirs)
    timer = Cron("onefold-1", AWKWARD)
    Cron("onefold-1", ("moved",)).install()
    timer.install()
    assert scheduler.state("crontab").read_bytes() == theirs + timer.line().encode() + b"\n"
    timer.uninstall()
    assert scheduler.state("crontab").read_bytes() == theirs


def test_a_crontab_that_cannot_be_read_is_not_overwritten(scheduler):
    scheduler.offer("crontab", refuses="-l")
    with pytest.raises(OnefoldError, match="not allowed"):
        Cron("onefold-1", AWKWARD).install()
    assert scheduler.calls == [["crontab", "-l"]]


def test_a_launch_agent_is_loaded_once_and_removed(scheduler):
    scheduler.offer("launchctl")
    timer = Launchd("onefold-1", AWKWARD)
    timer.install()
    timer.install()
    agent = plistlib.loads(scheduler.state("launchctl").read_bytes())
    assert agent == {"Label": "onefold-1", "ProgramArguments": list(AWKWARD), "StartInterval": 60, "RunAtLoad": True}
    assert [path.parts[-3:] for path in scheduler.files] == [("Library", "LaunchAgents", "onefold-1.plist")]
    timer.uninstall()
    assert [call[1] for call in scheduler.calls if call[1] != "print"] == ["bootstrap", "bootout"]
    assert not scheduler.files


def test_a_windows_task_repeats_for_ever_and_on_battery(scheduler):
    scheduler.offer("schtasks")
    timer = TaskScheduler("onefold-1", (r"C:\50% O'Neil & Søn\pythonw.exe", "tick", 'D:\\a "b" 100%\\'))
    timer.install()
    task = ElementTree.fromstring(scheduler.state("schtasks").read_bytes())
    said = {node.tag.partition("}")[2]: node.text for node in task.iter()}
    assert said["Command"] == r'''"C:\50% O'Neil & Søn\pythonw.exe"'''
    assert said["Arguments"] == r'tick "D:\a \"b\" 100%\\"'
    assert (said["Interval"], said["ExecutionTimeLimit"], said["DisallowStartIfOnBatteries"]) == (
        "PT1M",
        "PT0S",
        "false",
    )
    assert "Duration" not in said
    timer.uninstall()
    assert not scheduler.state("schtasks").exists()


def test_a_path_that_windows_would_expand_is_refused():
    with pytest.raises(OnefoldError, match="%Path%"):
        TaskScheduler("onefold-1", ("pythonw.exe", r"C:\5%\%Path%\home")).definition()


@linux
def test_the_timer_comes_with_the_first_job_and_goes_with_the_last(desk, scheduler):
    scheduler.offer("systemctl", "crontab")
    for name in ("a", "b"):
        desk.call("job", "add", name, desk.plan(values("x")), "--cron", "@daily")
    manage.remove(store.job("a"))
    service, timer = scheduler.files
    assert ["systemctl", "--user", "enable", "--now", timer.name] in scheduler.calls
    assert '"job" "tick" "--home"' in service.read_text()
    assert timers.health(time.time()) == ("info", "The timer is installed with systemd. It has not ticked yet.")
    manage.remove(store.job("b"))
    assert ["systemctl", "--user", "disable", "--now", timer.name] in scheduler.calls
    assert not scheduler.files


@linux
def test_without_systemd_cron_gets_a_line_that_ticks(scheduler, tmp_path, monkeypatch):
    monkeypatch.setenv("ONEFOLD_HOME", str(tmp_path / 'it\'s 100% "mine"'))
    scheduler.offer("crontab")
    assert timers.install() == "cron"
    line = scheduler.state("crontab").read_text()
    subprocess.run(["/bin/sh", "-c", line.removeprefix("* * * * * ")], env={}, cwd=tmp_path, check=True)
    assert timers.health(time.time())[0] == "good"
    assert timers.health(time.time() + 7200) == (
        "warning",
        "The timer is installed with cron. The last tick was 2 h ago.",
    )


@linux
def test_a_timer_that_cannot_be_installed_is_said_plainly(desk, scheduler):
    scheduler.offer("systemctl", refuses="enable")
    said = desk.refusal("job", "add", "a", desk.plan(values("x")), "--cron", "@daily")
    assert "The job is saved. The timer could not be installed" in said
    assert "it is not allowed here" in timers.health(time.time())[1]
    assert (len(store.jobs()), scheduler.files) == (1, [])


def test_no_timer_leaves_the_scheduler_alone(desk, scheduler):
    scheduler.offer("systemctl", "crontab", "launchctl")
    desk.call("job", "add", "a", desk.plan(values("x")), "--cron", "@daily", "--no-timer")
    desk.call("job", "remove", "a")
    assert (scheduler.calls, store.jobs()) == ([], [])
