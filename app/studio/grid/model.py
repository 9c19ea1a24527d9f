"""A frame as Qt sees it. Only the cells on screen are ever read."""

import datetime as dt
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

import polars as pl
from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt

from app.studio.widgets import tip
from plans.preview.changes import PLACE_BEFORE
from plans.preview.summaries import Summary
from plans.preview.views import Arrangement
from transforms.table import visible

Index = QModelIndex | QPersistentModelIndex
Side = Literal["after", "both", "before"]
_NOWHERE = QModelIndex()
_LONGEST_TIP = 1500
_SPOKEN = (Qt.ItemDataRole.DisplayRole, Qt.ItemDataRole.AccessibleTextRole)
_TIP, _ALIGNMENT = Qt.ItemDataRole.ToolTipRole, Qt.ItemDataRole.TextAlignmentRole
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter


def cell_text(value: Any) -> str:
    if isinstance(value, str):
        return value
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, pl.Series):
        return str(value.to_list())
    return "" if value is None else value.isoformat(" ") if isinstance(value, dt.datetime) else str(value)


@dataclass
class Sheet:
    """A table, and what its step did to it."""

    frame: pl.DataFrame = field(default_factory=pl.DataFrame)
    before: pl.DataFrame | None = None
    changes: Mapping[str, int] = field(default_factory=dict)  # how many cells changed, by column
    new_columns: Collection[str] = ()

    def __post_init__(self) -> None:
        self.columns = visible(self.frame.columns)
        self._now = self.frame.to_dict()
        self._then = {name: self.before[name] for name in self.changes} if self.before is not None else {}

    def text(self, place: int, column: str) -> str:
        return cell_text(self._now[column][place])

    def earlier(self, place: int, column: str) -> str | None:
        """What the cell held before the step; None if the step did not change it."""
        if column not in self._then:
            return None
        old_place = self._now[PLACE_BEFORE][place] if PLACE_BEFORE in self._now else place
        if old_place is None or old_place >= len(self._then[column]):
            return None
        old = cell_text(self._then[column][old_place])
        return None if old == self.text(place, column) else old


class GridModel(QAbstractTableModel):
    def __init__(self) -> None:
        super().__init__()
        self.sheet = Sheet()
        self.arrangement: Arrangement | None = None
        self.summaries: Mapping[str, Summary] = {}
        self.side: Side = "after"
        self._rows = 0

    def show(self, sheet: Sheet, arrangement: Arrangement | None) -> None:
        self.beginResetModel()
        self.sheet, self.arrangement = sheet, arrangement
        self._rows = len(arrangement.places) if arrangement else sheet.frame.height
        self.endResetModel()

    def place(self, row: int) -> int:
        """In the table, of a row on view."""
        return int(self.arrangement.places[row]) if self.arrangement else row

    def texts(self, places: list[int], column: str) -> list[str]:
        if self.side == "before" and column in self.sheet.changes:
            olds = ((self.sheet.earlier(place, column), place) for place in places)
            return [self.sheet.text(place, column) if old is None else old for old, place in olds]
        return [cell_text(value) for value in self.sheet.frame[column].gather(places).to_list()]

    def is_shaded(self, row: int) -> bool:
        return bool(self.arrangement and self.arrangement.bands is not None and self.arrangement.bands[row])

    def is_numeric(self, column: str) -> bool:
        summary = self.summaries.get(column)
        return summary is not None and summary.kind == "number"

    def rowCount(self, parent: Index = _NOWHERE) -> int:
        return self._rows

    def columnCount(self, parent: Index = _NOWHERE) -> int:
        return len(self.sheet.columns)

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> str | None:
        if role not in _SPOKEN and role != _TIP:
            return None
        place, column = self.place(index.row()), self.sheet.columns[index.column()]
        text, old = self.sheet.text(place, column), self.sheet.earlier(place, column)
        if role in _SPOKEN:
            return old if old is not None and self.side == "before" else text
        if old is not None:
            return tip(f"Before: {old[:_LONGEST_TIP] or '(blank)'}\nAfter: {text[:_LONGEST_TIP] or '(blank)'}")
        return tip(text[:_LONGEST_TIP]) if len(text) > 18 else None

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        if orientation == Qt.Orientation.Horizontal:
            return self.sheet.columns[section] if role in _SPOKEN and section < len(self.sheet.columns) else None
        if role == _ALIGNMENT:
            return _RIGHT
        return f"{self.place(section) + 1:,}" if role in _SPOKEN and section < self._rows else None
