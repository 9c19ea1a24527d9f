import pytest
from PySide6.QtWidgets import QComboBox, QLineEdit

from tests.desk import step, values


@pytest.fixture
def window(studio, desk):
    names = values("Temitope Brill", "Tope Brill")
    studio.open(desk.plan(names, step("matchcode", column="v", definition="name", into="code")))
    return studio.tool("Knowledge base")


def compare(studio, window, first, second):
    window.tabs.setCurrentIndex(0)
    studio.fill(studio.find(QLineEdit, "First value", window), first)
    studio.fill(studio.find(QLineEdit, "Second value", window), second)
    return studio.until(lambda: window.playground.trial)


def cells(table):
    columns = range(table.columnCount())
    return [[table.item(row, column).text() for column in columns] for row in range(table.rowCount())]


def open_list(studio, window, title):
    window.tabs.setCurrentIndex(1)
    studio.click(studio.item(window.lists.names, title))
    studio.until(lambda: window.lists.model.rows)


def test_the_playground_shows_parts_codes_and_where_two_values_meet(studio, window):
    compare(studio, window, "Odell Varnum Jr", "VARNUM, ODELL")
    assert ["Family", "Varnum", "VARNUM"] in cells(window.playground.parts)
    codes = {row[0]: row[1:3] for row in cells(window.playground.codes)}
    assert codes["95"] == ["VARNUM, ODELL (JR)", "VARNUM, ODELL"]
    assert len(set(codes["80"])) == 1
    assert "meet at sensitivity 80" in studio.texts(window)


def test_a_country_is_offered_for_phones_and_a_wrong_one_is_refused(studio, window):
    assert compare(studio, window, "+49 30 1234567", "030 1234567").definition == "phone"
    studio.fill(studio.find(QLineEdit, "Country", window), "Atlantis")
    studio.until(lambda: "is not a country" in studio.texts(window))
    assert not studio.find_all(QComboBox, "Date order", window)


def test_an_added_nickname_reaches_the_file_the_playground_and_the_preview(studio, window, desk):
    assert compare(studio, window, "Temitope Brill", "Tope Brill").meets == 55
    open_list(studio, window, "Nicknames")
    studio.fill(studio.find(QLineEdit, "New word", window), "Tope\nTemitope\n")
    assert (desk.folder / "knowledge/nicknames.txt").read_text() == "Temitope = Tope\n"
    studio.until(lambda: window.lists.model.rows[0] == ("Tope", "Temitope", "project"))
    assert studio.until(lambda: window.playground.trial).meets == 85
    studio.until(lambda: len({row["code"] for row in studio.rows("s1")}) == 1)


def test_a_shipped_word_is_taken_out_of_use_and_put_back(studio, window, desk):
    open_list(studio, window, "Placeholders")
    studio.fill(studio.find(QLineEdit, "Search", window), "dummy")
    studio.click(studio.item(window.lists.table, "dummy"))
    studio.click("Remove", window)
    assert (desk.folder / "knowledge/placeholders.txt").read_text() == "remove: dummy\n"
    studio.until(lambda: window.lists.model.rows == [("dummy", "", "removed")])
    studio.click(studio.item(window.lists.table, "dummy"))
    studio.click("Use again", window)
    assert (desk.folder / "knowledge/placeholders.txt").read_text() == ""


def test_a_broken_word_file_is_named_and_left_alone(studio, window, desk):
    broken = desk.put("knowledge/abbreviations.txt", "Inox -> Stainless\n")
    window.tabs.setCurrentIndex(1)
    studio.click(studio.item(window.lists.names, "Abbreviations"))
    studio.until(lambda: "Line 1 of knowledge/abbreviations.txt" in studio.texts(window))
    studio.fill(studio.find(QLineEdit, "New word", window), "SS\nSteel\n")
    assert broken.read_text() == "Inox -> Stainless\n"
