"""A standing question about cached tables, such as what a header or a form shows of them."""

from collections.abc import Callable, Sequence
from typing import Any

from PySide6.QtCore import QObject

from app.studio.session import Request, Session
from plans.model import Wire

_REMEMBERED = 12


class Question:
    """Asks again only when the question or its tables have changed. `answered` gets None if there is no answer."""

    def __init__(self, session: Session, owner: QObject, answered: Callable[[Any], object], pause: int = 0) -> None:
        """It is put to a worker only once it has stood for `pause` milliseconds."""
        self._session, self._owner, self._answered, self._pause = session, owner, answered, pause
        self._asked = ""
        self._answers: dict[str, Any] = {}
        self._request: Request | None = None
        self.problem = ""  # why there was no answer

    @property
    def open(self) -> bool:
        return self._request is not None

    def ask(self, function: Callable[..., Any], wires: Sequence[Wire], *args: Any, quick: bool = True) -> None:
        """Does nothing until the tables are cached: call it whenever the session changes."""
        tables = [self._session.stored(wire) for wire in wires]
        asked = repr((function, wires, [stored and stored.folder for stored in tables], args))
        if None in tables:
            self.drop()
        elif asked != self._asked:
            self.drop()
            self._asked = asked
            if asked in self._answers:
                self._done(self._answers.pop(asked))
                return
            self._request = self._session.ask(
                function,
                wires[0].step,
                wires,
                *args,
                done=self._done,
                failed=self._failed,
                owner=self._owner,
                quick=quick,
                pause=self._pause,
            )

    def drop(self) -> None:
        request, self._request, self._asked = self._request, None, ""
        if request:
            request.cancel()

    def _done(self, answer: Any) -> None:
        self._request, self.problem = None, ""
        self._answers = dict([*self._answers.items(), (self._asked, answer)][-_REMEMBERED:])
        self._answered(answer)

    def _failed(self, problem: str) -> None:
        self._request, self.problem = None, problem
        self._answered(None)
