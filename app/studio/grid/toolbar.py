"""The strip above the grid: which table is on view, how large it is, and the ways to look at it."""

from collections.abc import Mapping, Sequence

from PySide6.QtCore import QSignalBlocker, Signal
from PySide6.QtWidgets import QCheckBox, QFrame, QLineEdit, QProgressBar, QSizePolicy, QTabBar

from app.studio.forms.spec import in_words
from app.studio.grid.view import Grid
from app.studio.icons import icon
from app.studio.widgets import Act, button, clear, label, literal, row, styled, tip, tool_button
from plans.preview.suggestions import cluster_column
from plans.preview.views import Condition
from transforms.step import OUT

_SIDES = {"before": "Before", "both": "Both", "after": "After"}


class Tabs(QTabBar):
    """A choice among a few keys. Hidden while there is nothing to choose."""

    chosen = Signal(object)

    def __init__(self, name: str) -> None:
        super().__init__(expanding=False, drawBase=False)
        self.setAccessibleName(name)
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
    def __init__(self, grid: Grid, export: Act) -> None:
        super().__init__()
        self._grid = grid
        self._narrowed_by: tuple[Condition, ...] = ()
        self.ports, self.sides = Tabs("Table on view"), Tabs("Before and after")
        self.sides.chosen.connect(grid.show_side)
        self.progress = QProgressBar()
        self.progress.setAccessibleName("Progress")
        self.progress.setFixedWidth(70)
        self.status = label(role="muted")
        self.status.setMinimumWidth(20)
        self._chips = row(spacing=4)
        self.changed = QCheckBox("Changed rows")
        self.changed.clicked.connect(lambda on: grid.look(changed_only=on))
        self.clusters = QCheckBox("Clusters together")
        self.clusters.clicked.connect(lambda on: grid.look(together=cluster_column(grid.table.sheet.columns) * on))
        self.search = QLineEdit(placeholderText="Find", clearButtonEnabled=True)
        self.search.setAccessibleName("Find in the data")
        self.search.addAction(icon("search"), QLineEdit.ActionPosition.LeadingPosition)
        self.search.setFixedWidth(150)
        self.search.textChanged.connect(lambda text: grid.look(find=text))
        self.search.returnPressed.connect(grid.setFocus)
        self.exporter = tool_button("export", "Export these rows", export)
        left = row(self.ports, self.progress, self.status, self._chips)
        line = row(left, None, self.clusters, self.changed, self.sides, self.search, self.exporter, spacing=10)
        line.setContentsMargins(10, 0, 8, 1)
        self.setLayout(line)
        self.setFixedHeight(38)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)  # never widens the window
        styled(self, "bar")

    def follow(self, status: str, ports: Sequence[str], port: str, rows: Mapping[str, int]) -> None:
        view, sheet = self._grid.view, self._grid.table.sheet
        self.status.setText(status)
        titles = {each: "Rows" if each == OUT else in_words(each) for each in ports}
        self.ports.offer(
            {each: f"{titles[each]}  {rows[each]:,}" if each in rows else titles[each] for each in ports}, port
        )
        self.sides.offer(_SIDES if sheet.changes else {}, self._grid.table.side)
        self.changed.setVisible(bool(sheet.changes))
        self.changed.setChecked(view.changed_only)
        self.clusters.setVisible(bool(cluster_column(sheet.columns)))
        self.clusters.setChecked(bool(view.together))
        self.search.setEnabled(bool(sheet.columns))
        if self.search.text() != view.find:
            with QSignalBlocker(self.search):
                self.search.setText(view.find)
        if view.conditions != self._narrowed_by:
            self._narrowed_by = view.conditions
            clear(self._chips)
            if view.conditions:
                words = "; ".join(map(str, view.conditions))
                short = words if len(words) < 34 else f"{len(view.conditions)} filter{'s' * (len(view.conditions) > 1)}"
                chip = button(short, lambda: self._grid.look(conditions=()), "chip", "close")
                chip.setToolTip(tip(f"{words}\nOnly this view is filtered. Click to show all rows."))
                self._chips.addWidget(chip)

    def show_progress(self, working: bool, share: float | None) -> None:
        self.progress.setVisible(working)
        self.progress.setMaximum(0 if working and share is None else 100)
        self.progress.setValue(round(100 * (share or 0)))
