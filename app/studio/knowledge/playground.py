"""Type two values, and see their parts, their codes and the sensitivity at which they meet."""

from collections.abc import Mapping, Sequence
from functools import partial

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QComboBox, QHeaderView, QLayout, QLineEdit, QTableWidget, QTableWidgetItem, QWidget

from app.studio import theme
from app.studio.document import Document
from app.studio.errands import Errand, Errands, worker
from app.studio.widgets import Notice, button, column, label, named, row, styled, tip
from plans.preview.worker import Failure, Job
from qkb.base import DEFINITION_NAMES
from qkb.content import CONTENT_TITLES
from qkb.definition import DEFAULT_SENSITIVITY
from qkb.playground import Trial, try_out

_EXAMPLES = {
    "Names": ("Dr. Susan K. McVarn", "MACVARN, SUE"),
    "Firms": ("The Fennick Joinery Company, Inc.", "FENNICK JOINERY GROUP"),
    "Addresses": ("12 South Winchester Drive, Apartment 4", "12 S. WINCHESTER DR #4"),
    "Phones": ("+44 (0)20 7946 0958", "020 7946 0958 ext. 12"),
}
_PAUSE_MILLISECONDS = 120
_LONGEST = 500
_EXPLANATION_WIDTH = 240


class Playground(QWidget):
    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document, self._errands = document, Errands(self)
        self._errand: Errand | None = None
        self._pause = QTimer(self, singleShot=True, interval=_PAUSE_MILLISECONDS)
        self._pause.timeout.connect(self._ask)
        self.trial: Trial | None = None  # None while the answer is awaited

        self.fields = [named(QLineEdit(maxLength=_LONGEST), name) for name in ("First value", "Second value")]
        self._country = named(QLineEdit(placeholderText="From the values"), "Country")
        self._country.setMaximumWidth(150)
        self._kind = _choice(
            "Kind of value", {None: "Guess"} | {name: CONTENT_TITLES[name] for name in DEFINITION_NAMES}
        )
        self._order = _choice(
            "Date order", {None: "From the values", "day_first": "Day first", "month_first": "Month first"}
        )
        for field in (*self.fields, self._country):
            field.textChanged.connect(self.refresh)
        for choice in (self._kind, self._order):
            choice.currentIndexChanged.connect(self.refresh)
        self.verdict, self.parts, self.codes = Notice(), _table("Parts"), _table("Match codes")
        self._country_box, self._order_box = _titled(self._country), _titled(self._order)

        examples = (button(name, partial(self.compare, *pair), "link") for name, pair in _EXAMPLES.items())
        values = row(*map(_titled, self.fields), _titled(self._kind), self._country_box, self._order_box, spacing=12)
        values.setStretch(0, 1)
        values.setStretch(1, 1)
        tables = row(_under("Parts", self.parts), _under("Match codes", self.codes), spacing=16)
        tables.setStretch(0, 1)
        tables.setStretch(1, 2)
        page = column(
            values, row(label("Examples", "help"), *examples, None, spacing=4), self.verdict, tables, margin=16
        )
        page.setStretchFactor(tables, 1)
        self.setLayout(page)
        document.opened.connect(self.refresh)
        self._offer_settings()
        self.compare(*_EXAMPLES["Names"])

    def compare(self, first: str, second: str) -> None:
        self._kind.setCurrentIndex(0)
        for field, text in zip(self.fields, (first, second), strict=True):
            field.setText(text)

    def refresh(self) -> None:
        self.trial = None
        self._errands.cancel(self._errand, grace=2)
        self._pause.start()

    def _ask(self) -> None:
        typed = {field.accessibleName(): field.text() for field in self.fields if field.text().strip()}
        if not typed:
            return self._say("Type a name, a firm, an address or any other value. Type two to compare them.")
        country = self._country.text().strip() if self._country_box.isVisibleTo(self) else None
        chosen = self._document.folder, self._kind.currentData(), country, self._order.currentData()
        job = Job(try_out, (list(typed.values()), *chosen))
        self._errand = self._errands.send(
            worker("quick"), job, lambda trial: self._show(trial, list(typed)), self._fail
        )
        return None

    def _fail(self, failure: Failure) -> None:
        self._say("")
        self.verdict.say(failure.message, "bad")

    def _say(self, text: str) -> None:
        self.verdict.say(text)
        self.parts.setRowCount(0)
        self.codes.setRowCount(0)

    def _show(self, trial: Trial, headings: list[str]) -> None:
        self.trial = trial
        self._kind.setItemText(0, f"Guess: {trial.title.lower()}" if not self._kind.currentData() else "Guess")
        self._country.setPlaceholderText(f"{trial.country}, by the values" if trial.country else "From the values")
        self._offer_settings()
        matches = (trial.meets or 0) >= DEFAULT_SENSITIVITY
        self.verdict.say(trial.verdict or "Type a second value to compare.", "good" if matches else "info")
        _fill(self.parts, ["Part", *headings], [[name, *cells] for name, cells in trial.readings.items()])
        lines = [[str(level), *cells, trial.ignores.get(level)] for level, cells in trial.codes.items()]
        _fill(self.codes, ["Sensitivity", *headings, "Also ignores"], lines)
        self.codes.horizontalHeader().setSectionResizeMode(len(headings) + 1, QHeaderView.ResizeMode.Fixed)
        self.codes.setColumnWidth(len(headings) + 1, _EXPLANATION_WIDTH)
        for line, level in enumerate(trial.codes):
            for place in range(self.codes.columnCount()):
                if (item := self.codes.item(line, place)) and level <= (trial.meets or 0):
                    item.setBackground(theme.colors().good_soft)
                if item and level == DEFAULT_SENSITIVITY and not place:
                    item.setText(f"{level} (default)")
                if item and place > len(headings):
                    item.setForeground(theme.colors().muted)

    def _offer_settings(self) -> None:
        """Only those that the kind of value has a use for."""
        kind = self.trial.definition if self.trial else None
        self._country_box.setVisible(kind in ("address", "region", "postcode", "phone"))
        self._order_box.setVisible(kind in ("date", "birth_date"))


def _choice(name: str, choices: Mapping[str | None, str]) -> QComboBox:
    made = named(QComboBox(maxVisibleItems=len(choices)), name)
    made.setMinimumWidth(170)
    for value, words in choices.items():
        made.addItem(words, value)
    return made


def _titled(field: QWidget) -> QWidget:
    box = QWidget()
    box.setLayout(_under(field.accessibleName(), field))
    return box


def _under(title: str, widget: QWidget) -> QLayout:
    return column(label(title, "section"), widget, spacing=4)


def _table(name: str) -> QTableWidget:
    table = styled(QTableWidget(), "padded")
    table.setAccessibleName(name)
    table.setEditTriggers(QTableWidget.EditTrigger.NoEditTriggers)
    table.setTabKeyNavigation(False)
    table.verticalHeader().hide()
    table.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
    table.verticalHeader().setMinimumSectionSize(34)
    table.horizontalHeader().setDefaultAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter)
    return table


def _fill(table: QTableWidget, headings: list[str], lines: Sequence[Sequence[str | None]]) -> None:
    table.setColumnCount(len(headings))
    table.setRowCount(len(lines))
    table.setHorizontalHeaderLabels(headings)
    table.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
    table.horizontalHeader().setSectionResizeMode(0, QHeaderView.ResizeMode.ResizeToContents)
    for line, cells in enumerate(lines):
        for place, text in enumerate(cells):
            table.setItem(line, place, item := QTableWidgetItem(text or ""))
            item.setToolTip(tip(text or ""))
            if not place:
                item.setForeground(theme.colors().muted)
