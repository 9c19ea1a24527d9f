"""A job's runs: their trends, their list, and the steps and log of the chosen one."""

from collections.abc import Sequence
from typing import Any

from PySide6.QtCore import QRectF, Qt, Signal
from PySide6.QtGui import QIcon, QPainter
from PySide6.QtWidgets import QHeaderView, QPlainTextEdit, QSplitter, QTabWidget, QTreeWidget, QTreeWidgetItem, QWidget

from app.studio import theme
from app.studio.charts import Chart
from app.studio.icons import icon
from app.studio.jobs.report import show_page
from app.studio.widgets import button, clear, column, frame, label, named, row, tip
from plans.jobs.model import Run
from plans.jobs.overview import Overview
from plans.jobs.schedule import lasting, shown

# Each status in words, with its icon and its colour.
STATUSES = {
    "running": ("Running", "run", "accent"),
    "ok": ("Published", "check", "good"),
    "failed": ("Failed", "error", "bad"),
    "held": ("Held", "warning", "warning"),
    "interrupted": ("Interrupted", "stop", "bad"),
}
_TRENDS = {"Rows read": "rows_read", "Rows written": "rows_written", "Duplicates": "duplicates"}
_BARS = 30
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter


def status_icon(status: str) -> QIcon:
    _, name, color = STATUSES[status]
    return icon(name, getattr(theme.colors(), color))


class Trend(Chart):
    """A bar for each run, the newest at the right. One that was not published stands out."""

    def __init__(self, title: str, runs: Sequence[Run], figure: str) -> None:
        super().__init__([(shown(run.started), getattr(run, figure)) for run in runs])
        self.runs = runs
        self.setAccessibleName(title)
        self.setFixedHeight(52)

    def box(self, place: int) -> QRectF:
        width = self.width() / _BARS
        return QRectF(self.width() - (len(self.runs) - place) * width, 0, width, self.height())

    def _paint(self, painter: QPainter) -> None:
        scheme = theme.colors()
        painter.fillRect(QRectF(0, self.height() - 1, self.width(), 1), scheme.border)
        for place, (run, (_, count)) in enumerate(zip(self.runs, self.counts, strict=True)):
            box = self.box(place)
            color = scheme.accent if run.status == "ok" else getattr(scheme, STATUSES[run.status][2])
            painter.fillRect(box.adjusted(1, (box.height() - 2) * (1 - count / self._most), -1, 0).toRect(), color)


class History(QWidget):
    chosen = Signal(int)  # a run's id

    def __init__(self) -> None:
        super().__init__()
        self._seen: Overview | None = None
        self._trends = row(spacing=12)
        self.runs = _table("Runs", ["Started", "Status", "Took", *_TRENDS, "Note"], numbers=range(2, 6))
        self.runs.currentItemChanged.connect(lambda item: self.chosen.emit(item.data(0, Qt.ItemDataRole.UserRole)))
        self.steps = _table("Steps", ["Step", "Rows in", "Rows out", "Took", ""], numbers=range(1, 4))
        self.log = named(QPlainTextEdit(readOnly=True, lineWrapMode=QPlainTextEdit.LineWrapMode.NoWrap), "Log")
        self.log.setFont(theme.code_font())
        self.log.setPlaceholderText("A run’s log shows here.")
        self.log.verticalScrollBar().rangeChanged.connect(lambda _, end: self.log.verticalScrollBar().setValue(end))
        self._report = button("Open the run report", self._open_report, "link", "file")
        tabs = QTabWidget()
        tabs.addTab(self.log, "Log")
        tabs.addTab(self.steps, "Rows per step")
        tabs.setCornerWidget(self._report)
        halves = QSplitter(Qt.Orientation.Vertical, childrenCollapsible=False)
        halves.addWidget(self.runs)
        halves.addWidget(tabs)
        halves.setSizes([230, 170])
        layout = column(self._trends, halves, spacing=12)
        layout.setStretchFactor(halves, 1)
        self.setLayout(layout)

    def show_runs(self, now: Overview) -> None:
        before, self._seen = self._seen, now
        self.runs.blockSignals(True)
        if not before or before.runs != now.runs:
            self._show_trends(now.runs)
            self._show_list(now.runs)
        if now.run and (item := self.runs.topLevelItem(now.runs.index(now.run))):
            self.runs.setCurrentItem(item)
        self.runs.blockSignals(False)
        if not before or before.run != now.run:
            self.steps.clear()
            for name, step in now.run.steps.items() if now.run else ():
                rows_in = sum(step["rows_in"]) if step["rows_in"] else None
                _add(self.steps, name, rows_in, next(iter(step["rows_out"].values())), lasting(step["seconds"]))
        if not before or before.log != now.log:
            self.log.setPlainText(now.log)
            self.log.verticalScrollBar().setValue(self.log.verticalScrollBar().maximum())
        self._report.setEnabled(now.has_report)

    def _show_trends(self, runs: Sequence[Run]) -> None:
        clear(self._trends)
        for title, figure in _TRENDS.items():
            if counted := [run for run in runs if getattr(run, figure) is not None][:_BARS][::-1]:
                trend = Trend(title, counted, figure)
                trend.picked.connect(lambda place, counted=counted: self.chosen.emit(counted[place].id))
                heading = row(label(title, "section"), None, label(f"{getattr(counted[-1], figure):,}", "heading"))
                self._trends.addWidget(frame(column(heading, trend, margin=10, spacing=6), "card"), 1)

    def _show_list(self, runs: Sequence[Run]) -> None:
        self.runs.clear()
        for run in runs:
            took = lasting(run.ended - run.started) if run.ended else None
            notes = ["Overtaken by a later run."] * (run.status == "held" and not run.waiting)
            notes += [f"Attempt {run.attempts}."] * (run.attempts > 1)
            note = " ".join([*notes, *run.message.splitlines()])
            figures = (getattr(run, figure) for figure in _TRENDS.values())
            item = _add(self.runs, shown(run.started), STATUSES[run.status][0], took, *figures, note)
            item.setData(0, Qt.ItemDataRole.UserRole, run.id)
            item.setIcon(1, status_icon(run.status))
            item.setToolTip(6, tip(run.message))

    def _open_report(self) -> None:
        if self._seen and self._seen.run:
            show_page(self, self._seen.run.report)


def _table(name: str, headings: Sequence[str], numbers: range) -> QTreeWidget:
    table = named(QTreeWidget(), name)
    table.setRootIsDecorated(False)
    table.setUniformRowHeights(True)
    table.setHeaderLabels(list(headings))
    for place in range(len(headings) - 1):
        table.header().setSectionResizeMode(place, QHeaderView.ResizeMode.ResizeToContents)
    table.header().setResizeContentsPrecision(20)
    for place in numbers:
        table.headerItem().setTextAlignment(place, _RIGHT)
    return table


def _add(table: QTreeWidget, *cells: Any) -> QTreeWidgetItem:
    item = QTreeWidgetItem([f"{cell:,}" if isinstance(cell, int) else cell or "" for cell in cells])
    for place in range(len(cells)):
        if table.headerItem().textAlignment(place):
            item.setTextAlignment(place, _RIGHT)
    table.addTopLevelItem(item)
    return item
