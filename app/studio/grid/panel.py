"""The selected step's data: its first rows at once, then all of them."""

from PySide6.QtWidgets import QFrame

from app.studio.document import Document
from app.studio.grid.model import Sheet
from app.studio.grid.toolbar import Toolbar
from app.studio.grid.view import Grid
from app.studio.session import Question, Session, StepState
from app.studio.widgets import column
from plans.model import Wire
from plans.preview.cache import Stored
from plans.preview.summaries import summaries


class DataPanel(QFrame):
    def __init__(self, document: Document, session: Session) -> None:
        super().__init__(accessibleName="Data")
        self._document, self._session = document, session
        self._stored: Stored | None = None
        self.toolbar, self.grid = Toolbar(), Grid(detailed=True)
        self.setLayout(column(self.toolbar, self.grid, spacing=0))
        self._summing = Question(session, self, self._summed)
        for signal in (document.selection_changed, session.changed):
            signal.connect(self._follow)
        self._follow()

    def find(self) -> None:
        self.toolbar.search.setFocus()

    def export(self) -> None:
        pass

    def _summed(self, found):
        self.grid.table.summaries = found or {}
        self.grid.header.viewport().update()

    def _follow(self) -> None:
        name = self._document.current
        state = self._session.state(name) if name else StepState()
        ports = state.preview.ports if state.preview else {}
        stored = ports.get(self._document.port) or next(iter(ports.values()), None)
        self.toolbar.show_progress(state.status == "working", state.share)
        if stored != self._stored:
            self._stored = stored
            before = stored.before.frame() if stored and stored.before and stored.changes else None
            self.grid.show_sheet(
                Sheet(stored.frame(), before, stored.changes, stored.new_columns) if stored else Sheet()
            )
        if name:
            self._summing.ask(summaries, [Wire(name, self._document.port)], quick=False)
