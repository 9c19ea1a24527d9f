from dataclasses import replace

import pytest

from plans.model import Plan, Wire
from plans.review.history import history
from tests.desk import step, table
from transforms.matching.memory.decisions import Decision
from transforms.matching.memory.file import Memory


@pytest.fixture
def told(previewed):
    def told(place, column):
        runner, tables = previewed()
        nodes = {name: replace(node, inputs=tuple(runner.wires(name))) for name, node in runner.plan.nodes.items()}
        wires = [Wire("out", "out"), *(wire for node in nodes.values() for wire in node.inputs)]
        given = [tables[wire.step][wire.port] for wire in wires]
        moments = history(runner.context("out"), given, Plan(nodes), wires, place, column)
        return [(each.event, each.value) for each in moments if each.event]

    return told


def test_a_golden_value_leads_to_the_row_that_gave_it(desk, told):
    desk.plan(
        table("id|mail|name|city", "1|b||", "2|a|| York", "3|a|ann lee|Hull"),
        step("standardize", columns={"name": "name"}),
        step("sort", by=[{"column": "mail"}]),
        step("cluster", rules=[{"all": ["mail"]}], key="id", memory="kept"),
        step("survive", by="cluster_id"),
        step("rename", columns={"name": "Customer"}),
    )
    assert told(0, "Customer") == [
        ("Row 3 of in.csv", "ann lee"),
        ("Changed", "Ann Lee"),
        ("Survived, out of 2 rows", "Ann Lee"),
        ("Moved from the column name", "Ann Lee"),
    ]
    Memory(desk.folder / "kept").record(Decision.picked("3", "city"), Decision.typed(["2"], "name", "Anne"))
    assert told(0, "city") == [("Row 3 of in.csv", "Hull"), ("Picked in review", "Hull")]
    assert ("Typed in review", "Anne") in told(0, "Customer")


def test_a_joined_value_leads_to_the_other_file(desk, told):
    desk.put("towns.csv", table("code|name", "h|Same", "y|Same"))
    join = step("join", input=["rows", "towns"], on="code")
    desk.plan(table("name|code", "ann|y", "bob|x"), join, extra={"towns": step("read", path="towns.csv")})
    assert told(0, "name_right") == [("Row 2 of towns.csv", "Same"), ("Brought in from towns", "Same")]
    assert told(1, "name_right")[0][0] == "Row 2 of in.csv"


def test_a_value_from_many_files_names_its_own(desk, told):
    desk.put("part-1.csv", table("name", "a", "b"))
    desk.put("part-2.csv", table("name", "c", "ann lee"))
    later = step("append", input=["rows", "parts"]), step("parse", column="name", definition="name")
    desk.plan(
        table("Name", "z"), later[0], {**later[1], "column": "Name"}, extra={"parts": step("read", path="part-*.csv")}
    )
    assert told(4, "Name_family") == [
        ("Row 2 of part-2.csv", "ann lee"),
        ("Moved from the column name", "ann lee"),
        ("Made from Name", "lee"),
    ]


def test_a_total_has_no_one_row(desk, told):
    desk.plan(table("a", "x", "x"), step("summarize", by=["a"]))
    assert told(0, "a") == [("Made from several rows, or from none", "x")]
