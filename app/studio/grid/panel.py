"""The selected step's data: its first rows at once, then all of them."""

from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QFileDialog, QFrame, QMenu, QStackedLayout

from app.studio.document import Document
from app.studio.grid import steps
from app.studio.grid.entries import Spot, add_entries
from app.studio.grid.model import Sheet
from app.studio.grid.suggested import Suggested
from app.studio.grid.toolbar import Toolbar
from app.studio.grid.view import Grid
from app.studio.question import Question
from app.studio.session import Session, StepState
from app.studio.widgets import Notice, button, column, frame, label, row, styled
from plans.model import Wire
from plans.preview.cache import Stored
from plans.preview.suggestions import Suggestion, cluster_column, suggestions
from plans.preview.summaries import Summary, summaries
from plans.preview.views import Arrangement, View, arrange_preview, export
from transforms.profiling.wording import several

# Summaries and suggestions wait for a pause, so that they never compete with the preview of an edit.
_PAUSE_MILLISECONDS = 150
_COLUMN_BLOCK = 25
_WHY_EMPTY = {
    "problem": "No data yet: this step needs attention. Its form says why.",
    "blocked": "No data yet: an earlier step needs attention.",
    "untrusted": "No data yet: this step runs only once you trust the plan.",
    "stopped": "The preview was stopped.",
    "ready": "No rows come out here.",
}


