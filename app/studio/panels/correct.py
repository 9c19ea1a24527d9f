"""Correct: how many rows have each status, and the way to review them."""

from functools import partial

from app.studio.charts import Bars
from app.studio.forms.host import Host, StepPanel
from app.studio.widgets import button, clear, column, frame, label


class Panel(StepPanel):
    above = True

    def __init__(self, host: Host) -> None:
        super().__init__(host)
        self._shown: object = None
        self._lines = column(spacing=4)
        self._card = frame(column(self._lines, button("Review…", self._review, "primary"), margin=10), "card")
        self.setLayout(column(self._card))

    def refresh(self) -> None:
        state = self.host.state
        counts = state.report.found.get("statuses", {}) if state.report else {}
        self._card.setEnabled(state.status == "ready")
        # The last figures stay while a setting is being changed, so that the form does not jump.
        if counts != self._shown and (state.report or self._shown is None):
            self._shown = counts
            self._card.setVisible(bool(counts))
            clear(self._lines)
            for name, statuses in counts.items():
                bars = Bars(list(statuses.items()))
                bars.setAccessibleName(f"Statuses of {name}")
                bars.picked.connect(partial(self._picked, name, list(statuses)))
                self._lines.addWidget(label(f"Rows of {name}", "section", wrap=True))
                self._lines.addWidget(bars)

    def _picked(self, name: str, statuses: list[str], place: int) -> None:
        self._review(name, statuses[place])

    def _review(self, name: str = "", status: str = "") -> None:
        from app.studio.domains.review import ReviewWindow

        for earlier in self.window().findChildren(ReviewWindow):
            earlier.close()
        ReviewWindow(self, self.host, name, status).show()
