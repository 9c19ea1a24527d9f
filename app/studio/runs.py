"""Running the plan from the window: its progress, its outcome and its summary."""

import time
from collections.abc import Mapping
from functools import partial
from importlib.util import find_spec
from pathlib import Path

from PySide6.QtCore import QUrl, Signal
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QFrame, QProgressBar, QSizePolicy

from app.studio.document import Document
from app.studio.preferences import preferences
from app.studio.repairs import ask_for_trust
from app.studio.session import Session
from app.studio.summary import Run, Summary
from app.studio.widgets import Act, Notice, ask_text, button, column, frame, label, row, tell
from plans import paths
from plans.model import Plan, Wire
from transforms.context import Report
from transforms.step import listed

_SPARK = (
    "The master's address: local[*] for every core of this machine, spark://host:7077 or yarn for a cluster, "
    "or sc://host for Spark Connect."
)


class Runs(QFrame):
    changed = Signal()

    def __init__(self, document: Document, session: Session) -> None:
        super().__init__()
        self._document, self._session = document, session
        self.last: Run | None = None
        self._plan, self._folder, self._started = Plan(), Path(), 0.0
        self._seen: dict[str, None] = {}  # the steps that the run has reached
        self.notice, self._doing = Notice(), label()
        self._doing.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self._meter = QProgressBar()
        self._meter.setAccessibleName("Progress of the run")
        self._meter.setMinimumWidth(260)
        line = row(self._doing, self._meter, button("Stop", session.cancel, icon_name="stop"), spacing=14)
        line.setContentsMargins(12, 6, 6, 6)
        line.setStretchFactor(self._doing, 1)
        self._bar = frame(line, "notice-info")
        self._bar.hide()
        self.setLayout(column(self._bar, self.notice, spacing=0))
        session.run_progress.connect(self._progressed)
        session.run_finished.connect(self._finished)
        session.run_failed.connect(self._failed)
        session.run_cancelled.connect(self._cancelled)
        document.opened.connect(self._forget)

    def start(self, spark: str | None = None) -> None:
        if self._session.running or not ask_for_trust(self, self._document):
            return
        self._plan, self._folder = self._document.plan, self._document.folder
        self._started, self._seen = time.monotonic(), {}
        self.notice.hide()
        self._doing.setText("Starting Spark…" if spark else "Checking the plan…")
        self._meter.setRange(0, 0)
        self._bar.show()
        self._session.run(spark=spark)
        self.changed.emit()

    def start_on_spark(self) -> None:
        if not find_spec("pyspark"):
            tell(self, "Spark is not installed", 'Install Java 17 or newer, and then: pip install "onefold[spark]"')
        elif master := ask_text(self, "Run on Spark", _SPARK, str(preferences().value("spark", "local[*]")), "Run"):
            preferences().setValue("spark", master)
            self.start(master)

    def show_summary(self) -> None:
        from plans.report import last_page  # slow to load, and needed only after a run

        if self.last:
            summary = Summary(self, self.last, partial(self._show, last_page(self._folder, self.last.plan)))
            summary.step_chosen.connect(lambda name: self._document.select([name]))
            summary.show()

    def _progressed(self, step: str, doing: str, share: float | None) -> None:
        self._seen[step] = None
        count = len(self._plan.nodes)
        self._doing.setText(f"Step {len(self._seen)} of {count}: {step}" + (f", {doing}" if doing else ""))
        self._meter.setRange(0, 100 * count)
        self._meter.setValue(max(self._meter.value(), round(100 * (len(self._seen) - 1 + (share or 0)))))

    def _finished(self, reports: Mapping[str, Report]) -> None:
        run = self.last = Run(self._plan, reports, time.monotonic() - self._started)
        writers = [name for name, node in self._plan.nodes.items() if node.type == "write" and not node.bypass]
        files = {name: paths.written(self._plan, name, self._folder) for name in writers}
        results = [
            f"{(rows := sum(reports[name].rows_in)):,} row{'s' * (rows != 1)} to {found[0].name if found else name}"
            for name, found in files.items()
        ]
        choices: list[tuple[str, Act]] = [("Summary", self.show_summary)]
        if first := next((found[0] for found in files.values() if found), None):
            choices += [("Open the result", partial(self._show, first))] * (len(files) == 1)
            choices.append(("Show the folder", partial(self._show, first.parent)))
        if not writers:
            choices.insert(0, ("Add a Write step", self._add_writer))
        warnings = sum(len(report.warnings) for report in reports.values())
        text = f"Finished in {run.duration}" + (f", with {warnings} warning{'s' * (warnings > 1)}" if warnings else "")
        outcome = f"Wrote {listed(results)}." if results else "The plan has no Write step, so no table was saved."
        self._end()
        self.notice.say(f"{text}. {outcome}", "warning" if warnings or not writers else "good", *choices, closable=True)

    def _failed(self, step: str, cause: str) -> None:
        self._end()
        blamed = step or next((name for name in self._plan.nodes if cause.startswith(f'Step "{name}"')), "")
        self._document.select([blamed] if blamed else self._document.selection)
        where = f' at "{step}"' if step else ""
        first, *others = cause.splitlines() or [""]
        details = [("Details", partial(tell, self, f"The run failed{where}", cause))] if others else []
        self.notice.say(
            f"The run failed{where}{', and nothing was written' * bool(blamed)}. {first}",
            "bad",
            *details,
            closable=True,
        )

    def _cancelled(self) -> None:
        self._end()
        self.notice.say("The run was stopped. Nothing was written.", closable=True)

    def _end(self) -> None:
        self._bar.hide()
        self.changed.emit()

    def _forget(self) -> None:
        self.last = None
        self.notice.hide()

    def _add_writer(self) -> None:
        self.notice.hide()
        if last := self._document.current or next(reversed(list(self._document.plan.nodes)), None):
            self._document.add_step("write", after=Wire(last, self._document.port))

    def _show(self, path: Path) -> None:
        if not QDesktopServices.openUrl(QUrl.fromLocalFile(str(path))):
            tell(self, "No program could open it", f"It is at {path}")
