"""Where a plan is worked on: the palette and the canvas over the data, and the form beside them."""

from PySide6.QtCore import QByteArray, Qt
from PySide6.QtWidgets import QSplitter, QWidget

from app.studio.canvas.view import Canvas
from app.studio.document import Document
from app.studio.forms.panel import FormPanel
from app.studio.grid.panel import DataPanel
from app.studio.palette import Palette
from app.studio.preferences import preferences
from app.studio.session import Session
from app.studio.widgets import column, frame


class Workbench(QSplitter):
    def __init__(self, document: Document, session: Session, *notices: QWidget) -> None:
        super().__init__()
        self.steps, self.canvas = Palette(), Canvas(document, session)
        self.form, self.data = FormPanel(document, session), DataPanel(document, session)
        self.panes = {"steps": self.steps, "canvas": self.canvas, "settings": self.form, "data": self.data}
        self.canvas.setMinimumSize(280, 140)
        # Under the canvas, so that nothing moves when one of them comes or goes.
        middle = column(self.canvas, *notices, spacing=0)
        middle.setStretchFactor(self.canvas, 1)
        top = _split(QSplitter(), self.steps, frame(middle, "workplace"))
        left = _split(QSplitter(Qt.Orientation.Vertical), top, self.data)
        _split(self, left, self.form)
        for splitter, stretching in ((top, (1,)), (left, (0, 1)), (self, (0,))):
            for place in stretching:
                splitter.setStretchFactor(place, 1)
        self._splitters = {"palette": top, "data": left, "form": self}
        self.reset_layout()
        for name, splitter in self._splitters.items():
            if isinstance(state := preferences().value(f"splitters/{name}"), QByteArray):
                splitter.restoreState(state)
        self.steps.steps.chosen.connect(self.canvas.add_next)
        self.steps.steps.carried.connect(self.canvas.carry)
        self.steps.steps.dropped.connect(self.canvas.let_go)
        self.canvas.settings_wanted.connect(self.form.setFocus)
        self.setFocusProxy(self.canvas)

    def focus_next_pane(self) -> None:
        panes, focus = list(self.panes.values()), self.focusWidget()
        place = next((place for place, pane in enumerate(panes) if focus and pane.isAncestorOf(focus)), 0)
        panes[(place + 1) % len(panes)].setFocus(Qt.FocusReason.TabFocusReason)

    def reset_layout(self) -> None:
        for splitter, sizes in zip(self._splitters.values(), ([180, 810], [290, 370], [990, 376]), strict=True):
            splitter.setSizes(sizes)

    def remember_layout(self) -> None:
        for name, splitter in self._splitters.items():
            preferences().setValue(f"splitters/{name}", splitter.saveState())


def _split(splitter: QSplitter, *parts: QWidget) -> QSplitter:
    splitter.setChildrenCollapsible(False)
    splitter.setHandleWidth(1)
    for part in parts:
        splitter.addWidget(part)
    return splitter
