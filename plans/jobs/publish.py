"""Puts a job's outputs in place: at once, or days after the gate held them."""

import json
import shutil
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import ClassVar

from plans.jobs import store
from plans.jobs.model import Run
from plans.journal import stamp
from plans.staging import Outdated, commit
from qkb.errors import OnefoldError
from transforms.effects import Commit, Effect, explained

_MANIFEST = "effects-1.json"


class Published(Effect):
    """The history's word on a run is part of its commit, so that no kill can set the two at odds."""

    repeatable: ClassVar[bool] = True

    job: int
    run: int
    message: str
    ended: float | None

    @property
    def place(self) -> str:
        return f"the history of job {self.job}"

    @contextmanager
    def prepared(self) -> Iterator[Commit]:
        yield self._record

    def _record(self) -> None:
        with suppress(OnefoldError):  # no reason to take the outputs back
            store.update(self.run, status="ok", message=self.message, ended=self.ended or time.time())


def publish(run: Run, effects: Sequence[Effect], no_return: Callable[[], None]) -> None:
    commit([*effects, Published(job=run.job, run=run.id, message="", ended=None)], no_return=no_return)


def hold(run: Run, effects: Sequence[Effect], scratch: Path) -> None:
    """Moves the staged files out of the scratch folder, which is about to go."""
    with explained(run.held):
        run.held.mkdir()
        stamps = {effect.place: stamp(effect) for effect in effects}
        packed = [_moved(effect, scratch, run.held).packed() for effect in effects]
        (run.held / _MANIFEST).write_text(json.dumps({"effects": packed, "stamps": stamps}), encoding="ascii")


def release(run: Run) -> None:
    try:
        content = json.loads((run.held / _MANIFEST).read_bytes())
    except (OSError, ValueError) as error:
        raise OnefoldError("The held outputs are gone, or are from another version. Run the job again.") from error
    accepted = Published(
        job=run.job, run=run.id, message=f"Accepted after it was held.\n{run.message}", ended=run.ended
    )
    try:
        commit([*map(Effect.unpacked, content["effects"]), accepted], content["stamps"])
    except Outdated as error:
        raise OnefoldError(f"{error} Accepting it would undo that. Run the job again.") from error


def _moved(effect: Effect, source: Path, target: Path) -> Effect:
    staged = {name: path for name, path in effect if isinstance(path, Path) and path.is_relative_to(source)}
    moved = {name: target / path.relative_to(source) for name, path in staged.items()}
    for name, path in staged.items():
        moved[name].parent.mkdir(parents=True, exist_ok=True)
        shutil.move(path, moved[name])
    return effect.model_copy(update=moved)
