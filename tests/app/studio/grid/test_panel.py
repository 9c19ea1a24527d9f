import pytest
from PySide6.QtWidgets import QApplication, QLineEdit, QTabBar

from app.studio.grid.cells import with_strays_shown
from tests.app.studio.forms.parts import (
    add,
    cell,
    cell_menu,
    cells,
    colour,
    data,
    header_menu,
    settings,
    start,
)  # fmt: skip
from tests.desk import column, table, values


@pytest.fixture
def source(studio, desk):
    return start(studio, desk)


def tab(studio, bar, text):
    tabs = studio.find(QTabBar, bar)
    place = next(place for place in range(tabs.count()) if tabs.tabText(place).startswith(text))
    studio.click((tabs, tabs.tabRect(place).center()))


def test_headers_say_what_a_column_holds_and_how_much_is_valid(studio, source):
    grid = data(studio).grid
    assert "E-mail\n3 valid, 1 invalid, 1 blank" in grid.header.described("Email")
    assert grid.table.summaries["Source"].bars == [3, 2]
    header_menu(studio, "Email", "Show only", "Invalid values")
    assert cells(studio, "ID") == ["10"]


def test_changed_cells_and_new_columns_are_marked(studio, source):
    add(studio, "standardize", columns={"Postcode": "postcode"})
    assert data(studio).grid.header.mark("Postcode")[0] == "1 changed"
    assert colour(studio, 0, "Postcode") != colour(studio, 1, "Postcode") == colour(studio, 0, "ID")
    add(studio, "uid", into="Number")
    assert data(studio).grid.header.mark("Number")[0] == "New"
    assert colour(studio, 0, "Number") != colour(studio, 0, "Postcode") == colour(studio, 1, "Postcode")


def test_before_and_after(studio, source):
    add(studio, "standardize", columns={"Postcode": "postcode"})
    tab(studio, "Before and after", "Before")
    assert cells(studio, "Postcode")[:2] == ["sl72eb", "M1 4BT"]
    tab(studio, "Before and after", "After")
    studio.click("Changed rows")
    assert cells(studio, "Postcode") == ["SL7 2EB"]


