import sqlite3
import tomllib
from contextlib import closing

from tests.desk import values


def test_a_domain_is_imported_from_a_database_and_extended_from_a_file(desk):
    with closing(sqlite3.connect(desk.folder / "erp.db")) as database, database:
        database.execute("create table vendors as select 'Fennick Joinery' as name, 'FJ' as short")
    domain = desk.put("v.toml", "# Our vendors\nonefold = 1\n")
    source = ["sqlite:///erp.db", "--table", "vendors"]
    desk.call("import-values", *source, "--column", "name", "--synonyms", "short", "--domain", "v.toml")
    desk.put("in.csv", values("Fenick Joinery", "FJ", "Tidewell Foods", "TIDEWELL FOODS", "n/a"))
    before = domain.read_text()
    assert "Tidewell Foods" in desk.call("discover", "in.csv", "--column", "V", "--domain", "v.toml", "--dry-run")
    assert domain.read_text() == before
    desk.call("discover", "in.csv", "--column", "v", "--domain", "v.toml")
    assert domain.read_text().startswith("# Our vendors")
    assert tomllib.loads(domain.read_text()) == {
        "onefold": 1,
        "invalid": ["n/a"],
        "values": {"Fennick Joinery": ["FJ", "Fenick Joinery"], "Tidewell Foods": ["TIDEWELL FOODS"]},
    }


def test_a_file_that_is_no_domain_is_left_alone(desk):
    data = desk.put("in.csv", values("a"))
    assert "is not a domain" in desk.refusal("discover", "in.csv", "--column", "v", "--domain", "in.csv")
    assert data.read_text() == values("a")
