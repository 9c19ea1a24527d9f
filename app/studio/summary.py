"""What each step of a run did."""

from collections.abc import Mapping
from dataclasses import dataclass

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtWidgets import QDialog, QHeaderView, QTreeWidget, QTreeWidgetItem, QWidget

from app.studio import theme
from app.studio.icons import icon, step_icon
from app.studio.widgets import Act, button, column, label, row, tip
from plans.model import Plan
from plans.shape import port_title
from transforms.context import Report

_HEADINGS = "Step", "Rows in", "Rows out", "Seconds"
_STEP = Qt.ItemDataRole.UserRole


@dataclass(frozen=True)
class Run:
    plan: Plan
    reports: Mapping[str, Report]
    seconds: float

    @property
    def duration(self) -> str:
        minutes, seconds = divmod(round(self.seconds), 60)
        return f"{minutes} min {seconds} s" if minutes else f"{self.seconds:.1f} s"


class Summary(QDialog):
    step_chosen = Signal(str)

    def __init__(self, parent: QWidget, run: Run, open_report: Act) -> None:
        super().__init__(parent)
        self.setWindowTitle("Summary of the run")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._tree = tree = QTreeWidget()
        tree.setAccessibleName("Steps")
        tree.setRootIsDecorated(False)
        tree.setIconSize(QSize(18, 18))
        tree.setHeaderLabels(_HEADINGS)
        tree.setWordWrap(True)
        tree.setItemsExpandable(False)
        tree.header().setStretchLastSection(False)
        tree.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        _align(tree.headerItem())
        for name, report in run.reports.items():
            self._add(name, run.plan.nodes[name].type, report)
        tree.expandAll()
        tree.itemClicked.connect(lambda item: self.step_chosen.emit((item.parent() or item).data(0, _STEP)))
        heading = label(f"{len(run.reports)} step{'s' * (len(run.reports) != 1)} in {run.duration}", "title")
        buttons = row(button("Open the full report", open_report, "link"), None, button("Close", self.accept))
        self.setLayout(column(heading, tree, buttons, margin=20, spacing=12))
        self.resize(720, 520)

    def _add(self, name: str, step_type: str, report: Report) -> None:
        (_, first), *others = report.rows_out.items() or [("", 0)]
        rows_in = " + ".join(f"{rows:,}" for rows in report.rows_in)
        item = _align(QTreeWidgetItem(self._tree, [name, rows_in, f"{first:,}", f"{report.seconds:.2f}"]))
        item.setIcon(0, step_icon(step_type))
        item.setData(0, _STEP, name)
        item.setFont(0, theme.font(bold=True))
        for port, rows in others:
            _align(QTreeWidgetItem(item, [port_title(port), "", f"{rows:,}"]))
        colors = theme.colors()
        for sign, color, texts in (("warning", colors.warning, report.warnings), ("info", colors.muted, report.notes)):
            for text in texts:
                remark = QTreeWidgetItem(item, [text])
                remark.setIcon(0, icon(sign, color))
                remark.setForeground(0, color)
                remark.setToolTip(0, tip(text))
                remark.setFirstColumnSpanned(True)


def _align(item: QTreeWidgetItem) -> QTreeWidgetItem:
    for place in range(1, len(_HEADINGS)):
        item.setTextAlignment(place, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
    return item
