import pytest
from PySide6.QtWidgets import QLineEdit, QTreeWidget

from tests.desk import step, table

ROWS = table("a", "1", "2", "3")


def test_a_run_writes_and_sums_up(studio, desk):
    studio.open(desk.plan(ROWS, step("filter", where="a > 1")))
    assert not (desk.folder / "out.csv").exists()
    studio.click("Run")
    studio.settle()
    assert desk.rows() == [{"a": "2"}, {"a": "3"}]
    assert "Wrote 2 rows to out.csv" in studio.texts()
    studio.click("Summary")
    steps = studio.find(QTreeWidget, "Steps")
    assert [steps.topLevelItem(1).text(place) for place in range(3)] == ["s1", "3", "2"]
    studio.click(studio.item(steps, "s1"))
    assert studio.document.current == "s1"


def test_a_failed_run_shows_the_step_and_writes_nothing(studio, desk):
    studio.open(desk.plan(ROWS, step("code", source="df = df\n1 / 0")))
    studio.key("Ctrl+R")
    studio.settle()
    assert 'failed at "s1"' in studio.window.runs.notice.message.text()
    assert "Traceback" not in studio.texts()
    assert studio.document.current == "s1"
    assert not (desk.folder / "out.csv").exists()


def test_a_run_is_stopped_and_writes_nothing(studio, desk):
    studio.window.files.open(desk.plan(ROWS, step("code", source="import time\ntime.sleep(600)")))
    studio.document.trust()
    studio.key("F5")
    studio.until(lambda: "Step 2 of 3: s1" in studio.texts())
    studio.click("Stop", within=studio.window.runs)
    studio.settle()
    assert "The run was stopped" in studio.texts()
    assert not (desk.folder / "out.csv").exists()


def test_a_plan_without_a_writer_is_offered_one(studio, desk):
    studio.open(desk.put("in.csv", ROWS))
    studio.click("Run")
    studio.settle()
    studio.click("Add a Write step")
    assert studio.wiring() == {"Write": ["in"]}


def test_run_on_spark_hands_the_run_its_master(studio, desk, monkeypatch):
    def name_master(dialog):
        assert studio.find(QLineEdit).text() == "local[*]"
        studio.type("local[1]\n")

    pytest.importorskip("pyspark")
    asked = []
    monkeypatch.setattr(studio.session, "run", lambda spark: asked.append(spark))
    studio.window.files.open(desk.plan(ROWS))
    with studio.answering(name_master):
        studio.menu("Plan", "Run on Spark")
    assert asked == ["local[1]"]


def test_a_slow_preview_can_be_stopped(studio, desk):
    studio.window.files.open(desk.plan(ROWS, step("code", source="import time\ntime.sleep(600)")))
    studio.document.trust()
    studio.until(lambda: studio.session.state("s1").status == "working" and "Stop the preview" in studio.texts())
    studio.click("Stop the preview")
    studio.settle()
    assert studio.canvas.mirror.cards["s1"].face.status == "stopped"
    assert "Stop the preview" not in studio.texts()
