from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QComboBox, QLineEdit, QTreeWidget

from app.studio.charts import Chart
from app.studio.profile.rows import RowsPane
from tests.app.studio.profile.parts import turn_to
from tests.desk import column, step, table, values

COUNTS = {"United States": 28, "Germany": 5, "England": 5, "France": 3, "Untied States": 2, "Germny": 1, "Spain": 1}
ACCOUNTS = values(*(name for name, count in COUNTS.items() for _ in range(count)))


def profile_of(studio, plan, name="rows"):
    studio.open(plan)
    studio.select(name)
    window = studio.tool("Profile")
    studio.settle()
    return window


def shown(studio, pane, name):
    studio.settle()
    return pane.grid.table.sheet.frame[name].to_list()


def bar(studio, window, title, label):
    chart = studio.find(Chart, title, window)
    return chart, chart.box([text for text, _ in chart.counts].index(label)).center().toPoint()


def pick(studio, name, text, within):
    studio.choose(studio.find(QComboBox, name, within), text)


def test_profile_derive_and_correct(studio, desk):
    window = profile_of(studio, desk.plan(ACCOUNTS))
    turn_to(studio, window, "v")
    studio.click(bar(studio, window, "Top values", "France"))
    assert shown(studio, window.rows, "v") == ["France"] * 3
    studio.click("Domain", window)
    assert shown(studio, window.rows, "v") == ["Germny", "Spain"]

    def shape(dialog):
        studio.settle()
        ticks = studio.find(QTreeWidget, "One of", dialog)
        for value in ("England", "Untied States", "Spain"):
            viewport, middle = studio.item(ticks, value)
            studio.click((viewport, QPoint(14, middle.y())))
        studio.fill(studio.find(QLineEdit, "Add a value", dialog), "United Kingdom\n")
        pick(studio, "When broken", "Cleanse", dialog)
        pick(studio, "Cleanse by", "The most similar allowed value", dialog)
        studio.settle()
        assert "Broken by 8 rows, 3 cleansed" in studio.texts(dialog)
        studio.click("Add rule", dialog)

    with studio.answering(shape):
        studio.click("Derive rule", window)
    window.close()
    [rule] = studio.plan.nodes["Validate"].settings["rules"]
    assert rule["values"] == ["United States", "Germany", "France", "Spain", "United Kingdom"]
    assert studio.wiring()["out"] == ["Validate"]
    assert set(column(studio.rows("Validate"), "v")) == {"United States", "Germany", "France", "Spain"}
    assert column(studio.rows("Validate", "errors"), "v") == ["England"] * 5

    studio.click("Broken by 8 rows, 3 cleansed")
    assert set(shown(studio, studio.find(RowsPane), "v")) == {"England", "Untied States", "Germny"}
    studio.find(RowsPane).close()
    pick(studio, "Cleanse by", "Blanking the value", studio.window)
    assert column(studio.rows("Validate"), "v").count(None) == 8


def test_a_reference_becomes_a_rule_with_its_wire_and_cancel_leaves_nothing(studio, desk):
    desk.put("teams.csv", table("code", "aa", "bb", "cc"))
    rows = table("id|team|pay", *(f"{n}|{'aa' if n % 2 else 'bb'}|{20 + n}" for n in range(9)), "9|zz|900")
    window = profile_of(studio, desk.plan(rows, extra={"teams": step("read", path="teams.csv")}))
    studio.click("team → code of teams", window)
    assert shown(studio, window.rows, "team") == ["zz"]
    with studio.answering("Cancel"):
        studio.click("Derive rule", window)
    assert "Validate" not in studio.plan.nodes
    with studio.answering("Add rule"):
        studio.click("Derive rule", window)
    turn_to(studio, window, "pay")
    studio.click("Outliers", window)
    with studio.answering("Add rule"):
        studio.click("Derive rule", window)
    assert studio.wiring()["Validate"] == ["rows", "teams"]
    assert column(studio.rows("Validate", "errors"), "broken_rules") == ["team is in teams; pay is in range"]
    with studio.answering(desk.folder / "page.html"):
        studio.click("Save as a page", window)
    assert "1 orphan" in (desk.folder / "page.html").read_text(encoding="utf-8")


def test_rules_are_saved_and_used_again(studio, desk):
    studio.open(desk.plan(values("5", "50"), step("validate", rules=[{"name": "adult", "column": "v", "min": 18}])))
    studio.select("s1")
    studio.click("Saved rules")
    with studio.answering(desk.folder / "rules.toml", "OK"):
        studio.menu("Save these rules to a file")
    studio.click("Saved rules")
    with studio.answering(desk.folder / "rules.toml", "adult"):
        studio.menu("Use a saved rule")
    studio.settle()
    assert studio.plan.nodes["s1"].settings["rules"][1] == {"name": "adult", "saved_in": "rules.toml"}
    assert "needs a column" in studio.session.state("s1").problem
