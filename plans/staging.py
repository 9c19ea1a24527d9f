"""Holds a run's effects until they are committed together."""

import os
import shutil
import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from uuid import uuid4

from filelock import FileLock

from plans.home import home
from plans.journal import Journal, locked, recover, stamp
from qkb.errors import OnefoldError
from transforms.effects import Effect, PutFile, explained

COMMITTING = threading.Lock()  # whoever would end the process abruptly takes this first


class Outdated(OnefoldError):
    """Something newer is in the place of what was to be committed."""


@contextmanager
def staging_folder() -> Iterator[Path]:
    """A folder that lasts as long as the block. If the process is killed, the next run removes it."""
    sweep()
    folder = _root() / uuid4().hex
    shared = os.environ.get("ONEFOLD_SCRATCH")  # a cluster's executors may run as other users of the group
    with ExitStack() as stack:
        with explained(folder.parent):
            folder.parent.mkdir(parents=True, exist_ok=True)
            stack.enter_context(FileLock(folder.with_suffix(".lock"), thread_local=False))
            stack.callback(_remove, folder)
            folder.mkdir(mode=0o770 if shared else 0o700)
        yield folder


def sweep() -> None:
    """Puts right and clears away what killed runs have left."""
    recover()
    for lock in _root().glob("*.lock"):
        with suppress(OSError), FileLock(lock, blocking=False):  # its Timeout is an OSError
            _remove(lock.with_suffix(""))


def commit(
    effects: Sequence[Effect], stamps: Mapping[str, str] = {}, no_return: Callable[[], None] = lambda: None
) -> None:
    """Prepares every effect before it commits any: first the files, then databases, then what is repeatable.

    Refuses if a place no longer has its stamp. Calls `no_return` before the first move that cannot be taken back.
    """
    if not effects:
        return
    recover()
    with locked(effects), COMMITTING:
        for effect in effects:
            if effect.place in stamps and stamps[effect.place] != stamp(effect):
                raise Outdated(f"Something newer has been written to {effect.place} since this run.")
        journal = Journal.begin(effects)
        try:
            _move(journal, no_return)
        except KeyboardInterrupt:
            journal.redo()
            raise
        except Exception as error:
            tables = [effect.place for effect in _tables(effects)]
            if journal.phase == "decided":
                journal.enter("tables")
            if journal.phase == "tables" and tables and isinstance(error, OnefoldError):
                doubt = f"The files are as they were. Check whether the rows reached {', '.join(tables)}."
                raise OnefoldError(f"{error} {doubt}") from error
            raise
        finally:
            journal.close()


def _move(journal: Journal, no_return: Callable[[], None]) -> None:
    files = [effect for effect in journal.effects if isinstance(effect, PutFile)]
    repeatable = [effect for effect in journal.effects if effect.repeatable]
    with ExitStack() as stack:
        file_moves, table_moves, last_moves = (
            [stack.enter_context(effect.prepared()) for effect in group]
            for group in (files, _tables(journal.effects), repeatable)
        )
        journal.note_swaps()
        for move in file_moves:
            move()
        if table_moves:
            no_return()
            journal.enter("tables")
        for move in table_moves:
            move()
        journal.enter("decided")
        for move in last_moves:
            move()


def _tables(effects: Sequence[Effect]) -> list[Effect]:
    return [effect for effect in effects if not isinstance(effect, PutFile) and not effect.repeatable]


def _remove(folder: Path) -> None:
    recover()  # a commit that a kill cut short may still need what is staged here
    shutil.rmtree(folder, ignore_errors=True)
    with suppress(OSError):  # Windows keeps a held lock's file, and filelock removes it there
        folder.with_suffix(".lock").unlink()


def _root() -> Path:
    chosen = os.environ.get("ONEFOLD_SCRATCH")
    return Path(chosen).resolve() / "onefold-staging" if chosen else home() / "staging"
