"""The editor of a plan's parameters."""

from dataclasses import dataclass
from typing import Any

from PySide6.QtWidgets import QDialog, QDialogButtonBox, QGridLayout, QLineEdit, QWidget

from app.studio.document import Document
from app.studio.widgets import Notice, button, column, label, named, row, scrolling, tool_button
from plans import parameters
from qkb.errors import OnefoldError
from transforms.step import listed

_ABOUT = (
    "A parameter is a value that you can change in one place, or for one run. "
    'Write ${name} in any setting, or params["name"] in code.'
)


@dataclass(eq=False)
class _Line:
    old_name: str
    old_value: Any
    name: QLineEdit
    value: QLineEdit


def edit_parameters(parent: QWidget, document: Document) -> None:
    dialog = ParametersDialog(parent, document)
    dialog.exec()
    dialog.deleteLater()


class ParametersDialog(QDialog):
    def __init__(self, parent: QWidget, document: Document) -> None:
        super().__init__(parent)
        self.setWindowTitle("Parameters")
        self._document, self._notice = document, Notice()
        self._lines: list[_Line] = []
        self._grid = QGridLayout()
        self._grid.setHorizontalSpacing(8)
        self._grid.setVerticalSpacing(6)
        for place, (heading, stretch) in enumerate((("Name", 2), ("Value", 4), ("Used by", 2))):
            self._grid.addWidget(label(heading, "section"), 0, place)
            self._grid.setColumnStretch(place, stretch)
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Ok | QDialogButtonBox.StandardButton.Cancel)
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        lines = scrolling(column(self._grid, row(button("Add a parameter", self._add, "link", "add"), None), None))
        about = column(label("Parameters", "title"), label(_ABOUT, "muted", wrap=True), spacing=4)
        self.setLayout(column(about, lines, self._notice, buttons, margin=20, spacing=14))
        self.resize(660, 380)
        for name, value in document.plan.params.items() or [("", "")]:
            self._add(name, value)
        first = self._lines[0]
        (first.value if first.old_name else first.name).setFocus()

    def accept(self) -> None:
        lines = [line for line in self._lines if line.old_name or line.name.text().strip() or line.value.text()]
        wanted = [
            # A number that was not touched stays a number.
            (line.old_name, line.name.text().strip(), line.old_value if text == str(line.old_value) else text)
            for line in lines
            for text in [line.value.text()]
        ]
        try:
            plan = parameters.replaced(self._document.plan, wanted)
        except OnefoldError as error:
            self._notice.say(str(error), "bad")
            return
        self._document.edit(plan, "Change parameters")
        super().accept()

    def _add(self, name: str = "", value: Any = "") -> None:
        def remove() -> None:
            self._lines.remove(line)
            for part in parts:
                part.hide()

        names = QLineEdit(name, placeholderText="name")
        names.setAccessibleName("Parameter name")
        line = _Line(name, value, names, named(QLineEdit(str(value)), f"Value of {name or 'the parameter'}"))
        users = listed(parameters.users(self._document.plan, name), 2) if name else ""
        parts = (
            line.name,
            line.value,
            label(users or "No step", "muted"),
            tool_button("delete", f"Remove {name}", remove),
        )
        at = self._grid.rowCount()
        for place, part in enumerate(parts):
            self._grid.addWidget(part, at, place)
        self._lines.append(line)
        line.name.setFocus()
