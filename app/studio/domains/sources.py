"""Asks where values should come from."""

from pathlib import Path

from PySide6.QtWidgets import QComboBox, QDialog, QFileDialog, QFormLayout, QWidget

from app.studio.domains import work
from app.studio.domains.files import Clerk
from app.studio.session import Session
from app.studio.widgets import Notice, button, column, label, row
from plans.model import Wire
from transforms.formats.kinds import READ_SUFFIXES


class SourceDialog(QDialog):
    """Once accepted, it has a `source` and its `columns`: that of the values, then perhaps that of their synonyms."""

    def __init__(self, parent: QWidget, session: Session, action: str, about: str, synonyms: bool) -> None:
        super().__init__(parent)
        self.setWindowTitle(action)
        self.setMinimumWidth(480)
        self._folder, notice = session.document.folder, Notice()
        self._clerk = Clerk(self, session, notice)
        self._from, self._column, self._synonyms = QComboBox(), QComboBox(), QComboBox()
        for box, name in ((self._from, "From"), (self._column, "Column"), (self._synonyms, "Synonyms")):
            box.setAccessibleName(name)
        self._from.setPlaceholderText("A step, or a file")
        self._sources: list[work.Source] = []
        for name in session.document.plan.nodes:
            for place, port in enumerate(session.state(name).ports):
                if stored := session.stored(Wire(name, port)):
                    self._add(f"The step {Wire(name, port if place else '')}", stored)
        self._from.currentIndexChanged.connect(self._look)
        self._accept = button(action, self.accept, "primary")
        source, fields = row(self._from, button("Choose a file…", self._browse)), QFormLayout()
        source.setStretch(0, 1)
        fields.addRow("From", source)
        fields.addRow("Column", self._column)
        fields.addRow("Synonyms", self._synonyms)
        fields.setRowVisible(self._synonyms, synonyms)
        heading = column(label(f"{action} values", "title"), label(about, "muted", wrap=True), spacing=4)
        buttons = row(None, button("Cancel", self.reject), self._accept)
        self.setLayout(column(heading, fields, notice, None, buttons, margin=20, spacing=14))
        self._accept.setEnabled(False)
        self._from.setCurrentIndex(0 if self._sources else -1)

    @property
    def source(self) -> work.Source:
        return self._sources[self._from.currentIndex()]

    @property
    def columns(self) -> list[str]:
        return [self._column.currentText(), *([self._synonyms.currentText()] if self._synonyms.currentIndex() else [])]

    def _add(self, title: str, source: work.Source) -> None:
        self._sources.append(source)
        self._from.addItem(title)

    def _browse(self) -> None:
        kinds = f"Tables ({' '.join(f'*{suffix}' for suffix in READ_SUFFIXES)});;All files (*)"
        chosen, _ = QFileDialog.getOpenFileName(self, "Choose a file", str(self._folder), kinds)
        if chosen:
            self._add(Path(chosen).name, Path(chosen))
            self._from.setCurrentIndex(len(self._sources) - 1)

    def _look(self) -> None:
        def offer(names: list[str]) -> None:
            if source is self.source:
                self._offer(names)

        source = self.source
        self._offer([] if isinstance(source, Path) else source.columns)
        if isinstance(source, Path):
            self._clerk.ask(work.columns, source, done=offer)

    def _offer(self, names: list[str]) -> None:
        for box, entries in ((self._column, names), (self._synonyms, ["None", *names])):
            box.clear()
            box.addItems(entries)
        self._accept.setEnabled(bool(names))
