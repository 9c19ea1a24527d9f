import datetime as dt

import polars as pl
import pytest

from tests.desk import column, step, table, values
from transforms.checking.library import save_rules, saved_rules
from transforms.checking.rule import Rule

ERRORS = {"bad": step("write", input="s1.errors", path="errors.csv")}
COUNTRIES = ["Australia", "Germany", "Ireland", "United Kingdom", "United States"]


def check(desk, content, *rules, **options):
    """The passing rows and the others."""
    passed = desk.run(content, step("validate", rules=list(rules)), extra=ERRORS, **options)
    return passed, desk.rows("errors.csv")


def breaking(desk, cells, **rule):
    return column(check(desk, values(*cells), {"name": "r", "column": "v", **rule})[1], "v")


def cleansed(desk, cells, **rule):
    passed, errors = check(desk, values(*cells), {"name": "r", "column": "v", "action": "cleanse", **rule})
    return column(passed, "v"), column(errors, "v")


@pytest.mark.parametrize(
    ("rule", "good", "bad"),
    [
        ({"required": True}, ["a", "NA"], ["", "  "]),
        ({"required": True}, ["1", "2", "3"], ["n/a"]),
        ({"values": ["a", 5]}, ["a", "5", ""], ["A", "a "]),
        ({"domain": "us_states"}, ["Ohio", "OH", ""], ["Ontario", "Ohoi"]),
        ({"min": 18}, ["18", "100", "1,200.5", "", "n/a"], ["9", "-20", "old"]),
        ({"min": 0.5, "max": 2}, ["0,5", "1,75"], ["0,49", "2,01"]),
        ({"min": "2020-01-01", "max": dt.date(2020, 12, 31)}, ["31/12/2020 23:59", "1/1/2020"], ["1/1/2021", "soon"]),
        ({"min_length": 2, "max_length": 3}, ["ab", "äöü"], ["a", "abcd"]),
        ({"shapes": ["AA-99", "[Word] [number]"]}, ["XY-12", "Gate 1234"], ["XY-123", "gate 1"]),
        ({"pattern": r"\d{3}|x"}, ["123", "x"], ["1234", "xx", "123\n"]),
        ({"definition": "email"}, ["ann@fennick.com", ""], ["ann@", "n/a"]),
        ({"definition": "phone", "country": "Germany"}, ["030 901820"], ["12"]),
        ({"unique": True}, ["a", "A", "", ""], ["b", "b"]),
    ],
)
def test_each_kind_of_rule_on_one_column(desk, rule, good, bad):
    assert breaking(desk, good + bad, **rule) == bad


def test_columns_are_unique_together_and_otherwise_checked_each_by_itself(desk):
    rows = table("id|a|b", "1|x|1", "2|x|2", "3|x|2", "4|y|")
    _, errors = check(desk, rows, {"name": "key", "column": ["a", "b"], "unique": True, "required": True})
    assert column(errors, "id") == ["2", "3", "4"]


def test_a_dependency_blames_the_minority_and_in_a_tie_everyone(desk):
    rows = table("id|zip|city", "1|1|Ayr", "2|1|Ayr", "3|1|Air", "4|2|Ely", "5|2|Rye", "6||Hove", "7|1|")
    _, errors = check(desk, rows, {"name": "city", "column": "city", "depends_on": "zip"})
    assert column(errors, "id") == ["3", "4", "5"]


def test_a_reference_to_another_table_and_to_the_same_one(desk):
    desk.put("teams.csv", table("id", "a", "b"))
    rules = [
        {"name": "team", "column": "team", "refers_to": "id"},
        {"name": "boss", "column": "boss", "refers_to": "id", "refers_in": 1},
    ]
    rows = table("id|team|boss", "1|a|", "2|c|1", "3|b|9", "4|1|a")
    extra = {"teams": step("read", path="teams.csv"), **ERRORS}
    desk.run(rows, step("validate", input=["rows", "teams"], rules=rules), extra=extra)
    assert column(desk.rows("errors.csv"), "broken_rules") == ["team", "boss", "team; boss"]


def test_an_expression_compares_columns_by_what_they_hold(desk):
    rows = table("id|low|high", "1|9|10", "2|10|9", "3||1", "4|50|60")
    _, errors = check(desk, rows, {"expression": "low < high and high < ${cap}"}, params={"cap": 20})
    assert column(errors, "id") == ["2", "4"]


def test_an_ignored_rule_is_only_counted(desk):
    passed, _ = check(
        desk, values("1", "", "", "4"), {"name": "r", "column": "v", "required": True, "action": "ignore"}
    )
    assert len(passed) == 4
    assert desk.reports["s1"].found["rules"] == [
        {"name": "r", "action": "ignore", "broken": 2, "cleansed": 0, "compliance": 0.5}
    ]


def test_a_rule_stops_the_run_before_anything_is_written(desk):
    rule = {"name": "adult", "column": "v", "min": 18, "action": "stop"}
    message = desk.error(values("20", "9", "8"), step("validate", rules=[rule]))
    assert '"adult" is broken by 2 rows, first by row 2, which has "9"' in message
    assert not (desk.folder / "out.csv").exists()


def test_rows_are_never_dropped_in_silence(desk):
    desk.run(values("a", ""), step("validate", rules=[{"column": "v", "required": True}]))
    assert "Left out 1 row" in desk.reports["s1"].warnings[0]


