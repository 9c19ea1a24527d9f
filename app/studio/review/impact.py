"""The head of a cluster step's form: what it found, and what the edits since the form opened have changed."""

from collections.abc import Mapping
from typing import Any

import polars as pl
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QLabel, QSizePolicy, QWidget

from app.studio.charts import Histogram
from app.studio.forms.host import Host
from app.studio.grid.toolbar import Tabs
from app.studio.grid.view import Grid
from app.studio.question import Question
from app.studio.review.link import merging_of
from app.studio.widgets import button, clear, column, frame, label, named, row, styled, tip
from plans.model import Wire
from plans.preview.cache import Stored
from plans.review.impact import GROUP, MOST_SHOWN, Accuracy, Difference, Impact, impact
from transforms.profiling.wording import percent, several

_PAUSE_MILLISECONDS, _CHART_HEIGHT = 60, 58
_OF_MEMORY = ("key", "memory")  # settings that the review window makes, which are no edit of the matching
_UNEDITED = "Edit a setting to see here what it changes."


class Findings(QFrame):
    """It keeps its height while a setting is being changed, so that a slider stays under the hand."""

    def __init__(self, host: Host) -> None:
        super().__init__()
        self._host, self.truth = host, ""
        self._question = Question(host.session, self, self._answered, _PAUSE_MILLISECONDS)
        self._earlier: Stored | None = None  # the preview that edits are compared with
        self._earlier_settings = self._earlier_rows = ""
        self._difference: Difference | None = None
        self._details: Details | None = None
        self._counts, self._doubts = _line(label(role="heading")), _line(label(role="muted"))
        self._review = button("Review", self._open_review, "primary", "review")
        self._review.setToolTip(tip("Go through the clusters, the most doubtful first"))
        self._agreement = button("", lambda: self._open_review("decisions"), "link")
        self._agreement.setToolTip(tip("What the rules or weights would do by themselves, without the decisions"))
        self._charts, self._accuracy, self._change = row(spacing=20), _line(label()), _line(label(_UNEDITED, "muted"))
        self._show = button("Show", self._show_details, "link")
        self._show.setAccessibleName("Show what changes")
        top, last = row(column(self._counts, self._doubts, spacing=1), self._review), row(self._change, self._show)
        for line in (top, last):
            line.setStretch(0, 1)
        self._change.setWordWrap(True)
        self._change.setFixedHeight(2 * self.fontMetrics().height())
        self.setLayout(
            column(top, self._charts, row(self._agreement, None), self._accuracy, last, margin=10, spacing=4)
        )
        self._charts.setContentsMargins(0, 6, 0, 0)
        for part in (self._agreement, self._accuracy, self._show):
            part.hide()
        self._draw(Impact([("", 0)], [("", 0)]))
        styled(self, "card")

    def refresh(self) -> None:
        host, state = self._host, self._host.state
        self._review.setEnabled(state.status in ("ready", "working", "waiting"))
        if state.report:
            self._describe(state.report.found)
        elif state.status not in ("working", "waiting") or not self._counts.text():
            self._counts.setText("Matching…" if state.status in ("working", "waiting") else "No clusters yet")
            self._doubts.clear()
        stored, prefix = host.session.stored(Wire(host.name)), host.filled_in(host.settings.get("prefix", ""))
        if not stored or host.document.plan.nodes[host.name].bypass:
            self._question.drop()
            if self._earlier and state.status in ("working", "waiting"):
                self._change.setText("Working out what changes…")
            return
        settings = repr(sorted((key, repr(each)) for key, each in host.settings.items() if key not in _OF_MEMORY))
        rows = repr([each and each.folder for each in map(host.session.stored, host.session.inputs(host.name))])
        if settings == self._earlier_settings or rows != self._earlier_rows:
            self._earlier, self._earlier_settings, self._earlier_rows = stored, settings, rows
        earlier = None if self._earlier == stored else self._earlier
        merging = earlier and merging_of(host.session, host.name)
        self._question.ask(impact, [Wire(host.name)], prefix, earlier, self.truth, merging, quick=False)

    def _describe(self, found: Mapping[str, Any]) -> None:
        self._counts.setText(
            f"{several(found.get('rows', 0), 'row')} in {several(found.get('clusters', 0), 'cluster')}"
        )
        doubtful = found.get("review_rows", 0)
        self._doubts.setText(f"{several(doubtful, 'doubtful row')}" if doubtful else "No row is doubtful")
        if agreement := found.get("agreement"):
            self._agreement.setText(
                f"Agrees with {agreement['agrees']:,} of {several(agreement['decisions'], 'decision')}"
            )
        self._agreement.setVisible(bool(agreement))

    def _answered(self, found: Impact | None) -> None:
        self._difference = found.difference if found else None
        self._change.setText(_in_words(self._difference) if found else self._question.problem)
        changes = bool(self._difference and self._difference.rows.height)
        styled(self._change, "warning" if changes else "muted")
        self._show.setVisible(changes)
        if self._details:
            self._details.show_difference(self._difference)
        if found:
            self._draw(found)
            self._accuracy.setText(_figures(found.accuracy, found.accuracy_before) if found.accuracy else "")
            self._accuracy.setVisible(bool(found.accuracy))

    def _draw(self, found: Impact) -> None:
        clear(self._charts)
        for name, chart in (
            ("Scores", Histogram(found.scores, "Scores: low", "high")),
            ("Cluster sizes", Histogram(found.sizes, "Cluster sizes: 2", "9+")),
        ):
            chart.setFixedHeight(_CHART_HEIGHT)
            chart.setMinimumWidth(100)
            chart.setFocusPolicy(Qt.FocusPolicy.NoFocus)
            chart.unsetCursor()
            self._charts.addWidget(named(chart, name))

    def _open_review(self, tab: str = "") -> None:
        from app.studio.review.opening import review

        review(self, self._host.session, self._host.name, tab=tab)

    def _show_details(self) -> None:
        self._details = self._details or Details(self, self._host.name)
        self._details.show_difference(self._difference)
        self._details.show()
        self._details.raise_()


