"""The memory file. It is SQLite, and every change is one transaction, so that a kill leaves it whole."""

import getpass
import json
import sqlite3
from collections.abc import Collection, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from pathlib import Path
from typing import ClassVar

from qkb.errors import OnefoldError
from transforms.effects import Commit, Effect, explained
from transforms.matching.memory.decisions import Decision, refuse_contradiction

_APPLICATION, _VERSION = int.from_bytes(b"1fld"), 1
_PATIENCE = 60  # seconds to wait for another writer
IDS = "CREATE TABLE ids (part INTEGER PRIMARY KEY, parquet BLOB NOT NULL)"
# Nothing that a person did is ever deleted: it is withdrawn by a later action, or its action is undone.
_TABLES = (
    """CREATE TABLE actions (
        number INTEGER PRIMARY KEY, who TEXT NOT NULL, at TEXT NOT NULL, undone_by TEXT, undone_at TEXT)""",
    """CREATE TABLE decisions (
        number INTEGER PRIMARY KEY, action INTEGER NOT NULL REFERENCES actions, kind TEXT NOT NULL,
        keys TEXT NOT NULL, others TEXT NOT NULL, field TEXT, value TEXT, who TEXT NOT NULL, at TEXT NOT NULL,
        withdrawn_by INTEGER REFERENCES actions)""",
    "CREATE TABLE runs (number INTEGER PRIMARY KEY, name TEXT NOT NULL, at TEXT NOT NULL, key TEXT, next_id INTEGER)",
    IDS,
)
_DECISIONS = "SELECT kind, keys, others, field, value, number, who, at FROM decisions WHERE {} ORDER BY number"
_DONE = "(SELECT number FROM actions WHERE undone_at IS NULL)"
_STANDING = f"action IN {_DONE} AND (withdrawn_by IS NULL OR withdrawn_by NOT IN {_DONE})"


@dataclass(frozen=True)
class LastRun:
    """The last run that moved ids."""

    name: str = ""  # unique
    key: str = ""  # the columns that its keys came from
    next_id: int = 1


@dataclass(frozen=True)
class Undone:
    removed: list[Decision]
    restored: list[Decision]


@dataclass(frozen=True)
class Memory:
    """Reading never makes the file."""

    path: Path

    def decisions(self) -> list[Decision]:
        """Those that stand, the oldest first."""
        with self.opened() as database:
            return _decisions(database, _STANDING)

    def record(self, *decisions: Decision, replacing: Collection[int] = ()) -> list[Decision]:
        """One action, which `undo` takes back: adds decisions, and withdraws those with the numbers `replacing`.

        Raises `Contradiction`, and then changes nothing.
        """
        for decision in decisions:
            decision.check()
        with self.opened(writing=True) as database:
            standing = _decisions(database, _STANDING)
            for number in set(replacing).difference(each.number for each in standing):
                raise OnefoldError(f"There is no decision number {number}, or it no longer stands.")
            refuse_contradiction([each for each in standing if each.number not in replacing], decisions)
            who, now = _who(), _now()
            action = database.execute("INSERT INTO actions (who, at) VALUES (?, ?)", (who, now)).lastrowid
            database.executemany(
                "UPDATE decisions SET withdrawn_by = ? WHERE number = ?", ((action, n) for n in replacing)
            )
            signed = (replace(each, who=each.who or who, when=each.when or now) for each in decisions)
            database.executemany(
                "INSERT INTO decisions VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, NULL)",
                (
                    (action, d.kind, json.dumps(d.keys), json.dumps(d.others), d.column, d.value, d.who, d.when)
                    for d in signed
                ),
            )
            recorded = _decisions(database, f"action = {action}")
            database.commit()
        return recorded

    def undo(self) -> Undone | None:
        """Takes back the latest action that still stands, if there is one."""
        with self.opened(writing=self.path.exists()) as database:
            [action] = database.execute(f"SELECT max(number) FROM {_DONE}").fetchone()
            if action is None:
                return None
            undone = Undone(*(_decisions(database, f"{column} = {action}") for column in ("action", "withdrawn_by")))
            database.execute(
                "UPDATE actions SET undone_by = ?, undone_at = ? WHERE number = ?", (_who(), _now(), action)
            )
            database.commit()
        return undone

    def ids(self) -> tuple[LastRun, list[bytes]]:
        """With the table of ids, as Parquet files."""
        with self.opened() as database:
            return _last_run(database), [part for (part,) in database.execute("SELECT parquet FROM ids ORDER BY part")]

    @contextmanager
    def opened(self, writing: bool = False) -> Iterator[sqlite3.Connection]:
        """In a transaction that the caller must commit."""
        try:
            with explained(self.path):
                if writing:
                    self.path.parent.mkdir(parents=True, exist_ok=True)
                exists = self.path.exists() and self.path.stat().st_size > 0
            with closing(sqlite3.connect(self.path if writing or exists else ":memory:", _PATIENCE)) as database:
                database.execute("BEGIN IMMEDIATE" if writing else "BEGIN")
                self._prepare(database)
                yield database
        except sqlite3.Error as error:
            raise OnefoldError(f"Cannot use {self.path} as the memory: {error}.") from error

    def _prepare(self, database: sqlite3.Connection) -> None:
        query = "SELECT *, (SELECT count(*) FROM sqlite_master) FROM pragma_application_id, pragma_user_version"
        application, version, tables = database.execute(query).fetchone()
        if not tables:
            for statement in (*_TABLES, f"PRAGMA application_id = {_APPLICATION}", f"PRAGMA user_version = {_VERSION}"):
                database.execute(statement)
        elif application != _APPLICATION:
            raise OnefoldError(f"{self.path} is another program's database. Choose another file for the memory.")
        elif version > _VERSION:
            raise OnefoldError(f"A newer version of Onefold wrote {self.path}. Update Onefold to use it.")


class SaveIds(Effect):
    """Replaces the ids, and leaves the decisions alone."""

    repeatable: ClassVar[bool] = True

    staged: Path  # a database that holds only the table `ids`
    memory: str
    after: str  # the name of the run whose ids these were made from
    run: LastRun

    @property
    def place(self) -> str:
        return f"the ids in {self.memory}"

    @contextmanager
    def prepared(self) -> Iterator[Commit]:
        with (
            Memory(Path(self.memory)).opened(writing=True) as database,
            closing(sqlite3.connect(self.staged)) as staged,
        ):
            if not database.execute("SELECT 1 FROM runs WHERE name = ?", (self.run.name,)).fetchone():
                if _last_run(database).name != self.after:
                    raise OnefoldError(
                        f"Another run has changed {self.place} since this one began. Run the plan again."
                    )
                database.execute("DELETE FROM ids")
                database.executemany("INSERT INTO ids VALUES (?, ?)", staged.execute("SELECT * FROM ids"))
                run = self.run.name, _now(), self.run.key, self.run.next_id
                database.execute("INSERT INTO runs VALUES (NULL, ?, ?, ?, ?)", run)
            yield database.commit


def _decisions(database: sqlite3.Connection, where: str) -> list[Decision]:
    return [
        Decision(kind, tuple(json.loads(keys)), tuple(json.loads(others)), *rest)
        for kind, keys, others, *rest in database.execute(_DECISIONS.format(where))
    ]


def _last_run(database: sqlite3.Connection) -> LastRun:
    return LastRun(
        *database.execute("SELECT name, key, next_id FROM runs ORDER BY number DESC LIMIT 1").fetchone() or ()
    )


def _who() -> str:
    try:
        return getpass.getuser()
    except (KeyError, OSError):  # a container's user may have no name
        return "unknown"


def _now() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")
