"""The members of some clusters, one under the other, and under each cluster its golden record."""

import re
from collections.abc import Mapping
from difflib import SequenceMatcher
from typing import Any, Literal, NamedTuple

from PySide6.QtCore import QAbstractTableModel, QItemSelectionModel, QModelIndex, QRect, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QFontMetrics, QPainter, QPen, QResizeEvent
from PySide6.QtWidgets import QHeaderView, QStyle, QStyledItemDelegate, QStyleOptionViewItem, QTableView

from app.studio import theme
from app.studio.grid.cells import with_strays_shown
from app.studio.grid.model import Index
from app.studio.widgets import styled, tip
from plans.review.cases import Case, Group, Survivor

_NOWHERE = QModelIndex()
_LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
_FORM = re.compile(r"[\s()]|(?<=\w)-|[.,](?!\d)|(?<!\d)[.,]")
_HEIGHTS = {"heading": 28, "member": 30, "golden": 46}
_PADDING, _DOT, _WIDEST, _LONGEST, _MEASURED_ROWS = 10, 12, 280, 200, 30


class Line(NamedTuple):
    kind: Literal["heading", "member", "golden"]
    group: Group
    row: int = 0  # of a member, in the case's cells; of a heading, the cluster's number


def differences(text: str, other: str) -> list[tuple[int, int]]:
    """The stretches of `text` that `other` lacks. If they have little in common, that is all of it."""
    if text == other or not (text and other):
        return []
    matcher = SequenceMatcher(None, text.lower(), other.lower(), autojunk=False)
    spans = [(start, end) for change, start, end, *_ in matcher.get_opcodes() if change != "equal" and end > start]
    return spans if matcher.ratio() >= 0.6 and len(spans) < 4 else [(0, len(text))]


