import json

from tests.desk import table, values


def test_the_terminal_shows_findings_and_no_control_characters(desk):
    desk.put("in.csv", values(*["[red]a\x1b[2J"] * 3, "b", "b", "c"))
    printed = desk.call("profile", "in.csv")
    assert "[red]a\\x1b[2J" in printed
    assert "2 values, 83.3% comply" in printed


def test_several_files_give_references_in_json_and_on_a_page_that_stands_alone(desk):
    desk.put("teams.csv", table("code|<i>name", "aa|<script>alert(1)</script>", 'bb|" onclick="x', "cc|C"))
    desk.put("staff.csv", table("team", *["aa", "bb"] * 4, "zz"))
    staff, teams = json.loads(desk.call("profile", "staff.csv", "teams.csv", "--json", "--html", "page.html"))
    assert [(each["table"], each["key"], each["orphans"]) for each in staff["references"]] == [("teams.csv", "code", 1)]
    assert ["code"] in teams["keys"]
    page = (desk.folder / "page.html").read_text(encoding="utf-8")
    assert "1 orphan" in page
    assert "&lt;script&gt;alert" in page
    assert not any(markup in page for markup in ("<script", "<i>name", '" onclick', "://", "src="))


def test_the_page_never_replaces_data(desk):
    desk.put("in.csv", values("a"))
    assert "must end in .html" in desk.refusal("profile", "in.csv", "--html", "in.csv")