def test_blanking_and_then_a_rule_that_needs_the_value(desk):
    rules = {"name": "given", "column": "v", "required": True}, {"column": "v", "max": 9, "action": "cleanse"}
    assert cleansed(desk, ["5", "500"], max=9) == (["5", ""], [])
    assert check(desk, values("5", "500"), *rules)[1] == [{"id": "2", "v": "500", "broken_rules": "given"}]


def test_cleansing_by_similarity_leaves_what_is_in_doubt(desk):
    typed = ["Germny", "united kingdom", "Iceland", "Austria", "Narnia"]
    assert cleansed(desk, typed, values=COUNTRIES, strategy="similarity") == (["Germany", "United Kingdom"], typed[2:])
    assert desk.reports["s1"].found["rules"][0] | {"broken": 5, "cleansed": 2} == desk.reports["s1"].found["rules"][0]


def test_cleansing_by_soundex(desk):
    typed = ["Goorminee", "Unyted Stayts", "Austria", "Route 67", "Smeeth", "n/a"]
    allowed = [*COUNTRIES, "Route 66", "Smith", "Smyth", "No A"]
    assert cleansed(desk, typed, values=allowed, strategy="soundex") == (["Germany", "United States"], typed[2:])


def test_cleansing_by_code(desk):
    code = 'if value in ("England", "Scotland"):\n    value = params["uk"]\nelif row["id"] == "3":\n    value = None'
    rule = {"column": "v", "values": COUNTRIES, "action": "cleanse", "strategy": "code", "code": code}
    passed, errors = check(desk, values("England", "Germany", "?", "Mars"), rule, params={"uk": "United Kingdom"})
    assert (column(passed, "v"), column(errors, "v")) == (["United Kingdom", "Germany", ""], ["Mars"])


def test_cleansing_keeps_a_typed_column_typed(desk):
    frame = pl.DataFrame({"n": [5, -7, -1], "day": [dt.date(2020, 1, 1), dt.date(1900, 1, 1), None]})
    frame.write_parquet(desk.folder / "typed.parquet")
    by_code = {"action": "cleanse", "strategy": "code"}
    rules = [
        {"column": "n", "min": 0, "code": 'value = 7 if value == "-7" else "many"', **by_code},
        {"column": "day", "min": "2000-01-01", "code": 'value = "2000-01-01"', **by_code},
    ]
    content = (desk.folder / "typed.parquet").read_bytes()
    desk.replay(desk.plan(content, step("validate", rules=rules), source="in.parquet", target="out.parquet"))
    assert pl.read_parquet(desk.folder / "out.parquet").rows() == [(5, dt.date(2020, 1, 1)), (7, dt.date(2000, 1, 1))]


def test_a_saved_rule_serves_other_columns_and_plans(desk):
    desk.put("domains/sizes.toml", "onefold = 1\n[values]\nS = []\nM = []\n")
    desk.put("shared/rules.toml", "# Ours\nonefold = 1\n")
    ours = [Rule(name="size", column=["x"], domain="domains/sizes.toml"), Rule(name="adult", column=["x"], min=18)]
    assert save_rules(ours, desk.folder, desk.folder / "shared/rules.toml") == 2
    assert saved_rules(desk.folder / "shared/rules.toml")["size"].domain == "../domains/sizes.toml"
    rules = [
        {"name": "size", "column": ["top", "shoe"], "saved_in": "shared/rules.toml"},
        {"name": "adult", "column": "age", "saved_in": "shared/rules.toml", "max": 99},
    ]
    _, errors = check(desk, table("top|shoe|age", "S|M|20", "S|X|20", "M|M|9", "M|M|100"), *rules)
    assert column(errors, "broken_rules") == ["size", "adult", "adult"]


@pytest.mark.parametrize(
    ("rule", "words"),
    [
        ({"column": "v"}, "demands nothing"),
        ({"min": 1}, "needs a column"),
        ({"column": "w", "min": 1}, 'no column "w"'),
        ({"column": "v", "min": 5, "max": 1}, "Nothing is at least 5"),
        ({"column": "v", "min": "3/4/2020"}, "2026-12-31"),
        ({"column": "v", "pattern": "(a"}, "not a regular expression"),
        ({"column": "v", "pattern": "a)|(b"}, "not a regular expression"),
        ({"column": "v", "min": 1, "action": "cleanse", "strategy": "soundex"}, "needs a list of values"),
        ({"column": "v", "min": 5, "action": "cleanse", "strategy": "code", "code": "value = 1 / 0"}, "line 1"),
        ({"column": "v", "refers_to": "v"}, "refer to itself"),
        ({"column": "v", "refers_to": "id", "refers_in": 2}, "Connect that table"),
        ({"column": "v", "domain": "countrys"}, 'Did you mean "countries"'),
        ({"column": "v", "saved_in": "gone.toml"}, "gone.toml"),
    ],
)
def test_mistakes_are_explained(desk, rule, words):
    assert words in desk.error(values("1", "2"), step("validate", rules=[{"name": "r", **rule}]))


def test_many_parts_give_the_same_rows(desk, monkeypatch):
    rows = table("id|k|v", *(f"{n % 57}|{n % 5}|{['Germny', 'Germany', 'Mars', ''][n % 7 % 4]}" for n in range(60)))
    rules = [
        {"column": "id", "unique": True},
        {"column": "v", "values": COUNTRIES, "action": "cleanse", "strategy": "similarity"},
        {"column": "v", "depends_on": "k", "action": "ignore"},
    ]
    whole = check(desk, rows, *rules), desk.reports["s1"].found
    monkeypatch.setenv("ONEFOLD_PART_MB", "0.001")
    assert (check(desk, rows, *rules), desk.reports["s1"].found) == whole
