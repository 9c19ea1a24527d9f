from PySide6.QtWidgets import QLineEdit

from tests.desk import step, table


def opened(studio, desk):
    reader = {"rows": step("read", path="${source}")}
    desk.put("other.csv", table("a", "2"))
    studio.open(desk.plan(table("a", "1"), extra=reader, params={"source": "in.csv", "most": 5}))


def test_parameters_are_changed_renamed_and_added_in_one_edit(studio, desk):
    def edit(dialog):
        assert "rows" in studio.texts(dialog)
        studio.fill(studio.find(QLineEdit, "Value of source"), "other.csv")
        studio.fill(studio.find(QLineEdit, "Parameter name"), "file")
        studio.click("Add a parameter")
        studio.type("city")
        studio.key("Tab")
        studio.type("Oslo\n")

    opened(studio, desk)
    with studio.answering(edit):
        studio.click("Parameters")
    assert studio.plan.params == {"file": "other.csv", "most": 5, "city": "Oslo"}
    assert studio.plan.nodes["rows"].settings["path"] == "${file}"
    assert studio.rows("rows") == [{"a": "2"}]
    studio.key("Ctrl+Z")
    assert not studio.document.modified


def test_a_parameter_in_use_cannot_be_removed(studio, desk):
    def remove(dialog):
        studio.click("Remove source")
        studio.click("OK")
        assert '"source" cannot be removed while it is used by rows' in studio.texts(dialog)
        studio.click("Cancel")

    opened(studio, desk)
    with studio.answering(remove):
        studio.click("Parameters")
    assert not studio.document.modified
