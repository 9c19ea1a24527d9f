import json
import re

import pytest

from plans import file
from plans.account import Account
from plans.run import stage
from plans.runner import Runner
from plans.staging import staging_folder
from tests.desk import step, table, values

PEOPLE = table(
    "id|mail|city", "1|A@x.org|Oslo", "2|a@x.org|", "3||Rome", "4|b@x.org|Bern", "5|b@x.org|Bern", "6|c@x.org|Graz"
)
STEPS = (
    step("standardize", columns={"mail": "email"}),
    step("validate", rules=[{"name": "has mail", "column": "mail", "required": True}]),
    step("filter", where="id <> 6"),
    step("survive", by="mail"),
)
REJECTS = {"rejects": step("write", input="s2.errors", path="rejects.csv")}


def account_of(plan):
    with staging_folder() as scratch:
        account = Account(Runner(file.load(plan), plan.parent, "run", scratch))
        stage(account.runner, watch=account.watch)
    return account


def fates(account, source="rows"):
    return {
        ", ".join(f"{event.verb} {event.step}" for event in fate.events): fate.rows for fate in account.fates[source]
    }


@pytest.fixture(params=["0", "0.0002"], ids=["one frame", "many parts"])
def any_engine(request, monkeypatch):
    monkeypatch.setenv("ONEFOLD_PART_MB", request.param)


def test_every_row_is_accounted_for(desk, any_engine):
    account = account_of(desk.plan(PEOPLE, *STEPS, extra=REJECTS))
    assert fates(account) == {"Written out": 2, "Merged s4": 2, "Rejected s2, Written rejects": 1, "Filtered out s3": 1}
    change = account.changes["s1"]["mail"]
    assert (change.cells, change.examples[0][1:]) == (1, ("A@x.org", "a@x.org"))
    assert [loss.examples["id"].to_list() for loss in account.losses["s4"]] == [["2", "5"]]


def test_changes_are_counted_beyond_the_examples_and_across_a_sort(desk, any_engine):
    steps = (
        step("code", source="df = df.sort_values('v')\ndf.loc[df['id'] > 3, 'v'] = 'x'"),
        step("columns", keep=["v"]),
    )
    account = account_of(desk.plan(values(*"zyxwvutsrqpo"), *steps))
    assert (account.changes["s1"]["v"].cells, list(account.changes["s1"])) == (9, ["v"])
    assert (account.changes["s2"], account.removed["s2"], fates(account)) == ({}, ["id"], {"Written out": 12})


def test_rows_that_reach_no_output_are_accounted_for_too(desk):
    desk.put("other.csv", table("id|w", "1|p", "1|q", "9|r"))
    extra = {"other": step("read", path="other.csv"), "idle": step("read", path="other.csv")}
    account = account_of(
        desk.plan(values("a", "b"), step("join", input=["rows", "other"], on="id", how="inner"), extra=extra)
    )
    assert fates(account) == {"Written out": 1, "Left out s1": 1}
    assert (fates(account, "other"), fates(account, "idle")) == ({"Looked up s1": 3}, {"Ended unwritten idle": 3})


def test_rows_are_followed_into_totals_and_out_of_lists(desk, any_engine):
    steps = step("unpivot", columns=["mail", "city"]), step("remove_duplicates"), step("summarize", by="id")
    assert fates(account_of(desk.plan(PEOPLE, *steps))) == {"Summarized s3": 6}


def test_a_plan_with_more_events_than_an_integer_has_bits(desk):
    account = account_of(desk.plan(values(*"x" * 70), *(step("filter", where=f"id <> {n}") for n in range(1, 66))))
    assert fates(account) == {"Written out": 5, **{f"Filtered out s{n}": 1 for n in range(1, 66)}}


def test_the_page_stands_alone_and_keeps_values_as_text(desk):
    plan = desk.plan(PEOPLE.replace("Rome", "<script>alert(1)</script>"), *STEPS, extra=REJECTS)
    desk.call("run", plan, "--report", "report.html")
    page = (desk.folder / "report.html").read_text(encoding="utf-8")
    assert "6 of 6 rows accounted for" in page
    assert "written to rejects.csv" in page
    assert "&lt;script&gt;" in page
    assert not re.search(r"<script|<link|src=|https?://", page)


def test_a_failure_is_in_the_json_and_on_the_page(desk):
    done = desk.command(
        "run", desk.plan(values("a"), step("code", source="1 / 0")), "--json", "--report", "report.html"
    )
    result = json.loads(done.stdout)
    assert (done.returncode, result["status"], result["step"], list(result["steps"])) == (1, "failed", "s1", ["rows"])
    assert "division by zero" in result["error"]
    assert "division by zero" in (desk.folder / "report.html").read_text(encoding="utf-8")


def test_a_report_cannot_replace_data(desk):
    assert ".html" in desk.refusal("run", desk.plan(values("a")), "--report", "in.csv")
    assert desk.rows("in.csv") == [{"id": "1", "v": "a"}]
