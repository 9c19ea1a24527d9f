"""The strip above the grid: which table is on view, how large it is, and the ways to look at it."""

from collections.abc import Mapping

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import QFrame, QLineEdit, QProgressBar, QSizePolicy, QTabBar

from app.studio.icons import icon
from app.studio.widgets import label, literal, row, styled


class Tabs(QTabBar):
    """A choice among a few keys. Hidden while there is nothing to choose."""

    chosen = Signal(object)

    def __init__(self, name: str) -> None:
        super().__init__(accessibleName=name, expanding=False, drawBase=False)
        self._titles: Mapping[str, str] = {}
        self.currentChanged.connect(lambda place: self.chosen.emit(list(self._titles)[place]))

    def offer(self, titles: Mapping[str, str], current: str) -> None:
        with QSignalBlocker(self):
            if titles != self._titles:
                self._titles = titles
                while self.count():
                    self.removeTab(0)
                for title in titles.values():
                    self.addTab(literal(title))
            self.setCurrentIndex(list(titles).index(current) if current in titles else 0)
        self.setVisible(len(titles) > 1)


class Toolbar(QFrame):
    def __init__(self) -> None:
        super().__init__()
        self.ports, self.sides = Tabs("Table on view"), Tabs("Before and after")
        self.size_label = label(role="muted")
        self.size_label.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.progress = QProgressBar(accessibleName="Progress")
        self.progress.setFixedWidth(70)
        self.search = QLineEdit(placeholderText="Find", accessibleName="Find in the data", clearButtonEnabled=True)
        self.search.addAction(icon("search"), QLineEdit.ActionPosition.LeadingPosition)
        self.search.setFixedWidth(170)
        self.line = row(self.ports, self.progress, self.size_label, self.sides, self.search)
        self.line.setStretchFactor(self.size_label, 1)
        self.line.setContentsMargins(10, 0, 8, 1)
        for tabs in (self.ports, self.sides):
            self.line.setAlignment(tabs, Qt.AlignmentFlag.AlignVCenter)
        self.setLayout(self.line)
        self.setFixedHeight(38)
        styled(self, "bar")

    def show_progress(self, working: bool, share: float | None) -> None:
        self.progress.setVisible(working)
        self.progress.setMaximum(0 if working and share is None else 100)
        self.progress.setValue(round(100 * (share or 0)))
