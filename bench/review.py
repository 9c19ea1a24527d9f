"""How soon the review window shows a decision, from the key to the paint.

python bench/review.py [ROWS]
"""

import os
import sys
import tempfile
import time
from pathlib import Path

import psutil
from measure import people
from memory import DECISIONS, PLAN, RULES, decide
from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication
from studio import Pulse, pause, slowest, until, within

from app.studio.widgets import Notice

TARGET, ROUNDS, PATIENCE = 200, 8, 20
UNDO = Qt.Key.Key_Z, Qt.KeyboardModifier.ControlModifier
# Each changes what is on view: take out, undo, pick a value, split off, undo, accept and go on.
KEYS = [(Qt.Key.Key_X,), UNDO, (Qt.Key.Key_P,), (Qt.Key.Key_S,), UNDO, (Qt.Key.Key_A,)]


class Reviewer(QObject):
    def __init__(self, window):
        super().__init__()
        self.window, self.members, self._drawn = window, window.members, True
        self.members.viewport().installEventFilter(self)

    def press(self, *key):
        """From the key until the clusters have been drawn as they now are."""
        self._old, self._drawn, start = self.members.case, None, time.perf_counter()
        QTest.keyClick(self.window.windowHandle(), *key)
        until(lambda: self._drawn or time.perf_counter() - start > PATIENCE)
        if not self._drawn:
            sys.exit(f"{key} showed nothing new. {self.window.findChild(Notice).message.text()}")
        return 1000 * (self._drawn - start)

    def eventFilter(self, watched, event):
        if event.type() != QEvent.Type.Paint or self._drawn or self.members.case is self._old:
            return False
        self.members.paintEvent(event)
        self._drawn = time.perf_counter()
        return True


def processor_milliseconds():
    """Of the window and its workers together."""
    return 1000 * sum(sum(each.cpu_times()[:2]) for each in (psutil.Process(), *psutil.Process().children()))


def figures(main, folder, name, rules, rows):
    from app.studio.review.opening import review

    settings = f'{rules}\nmemory = "{name}.memory"'
    (plan := folder / f"{name}.toml").write_text(PLAN.format(source=people(rows) / "records.csv", settings=settings))
    decide(folder / f"{name}.memory")
    main.files.open(plan)
    until(lambda: not main.session.busy)
    main.document.save(plan)
    pulse, window = Pulse(), review(main, main.session, "match")
    print(f"{name}: open after {until(lambda: not window.busy) / 1000:.1f} s, with {DECISIONS:,} decisions", flush=True)
    window.activateWindow()
    QTest.qWaitForWindowActive(window)
    reviewer, times, work = Reviewer(window), [], []
    for _ in range(ROUNDS):
        while len(window.members.line.group.places) < 2 or window.members.case.decisions:  # or it would be refused
            reviewer.press(Qt.Key.Key_J)
        for key in KEYS:
            before = processor_milliseconds()
            times.append(reviewer.press(*key))
            work.append(processor_milliseconds() - before)
            pause(0.4)
    yield slowest(f"{name}: a decision shown", times, TARGET)
    yield slowest(f"{name}: in processor time", work, TARGET)
    yield within(f"{name}: longest block of the interface", pulse.longest[0], 100)
    window.close()


if __name__ == "__main__":
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        os.environ["ONEFOLD_HOME"] = str(Path(scratch, "home"))
        from app.studio.launch import start

        main, rows = start(QApplication(), None), int(sys.argv[1]) if sys.argv[1:] else 1_000_000
        kinds = {"Rules": RULES, "Automatic": ""}
        met = [each for name, rules in kinds.items() for each in figures(main, Path(scratch), name, rules, rows)]
        main.session.close()
        main.files.close()
    sys.exit(not all(met))
