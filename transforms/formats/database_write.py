"""Writes to a database. The rows wait in a file until the whole run has succeeded, then go in one transaction."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from contextvars import ContextVar
from pathlib import Path
from typing import Any, Literal

import polars as pl
import sqlalchemy as sql

from qkb.errors import OnefoldError, did_you_mean
from qkb.readings import is_blank
from transforms.effects import Commit, Effect
from transforms.formats.database import Database, find_table
from transforms.formats.database_types import other_type, text_type
from transforms.formats.values import as_text
from transforms.table import HIDDEN

# Before the name of a column's copy as numbers or dates. Which of the two goes in depends on the table's type.
TYPED = f"{HIDDEN}typed "

_UNDOES_SCHEMA_CHANGES = ("sqlite", "postgresql", "mssql")
_ROWS_PER_BATCH = 20_000
# Writes to one database share a transaction: apart, each would wait for the other's locks.
_open: ContextVar[dict[sql.URL, sql.Connection] | None] = ContextVar("open", default=None)


class WriteTable(Effect):
    database: Database
    table: str
    mode: Literal["create", "append", "replace", "upsert"]
    keys: list[str]
    staged: Path  # Parquet

    @property
    def place(self) -> str:
        return f"the table {self.table} in {self.database.file or self.database.address}"

    @contextmanager
    def prepared(self) -> Iterator[Commit]:
        with ExitStack() as stack:
            connection = self._connection(stack)
            target, names = self._target(connection, stack)
            with self._keys_indexed(connection, target, names):
                for rows in self._rows(target, names, connection.dialect):
                    self._put(connection, target, names, rows)
            yield connection.commit

    def _connection(self, stack: ExitStack) -> sql.Connection:
        shared, address, file = _open.get() or {}, self.database.address, self.database.file
        if address in shared:
            return shared[address]
        if file and not file.exists():
            file.parent.mkdir(parents=True, exist_ok=True)
            stack.callback(_remove_if_empty, file)
        connection = stack.enter_context(self.database.connected(writing=True))
        stack.callback(_open.reset, _open.set({**shared, address: connection}))
        return connection

    @property
    def _columns(self) -> list[str]:
        return [name for name in pl.read_parquet_schema(self.staged) if not name.startswith(TYPED)]

    def _target(self, connection: sql.Connection, stack: ExitStack) -> tuple[sql.Table, dict[str, str]]:
        """The table, ready for the rows, and its name for each of their columns."""
        table, exists = find_table(connection, self.table)
        undoes = connection.dialect.name in _UNDOES_SCHEMA_CHANGES
        if exists and self.mode == "create":
            raise OnefoldError(
                f'The table "{self.table}" exists already. '
                'Set "If the table exists" (mode) to append, replace or upsert.'
            )
        if exists:
            table = sql.Table(
                table.name, sql.MetaData(), schema=table.schema, autoload_with=connection, resolve_fks=False
            )
            known = {name.casefold(): name for name in table.columns.keys()}  # noqa: SIM118
            names = {name: name if name in table.c else known.get(name.casefold(), "") for name in self._columns}
            missing = next((name for name, found in names.items() if not found), None)
            if missing is None:
                if self.mode == "replace":  # the table keeps its indexes, grants and views
                    connection.execute(table.delete())
                return table, names
            if self.mode != "replace" or not undoes:
                raise OnefoldError(
                    f'The table "{self.table}" has no column "{missing}". Add it there, or rename or drop it in the '
                    f"plan. {did_you_mean(missing, known.values())}"
                )
            table.drop(connection)
        table = sql.Table(table.name, sql.MetaData(), *self._new_columns(connection.dialect), schema=table.schema)
        if undoes:
            table.create(connection)
        else:  # on the shared connection, it would commit the writes before it
            with self.database.connected(writing=True) as apart:
                table.create(apart)
                apart.commit()
            stack.push(lambda failure, *_: _take_back(connection, table) if failure else None)
        return table, {name: name for name in self._columns}

    def _new_columns(self, dialect: sql.Dialect) -> Iterator[sql.Column[Any]]:
        rows = pl.scan_parquet(self.staged, glob=False)
        schema = rows.collect_schema()
        longest = rows.select(pl.selectors.string().str.len_bytes().max()).collect()
        for name in self._columns:
            if len(name.encode()) > dialect.max_identifier_length:
                raise OnefoldError(f'The name "{name}" is too long for this database. Rename the column.')
            dtype = schema.get(TYPED + name, schema[name])
            if dtype == pl.String:
                kind = text_type(longest[name].item() or 0, name in self.keys, dialect)
            else:
                kind = other_type(dtype, dialect)
            yield sql.Column(name, kind, primary_key=name in self.keys, autoincrement=False)

    @contextmanager
    def _keys_indexed(self, connection: sql.Connection, table: sql.Table, names: dict[str, str]) -> Iterator[None]:
        """Without an index, each row of an upsert would read the whole table. One is lent where that can be undone."""
        keys = {names[key] for key in self.keys}
        unique = [
            rule for rule in table.constraints if isinstance(rule, sql.PrimaryKeyConstraint | sql.UniqueConstraint)
        ]
        indexed = any(found.columns and set(found.columns.keys()) <= keys for found in (*unique, *table.indexes))
        lent = None
        if keys and not indexed and connection.dialect.name in _UNDOES_SCHEMA_CHANGES:
            with suppress(sql.exc.DBAPIError), connection.begin_nested():  # not every user may
                index = sql.Index("onefold_upsert", *(table.c[key] for key in sorted(keys)))
                index.create(connection)
                lent = index
        yield
        if lent is not None:
            lent.drop(connection)

    def _rows(self, table: sql.Table, names: dict[str, str], dialect: sql.Dialect) -> Iterator[list[dict[str, Any]]]:
        for batch in pl.scan_parquet(self.staged, glob=False).collect_batches(chunk_size=_ROWS_PER_BATCH):
            columns = {
                f"{HIDDEN}{place}": _for_column(batch, name, table.c[found].type, dialect)
                for place, (name, found) in enumerate(names.items())
            }
            if batch.height:
                yield pl.DataFrame(columns).to_dicts()

    def _put(
        self, connection: sql.Connection, table: sql.Table, names: dict[str, str], rows: Sequence[dict[str, Any]]
    ) -> None:
        # Untyped, so that the database's own rules convert or refuse each value.
        bare = sql.table(table.name, *map(sql.column, names.values()), schema=table.schema)
        cells: dict[sql.ColumnClause[Any], sql.BindParameter[Any]] = {
            bare.c[name]: sql.bindparam(f"{HIDDEN}{place}") for place, name in enumerate(names.values())
        }
        if not self.keys:
            connection.execute(bare.insert().values(cells), rows)
            return
        keys = {names[key] for key in self.keys}
        # Bound apart from the cells, since PostgreSQL deduces one type for each parameter.
        sought = {f"{cell.key}_key": cell.key for column, cell in cells.items() if column.name in keys}
        same = [column == sql.bindparam(f"{cell.key}_key") for column, cell in cells.items() if column.name in keys]
        rows = [row | {copy: row[key] for copy, key in sought.items()} for row in rows]
        if others := {column: cell for column, cell in cells.items() if column.name not in keys}:
            connection.execute(bare.update().where(*same).values(others), rows)
        absent = sql.select(*cells.values()).where(~sql.exists().where(*same))
        connection.execute(bare.insert().from_select(list(cells), absent), rows)


def _remove_if_empty(file: Path) -> None:
    if file.exists() and not file.stat().st_size:
        file.unlink()


def _take_back(connection: sql.Connection, table: sql.Table) -> None:
    with suppress(sql.exc.SQLAlchemyError):
        connection.rollback()
        table.drop(connection)


def _for_column(batch: pl.DataFrame, name: str, kind: sql.types.TypeEngine[Any], dialect: sql.Dialect) -> pl.Series:
    """A text column gets values as they were read; any other gets numbers and dates where there are some."""
    if isinstance(kind, sql.String):
        return as_text(batch[name])
    values = batch.get_column(TYPED + name, default=batch[name])
    if values.dtype == pl.String:
        return values.set(values.to_frame().select(is_blank(pl.first())).to_series(), None)
    no_such_type = dialect.name == "sqlite" and (values.dtype.is_temporal() or values.dtype.is_decimal())
    return as_text(values) if no_such_type else values
