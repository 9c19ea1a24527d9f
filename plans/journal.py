"""The record of a commit in progress, from which any process can finish it or take it back after a kill."""

import hashlib
import json
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal, Self
from uuid import uuid4

from filelock import FileLock

from plans.home import home
from qkb.errors import OnefoldError
from transforms.effects import Effect, PutFile, explained

# files:    only files have been touched, and they can be taken back.
# tables:   a database may have committed as well.
# decided:  all that remains is repeatable, so the way out is forward.
Phase = Literal["files", "tables", "decided"]


@dataclass
class Journal:
    """Its phase is the ending of its file's name, since a rename needs no room on a full disk."""

    path: Path
    effects: Sequence[Effect]
    swaps: dict[str, list[str]] = field(default_factory=dict)  # by place: the stamps of the old file and the new

    @classmethod
    def begin(cls, effects: Sequence[Effect]) -> Self:
        journal = cls(_folder() / f"{uuid4().hex}.journal-1.files", effects)
        journal._save()
        return journal

    @property
    def phase(self) -> str:
        return self.path.suffix[1:]

    def enter(self, phase: Phase) -> None:
        with explained(self.path):
            self.path = self.path.replace(self.path.with_suffix(f".{phase}"))

    def note_swaps(self) -> None:
        """Once the files are prepared, and before any moves."""
        self.swaps = {file.place: [_file_stamp(file.target), _file_stamp(file.new)] for file in self._files}
        self._save()

    def redo(self) -> None:
        for effect in self.effects if self.phase == "decided" else ():
            if effect.repeatable:
                with suppress(OnefoldError, OSError), effect.prepared() as last_move:  # a later run may have come first
                    last_move()

    def close(self) -> None:
        """Takes the files back unless the commit was decided. If that fails, the journal stays for another try."""
        for file in self._files if self.phase != "decided" else ():
            old, new = self.swaps.get(file.place, ("", None))
            if _file_stamp(file.target) == new:  # else it never moved, or somebody has written it since
                file.take_back(existed=bool(old))
        for effect in self.effects:
            if isinstance(effect, PutFile):
                effect.tidy()
            elif self.phase == "decided" or (self.phase == "tables" and not effect.repeatable):
                with suppress(OSError):
                    _beside(effect, "written").write_text(uuid4().hex, encoding="ascii")
        self.path.unlink()

    @property
    def _files(self) -> list[PutFile]:
        return [effect for effect in self.effects if isinstance(effect, PutFile)]

    def _save(self) -> None:
        draft = _beside(self.effects[0], "draft")  # the next commit to this place replaces one that a kill left
        content = {"effects": [effect.packed() for effect in self.effects], "swaps": self.swaps}
        with explained(_folder()):
            draft.write_text(json.dumps(content), encoding="ascii")
            draft.replace(self.path)


def recover() -> None:
    """Settles every commit whose process has died. What cannot be settled now waits for the next call."""
    for path in _folder().glob("*.journal-1.*"):
        with suppress(OnefoldError, OSError, ValueError):  # a lock's Timeout is an OSError
            effects = [Effect.unpacked(packed) for packed in json.loads(path.read_bytes())["effects"]]
            with locked(effects, wait=False):
                journal = Journal(path, effects, json.loads(path.read_bytes())["swaps"])
                journal.redo()
                journal.close()


@contextmanager
def locked(effects: Iterable[Effect], wait: bool = True) -> Iterator[None]:
    """The system releases these locks however the process ends."""
    with ExitStack() as stack:
        for path in sorted({_beside(effect, "lock") for effect in effects}):
            with explained(_folder()):
                stack.enter_context(FileLock(path, blocking=wait))
        yield


def stamp(effect: Effect) -> str:
    """Changes whenever the effect's place is written."""
    if isinstance(effect, PutFile):
        return _file_stamp(effect.target)
    mark = _beside(effect, "written")
    return mark.read_text(encoding="ascii") if mark.exists() else ""


def _file_stamp(path: Path) -> str:
    try:
        status = path.stat()
    except (FileNotFoundError, NotADirectoryError):
        return ""
    return f"{status.st_size} {status.st_mtime_ns}"


def _beside(effect: Effect, ending: str) -> Path:
    return _folder() / f"{hashlib.sha256(effect.place.encode(errors='replace')).hexdigest()[:32]}.{ending}"


def _folder() -> Path:
    folder = home() / "commits"
    with explained(folder):
        folder.mkdir(exist_ok=True)
    return folder
