"""Browse the word lists, and add or remove words for this project. Each change is saved at once."""

from collections.abc import Callable
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, QSize, Qt, Signal
from PySide6.QtWidgets import QHeaderView, QLineEdit, QListWidget, QListWidgetItem, QTableView, QWidget

from app.studio import theme
from app.studio.document import Document
from app.studio.errands import Errand, Errands, worker
from app.studio.widgets import Notice, button, column, label, named, row, styled
from plans.preview.worker import Failure, Job
from qkb.errors import OnefoldError
from qkb.lists import LISTS
from qkb.word_edits import Listed, add_words, listed_words, remove_words, restore_words
from qkb.words import PROJECT_FOLDER

Index = QModelIndex | QPersistentModelIndex
_RELATIONS = {"nicknames_unrelated": "is not", "look_alikes": "looks like", "given_names": "is", "headings": "means"}
_ORIGINS = {"project": "This project", "removed": "Not used in this project", "shipped": "Onefold"}
_NAME = Qt.ItemDataRole.UserRole


class WordsModel(QAbstractTableModel):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.rows: list[Listed] = []
        self.headings = ["Word", "", "From"]

    def show(self, rows: list[Listed]) -> None:
        self.beginResetModel()
        self.rows = rows
        self.endResetModel()

    def rowCount(self, parent: Index | None = None) -> int:
        return len(self.rows)

    def columnCount(self, parent: Index | None = None) -> int:
        return len(self.headings)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> Any:
        is_heading = role == Qt.ItemDataRole.DisplayRole and orientation == Qt.Orientation.Horizontal
        return self.headings[section] if is_heading else None

    def data(self, index: Index, role: int = 0) -> Any:
        word, stands_for, origin = self.rows[index.row()]
        if role == Qt.ItemDataRole.DisplayRole:
            return (word, stands_for, _ORIGINS[origin])[index.column()]
        if role == Qt.ItemDataRole.ForegroundRole and origin == "removed":
            return theme.colors().faint
        if role == Qt.ItemDataRole.ForegroundRole and index.column() == len(self.headings) - 1:
            return theme.colors().accent if origin == "project" else theme.colors().muted
        return None


