"""The forms of reading and writing, and the expression editor."""

import sqlite3
from contextlib import closing

from PySide6.QtWidgets import QComboBox, QLineEdit, QPlainTextEdit, QTableWidget, QTreeWidget

from tests.desk import column, step

EXPORT = "Customers\n\nname;Unit price;since\nJosé;9,50;01/02/2024\nBo;1.200,00;03/04/2024\n".encode("cp1252")


def settings(studio, name):
    return studio.plan.nodes[name].settings


def test_what_was_detected_is_shown_and_can_be_pinned_or_changed(studio, desk):
    studio.open(desk.plan(EXPORT))
    studio.select("rows")
    boxes = [studio.find(QComboBox, title) for title in ("Encoding", "Separator", "Header row")]
    assert [box.currentText() for box in boxes] == [
        "Western, 1252 (detected)",
        "Semicolon (detected)",
        "Row 3 (detected)",
    ]
    studio.click("Pin the separator")
    assert settings(studio, "rows")["separator"] == ";"
    studio.settle()
    rows = studio.find(QTableWidget, "The file's first rows")
    assert (rows.item(0, 0).text(), rows.item(3, 0).text()) == ("Customers", "José")
    studio.double_click((rows.viewport(), rows.visualItemRect(rows.item(3, 0)).center()))
    assert column(studio.rows("rows"), "José") == ["Bo"]
    studio.click("Pin the header row")
    assert "header_row" not in settings(studio, "rows")


def test_a_doubtful_column_is_flagged_and_settled(studio, desk):
    studio.open(desk.plan(EXPORT, step("filter", where="month(since) = 2")))
    studio.select("rows")
    studio.click(studio.item(columns := studio.find(QTreeWidget, "Columns"), "since"))
    assert columns.topLevelItem(2).text(1) == "Day or month first?"
    studio.menu("Dates, day first")
    assert column(studio.rows("s1"), "name") == ["José"]


def test_a_file_that_cannot_be_read_still_shows_its_first_rows(studio, desk):
    studio.open(desk.plan("id,v\n1,a\n2,b\n3,c,surplus\n4,d\n"))
    studio.select("rows")
    assert "line 4" in studio.session.state("rows").problem
    assert studio.find(QTableWidget, "The file's first rows").item(3, 2).text() == "surplus"


def test_connecting_to_a_database_and_choosing_a_table(studio, desk):
    with closing(sqlite3.connect(desk.folder / "crm.db")) as db:
        db.execute("create table people as select 'Ann' as name")
    studio.open(desk.plan("a\n"))
    studio.select("rows")
    studio.click("Database")
    studio.click("Connect…")
    dialog = studio.front()
    studio.fill(studio.find(QLineEdit, "Server"), "postgres://ann:hunter2@127.0.0.1:1/crm")
    studio.key("Tab")
    typed = [field.text() for field in studio.find_all(QLineEdit)]
    assert typed == ["127.0.0.1:1", "crm", "ann", "", "", ""]
    studio.choose(studio.find(QComboBox, "Kind"), "SQLite")
    studio.fill(studio.find(QLineEdit, "File"), "crn.db")
    studio.click("Connect")
    studio.until(lambda: "There is no database file" in studio.texts(dialog))
    studio.fill(studio.find(QLineEdit, "File"), "crm.db")
    studio.click("Connect")
    studio.settle()
    table = studio.find(QComboBox, "Table")
    assert table.itemText(0) == "people"
    studio.fill(table.lineEdit(), "people\n")
    assert studio.rows("rows") == [{"name": "Ann"}]
    assert settings(studio, "rows") == {"url": "sqlite:///crm.db", "table": "people"}


def test_the_writer_offers_what_its_format_has(studio, desk):
    studio.open(desk.plan("a\n"))
    studio.select("out")
    studio.click("More settings")
    assert "Line ends" in studio.texts()
    studio.fill(studio.find(QLineEdit, "File"), "out.xlsx")
    studio.settle()
    assert ("Line ends" in studio.texts(), "Sheet names" in studio.texts()) == (False, True)


def test_an_expression_is_completed_explained_and_tried(studio, desk):
    studio.open(desk.plan(EXPORT, step("calculate", expression="1")))
    studio.select("s1")
    studio.fill(box := studio.find(QPlainTextEdit, "Expression"), "rou")
    studio.key("Tab")
    assert "ROUND(number, [digits])" in studio.texts(studio.window)
    studio.type("pri\n * 2")
    assert box.toPlainText() == settings(studio, "s1")["expression"] == 'ROUND("Unit price" * 2)'
    assert column(studio.rows("s1"), "result") == [19, 2400]
    assert "1.200,00\n→\n2400" in studio.texts(studio.window)
    studio.type(" + nmae")
    studio.until(lambda: 'Did you mean "name"' in studio.texts(studio.window))
