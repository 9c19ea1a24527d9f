"""Where a plan is worked on: the palette and the canvas over the data, and the form beside them."""

from PySide6.QtCore import QByteArray, Qt, Signal
from PySide6.QtWidgets import QSplitter, QStackedWidget, QWidget

from app.studio.canvas.view import Canvas
from app.studio.document import Document
from app.studio.forms.panel import FormPanel
from app.studio.grid.panel import DataPanel
from app.studio.overview import Overview
from app.studio.palette import Palette
from app.studio.preferences import preferences
from app.studio.session import Session
from app.studio.widgets import column, frame

_SIZES = {"palette": [180, 810], "data": [300, 360], "form": [990, 376]}


class Workbench(QSplitter):
    changed = Signal()  # which pane is enlarged

    def __init__(self, document: Document, session: Session, *notices: QWidget) -> None:
        super().__init__()
        self.steps, self.canvas = Palette(), Canvas(document, session)
        self.form, self.data = FormPanel(document, session), DataPanel(document, session)
        self.overview, self._side = Overview(session), QStackedWidget()
        self._side.addWidget(self.overview)
        self._side.addWidget(self.form)
        self._side.setFocusProxy(self.overview)
        self.panes = {"steps": self.steps, "canvas": self.canvas, "settings": self._side, "data": self.data}
        self.canvas.setMinimumSize(280, 140)
        # Under the canvas, so that nothing moves when one of them comes or goes.
        middle = column(self.canvas, *notices, spacing=0)
        middle.setStretchFactor(self.canvas, 1)
        top = _split(QSplitter(), self.steps, frame(middle, "workplace"))
        left = _split(QSplitter(Qt.Orientation.Vertical), top, self.data)
        _split(self, left, self._side)
        for splitter, stretching in ((top, (1,)), (left, (0, 1)), (self, (0,))):
            for place in stretching:
                splitter.setStretchFactor(place, 1)
        self._splitters = {"palette": top, "data": left, "form": self}
        self._rows, self._sizes_before = left, list[int]()
        self.reset_layout()
        for name, splitter in self._splitters.items():
            if isinstance(state := preferences().value(f"splitters/{name}"), QByteArray):
                splitter.restoreState(state)
        left.setChildrenCollapsible(True)
        left.splitterMoved.connect(self.changed)
        self.steps.steps.chosen.connect(self.canvas.add_next)
        self.steps.steps.carried.connect(self.canvas.carry)
        self.steps.steps.dropped.connect(self.canvas.let_go)
        self.canvas.settings_wanted.connect(self.form.setFocus)
        document.selection_changed.connect(self._follow_selection)
        self.setFocusProxy(self.canvas)

    def focus_next_pane(self) -> None:
        panes, focus = list(self.panes.values()), self.focusWidget()
        place = next((place for place, pane in enumerate(panes) if focus and pane.isAncestorOf(focus)), 0)
        panes[(place + 1) % len(panes)].setFocus(Qt.FocusReason.TabFocusReason)

    @property
    def enlarged(self) -> str:
        """The pane that has the other's height too, if either has."""
        above, below = self._rows.sizes()
        return "" if bool(above) == bool(below) else "canvas" if above else "data"

    def toggle_enlarged(self, name: str) -> None:
        if not self.enlarged:
            self._sizes_before = self._rows.sizes()
        whole = [1, 0] if name == "canvas" else [0, 1]
        self._rows.setSizes((self._sizes_before or _SIZES["data"]) if self.enlarged == name else whole)
        self.panes[name].setFocus()
        self.changed.emit()

    def reset_layout(self) -> None:
        for name, splitter in self._splitters.items():
            splitter.setSizes(_SIZES[name])
        self.changed.emit()

    def show_canvas(self) -> None:
        if self.enlarged == "data":
            self.toggle_enlarged("data")

    def remember_layout(self) -> None:
        if self.enlarged:  # or the next sitting would start with a pane missing
            self.toggle_enlarged(self.enlarged)
        for name, splitter in self._splitters.items():
            preferences().setValue(f"splitters/{name}", splitter.saveState())

    def _follow_selection(self) -> None:
        page = self.form if self.canvas.document.selection else self.overview
        self._side.setCurrentWidget(page)
        self._side.setFocusProxy(page)


def _split(splitter: QSplitter, *parts: QWidget) -> QSplitter:
    splitter.setChildrenCollapsible(False)
    splitter.setHandleWidth(1)
    for part in parts:
        splitter.addWidget(part)
    return splitter
