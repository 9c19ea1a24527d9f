"""The grid: any frame, with a view-only sort and filter, and copying."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from itertools import islice
from typing import Any

import polars as pl
from PySide6.QtCore import QEvent, QModelIndex, QPoint, Qt, Signal
from PySide6.QtGui import QContextMenuEvent, QCursor, QFontMetrics, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QApplication, QHeaderView, QMenu, QTableView, QToolTip

from app.studio import theme
from app.studio.grid.cells import PADDING, Cells
from app.studio.grid.header import Header
from app.studio.grid.model import GridModel, Sheet, Side
from app.studio.icons import icon
from app.studio.widgets import ask_text, literal, styled, tip
from plans.engines.local import LocalTable
from plans.preview.views import Arrangement, Condition, View, arrange
from qkb.base import KnowledgeBase
from transforms.formats.csv_write import Style
from transforms.table import ROW

MOST_COPIED = 100_000  # cells
_MOST_CHOSEN = 10_000  # rows
_ROW_HEIGHT, _WIDEST, _MEASURED_CELLS = 25, 260, 500


class Grid(QTableView):
    row_chosen = Signal(int)  # its place in the frame
    view_changed = Signal()
    menu_opening = Signal(QMenu, str, object)  # for a column, and for a cell the row's place

    def __init__(self, detailed: bool = False) -> None:
        """A `detailed` grid has room for summaries in its headers, and its owner arranges its rows."""
        super().__init__(wordWrap=False, cornerButtonEnabled=False)
        self.setAccessibleName("Data")
        self.setTabKeyNavigation(False)
        self.table, self.view, self._detailed = GridModel(), View(), detailed
        self._widths: dict[str, int] = {}  # as the user dragged them
        self._fitting = False
        self.header, self._cells = Header(self.table, detailed), Cells(self.table)
        self.setHorizontalHeader(self.header)
        self.setModel(self.table)
        self.setItemDelegate(self._cells)
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.horizontalScrollBar().setSingleStep(24)
        self.verticalHeader().setDefaultSectionSize(_ROW_HEIGHT)
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.verticalHeader().setHighlightSections(False)
        self.header.sectionPressed.disconnect()  # a click opens the menu; selecting a million cells would be slow
        self.header.sectionEntered.disconnect()
        self.header.sectionClicked.connect(self.open_header_menu)
        self.header.sectionResized.connect(self._resized)
        self.header.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.header.customContextMenuRequested.connect(lambda at: self.open_header_menu(self.header.logicalIndexAt(at)))
        self.selectionModel().currentRowChanged.connect(self._moved)
        styled(self, "flat")

    def show_frame(self, frame: pl.DataFrame, band_by: str | None = None) -> None:
        """For a frame that is small enough to sort at once. Rows that agree in `band_by` share a band."""
        self.show_sheet(Sheet(frame))
        self.look(together=band_by or "")

    def show_sheet(self, sheet: Sheet, arrangement: Arrangement | None = None) -> None:
        fresh, across = sheet is not self.table.sheet, self.horizontalScrollBar().value()
        self.view = self.header.view = self.view.within(sheet.frame.columns)
        self._fitting, self._cells.found = True, self.view.find
        widths = [self.columnWidth(place) for place in range(self.table.columnCount())]
        self.table.show(sheet, arrangement)
        digits = self.fontMetrics().horizontalAdvance(f"{max(sheet.frame.height, 99):,}")
        self.verticalHeader().setFixedWidth(digits + 2 * PADDING + 8)
        self._set_widths(self._fitted_widths() if fresh else widths)
        self.horizontalScrollBar().setValue(across)

    def show_side(self, side: Side) -> None:
        self.table.side = side
        self._set_widths(self._fitted_widths())
        self.viewport().update()

    def reveal(self, names: Sequence[str]) -> None:
        """Scrolls sideways to the first of these columns, unless one of them is in sight."""
        places = sorted(map(self.table.sheet.columns.index, names))
        room = self.viewport().width()
        if places and not any(0 <= self.columnViewportPosition(at) <= room - self.columnWidth(at) for at in places):
            self.updateGeometries()
            self.horizontalScrollBar().setValue(self.header.sectionPosition(places[0]) - room // 3)

    def look(self, **changes: Any) -> None:
        """Changes the view."""
        self.view = self.header.view = replace(self.view, **changes)
        self.header.viewport().update()
        if not self._detailed:
            sheet, plain = self.table.sheet, self.view == View()
            table = LocalTable(sheet.frame.with_columns(pl.int_range(pl.len()).alias(ROW)))
            self.show_sheet(sheet, None if plain else arrange(table, self.view, KnowledgeBase()))
        self.view_changed.emit()

    def chosen_rows(self) -> list[int]:
        """The selected rows' places in the frame."""
        return [self.table.place(row) for row in self._selected(_MOST_CHOSEN)[0]]

    def copy(self, headings: bool = False) -> None:
        """As a spreadsheet takes it. A cell that it would execute stays text."""
        model, columns = self.table, self._selected(0)[1]
        most = MOST_COPIED // max(len(columns), 1)
        rows, names = self._selected(most + 1)[0], [model.sheet.columns[column] for column in columns]
        if len(rows) > most:
            too_many = f"At most {MOST_COPIED:,} cells can be copied. Export the rows instead."
            QToolTip.showText(QCursor.pos(), tip(too_many), self)
        elif rows:
            places = model.arrangement.places.gather(rows).to_list() if model.arrangement else rows
            cells = pl.DataFrame({name: [name] * headings + model.texts(places, name) for name in names})
            QApplication.clipboard().setText(Style(separator="\t").rows(cells)[0].decode().removesuffix("\n"))

    def open_header_menu(self, section: int) -> None:
        if section < 0:
            return
        name, menu = self.table.sheet.columns[section], self._menu()
        for words, sign, descending in (("Sort ascending", "up", False), ("Sort descending", "down", True)):
            menu.addAction(icon(sign), words, partial(self.look, sort=name, descending=descending))
        only = menu.addMenu(icon("filter"), "Show only")
        only.addAction("Rows that contain…", partial(self._ask_for_text, name))
        only.addAction("Blank values", self._narrowing(Condition(name, "is blank")))
        only.addAction("Filled values", self._narrowing(Condition(name, "is not blank")))
        if summary := self.table.summaries.get(name):
            only.addAction("Invalid values", self._narrowing(Condition(name, "is invalid")))
            only.addSeparator()
            for value, _ in summary.common:
                only.addAction(literal(value[:40]), self._narrowing(Condition(name, "is", value)))
        if self.view.sort or self.view.conditions:
            menu.addAction(icon("close"), "Clear sort and filters", partial(self.look, sort="", conditions=()))
        self.menu_opening.emit(menu, name, None)
        menu.popup(self.header.mapToGlobal(QPoint(self.header.sectionViewportPosition(section), self.header.height())))

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        by_mouse = event.reason() == QContextMenuEvent.Reason.Mouse
        index = self.indexAt(event.pos()) if by_mouse else self.currentIndex()
        if not index.isValid():
            return
        if not self.selectionModel().isSelected(index):
            self.setCurrentIndex(index)
        place, name, menu = self.table.place(index.row()), self.table.sheet.columns[index.column()], self._menu()
        text = self.table.sheet.text(place, name)
        menu.addAction(icon("copy"), "Copy", self.copy)
        menu.addAction("Copy with headings", lambda: self.copy(headings=True))
        menu.addSeparator()
        same = Condition(name, "is", text) if text.strip() else Condition(name, "is blank")
        other = Condition(name, "is not", text) if text.strip() else Condition(name, "is not blank")
        menu.addAction(icon("filter"), "Show only this value", self._narrowing(same))
        menu.addAction("Hide this value", self._narrowing(other))
        self.menu_opening.emit(menu, name, place)
        menu.popup(self.viewport().mapToGlobal(event.pos() if by_mouse else self.visualRect(index).bottomLeft()))

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.ShortcutOverride:
            keys = QKeySequence.StandardKey
            if any(event.matches(key) for key in (keys.Copy, keys.SelectAll, keys.Cut, keys.Delete)):
                event.accept()  # they are about cells here, and never about the selected step
                return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.matches(QKeySequence.StandardKey.Copy):
            self.copy()
        elif event.key() == Qt.Key.Key_Down and event.modifiers() & Qt.KeyboardModifier.AltModifier:
            self.open_header_menu(self.currentIndex().column())
        else:
            super().keyPressEvent(event)

    def keyboardSearch(self, search: str) -> None:
        """Qt's own would read every row."""

    def _menu(self) -> QMenu:
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        return menu

    def _narrowing(self, condition: Condition) -> Callable[[], None]:
        return lambda: self.look(conditions=tuple(dict.fromkeys((*self.view.conditions, condition))))

    def _ask_for_text(self, name: str) -> None:
        if text := ask_text(self, "Show only some rows", f'Those in which "{name}" contains:', "", "Show"):
            self._narrowing(Condition(name, "contains", text))()

    def _selected(self, most_rows: int) -> tuple[list[int], list[int]]:
        blocks = self.selectionModel().selection().toList()
        rows = {row for block in blocks for row in islice(range(block.top(), block.bottom() + 1), most_rows)}
        return sorted(rows), sorted({column for block in blocks for column in range(block.left(), block.right() + 1)})

    def _moved(self, index: QModelIndex) -> None:
        if index.isValid():
            self.row_chosen.emit(self.table.place(index.row()))

    def _resized(self, section: int, old: int, new: int) -> None:
        if not self._fitting:
            self._widths[self.table.sheet.columns[section]] = new

    def _set_widths(self, widths: list[int]) -> None:
        self._fitting = True
        for place, width in enumerate(widths):
            self.setColumnWidth(place, width)
        self._fitting = False

    def _fitted_widths(self) -> list[int]:
        sheet, metrics, bold = self.table.sheet, self.fontMetrics(), QFontMetrics(theme.font(13, bold=True))
        rows = range(min(sheet.frame.height, 40, _MEASURED_CELLS // max(len(sheet.columns), 1)))

        def width(name: str) -> int:
            longest = max((sheet.text(place, name)[:60] for place in rows), key=len, default="")
            cells = min(metrics.horizontalAdvance(longest) + 10, _WIDEST)
            cells = 2 * cells + 20 if self.table.side == "both" and name in sheet.changes else cells
            least = (80 + bold.horizontalAdvance(self.header.mark(name)[0]) * 6 // 7) if self._detailed else 40
            return max(cells, min(bold.horizontalAdvance(name) + 14, _WIDEST), least) + 2 * PADDING

        return [self._widths.get(name) or width(name) for name in sheet.columns]
