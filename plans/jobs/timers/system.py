"""What the systems' timers share."""

import os
import subprocess
import sys
from abc import ABC, abstractmethod
from dataclasses import dataclass
from pathlib import Path
from typing import ClassVar

from plans.jobs.supervise import NO_CONSOLE
from qkb.errors import OnefoldError

PURPOSE = "Starts the Onefold jobs that are due"


@dataclass(frozen=True)
class Timer(ABC):
    title: ClassVar[str]

    name: str
    command: tuple[str, ...]

    @abstractmethod
    def install(self) -> None:
        """Leaves a tick that is running alone."""

    @abstractmethod
    def uninstall(self) -> None:
        """Does nothing if the timer is gone already."""


def onefold() -> tuple[str, ...]:
    """This installation's command, with no console on Windows. -P keeps the current folder's files from being run."""
    python = str(Path(sys.executable).with_name("pythonw.exe")) if os.name == "nt" else sys.executable
    return python, "-P", "-m", "app.cli"


def call(*command: str, given: bytes = b"") -> bytes:
    try:
        done = subprocess.run(
            command,
            input=given,
            capture_output=True,
            env=os.environ | {"LC_ALL": "C"},
            timeout=60,
            creationflags=NO_CONSOLE,
            check=False,
        )
    except FileNotFoundError:
        raise OnefoldError(f"This computer has no {command[0]} command.") from None
    except subprocess.TimeoutExpired:
        raise OnefoldError(f"{command[0]} did not answer.") from None
    if done.returncode:
        said = " ".join((done.stderr or done.stdout).decode("oem" if os.name == "nt" else "utf-8", "replace").split())
        raise OnefoldError(f"{command[0]} says: {said or f'error {done.returncode}'}")
    return done.stdout


def succeeds(*command: str) -> bool:
    try:
        call(*command)
    except OnefoldError:
        return False
    return True
