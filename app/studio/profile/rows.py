"""The rows behind a figure."""

from collections.abc import Callable, Sequence
from typing import Any

import polars as pl
from PySide6.QtWidgets import QSizePolicy, QWidget

from app.studio.grid.view import Grid
from app.studio.profile.work import MOST_ROWS, Found
from app.studio.question import Question
from app.studio.session import Session
from app.studio.widgets import column, frame, label, row
from plans.model import Wire
from transforms.profiling.wording import several


class RowsPane(QWidget):
    def __init__(self, session: Session, *tools: QWidget) -> None:
        super().__init__()
        self.grid, self._about, self._count = Grid(), label(role="heading"), label(role="muted")
        self._about.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        self._about.setMinimumWidth(1)
        self._question = Question(session, self, self._answered)
        head = row(self._about, self._count, None, *tools, spacing=10)
        head.setContentsMargins(14, 6, 10, 6)
        layout = column(frame(head, "bar"), self.grid, spacing=0)
        layout.setStretch(1, 1)
        self.setLayout(layout)

    def show_rows(self, about: str, function: Callable[..., Found], wires: Sequence[Wire], *args: Any) -> None:
        self.reset(about)
        self._count.setText("Looking…")
        self._question.ask(function, wires, *args, quick=False)

    def reset(self, about: str) -> None:
        self._question.drop()
        self._about.setText(about)
        self._count.clear()
        self.grid.show_frame(pl.DataFrame())

    def _answered(self, found: Found | None) -> None:
        if found is None:
            return self._count.setText(self._question.problem)
        self._count.setText(several(found.rows, "row") + f", the first {MOST_ROWS:,} shown" * (found.rows > MOST_ROWS))
        return self.grid.show_frame(found.first)
