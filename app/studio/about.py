"""The Help menu's two pages."""

from collections.abc import Mapping
from importlib.metadata import version

from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QDialog, QGridLayout, QLayout, QWidget

from app.studio.widgets import button, column, label, row, tell
from plans.home import home

_GESTURES = {
    "Search for a step": "Just type, or double-click",
    "Pick the next step": "Drop a wire on empty space",
    "Insert a step": "Drop it on a wire",
    "See an output's rows": "Click its port or wire",
    "Select several": "Drag a box, or Shift+click",
    "Pan": "Scroll, or Space+drag",
    "Zoom": "Ctrl+scroll",
    "Go from step to step": "Arrows",
    "Move the selection": "Ctrl+arrows",
    "Edit the settings": "Enter",
}


def show_keys(parent: QWidget, actions: Mapping[str, QAction]) -> None:
    native = QKeySequence.SequenceFormat.NativeText
    keys = [(name, action.shortcut().toString(native)) for name, action in actions.items() if action.shortcuts()]
    half = -(-len(keys) // 2)
    lists = _listed("On the canvas", [*_GESTURES.items()]), _listed("Keys", keys[:half]), _listed(" ", keys[half:])
    dialog = QDialog(parent)
    dialog.setWindowTitle("Keys and gestures")
    dialog.setLayout(column(row(*lists, spacing=36), row(None, button("Close", dialog.accept)), margin=22))
    dialog.exec()
    dialog.deleteLater()


def show_about(parent: QWidget) -> None:
    detail = (
        "Cleans and matches data, on your own machine.\n\n"
        "Free under the MIT licence. The window is made with Qt for Python, under the LGPL 3.\n\n"
        f"Jobs, history and previews are kept in {home()}"
    )
    tell(parent, f"Onefold {version('onefold')}", detail)


def _listed(heading: str, pairs: list[tuple[str, str]]) -> QLayout:
    grid = QGridLayout()
    grid.setHorizontalSpacing(18)
    grid.setVerticalSpacing(6)
    for place, (what, how) in enumerate(pairs):
        grid.addWidget(label(what), place, 0)
        grid.addWidget(label(how, "muted"), place, 1)
    return column(label(heading, "title"), grid, None)
