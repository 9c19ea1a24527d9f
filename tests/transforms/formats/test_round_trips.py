"""What is written must be read back as it was."""

import datetime as dt
from decimal import Decimal
from uuid import uuid4

import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from polars.testing import assert_frame_equal

from plans.engines.local import LocalEngine
from plans.model import Node, Plan
from plans.runner import Runner
from plans.sources import read_source
from plans.staging import commit
from transforms.context import numbered
from transforms.headings import guarded

AWKWARD = [
    "007",
    "1e5",
    "=1+1",
    "NA",
    "null",
    '"',
    "a,b",
    "a;b",
    "x\ny",
    "x\r\ny",
    " x ",
    "1.10",
    "31/01/2024",
    "_x000D_",
    "<r>x</r>",
    "😀",
]
letters = st.characters(exclude_categories=["Cs", "Cc"], exclude_characters="\ufffe\uffff")
texts = st.none() | st.sampled_from(AWKWARD) | st.text(letters, max_size=8).filter(str.strip)
headings = st.lists(
    st.text("abÄ .%*^$(\"'", min_size=1, max_size=4).map(lambda text: guarded(text.strip())).filter(bool),
    min_size=1,
    max_size=3,
    unique_by=str.casefold,
)


@st.composite
def text_tables(draw):
    """Each column starts with a word, so that no target takes it for numbers."""
    names = draw(headings | st.just([guarded("*"), guarded("^a$"), "a"]))
    rows = draw(st.lists(st.tuples(*[texts] * len(names)).filter(any), max_size=5))
    return pl.DataFrame([["word"] * len(names), *rows], schema=dict.fromkeys(names, pl.String), orient="row")


def there_and_back(folder, frame, place, **writing):
    runner = Runner(Plan({"w": Node("write", (), place | writing)}), folder, "run", folder / uuid4().hex)
    context = runner.context("w")
    context.input_names = ["rows"]
    runner.step("w").run(context, [LocalEngine().table(numbered([frame], 0))])
    commit(context.effects)
    table = read_source(place, folder).table
    return table.collect()[table.columns]


@pytest.mark.parametrize("ending", ["csv", "tsv", "csv.gz", "xlsx", "parquet", "json", "jsonl", "jsonl.gz", "db"])
@settings(max_examples=20)
@given(frame=text_tables())
def test_text(tmp_path, ending, frame):
    if frame.width == 1:  # else lines such as a;b look like a table under a title
        frame = frame.select(pl.first().str.replace_all("[;|,]", "-"))
        frame.columns = ["one"]
    if ending == "db":
        back = there_and_back(tmp_path, frame, {"url": "sqlite:///t.db", "table": uuid4().hex})
    else:
        back = there_and_back(tmp_path, frame, {"path": f"t.{ending}"}, exact=True)
    assert_frame_equal(back, frame)


@settings(max_examples=10)
@given(frame=text_tables())
def test_text_in_postgresql(tmp_path, postgresql, monkeypatch, frame):
    monkeypatch.setenv("PW", postgresql[1])
    place = {"url": postgresql[0], "password_env": "PW", "table": uuid4().hex}
    assert_frame_equal(there_and_back(tmp_path, frame, place), frame)


TYPES = {"i": pl.Int64, "f": pl.Float64, "b": pl.Boolean, "d": pl.Date, "t": pl.Datetime("us"), "m": pl.Decimal(38, 2)}
typed_rows = st.tuples(
    st.integers(-(2**63) + 1, 2**63 - 1),
    st.floats(allow_nan=False, allow_infinity=False),
    st.booleans(),
    st.dates(dt.date(1000, 1, 1)),
    st.datetimes(dt.datetime(1000, 1, 1)),
    st.decimals(Decimal(-(10**20)), Decimal(10**20), places=2),
)


@pytest.mark.parametrize("kind", ["parquet", "json", "postgresql"])
@settings(max_examples=10)
@given(rows=st.lists(typed_rows, min_size=1, max_size=5))
def test_types(tmp_path, request, monkeypatch, kind, rows):
    monkeypatch.setattr("transforms.data._chunks.CELLS_PER_CHUNK", 1)
    frame, place = pl.DataFrame([*rows, (None,) * 6], schema=TYPES, orient="row"), {"path": f"t.{kind}"}
    if kind == "postgresql":
        url, password = request.getfixturevalue("postgresql")
        monkeypatch.setenv("PW", password)
        place = {"url": url, "password_env": "PW", "table": uuid4().hex}
    frame = frame["i", "f", "b"] if kind == "json" else frame
    assert_frame_equal(there_and_back(tmp_path, frame, place), frame, check_exact=True)


@pytest.mark.parametrize("ending", ["csv", "xlsx", "parquet", "jsonl", "db"])
def test_headings_that_look_like_patterns(desk, ending):
    place = {"url": "sqlite:///t.db", "table": "t"} if ending == "db" else {"path": f"t.{ending}"}
    desk.run("*,^a$,a\nx,1,z\n", extra={"save": {"type": "write", "input": "rows", **place}})
    assert "\u2060".encode() not in (desk.folder / f"t.{ending}").read_bytes()
    assert desk.run("", extra={"rows": {"type": "read", **place}}) == [{"*": "x", "^a$": "1", "a": "z"}]
