"""The plan as a whole, in the form's place while no step is selected."""

from functools import partial
from itertools import takewhile

from PySide6.QtCore import Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QFrame, QWidget

from app.studio.icons import step_icon
from app.studio.session import Session
from app.studio.widgets import button, clear, column, frame, label, on_any, row, scrolling

_MOST_LISTED = 8
_FIRST_MOVES = (
    ("Bring in a table", "Drop a file on the canvas, or use Add data."),
    ("Clean and match it", "Take a suggestion from under its rows, or add any step. Each shows its result at once."),
    ("Run", "A preview writes nothing. Your results are saved when you run the plan."),
)


class Overview(QFrame):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.setAccessibleName("The plan")
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self._session, self._document = session, session.document
        self._shown: object = None
        self._body = column(spacing=14)
        self.setLayout(column(scrolling(column(self._body, None, margin=14))))
        on_any(self, self._follow, session.changed, self._document.changed, self._document.saved)

    def showEvent(self, event: QShowEvent) -> None:
        self._follow()

    def _follow(self) -> None:
        if not self.isVisible():
            return
        plan = self._document.plan
        states = {name: self._session.state(name) for name in plan.nodes}
        troubles = {
            "Needs attention": {name: state.problem for name, state in states.items() if state.problem},
            "Warnings": {name: s.report.warnings[0] for name, s in states.items() if s.report and s.report.warnings},
        }
        # A plan's first comment lines say what it is for.
        comments = [line.lstrip("# ") for line in takewhile(lambda line: line[:1] == "#", plan.text.splitlines())]
        if (shown := (self._document.title, comments, len(states), troubles)) == self._shown:
            return
        self._shown = shown
        clear(self._body)
        count = f"{len(states)} step{'s' * (len(states) != 1)}. Select one to see its settings and its rows."
        about = [label(text, "muted", wrap=True) for text in ("\n".join(comments[:6]), count * bool(states)) if text]
        self._body.addLayout(column(label(self._document.title, "title", wrap=True), *about))
        for heading, found in troubles.items():
            if found:
                cards = [self._trouble(name, text) for name, text in list(found.items())[:_MOST_LISTED]]
                self._body.addLayout(column(label(f"{heading} ({len(found)})", "section"), *cards, spacing=6))
        for number, (move, how) in enumerate(() if states else _FIRST_MOVES, 1):
            words = column(label(f"{number}. {move}", "heading"), label(how, "muted", wrap=True), margin=12, spacing=3)
            self._body.addWidget(frame(words, "card"))

    def _trouble(self, name: str, text: str) -> QWidget:
        link = button(name, partial(self._document.select, [name]), "link")
        link.setIcon(step_icon(self._document.plan.nodes[name].type))
        words = label(text[:240], "help", wrap=True)
        words.setIndent(5)
        return frame(column(row(link, None), words, margin=8, spacing=2), "card")
