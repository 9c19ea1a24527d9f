from plans.dedupe import dedupe_plan
from plans.examples import examples
from resources import EXAMPLES
from tests.desk import column, table

PEOPLE = table(
    "Name|E-mail|Phone",
    "Robert Okafor|r.okafor@example.org|",
    "Susan McScott|sue.mcscott@example.com|+44 20 7946 0101",
    "Bob Okafor|R.Okafor@example.org|+44 161 496 0202",
    "Ingrid Halvorsen|ingrid@example.net|+44 113 496 0303",
    "MCSCOTT, SUSAN|sue.mcscott@example.com|",
)


def test_from_a_dropped_file_to_golden_records_in_two_clicks(studio, desk):
    taken = desk.put("people-golden.csv", "not to be lost")
    studio.drop(desk.put("people.csv", PEOPLE), on=studio.window.welcome.target)
    studio.click("Find duplicates", within=studio.window.menus.toolbar)
    studio.settle()
    assert len(studio.rows(studio.document.current)) == 3
    studio.click("Run")
    studio.settle()
    golden = desk.rows("people-golden-2.csv")
    assert len(golden) == 3
    assert all(column(golden, "Phone"))
    assert taken.read_text() == "not to be lost"
    studio.key("Ctrl+Z")
    assert list(studio.plan.nodes) == ["people"]


def test_duplicates_are_found_across_files_that_were_dropped_together(studio, desk):
    header, *lines = PEOPLE.splitlines(keepends=True)
    studio.drop(desk.put("a.csv", "".join([header, *lines[:2]])), desk.put("b.csv", "".join([header, *lines[2:]])))
    studio.click("Find duplicates", within=studio.window.menus.toolbar)
    studio.settle()
    assert len(studio.rows(studio.document.current)) == 3


def test_the_window_builds_the_plan_that_the_command_does(studio, desk):
    crm = table("Name|Street|City|Zip", "Ingrid Halvorsen|12 Elm Street|Austin|78701")
    erp = table("Contact name|Address|Town|Postcode", "Ingrid Halvorsen|9 Oak Road|Dallas|75201")
    files = [desk.put("crm.csv", crm), desk.put("erp.csv", erp)]
    studio.drop(*files)
    studio.click("Find duplicates", within=studio.window.menus.toolbar)
    studio.settle()
    built = dedupe_plan(files, desk.folder)
    assert all(studio.plan.nodes[name].settings == built.nodes[name].settings for name in ("all rows", "golden"))
    assert studio.plan.nodes["golden"].settings["together"] == [["Street", "Zip", "City"]]


def test_the_drop_target_also_opens_a_chooser(studio, desk):
    with studio.answering(desk.put("people.csv", PEOPLE)):
        studio.click(studio.window.welcome.target)
    assert len(studio.rows("people")) == 5


def test_an_example_opens_as_a_copy_and_is_then_a_recent_plan(studio):
    assert all(studio.find(name=example.title) for example in examples().values())
    studio.click(examples()["contacts"].title)
    copy = studio.until(lambda: studio.document.path)
    assert not copy.is_relative_to(EXAMPLES)
    studio.key("Ctrl+N")
    studio.click("Welcome page")
    studio.click("contacts")
    assert studio.until(lambda: studio.document.path) == copy


def test_the_welcome_page_keeps_the_open_plan(studio, desk):
    studio.drop(desk.put("people.csv", PEOPLE))
    studio.click("Welcome page")
    studio.click("Back to Untitled plan")
    assert studio.canvas.isVisible()
    assert list(studio.plan.nodes) == ["people"]


def test_a_file_that_was_clustered_before_is_matched_afresh(studio, desk):
    studio.open(desk.put("people.csv", PEOPLE.replace("\n", ",1\n").replace("Phone,1", "Phone,cluster_id")))
    studio.click("Find duplicates", within=studio.window.menus.toolbar)
    studio.settle()
    assert len(studio.rows(studio.document.current)) == 3
