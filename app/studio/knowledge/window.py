"""The window that holds the playground and the word lists."""

from collections.abc import Callable

from PySide6.QtWidgets import QTabWidget, QWidget

from app.studio.document import Document
from app.studio.knowledge.lists import WordLists
from app.studio.knowledge.playground import Playground
from app.studio.session import Session
from app.studio.widgets import column, open_at_size
from app.studio.window import Window


class KnowledgeWindow(QWidget):
    def __init__(self, parent: QWidget, document: Document, ensure_saved: Callable[[], bool]) -> None:
        super().__init__(parent, windowTitle="Knowledge base")
        self.playground, self.lists = Playground(document), WordLists(document, ensure_saved)
        self.lists.edited.connect(self.playground.refresh)
        self.tabs = QTabWidget()
        self.tabs.addTab(self.playground, "Playground")
        self.tabs.addTab(self.lists, "Word lists")
        self.setLayout(layout := column(self.tabs))
        layout.setContentsMargins(0, 6, 0, 0)
        open_at_size(self, 1060, 680)
        self.playground.fields[0].setFocus()


def open_knowledge(parent: Window, document: Document, session: Session) -> QWidget:
    return KnowledgeWindow(parent, document, parent.files.ensure_saved)
