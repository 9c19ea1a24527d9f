"""What a session does while nobody is waiting for it."""

from collections.abc import Callable, Mapping
from importlib import import_module
from pathlib import Path
from threading import Thread

from PySide6.QtCore import QObject, QTimer, Signal

from app.studio.errands import Errand, Errands, worker
from plans.preview import jobs
from plans.preview.survey import Facts, Scene
from plans.preview.worker import Job
from qkb.base import DEFINITION_NAMES, DefinitionName

_POLL_MILLISECONDS = 2000


class Upkeep(QObject):
    outdated = Signal()  # a file has changed, or another window has cleared a preview away

    def __init__(self, parent: QObject, settled: Callable[[], tuple[Scene, Mapping[str, Facts]] | None]) -> None:
        """`settled` gives None while the quick worker is needed."""
        super().__init__(parent)
        self._settled, self._errands = settled, Errands(self)
        self._errand: Errand | None = None
        self._loaded: set[tuple[Path, int | None, DefinitionName]] = set()
        self._timer = QTimer(self, interval=_POLL_MILLISECONDS)
        self._timer.timeout.connect(self._poll)
        self._timer.start()
        Thread(target=import_module, args=["pyarrow.ipc"]).start()  # the first table must not wait for it

    def close(self) -> None:
        self._timer.stop()
        self._errands.cancel(self._errand, grace=_POLL_MILLISECONDS / 1000)

    def _poll(self) -> None:
        if not self._errand and (settled := self._settled()):
            scene, facts = settled
            files = {path: stamp for each in facts.values() for path, stamp in each.files.items()}
            keys = [each.key for each in facts.values() if each.preview]
            self._send(Job(jobs.outdated, (files, scene.cache, keys)))

    def _send(self, job: Job) -> None:
        self._errand = self._errands.send(worker("quick"), job, self._heard, self._heard)

    def _heard(self, answer: object) -> None:
        """Definitions are loaded one at a time, so that an edit never waits for more than one."""
        self._errand = None
        if answer is True:
            self.outdated.emit()
        elif settled := self._settled():
            wanted = ((settled[0].folder, worker("quick").pid, name) for name in DEFINITION_NAMES)
            if due := next((each for each in wanted if each not in self._loaded), None):
                self._loaded.add(due)
                self._send(Job(jobs.load_definition, (settled[0], due[2]), attempts=1))
