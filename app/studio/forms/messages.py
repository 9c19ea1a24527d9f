"""What a step has to say: its problem with the ways out, its warnings and its notes."""

from functools import partial

from PySide6.QtWidgets import QWidget

from app.studio.forms.wording import for_the_window
from app.studio.grid.readings import answers
from app.studio.repairs import ways_out
from app.studio.session import Session, StepState
from app.studio.widgets import Act, Notice, button, clear, column, frame, label, row, tip

_LONGEST = 420  # characters of a message; its tooltip has the rest
_MOST_NOTES = 12
_UNTRUSTED = "This step holds code, SQL or a connection that someone else wrote. Read it before you let it run."


class Messages(QWidget):
    """Stays under the form, so that a message that comes and goes never moves the field being typed in."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.notice = Notice()
        self._ways, self._notes = row(spacing=6), column(spacing=6)
        self.notes = frame(self._notes)
        self._said: tuple[object, ...] = ()
        self.setLayout(column(self.notice, self._ways, margin=10, spacing=6))

    def follow(self, name: str | None) -> None:
        state = self._session.state(name) if name else StepState("ready")
        report = state.report
        notes = [(text, "warning") for text in report.warnings] if report else []
        notes += [(text, "help") for text in report.notes] if report else []
        said = name, state.status, state.problem, notes, state.problem and self._session.document.plan
        if said == self._said or (state.status == "waiting" and self._said and self._said[0] == name):
            return
        self._said = said
        text = _UNTRUSTED if state.status == "untrusted" else state.problem
        self.notice.say(text if len(text) <= _LONGEST else f"{text[:_LONGEST]}…", "bad" if state.problem else "warning")
        self.notice.setToolTip(tip(text) if len(text) > _LONGEST else "")
        clear(self._ways)
        self._ways.addStretch(1)
        for words, act in self._ways_out(name, text) if name and text else ():
            self._ways.addWidget(button(words, act))
        self.setVisible(bool(text))
        clear(self._notes)
        step_type = self._session.document.plan.nodes[name].type if name else ""
        for note, role in [("What it found", "section"), *notes[:_MOST_NOTES]]:
            self._notes.addWidget(label(for_the_window(note, step_type), role, wrap=True))
        self.notes.setVisible(bool(notes))

    def _ways_out(self, name: str, text: str) -> list[tuple[str, Act]]:
        document = self._session.document
        settings = document.plan.nodes[name].settings
        if stray := next((key for key in settings if f'no setting "{key}".' in text), None):  # no editor shows it
            rest = {key: value for key, value in settings.items() if key != stray}
            return [("Remove that setting", partial(document.set_settings, name, rest))]
        if ambiguous := self._session.state(name).ambiguous:
            return answers(self._session, name, *ambiguous)
        return ways_out(self, self._session, name)
