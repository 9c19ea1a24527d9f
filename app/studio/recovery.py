"""Unsaved work is written aside moments after each edit, so that a crash loses none of it."""

import json
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from uuid import uuid4

from PySide6.QtCore import QLockFile, QObject, QTimer

from app.studio.document import Document
from plans import file
from plans.home import home
from plans.model import Plan
from qkb.errors import OnefoldError
from qkb.toml import write_whole

_DELAY_MILLISECONDS = 1000
_writer = ThreadPoolExecutor(1, "onefold-autosave")  # a large plan is slow to turn into text


@dataclass(frozen=True)
class Draft:
    """The unsaved work of a window that never closed."""

    store: Path
    plan: Plan
    folder: Path
    path: Path | None
    foreign: list[str]

    @property
    def overtaken(self) -> bool:
        """Whether the plan's file was changed after this was written."""
        return bool(self.path and self.path.exists() and self.path.stat().st_mtime > self.store.stat().st_mtime)


class Autosave(QObject):
    def __init__(self, document: Document, parent: QObject) -> None:
        super().__init__(parent)
        self._document = document
        self._store = _folder() / f"{uuid4().hex}.json"
        self._lock = _lock(self._store)
        self._lock.lock()
        self._timer = QTimer(self, singleShot=True, interval=_DELAY_MILLISECONDS)
        self._timer.timeout.connect(self.write)
        document.changed.connect(lambda: self._timer.isActive() or self._timer.start())
        document.saved.connect(self.write)

    def write(self, replacing: Draft | None = None) -> None:
        document = self._document
        if document.modified:
            _writer.submit(
                _write, Draft(self._store, document.plan, document.folder, document.path, [*document.foreign])
            )
        else:
            _writer.submit(self._store.unlink, True)
        if replacing:
            _writer.submit(replacing.store.unlink, True).result()

    def close(self) -> None:
        self._timer.stop()
        _writer.submit(self._store.unlink, True).result()
        self._lock.unlock()


def abandoned() -> list[Draft]:
    """Newest first. An open window holds its draft's lock."""
    drafts = []
    for store in {path.with_suffix(".json") for kind in ("*.json", "*.lock") for path in _folder().glob(kind)}:
        if (lock := _lock(store)).tryLock(0):
            with suppress(OSError, ValueError, OnefoldError):  # all was saved, or a power cut left only a part
                drafts.append(_read(store))
            lock.unlock()
    return sorted(drafts, key=lambda draft: -draft.store.stat().st_mtime)


def _read(store: Path) -> Draft:
    kept = json.loads(store.read_text(encoding="utf-8"))
    path = Path(kept["path"]) if kept["path"] else None
    return Draft(store, file.loads(kept["plan"]), Path(kept["folder"]), path, kept["foreign"])


def _write(draft: Draft) -> None:
    kept = {"plan": file.dumps(draft.plan), "folder": draft.folder, "path": draft.path, "foreign": draft.foreign}
    write_whole(draft.store, json.dumps(kept, default=str))


def _folder() -> Path:
    (folder := home() / "drafts").mkdir(exist_ok=True)
    return folder


def _lock(store: Path) -> QLockFile:
    lock = QLockFile(str(store.with_suffix(".lock")))
    lock.setStaleLockTime(0)  # stale only when its process is gone
    return lock