def test_blanks_and_stray_spaces_can_be_seen(studio, desk):
    assert with_strays_shown(" a b  c\xa0d\t") == ("·a b··c·d→", [(0, 1), (4, 6), (7, 8), (9, 10)])
    start(studio, desk, values("a", "a ", "", "a"))
    grid = data(studio).grid
    plain, spaced, blank, plain_again = (
        grid.viewport().grab(grid.visualRect(grid.table.index(row, 1))).toImage() for row in range(4)
    )
    assert plain == plain_again != spaced
    assert len({blank.pixel(x, blank.height() // 2) for x in range(blank.width())}) > 1


def test_clusters_stand_together_in_bands(studio, source):
    add(studio, "cluster", rules=[{"all": ["Email"]}, {"all": ["Postcode"]}])
    assert cells(studio, "ID") == ["1", "3", "2", "4", "10"]
    shades = [colour(studio, row, "ID") for row in range(5)]
    assert shades[0] == shades[1] == shades[4] != shades[2] == shades[3]
    studio.click("Clusters together")
    assert cells(studio, "ID") == ["1", "2", "3", "4", "10"]


def test_find_sort_and_filter_change_only_the_view(studio, source):
    plan = studio.plan
    header_menu(studio, "ID", "Sort descending")
    assert cells(studio, "ID") == ["10", "4", "3", "2", "1"]
    cell_menu(studio, 0, "Source", "Show only this value")
    assert cells(studio, "ID") == ["10", "3", "2"]
    studio.key("Ctrl+F")
    studio.type("OKAF")
    assert cells(studio, "ID") == ["2"]
    assert "1 of 5 rows" in studio.texts(data(studio))
    studio.click('Source is "crm"')
    assert cells(studio, "ID") == ["4", "2"]
    studio.fill(studio.find(QLineEdit, "Find in the data"), "")
    header_menu(studio, "ID", "Clear sort and filters")
    assert cells(studio, "ID") == ["1", "2", "3", "4", "10"]
    assert studio.plan is plan


def test_copied_cells_paste_into_a_spreadsheet_as_text(studio, desk):
    source = start(studio, desk, values("a\tb", "=1+1", "-5"))
    studio.click(cell(studio, 0, "id"))
    studio.key("Ctrl+A", "Ctrl+C", "Del")
    assert QApplication.clipboard().text() == '1\t"a\tb"\n2\t\'=1+1\n3\t-5'
    assert source in studio.plan.nodes
    studio.click(cell(studio, 2, "id"))
    cell_menu(studio, 2, "id", "Copy with headings")
    assert QApplication.clipboard().text() == "id\n3"


def test_export_writes_the_rows_on_view(studio, source, desk):
    header_menu(studio, "Name", "Sort ascending")
    header_menu(studio, "Email", "Show only", "Filled values")
    with studio.answering(desk.folder / "out.csv"):
        studio.click("Export these rows")
    assert "Exported 4 rows" in studio.texts(data(studio))
    assert column(desk.rows(), "ID") == ["3", "10", "2", "1"]
    assert list(desk.rows()[0]) == ["ID", "Name", "Email", "Postcode", "Source"]


def test_the_menus_add_real_steps(studio, source):
    header_menu(studio, "Postcode", "Standardize as", "Postcode")
    header_menu(studio, "Name", "Standardize as", "Person's name")
    assert settings(studio) == {"columns": {"Postcode": "postcode", "Name": "name"}}
    cell_menu(studio, 0, "Source", "Remove rows with this value")
    header_menu(studio, "Email", "Drop this column")
    header_menu(studio, "Source", "Drop this column")
    header_menu(studio, "Postcode", "Remove rows where it is blank")
    header_menu(studio, "Name", "Sort the table by it")
    with studio.answering(lambda dialog: studio.type("Who\n")):
        header_menu(studio, "Name", "Rename")
    header_menu(studio, "Who", "Split into parts")
    types = [node.type for node in studio.plan.nodes.values()]
    assert types == ["read", "standardize", "filter", "columns", "filter", "sort", "rename", "parse"]
    assert cells(studio, "Who_family") == ["Nair", "Okafor"]


def test_a_header_says_how_its_column_is_read(studio, desk):
    source = start(studio, desk, values("01/02/2024", "02/01/2024"))
    add(studio, "sort", by="id")
    header_menu(studio, "v", "Read as", "Dates, month first")
    assert studio.plan.nodes[source].settings["readings"] == {"v": {"kind": "date", "date_order": "month_first"}}


def test_dates_that_could_be_read_either_way_are_settled_with_one_click(studio, desk):
    start(studio, desk, values("01/02/2024", "03/01/2024"))
    add(studio, "standardize", columns={"v": "date"})
    studio.click("Dates, month first")
    assert cells(studio, "v") == ["2024-01-02", "2024-03-01"]


def test_any_port_can_be_viewed(studio, source):
    add(studio, "filter", conditions=[{"column": "Source", "value": "web"}])
    assert cells(studio, "ID") == ["1", "4"]
    tab(studio, "Table on view", "Rest")
    assert cells(studio, "ID") == ["2", "3", "10"]
    assert studio.document.port == "rest"


def test_a_step_without_data_says_why(studio, source):
    add(studio, "rename", columns={"Gone": "x"})
    assert "This is the step's input" in studio.texts(data(studio))
    assert cells(studio, "ID")[0] == "1"
    add(studio, "uid")
    assert "an earlier step needs attention" in studio.texts(data(studio))


def test_one_click_on_a_suggestion_adds_its_step(studio, desk):
    rows = "Ann Lee|(212) 555-0142", "Ann Lee|212.555.0142", "Raj Patel|212-555-0177", "Eva Novak|212-555-0199"
    source = start(studio, desk, table("Name|Phone", *rows))
    studio.click("4 phones in 3 formats: standardize")
    assert settings(studio) == {"columns": {"Phone": "phone"}}
    studio.select(source)
    assert "phones" not in studio.texts(data(studio))
    studio.click("About 25% duplicates: find them")
    assert cells(studio, "Name") == ["Ann Lee", "Raj Patel", "Eva Novak"]
    assert "duplicates" not in studio.texts(data(studio))


def test_a_column_that_a_step_made_is_not_called_untidy(studio, source):
    add(studio, "matchcode", column="Name", definition="name", into="Full name")
    assert data(studio).suggested.suggestions
    assert not any("Full name" in each.settings.get("columns", {}) for each in data(studio).suggested.suggestions)
