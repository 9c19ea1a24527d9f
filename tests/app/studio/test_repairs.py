import psutil
from PySide6.QtWidgets import QApplication, QCheckBox, QComboBox, QPlainTextEdit

from app.studio.errands import worker
from tests.desk import step, table

TIDY = step("standardize", columns={"Email": "email"})
KEEP = step("columns", keep=["Email"])


def marking(desk):
    """A code step that leaves a file behind when it runs."""
    return step("code", source=f"open({str(desk.folder / 'ran')!r}, 'w').close()")


def test_a_renamed_column_is_remapped_through_the_plan_in_one_click(studio, desk):
    studio.open(desk.plan(table("id|E-mail", "1|A@B.COM"), TIDY, step("filter", where="Email IS NOT NULL"), KEEP))
    assert '"s1" cannot find the column "Email"' in studio.texts()
    studio.click('It is "E-mail" now')
    assert studio.rows("s3") == [{"E-mail": "a@b.com"}]
    assert "cannot find" not in studio.texts()
    studio.key("Ctrl+Z")
    assert not studio.document.modified


def test_a_column_that_cannot_be_guessed_is_chosen_and_may_keep_its_old_name(studio, desk):
    def choose(dialog):
        studio.find(QComboBox).setCurrentText("Kontakt")
        studio.click(studio.find(QCheckBox))
        studio.click("Remap")

    studio.open(desk.plan(table("Nr|Kontakt", "1|A@B.COM"), TIDY, KEEP))
    with studio.answering(choose):
        studio.click("Choose its new name")
    assert studio.rows("s2") == [{"Email": "a@b.com"}]


def test_a_moved_file_is_relinked_with_those_that_moved_along(studio, desk):
    plan = desk.plan(table("a", "1"), extra={"other": step("read", path="other.csv")})
    desk.put("moved/other.csv", table("b", "2"))
    moved = (desk.folder / "in.csv").rename(desk.folder / "moved/in.csv")
    studio.open(plan)
    with studio.answering(moved):
        studio.click("Find the file")
    assert (studio.rows("rows"), studio.rows("other")) == ([{"a": "1"}], [{"b": "2"}])
    assert studio.plan.nodes["rows"].settings["path"] == "moved/in.csv"


def test_someone_elses_code_runs_only_once_it_is_trusted(studio, desk):
    def read_and_trust(dialog):
        assert "'w').close()" in studio.find(QPlainTextEdit).toPlainText()
        studio.click("Trust")

    plan = desk.plan(table("a", "1"), marking(desk))
    studio.open(plan, trusted=False)
    with studio.answering(lambda dialog: studio.key("Return")):
        studio.click("Run")
    studio.settle()
    assert not (desk.folder / "ran").exists()
    with studio.answering(read_and_trust):
        studio.click("Review and trust")
    assert studio.rows("s1") == [{"a": "1"}]
    assert (desk.folder / "ran").exists()
    studio.open(plan, trusted=False)
    assert not studio.document.untrusted()
    studio.open(desk.plan(table("a", "1"), step("code", source="df = df.head(0)")), trusted=False)
    assert studio.document.untrusted() == ["s1"]


def test_pasted_copied_and_saved_code_stays_untrusted(studio, desk):
    QApplication.clipboard().setText(desk.plan(table("a", "1"), marking(desk)).read_text())
    studio.open(mine := desk.put("mine.toml", "onefold = 1"))
    studio.key("Ctrl+V", "Ctrl+D", "Ctrl+C", "Ctrl+V", "Ctrl+S")
    studio.open(mine, trusted=False)
    assert len(studio.document.untrusted()) == 3
    assert not (desk.folder / "ran").exists()


def test_a_dead_worker_restarts(studio, desk):
    studio.open(desk.plan(table("a", "1"), step("rename", columns={"a": "b"})))
    for lane in ("quick", "heavy"):
        psutil.Process(worker(lane).pid).kill()
    studio.document.set_settings("s1", {"columns": {"a": "c"}})
    assert studio.rows("s1") == [{"c": "1"}]
