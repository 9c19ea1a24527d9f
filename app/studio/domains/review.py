"""A Correct step's values under a tab for each status. Approving and rejecting teach the domain."""

from functools import partial

import polars as pl
from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QComboBox, QTabBar, QWidget

from app.studio.domains import work
from app.studio.domains.files import Clerk
from app.studio.forms.host import Host
from app.studio.grid.view import Grid
from app.studio.widgets import Notice, ask_text, button, column, frame, label, open_at_size, row
from plans.model import Wire
from plans.steps import build
from qkb.domains.model import Status
from transforms.profiling.wording import several
from transforms.rules.correct import VALUES, Correct

TABS: dict[Status, str] = {
    "Suggested": "These were left as they are. An approved change is made from now on; a rejected one never is.",
    "New": "The domain lacks these. Approving adds a value to it; rejecting lists the value as invalid.",
    "Invalid": "These are listed as invalid, or break a rule. Approving makes a value valid after all.",
    "Corrected": "These were changed. Approving makes a change certain; a rejected one is never made again.",
    "Correct": "These are values of the domain. Rejecting lists a value as invalid.",
}
_CHANGES = ("Suggested", "Corrected")


class ReviewWindow(QWidget):
    def __init__(self, parent: QWidget, host: Host, first_column: str = "", first_status: str = "") -> None:
        super().__init__(parent.window(), Qt.WindowType.Window, windowTitle=f"Review {host.name}")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._host, self._notice, self._about = host, Notice(), label(role="muted", wrap=True)
        self._all = self._shown = pl.DataFrame()
        self._source: object = None
        self.clerk = Clerk(self, host.session, self._notice)
        self._column, self.tabs, self.grid = QComboBox(), QTabBar(expanding=False), Grid()
        self._column.setAccessibleName("Column")
        for status in TABS:
            self.tabs.addTab(status)
        self.grid.setSelectionBehavior(Grid.SelectionBehavior.SelectRows)
        self.grid.horizontalHeader().setStretchLastSection(True)
        self._undo = button("Undo", lambda: self.clerk.undo(self._notice.hide), icon_name="undo")
        self._undo.setShortcut(QKeySequence.StandardKey.Undo)
        self._all_button = button("Approve all", self._approve_all)
        self._on_chosen = [
            button("Correct to…", self._correct_to),
            button("Reject", lambda: self._teach(self._chosen(), approve=False), "danger"),
            button("Approve", lambda: self._teach(self._chosen(), approve=True), "primary"),
        ]
        head = row(label("Review", "title"), self._column, None, self._undo, margin=10, spacing=12)
        tools = row(self._about, self._all_button, *self._on_chosen, margin=10)
        tools.setStretch(0, 1)
        self.setLayout(column(frame(head, "bar"), self.tabs, tools, self.grid, self._notice, spacing=0))
        open_at_size(self, 1040, 600)
        self._follow()
        self._column.setCurrentText(first_column)
        self._fill()
        filled = (status for status in TABS if self._all.height and self._of(status).height)
        self.tabs.setCurrentIndex([*TABS].index(first_status or next(filled, "Suggested")))  # type: ignore[arg-type]
        self._fill()
        for signal in (self._column.activated, self.tabs.currentChanged):
            signal.connect(self._fill)
        for signal in (self.clerk.changed, self.grid.selectionModel().selectionChanged):
            signal.connect(self._enable)
        host.session.changed.connect(self._follow)
        host.document.opened.connect(self.close)

    @property
    def _status(self) -> Status:
        return [*TABS][self.tabs.currentIndex()]

    def _follow(self) -> None:
        host = self._host
        stored = host.session.stored(Wire(host.name, VALUES))
        if host.name not in host.document.plan.nodes:
            self.close()
        elif stored and stored.folder != self._source:
            self._source, self._all, current = stored.folder, stored.frame(), self._column.currentText()
            self._column.clear()
            self._column.addItems(list(host.state.report.found["statuses"]) if host.state.report else [])
            self._column.setCurrentText(current)
            top = self.grid.verticalScrollBar().value()
            self._fill()
            self.grid.verticalScrollBar().setValue(top)
        elif host.state.problem:
            self._notice.say(host.state.problem, "bad")
        self._enable()

    def _of(self, status: Status) -> pl.DataFrame:
        return self._all.filter(column=self._column.currentText(), status=status)

    def _fill(self) -> None:
        if not self._all.width:
            return
        for place, status in enumerate(TABS):
            rows = self._of(status)
            self.tabs.setTabText(place, f"{status}  {rows.height:,}")
            self.tabs.setTabToolTip(
                place, f"{several(rows.height, 'value')} in {several(int(rows['rows'].sum()), 'row')}"
            )
        self._shown = self._of(self._status)
        change = {"Correct to": "proposal", "Confidence": "confidence"} if self._status in _CHANGES else {}
        self.grid.show_frame(self._shown.select(Value="source", **change, Rows="rows", Reason="reason"))
        self._about.setText(TABS[self._status])
        self._enable()

    def _enable(self) -> None:
        idle = not self.clerk.busy and self._host.state.status == "ready"
        for made in self._on_chosen:
            made.setEnabled(idle and self.grid.selectionModel().hasSelection())
        self._all_button.setEnabled(idle and self._shown.height > 0 and self._status != "Correct")
        self._undo.setEnabled(bool(self.clerk.history))

    def _chosen(self) -> pl.DataFrame:
        return self._shown[self.grid.chosen_rows()]

    def _approve_all(self) -> None:
        """All that the grid's filters leave on view."""
        arrangement = self.grid.table.arrangement
        self._teach(self._shown[arrangement.places] if arrangement else self._shown, approve=True)

    def _correct_to(self) -> None:
        chosen = self._chosen()
        start = chosen["proposal"][0] or chosen["source"][0]
        if meant := ask_text(self, "Correct to", "The selected values become this from now on.", start, "Correct"):
            typed = chosen.with_columns(proposal=pl.lit(meant), status=pl.lit("Suggested"), condition=None)
            self._teach(typed.filter(pl.col("source") != ""), approve=True)

    def _teach(self, rows: pl.DataFrame, approve: bool) -> None:
        document = self._host.document
        step = build(document.plan.nodes[self._host.name], document.plan.params)
        assert isinstance(step, Correct)
        words = f"{'Approved' if approve else 'Rejected'} {several(rows.height, 'value')}."
        args = document.folder, step.domains, step.parts, self._column.currentText(), rows, approve
        self.clerk.change(work.teach, *args, done=partial(self._taught, words))

    def _taught(self, words: str, new_files: dict[str, str]) -> None:
        if new_files:
            self._host.change({"domains": {**self._host.settings["domains"], **new_files}})
        homes = [f" The step now uses {name}, which extends the built-in domain." for name in new_files.values()]
        self._notice.say(words + ("".join(homes) or " The next run knows it too."), "good", closable=True)
