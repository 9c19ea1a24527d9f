"""A user timer: see systemd.timer(5), and "Command lines" in systemd.service(5)."""

import os
from pathlib import Path

from plans.jobs.timers.system import PURPOSE, Timer, call

_ESCAPES = str.maketrans({"\\": "\\\\", '"': '\\"', "%": "%%", "$": "$$"})


class Systemd(Timer):
    title = "systemd"

    def units(self) -> dict[str, str]:
        # The program's own path may hold no quote or backslash, however escaped, so it goes in as an argument.
        words = " ".join(f'"{word.translate(_ESCAPES)}"' for word in self.command)
        head = f"[Unit]\nDescription={PURPOSE}\n\n"
        return {
            f"{self.name}.service": f"{head}[Service]\nType=simple\nExecStart=/usr/bin/env nice {words}\n",
            f"{self.name}.timer": (
                f"{head}[Timer]\nOnCalendar=minutely\nAccuracySec=1s\n\n[Install]\nWantedBy=timers.target\n"
            ),
        }

    def install(self) -> None:
        _folder().mkdir(parents=True, exist_ok=True)
        try:
            for name, text in self.units().items():
                (_folder() / name).write_text(text, encoding="utf-8")
            call("systemctl", "--user", "daemon-reload")
            call("systemctl", "--user", "enable", "--now", f"{self.name}.timer")
        except BaseException:
            self._delete_units()
            raise

    def uninstall(self) -> None:
        if (_folder() / f"{self.name}.timer").exists():
            call("systemctl", "--user", "disable", "--now", f"{self.name}.timer")
            self._delete_units()
            call("systemctl", "--user", "daemon-reload")

    def _delete_units(self) -> None:
        for name in self.units():
            (_folder() / name).unlink(missing_ok=True)


def _folder() -> Path:
    return Path(os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config", "systemd", "user")
