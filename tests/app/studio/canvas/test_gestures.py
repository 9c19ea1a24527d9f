from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import QApplication

from app.studio.palette import matching
from tests.desk import step, table

UID = "Unique identifier"

SHIFT = Qt.KeyboardModifier.ShiftModifier


def test_cards_show_their_caption_status_ports_and_row_counts(studio, desk):
    steps = step("rename", columns={"a": "c"}), step("rename", columns={"nothing": "d"})
    rejecting = {"rows": step("read", path="in.csv", bad_rows="reject")}
    studio.open(desk.plan("a,b\n1,x\n2,y\n3,z,!\n", *steps, extra=rejecting))
    rows, renamed, broken, out = (card.face for card in studio.canvas.mirror.cards.values())
    assert (renamed.title, renamed.caption, renamed.status, renamed.rows) == ("Rename", "a to c", "ready", (2,))
    assert (rows.ports, rows.rows) == (("out", "rejected"), (2, 1))
    assert (broken.status, out.status) == ("problem", "blocked")
    assert 'There is no column "nothing"' in broken.remark
    studio.click(studio.output("rows", "rejected"))
    assert (studio.document.current, studio.document.port) == ("rows", "rejected")


def test_a_step_is_dragged_in_from_the_palette_and_wired(chain):
    chain.drag(chain.palette(UID), chain.empty_space())
    assert chain.document.current == UID
    assert UID not in chain.wiring()
    chain.drag(chain.output("rows"), chain.input(UID))
    assert chain.wiring() == {"s1": ["rows"], "out": ["s1"], UID: ["rows"]}


def test_a_step_carried_back_to_the_palette_is_not_added(chain):
    with chain.dragging(chain.palette(UID), chain.palette(UID)):
        chain.hover(chain.wire("s1"))
        assert chain.window.toast.text() == "Insert between rows and s1"
        chain.hover(chain.palette(UID))
    assert not chain.document.modified


def test_a_wire_can_be_drawn_backwards_from_an_input(chain):
    chain.drag(chain.palette(UID), chain.empty_space())
    chain.drag(chain.input(UID), chain.card("s1"))
    assert chain.wiring()[UID] == ["s1"]


def test_search_adds_after_the_selected_step(chain):
    chain.click(chain.card("s1"))
    chain.fill(chain.window.bench.steps.search, "unique id")
    chain.key("Return")
    assert chain.wiring() == {"s1": ["rows"], UID: ["s1"], "out": [UID]}
    boxes = [card.box() for card in chain.canvas.mirror.cards.values()]
    assert not any(one.intersects(other) for one in boxes for other in boxes if one is not other)


def test_search_knows_other_tools_words_and_forgives_typos():
    assert matching("golden")[0] == "survive"
    assert matching("standardise")[0] == "standardize"
    assert matching("qqq") == []


def test_a_double_click_searches_in_place(chain):
    target = chain.empty_space()
    place = chain.canvas.mapToScene(target[1])
    chain.double_click(target)
    chain.type("unique id\n")
    assert chain.canvas.mirror.cards[UID].box().contains(place)


def test_a_wire_dropped_on_empty_space_asks_for_the_next_step(chain):
    chain.drag(chain.output("rows"), chain.empty_space(right=200))
    chain.type("unique id\n")
    assert chain.wiring() == {"s1": ["rows"], "out": ["s1"], UID: ["rows"]}


def test_a_step_dropped_on_a_wire_is_inserted(chain):
    chain.drag(chain.palette(UID), chain.wire("s1"))
    assert chain.wiring() == {UID: ["rows"], "s1": [UID], "out": ["s1"]}
    chain.drag(chain.palette("Manage columns"), chain.empty_space())
    chain.drag(chain.card("Manage columns"), chain.wire("s1"))
    assert chain.wiring() == {UID: ["rows"], "Manage columns": [UID], "s1": ["Manage columns"], "out": ["s1"]}


def test_deleting_a_step_reconnects_and_deleting_a_wire_disconnects(chain):
    chain.click(chain.card("s1"))
    chain.key("Del")
    assert chain.wiring() == {"out": ["rows"]}
    chain.click(chain.wire("out"))
    chain.key("Del")
    assert (list(chain.plan.nodes), chain.wiring()) == (["rows", "out"], {})


def test_a_wire_is_moved_or_taken_off_by_its_end(chain):
    chain.drag(chain.input("out"), chain.empty_space())
    assert chain.wiring() == {"s1": ["rows"]}
    chain.drag(chain.input("s1"), chain.input("out"))
    assert chain.wiring() == {"out": ["rows"]}


def test_a_circle_is_refused_during_the_drag(chain):
    before = chain.plan
    with chain.dragging(chain.output("out"), chain.input("s1")):
        assert chain.canvas.mirror.cards["s1"].face.answer == "refuses"
        assert chain.canvas.viewport().cursor().shape() == Qt.CursorShape.ForbiddenCursor
    assert chain.plan == before
    assert "circle" in chain.window.toast.text()


def test_several_steps_are_selected_and_moved_as_one_edit(chain):
    before = chain.plan.positions
    chain.drag(chain.empty_space(right=-90), chain.card("s1"))
    assert chain.document.selection == ("rows", "s1")
    chain.click(chain.card("out"), keys=SHIFT)
    chain.click(chain.card("rows"), keys=SHIFT)
    assert set(chain.document.selection) == {"s1", "out"}
    view, point = chain.card("s1")
    chain.drag((view, point), (view, point + QPoint(0, round(48 * chain.canvas.zoom))))
    assert {name: y - before[name][1] for name, (_, y) in chain.plan.positions.items()} == {
        "rows": 0,
        "s1": 48,
        "out": 48,
    }
    chain.key("Ctrl+Z")
    assert chain.plan.positions == before


def test_escape_gives_up_a_drag(chain):
    before = chain.plan
    with chain.dragging(chain.card("s1"), chain.empty_space()):
        chain.key("Esc")
    assert chain.plan == before
    assert chain.canvas.mirror.cards["s1"].pos() == QPointF(*before.positions["s1"])


def test_an_answer_from_the_data_does_not_end_a_drag(chain):
    before = chain.plan.positions["s1"]
    with chain.dragging(chain.card("s1"), chain.empty_space()):
        chain.document.amend("s1", {"columns": {"b": "c"}})
    assert chain.plan.positions["s1"] != before


def test_a_dropped_file_gets_a_reader_where_it_fell(chain, desk):
    target = chain.empty_space()
    place = chain.canvas.mapToScene(target[1])
    chain.drop(desk.put("more rows.csv", table("n", "1")), on=target)
    assert chain.canvas.mirror.cards["more rows"].box().contains(place)
    assert chain.rows("more rows") == [{"n": "1"}]
    assert chain.plan.nodes["more rows"].settings["path"] == "more rows.csv"


def test_the_wheel_zooms_around_the_pointer(chain):
    view, point = chain.card("s1")
    before, zoom = chain.canvas.mapToScene(point), chain.canvas.zoom
    turn = QPoint(), QPoint(0, 240), Qt.MouseButton.NoButton, Qt.KeyboardModifier.ControlModifier
    QApplication.sendEvent(
        view, QWheelEvent(point, view.mapToGlobal(point), *turn, Qt.ScrollPhase.NoScrollPhase, False)
    )
    assert chain.canvas.zoom > zoom * 1.2
    assert (chain.canvas.mapToScene(point) - before).manhattanLength() < 3