class Members(QTableView):
    moved = Signal()  # the selection, or the cursor

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Members")
        self.case, self.lines = Case(), list[Line]()
        self._model, self._needed = _Model(self), list[int]()
        self.setModel(self._model)
        self.setItemDelegate(_Cells(self))
        self.setVerticalHeader(_Names(self))
        self.setShowGrid(False)
        self.setCornerButtonEnabled(False)
        self.setTabKeyNavigation(False)
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.setVerticalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.horizontalHeader().setDefaultAlignment(_LEFT)
        self.horizontalHeader().setHighlightSections(False)
        self.horizontalHeader().setSectionsClickable(False)
        self.selectionModel().selectionChanged.connect(lambda: self.moved.emit())
        self.selectionModel().currentChanged.connect(lambda: self.moved.emit())
        styled(self, "flat")

    @property
    def line(self) -> Line | None:
        """Under the cursor."""
        return self.lines[self.currentIndex().row()] if self.currentIndex().isValid() else None

    @property
    def place(self) -> int | None:
        """Of the member under the cursor."""
        return self.case.places[line.row] if (line := self.line) and line.kind == "member" else None

    @property
    def column(self) -> str:
        return self.case.cells.columns[max(self.currentIndex().column(), 0)]

    @property
    def selected(self) -> list[int]:
        """The places of the selected members."""
        blocks = self.selectionModel().selection().toList()
        lines = (self.lines[row] for block in blocks for row in range(block.top(), block.bottom() + 1))
        return [self.case.places[row] for row in sorted({line.row for line in lines if line.kind == "member"})]

    def show_case(self, case: Case, cursor: int | None) -> None:
        """With the cursor on the member at that place."""
        column, across = max(self.currentIndex().column(), 0), self.horizontalScrollBar().value()
        self._size_lines(dict.fromkeys(_HEIGHTS, _HEIGHTS["member"]))  # a reset keeps the rows' heights
        self._model.beginResetModel()
        self.case, self.lines, start = case, [], 0
        for number, group in enumerate(case.groups, 1):
            self.lines += [Line("heading", group, number)] * (len(case.groups) > 1)
            self.lines += [Line("member", group, start + row) for row in range(len(group.places))]
            self.lines += [Line("golden", group)] * has_golden(group)
            start += len(group.places)
        self._model.endResetModel()
        self._size_lines(_HEIGHTS)
        self._needed = [self._width(place) for place in range(case.cells.width)]
        self._fit()
        if self.lines:
            wanted = case.places.index(cursor) if cursor in case.places else 0
            row = next(row for row, line in enumerate(self.lines) if line.kind == "member" and line.row == wanted)
            flag = QItemSelectionModel.SelectionFlag
            cell = self._model.index(row, min(column, case.cells.width - 1))
            self.selectionModel().setCurrentIndex(cell, flag.ClearAndSelect | flag.Rows)
            self.horizontalScrollBar().setValue(across)

    def text(self, line: Line, column: str) -> str:
        if line.kind == "heading":
            return ""
        return line.group.golden[column].text if line.kind == "golden" else str(self.case.cells[line.row, column])

    def name(self, line: Line) -> str:
        if line.kind == "member":
            return self.case.names[self.case.places[line.row]]
        return "Golden" if line.kind == "golden" else f"Cluster {line.row}"

    def source(self, survivor: Survivor) -> str:
        if survivor.giver is None:
            return "typed" if survivor.chosen else "combined"
        name = self.case.names[survivor.giver]
        return f"picked from {name}" if survivor.chosen else f"from {name}" * bool(survivor.text)

    def marked(self, line: Line, column: str) -> str:
        """What a member's value differs from, if it does: the first golden record that has a value."""
        text = self.text(line, column)
        standard = next((found for group in self.case.groups if (found := group.golden[column].text.strip())), "")
        return standard if text.strip() and _bare(text) != _bare(standard) else ""

    def keyboardSearch(self, search: str) -> None:
        """Letters are commands."""

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit()

    def _size_lines(self, heights: Mapping[str, int]) -> None:
        for row, line in enumerate(self.lines):
            if line.kind != "member":
                self.setRowHeight(row, heights[line.kind])

    def _fit(self) -> None:
        spare = max(self.viewport().width() - sum(self._needed), 0)
        for place, width in enumerate(self._needed):
            self.setColumnWidth(place, width + (spare + place) // len(self._needed))

    def _width(self, place: int) -> int:
        name, bold, small = self.case.cells.columns[place], *map(QFontMetrics, (theme.font(13, True), theme.font(11)))
        lines = self.lines[:_MEASURED_ROWS]
        widths = [bold.horizontalAdvance(self.text(line, name)[:60]) for line in lines]
        widths += [small.horizontalAdvance(self.source(group.golden[name])) for group in self.case.groups[:5]]
        return min(max(self.fontMetrics().horizontalAdvance(name), 30, *widths), _WIDEST) + _PADDING + _DOT


def _bare(text: str) -> str:
    """Case, spaces and punctuation are no difference worth a mark, unless they change a number."""
    return _FORM.sub("", text.casefold())


def has_golden(group: Group) -> bool:
    """A row that is alone is its own golden record."""
    return len(group.places) > 1 or any(each.chosen for each in group.golden.values())


class _Model(QAbstractTableModel):
    def __init__(self, view: Members) -> None:
        super().__init__(view)
        self._view = view

    def rowCount(self, parent: Index = _NOWHERE) -> int:
        return len(self._view.lines)

    def columnCount(self, parent: Index = _NOWHERE) -> int:
        return self._view.case.cells.width

    def flags(self, index: Index) -> Qt.ItemFlag:
        is_heading = index.isValid() and self._view.lines[index.row()].kind == "heading"
        return Qt.ItemFlag.NoItemFlags if is_heading else super().flags(index)

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        if role not in (Qt.ItemDataRole.DisplayRole, Qt.ItemDataRole.ToolTipRole):
            return None
        text = self._view.text(self._view.lines[index.row()], self._view.case.cells.columns[index.column()])
        return text if role == Qt.ItemDataRole.DisplayRole else tip(text[:1500]) if len(text) > 30 else None

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        if role != Qt.ItemDataRole.DisplayRole:
            return None
        if orientation == Qt.Orientation.Horizontal:
            return self._view.case.cells.columns[section] if section < self.columnCount() else None
        return self._view.name(self._view.lines[section]) if section < self.rowCount() else None


def _ground(painter: QPainter, box: QRect, line: Line, selected: bool) -> None:
    scheme = theme.colors()
    grounds = {"heading": scheme.window, "member": scheme.surface, "golden": scheme.good_soft}
    painter.fillRect(box, grounds[line.kind])
    if selected:
        painter.fillRect(box, theme.faded(scheme.accent, 0.12))
    painter.fillRect(box.left(), box.bottom(), box.width(), 1, scheme.border)


class _Names(QHeaderView):
    def __init__(self, view: Members) -> None:
        super().__init__(Qt.Orientation.Vertical, view)
        self._view = view
        self.setSectionsClickable(True)
        self.setDefaultSectionSize(_HEIGHTS["member"])
        self.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)

    def sizeHint(self) -> QSize:
        metrics = QFontMetrics(theme.font(12, bold=True))
        names = ["Cluster 88", *map(self._view.name, self._view.lines[:_MEASURED_ROWS])]
        return QSize(min(max(map(metrics.horizontalAdvance, names)), 160) + 2 * _PADDING + 4, 0)

    def paintSection(self, painter: QPainter, box: QRect, section: int) -> None:
        line, scheme = self._view.lines[section], theme.colors()
        _ground(painter, box, line, self.selectionModel().isRowSelected(section))
        painter.setFont(theme.font(12, bold=line.kind != "member"))
        painter.setPen({"heading": scheme.text, "member": scheme.muted, "golden": scheme.good}[line.kind])
        room = box.adjusted(_PADDING + 2, 0, -4, 0)
        name = painter.fontMetrics().elidedText(self._view.name(line), Qt.TextElideMode.ElideMiddle, room.width())
        painter.drawText(room, _LEFT, name)


