"""Connects to databases, and reads them. SQLAlchemy is slow to load, so only steps that need it import this."""

import re
import sqlite3
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import polars as pl
import sqlalchemy as sql
from pydantic import BaseModel, ConfigDict

from qkb.errors import OnefoldError, did_you_mean
from transforms.context import locate
from transforms.formats.header import column_names
from transforms.formats.request import Request
from transforms.formats.secrets import password_for
from transforms.formats.values import series_of, unified

# By kind of database: the driver that Onefold's extra installs, and the extra.
DRIVERS = {
    "postgresql": ("psycopg", "postgresql"),
    "mysql": ("pymysql", "mysql"),
    "mariadb": ("pymysql", "mysql"),
    "mssql": ("pymssql", "sqlserver"),
    "oracle": ("oracledb", "oracle"),
    "hana": ("hdbcli", "hana"),
}
_CELLS_PER_BATCH = 500_000
_QUERY_PARTS = re.compile(
    r"""'?\$\{(?P<name>[^{}]+)\}'?|(?P<quoted>'(?:[^']|'')*'|"[^"]*")|--[^\n]*|/\*.*?\*/|:""", re.DOTALL
)


class Database(BaseModel):
    """Where a database is. Holds no password, so it may be stored."""

    model_config = ConfigDict(frozen=True)

    url: str
    password_env: str | None = None
    folder: Path = Path()  # where a SQLite file's path starts

    @property
    def address(self) -> sql.URL:
        try:
            address = sql.make_url(re.sub("^postgres:", "postgresql:", self.url))
        except (sql.exc.ArgumentError, ValueError):
            raise OnefoldError(
                "That is no database address. Write it like postgresql://user@server/name or sqlite:///file.db."
            ) from None
        if address.get_backend_name() == "sqlite":
            if address.database in (None, "", ":memory:"):
                raise OnefoldError("A SQLite address must name a file, as in sqlite:///file.db.")
            return address.set(database=str(locate(self.folder, str(address.database))))
        if address.drivername == "oracle" and address.host and address.database:
            # In Oracle's own server/name, the name is a service's. SQLAlchemy would take it for a SID.
            address = address.update_query_dict({"service_name": address.database}).set(database="")
        driver = DRIVERS.get(address.drivername)
        return address.set(drivername=f"{address.drivername}+{driver[0]}") if driver else address

    @property
    def file(self) -> Path | None:
        address = self.address
        return Path(str(address.database)) if address.get_backend_name() == "sqlite" else None

    @contextmanager
    def connected(self, writing: bool = False, password: str | None = None) -> Iterator[sql.Connection]:
        """In one transaction, which is rolled back unless the caller commits it."""
        file = self.file
        if file and not writing and not file.is_file():
            raise OnefoldError(f"There is no database file {file}.")
        password = None if file else password or password_for(self.url, self.password_env)
        try:
            with self._engine(password, writing).connect() as connection:
                if file:  # by itself, Python's driver would leave CREATE and DROP out of the transaction
                    connection.exec_driver_sql("BEGIN IMMEDIATE" if writing else "BEGIN")
                elif not writing and connection.dialect.name in ("postgresql", "mysql", "mariadb", "oracle"):
                    connection.exec_driver_sql("SET TRANSACTION READ ONLY")
                yield connection
        except sql.exc.SQLAlchemyError as error:
            # From None: the driver's own error may hold the password.
            raise OnefoldError(self._in_words(error, password)) from None

    def _engine(self, password: str | None, writing: bool) -> sql.Engine:
        address, file = self.address, self.file
        if file:
            uri = f"{file.as_uri()}?mode={'rwc' if writing else 'ro'}"
            return sql.create_engine(
                "sqlite://",
                creator=lambda: sqlite3.connect(uri, uri=True, isolation_level=None, timeout=20),
                poolclass=sql.NullPool,
            )
        try:
            return sql.create_engine(address.set(password=password), poolclass=sql.NullPool, hide_parameters=True)
        except (ImportError, sql.exc.NoSuchModuleError):
            kind = address.get_backend_name()
            if kind not in DRIVERS:
                raise OnefoldError(
                    f'There is no driver for "{kind}". {did_you_mean(kind, [*DRIVERS, "sqlite"])}'
                ) from None
            extra = DRIVERS[kind][1]
            raise OnefoldError(
                f'The driver for {kind} is missing. Install it: pip install "onefold[{extra}]"'
            ) from None

    def _in_words(self, error: sql.exc.SQLAlchemyError, password: str | None) -> str:
        cause = " ".join(str(getattr(error, "orig", None) or error).split()).rstrip(".")
        hint = ""
        if re.search("(?i)password|access denied|login failed", cause):
            hint = (
                ' Enter the password in the step\'s form, or name a variable under "Password variable" (password_env).'
            )
        return f"The database {self.url} says: {cause.replace(password, '***') if password else cause}.{hint}"


