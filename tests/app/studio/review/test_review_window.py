import pytest
from PySide6.QtWidgets import QComboBox, QTabBar

from app.studio.review.history import History
from app.studio.review.impact import Details
from app.studio.review.why import Evidence
from app.studio.review.window import ReviewWindow
from tests.app.studio.forms.parts import cell, cell_menu, form, pick, press, settings
from tests.desk import column, step, table

ROWS = [
    "1|Ann Lee|lee@example.org|Leeds|ann",
    "2|Anne Lee|lee@example.org||ann",
    "3|Tom Lee|lee@example.org|York|tom",
    "4|Thomas Lee|lee@example.org|York|tom",
    "5|Bob Ray|ray@example.net|Hull|bob",
    "6|Bob Ray|ray@example.net|Hull|bob",
    "7|Bob Ray|rays@example.net|Hull|bob",
]
HEADER = "ID|Name|Email|City|Person"
STEPS = step("cluster", rules=[{"name": "Same e-mail", "all": ["Email"]}]), step("survive", by="cluster_id")


class Reviewer:
    def __init__(self, studio):
        self.studio, self.window = studio, studio.until(lambda: studio.window.findChild(ReviewWindow))
        self.key()

    def key(self, *keys):
        for key in keys:
            self.key()
            self.studio.key(key)
        self.studio.until(lambda: not self.window.link.busy and not self.window.sidebar.loading)
        self.studio.activate(self.window)

    def click(self, target):
        self.studio.click(target, within=self.window)
        self.key()

    def turn_to(self, tab):
        tabs = self.studio.find(QTabBar, within=self.window)
        self.click((tabs, tabs.tabRect([tabs.tabText(place) for place in range(3)].index(tab)).center()))

    def point_at(self, name, field="Name"):
        members = self.window.members
        row = [members.name(line) for line in members.lines].index(name)
        index = members.model().index(row, members.case.cells.columns.index(field))
        self.click((members.viewport(), members.visualRect(index).center()))

    def says(self, words):
        return self.studio.until(lambda: words in self.studio.texts(self.window), 20)

    @property
    def clusters(self):
        case = self.window.members.case
        return sorted(" ".join(case.names[place] for place in group.places) for group in case.groups)

    def golden(self, field):
        members = self.window.members
        return (survivor := members.line.group.golden[field]).text, members.source(survivor)


@pytest.fixture
def opened(studio, desk):
    studio.open(desk.plan(table(HEADER, *ROWS), *STEPS))
    studio.select("s1")
    yield studio
    for window in studio.window.findChildren(ReviewWindow):
        window.close()


def test_a_split_and_a_typed_value_and_the_ids_outlast_a_run_on_a_longer_file(opened, desk):
    press(opened, "Review")
    review = Reviewer(opened)
    members = review.window.members
    assert (review.clusters, review.golden("City")) == (["1 2 3 4"], ("Leeds", "from 1"))
    assert [bool(members.marked(line, "City")) for line in members.lines[:4]] == [False, False, True, True]

    review.point_at("3")
    review.key("Shift+Down", "S")
    assert review.clusters == ["1 2", "3 4"]
    review.says("Decisions are kept in s1.memory, which knows rows by ID.")
    review.point_at("4")
    review.key("P")
    assert review.golden("Name") == ("Thomas Lee", "picked from 4")
    review.key("Right", "Right")
    with opened.answering(lambda dialog: opened.type("Selby\n")):
        review.key("T")
    review.key()
    assert review.golden("City") == ("Selby", "typed")

    review.window.close()
    assert (settings(opened)["key"], settings(opened)["memory"]) == (["ID"], "s1.memory")
    opened.until(lambda: "Agrees with 1 of 2 decisions" in opened.texts(form(opened)))
    opened.menu("File", "Save")
    opened.click("Run")
    opened.settle()
    before = {row["Person"]: row for row in desk.rows() if row["ID"] != "7"}

    desk.put("in.csv", table(HEADER, "0|Eve Fox|fox@example.com|Bath|eve", *ROWS[::-1], "8|B Ray|ray@example.net||bob"))
    desk.call("run", "plan.toml")
    after = {row["Person"]: row for row in desk.rows() if row["ID"] != "7"}
    assert (after["tom"]["Name"], after["tom"]["City"], after["ann"]["City"]) == ("Thomas Lee", "Selby", "Leeds")
    assert [after[name]["cluster_size"] for name in ("ann", "tom", "bob")] == ["2", "2", "3"]
    assert all(after[name]["cluster_id"] == row["cluster_id"] for name, row in before.items())
    assert after["eve"]["cluster_id"] not in column(before.values(), "cluster_id")


