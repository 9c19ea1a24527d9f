import errno
import os
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing, contextmanager
from itertools import count
from pathlib import Path
from types import SimpleNamespace
from typing import ClassVar

import pytest

from plans.home import home
from plans.staging import commit, sweep
from qkb.errors import OnefoldError
from tests.desk import step, values
from transforms.effects import Effect, PutFile


class Mark(Effect):
    repeatable: ClassVar[bool] = True

    path: Path

    @contextmanager
    def prepared(self):
        yield lambda: self.path.write_text("new")


def effects_in(folder):
    files = [PutFile(staged=folder / "staged", target=folder / "out" / name) for name in "abc"]
    return [Mark(path=folder / "out" / "mark"), *files]


@pytest.fixture
def out(tmp_path):
    (tmp_path / "staged").write_text("new")
    (tmp_path / "out").mkdir()
    for name in "ab":
        (tmp_path / "out" / name).write_text("old")
    return tmp_path / "out"


def contents(folder):
    return {path.name: path.read_text() for path in folder.iterdir()}


OLD, NEW = dict.fromkeys("ab", "old"), dict.fromkeys(["a", "b", "c", "mark"], "new")


def killed(out, moment):
    """Commits in a fork that dies, without tidying, at the nth change to the disk. False if it ends before that."""
    if not hasattr(os, "fork"):
        pytest.skip("needs fork")
    changes = count(1)

    def die(event, args):
        if event in ("os.rename", "os.link", "os.remove", "shutil.copyfile") and next(changes) == moment:
            os._exit(9)

    if not (child := os.fork()):
        try:
            sys.addaudithook(die)
            commit(effects_in(out.parent))
        finally:
            os._exit(0)
    return os.waitpid(child, 0)[1] != 0


def test_a_kill_at_any_moment_ends_in_all_old_or_all_new(out):
    seen = []
    while killed(out, len(seen) + 1):
        after_kill = {name: text for name, text in contents(out).items() if not name.startswith(".")}
        assert set(after_kill.values()) <= {"old", "new"}
        sweep()
        assert contents(out) in (OLD, NEW)
        assert not list(home().glob("commits/*journal*"))
        seen.append((after_kill, contents(out)))
        shutil.rmtree(out)
        out.mkdir()
        for name in OLD:
            (out / name).write_text("old")
    assert ({"a": "new", "b": "old"}, OLD) in seen
    assert seen[-1][1] == contents(out) == NEW


def test_taking_back_spares_what_was_written_since(out):
    moment = 0
    while contents(out)["a"] == "old":
        sweep()
        assert killed(out, moment := moment + 1)
    (out / "a").write_text("somebody's own")
    sweep()
    assert contents(out) == {"a": "somebody's own", "b": "old"}


@pytest.mark.parametrize(
    ("owner", "call", "number", "hint"),
    [(os, "replace", errno.EACCES, "such as Excel, close it"), (shutil, "copyfile", errno.ENOSPC, "Free some space")],
)
def test_trouble_with_one_output_leaves_all_as_they_were(out, monkeypatch, owner, call, number, hint):
    real = getattr(owner, call)

    def failing(source, target):
        if Path(target).name in ("c", ".c.onefold-new"):
            raise OSError(number, os.strerror(number))
        return real(source, target)

    monkeypatch.setattr(owner, call, failing)
    with pytest.raises(OnefoldError, match=f"Cannot write .*c: .*{hint}"):
        commit(effects_in(out.parent))
    assert contents(out) == OLD


@pytest.mark.skipif(os.name == "nt", reason="POSIX modes")
def test_a_private_output_stays_private(out):
    (out / "a").chmod(0o600)
    commit(effects_in(out.parent))
    assert (contents(out), (out / "a").stat().st_mode & 0o777) == (NEW, 0o600)


@pytest.mark.skipif(os.name == "nt", reason="POSIX limits")
def test_a_disk_that_fills_up_while_a_run_writes(desk):
    plan = desk.plan(values(*["x" * 100] * 5000))
    desk.put("out.csv", "yesterday")
    limited = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (99999, 99999)); import app.cli.__main__"
    done = subprocess.run(
        [sys.executable, "-B", "-c", limited, "run", plan], capture_output=True, text=True, check=False
    )
    assert (done.returncode, (desk.folder / "out.csv").read_text()) == (1, "yesterday")
    assert "File too large" in done.stderr
    assert "unexpected" not in done.stderr
    assert not list(home().glob("staging/*"))


def test_a_full_scratch_disk_is_named(desk, monkeypatch):
    monkeypatch.setattr(shutil, "disk_usage", lambda folder: SimpleNamespace(free=0))
    assert f"The disk of {home() / 'staging'} is full" in desk.error(values("a"), step("code", source="raise OSError"))


def test_a_database_that_fails_to_commit_takes_the_files_back(desk, monkeypatch):
    import sqlalchemy as sql

    def dropped(connection):
        raise sql.exc.OperationalError("COMMIT", None, Exception("server closed the connection"))

    to_database = {"db": step("write", input="rows", url="sqlite:///out.db", table="people", mode="replace")}
    desk.run(values("old"), extra=to_database)
    monkeypatch.setattr(sql.Connection, "commit", dropped)
    said = desk.error(values("new"), extra=to_database)
    assert "server closed the connection. The files are as they were. Check whether the rows reached" in said
    assert desk.rows() == [{"id": "1", "v": "old"}]
    with closing(sqlite3.connect(desk.folder / "out.db")) as database:
        assert database.execute("SELECT v FROM people").fetchall() == [("old",)]
    assert not list(desk.folder.glob(".*"))
