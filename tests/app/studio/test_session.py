import psutil

from app.studio.errands import worker
from plans.preview.jobs import FIRST_ROWS
from tests.app.studio.forms.parts import add, cells, data, form, settings, start, state
from tests.desk import step, values

WAITS = 'import time\n(folder / "began").touch()\nwhile not (folder / "go").exists():\n    time.sleep(0.01)'


def test_the_first_rows_show_before_all_of_them(studio, desk):
    source = start(studio, desk, values(*["ann lee"] * 1000))
    grid, counts = data(studio).grid, []
    grid.table.modelReset.connect(lambda: counts.append(grid.table.rowCount()))
    add(studio, "casing", columns=["v"])
    assert list(dict.fromkeys(filter(None, counts))) == [FIRST_ROWS, 1000]
    studio.document.select([source])
    assert cells(studio, "v")[0] == "ann lee"


def test_a_preview_writes_no_output_and_a_run_does(studio, desk):
    studio.open(desk.plan(values("a")))
    assert studio.rows("out") == [{"id": "1", "v": "a"}]
    assert not (desk.folder / "out.csv").exists()
    studio.session.run()
    studio.settle()
    assert desk.rows() == [{"id": "1", "v": "a"}]


def test_a_changed_file_is_previewed_again(studio, desk):
    start(studio, desk, values("old"))
    desk.put("in.csv", values("newer"))
    studio.until(lambda: cells(studio, "v") == ["newer"])


def test_readings_are_pinned_so_that_an_ambiguous_file_is_read_the_same(studio, desk):
    source = start(studio, desk, values("25/12/2023", "01/02/2024"))
    assert settings(studio)["readings"] == {"v": {"date_order": "day_first"}}
    assert not studio.document.undo_label.startswith("Change")
    name = add(studio, "standardize", columns={"v": "date"})
    desk.put("in.csv", values("03/04/2024"))
    studio.session.refresh()
    assert studio.rows(name)[0]["v"] == "2024-04-03"
    desk.put("other.csv", values("12/25/2023"))
    studio.document.set_settings(source, {**studio.plan.nodes[source].settings, "path": "other.csv"})
    assert studio.rows(name)[0]["v"] == "2023-12-25"
    assert studio.plan.nodes[source].settings["readings"] == {"v": {"date_order": "month_first"}}


def test_an_opened_plan_is_not_changed_by_looking_at_it(studio, desk):
    studio.open(desk.plan(values("25/12/2023"), step("standardize")))
    assert not studio.document.modified


def test_someone_elses_code_waits_for_trust(studio, desk):
    studio.open(desk.plan(values("a"), step("code", source='(folder / "ran").touch()')), trusted=False)
    studio.select("s1")
    studio.session.run()
    assert state(studio).status == "untrusted"
    assert not (desk.folder / "ran").exists()
    with studio.answering("Trust"):
        studio.click("Review and trust", within=form(studio))
    assert cells(studio, "v") == ["a"]
    assert (desk.folder / "ran").exists()


def test_work_can_be_stopped_and_taken_up_again(studio, desk):
    studio.open(desk.plan(values("a"), step("code", source=WAITS)), trusted=False)
    studio.select("s1")
    studio.document.trust()
    studio.until((desk.folder / "began").exists)
    busy = psutil.Process(worker("heavy").pid)
    studio.session.cancel()
    assert state(studio).status == "stopped"
    studio.until(lambda: not busy.is_running())
    desk.put("go", "")
    studio.click("Preview again")
    assert cells(studio, "v") == ["a"]


def test_a_dead_worker_starts_again(studio, desk):
    studio.open(desk.plan(values("a"), step("code", source=WAITS)), trusted=False)
    studio.document.trust()
    studio.until((desk.folder / "began").exists)
    for lane in ("quick", "heavy"):
        psutil.Process(worker(lane).pid).kill()
    desk.put("go", "")
    studio.select("s1")
    add(studio, "uid", into="n")
    assert cells(studio, "n") == ["1"]


def test_code_that_ends_its_process_is_a_problem_of_that_step(studio, desk):
    start(studio, desk)
    name = add(studio, "code", source="import os; os._exit(1)")
    assert "ended unexpectedly" in studio.texts(form(studio))
    studio.document.set_settings(name, {"source": "print(input)\ndf = df.head(1)"})
    assert cells(studio, "ID") == ["1"]
