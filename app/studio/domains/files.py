"""Changes domain files from a window. Each change is saved at once, so that no window holds a stale copy."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QFileDialog, QWidget

from app.studio.domains.work import Change, undo
from app.studio.errands import Errands, worker
from app.studio.forms.host import Host
from app.studio.session import Session
from app.studio.widgets import Notice, tell
from plans.preview.worker import Failure, Job
from qkb import stored
from qkb.errors import OnefoldError

DOMAINS = "Domains (*.toml)"


@dataclass
class DomainHost(Host):
    """For the settings of a domain, whose paths start in its own folder."""

    folder: Path = Path()


def new_domain(parent: QWidget, folder: Path, subject: str) -> Path | None:
    """Asks where it should be. A file that is there already is kept as it is."""
    name = re.sub(r"\W+", "_", subject).strip("_").lower() or "domain"
    keeps = QFileDialog.Option.DontConfirmOverwrite
    chosen, _ = QFileDialog.getSaveFileName(parent, "New domain", str(folder / f"{name}.toml"), DOMAINS, options=keeps)
    if not chosen:
        return None
    path = Path(chosen if Path(chosen).suffix else f"{chosen}.toml")
    try:
        if not path.exists():
            stored.save(path, {})
    except OnefoldError as error:
        tell(parent, "The domain was not made", str(error))
        return None
    return path


class Clerk(QObject):
    """Has a worker do a window's jobs, in order, and remembers how to take its changes back."""

    changed = Signal()  # whether it is busy, or can undo

    def __init__(self, window: QWidget, session: Session, notice: Notice) -> None:
        super().__init__(window)
        self._session, self._notice, self._errands = session, notice, Errands(self)
        self.history: list[list[Change]] = []
        self.busy = 0

    def ask(self, function: Callable[..., Any], *args: Any, done: Callable[[Any], object]) -> None:
        def ended(answer: Any) -> None:
            self.busy -= 1
            if isinstance(answer, Failure):
                self._notice.say(answer.message, "bad", closable=True)
            else:
                done(answer)
            self.changed.emit()

        self.busy += 1
        self._notice.hide()
        self._errands.send(worker("side"), Job(function, args), ended, ended)
        self.changed.emit()

    def change(
        self, function: Callable[..., tuple[list[Change], Any]], *args: Any, done: Callable[[Any], object]
    ) -> None:
        def changed(answer: tuple[list[Change], Any]) -> None:
            self.history += [answer[0]] if answer[0] else []
            done(answer[1])
            self._session.look_again()

        self.ask(function, *args, done=changed)

    def undo(self, done: Callable[[], object]) -> None:
        if self.history:
            self.change(undo, self.history.pop(), done=lambda _: done())
