"""A launch agent: see launchd.plist(5) and launchctl(1)."""

import os
import plistlib
from pathlib import Path

from plans.jobs.timers.system import Timer, call, succeeds


class Launchd(Timer):
    title = "launchd"

    def definition(self) -> bytes:
        return plistlib.dumps(
            {"Label": self.name, "ProgramArguments": list(self.command), "StartInterval": 60, "RunAtLoad": True}
        )

    def install(self) -> None:
        if self._path.exists() and self._path.read_bytes() == self.definition() and self._loaded():
            return  # loading it afresh would end the jobs that are running
        self.uninstall()
        self._path.parent.mkdir(parents=True, exist_ok=True)
        self._path.write_bytes(self.definition())
        self._path.chmod(0o644)  # launchd refuses a file that others may write
        try:
            call("launchctl", "bootstrap", self._domain, str(self._path))
        except BaseException:
            self._path.unlink()
            raise

    def uninstall(self) -> None:
        if self._loaded():
            call("launchctl", "bootout", f"{self._domain}/{self.name}")
        self._path.unlink(missing_ok=True)

    def _loaded(self) -> bool:
        return succeeds("launchctl", "print", f"{self._domain}/{self.name}")

    @property
    def _domain(self) -> str:
        return f"gui/{os.getuid()}"

    @property
    def _path(self) -> Path:
        return Path.home() / "Library" / "LaunchAgents" / f"{self.name}.plist"
