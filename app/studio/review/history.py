"""The history of a cell: where it was read, and each step that changed it."""

from dataclasses import replace
from functools import partial
from itertools import groupby

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QLabel, QWidget

from app.studio.grid.cells import with_strays_shown
from app.studio.grid.entries import Spot
from app.studio.icons import step_icon
from app.studio.widgets import button, clear, column, frame, label, row, scrolling
from plans.model import Plan, Wire
from plans.review.history import Moment, history
from transforms.step import listed

_LONGEST = 600


class History(QDialog):
    def __init__(self, spot: Spot) -> None:
        super().__init__(spot.parent.window())
        assert spot.row is not None
        self.setWindowTitle("History of a value")
        self._document, session, plan = spot.document, spot.session, spot.document.plan
        self._plan, self._moments = plan, column(label("Following it back…", "muted"), spacing=6)
        where = label(f"{spot.column}, in row {spot.row + 1:,} of {spot.wire.step}", "muted", wrap=True)
        heading = column(label("History of a value", "title"), where, spacing=4)
        buttons = row(None, button("Close", self.accept))
        self.setLayout(column(heading, scrolling(column(self._moments, None)), buttons, margin=20, spacing=12))
        self.resize(560, 220)

        def with_port(wire: Wire) -> Wire:
            return Wire(wire.step, wire.port or next(iter(session.state(wire.step).ports), ""))

        earlier = plan.upstream([spot.wire.step])
        nodes = {
            name: replace(plan.nodes[name], inputs=tuple(map(with_port, session.inputs(name)))) for name in earlier
        }
        wires = list(dict.fromkeys([with_port(spot.wire), *(wire for node in nodes.values() for wire in node.inputs)]))
        args = Plan(nodes), wires, spot.row, spot.column
        session.ask(history, spot.wire.step, wires, *args, done=self._show, failed=self._fail, owner=self)
        spot.document.opened.connect(self.close)

    def _fail(self, problem: str) -> None:
        clear(self._moments)
        self._moments.addWidget(label(problem, "bad", wrap=True))

    def _show(self, moments: list[Moment]) -> None:
        clear(self._moments)
        for eventful, some in groupby(moments, lambda moment: bool(moment.event)):
            if eventful:
                for moment in some:
                    self._moments.addWidget(self._card(moment))
            else:
                steps = list(some)
                how = "Unchanged" if steps[0].column is not None else "Its row passed"
                passed = label(f"↓  {how} through {listed([each.step for each in steps], 6)}", "help", wrap=True)
                passed.setContentsMargins(18, 2, 0, 2)
                self._moments.addWidget(passed)
        cards = sum(bool(moment.event) for moment in moments)
        self.resize(
            self.width(), min(max(self.height(), 150 + 96 * cards), self.screen().availableSize().height() - 80)
        )

    def _card(self, moment: Moment) -> QWidget:
        sign = QLabel()
        sign.setPixmap(step_icon(self._plan.nodes[moment.step].type).pixmap(24))
        step = button(moment.step, partial(self._document.select, [moment.step]), "link")
        event = label(moment.event, "muted", wrap=True)
        top = row(sign, step, event, spacing=6)
        top.setStretchFactor(event, 1)
        card = column(top, margin=10, spacing=4)
        if moment.column is not None:
            text = with_strays_shown(moment.value[:_LONGEST])[0] + "…" * (len(moment.value) > _LONGEST)
            value = label(text or "blank", "heading" if text else "muted", wrap=True)
            value.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
            value.setContentsMargins(35, 0, 0, 0)
            line = row(value, label(moment.column, "badge"))
            line.setStretchFactor(value, 1)
            card.addLayout(line)
        return frame(card, "card")
