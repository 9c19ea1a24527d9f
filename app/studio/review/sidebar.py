"""The lists that a review goes through, and the search for any row."""

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QDialog, QLineEdit, QWidget

from app.studio.grid.toolbar import Tabs
from app.studio.icons import icon
from app.studio.review.entries import Entries
from app.studio.review.link import Link
from app.studio.widgets import button, column, label, row
from plans.review.cases import Listing

CLUSTERS, NEAR_MISSES, DECISIONS, FOUND = "clusters", "near_misses", "decisions", "found"
_TITLES = {CLUSTERS: "Clusters", NEAR_MISSES: "Near misses", DECISIONS: "Decisions"}
_EMPTY = {
    CLUSTERS: "No rows match each other.",
    NEAR_MISSES: "No rows fall just short of matching.",
    DECISIONS: "Nothing has been decided yet.",
    FOUND: "No row holds those words.",
}
_TYPING_MILLISECONDS = 200


class Search(QLineEdit):
    paused = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Find a row")
        self.setPlaceholderText("Find a row by its key or values")
        self.setClearButtonEnabled(True)
        self.addAction(icon("search"), QLineEdit.ActionPosition.LeadingPosition)
        self.typing = QTimer(self, singleShot=True, interval=_TYPING_MILLISECONDS)
        self.typing.timeout.connect(self.paused)
        self.textChanged.connect(lambda: self.typing.start())


class Sidebar(QWidget):
    chosen = Signal()  # another entry, or none
    moved = Signal()  # by the reviewer

    def __init__(self, link: Link) -> None:
        super().__init__()
        self._link, self.tab = link, CLUSTERS
        self._listings: dict[str, Listing] = {}
        self._places: dict[str, int] = {}
        self._tabs, self.search, self.entries = Tabs("What to review"), Search(), Entries("To review")
        self._count = label(role="help", wrap=True)
        self._count.setIndent(4)
        self._tabs.offer(_TITLES, self.tab)
        self._tabs.setUsesScrollButtons(False)
        self.foot = row(self._count)
        self.foot.setStretch(0, 1)
        self.setLayout(column(self._tabs, self.search, self.entries, self.foot, margin=8))
        self.setFixedWidth(290)
        self._tabs.chosen.connect(self.turn_to)
        self.search.paused.connect(lambda: self.turn_to(self.tab, self.search.text().strip()))
        self.entries.chosen.connect(self._chosen)

    @property
    def on_view(self) -> str:
        return FOUND if self.search.text().strip() else self.tab

    @property
    def loading(self) -> bool:
        return self._link.waits_for("list") or self.search.typing.isActive()

    @property
    def why_empty(self) -> str:
        return _EMPTY[self.on_view]

    def start(self, clusters: Listing) -> None:
        self._listings, self._places = {CLUSTERS: clusters}, {}
        self.turn_to(self.tab)

    def turn_to(self, tab: str, sought: str = "") -> None:
        self.tab = tab
        self.moved.emit()
        self._tabs.offer(_TITLES, tab)
        if not sought:
            self.search.clear()
            self.search.typing.stop()
        self._link.drop("list")
        self._places.pop(FOUND, None)
        if not sought and tab in self._listings:
            self._show(self._listings[tab])
        elif self._link.ready:
            self.entries.show_listing(Listing())
            self._count.setText("Looking…")
            self._link.ask("list", self.on_view, *filter(None, [sought]), done=self._show)
            self.chosen.emit()

    def go_to(self, place: int) -> None:
        """Without a signal."""
        self._places[self.on_view] = place
        self.entries.go_to(place)

    def decided(self) -> None:
        if self.on_view == DECISIONS:
            self._link.ask("list", DECISIONS, done=self._show)

    def recount(self) -> None:
        listing = self.entries.listing
        shown, done = len(listing.entries), sum(entry.done for entry in listing.entries)
        words = f"The first {shown:,} of {listing.total:,}" if shown < listing.total else f"{shown:,} in all"
        self._count.setText(f"{words}{f' · {done:,} done' * bool(done)}" * bool(shown))
        self.entries.viewport().update()

    def _show(self, listing: Listing) -> None:
        if self.on_view in (CLUSTERS, NEAR_MISSES):  # these keep their order, and their ticks
            self._listings[self.on_view] = listing
        self.entries.show_listing(listing)
        self.go_to(min(self._places.get(self.on_view, 0), max(len(listing.entries) - 1, 0)))
        self.recount()
        self.chosen.emit()

    def _chosen(self) -> None:
        self._places[self.on_view] = self.entries.place
        self.moved.emit()
        self.chosen.emit()


class Finder(QDialog):
    """Asks for any row."""

    def __init__(self, parent: QWidget, link: Link, headline: str) -> None:
        super().__init__(parent)
        self.setWindowTitle("Onefold")
        self._link, self.search, self.entries = link, Search(), Entries("Rows found")
        self._accept = button("Show side by side", self.accept, "primary")
        self._says = label(role="help")
        about = label("Its cluster is shown below this one, so that you can compare or merge them.", "muted", wrap=True)
        heading = column(label(headline, "title"), about, spacing=4)
        buttons = row(self._says, None, button("Cancel", self.reject), self._accept)
        self.setLayout(column(heading, self.search, self.entries, buttons, margin=20, spacing=12))
        self.resize(560, 460)
        self._accept.setDefault(True)
        self._accept.setEnabled(False)
        self.search.textChanged.connect(lambda: self._accept.setEnabled(False))
        self.search.paused.connect(self._look)
        self.entries.doubleClicked.connect(self.accept)
        self.finished.connect(lambda: link.drop("finding"))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Up, Qt.Key.Key_Down):  # which the search field has no use for
            self.entries.keyPressEvent(event)
        else:
            super().keyPressEvent(event)

    def _look(self) -> None:
        self._says.setText("Looking…")
        self._link.ask("finding", FOUND, self.search.text().strip(), done=self._show)

    def _show(self, listing: Listing) -> None:
        self.entries.show_listing(listing)
        self.entries.go_to(0)
        self._says.setText(f"{listing.total:,} found" if listing.entries else _EMPTY[FOUND])
        self._accept.setEnabled(bool(listing.entries))
