import pytest

from plans import file
from plans.preview.suggestions import suggestions
from plans.runner import Runner
from tests.desk import table


@pytest.fixture
def suggested(desk):
    def texts(content):
        runner = Runner(file.load(desk.plan(content)), desk.folder, "preview", desk.folder)
        return [each.text for each in suggestions(runner.context("rows"), [runner.execute("rows", []).tables["out"]])]

    return texts


def test_a_clean_table_needs_nothing(suggested):
    assert suggested(table("Name|Email", "Ann Lee|ann@example.com", "Raj Patel|raj@example.com")) == []


def test_a_household_is_no_duplicate(suggested):
    rows = "Ann Lee|+12125550142|12 Oak St", "Tom Lee|+12125550142|12 Oak St"
    assert suggested(table("Name|Phone|Address", *rows)) == []


def test_identical_rows_and_empty_columns_are_noticed_in_any_table(suggested):
    assert suggested(table("Part|Count|Note", "M8 x 20|1|", "M8 x 20|1|", "M6|1|")) == [
        "1 repeated row: remove it",
        "1 empty column: drop it",
    ]


def test_stray_spaces_are_noticed(suggested):
    assert suggested(table("Part|Count", "bolt |1", "hex  nut|2", "pin|3")) == ["2 cells with stray spaces: trim them"]


def test_figures_from_a_sample_say_about(suggested):
    rows = [f"{number}|{'ANN' if number % 2 else 'ann'}{number}@example.com" for number in range(6000)]
    [text] = suggested(table("Id|Email", *rows))
    assert text.startswith("About ")
    assert int(text.split()[1].replace(",", "")) == pytest.approx(3000, rel=0.1)
