"""What a run changes in the world. Effects are staged as files, and committed together when all has succeeded."""

import os
import shutil
from abc import abstractmethod
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import ClassVar

from pydantic import BaseModel, ConfigDict

from qkb.errors import OnefoldError

Commit = Callable[[], None]


class Effect(BaseModel):
    """Plain data that names staged files, so that another process can commit it days later."""

    model_config = ConfigDict(frozen=True, defer_build=True)

    reversible: ClassVar[bool] = False  # reversible effects commit first, so that a later failure undoes them

    @abstractmethod
    def prepared(self) -> AbstractContextManager[Commit]:
        """Does all that is slow or may fail, and gives the last quick move. Leaving on an error takes it back."""


class PutFile(Effect):
    reversible: ClassVar[bool] = True

    staged: Path
    target: Path

    @contextmanager
    def prepared(self) -> Iterator[Commit]:
        # Beside the target, because only a rename within one file system is atomic.
        new, old = (self.target.with_name(f".{self.target.name}.onefold-{age}") for age in ("new", "old"))
        replaced = False

        def commit() -> None:
            nonlocal replaced
            with self._explained():
                new.replace(self.target)
            replaced = True

        try:
            with self._explained():
                self.target.parent.mkdir(parents=True, exist_ok=True)
                link_or_copy(self.staged, new)
                old.unlink(missing_ok=True)
                if self.target.exists():
                    link_or_copy(self.target, old)
                    shutil.copymode(self.target, new)
            yield commit
        except BaseException:
            if replaced and old.exists():
                old.replace(self.target)
            elif replaced:
                self.target.unlink()
            raise
        finally:
            for leftover in (new, old):
                if leftover.exists():
                    leftover.unlink()

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            hint = " If it is open in another program, close it." if isinstance(error, PermissionError) else ""
            raise OnefoldError(f"Cannot write {self.target}: {error.strerror}.{hint}") from error


def link_or_copy(source: Path, copy: Path) -> None:
    copy.unlink(missing_ok=True)
    try:
        os.link(source, copy)
    except OSError:  # another file system, or one without links
        shutil.copy2(source, copy)
