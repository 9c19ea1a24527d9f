"""What other windows add to the menus of the grid's headers and cells."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from PySide6.QtWidgets import QWidget

from app.studio.document import Document
from app.studio.session import Session
from plans.model import Wire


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


class Entry(NamedTuple):
    title: str
    icon: str
    opens: str  # "module:function", imported when it is chosen and called with the spot
    when: Callable[[Spot], bool] = lambda spot: True


HEADER: list[Entry] = []
CELL: list[Entry] = []
