"""What other windows add to the menus of the grid's headers and cells."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from pkgutil import resolve_name
from typing import Any, NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMenu, QWidget

from app.studio.document import Document
from app.studio.icons import icon
from app.studio.session import Session
from app.studio.widgets import literal, tell
from plans.model import Wire
from qkb.errors import OnefoldError
from transforms.step import OUT


@dataclass(frozen=True)
class Spot:
    """Where a menu was opened. Rows are given by their place in the wire's table."""

    parent: QWidget
    document: Document
    session: Session
    wire: Wire
    column: str
    row: int | None = None
    values: Mapping[str, Any] = field(default_factory=dict)  # of that row, the hidden ones too
    rows: Sequence[int] = ()  # all that are selected

    @property
    def clustered_by(self) -> str:
        """The step whose clusters these rows are in, if any."""
        plan, port = self.document.plan, self.wire.port
        steps = [name for name in plan.in_order([self.wire.step]) if plan.nodes[name].type == "cluster"]
        return steps[-1] if steps and (steps[-1] != self.wire.step or port in ("", OUT)) else ""


class Entry(NamedTuple):
    title: str
    icon: str
    opens: str  # "module:function", called with the spot; a window that it gives is shown
    when: Callable[[Spot], bool] = lambda spot: True


HEADER: list[Entry] = [Entry("Profile this column", "chart", "app.studio.profile.window:open_column")]
_REVIEW = "app.studio.review.opening:open_rows"
CELL: list[Entry] = [
    Entry("History of this value", "clock", "app.studio.review.history:History"),
    Entry("Review this cluster", "review", _REVIEW, lambda spot: bool(spot.clustered_by) and len(spot.rows) < 2),
    Entry("Why together, or why not?", "compare", _REVIEW, lambda spot: bool(spot.clustered_by) and len(spot.rows) > 1),
]


def add_entries(menu: QMenu, spot: Spot) -> None:
    menu.addSeparator()
    for entry in HEADER if spot.row is None else CELL:
        if entry.when(spot):
            menu.addAction(icon(entry.icon), literal(entry.title), partial(_open, entry, spot))


def _open(entry: Entry, spot: Spot) -> None:
    try:
        opened = resolve_name(entry.opens)(spot)
    except OnefoldError as error:
        return tell(spot.parent, entry.title.rstrip("…"), str(error))
    if isinstance(opened, QWidget):
        opened.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        opened.show()
    return None
