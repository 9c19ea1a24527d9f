import re

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLineEdit, QSlider

from app.studio.forms.code import CodeBox
from app.studio.forms.ordering import OrderedList
from tests.app.studio.forms.parts import (
    add,
    boxes,
    cells,
    editor,
    form,
    pick,
    press,
    settings,
    start,
    state,
    tick,
)  # fmt: skip
from tests.desk import groups, step, table


@pytest.fixture
def source(studio, desk):
    return start(studio, desk)


def test_a_new_step_is_filled_in_from_the_data_and_undone_as_one(studio, source):
    add(studio, "standardize")
    assert settings(studio) == {"columns": {"Name": "name", "Email": "email", "Postcode": "postcode"}}
    assert cells(studio, "Postcode")[0] == "SL7 2EB"
    studio.document.undo()
    assert list(studio.plan.nodes) == [source]


def test_picked_columns_get_the_kind_that_they_seem_to_hold(studio, source):
    add(studio, "standardize", columns={"Name": "name"})
    tick(studio, editor(studio, "columns"), "postc", "Name")
    assert settings(studio) == {"columns": {"Postcode": "postcode"}}
    press(studio, "Options")
    studio.fill(editor(studio, "country").line, "GB")
    assert settings(studio) == {"columns": {"Postcode": {"definition": "postcode", "country": "GB"}}}
    studio.fill(editor(studio, "country").line, "")
    assert settings(studio) == {"columns": {"Postcode": "postcode"}}


def test_the_slider_shows_which_of_the_users_values_share_a_code(studio, source):
    add(studio, "matchcode")
    assert re.search(r"Robert\sOkafor\s+·\s+Bob\sOkafor", studio.texts(form(studio)))
    studio.find(QSlider, "Sensitivity").setFocus()
    studio.key("End")
    assert settings(studio)["sensitivity"] == 95
    assert "5 values, 5 codes" in studio.texts(form(studio))
    assert len(set(cells(studio, "Name_code"))) == 5


def test_rules_are_built_with_and_and_or(studio, source):
    name = add(studio, "cluster", rules=[{"all": ["Email"]}])
    press(studio, "Add rule")
    assert "rule 2" in state(studio).problem.lower()
    pick(studio, boxes(studio, editor(studio, "rules"))[2], "Name")
    pick(studio, boxes(studio, editor(studio, "rules"))[3], "Is alike")
    press(studio, "Add condition", place=1)
    pick(studio, boxes(studio, editor(studio, "rules"))[-2], "Postcode")
    assert settings(studio)["rules"][1] == {"all": [{"column": "Name", "definition": "name"}, "Postcode"]}
    assert {"AND", "OR"} <= set(studio.texts(form(studio)).splitlines())
    assert groups(studio.rows(name), key="ID") == "1 3 | 10 | 2 4"
    press(studio, "Remove rule")
    assert groups(studio.rows(name), key="ID") == "1 | 10 | 2 4 | 3"


def test_survivorship_needs_no_code(studio, source):
    add(studio, "cluster", rules=[{"all": ["Email"]}, {"all": ["Postcode"]}])
    add(studio, "survive")
    press(studio, "Add preference")
    pick(studio, boxes(studio, editor(studio, "prefer"))[1], "ID")
    assert cells(studio, "Name") == ["Mrs Susan McScott", "Bob Okafor", "Priya Nair"]
    pick(studio, boxes(studio, editor(studio, "prefer"))[0], "The lowest or earliest value")
    assert settings(studio)["prefer"] == [{"lowest": "ID"}]
    pick(studio, boxes(studio, editor(studio, "prefer"))[0], "The most trusted source")
    pick(studio, boxes(studio, editor(studio, "prefer"))[1], "Source")
    tick(studio, editor(studio, "priority"), "cr", "we", button="Choose values")
    assert settings(studio)["prefer"] == [{"source": "Source", "priority": ["crm", "web"]}]
    tick(studio, editor(studio, "fields"), "ID")
    pick(studio, boxes(studio, editor(studio, "fields"))[1], "Sum")
    assert cells(studio, "ID") == ["4", "6", "10"]
    assert cells(studio, "Source") == ["crm"] * 3


