import pytest
from typer.testing import CliRunner

from app.cli.main import app
from plans.examples import examples
from tests.desk import replayed_example


def test_sixteen_contacts_become_five_people(desk):
    desk.call("run", desk.call("example", "contacts").strip())
    assert [list(row.values())[:4] for row in desk.rows("contacts/people.csv")] == [
        ["Susan McScott", "Larch Analytics Ltd", "sue.mcscott@example.com", "SL7 2EB"],
        ["Robert Okafor", "Fennick Joinery", "r.okafor@example.org", "M1 4BT"],
        ["Priya Nair", "Tidewell Group", "priya.nair@example.net", "EH2 2AD"],
        ["Katherine O'Neill", "Harbour Dental", "k.oneill@example.com", "BT1 5GS"],
        ["Stephen Clarke", "Elmby Laboratories", "s.clarke@example.org", "CF10 1EP"],
    ]


def test_with_no_display_an_example_is_replayed_and_printed(desk, monkeypatch):
    monkeypatch.setattr("app.cli.display.has_display", lambda: False)
    printed = CliRunner().invoke(app, ["example", "contacts", "--open"], catch_exceptions=False).stdout
    assert "Priya Nair" in printed


def test_the_examples_are_listed(desk):
    listing = desk.call("example")
    assert all(each.name in listing and each.title in listing for each in examples().values())


def test_a_copy_replaces_nothing(desk):
    desk.put("contacts/plan.toml", "mine")
    assert "there already" in desk.refusal("example", "contacts")
    assert (desk.folder / "contacts/plan.toml").read_text() == "mine"


@pytest.mark.parametrize("name", examples())
def test_tables_that_spill_to_disk_give_the_same_outputs(tmp_path, monkeypatch, name):
    whole = replayed_example(name, tmp_path / "whole")
    monkeypatch.setenv("ONEFOLD_PART_MB", "0.002")
    assert replayed_example(name, tmp_path / "parts") == whole
