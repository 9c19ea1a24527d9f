from itertools import combinations

from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QApplication

from plans import edits, file
from tests.desk import step, table

UID = "Unique identifier"


def overlapping(studio):
    boxes = [card.box() for card in studio.canvas.mirror.cards.values()]
    return any(one.intersects(other) for one, other in combinations(boxes, 2))


def test_steps_are_copied_into_a_plan_in_another_folder_and_mean_the_same_file(chain, desk):
    chain.key("Ctrl+A", "Ctrl+C")
    chain.open(desk.put("other/plan.toml", 'onefold = 1\n[steps.s1]\ntype = "uid"\n'))
    chain.key("Ctrl+V")
    assert chain.wiring() == {"s1_2": ["rows"], "out": ["s1_2"]}
    assert chain.plan.nodes["rows"].settings["path"] == "../in.csv"
    assert chain.rows("s1_2") == [{"c": "1", "b": "x"}, {"c": "2", "b": "y"}]
    assert set(chain.document.selection) == {"rows", "s1_2", "out"}
    assert not overlapping(chain)


def test_cut_reconnects_and_paste_brings_the_step_back_unwired(chain):
    chain.click(chain.card("s1"))
    chain.key("Ctrl+X", "Ctrl+V")
    assert chain.wiring() == {"out": ["rows"]}
    assert chain.plan.nodes["s1"].settings == {"columns": {"a": "c"}}


def test_other_text_pastes_nothing(chain):
    QApplication.clipboard().setText("a,b")
    chain.key("Ctrl+V")
    assert not chain.document.modified
    assert "no steps on the clipboard" in chain.window.toast.text()


def test_cells_from_a_spreadsheet_become_a_step(chain):
    QApplication.clipboard().setText("city\tcode\r\nOslo\t0150\r\n")
    chain.key("Ctrl+V")
    assert chain.rows("Pasted rows") == [{"city": "Oslo", "code": "0150"}]


def test_a_duplicate_reads_the_same_input(chain):
    chain.click(chain.card("s1"))
    chain.key("Ctrl+D")
    assert chain.wiring() == {"s1": ["rows"], "out": ["s1"], "s1_2": ["rows"]}
    assert not overlapping(chain)


def test_a_step_is_renamed_on_its_card(chain):
    chain.click(chain.card("s1"))
    chain.key("F2")
    chain.type("new names\n")
    assert chain.wiring() == {"new names": ["rows"], "out": ["new names"]}
    chain.key("F2")
    chain.type("rows\n")
    assert "already a step" in chain.window.toast.text()
    chain.key("F2")
    chain.type("never")
    chain.key("Esc")
    assert chain.document.current == "new names"


def test_a_bypassed_step_passes_its_rows_on(chain):
    chain.click(chain.card("s1"))
    with chain.answering("Bypass"):
        chain.click(chain.card("s1"), button=Qt.MouseButton.RightButton)
    assert chain.canvas.mirror.cards["s1"].face.bypassed
    assert list(chain.rows("s1")[0]) == ["a", "b"]
    chain.menu("Edit", "Stop bypassing")
    assert list(chain.rows("s1")[0]) == ["c", "b"]


def test_a_note_is_written_resized_saved_and_deleted(chain):
    chain.menu("Plan", "Add note")
    chain.type("Ask <b>sales</b>")
    chain.key("Esc")
    [note] = chain.canvas.mirror.notes
    view, corner = chain.at(note.box().bottomRight())
    chain.drag((view, corner - QPoint(3, 3)), (view, corner + QPoint(60, -3)))
    chain.key("Ctrl+S")
    [saved] = file.load(chain.document.path).notes
    assert (saved.text, saved.width > 260) == ("Ask <b>sales</b>", True)
    chain.click(chain.at(note.box().center()))
    chain.key("Del")
    assert not chain.plan.notes


def test_zoom_and_fit(chain):
    chain.key("Ctrl+0", *["Ctrl+="] * 3)
    assert "195%" in chain.texts()
    assert not chain.canvas.shown().contains(chain.canvas.extent())
    chain.click("Fit the plan")
    assert chain.canvas.shown().contains(chain.canvas.extent())


def test_a_plan_without_positions_lays_itself_out_and_can_be_arranged_again(studio, desk):
    branches = {name: step("uid", input="rows") for name in "xy"}
    studio.window.files.open(desk.plan(table("a", "1"), step("uid"), extra=branches))
    positions = studio.plan.positions
    assert not studio.document.modified
    assert not overlapping(studio)
    assert all(positions[sources[0]][0] < positions[name][0] for name, sources in studio.wiring().items())
    studio.document.edit(edits.move(studio.plan, dict.fromkeys(positions, (0, 0))), "Move")
    studio.click("Arrange the steps")
    assert studio.plan.positions == positions


def test_the_keyboard_alone_walks_moves_adds_and_wires(chain):
    chain.key("Right")
    assert chain.document.current == "s1"
    x, y = chain.plan.positions["s1"]
    chain.key("Ctrl+Down", "Ctrl+Down")
    assert chain.plan.positions["s1"] == (x, y + 32)
    chain.type("unique id\n")
    assert chain.wiring() == {"s1": ["rows"], UID: ["s1"], "out": [UID]}
    assert "Unique identifier" in chain.canvas.accessibleDescription()

    def choose_rows(dialog):
        chain.type("rows")
        chain.key("Return")

    with chain.answering(choose_rows):
        chain.key("Ctrl+I")
    assert chain.wiring()[UID] == ["rows"]
    chain.activate(chain.window)
    chain.key("Return")
    assert chain.window.bench.form.isAncestorOf(QApplication.focusWidget())