def find_table(connection: sql.Connection, name: str) -> tuple[sql.Table, bool]:
    """The table that `name` means, without its columns, and whether it exists.

    A dot parts schema and table only where such a schema exists. Letter case matters only where it must.
    """
    inspector = sql.inspect(connection)
    prefix, dot, rest = name.partition(".")
    schema = _alike(prefix, inspector.get_schema_names()) if dot and not inspector.has_table(name) else None
    name = rest if schema else name
    found = _alike(name, [*inspector.get_table_names(schema), *inspector.get_view_names(schema)])
    return sql.Table(found or name, sql.MetaData(), schema=schema), bool(found) or inspector.has_table(name, schema)


def table_names(database: Database, password: str | None = None) -> list[str]:
    with database.connected(password=password) as connection:
        return _table_names(connection)


def _table_names(connection: sql.Connection) -> list[str]:
    inspector = sql.inspect(connection)
    return sorted([*inspector.get_table_names(), *inspector.get_view_names()], key=str.casefold)


def _alike(name: str, names: list[str]) -> str | None:
    found = [name] if name in names else [other for other in names if other.casefold() == name.casefold()]
    return found[0] if len(found) == 1 else None


def read(
    database: Database, table: str | None, query: str | None, params: Mapping[str, str], request: Request
) -> Iterator[pl.DataFrame]:
    return unified(_batches(database, table, query, params, request), request.scratch)


def _batches(
    database: Database, table: str | None, query: str | None, params: Mapping[str, str], request: Request
) -> Iterator[pl.DataFrame]:
    with database.connected() as connection:
        statement = _bound(query, params) if query else _whole(connection, table or "")
        with connection.execute(statement, execution_options={"stream_results": True}) as result:
            if not result.returns_rows:
                raise OnefoldError("The query gives no rows. It must be a SELECT.")
            names = column_names(list(result.keys()), len(result.keys()), request)
            yield pl.DataFrame(schema=dict.fromkeys(names, pl.Null))
            for rows in result.partitions(_CELLS_PER_BATCH // len(names)):
                request.progress(None)
                columns = zip(names, zip(*rows, strict=True), strict=True)
                yield pl.DataFrame([series_of(name, values) for name, values in columns])
                if request.first_look:
                    break


def _whole(connection: sql.Connection, name: str) -> sql.Select[Any]:
    """Untyped, since a SQLite column may hold anything. By its key, so that the order is the same on every run."""
    table, exists = find_table(connection, name)
    if not exists:
        raise OnefoldError(f'The database has no table "{name}". {did_you_mean(name, _table_names(connection))}')
    inspector = sql.inspect(connection)
    keyed = connection.dialect.name != "sqlite" and table.name in inspector.get_table_names(table.schema)
    key = inspector.get_pk_constraint(table.name, table.schema)["constrained_columns"] if keyed else []
    return sql.select(sql.text("*")).select_from(table).order_by(*map(sql.column, key))


def _bound(query: str, params: Mapping[str, str]) -> sql.TextClause:
    """Each ${name} reaches the database as a value, apart from the query's text."""
    values: list[sql.BindParameter[Any]] = []

    def part(match: re.Match[str]) -> str:
        name = match["name"]
        if "${" in (match["quoted"] or "") or (name and match[0].startswith("'") != match[0].endswith("'")):
            raise OnefoldError("A parameter cannot be part of a quoted text or name. Join them, as in '%' || ${name}.")
        if name is None:
            return match[0].replace(":", r"\:")
        if name not in params:
            raise OnefoldError(f'There is no parameter "{name}". {did_you_mean(name, params)}'.strip())
        values.append(_parameter(f"p{len(values)}", str(params[name]), quoted=match[0].startswith("'")))
        return f":{values[-1].key} "

    return sql.text(_QUERY_PARTS.sub(part, query.strip().rstrip(";"))).bindparams(*values)


def _parameter(key: str, text: str, quoted: bool) -> sql.BindParameter[Any]:
    """Like the literal that would stand there: a number if it is one, else text that the database may convert."""
    value: Any = text
    if not quoted and re.fullmatch(r"-?(?:0|[1-9][0-9]{0,17})(\.[0-9]+)?", text):
        value = float(text) if "." in text else int(text)
    return sql.bindparam(key, value, type_=_AsGiven())


class _AsGiven(sql.types.UserDefinedType[Any]):
    """Keeps SQLAlchemy from casting a parameter to text, which PostgreSQL would not compare with a date."""

    cache_ok = True
