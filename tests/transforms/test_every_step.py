"""What holds for all steps, on odd headings and odd cells."""

import csv
import io
import random

import pytest

from qkb.errors import OnefoldError
from tests.desk import step
from transforms.catalog import step_groups

# Headings that mean something to polars, to SQL or to Spark.
A, B, N = "^a.*$", 'b "{x}".*', "*"
TWICE = ["rows", "rows"]
SETTINGS = {
    "casing": {"columns": [A]},
    "cleanse": {"columns": {A: "name", B: "address"}},
    "extract": {"column": A},
    "gender": {"column": A},
    "identify": {"column": A},
    "matchcode": {"column": A, "definition": "organization"},
    "parse": {"column": A, "definition": "address"},
    "standardize": {"columns": {A: "name", B: "phone"}},
    "cluster": {"rules": [{"all": [{"column": A, "similar": 0.9}]}, {"all": [B, N]}], "never_differ": [N]},
    "fuzzy_group": {"columns": [A]},
    "fuzzy_lookup": {"input": TWICE, "on": {A: B}},
    "survive": {"by": A, "prefer": [{"highest": N}], "fields": {B: "most_frequent"}},
    "correct": {"domains": {A: "countries"}},
    "validate": {"rules": [{"column": N, "max": 5}, {"column": A, "definition": "email", "action": "ignore"}]},
    "calculate": {"expression": '"*" + 1'},
    "columns": {"order": [B], "types": {N: "integer"}},
    "convert": {"columns": {A: "date", B: "number"}, "unfit": "blank"},
    "fill": {"columns": [A], "using": "above"},
    "merge_columns": {"columns": [A, B]},
    "rename": {"columns": {A: "plain"}},
    "replace": {"columns": [A], "replacements": [{"find": "$", "put": "$1"}]},
    "split_column": {"column": A, "into": ["one", "two"]},
    "trim": {},
    "uid": {"kind": "hash", "columns": [A, B]},
    "conditional_split": {"cases": [{"name": "some", "conditions": [{"column": A, "test": "contains", "value": "("}]}]},
    "filter": {"where": '"*" > 3'},
    "remove_duplicates": {"by": [A]},
    "sample": {"size": 9},
    "sort": {"by": [{"column": A}, {"column": N}]},
    "append": {"input": TWICE},
    "join": {"input": TWICE, "on": {A: B}, "how": "full"},
    "pivot": {"by": [A], "headings": B, "values": N, "figure": "sum"},
    "summarize": {"by": [A], "figures": [{"figure": "median", "column": N}, {"figure": "list", "column": B}]},
    "unpivot": {"columns": [A, B], "keep": [N]},
    "code": {"source": "df = df.tail(1)", "by": [A]},
}
CELLS = [
    "", " ", "n/a", "NULL", "*", "^$", "(", "\\", "{}", "%s", "'", '"', "a\nb", "\t", "ß", "İ", "e\u0301", "\u200b",
    "青木", "مريم", "🙂", "-", "0", "1e999", "9" * 30, "2021-02-30", "Sue McScott", "sue mcscott", "12 Elm St",
    "x" * 900,
]  # fmt: skip


def content(rows, cells=CELLS):
    chance, text = random.Random(1), io.StringIO()
    lines = [[chance.choice(cells), chance.choice(cells), chance.randrange(9)] for _ in range(rows)]
    csv.writer(text).writerows([[A, B, N], *lines])
    return text.getvalue()


def result(desk, name, text):
    try:
        return desk.run(text, step(name, **SETTINGS[name]))
    except OnefoldError as error:
        pytest.fail(str(error), pytrace=False)


def test_no_step_is_left_out():
    assert SETTINGS.keys() == step_groups().keys() - {"read", "paste", "write"}


@pytest.mark.parametrize("name", SETTINGS)
def test_odd_cells_give_the_same_rows_in_one_frame_and_in_parts(desk, monkeypatch, name):
    whole = result(desk, name, content(60))
    monkeypatch.setenv("ONEFOLD_PART_MB", "0.004")
    assert whole
    assert result(desk, name, content(60)) == whole


@pytest.mark.parametrize("name", SETTINGS)
def test_no_rows_give_no_rows_and_blanks_are_no_mistake(desk, name):
    assert result(desk, name, content(0)) == []
    assert len(result(desk, name, content(3, [""]))) <= 6
