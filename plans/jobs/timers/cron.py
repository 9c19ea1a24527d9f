"""One line in the user's crontab: see crontab(5)."""

import os
import re

from plans.jobs.timers.system import Timer, call
from qkb.errors import OnefoldError

# cron ends a command at a bare %. Outside the quotes, \% is right whether cron or the shell takes the backslash off.
# Some crons also halve a pair of backslashes, so no two are left side by side.
_ESCAPES = str.maketrans({"'": "'\\''", "%": "'\\%'", "\\": "\\''"})


class Cron(Timer):
    title = "cron"

    def line(self) -> str:
        words = " ".join(f"'{word.translate(_ESCAPES)}'" for word in self.command)
        return f"* * * * * {words} >/dev/null 2>&1 # {self.name}"

    def install(self) -> None:
        self._replace_line(os.fsencode(self.line()))

    def uninstall(self) -> None:
        self._replace_line()

    def _replace_line(self, *new: bytes) -> None:
        try:
            lines = call("crontab", "-l").removesuffix(b"\n").split(b"\n")
        except OnefoldError as error:
            if not re.search("no crontab for|No such file", str(error)):
                raise  # a crontab that cannot be read must not be overwritten
            lines = []
        others = [line for line in lines if not line.endswith(f"# {self.name}".encode())]
        if (wanted := [*others, *new]) != lines:
            call("crontab", "-", given=b"".join(line + b"\n" for line in wanted))
