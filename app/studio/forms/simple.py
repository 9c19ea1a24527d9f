"""Editors of single values."""

import math
from pathlib import Path
from typing import Any

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QCheckBox, QFileDialog, QLineEdit, QPlainTextEdit, QSlider

from app.studio.forms.editor import ComboBox, Editor
from app.studio.forms.host import Place
from app.studio.forms.spec import Spec
from app.studio.widgets import column, label, literal, row, tool_button
from plans.paths import setting_for
from transforms.context import locate
from transforms.formats.kinds import READ_SUFFIXES, WRITE_SUFFIXES
from transforms.settings import File


class TextEditor(Editor):
    def __init__(self, spec: Spec, place: Place) -> None:
        super().__init__(spec, place)
        self.line = QLineEdit(placeholderText=spec.extra.get("placeholder") or str(spec.default or ""))
        self.line.textEdited.connect(self._typed)
        self.line.returnPressed.connect(lambda: self.host.session.hold(None))
        self.control(self.line)
        spaces = label("a space", "badge")  # which would look like nothing
        self.line.textChanged.connect(lambda text: spaces.setVisible(text == " "))
        self.row = row(self.line, spaces, spacing=4)
        spaces.hide()
        self.setLayout(self.row)

    def present(self, value: Any) -> None:
        self.line.setText("" if value is None else str(value).removesuffix(".0" * isinstance(value, float)))
        self.line.setCursorPosition(0)

    def parsed(self, text: str) -> Any:
        means_something = self.spec.type is str and not self.spec.limit("min_length")
        return text if text or (means_something and (self.spec.default or self.spec.required)) else None

    def _typed(self, text: str) -> None:
        self.host.session.hold(self.host.name)
        self.commit(self.parsed(text), gradual=True)


class NumberEditor(TextEditor):
    """A line of text, so that it can hold a parameter too."""

    def parsed(self, text: str) -> Any:
        try:
            number = self.spec.type(text.replace(",", ".") if self.spec.type is float else text)
            return number if math.isfinite(number) else text
        except (ValueError, OverflowError):
            return text.strip() or None


class ShareEditor(NumberEditor):
    """From 0 to 1."""

    def __init__(self, spec: Spec, place: Place) -> None:
        super().__init__(spec, place)
        self.slider = QSlider(Qt.Orientation.Horizontal)
        low = spec.limit("ge", "gt") or 0
        self.slider.setRange(round(low * 100) + (spec.limit("gt") is not None), 100 - (spec.limit("lt") is not None))
        self.slider.valueChanged.connect(self._slid)
        self.control(self.slider)
        self.row.insertWidget(0, self.slider, 1)
        self.row.setSpacing(8)
        self.line.setFixedWidth(56)
        self.line.setPlaceholderText("auto" if spec.default is None else str(spec.default))
        self.line.textEdited.connect(lambda: self._place_slider(self.value))

    def present(self, value: Any) -> None:
        super().present(value)
        self._place_slider(value)

    def _place_slider(self, value: Any) -> None:
        if isinstance(value, int | float):
            with QSignalBlocker(self.slider):
                self.slider.setValue(round(min(max(value, 0), 1) * 100))

    def _slid(self, hundredths: int) -> None:
        self.line.setText(str(hundredths / 100))
        self.commit(hundredths / 100, gradual=True)


class ScaleEditor(Editor):
    """A whole number between two ends that have names."""

    def __init__(self, spec: Spec, place: Place) -> None:
        super().__init__(spec, place)
        self.slider = QSlider(Qt.Orientation.Horizontal)
        self.slider.setRange(spec.limit("ge"), spec.limit("le"))
        self.slider.valueChanged.connect(self._slid)
        self.control(self.slider)
        self._number = label(role="heading")
        self._number.setFixedWidth(26)
        low, high = (label(words, "help") for words in spec.extra["slider"])
        self.setLayout(row(low, self.slider, high, self._number))

    def present(self, value: Any) -> None:
        self._number.setText(str(value))
        if isinstance(value, int):
            with QSignalBlocker(self.slider):
                self.slider.setValue(min(max(value, self.slider.minimum()), self.slider.maximum()))

    def _slid(self, value: int) -> None:
        self.present(value)
        self.commit(value, gradual=True)


