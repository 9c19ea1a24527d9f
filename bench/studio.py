"""How quickly the window answers with a large table loaded, and with a large plan.

python bench/studio.py [ROWS]

It draws off screen. Set QT_QPA_PLATFORM (xcb, wayland, cocoa, windows) to use a real display.
"""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

import psutil
from measure import people
from PySide6.QtCore import QEvent, QEventLoop, QObject, QPoint, QSize, Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

PLAN = """
onefold = 1
[steps]
rows = { type = "read", path = 'RECORDS' }
tidy = { type = "standardize", input = "rows", columns = { email = "email" } }
codes = { type = "matchcode", input = "tidy", column = "last_name", definition = "family_name", into = "code" }
people = { type = "cluster", input = "codes", rules = [{ all = ["code", "email"] }, { all = ["code", "dob"] }] }
golden = { type = "survive", input = "people", by = "cluster_id" }
result = { type = "write", input = "golden", path = "golden.csv" }
"""
EDITS = {"first_name": "given_name", "phone": "phone", "dob": "date", "street": "address", "zip": "postcode"}
MANY_STEPS, FRAME = 200, 1000 / 60


class FirstPaint(QObject):
    def eventFilter(self, watched, event):
        if event.type() == QEvent.Type.Paint:
            QTimer.singleShot(0, lambda: (print(flush=True), os._exit(0)))
        return False


def launch_and_leave(plan):
    """The real command, ended once its window has been drawn."""
    from app.cli.main import main

    def watched_loop(app):
        app.installEventFilter(FirstPaint(app))
        loop()

    loop, QApplication.exec = QApplication.exec, watched_loop
    sys.argv[1:] = "studio", plan
    main()


def launch_milliseconds(plan):
    start = time.perf_counter()
    with subprocess.Popen([sys.executable, __file__, "--launch", plan], stdout=subprocess.PIPE) as child:
        if not child.stdout.readline():
            sys.exit("The window did not open.")
        return 1000 * (time.perf_counter() - start)


class Pulse(QObject):
    """A quick timer. The longest gap between its ticks is the longest that the interface thread was blocked."""

    def __init__(self):
        super().__init__()
        self.doing, self.longest, self.busiest = "", (0, ""), (0, "")
        self._last = time.perf_counter(), time.thread_time()
        self.startTimer(2, Qt.TimerType.PreciseTimer)

    def timerEvent(self, event):
        now = time.perf_counter(), time.thread_time()
        wall, cpu = (1000 * (new - old) for new, old in zip(now, self._last, strict=True))
        self.longest, self.busiest = max(self.longest, (wall, self.doing)), max(self.busiest, (cpu, self.doing))
        self._last = now


def until(condition):
    """Gives the milliseconds that it took."""
    start, app = time.perf_counter(), QApplication.instance()
    while True:
        app.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)
        app.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        if condition():
            return 1000 * (time.perf_counter() - start)
        if time.perf_counter() - start > 600:
            sys.exit("The window never got there.")


def pause(seconds):
    end = time.perf_counter() + seconds
    until(lambda: time.perf_counter() > end)


