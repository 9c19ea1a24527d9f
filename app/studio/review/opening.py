"""The ways into the review window. There is one window for each step."""

from collections.abc import Sequence

from PySide6.QtWidgets import QWidget

from app.studio.document import Document
from app.studio.grid.entries import Spot
from app.studio.review.window import ReviewWindow
from app.studio.session import Session
from plans.edits import downstream
from plans.model import Wire
from qkb.errors import OnefoldError


def review(parent: QWidget, session: Session, step: str, places: Sequence[int] = (), tab: str = "") -> ReviewWindow:
    """Shows the clusters of the rows at these places, or else one of the lists."""
    top = parent.window()
    window = next((each for each in top.findChildren(ReviewWindow) if each.step == step and each.isVisible()), None)
    window = window or ReviewWindow(top, session, step)
    window.turn_to(places, tab)
    window.show()
    window.raise_()
    window.activateWindow()
    return window


def open_review(parent: QWidget, document: Document, session: Session) -> None:
    """Of the selected step; else of the last before it that finds duplicates, the first after it, or any."""
    plan, chosen = document.plan, document.selection
    steps = [name for name in plan.in_order() if plan.nodes[name].type == "cluster"]
    earlier, later = plan.upstream(chosen), downstream(plan, chosen)
    ranked = [*(name for name in steps[::-1] if name in earlier), *(name for name in steps if name in later), *steps]
    if not ranked:
        raise OnefoldError('The plan has no matches to review yet. Choose "Find duplicates" first.')
    review(parent, session, ranked[0])


def open_rows(spot: Spot) -> None:
    """The row that was clicked and the last other one that is selected; from any step that has the cluster ids."""
    from plans.review.history import places_in

    assert spot.row is not None
    rows, step = [spot.row, *[row for row in spot.rows if row != spot.row][-1:]], spot.clustered_by
    if step == spot.wire.step:
        review(spot.parent, spot.session, step, rows)
        return
    window = review(spot.parent, spot.session, step)
    spot.session.ask(places_in, step, [spot.wire, Wire(step)], rows, done=window.turn_to, owner=window)
