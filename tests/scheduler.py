"""Stand-ins for the systems' schedulers. With them, the machine's own is not on the PATH at all."""

import json
import os
import sys

import pytest

_PROGRAM = """#!{python} -IS
import json, os, sys
name, args = os.path.basename(sys.argv[0]), sys.argv[1:]
state = os.path.join({folder!r}, name + ".state")
with open(os.path.join({folder!r}, "calls"), "a") as calls:
    print(json.dumps([name, *args]), file=calls)
if {refuses!r} in args:
    sys.exit("it is not allowed here")
if args == ["-l"] and os.path.exists(state):
    sys.stdout.buffer.write(open(state, "rb").read())
elif args == ["-l"]:
    sys.exit("no crontab for you")
elif args == ["-"]:
    open(state, "wb").write(sys.stdin.buffer.read())
elif args[0] in ("bootstrap", "/Create"):
    open(state, "wb").write(open(args[2 if name == "launchctl" else 4], "rb").read())
elif args[0] in ("bootout", "/Delete"):
    os.unlink(state)
elif args[0] in ("print", "/Query"):
    sys.exit(not os.path.exists(state))
"""


class Scheduler:
    def __init__(self, folder, monkeypatch):
        if os.name == "nt":
            pytest.skip("Windows would find its own schtasks, whatever the PATH")
        self.folder = folder
        monkeypatch.setenv("PATH", str(folder))
        monkeypatch.setenv("HOME", str(folder / "user"))
        monkeypatch.setenv("XDG_CONFIG_HOME", str(folder / "user" / ".config"))

    def offer(self, *names, refuses=None):
        for name in names:
            text = _PROGRAM.format(python=sys.executable, folder=str(self.folder), refuses=refuses)
            (self.folder / name).write_text(text)
            (self.folder / name).chmod(0o755)

    def state(self, name):
        return self.folder / f"{name}.state"

    @property
    def calls(self):
        calls = self.folder / "calls"
        return [json.loads(line) for line in calls.read_text().splitlines()] if calls.exists() else []

    @property
    def files(self):
        return sorted(path for path in (self.folder / "user").rglob("onefold-*") if path.is_file())