class DataPanel(QFrame):
    def __init__(self, document: Document, session: Session) -> None:
        super().__init__()
        self.setAccessibleName("Data")
        self._document, self._session = document, session
        self._selected, self._wire, self._sheet = "", Wire(), Sheet()
        self._stored: Stored | None = None
        self._arranged = View()  # what the rows on view answer to
        self.grid, self.notice = Grid(detailed=True), Notice()
        self.toolbar = Toolbar(self.grid, self.export)
        self.suggested = Suggested(lambda suggestion: steps.take(suggestion, document, session, self._wire))
        self._why = label(role="muted", wrap=True)
        self._why.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._resume = button("Preview again", session.refresh, icon_name="refresh")
        self._pages = QStackedLayout()
        self._pages.addWidget(self.grid)
        self._pages.addWidget(frame(column(None, self._why, row(None, self._resume, None), None, margin=16), "panel"))
        self.setLayout(column(self.toolbar, self.notice, self._pages, self.suggested, spacing=0))
        self.setFocusProxy(self.grid)
        styled(self, "panel")
        self._arranging = Question(session, self, self._arrange, _PAUSE_MILLISECONDS // 3)
        self._summing = Question(session, self, self._sum_up, _PAUSE_MILLISECONDS)
        self._suggesting = Question(session, self, self._suggest, _PAUSE_MILLISECONDS)
        QShortcut(QKeySequence.StandardKey.Find, self, self._start_finding)
        self.toolbar.ports.chosen.connect(lambda port: document.select(document.selection, port))
        self.grid.horizontalScrollBar().valueChanged.connect(self._ask_for_summaries)
        self.grid.menu_opening.connect(self._extend_menu)
        document.opened.connect(self._forget)
        for signal in (document.selection_changed, session.changed, self.grid.view_changed):
            signal.connect(self._follow)
        self._follow()

    def _start_finding(self) -> None:
        self.toolbar.search.setFocus()
        self.toolbar.search.selectAll()

    def export(self) -> None:
        """The rows on view, in their order."""
        wire = self._wire
        if not (stored := self._session.stored(wire)):
            return
        kinds = "CSV (*.csv);;Excel workbook (*.xlsx);;Parquet (*.parquet);;JSON (*.json)"
        start = self._document.folder / "rows"
        dialog = QFileDialog(self, "Export these rows", str(start), kinds, defaultSuffix="csv")
        dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
        dialog.filterSelected.connect(lambda kind: dialog.setDefaultSuffix(kind.rpartition(".")[2].rstrip(")")))
        chosen = dialog.selectedFiles()[0] if dialog.exec() else ""
        dialog.deleteLater()
        if chosen:
            say = partial(self.notice.say, closable=True)
            caveat = " They stem from only the first rows of their source: run the plan to write all." * stored.partial
            say(f"Exporting to {Path(chosen).name}…")
            self._session.ask(
                export, wire.step, [wire], self.grid.view, stored, Path(chosen), owner=self,
                done=lambda rows: say(f"Exported {several(rows, 'row')} to {Path(chosen).name}.{caveat}", "good"),
                failed=lambda problem: say(f"Nothing was exported. {problem}", "bad"),
            )  # fmt: skip

    def _forget(self) -> None:
        self._wire = Wire()
        self.notice.hide()

    def _follow(self) -> None:
        name = self._document.current or ""
        state = self._session.state(name)
        coming = state.status in ("waiting", "working") and bool(name)
        wire, stored = self._wanted(name, state, coming)
        moved = wire != self._wire and not (coming and name == self._wire.step and not stored)
        if moved:
            self._wire, self._stored = wire, None
            self.grid.view, self.grid.table.summaries = View(), {}
        self._selected = name
        # While an edit is worked out the old rows stay, so that the grid does not flicker.
        if moved or (stored != self._stored and (stored or not coming)):
            self._load(stored)
        self._ask()
        self._describe(state, stored is not None)

    def _wanted(self, name: str, state: StepState, coming: bool) -> tuple[Wire, Stored | None]:
        """A step that is not set up yet shows its input: that is what one needs to see to set it up."""
        being_mended = coming and not state.preview and self._selected == name != self._wire.step
        for wire in self._session.inputs(name)[:1] if state.status == "problem" or being_mended else ():
            if stored := self._session.stored(wire):
                return wire, stored
        port = self._document.port if self._document.port in state.ports else next(iter(state.ports), "")
        return Wire(name, port), state.preview.ports.get(port) if state.preview else None

    def _load(self, stored: Stored | None) -> None:
        fresh = self._stored is None
        self._stored, self._sheet = stored, Sheet()
        if stored:
            before = stored.before.frame() if stored.before and stored.changes else None
            self._sheet = Sheet(stored.frame(), before, stored.changes, stored.new_columns)
        if stored and fresh:
            self.grid.view = replace(self.grid.view, together=cluster_column(stored.new_columns))
        if stored and not stored.changes:
            self.grid.view = replace(self.grid.view, changed_only=False)
        self._arranged = View()
        self.grid.show_sheet(self._sheet)
        if fresh and not self.grid.view.together:
            self.grid.reveal([*self._sheet.changes, *self._sheet.new_columns])
        self.suggested.offer([])

    def _ask(self) -> None:
        wires, view, whole = [self._wire], self.grid.view, self._session.stored(self._wire)
        if view != View() and whole:
            self._arranging.ask(arrange_preview, wires, view, whole, quick=False)
        else:
            self._arranging.drop()
            if view == View() != self._arranged:
                self._arranged = view
                self.grid.show_sheet(self._sheet)
        self._ask_for_summaries()
        if whole and self._selected == self._wire.step:
            self._suggesting.ask(suggestions, wires, steps.seen_to(self._session, self._selected), quick=False)
        else:
            self._suggesting.drop()
            self.suggested.offer([])

    def _ask_for_summaries(self) -> None:
        """Of the columns in sight, and those near them."""
        first = max(self.grid.columnAt(0), 0) // _COLUMN_BLOCK * _COLUMN_BLOCK
        self._summing.ask(summaries, [self._wire], self._sheet.columns[first : first + 2 * _COLUMN_BLOCK], quick=False)

    def _describe(self, state: StepState, has_rows: bool) -> None:
        name, shown = self._selected, self.grid.table.rowCount()
        held = bool(name) and self._session.held == name and state.status == "waiting"
        working = bool(name) and not held and state.status in ("waiting", "working")
        if not name:
            words = "Select a step to see its data."
        elif held:
            words = "Waiting for you to finish typing. Ctrl+Enter shows the result."
        elif working:
            words = f"{state.doing or 'Working'}…"
        else:
            words = _WHY_EMPTY[state.status]
        self._why.setText(words)
        self._resume.setVisible(state.status == "stopped")
        self._pages.setCurrentIndex(0 if self._sheet.columns else 1)
        rows, columns = self._sheet.frame.height, len(self._sheet.columns)
        if state.status == "ready":
            counts = [f"{shown:,} of " * (shown != rows) + several(rows, "row"), several(columns, "column")]
            words = ", ".join(counts[len(state.ports) > 1 and shown == rows :])  # the ports' tabs count the rows
            words += ", from the first rows of a very large source" * bool(self._stored and self._stored.partial)
        elif name != self._wire.step:
            words = f"This is the step's input. {words if working or held else 'It has no result yet.'}"
        elif has_rows:
            words = f"First {rows:,} rows. {words}"
        self.toolbar.follow(
            words if columns else "", state.ports if name == self._wire.step else (), self._wire.port, state.rows
        )
        self.toolbar.show_progress(working or self._arranging.open, state.share)
        self.toolbar.exporter.setEnabled(state.status == "ready")

    def _arrange(self, arrangement: Arrangement | None) -> None:
        if arrangement:
            self._arranged = self.grid.view
            self.grid.show_sheet(self._sheet, arrangement)
        else:
            self.notice.say(
                f"The rows could not be sorted or filtered. {self._arranging.problem}", "bad", closable=True
            )
        self._follow()

    def _sum_up(self, found: dict[str, Summary] | None) -> None:
        self.grid.table.summaries = {**self.grid.table.summaries, **(found or {})}
        self.grid.header.viewport().update()
        self.grid.viewport().update()

    def _suggest(self, found: list[Suggestion] | None) -> None:
        self.suggested.offer(steps.still_open(found or [], self._document.plan, self._selected))

    def _extend_menu(self, menu: QMenu, name: str, place: int | None) -> None:
        if self._session.stored(self._wire):
            spot = Spot(self, self._document, self._session, self._wire, name)
            if place is not None:
                values = {each.name: each[place] for each in self._sheet.frame}
                spot = replace(spot, row=place, values=values, rows=self.grid.chosen_rows())
            add_entries(menu, spot)
            steps.add_steps(menu, spot, self.grid.table.summaries.get(name))
