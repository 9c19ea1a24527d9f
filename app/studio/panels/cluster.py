"""Find duplicates: what was found, and what each field counts for when there are no rules."""

from collections.abc import Mapping, Sequence
from typing import Any

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QComboBox

from app.studio import theme
from app.studio.charts import Chart
from app.studio.forms.host import Host, StepPanel
from app.studio.review.impact import Findings
from app.studio.widgets import Notice, button, clear, column, frame, label, named, row

_TRUTH = "A column whose rows agree when they are truly the same. Precision and recall are then shown at the top."
_LINE = 22
_LABELS = 0.42  # of the width
_FIGURE = 30  # room for a weight at the end of its bar
_LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter


class Balance(Chart):
    """A line for each label. Weights against a match go left from the middle, and weights for one go right."""

    def __init__(self, lines: Mapping[str, Sequence[float]], reach: tuple[float, float]) -> None:
        super().__init__([(name, round(max(weights))) for name, weights in lines.items()])
        self.lines, self.reach = lines, reach
        self.setFixedHeight(_LINE * len(lines))
        self.setMinimumWidth(240)

    def box(self, place: int) -> QRectF:
        return QRectF(0, place * _LINE, self.width(), _LINE)

    def _paint(self, painter: QPainter) -> None:
        scheme, (low, high), labels = theme.colors(), self.reach, _LABELS * self.width()
        scale = (self.width() - labels - 2 * _FIGURE) / (high - low)
        middle = labels + _FIGURE - low * scale
        painter.fillRect(QRectF(middle, 0, 1, self.height()), scheme.outline)
        for place, (name, weights) in enumerate(self.lines.items()):
            box = self.box(place).adjusted(4, 0, 0, 0)
            painter.setPen(scheme.text)
            painter.setFont(self.font())
            painter.drawText(box, _LEFT, self.fontMetrics().elidedText(name, Qt.TextElideMode.ElideRight, int(labels)))
            painter.setPen(scheme.muted)
            painter.setFont(theme.font(11))
            for weight in weights:
                end, positive = middle + min(max(weight, low), high) * scale, weight > 0
                bar = QRectF(middle + positive, box.center().y() - 4, end - middle, 8).normalized()
                painter.fillRect(bar, scheme.good if positive else scheme.bad)
                figure = QRectF(end + 5 if positive else end - _FIGURE - 4, box.top(), _FIGURE, _LINE)
                painter.drawText(figure, _LEFT if positive else _RIGHT, f"{round(weight):+}".replace("-", "−"))


class Panel(StepPanel):
    def __init__(self, host: Host) -> None:
        super().__init__(host)
        self._found: Mapping[str, Any] = {}
        self.head = self._findings = Findings(host)
        self._truth = named(QComboBox(), "Known answers")
        self._truth.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self._truth.activated.connect(self.refresh)
        self._flattered = Notice()
        self._chart, self._details = column(spacing=4), column(spacing=4)
        self._freeze = button("Freeze into the plan", self._freeze_or_thaw)
        self._edit = button("Edit the evidence", lambda: host.change({"columns": self._found["columns"]}))
        about = label("Each point doubles the odds of a match. Choose a field to see more.", "muted", wrap=True)
        self._title = label(role="section")
        parts = self._title, about, self._chart, self._details, row(self._freeze, self._edit, None)
        self._weights = frame(column(*parts, margin=10), "card")
        self._weights.hide()
        truth = column(label("Known answers", "heading"), self._truth, label(_TRUTH, "help", wrap=True), spacing=4)
        truth.addWidget(self._flattered)
        self.setLayout(column(self._weights, truth, spacing=14))

    def refresh(self) -> None:
        state, settings = self.host.state, self.host.settings
        # The last figures stay while a setting is being changed, so that the form does not jump.
        if state.report:
            before, self._found = self._found, state.report.found
            if before.get("weights") != self._found.get("weights"):
                self._draw()
        frozen = "weights" in settings
        self._weights.setVisible(not settings.get("rules") and (frozen or "weights" in self._found))
        self._title.setText("Frozen weights" if frozen else "Learned weights")
        self._freeze.setText("Learn afresh" if frozen else "Freeze into the plan")
        self._freeze.setEnabled(frozen or state.status == "ready")
        self._edit.setVisible(not frozen and not settings.get("columns"))
        self._follow_truth()
        self._findings.refresh()

    def _follow_truth(self) -> None:
        choices, columns = self._truth, self.host.columns(None)
        if columns is not None and ["", *columns] != [choices.itemData(place) for place in range(choices.count())]:
            chosen = choices.currentData()
            choices.clear()
            for name in ("", *columns):
                choices.addItem(name or "None", name)
            choices.setCurrentIndex(max(choices.findData(chosen), 0))
        truth = self._findings.truth = choices.currentData() or ""
        counts = not self.host.settings.get("rules") and any(
            truth in each for each in self._found.get("fields", {}).values()
        )
        if counts != (not self._flattered.isHidden()):
            words = "The matching can see this column, which flatters it."
            self._flattered.say(words * counts, "warning", ("Hide it", self._hide_truth))

    def _hide_truth(self) -> None:
        others = {name: content for name, content in self._found["columns"].items() if name != self._findings.truth}
        self.host.change({"columns": others, "weights": None})

    @property
    def _levels(self) -> dict[str, dict[str, float]]:
        return {name: each["levels"] for name, each in self._found.get("weights", {}).get("fields", {}).items()}

    def _balance(self, lines: Mapping[str, Sequence[float]], name: str) -> Balance:
        weights = [levels.get(level, 0) for levels in self._levels.values() for level in ("different", "equal")]
        chart = Balance(lines, (max(min(*weights, -1), -15), max(*weights, 1)))
        chart.setAccessibleName(name)
        return chart

    def _draw(self) -> None:
        clear(self._chart)
        clear(self._details)
        lines = {name: [each.get("different", 0), each.get("equal", 0)] for name, each in self._levels.items()}
        if lines:
            chart = self._balance(lines, "Weights")
            chart.picked.connect(lambda place: self._show_field(list(lines)[place]))
            self._chart.addWidget(chart)

    def _show_field(self, name: str) -> None:
        clear(self._details)
        levels = sorted(self._levels[name].items(), key=lambda level: -level[1])
        origins = ", ".join(self._found["fields"].get(name, ()))
        self._details.addWidget(
            label(f"{name}, from {origins}" if origins not in ("", name) else name, "section", True)
        )
        lines = {level[:1].upper() + level[1:]: [weight] for level, weight in levels}
        self._details.addWidget(self._balance(lines, f"Weights of {name}"))

    def _freeze_or_thaw(self) -> None:
        if "weights" in self.host.settings:
            self.host.change({"weights": None})
        else:
            self.host.change({"weights": self._found["weights"], "columns": self._found["columns"]})
