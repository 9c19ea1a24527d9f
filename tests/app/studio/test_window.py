from tests.desk import step, table


def test_with_nothing_selected_the_plans_problems_are_listed(studio, desk):
    studio.open(desk.plan(table("a", "1"), step("rename", columns={"z": "c"})))
    studio.key("Esc")
    assert 'There is no column "z"' in studio.texts(studio.window.bench.overview)
    studio.click("s1")
    assert studio.document.current == "s1"


def test_a_plan_opens_with_a_card_and_a_preview_for_each_step(studio, desk):
    studio.open(desk.plan(table("a|b", "1|x"), step("rename", columns={"a": "c"})))
    studio.select("s1")
    assert list(studio.canvas.mirror.cards) == ["rows", "s1", "out"]
    assert studio.document.current == "s1"
    assert studio.rows("s1") == [{"c": "1", "b": "x"}]
    studio.menu("Edit", "Delete")
    with studio.answering("Cancel") as said:
        studio.key("Ctrl+N")
    assert "Save the changes" in said[0]
    studio.key("Ctrl+Z")
    assert "s1" in studio.plan.nodes