class WordLists(QWidget):
    edited = Signal()

    def __init__(self, document: Document, ensure_saved: Callable[[], bool]) -> None:
        super().__init__()
        self._document, self._ensure_saved, self._errands = document, ensure_saved, Errands(self)
        self._errand: Errand | None = None
        self._all: list[Listed] = []
        self.model, self.problem, self.names = WordsModel(self), Notice(), _sidebar()
        self._title, self._about, self._count = label(role="title"), label(role="muted", wrap=True), label(role="help")
        self._word, self._stands_for = named(QLineEdit(), "New word"), named(QLineEdit(), "Stands for")
        self._joiner = label(role="muted")
        self._search = named(QLineEdit(placeholderText="Search this list", clearButtonEnabled=True), "Search")
        self.table = _table(self.model)
        self._remove = button("Remove", lambda: self._change(remove_words, self._chosen()))
        self._restore = button("Use again", lambda: self._change(restore_words, self._chosen()))

        adding = row(self._word, self._joiner, self._stands_for, button("Add", self._add, "primary"))
        foot = row(self._count, None, self._restore, self._remove)
        heading = column(self._title, self._about, spacing=2)
        page = column(heading, adding, self.problem, self._search, self.table, foot, spacing=10)
        self.setLayout(row(self.names, page, margin=16, spacing=16))
        for field in (self._word, self._stands_for):
            field.returnPressed.connect(self._add)
        self._search.textChanged.connect(self._filter)
        self.table.selectionModel().selectionChanged.connect(self._offer)
        self.names.currentRowChanged.connect(self._open)
        document.opened.connect(self._load)
        document.saved.connect(self._load)
        self.names.setCurrentItem(self.names.findItems(LISTS["nicknames"].title, Qt.MatchFlag.MatchExactly)[0])

    @property
    def name(self) -> str:
        return str(self.names.currentItem().data(_NAME))

    def _open(self) -> None:
        about = LISTS[self.name]
        stands_for, _, words = about.example.rpartition(" = ")
        self._joiner.setText(_RELATIONS.get(self.name, "stands for"))
        self.model.headings[1] = self._joiner.text().capitalize()
        self._title.setText(about.title)
        self._about.setText(about.purpose)
        self._word.setPlaceholderText(f"For example: {words}")
        self._stands_for.setPlaceholderText(stands_for)
        for widget in (self._joiner, self._stands_for):
            widget.setVisible(bool(stands_for))
        self.table.setColumnHidden(1, not stands_for)
        self._all = []
        for field in (self._word, self._stands_for, self._search):
            field.clear()
        self._filter()
        self._load()

    def _load(self) -> None:
        self._errands.cancel(self._errand, grace=2)
        job = Job(listed_words, (self._document.folder, self.name))
        self._errand = self._errands.send(worker("quick"), job, self._loaded, self._failed)

    def _loaded(self, rows: list[Listed]) -> None:
        self._all = rows
        self.problem.hide()
        self._filter()

    def _failed(self, failure: Failure) -> None:
        self.problem.say(failure.message, "bad")

    def _filter(self) -> None:
        wanted = self._search.text().strip().casefold()
        self.model.show([each for each in self._all if wanted in f"{each.word}\t{each.stands_for}".casefold()])
        own = sum(each.origin == "project" for each in self._all)
        where = f"{PROJECT_FOLDER}/{self.name}.txt beside the plan"
        self._count.setText(f"{len(self._all):,} words. This project's own ({own:,}) are kept in {where}.")
        self._offer()

    def _chosen(self) -> list[Listed]:
        spans = self.table.selectionModel().selection().toList()
        return [each for span in spans for each in self.model.rows[span.top() : span.bottom() + 1]]

    def _offer(self) -> None:
        origins = {each.origin for each in self._chosen()}
        self._remove.setEnabled(bool(origins - {"removed"}))
        self._restore.setVisible("removed" in origins)

    def _add(self) -> None:
        if self._stands_for.isVisibleTo(self) and self._word.text() and not self._stands_for.text():
            self._stands_for.setFocus()
        elif self._change(add_words, self._word.text(), self._stands_for.text()):
            for field in (self._stands_for, self._search, self._word):
                field.clear()
            self._word.setFocus()

    def _change(self, edit: Callable[..., None], *args: object) -> bool:
        """The words live beside the plan, so a new plan is saved first."""
        if not (self._document.path or self._ensure_saved()):
            return False
        try:
            edit(self._document.folder, self.name, *args)
        except OnefoldError as error:
            self.problem.say(str(error), "bad")
            return False
        self._load()
        self.edited.emit()
        return True


def _sidebar() -> QListWidget:
    names = styled(QListWidget(), "sidebar")
    names.setAccessibleName("Word lists")
    names.setFixedWidth(240)
    group = ""
    for name, about in LISTS.items():
        if about.group != group:
            heading = QListWidgetItem(group := about.group, names)
            heading.setFlags(Qt.ItemFlag.NoItemFlags)
            heading.setFont(theme.font(12, bold=True))
            heading.setTextAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignBottom)
            heading.setSizeHint(QSize(0, 36 if names.count() > 1 else 22))
        item = QListWidgetItem(about.title, names)
        item.setData(_NAME, name)
        item.setSizeHint(QSize(0, 26))
    return names


def _table(model: WordsModel) -> QTableView:
    table = QTableView(showGrid=False)
    table.setAlternatingRowColors(True)
    table.setAccessibleName("Words")
    styled(table, "padded")
    table.setModel(model)
    table.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
    table.setTabKeyNavigation(False)
    table.verticalHeader().hide()
    table.horizontalHeader().setHighlightSections(False)
    table.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
    table.horizontalHeader().setDefaultAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter)
    return table
