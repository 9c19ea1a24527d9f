"""Holds a run's effects until they are committed together."""

import shutil
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path

from plans.home import home
from transforms.effects import Effect


@contextmanager
def staging_folder() -> Iterator[Path]:
    root = home() / "staging"
    root.mkdir(exist_ok=True)
    folder = Path(tempfile.mkdtemp(dir=root))
    try:
        yield folder
    finally:
        shutil.rmtree(folder, ignore_errors=True)


def commit(effects: Sequence[Effect]) -> None:
    """Prepares every effect before it commits any."""
    with ExitStack() as stack:
        ordered = sorted(effects, key=lambda effect: not effect.reversible)
        for last_move in [stack.enter_context(effect.prepared()) for effect in ordered]:
            last_move()
