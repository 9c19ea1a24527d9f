"""Goes through a step's clusters, and keeps what the reviewer decides."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import QEvent, Qt, QTimer
from PySide6.QtGui import QCloseEvent, QKeySequence, QShortcut
from PySide6.QtWidgets import QBoxLayout, QFileDialog, QLineEdit, QProgressBar, QSplitter, QStackedLayout, QWidget

from app.studio.review.commands import Command
from app.studio.review.link import CHANGE, Link
from app.studio.review.members import Members
from app.studio.review.sidebar import CLUSTERS, DECISIONS, Finder, Sidebar
from app.studio.review.why import WhyPane
from app.studio.session import Session
from app.studio.widgets import Notice, button, column, confirm, frame, label, named, open_at_size, row, tool_button
from plans.review.cases import Case, Entry, Listing, Outcome, Refusal
from transforms.matching.memory.decisions import Decision
from transforms.profiling.wording import several

# Explanations and previews wait for a pause, so that they never hold up the next decision.
_WHY_MILLISECONDS, _PREVIEW_MILLISECONDS = 120, 700
_MANY_ROWS = 20_000
_MOST_TAKEN_OUT = 50  # at once, since each makes a decision that names all the others
_KEEP_APART = "Keep apart"
_TABLES = "Tables (*.csv *.xlsx *.parquet *.json)"


class ReviewWindow(QWidget):
    def __init__(self, parent: QWidget, session: Session, step: str) -> None:
        super().__init__(parent, Qt.WindowType.Window)
        self.setWindowTitle(f"Review {step}")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.step, self._session, self.link = step, session, Link(self, session, step)
        self.sidebar, self.members, self._why, self._notice = Sidebar(self.link), Members(), WhyPane(), Notice()
        self._entry: Entry | None = None  # on view. It is in no list if it came from the grid.
        self._first: Sequence[int] = ()  # rows to show once the sitting is open
        self._made: list[Entry | None] = []  # where each change of this sitting was made
        self._standing, self._compared = 0, list[int]()
        self._explaining = QTimer(self, singleShot=True, interval=_WHY_MILLISECONDS)
        self._previewing = QTimer(self, singleShot=True, interval=_PREVIEW_MILLISECONDS)
        self._lay_out()
        self._explaining.timeout.connect(self._explain)
        self._previewing.timeout.connect(session.look_again)
        self.link.opened.connect(self._opened)
        self.link.changed.connect(self._refresh)
        self.link.failed.connect(lambda problem: self._notice.say(problem, "bad", closable=True))
        self.sidebar.chosen.connect(lambda: self._show(self.sidebar.entries.entry))
        self.sidebar.moved.connect(self._notice.hide)
        self.sidebar.search.returnPressed.connect(self.members.setFocus)
        self.members.moved.connect(self._refresh)
        self.members.moved.connect(self._explaining.start)
        self.members.doubleClicked.connect(self._pick_or_type)
        session.changed.connect(self._follow)
        session.document.opened.connect(self.close)
        if not all(map(session.stored, session.inputs(step))):
            session.document.select([step])  # so that they come first
        self._follow()

    @property
    def busy(self) -> bool:
        return self.link.busy or self.sidebar.loading or self._explaining.isActive() or self._previewing.isActive()

    def turn_to(self, places: Sequence[int], tab: str = "") -> None:
        if tab:
            self.sidebar.turn_to(tab)
        if not self.link.ready:
            self._first = places
        elif places:
            self.sidebar.entries.go_to(-1)
            self._show(Entry("", "", list(places)))

    def changeEvent(self, event: QEvent) -> None:
        """Matching a large table again after each decision would hold up the next, so that waits until one leaves."""
        if event.type() == QEvent.Type.ActivationChange:
            rows = sum(each.rows for each in map(self._session.stored, self._session.inputs(self.step)) if each)
            self._session.defer(self.step, self.isVisible() and self.isActiveWindow() and rows > _MANY_ROWS)

    def closeEvent(self, event: QCloseEvent) -> None:
        self._session.changed.disconnect(self._follow)
        self._session.defer(self.step, False)
        self._explaining.stop()
        self.link.close()
        if self._previewing.isActive():
            self._session.look_again()

    def _lay_out(self) -> None:
        self._summary, self._says = label(role="muted"), label(role="muted", wrap=True)
        self._says.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._meter = named(QProgressBar(), "Progress")
        self._meter.setRange(0, 0)
        self._meter.setFixedWidth(220)
        self._undo = button("Undo", self._take_back, icon_name="undo")
        self._importer = button("Import…", self._import, icon_name="import")
        self._exporter = button("Export…", self._export, icon_name="export")
        head = row(label("Review matches", "title"), self._summary, None, self._undo, self._importer, self._exporter)
        head.setContentsMargins(16, 10, 10, 10)
        head.insertSpacing(1, 4)
        split = QSplitter(Qt.Orientation.Vertical, childrenCollapsible=False)
        split.addWidget(self.members)
        split.addWidget(self._why)
        split.setSizes([390, 210])
        case = column(frame(self._command_bar(), "bar"), split, spacing=0)
        case.setStretchFactor(split, 1)
        self._pages = QStackedLayout()
        self._pages.addWidget(frame(column(None, self._says, row(None, self._meter, None), None, margin=40), "panel"))
        self._pages.addWidget(frame(case))
        rule = frame(row(), "rule")
        rule.setFixedWidth(1)
        right = column(self._pages, self._notice, spacing=0)
        right.setStretch(0, 1)
        body = column(frame(head, "bar"), row(self.sidebar, rule, frame(right, "workplace"), spacing=0), spacing=0)
        body.setStretch(1, 1)
        self.setLayout(body)
        open_at_size(self, 1280, 720)

    def _command_bar(self) -> QBoxLayout:
        members, make = self.members, partial(Command, self)
        self._withdraw = make("Withdraw", "Del", "Withdraw this decision", self._withdraw_decision, self._listed)
        self._accepting = make(_KEEP_APART, "A", "These rows are grouped as they should be", self._accept, lambda: True)
        self._accepting.primary().ensurePolished()
        self._accepting.setFixedWidth(self._accepting.sizeHint().width())
        grouping = [
            self._accepting,
            make("Take out", "X", "The selected row is none of the others", self._take_out, self._taken_out),
            make("Split off", "S", "The selected rows make a cluster of their own", self._split, self._split_off),
            make("Merge", "M", "The two clusters that are being compared are one", self._merge, lambda: True),
            make("Compare with…", "C", "Show any other row beside these", self._compare, lambda: True),
        ]
        values = [
            make("Pick value", "P", "This value survives", self._pick, lambda: members.place is not None),
            make("Type value…", "T", "Type the value that survives in this field", self._type, lambda: members.line),
        ]
        self.sidebar.foot.addWidget(self._withdraw)
        self._commands = [*grouping, *values, self._withdraw]
        moves = {"Previous (K)": ("chevron-up", "K", -1), "Next (J)": ("chevron-down", "J", 1)}
        for _, key, distance in moves.values():
            QShortcut(QKeySequence(key), self, partial(self._move, distance))
        QShortcut(QKeySequence.StandardKey.Undo, self, self._undo.click)
        QShortcut(QKeySequence.StandardKey.Find, self, self.sidebar.search.setFocus)
        QShortcut(QKeySequence.StandardKey.Close, self, self.close)
        arrows = [tool_button(sign, name, partial(self._move, far)) for name, (sign, _, far) in moves.items()]
        bar = row(*grouping, *values, None, *arrows, margin=8, spacing=6)
        bar.insertSpacing(len(grouping), 12)
        return bar

    def _follow(self) -> None:
        if self.step not in self._session.document.plan.nodes:
            self.close()
            return
        self.link.follow()
        if report := self._session.state(self.step).report:
            self.sidebar.entries.against = report.found.get("agreement", {}).get("against", ())
            self.sidebar.entries.viewport().update()

    def _refresh(self) -> None:
        link, settled = self.link, self.link.ready and not self.link.waits_for(CHANGE)
        on_view = link.ready and bool(self._entry and self.members.lines)
        coming = not link.problem and (not link.ready or link.waits_for("list", "case"))
        if on_view and not self._pages.currentIndex() and not self.sidebar.search.hasFocus():
            self._pages.setCurrentIndex(1)
            self.members.setFocus()
        self._pages.setCurrentIndex(int(on_view))
        doing = "Looking" if link.ready else link.doing.capitalize() or "Matching the rows"
        absent = (
            "None of its rows is in the table." * (not self._entry.places) if self._entry else self.sidebar.why_empty
        )
        self._says.setText(link.problem or (f"{doing}…" if coming else absent))
        self._meter.setVisible(coming)
        if not link.ready:
            self._notice.hide()
        self._summary.setText(self.step + f" · {several(self._standing, 'decision')}" * link.ready)
        self.sidebar.setEnabled(link.ready)
        for command in self._commands:
            command.setEnabled(link.ready and bool(command.when()) and (on_view or command is self._withdraw))
        self._accepting.setText(_KEEP_APART if len(self.members.case.groups) > 1 else "Accept")
        self._withdraw.setVisible(self.sidebar.on_view == DECISIONS)
        self._undo.setEnabled(settled and bool(self._standing or self._made))
        self._importer.setEnabled(link.ready)
        self._exporter.setEnabled(link.ready and self._standing > 0)

    def _opened(self, clusters: Listing, standing: int) -> None:
        self._standing, self._made, self._entry = standing, [], None
        self.members.show_case(Case(), None)
        self.sidebar.start(clusters)
        if any(each and each.partial for each in map(self._session.stored, self._session.inputs(self.step))):
            self._notice.say("These are the clusters among only the first rows of a very large source.", "warning")
        self.turn_to(self._first)
        self._first = ()

    def _show(self, entry: Entry | None) -> None:
        self._entry = entry
        self.link.drop("case")
        if entry:
            self.link.ask("case", "case", entry.places, done=partial(self._lay_case, entry))
        self._refresh()

    def _lay_case(self, entry: Entry, case: Case, cursor: int | None = None) -> None:
        """An entry keeps every row that was ever shown with it, so that one that is taken out stays in sight."""
        entry.places = list(dict.fromkeys([*entry.places, *case.places]))
        entry.done = case.done and not entry.decision
        self._entry, self._compared = entry, []
        self.link.drop("why")
        self.members.show_case(case, next(iter(entry.places[1:]), None) if cursor is None else cursor)
        self.sidebar.recount()
        self._explaining.start()

    def _move(self, distance: int) -> None:
        entries = self.sidebar.entries
        if self.link.ready and entries.at(entries.place + distance):
            self.sidebar.go_to(entries.place + distance)
            self._notice.hide()
            self._show(entries.entry)
        elif self.link.ready and distance > 0 and entries.entry:
            self._end_of_list()

    def _end_of_list(self) -> None:
        listing = self.sidebar.entries.listing
        if self.sidebar.on_view == CLUSTERS and len(listing.entries) < listing.total:
            more = "List those that are left", self.link.list_again
            self._notice.say(f"That was the last of the first {len(listing.entries):,}.", "info", more, closable=True)
        else:
            self._notice.say("That was the last one.", "good", closable=True)

    def _explain(self) -> None:
        """The selected rows; or the one under the cursor, and the first."""
        selected, cursor = self.members.selected, self.members.place
        if not (self.link.ready and self._entry):
            return
        first = [place for place in self._entry.places[:2] if place in self.members.case.keys]
        pair = [selected[0], selected[-1]] if len(selected) > 1 else [*first[:1], cursor, *first[1:]]
        pair = [place for place in dict.fromkeys(pair) if place is not None][:2]
        if len(pair) < 2:
            self.link.drop("why")
            self._why.show_why(None)
        elif pair != self._compared:
            self.link.ask("why", "why", *pair, done=self._why.show_why)
        self._compared = pair

    def _taken_out(self) -> bool:
        selected = self.members.selected
        groups = self.members.case.groups_of(selected)
        return len(selected) <= _MOST_TAKEN_OUT and any(len(group.places) > 1 for group in groups)

    def _split_off(self) -> list[Decision]:
        return self.members.case.split_off(self.members.selected)

    def _listed(self) -> int:
        """The number of the decision on view."""
        return self._entry.decision if self._entry else 0

    def _accept(self) -> None:
        if decisions := self.members.case.accepted():
            self._decide(decisions, onward=True)
        elif self._is_steady():
            self._move(1)

    def _take_out(self) -> None:
        self._decide(self.members.case.taken_out(self.members.selected))

    def _split(self) -> None:
        self._decide(self._split_off())

    def _merge(self) -> None:
        """The clusters of the selected rows; or the first, and the one under the cursor."""
        case, line = self.members.case, self.members.line
        chosen = case.groups_of(self.members.selected)
        if len(chosen) < 2 <= len(case.groups):
            chosen = [case.groups[0], line.group if line and line.group is not case.groups[0] else case.groups[1]]
        if len(chosen) > 1:
            self._decide(case.merged(chosen))
        elif self._compare("Merge with which row?"):
            self._notice.say("If these are one, choose Merge again.", closable=True)

    def _compare(self, headline: str = "Compare with which row?") -> bool:
        finder, entry, cursor = Finder(self, self.link, headline), self._entry, self.members.place
        found = finder.entries.entry if finder.exec() else None
        finder.deleteLater()
        if entry and found and self.link.ready:
            ours = entry.places[0] if cursor is None else cursor
            entry.places = list(dict.fromkeys([ours, *found.places, *entry.places]))
            self._show(entry)
        return bool(found)

    def _pick_or_type(self) -> None:
        self._type() if self.members.place is None else self._pick()

    def _pick(self) -> None:
        case, line, place, name = self.members.case, self.members.line, self.members.place, self.members.column
        if line and place is not None:
            self._decide(case.picked(place, name), case.choices(line.group, name))

    def _type(self) -> None:
        case, line, name = self.members.case, self.members.line, self.members.column
        if not line:
            return
        field = named(QLineEdit(line.group.golden[name].text), "Value")
        field.selectAll()
        about = "It survives in this cluster's golden record, whatever its rows hold."
        if confirm(self, f"The value of {name}", about, "Keep this value", field) and case is self.members.case:
            self._decide(case.typed(line.group, name, field.text()), case.choices(line.group, name))

    def _withdraw_decision(self) -> None:
        self._decide([], [self._listed()])

    def _is_steady(self) -> bool:
        """A key that is pressed before the next case shows must not decide on it unseen."""
        return self.link.ready and not self.link.waits_for(CHANGE, "case")

    def _decide(self, decisions: Sequence[Decision], replacing: Sequence[int] = (), onward: bool = False) -> None:
        if not (self._is_steady() and (here := self._entry)):
            return
        entries = self.sidebar.entries
        there = (onward and not here.decision and entries.at(entries.place + 1)) or here

        def answered(answer: Outcome | Refusal) -> None:
            if isinstance(answer, Refusal):
                again = partial(self._decide, decisions, [*replacing, *answer.in_the_way], onward)
                words = f"Withdraw {'it' if len(answer.in_the_way) == 1 else 'them'} and go on"
                self._notice.say(answer.words, "bad", *[(words, again)] * (self._entry is here), closable=True)
                return
            self._made.append(here)
            here.done = here.done or (onward and not here.decision)
            if there is not here and self._entry is here:
                self.sidebar.go_to(entries.place + 1)
                self._entry = there
            self._changed(there, answer, self.members.place if there is here else None)
            if onward and there is here and self._notice.isHidden():
                self._move(1)

        self._notice.hide()
        self._explaining.stop()
        self.link.change("record", decisions, replacing, there.places, done=answered)

    def _take_back(self) -> None:
        entry = (self._made[-1] if self._made else None) or Entry("", "", [])

        def answered(outcome: Outcome) -> None:
            del self._made[-1:]
            listed = enumerate(self.sidebar.entries.listing.entries)
            self.sidebar.entries.go_to(next((place for place, each in listed if each is entry), -1))
            self._entry = entry
            self._changed(entry, outcome)

        self.link.drop("case")
        self.link.change("undo", entry.places, done=answered)

    def _changed(self, entry: Entry | None, outcome: Outcome, cursor: int | None = None) -> None:
        self._standing = outcome.standing
        if entry and entry is self._entry:
            self._lay_case(entry, outcome.case, cursor)
        elif self._entry:
            self._show(self._entry)
        self._notice.say(f"{outcome.words} {self.link.news()}".strip(), closable=True)
        self.sidebar.decided()
        self._previewing.start()

    def _import(self) -> None:
        def answered(outcome: Outcome) -> None:
            self._made += [entry] * (outcome.standing != self._standing)
            self._changed(entry, outcome)

        chosen, _ = QFileDialog.getOpenFileName(self, "Import decisions", str(self._session.document.folder), _TABLES)
        if chosen and self._is_steady():
            entry = self._entry
            self.link.change("take_in", Path(chosen), entry.places if entry else [], done=answered)

    def _export(self) -> None:
        start = self._session.document.folder / f"{self.step} decisions.csv"
        chosen, _ = QFileDialog.getSaveFileName(self, "Export decisions", str(start), _TABLES)
        if chosen and self.link.ready:
            path = Path(chosen if Path(chosen).suffix else f"{chosen}.csv")
            self.link.ask("export", "give_out", path, done=lambda words: self._notice.say(words, "good", closable=True))