class Details(QWidget):
    """The rows and golden values that an edit changes. It follows further edits."""

    def __init__(self, parent: QWidget, step: str) -> None:
        super().__init__(parent, Qt.WindowType.Window)
        self.setWindowTitle(f"What changes in {step}")
        self._difference: Difference | None = None
        self._tab = "rows"
        self._tabs, self.grid, self._words = Tabs("What changes"), Grid(), label(role="muted")
        self._tabs.chosen.connect(self._turn_to)
        head = row(label("What changes", "title"), self._words, None, margin=10, spacing=12)
        self.setLayout(column(frame(head, "bar"), frame(row(self._tabs, None), "bar"), self.grid, spacing=0))
        self.resize(940, 520)
        self.grid.setFocus()

    def show_difference(self, difference: Difference | None) -> None:
        self._difference = difference
        self._turn_to(self._tab)

    def _turn_to(self, tab: str) -> None:
        self._tab, found = tab, self._difference
        self._tabs.offer({"rows": "Clusters", "golden": "Golden values"}, tab)
        shown = pl.DataFrame() if not found else found.rows if tab == "rows" else found.golden
        self._words.setText(_in_words(found) + f" The first {MOST_SHOWN:,} are shown." * (shown.height == MOST_SHOWN))
        self.grid.show_frame(shown, (GROUP if tab == "rows" else "Cluster now") if found else None)


def _line(text: QLabel) -> QLabel:
    """It never widens the form."""
    text.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
    return text


def _in_words(found: Difference | None) -> str:
    if not found:
        return _UNEDITED
    if not (found.merged or found.split):
        return "Your edits change no cluster."
    merges = f"{found.joined:,} clusters merge into {found.merged:,}" * bool(found.merged)
    splitting = f"{found.split:,}" if merges else several(found.split, "cluster")
    splits = f"{splitting} split{'s' * (found.split == 1)}" * bool(found.split)
    values = f"{several(found.values, 'golden value')} change{'s' * (found.values == 1)}"
    return f"{', '.join(filter(None, (merges, splits)))}; {values}."


def _figures(now: Accuracy, before: Accuracy | None) -> str:
    def figure(name: str) -> str:
        new, old = getattr(now, name), getattr(before, name, None)
        shown = "–" if new is None else percent(new)
        return f"{name} {shown}" if old is None or percent(old) == shown else f"{name} {percent(old)} → {shown}"

    return f"{figure('precision').capitalize()}, {figure('recall')}"