def test_code_runs_only_when_the_typing_is_over_and_its_mistakes_show_by_line(studio, source, desk):
    add(studio, "code", source="df = df")
    box = studio.find(CodeBox)
    studio.fill(box, 'if True:\n(folder / "ran").touch()\ndf.nothing')
    assert state(studio).status == "waiting"
    assert not (desk.folder / "ran").exists()
    studio.key("Ctrl+Return")
    assert "line 3" in state(studio).problem
    assert (desk.folder / "ran").exists()
    assert box.bad_line == 3
    assert "line 3" in studio.texts(form(studio))
    assert "Traceback" not in studio.texts(form(studio))
    assert box.document().firstBlock().layout().formats()


def test_the_survivorship_template_keeps_a_row_for_each_group(studio, source):
    add(studio, "code", source="df = df", by="Source")
    studio.click("Templates")
    studio.menu("Survivorship")
    assert cells(studio, "Name") == ["Bob Okafor", "Priya Nair"]


def test_columns_are_managed_in_one_list(studio, source):
    name = add(studio, "columns")
    names = studio.find(OrderedList, "Columns", form(studio))
    studio.click(studio.item(names, "Source"))
    studio.key("Space")
    studio.click(studio.item(names, "Name"))
    studio.key("Alt+Up")
    studio.fill(editor(studio, "rename").line, "Full name")
    studio.click(studio.item(names, "ID"))
    studio.fill(editor(studio, "formats").line, "000")
    expected = {"drop": ["Source"], "order": ["Name"], "rename": {"Name": "Full name"}, "formats": {"ID": "000"}}
    assert settings(studio) == expected
    assert list(studio.rows(name)[0].items())[:2] == [("Full name", "sue mcscott"), ("ID", "001")]
    studio.click("Leave out any other column")
    assert settings(studio)["keep"] == ["Name", "ID", "Email", "Postcode"]
    studio.document.undo()
    assert settings(studio) == expected
    assert names.item(4).checkState() == Qt.CheckState.Unchecked


def test_a_chosen_file_is_kept_as_a_path_from_the_plan(studio, source, desk):
    add(studio, "write", path="a.csv")
    with studio.answering(desk.folder / "people.xlsx"):
        studio.click("Browse")
    assert settings(studio)["path"] == "people.xlsx"


def test_typing_is_undone_as_one_and_the_form_follows(studio, source):
    add(studio, "uid", into="first")
    studio.fill(editor(studio, "into").line, "second")
    assert cells(studio, "second") == ["1", "2", "3", "4", "5"]
    studio.document.undo()
    assert editor(studio, "into").line.text() == "first"


def test_a_step_is_renamed_in_its_form(studio, source):
    reader = add(studio, "uid")
    studio.select(source)
    studio.fill(studio.find(QLineEdit, "Step name"), "People\n")
    assert studio.wiring() == {reader: ["People"]}
    assert studio.document.current == "People"


def test_settings_that_the_form_does_not_know_survive_an_edit(studio, desk):
    steps = step("sort", by="Name", colour="red"), step("teleport", far=True)
    studio.open(desk.plan(table("Name|Town", "b|x"), *steps))
    studio.select("s1")
    assert 'no setting "colour"' in studio.texts(form(studio))
    studio.click("Descending")
    assert settings(studio) == {"by": [{"column": "Name", "descending": True}], "colour": "red"}
    studio.click("Remove that setting")
    assert state(studio).status == "ready"
    studio.select("s2")
    assert "Its settings are kept" in studio.texts(form(studio))


def test_the_keyboard_reaches_the_first_setting(studio, source):
    add(studio, "matchcode")
    form(studio).setFocus()
    assert studio.window.focusWidget() is editor(studio, "column").box
