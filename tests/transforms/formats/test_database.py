import datetime as dt
from importlib import import_module
from types import SimpleNamespace
from uuid import uuid4

import polars as pl
import pytest

from plans.preview.places import database_tables
from plans.sources import read_source
from qkb.errors import OnefoldError
from tests.desk import column, step, table
from transforms.formats.address import Address
from transforms.formats.database import Database
from transforms.formats.database_types import other_type, text_type

PEOPLE = table("id|name|zip|since", "1|Ann|02134|31/01/2024", "2|O'Brill|60601|")


class Db:
    """A database, and a name for a table that is not in it yet."""

    def __init__(self, desk, place):
        self.desk, self.place, self.name = desk, place, f"t{uuid4().hex}"

    def sql(self, statement):
        with Database(**self.place, folder=self.desk.folder).connected(writing=True) as connection:
            result = connection.exec_driver_sql(statement.format(t=self.name))
            rows = [tuple(row) for row in result] if result.returns_rows else None
            connection.commit()
        return rows

    def saving(self, **settings):
        return step("write", input="rows", **{**self.place, "table": self.name, **settings})

    def write(self, rows, **settings):
        self.desk.run(rows, extra={"save": self.saving(**settings)})

    def refusal(self, rows, **settings):
        return self.desk.error(rows, extra={"save": self.saving(**settings)})

    def query(self, query, params=None):
        reading = step("read", **self.place, query=query.replace("{t}", self.name))
        return self.desk.run("", extra={"rows": reading}, params=params)


@pytest.fixture(params=["sqlite", "postgresql", "mariadb"])
def db(request, desk, monkeypatch):
    if request.param == "sqlite":
        return Db(desk, {"url": "sqlite:///crm.db"})
    url, password = request.getfixturevalue(request.param)
    monkeypatch.setenv("CRM_PASSWORD", password)
    return Db(desk, {"url": url, "password_env": "CRM_PASSWORD"})


def test_a_new_table_has_types_where_nothing_is_lost(db):
    db.write(PEOPLE)
    first, second = db.sql("select * from {t} order by id")
    assert first in [(1, "Ann", "02134", since) for since in ("2024-01-31", dt.date(2024, 1, 31))]
    assert second == (2, "O'Brill", "60601", None)
    assert "exists already" in db.refusal(PEOPLE)


@pytest.mark.parametrize(
    ("settings", "names"),
    [
        ({"mode": "append"}, ["Ann", "Bo", "Cy", "O'Brill"]),
        ({"mode": "replace"}, ["Bo", "Cy"]),
        ({"mode": "upsert", "keys": "id"}, ["Ann", "Bo", "Cy"]),
    ],
)
def test_modes(db, settings, names):
    db.write(PEOPLE)
    db.write(table("ID|name", "2|Bo", "3|Cy"), **settings)
    assert db.sql("select name from {t} order by name") == [(name,) for name in names]


def test_an_upsert_leaves_other_columns_alone_and_needs_a_true_key(db):
    db.sql("create table {t} (id varchar(9), name text, born date, score integer)")
    db.sql("insert into {t} values ('007', 'Ann', null, 5)")
    db.write(table("id|name|born", "007|Anna|", "8|Bo|"), mode="upsert", keys="id")
    assert db.sql("select * from {t} order by id") == [("007", "Anna", None, 5), ("8", "Bo", None, None)]
    assert "in several rows" in db.refusal(table("id|name", "1|a", "1|b"), mode="upsert", keys="id")
    assert "blank in row 2" in db.refusal(table("id|name", "1|a", "|b"), mode="upsert", keys="id")


def test_a_failed_write_changes_nothing_anywhere(db, desk):
    db.sql("create table {t} (id integer, name text not null)")
    db.sql("insert into {t} values (0, 'kept')")
    saves = {"first": db.saving(table=f"{db.name}_new"), "second": db.saving(mode="replace")}
    assert "null" in desk.error(table("id|name", "1|Ann", "2|"), extra=saves).lower()
    assert db.sql("select * from {t}") == [(0, "kept")]
    assert f"{db.name}_new" not in database_tables(desk, [], db.place["url"], db.place.get("password_env"))
    assert not (desk.folder / "out.csv").exists()


def test_a_new_table_does_not_commit_the_writes_before_it(db, desk):
    db.sql("create table {t} (id integer, name text)")
    db.sql("create table {t}_strict (id integer, name text not null)")
    saves = {
        "first": db.saving(mode="append"),
        "second": db.saving(table=f"{db.name}_new", mode="upsert", keys="id"),
        "third": db.saving(table=f"{db.name}_strict", mode="append"),
    }
    assert "null" in desk.error(table("id|name", "1|Ann", "2|"), extra=saves).lower()
    assert db.sql("select * from {t}") == []
    desk.run(table("id|name", "1|Ann"), extra=saves)
    assert db.sql("select * from {t}_new") == db.sql("select * from {t}") == [(1, "Ann")]