class Sitting(QObject):
    def __init__(self, window):
        super().__init__()
        self.window, self.document, self.session = window, window.document, window.session
        self.canvas, self.grid = window.bench.canvas, window.bench.data.grid
        self.pulse, self._drawn = Pulse(), True
        self.grid.viewport().installEventFilter(self)

    def settle(self):
        for _ in range(2):
            until(lambda: not self.session.busy)
            pause(0.3)

    def timed(self, doing, act, condition=lambda: True):
        """From the action until its effect has been drawn."""
        self.pulse.doing, start = doing, time.perf_counter()
        act()
        until(condition)
        for _ in range(3):  # a change asks for an update, which asks for a paint
            QApplication.sendPostedEvents()
        return 1000 * (time.perf_counter() - start)

    def place(self, step):
        point = self.canvas.mapFromScene(self.canvas.mirror.cards[step].box().center())
        return self.canvas.viewport().mapTo(self.window, point)

    def click(self, step):
        QTest.mouseClick(self.window.windowHandle(), Qt.MouseButton.LeftButton, pos=self.place(step))

    def new_rows(self, doing, act):
        """From the action until the grid has drawn other rows."""
        self.pulse.doing, old, start = doing, self.grid.table.sheet, time.perf_counter()
        self._wanted, self._drawn = lambda sheet: sheet is not old and sheet.columns, None
        act()
        until(lambda: self._drawn)
        return 1000 * (self._drawn - start)

    def eventFilter(self, watched, event):
        if event.type() != QEvent.Type.Paint or self._drawn or not self._wanted(self.grid.table.sheet):
            return False
        self.grid.paintEvent(event)
        self._drawn = time.perf_counter()
        return True

    def cached_steps(self):
        times = []
        for step in 2 * ["golden", "tidy", "result", "people", "rows", "codes"]:
            times.append(self.new_rows(f"selecting {step}", partial(self.click, step)))
            self.settle()
        return times

    def scroll(self):
        bar = self.grid.verticalScrollBar()
        for part in range(20):
            self.timed("scrolling", lambda part=part: bar.setValue(bar.maximum() * part // 19))

    def edit(self, column):
        self.document.set_settings("tidy", {"columns": {column: EDITS[column]}})

    def first_rows_and_cancels(self):
        self.click("tidy")
        self.settle()
        firsts, cancels = [], []
        for column in EDITS:
            firsts.append(self.new_rows("editing", partial(self.edit, column)))
            until(lambda: self.session.state("tidy").status != "waiting")
            cancels.append(self.cancel())
            pause(2)  # the stopped worker starts again
        self.timed("running", self.window.runs.start)
        pause(1.5)
        return firsts, [*cancels, self.cancel()]

    def cancel(self):
        """Until the window says so, and no process is at work any more."""

        def at_work():
            return [child for child in psutil.Process().children() if child.status() == psutil.STATUS_RUNNING]

        def stopped():
            return not self.session.running and not set(working) & set(at_work())

        working = at_work()
        return self.timed("stopping", self.session.cancel, stopped)

    def drag_frames(self, step):
        handle, start = self.window.windowHandle(), self.place(step)
        QTest.mousePress(handle, Qt.MouseButton.LeftButton, pos=start)
        points = [start + QPoint(move, move // 2) for move in range(6, 126, 2)]
        frames = [self.timed("dragging", lambda at=at: QTest.mouseMove(handle, at)) for at in points]
        self.timed(
            "dropping", lambda: QTest.mouseRelease(handle, Qt.MouseButton.LeftButton, pos=points[-1]), lambda: True
        )
        return statistics.quantiles(frames, n=20)[-1]


def large_plan(folder):
    (folder / "small.csv").write_text("a\n1\n")
    steps = ['s0 = { type = "read", path = "small.csv" }']
    steps += [f's{n} = {{ type = "uid", input = "s{max(n - 8, 0)}", into = "id{n}" }}' for n in range(1, MANY_STEPS)]
    (path := folder / "large.toml").write_text("\n".join(["onefold = 1", "[steps]", *steps]))
    return path


def slowest(job, times, target):
    return within(f"{job}: slowest of {len(times)} (median {statistics.median(times):.0f})", max(times), target)


def within(job, milliseconds, target):
    verdict = "" if milliseconds <= target else "  SHORT"
    print(f"{job:58} {milliseconds:7.0f} ms (target {target:.0f} ms){verdict}", flush=True)
    return not verdict


def figures(folder, rows):
    from app.studio.launch import start

    (plan := folder / "plan.toml").write_text(PLAN.replace("RECORDS", str(people(rows) / "records.csv")))
    yield within(
        "Window up after launch, median of 3", statistics.median(launch_milliseconds(plan) for _ in "123"), 2000
    )
    window = start(QApplication(), plan)
    window.showNormal()
    window.resize(QSize(1366, 768))
    QApplication.processEvents()
    sitting = Sitting(window)
    sitting.pulse.doing = "loading"
    sitting.settle()
    yield slowest("A cached step", sitting.cached_steps(), 50)
    sitting.scroll()
    firsts, cancels = sitting.first_rows_and_cancels()
    yield slowest("First rows after an edit", firsts, 300)
    yield slowest("Cancel", cancels, 200)
    sitting.document.save(plan)
    sitting.timed(f"opening {MANY_STEPS} steps", partial(window.files.open, large_plan(folder)))
    sitting.settle()
    sitting.canvas.fit()
    yield within(f"A frame of dragging one of {MANY_STEPS} steps, 95th percentile", sitting.drag_frames("s100"), FRAME)
    sitting.timed("selecting all", window.commands.select_all)
    yield within(f"A frame of dragging all {MANY_STEPS}, 95th percentile", sitting.drag_frames("s100"), 2 * FRAME)
    pause(2)
    yield within(f"Longest block of the interface ({sitting.pulse.longest[1]})", sitting.pulse.longest[0], 100)
    yield within(f"The same in processor time ({sitting.pulse.busiest[1]})", sitting.pulse.busiest[0], 100)
    window.session.close()
    window.files.close()


if __name__ == "__main__":
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    if sys.argv[1:2] == ["--launch"]:
        launch_and_leave(sys.argv[2])
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        os.environ["ONEFOLD_HOME"] = str(Path(scratch, "home"))
        met = list(figures(Path(scratch), int(sys.argv[1]) if sys.argv[1:] else 1_000_000))
    sys.exit(not all(met))
