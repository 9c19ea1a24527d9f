import subprocess
import sys

from plans import file
from plans.home import home
from tests.desk import step, table

ROWS = table("a|b", "1|x")


def edited(studio, desk):
    plan = desk.plan(ROWS, step("uid"))
    plan.write_text(f"# Keep me\n{plan.read_text()}")
    studio.window.files.open(plan)
    studio.click(studio.card("s1"))
    studio.key("Del")
    return plan


def test_saving_keeps_comments_and_clears_the_mark(studio, desk):
    plan = edited(studio, desk)
    assert studio.window.isWindowModified()
    studio.key("Ctrl+S")
    assert not studio.window.isWindowModified()
    assert plan.read_text().startswith("# Keep me")
    assert list(file.load(plan).nodes) == ["rows", "out"]


def test_a_plan_saved_in_another_folder_means_the_same_files(studio, desk):
    edited(studio, desk)
    (desk.folder / "sub").mkdir()
    desk.put("knowledge/placeholders.txt", "tbd\n")
    with studio.answering(desk.folder / "sub/copy"):
        studio.menu("File", "Save as")
    desk.replay(desk.folder / "sub/copy.toml")
    assert (desk.folder / "sub/knowledge/placeholders.txt").read_text() == "tbd\n"
    assert desk.rows() == [{"a": "1", "b": "x"}]


def test_a_plan_is_never_saved_under_a_data_files_name(studio, desk):
    edited(studio, desk)
    with studio.answering(desk.folder / "rows.csv", "OK") as said:
        studio.menu("File", "Save as")
    assert "ends in .toml" in said[1]
    assert not (desk.folder / "rows.csv").exists()


def test_unsaved_work_is_asked_about(studio, desk):
    plan = edited(studio, desk)
    with studio.answering("Cancel"):
        assert not studio.window.close()
    with studio.answering(plan, "Don't save"):
        studio.key("Ctrl+O")
    assert "s1" in studio.plan.nodes
    studio.click(studio.card("s1"))
    studio.key("Del")
    with studio.answering("Save"):
        assert studio.window.close()
    assert "s1" not in file.load(plan).nodes


def test_a_file_that_is_no_plan_is_refused_and_the_open_plan_stays(studio, desk):
    studio.window.files.open(desk.plan(ROWS))
    with studio.answering("OK") as said:
        studio.drop(desk.put("new.toml", "onefold = 99"))
    assert "format 99" in said[0]
    assert list(studio.plan.nodes) == ["rows", "out"]


def test_broken_and_unknown_steps_open_and_save_without_loss(studio, desk):
    plan = desk.plan(ROWS, step("teleport", to=["Mars"]), step("uid", colour="red"))
    before = file.load(plan).nodes
    studio.open(plan)
    for name in ("s1", "s2"):
        studio.select(name)
        assert studio.canvas.mirror.cards[name].face.status == "problem"
    studio.key("Ctrl+S")
    assert file.load(plan).nodes == before


def test_a_change_on_disk_is_told_and_can_be_reloaded(studio, desk):
    plan = desk.plan(ROWS, step("uid"))
    studio.window.files.open(plan)
    plan.write_text(plan.read_text().replace("s1", "theirs"))
    studio.until(lambda: "changed by another program" in studio.texts())
    studio.click("Reload")
    assert "theirs" in studio.plan.nodes
    assert "changed by another program" not in studio.texts()


def test_saving_over_a_change_on_disk_asks_first(studio, desk):
    plan = edited(studio, desk)
    plan.write_text(theirs := plan.read_text().replace("s1", "theirs"))
    with studio.answering("Cancel"):
        studio.key("Ctrl+S")
    assert plan.read_text() == theirs
    with studio.answering("Overwrite"):
        studio.key("Ctrl+S")
    assert list(file.load(plan).nodes) == ["rows", "out"]


CRASH = """
import os, sys, pathlib
from PySide6.QtWidgets import QApplication
from app.studio.document import Document
from app.studio.recovery import Autosave
from plans.home import home

app, document = QApplication(), Document()
autosave = Autosave(document, app)
document.open(pathlib.Path(sys.argv[1]))
document.add_step("uid")
while not any(home().glob("drafts/*.json")):
    app.processEvents()
    app.thread().msleep(20)
os._exit(1)
"""


def test_work_is_recovered_after_a_crash(studio, desk):
    plan = desk.plan(ROWS, step("code", source="df = df"))
    subprocess.run([sys.executable, "-c", CRASH, plan], timeout=120, check=False)
    with studio.answering("Later"):
        studio.window.files.offer_recovery()
    with studio.answering("Recover"):
        studio.window.files.offer_recovery()
    assert list(studio.plan.nodes) == ["rows", "s1", "out", "Unique identifier"]
    assert (studio.document.path, studio.document.modified, studio.document.untrusted()) == (plan, True, ["s1"])
    with studio.answering():  # an open window's own draft is not on offer
        studio.until(lambda: len(list(home().glob("drafts/*.json"))) == 1)
        studio.window.files.offer_recovery()
    studio.key("Ctrl+S")
    studio.until(lambda: not any(home().glob("drafts/*.json")))
