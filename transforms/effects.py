"""What a run changes in the world. Effects are staged as files, and committed together when all has succeeded."""

import errno
import os
import shutil
from abc import abstractmethod
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from importlib import import_module
from pathlib import Path
from typing import Any, ClassVar

from pydantic import BaseModel, ConfigDict

from qkb.errors import OnefoldError

Commit = Callable[[], None]


class Effect(BaseModel):
    """Plain data, with a `Path` field for each staged file, so that another process can commit it days later."""

    model_config = ConfigDict(frozen=True, defer_build=True)

    # Whether committing it twice does no harm. Such effects go last, and are done again if a kill came between.
    repeatable: ClassVar[bool] = False

    @property
    def place(self) -> str:
        """What it writes, in words. Effects with one place wait for each other."""
        return type(self).__name__

    @abstractmethod
    def prepared(self) -> AbstractContextManager[Commit]:
        """Does all that is slow or may fail, and gives the last quick move. Without that move, nothing changes."""

    def packed(self) -> dict[str, Any]:
        return {"module": type(self).__module__, "kind": type(self).__name__, "fields": self.model_dump(mode="json")}

    @staticmethod
    def unpacked(packed: dict[str, Any]) -> "Effect":
        try:
            kind: type[Effect] = getattr(import_module(packed["module"]), packed["kind"])
            return kind.model_validate(packed["fields"])
        except (ImportError, AttributeError, ValueError) as error:
            raise OnefoldError("Another version of Onefold made these outputs. Run the plan again.") from error


class PutFile(Effect):
    """The one effect that can be taken back: the previous file keeps a hidden name until all is committed."""

    staged: Path
    target: Path

    @property
    def place(self) -> str:
        return str(self.target)

    # Beside the target, because only a rename within one file system is atomic.
    @property
    def new(self) -> Path:
        return self.target.with_name(f".{self.target.name}.onefold-new")

    @property
    def old(self) -> Path:
        return self.target.with_name(f".{self.target.name}.onefold-old")

    @contextmanager
    def prepared(self) -> Iterator[Commit]:
        with explained(self.target):
            self.target.parent.mkdir(parents=True, exist_ok=True)
            self.tidy()
            self.new.touch()  # a new file, unlike a link, gets its folder's group and access rules
            if self.target.exists():
                self.target.open("r+b").close()  # fails while Excel has it
                link_or_copy(self.target, self.old)
                shutil.copymode(self.target, self.new)
            shutil.copyfile(self.staged, self.new)
        yield self._replace

    def take_back(self, existed: bool) -> None:
        with explained(self.target):
            if not existed:
                self.target.unlink()
            elif self.old.exists():
                self.old.replace(self.target)

    def tidy(self) -> None:
        for leftover in (self.new, self.old):
            with suppress(OSError):
                leftover.unlink()

    def _replace(self) -> None:
        with explained(self.target):
            self.new.replace(self.target)


@contextmanager
def explained(target: Path) -> Iterator[None]:
    """Trouble in writing there, as words."""
    try:
        yield
    except OSError as error:
        hints: dict[int | None, str] = {
            errno.EACCES: " If it is open in another program, such as Excel, close it.",
            errno.ENOSPC: " Free some space on that disk.",
        }
        raise OnefoldError(f"Cannot write {target}: {error.strerror or error}.{hints.get(error.errno, '')}") from error


def link_or_copy(source: Path, copy: Path) -> None:
    copy.unlink(missing_ok=True)
    try:
        os.link(source, copy)
    except OSError:  # another file system, or one without links
        shutil.copy2(source, copy)