def test_a_new_table_holds_whatever_it_is_given(db):
    cells = {"k": "a", "at": "2024-01-31 10:30:00.250", "long": "é😀" * 20_000} | {f"c{n}": "x" for n in range(90)}
    rows = table("|".join(cells), "|".join(cells.values()), "|".join((cells | {"k": "A"}).values()))
    db.write(rows, mode="upsert", keys="k")
    found = db.query("select * from {t}")
    assert sorted((row["k"], row["at"], row["long"]) for row in found) == [
        (k, cells["at"], cells["long"]) for k in "Aa"
    ]


def test_replacing_never_drops_a_table_for_a_column_that_it_lacks(db):
    db.sql("create table {t} (id integer)")
    assert 'no column "name"' in db.refusal(PEOPLE, mode="append")


def test_parameters_are_bound_never_spliced(db):
    db.write(PEOPLE)
    query = "select name, 'a:b 5%' as x from {t} where name = ${who} or (id > ${id} and since > ${day})"
    params = {"who": "O'Brill", "id": "5", "day": "2020-01-01"}
    assert db.query(query, params) == [{"name": "O'Brill", "x": "a:b 5%"}]
    assert db.query(query, params | {"who": "' or 1=1 --"}) == []


@pytest.mark.parametrize(
    "query", ["delete from {t}", "delete from {t} returning id", "select 1; commit; delete from {t}"]
)
def test_reading_changes_nothing(db, query):
    db.write(PEOPLE)
    with pytest.raises(OnefoldError):
        db.query(query)
    assert db.sql("select count(*) from {t}") == [(2,)]


def test_a_missing_table_is_named_with_the_nearest(db, desk):
    db.write(PEOPLE)
    with pytest.raises(OnefoldError, match=f'Did you mean "{db.name}"'):
        read_source({**db.place, "table": db.name[:-1]}, desk.folder)


def test_a_sqlite_column_may_hold_anything(desk):
    db = Db(desk, {"url": "sqlite:///crm.db"})
    db.sql("create table {t} (v integer)")
    db.sql("insert into {t} values (1), ('n/a'), (2.5), (x'ff'), (null)")
    assert column(db.query("select v from {t}"), "v") == ["1", "n/a", "2.5", "ff", ""]


def test_postgresql_types_and_schemas(desk, postgresql, monkeypatch):
    monkeypatch.setenv("PW", postgresql[1])
    db = Db(desk, {"url": postgresql[0], "password_env": "PW"})
    db.sql("create schema {t}")
    db.sql("""create view {t}.v as select 9.50::numeric n, '{{"a": 1}}'::jsonb j, array[1, 2] a, time '10:30' t""")
    reading = step("read", **db.place, table=f"{db.name}.V")
    assert desk.run("", extra={"rows": reading}) == [{"n": "9.50", "j": '{"a": 1}', "a": "[1, 2]", "t": "10:30:00"}]


def test_the_keyring_gets_a_password_only_once_it_works(tmp_path, postgresql):
    (url, password), context = postgresql, SimpleNamespace(folder=tmp_path)
    with pytest.raises(OnefoldError, match="authentication failed") as failure:
        database_tables(context, [], url, None, "wrong-word")
    assert "wrong-word" not in str(failure.value)
    with pytest.raises(OnefoldError, match="Enter the password"):
        read_source({"url": url, "query": "select 1 as one"})
    database_tables(context, [], url, None, password)
    assert read_source({"url": url, "query": "select 1 as one"}).table.count() == 1


@pytest.mark.parametrize(
    "url", ["postgresql://ann:hunter2@127.0.0.1/crm", "postgresql://127.0.0.1/crm?password=hunter2"]
)
def test_a_password_in_a_plan_is_refused_and_not_repeated(desk, url):
    message = desk.error("", extra={"rows": step("read", url=url, table="t")})
    assert "must not hold a password" in message
    assert "hunter2" not in message


@pytest.mark.parametrize(
    ("address", "url"),
    [
        (Address("mssql", "corp\\ann@x", "db:1433", "crm", "a=b"), "mssql://corp%5Cann%40x@db:1433/crm?a=b"),
        (Address("sqlite", name="my data/100%?.db"), "sqlite:///my data/100%25%3F.db"),
    ],
)
def test_an_address_in_parts(address, url):
    assert (str(address), Address.of(url)) == (url, address)
    assert Database(url=url).address.database.replace("\\", "/").endswith(address.name)


def test_an_oracle_address_names_a_service():
    address = Database(url="oracle://ann@server/sales").address
    assert (address.drivername, address.database, address.query) == ("oracle+oracledb", "", {"service_name": "sales"})


@pytest.mark.parametrize(
    ("kind", "types"),
    [
        (
            "mysql",
            ["VARCHAR(255) CHARACTER SET utf8mb4 COLLATE utf8mb4_bin", "LONGTEXT CHARACTER SET utf8mb4", "DATETIME(6)"],
        ),
        ("mssql", ["NVARCHAR(255)", "NVARCHAR(max)", "DATETIME2"]),
        ("oracle", ["VARCHAR2(255 CHAR)", "CLOB", "TIMESTAMP"]),
    ],
)
def test_column_types_in_other_dialects(kind, types):
    dialect = import_module(f"sqlalchemy.dialects.{kind}").dialect()
    chosen = text_type(9, True, dialect), text_type(9000, False, dialect), other_type(pl.Datetime("us"), dialect)
    assert [each.compile(dialect) for each in chosen] == types