class FileEditor(TextEditor):
    def __init__(self, spec: Spec, place: Place) -> None:
        super().__init__(spec, place)
        self.row.addWidget(tool_button("open", "Browse", self._browse))

    def _browse(self) -> None:
        role, folder = self.spec.mark(File) or File(), self.host.document.folder
        start = str(locate(folder, self.host.filled_in(self.line.text())))
        kinds = "All files (*)"
        if role.kind == "table":
            patterns = " ".join(f"*{suffix}" for suffix in (WRITE_SUFFIXES if role.writes else READ_SUFFIXES))
            kinds = f"Tables ({patterns});;{kinds}"
        if role.writes:
            keeps = QFileDialog.Option.DontConfirmOverwrite if role.reads else QFileDialog.Option(0)
            chosen, _ = QFileDialog.getSaveFileName(self, self.spec.title, start, kinds, options=keeps)
        else:
            chosen, _ = QFileDialog.getOpenFileName(self, self.spec.title, start, kinds)
        if chosen:
            setting = setting_for(Path(chosen), folder)
            self.present(setting)
            self.commit(setting)


class LongTextEditor(Editor):
    def __init__(self, spec: Spec, place: Place) -> None:
        super().__init__(spec, place)
        self.box = QPlainTextEdit(tabChangesFocus=True, placeholderText=spec.extra.get("placeholder", ""))
        self.box.setLineWrapMode(QPlainTextEdit.LineWrapMode.NoWrap)
        self.box.setFixedHeight(self.box.fontMetrics().lineSpacing() * spec.extra.get("lines", 3) + 22)
        self.box.textChanged.connect(lambda: self.commit(self.parsed(self.box.toPlainText()), gradual=True))
        self.control(self.box)
        self.setLayout(row(self.box))

    def present(self, value: Any) -> None:
        with QSignalBlocker(self.box):
            self.box.setPlainText("\n".join(map(str, value)) if isinstance(value, list) else str(value or ""))

    def parsed(self, text: str) -> Any:
        return text or None


class LinesEditor(LongTextEditor):
    def __init__(self, spec: Spec, place: Place) -> None:
        super().__init__(spec, place)
        self.box.setPlaceholderText(self.box.placeholderText() or "One on each line")

    def parsed(self, text: str) -> Any:
        return [line for line in text.split("\n") if line.strip()]


class FlagEditor(Editor):
    def __init__(self, spec: Spec, place: Place) -> None:
        super().__init__(spec, place)
        self.box = QCheckBox(literal(spec.title))
        self.box.clicked.connect(lambda checked: self.commit(checked))
        self.control(self.box)
        self.setLayout(row(self.box))

    def present(self, value: Any) -> None:
        self.box.setChecked(value is True)


class ChoiceEditor(Editor):
    def __init__(self, spec: Spec, place: Place) -> None:
        super().__init__(spec, place)
        self.box = ComboBox()
        self.box.setPlaceholderText("Choose…")
        self._values: list[Any] = []
        self.box.activated.connect(lambda index: self.commit(self._values[index]))
        self.control(self.box)
        self.setLayout(row(self.box))

    def present(self, value: Any) -> None:
        spec = self.spec
        choices = [(choice, spec.label(choice)) for choice in spec.choices] or [(True, "Yes"), (False, "No")]
        if not spec.required and spec.default is None:
            choices.insert(0, (None, spec.extra.get("placeholder", "Automatic")))
        if value is not None and value not in (choice for choice, _ in choices):
            choices.append((value, str(value)))  # a parameter, or a mistake that the step's problem names
        self._values = [choice for choice, _ in choices]
        self.box.clear()
        self.box.addItems([words for _, words in choices])
        self.box.setCurrentIndex(self._values.index(value) if value in self._values else -1)


class ChoicesEditor(Editor):
    def __init__(self, spec: Spec, place: Place) -> None:
        super().__init__(spec, place)
        self.boxes = {choice: QCheckBox(literal(spec.key.label(choice))) for choice in spec.key.choices}
        for box in self.boxes.values():
            box.clicked.connect(lambda: self.commit([choice for choice, box in self.boxes.items() if box.isChecked()]))
        self.setLayout(column(*self.boxes.values(), spacing=4))

    def present(self, value: Any) -> None:
        for choice, box in self.boxes.items():
            box.setChecked(choice in (value if isinstance(value, list) else [value]))
