"""The profile of one step's output."""

from pathlib import Path
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFileDialog, QListWidget, QScrollArea, QSplitter, QWidget

from app.studio.document import Document
from app.studio.grid.entries import Spot
from app.studio.profile import work
from app.studio.profile.pages import ColumnPage, Page, TablePage
from app.studio.profile.rows import RowsPane
from app.studio.question import Question
from app.studio.rules.derive import derive_rule
from app.studio.session import Session
from app.studio.widgets import Notice, button, column, frame, label, open_at_size, row, styled
from plans.model import Wire
from qkb.errors import OnefoldError
from transforms.profiling.figures import Figure
from transforms.profiling.findings import Profile
from transforms.profiling.page import profile_page
from transforms.profiling.wording import several, shown

_HINT = "Click any figure to see the rows behind it."


def open_profile(parent: QWidget, document: Document, session: Session) -> QWidget:
    if not document.current:
        raise OnefoldError("Select the step whose rows you want to look at.")
    return ProfileWindow(parent, session, Wire(document.current, document.port))


def open_column(spot: Spot) -> QWidget:
    return ProfileWindow(spot.parent, spot.session, spot.wire, spot.column)


class ProfileWindow(QWidget):
    def __init__(self, parent: QWidget, session: Session, wire: Wire, first_column: str | None = None) -> None:
        super().__init__(parent.window(), Qt.WindowType.Window, windowTitle=f"Profile of {wire}")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._session, self._wire, self._column = session, wire, first_column
        self._profile: Profile | None = None
        self._figure: Figure | None = None
        self._question = Question(session, self, self._profiled)
        self._size, self._notice = label(role="muted"), Notice()
        self._save = button("Save as a page…", self._save_page, icon_name="export")
        self._derive = button("Derive rule", self._derive_from_figure, "primary")
        self._index = styled(QListWidget(), "sidebar")
        self._index.setAccessibleName("Columns")
        self._index.setMaximumWidth(210)
        self._index.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._index.currentRowChanged.connect(self._turn_to)
        self._pages, self.rows = QScrollArea(widgetResizable=True), RowsPane(session, self._derive)
        above = row(column(self._index, margin=8), self._pages, spacing=0)
        above.setStretch(1, 1)
        split = QSplitter(Qt.Orientation.Vertical, childrenCollapsible=False)
        split.addWidget(frame(above))
        split.addWidget(self.rows)
        split.setSizes([470, 210])
        head = row(label(self.windowTitle(), "title"), self._size, None, self._save, margin=10, spacing=12)
        layout = column(frame(head, "bar"), self._notice, split, spacing=0)
        layout.setStretchFactor(split, 1)
        self.setLayout(layout)
        open_at_size(self, 1160, 720)
        self._pick(None)
        self._save.setEnabled(False)
        session.changed.connect(self._follow)
        session.document.opened.connect(self.close)
        self._follow()

    def _follow(self) -> None:
        session, plan = self._session, self._session.document.plan
        if self._wire.step not in plan.nodes:
            self.close()
        elif session.stored(self._wire):
            # Its own sources would only show that it came from them.
            own = plan.upstream([self._wire.step])
            sources = [Wire(name) for name, node in plan.nodes.items() if node.type in ("read", "paste")]
            wires = [self._wire, *(wire for wire in sources if wire.step not in own and session.stored(wire))]
            self._question.ask(work.profiled, wires, [wire.step for wire in wires], quick=False)
            if self._question.open:
                self._size.setText("Profiling…")
        else:
            self._question.drop()
            coming = session.state(self._wire.step).status in ("waiting", "working")
            self._size.setText("Waiting for the step…" if coming else "The step has no rows to show.")

    def _profiled(self, profile: Profile | None) -> None:
        self._profile, wanted = profile, self._column
        self._save.setEnabled(bool(profile))
        self._index.clear()
        if not profile:
            self._size.clear()
            self._notice.say(self._question.problem, "bad")
            return
        self._size.setText(f"{several(profile.rows, 'row')}, {several(len(profile.columns), 'column')}")
        self._index.addItems(["Overview", *map(shown, profile.columns)])
        self._index.setCurrentRow(list(profile.columns).index(wanted) + 1 if wanted in profile.columns else 0)

    def _turn_to(self, place: int) -> None:
        if not self._profile or place < 0:
            return
        self._column = list(self._profile.columns)[place - 1] if place else None
        page: Page
        if self._column is None:
            page = TablePage(self._profile)
            page.opened.connect(lambda at: self._index.setCurrentRow(at + 1), Qt.ConnectionType.QueuedConnection)
        else:
            page = ColumnPage(self._profile.columns[self._column])
            page.derived.connect(self._derive_rule, Qt.ConnectionType.QueuedConnection)
            page.correcting.connect(self._make_domain, Qt.ConnectionType.QueuedConnection)
        page.picked.connect(self._pick)
        self._pages.setWidget(page)
        self._pick(None)

    def _pick(self, figure: Figure | None) -> None:
        self._figure = figure
        self._derive.setEnabled(bool(figure and figure.rule))
        if not figure:
            return self.rows.reset(_HINT)
        wires = [self._wire, *filter(None, [self._referred(figure)])]
        return self.rows.show_rows(figure.about, work.selected, wires, figure.rows)

    def _referred(self, figure: Figure) -> Wire | None:
        return self._wire if figure.other == self._wire.step else Wire(figure.other) if figure.other else None

    def _derive_from_figure(self) -> None:
        if self._figure and self._figure.rule:
            self._derive_rule(self._figure.rule, self._referred(self._figure))

    def _derive_rule(self, rule: dict[str, Any], referred: Wire | None = None) -> None:
        if step := derive_rule(self, self._session, self._wire, rule, referred):
            self._notice.say(
                f'The rule is in the step "{step}", where you can go on changing it.', "good", closable=True
            )

    def _make_domain(self, name: str) -> None:
        from app.studio.domains.window import correct_against_new_domain

        correct_against_new_domain(self, self._session, self._wire, name)

    def _save_page(self) -> None:
        from qkb.toml import write_whole

        start = self._session.document.folder / f"{self._wire.step} profile.html"
        chosen, _ = QFileDialog.getSaveFileName(self, "Save as a page", str(start), "Web pages (*.html)")
        if chosen and self._profile:
            try:
                write_whole(Path(chosen), profile_page([self._profile]))
                self._notice.say(f"Saved {Path(chosen).name}. It shows values from the data.", "good", closable=True)
            except OnefoldError as error:
                self._notice.say(str(error), "bad", closable=True)
