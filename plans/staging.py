"""Holds a run's effects until they are committed together."""

import os
import shutil
import threading
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from uuid import uuid4

from filelock import FileLock, Timeout

from plans.home import home
from transforms.effects import Effect

COMMITTING = threading.Lock()  # whoever would end the process abruptly takes this first


@contextmanager
def staging_folder() -> Iterator[Path]:
    """A folder that lasts as long as the block. If the process is killed, the next run removes it."""
    chosen = os.environ.get("ONEFOLD_SCRATCH")
    root = Path(chosen).resolve() / "onefold-staging" if chosen else home() / "staging"
    root.mkdir(parents=True, exist_ok=True)
    for lock in root.glob("*.lock"):
        with suppress(Timeout, OSError), FileLock(lock, blocking=False):
            _remove(lock.with_suffix(""))
    folder = root / uuid4().hex
    with FileLock(folder.with_suffix(".lock"), thread_local=False):
        folder.mkdir(mode=0o770 if chosen else 0o700)  # a cluster's executors may run as other users of the group
        try:
            yield folder
        finally:
            _remove(folder)


def commit(effects: Sequence[Effect]) -> None:
    """Prepares every effect before it commits any."""
    with COMMITTING, ExitStack() as stack:
        ordered = sorted(effects, key=lambda effect: not effect.reversible)
        for last_move in [stack.enter_context(effect.prepared()) for effect in ordered]:
            last_move()


def _remove(folder: Path) -> None:
    shutil.rmtree(folder, ignore_errors=True)
    with suppress(OSError):  # Windows keeps a held lock's file, and filelock removes it there
        folder.with_suffix(".lock").unlink()
