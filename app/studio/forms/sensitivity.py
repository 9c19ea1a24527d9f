"""The sensitivity slider, with examples from the user's data of what each position merges."""

from typing import Any

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QSlider

from app.studio.forms.editor import Editor
from app.studio.forms.host import Place
from app.studio.forms.spec import Spec
from app.studio.question import Question
from app.studio.widgets import clear, column, frame, label, row
from plans.preview.examples import CodeExamples, code_examples
from qkb.base import DEFINITION_NAMES
from qkb.definition import DEFAULT_SENSITIVITY, LOOSEST, STRICTEST

_NOTCH = 5


class SensitivityEditor(Editor):
    def __init__(self, spec: Spec, place: Place) -> None:
        super().__init__(spec, place)
        self.slider = QSlider(Qt.Orientation.Horizontal)
        self.slider.setPageStep(1)
        self.slider.setRange(LOOSEST // _NOTCH, STRICTEST // _NOTCH)
        self.slider.valueChanged.connect(self._slid)
        self.control(self.slider)
        self._number, self._ignores = label(role="heading"), label(role="help", wrap=True)
        self._examples = column(margin=10, spacing=2)
        self.examples = frame(self._examples, "card")
        self._question = Question(self.host.session, self, self._show)
        track = row(label("Loose", "help"), self.slider, label("Strict", "help"), self._number)
        self.setLayout(column(track, self._ignores, self.examples, spacing=6))
        self._show(None)

    def present(self, value: Any) -> None:
        self._number.setText("Auto" if value is None else str(value))
        with QSignalBlocker(self.slider):
            self.slider.setValue(self._sensitivity() // _NOTCH)
        self.refresh()

    def refresh(self) -> None:
        around, host = self.place.neighbours(), self.host
        name, definition = around.get("column"), around.get("definition")
        if name and definition in DEFINITION_NAMES and (wires := host.session.inputs(host.name)):
            self._question.ask(code_examples, wires, host.filled_in(str(name)), definition, self._sensitivity())
        else:
            self._question.drop()
            self._show(None)

    def _sensitivity(self) -> int:
        given = self.value if isinstance(self.value, int) else self.spec.default or DEFAULT_SENSITIVITY
        return min(max(given, LOOSEST), STRICTEST)

    def _slid(self, notch: int) -> None:
        self._number.setText(str(notch * _NOTCH))
        self.commit(notch * _NOTCH, gradual=True)
        self.refresh()

    def _show(self, found: CodeExamples | None) -> None:
        clear(self._examples)
        self._ignores.setVisible(bool(found and found.ignores))
        self.examples.setVisible(bool(found and found.groups))
        if not found:
            return
        also = "Ignores" if self._sensitivity() == STRICTEST else "Also ignores"
        self._ignores.setText(f"{also} {found.ignores.rstrip('.')}.")
        self._examples.addWidget(label(f"In your data: {found.values:,} values, {found.codes:,} codes", "section"))
        for code, values in found.groups:
            self._examples.addSpacing(5)
            self._examples.addWidget(label(code[:60], "good", wrap=True))
            self._examples.addWidget(
                label("  ·  ".join(value[:60].replace(" ", "\xa0", 3) for value in values), wrap=True)
            )
