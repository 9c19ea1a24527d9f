"""A rule's allowed values: those that its column holds, to tick and untick, and a line to add others."""

from typing import Any

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QHeaderView, QLineEdit, QTreeWidget, QTreeWidgetItem

from app.studio import theme
from app.studio.forms.editor import Editor
from app.studio.forms.host import Place
from app.studio.forms.spec import Spec
from app.studio.profile.work import seen_values
from app.studio.question import Question
from app.studio.widgets import column, styled
from transforms.profiling.wording import shown

_VALUE = Qt.ItemDataRole.UserRole
_MOST_LINES = 10


class Custom(Editor):
    def __init__(self, spec: Spec, place: Place) -> None:
        super().__init__(spec, place)
        self._counts: dict[str, int] = {}
        self._listed: dict[str, None] = {}  # an unticked value stays on view
        self._question = Question(self.host.session, self, self._counted)
        self.list = styled(QTreeWidget(columnCount=2), "field")
        self.list.setRootIsDecorated(False)
        self.list.setUniformRowHeights(True)
        self.list.setHeaderHidden(True)
        self.list.header().setStretchLastSection(False)
        self.list.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self.list.setColumnWidth(1, 76)
        self.list.itemChanged.connect(self._ticked)
        self.control(self.list)
        self._line = QLineEdit(placeholderText="Add a value, and press Enter")
        self._line.setAccessibleName("Add a value")
        self._line.editingFinished.connect(self._add)
        self.setLayout(column(self.list, self._line, spacing=4))

    @property
    def _allowed(self) -> list[str]:
        return [str(value) for value in self.value] if isinstance(self.value, list) else []

    def present(self, value: Any) -> None:
        allowed = set(self._allowed)
        self._listed |= dict.fromkeys(self._allowed)
        with QSignalBlocker(self.list):
            self.list.clear()
            for text in self._counts | self._listed:
                item = QTreeWidgetItem(
                    self.list, [shown(text), f"{self._counts[text]:,}" if text in self._counts else ""]
                )
                item.setData(0, _VALUE, text)
                item.setCheckState(0, Qt.CheckState.Checked if text in allowed else Qt.CheckState.Unchecked)
                item.setTextAlignment(1, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
                item.setForeground(1, theme.colors().muted)
        lines = min(self.list.topLevelItemCount(), _MOST_LINES)
        self.list.setFixedHeight(lines * (self.fontMetrics().height() + 9) + 8 if lines else 0)

    def refresh(self) -> None:
        named = self.place.neighbours().get("column") or []
        columns, wires = named if isinstance(named, list) else [named], self.host.session.inputs(self.host.name)
        if columns and wires:
            self._question.ask(seen_values, wires[:1], self.host.filled_in(str(columns[0])), quick=False)

    def _counted(self, counts: dict[str, int] | None) -> None:
        if (counts or {}) != self._counts:
            self._counts = counts or {}
            self.present(self.value)

    def _ticked(self, item: QTreeWidgetItem) -> None:
        text = item.data(0, _VALUE)
        others = [value for value in self._allowed if value != text]
        self.commit([*others, text] if item.checkState(0) == Qt.CheckState.Checked else others)

    def _add(self) -> None:
        text = self._line.text().strip()
        self._line.clear()
        if text and text not in self._allowed:
            self.commit([*self._allowed, text])
            self.present(self.value)
            self.list.scrollToItem(self.list.findItems(shown(text), Qt.MatchFlag.MatchExactly)[0])
