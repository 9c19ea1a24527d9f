"""A list of values in their groups, with buttons that act on the selected ones."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

import polars as pl
from PySide6.QtWidgets import QLineEdit, QWidget

from app.studio.grid.view import Grid
from app.studio.widgets import button, column, row, tip

# A member stands under its leader. Invalid values have none, and come last.
MEMBER = pl.col("leading").is_not_null() & (pl.col("leading") != pl.col("value"))


class Action(NamedTuple):
    title: str
    about: str
    applies: Callable[[pl.DataFrame], bool]  # to these selected rows
    act: Callable[[pl.DataFrame], object]


class Groups(QWidget):
    def __init__(self, actions: Sequence[Action], *tools: QWidget) -> None:
        super().__init__()
        self.values, self.grid = pl.DataFrame(), Grid()
        self.grid.setSelectionBehavior(Grid.SelectionBehavior.SelectRows)
        self.grid.verticalHeader().hide()
        self.grid.horizontalHeader().setStretchLastSection(True)
        self.grid.selectionModel().selectionChanged.connect(self._enable)
        self.grid.model().modelReset.connect(self._enable)
        self._buttons = {action: button(action.title, partial(self._act, action)) for action in actions}
        for action, made in self._buttons.items():
            made.setToolTip(tip(action.about))
        find = QLineEdit(placeholderText="Find", clearButtonEnabled=True)
        find.setAccessibleName("Find")
        find.textChanged.connect(lambda text: self.grid.look(find=text))
        side = column(*self._buttons.values(), None, spacing=6)
        self.setLayout(row(column(row(find, *tools), self.grid), side, spacing=10))
        self._enable()

    def show_values(self, values: pl.DataFrame, **columns: pl.Expr) -> None:
        """Each `value` has a `leading` one."""
        self.values, top = values, self.grid.verticalScrollBar().value()
        self.grid.show_frame(values.select(Value="value", **columns))
        self.grid.verticalScrollBar().setValue(top)

    def _chosen(self) -> pl.DataFrame:
        return self.values[self.grid.chosen_rows()]

    def _act(self, action: Action) -> None:
        action.act(self._chosen())

    def _enable(self) -> None:
        chosen = self._chosen()
        for action, made in self._buttons.items():
            made.setEnabled(bool(chosen.height) and action.applies(chosen))


def has_members(chosen: pl.DataFrame) -> bool:
    return bool(chosen.filter(MEMBER).height)


def is_one_member(chosen: pl.DataFrame) -> bool:
    return chosen.height == 1 and has_members(chosen)


def leader_of(chosen: pl.DataFrame) -> str:
    """The first that leads already, else the first."""
    return str([*chosen.filter(pl.col("leading") == pl.col("value"))["value"], *chosen["value"]][0])
