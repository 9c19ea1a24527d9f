import tomllib

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QComboBox, QLineEdit, QTabBar

from app.studio.domains.discovery import DiscoveryDialog
from app.studio.domains.review import ReviewWindow
from app.studio.domains.window import DomainWindow
from tests.app.studio.profile.parts import turn_to
from tests.desk import column, step, table, values


def choose(studio, grid, *texts):
    for place, text in enumerate(texts):
        keys = Qt.KeyboardModifier.ControlModifier if place else Qt.KeyboardModifier.NoModifier
        studio.click(studio.item(grid, text), keys=keys)


def done(studio, window):
    studio.until(lambda: not window.clerk.busy)
    studio.settle()


def tab(studio, window, place):
    tabs = studio.find(QTabBar, within=window)
    studio.click((tabs, tabs.tabRect(place).center()))


def tab_texts(review):
    return [" ".join(review.tabs.tabText(place).split()) for place in range(5)]


def saved(path):
    return tomllib.loads(path.read_text(encoding="utf-8"))


def review_of(studio, name):
    studio.select(name)
    studio.click("Review")
    return studio.find(ReviewWindow)


def test_import_set_synonyms_discover_and_approve(studio, desk):
    master = desk.put("master.csv", table("Vendor|Since", "Fennick Joinery Ltd|2001", "FJ|2001", "Tidewell Foods|2019"))
    history = desk.put("history.csv", table("Vendor", *["Quarnby Mills"] * 3, "Quarnby Mils", "Quarmby Mills", "n/a"))
    plan = desk.plan(values("FJ", "Fennick Joinery GmbH", "Tidewel Foods", "Acme", "Quarnby Mils", "n/a"))
    path = desk.folder / "vendors.toml"
    studio.open(plan)
    studio.document.add_step("correct", {"domains": {"v": ""}}, studio.plan.nodes["out"].inputs[0])
    studio.settle()
    studio.click(studio.find(QComboBox, "Domains: v"))
    with studio.answering(lambda _: studio.key("End", "Return"), path):
        pass
    editor = studio.find(DomainWindow)
    done(studio, editor)

    def from_file(file, action):
        def answer(dialog):
            studio.click("Choose a file", dialog)
            studio.until(lambda: studio.find(QComboBox, "Column", dialog).currentText() == "Vendor")
            studio.click(action, dialog)

        with studio.answering(answer, file):
            studio.click(action, editor)
        done(studio, editor)

    from_file(master, "Import")
    choose(studio, editor.groups.grid, "FJ", "Fennick Joinery Ltd")
    studio.click("Set as synonyms", editor)
    done(studio, editor)
    for leading, other in (("FJ", "Fennick Joinery Ltd"), ("Fennick Joinery Ltd", "FJ")):
        choose(studio, editor.groups.grid, leading)
        studio.click("Set as leading", editor)
        done(studio, editor)
        assert saved(path)["values"] == {leading: [other], "Tidewell Foods": []}

    from_file(history, "Discover")
    proposals = studio.find(DiscoveryDialog, within=editor)
    choose(studio, proposals.groups.grid, "Quarmby Mills")
    studio.click("Split", proposals)
    studio.click("Accept", proposals)
    done(studio, editor)
    assert (saved(path)["values"]["Quarnby Mills"], saved(path)["values"]["Quarmby Mills"]) == (["Quarnby Mils"], [])
    editor.close()

    review = review_of(studio, "Correct")
    assert tab_texts(review) == ["Suggested 1", "New 1", "Invalid 1", "Corrected 3", "Correct 0"]
    choose(studio, review.grid, "Fennick Joinery GmbH")
    studio.click("Approve", review)
    done(studio, review)
    tab(studio, review, 1)
    studio.click("Approve all", review)
    done(studio, review)
    tab(studio, review, 3)
    choose(studio, review.grid, "Tidewel Foods")
    studio.click("Reject", review)
    done(studio, review)
    assert tab_texts(review) == ["Suggested 0", "New 1", "Invalid 1", "Corrected 3", "Correct 1"]

    studio.document.save(plan)
    desk.replay(plan)
    assert column(desk.rows(), "v") == [*["Fennick Joinery Ltd"] * 2, "Tidewel Foods", "Acme", "Quarnby Mills", "n/a"]


def test_teaching_a_built_in_domain_extends_it_and_can_be_undone(studio, desk):
    studio.open(desk.plan(values("Blighty", "France"), step("correct", domains={"v": "countries"})))
    review = review_of(studio, "s1")

    def retype(dialog):
        studio.fill(studio.find(QLineEdit, within=dialog), "United Kingdom\n")

    choose(studio, review.grid, "Blighty")
    with studio.answering(retype):
        studio.click("Correct to", review)
    done(studio, review)
    assert studio.plan.nodes["s1"].settings["domains"] == {"v": "our_countries.toml"}
    assert column(studio.rows("s1"), "v") == ["United Kingdom", "France"]
    studio.click("Undo", review)
    done(studio, review)
    assert column(studio.rows("s1"), "v") == ["Blighty", "France"]


def test_a_profile_makes_a_domain_and_the_editor_adds_a_term(studio, desk):
    studio.open(desk.plan(values("Acme Corp.", "Acme Corp.", "ACME CORP", "Acme Corporation")))
    studio.select("rows")
    profile = studio.tool("Profile")
    studio.settle()
    turn_to(studio, profile, "v")
    with studio.answering(desk.folder / "firms.toml"):
        studio.click("Make a domain", profile)
    editor = studio.find(DomainWindow)
    done(studio, editor)
    studio.click("Accept", studio.find(DiscoveryDialog, within=editor))
    done(studio, editor)
    assert column(studio.rows("Correct"), "v") == ["Acme Corp."] * 4
    tab(studio, editor, 1)
    studio.click("Add term", editor)
    studio.type("Company")
    studio.key("Tab")
    studio.type("Co.")
    editor.close()
    studio.until(lambda: saved(desk.folder / "firms.toml").get("terms") == {"Company": "Co."}, 10)
