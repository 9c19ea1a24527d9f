"""The example plan, built from an empty canvas with the mouse and the keys."""

import shutil

from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QAbstractButton, QComboBox, QLineEdit, QListWidget

from resources import EXAMPLES
from tests.desk import column, groups


class Analyst:
    def __init__(self, studio):
        self.studio, self.form = studio, studio.window.bench.form

    def drag_in(self, title):
        """From the palette onto the selected card, which it then follows."""
        self.studio.drag(self.studio.palette(title), self.studio.card(self.studio.document.current))
        self.studio.settle()

    def search_for(self, words):
        self.studio.key("Ctrl+K")
        self.studio.type(f"{words}\n")
        self.studio.settle()

    def all(self, kind, name=None):
        return self.studio.find_all(kind, name, self.form)

    def press(self, name):
        """The last button of that name."""
        self.studio.click(self.all(QAbstractButton, name)[-1])

    def fill(self, name, text):
        self.studio.fill(self.all(QLineEdit, name)[-1], text)

    def choose_column(self, name):
        """In the picker that has none yet."""
        self.studio.choose(next(box for box in self.all(QComboBox) if box.currentIndex() < 0), name)

    def sees(self):
        """The rows in the grid."""
        self.studio.settle()
        grid = self.studio.window.bench.data.grid.table
        names, places = grid.sheet.columns, map(grid.place, range(grid.rowCount()))
        return [{name: grid.sheet.text(place, name) for name in names} for place in places]


def test_the_example_is_built_on_the_canvas_and_replayed(studio, desk):
    shipped = shutil.copytree(EXAMPLES / "contacts", desk.folder / "shipped")
    desk.replay(shipped / "plan.toml")
    expected = desk.rows("shipped/people.csv")
    analyst = Analyst(studio)

    studio.click("New plan")
    studio.drop(shutil.copy(shipped / "contacts.csv", desk.folder), on=studio.canvas.viewport())
    assert analyst.sees() == desk.rows("contacts.csv")

    analyst.drag_in("Standardize")
    analyst.press("Remove")  # Employer, the last of the columns that it proposed
    assert list(analyst.sees()[0].values()) == [
        "1",
        "Sue McScott",
        "sue.mcscott@example.com",
        "SL7 2EB",
        "Larch Analytics",
    ]
    assert set(studio.window.bench.data.grid.table.sheet.changes) == {"Full_Name", "Email", "Post_Code"}

    analyst.drag_in("Match code")
    analyst.fill("New column", "Name_Code")
    people = "1 16 3 7 | 10 13 4 | 11 15 8 | 12 2 5 | 14 6 9"
    assert groups(analyst.sees(), "Name_Code", "ID") == people

    analyst.search_for("cluster")
    for second, clusters in (("Email", 8), ("Post_Code", 5)):
        analyst.press("Add to Rules")
        analyst.choose_column("Name_Code")
        analyst.press("Add to Rows match if")
        analyst.choose_column(second)
        assert len(set(column(analyst.sees(), "cluster_id"))) == clusters
    assert groups(analyst.sees(), key="ID") == people

    analyst.search_for("golden")
    analyst.press("Add to Prefer rows by")
    analyst.choose_column("ID")
    assert column(analyst.sees(), "ID") == ["16", "12", "13", "14", "15"]

    analyst.search_for("rename")
    analyst.press("Choose columns for Columns")
    studio.type("Employer\n\n")
    analyst.fill("Columns: Employer", "Company")
    assert column(analyst.sees(), "Company") == column(expected, "Company")

    analyst.search_for("manage columns")
    [columns] = analyst.all(QListWidget, "Columns")
    analyst.press("None")
    for name in ("Full_Name", "Email", "Post_Code", "Company"):
        view, middle = studio.item(columns, name)
        studio.click((view, QPoint(14, middle.y())))
    studio.click(studio.item(columns, "Company"))
    studio.key("Alt+Up", "Alt+Up")
    assert list(analyst.sees()[0]) == ["Full_Name", "Company", "Email", "Post_Code"]

    analyst.search_for("unique id")
    assert analyst.sees() == expected

    studio.drag(studio.output(studio.document.current), studio.empty_space())
    studio.type("write\n")
    studio.settle()
    analyst.fill("File", "people.csv")
    assert analyst.sees() == expected
    assert not (desk.folder / "people.csv").exists()

    with studio.answering(desk.folder / "mine.toml"):
        studio.key("Ctrl+S")
    desk.call("run", "mine.toml")
    assert (desk.folder / "people.csv").read_bytes() == (shipped / "people.csv").read_bytes()