class _Cells(QStyledItemDelegate):
    def __init__(self, view: Members) -> None:
        super().__init__(view)
        self._view = view

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        view, scheme, box = self._view, theme.colors(), option.rect
        line, column = view.lines[index.row()], view.case.cells.columns[index.column()]
        painter.save()
        _ground(painter, box, line, QStyle.StateFlag.State_Selected in option.state)
        room = box.adjusted(_DOT + 2, 0, -2, 0)
        if line.kind == "golden":
            survivor = line.group.golden[column]
            self._write(painter, room.adjusted(0, 4, 0, -20), survivor.text, bold=True)
            painter.setFont(theme.font(11))
            painter.setPen(scheme.accent if survivor.chosen else scheme.muted)
            painter.drawText(room.adjusted(0, 23, 0, -5), _LEFT, view.source(survivor))
        elif line.kind == "member":
            self._paint_member(painter, box, room, line, column)
        if index == view.currentIndex():
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.setPen(QPen(scheme.accent, 1.5))
            painter.drawRoundedRect(QRectF(box).adjusted(1, 1, -1, -2), 4, 4)
        painter.restore()

    def _paint_member(self, painter: QPainter, box: QRect, room: QRect, line: Line, column: str) -> None:
        view, scheme = self._view, theme.colors()
        text, survivor = view.text(line, column), line.group.golden[column]
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(Qt.PenStyle.NoPen)
        if standard := view.marked(line, column):
            painter.setBrush(scheme.warning_soft)
            painter.drawRoundedRect(QRectF(box).adjusted(3, 3, -1, -4), 4, 4)
        if text and has_golden(line.group) and survivor.giver == view.case.places[line.row]:
            painter.setBrush(scheme.good)
            painter.drawEllipse(QRectF(box.left() + 6, box.center().y() - 1.5, 4, 4))
        self._write(painter, room, text, standard)

    def _write(self, painter: QPainter, room: QRect, text: str, standard: str = "", bold: bool = False) -> None:
        scheme, font = theme.colors(), theme.font(13, bold=bold and bool(text))
        font.setItalic(not text)
        painter.setFont(font)
        metrics, whole = painter.fontMetrics(), with_strays_shown(text[:_LONGEST])[0]
        shown = metrics.elidedText(whole or "blank", Qt.TextElideMode.ElideRight, room.width())
        spans = differences(whole, with_strays_shown(standard[:_LONGEST])[0])
        for start, end in spans if spans != [(0, len(whole))] else ():
            left, right = metrics.horizontalAdvance(shown[:start]), metrics.horizontalAdvance(shown[:end])
            mark = QRect(room.left() + left, room.top() + 6, right - left, room.height() - 13)
            painter.fillRect(mark, theme.faded(scheme.warning, 0.3))
        painter.setPen(scheme.text if text else scheme.faint)
        painter.drawText(room, _LEFT, shown)