def test_deciding_from_the_keyboard(opened, desk):
    opened.menu("Tools", "Review matches")
    review = Reviewer(opened)
    review.key("A")
    assert (review.clusters, review.window.sidebar.entries.at(0).done) == (["5 6"], True)

    review.key("K")
    review.point_at("3")
    review.key("X")
    review.says("That contradicts 1 decision: the cluster of 1, 2, 3 and 4 is right")
    assert review.clusters == ["1 2 3 4"]
    review.click("Withdraw it and go on")
    assert review.clusters == ["1 2 4", "3"]
    review.key("Ctrl+Z")
    assert review.clusters == ["1 2 3 4"]
    review.key("Ctrl+Z")
    review.says("0 decisions")

    review.turn_to("Near misses")
    assert review.clusters == ["5 6", "7"]
    review.says("5 and 7 are apart")
    review.key("M")
    assert review.clusters == ["5 6 7"]

    def find_tom(dialog):
        opened.type("thomas")
        opened.until(lambda: dialog.entries.entry)
        opened.key("Return")

    with opened.answering(find_tom):
        review.key("M")
    review.key("M")
    assert review.clusters == ["1 2 3 4 5 6 7"]

    with opened.answering(desk.folder / "decided.csv"):
        review.click("Export")
    review.says("Exported 2 decisions")
    review.turn_to("Decisions")
    review.key("Del", "Del")
    review.says("Nothing has been decided yet.")
    with opened.answering(desk.folder / "decided.csv"):
        review.click("Import")
    review.says("Imported 2 new decisions")
    assert review.clusters == ["1 2 3 4 5 6 7"]


def test_the_grid_says_why_and_where_from_and_the_review_follows_the_rules(opened):
    opened.click(cell(opened, 0, "Name"))
    opened.key("Shift+Down")
    cell_menu(opened, 1, "Name", "Why together, or why not?")
    review = Reviewer(opened)
    review.says(" are together")
    review.says("Same e-mail, 100%")
    assert [(each.field, each.holds) for each in opened.find(Evidence, within=review.window).comparisons] == [
        ("Email", True)
    ]

    opened.document.set_settings("s1", {"rules": [{"all": ["Email", "City"]}]})
    opened.until(lambda: review.clusters == ["3 4"])
    review.window.close()

    opened.select("s2")
    cell_menu(opened, 2, "Name", "History of this value")
    said = opened.texts(opened.window.findChild(History))
    assert all(words in said for words in ("Row 3 of in.csv", "Tom Lee", "Survived, out of 2 rows"))


def test_an_edit_shows_its_impact(opened):
    pick(opened, opened.find(QComboBox, "Known answers"), "Person")
    assert "Precision 42.9%, recall 60%" in opened.texts(form(opened))

    opened.document.set_settings("s1", {"rules": [{"all": ["City"]}]})
    said = opened.texts(form(opened))
    assert "Precision 42.9% → 100%, recall 60% → 80%" in said
    assert "2 clusters merge into 1, 1 splits; 9 golden values change." in said

    press(opened, "Show what changes")
    details = opened.window.findChild(Details)
    assert details.grid.table.sheet.frame["Change"].to_list() == ["Splits"] * 4 + ["Merges"] * 3
    opened.document.undo()
    opened.settle()
    assert "Edit a setting" in opened.texts(details)
