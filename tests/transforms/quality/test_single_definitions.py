"""The steps that apply one definition to a column."""

import polars as pl
import pytest

from qkb.base import KnowledgeBase
from tests.desk import column, groups, step, table, values
from transforms.catalog import step_class


@pytest.mark.parametrize(
    ("definition", "cells", "expected"),
    [
        ("organization", ["Pizza Hut", "PIZZA HUT INC.", "The Pizza Hut, Incorporated", "Pizza Express"], "1 2 3 | 4"),
        ("organization", ["McDonalds", "MCDONALD'S", "Brill & Sons", "Brill and Sons Co., Ltd."], "1 2 | 3 4"),
        ("organization", ["SPA Ltd", "AB Limited", "SPA Limited"], "1 3 | 2"),
        (
            "phone",
            ["(415) 555-2671", "+1 415 555 2671", "415.555.2672", "000-000-0000", "000-000-0000"],
            "1 2 | 3 | 4 | 5",
        ),
        ("email", ["Tova@Example.org", "Tova Brill <tova@example.org>", "tova2@example.org"], "1 2 | 3"),
        ("postcode", ["02134", "2134", "02134-1001", "02135"], "1 2 3 | 4"),
        (
            "job_title",
            ["Sr. Software Eng.", "Senior Software Engineer", "VP Sales", "Vice President of Sales"],
            "1 2 | 3 4",
        ),
    ],
)
def test_match_codes(desk, definition, cells, expected):
    assert groups(desk.run(values(*cells), step("matchcode", column="v", definition=definition)), "v_code") == expected


def test_an_unreadable_value_stays_as_it_is_and_is_counted(desk):
    rows = desk.run(values("UK", " Atlantis ", "", "Lemuria"), step("standardize", columns={"v": "country"}))
    assert column(rows, "v") == ["GB", " Atlantis ", "", "Lemuria"]
    assert desk.reports["s1"].found["unreadable"] == {"v": 2}
    assert "row 2" in desk.reports["s1"].notes[0]


def test_the_country_comes_from_a_column_or_a_setting(desk):
    phones = table("phone|Country", "020 7946 0958|UK", "030 1234567|Germany", "+1 415 555 2671|France")
    rows = desk.run(phones, step("standardize", columns={"phone": "phone"}))
    assert column(rows, "phone") == ["+442079460958", "+49301234567", "+14155552671"]
    dutch = step("standardize", columns={"v": {"definition": "phone", "country": "Netherlands"}})
    assert column(desk.run(values("020 794 6095"), dutch), "v") == ["+31207946095"]
    nowhere = step("matchcode", column="v", definition="phone", country="Atlantis")
    assert "is not a country" in desk.error(values("1"), nowhere)


def test_day_and_month_are_settled_for_the_whole_column_or_asked_about(desk):
    dates = step("standardize", columns={"v": "date"})
    assert desk.run(values("04/07/2021", "23/07/2021"), dates)[0]["v"] == "2021-07-04"
    assert desk.run(values("04/07/2021", "07/23/2021"), dates)[0]["v"] == "2021-04-07"
    assert "day first or month first" in desk.error(values("04/07/2021", "05/08/2021"), dates)
    told = step("standardize", columns={"v": {"definition": "date", "date_order": "month_first"}})
    assert desk.run(values("04/07/2021"), told)[0]["v"] == "2021-04-07"


def test_parse_adds_a_column_for_each_part(desk):
    [row] = desk.run(values("Flat 2, 31 Larch Road"), step("parse", column="v", definition="address"))
    assert (row["v_unit"], row["v_number"], row["v_street"], row["v_city"]) == ("Flat 2", "31", "Larch Road", "")
    assert "has no parts" in desk.error(values("Bath"), step("parse", column="v", definition="city"))


def test_identify(desk):
    kinds = {
        "Tova Brill": "name", "Fennick Joinery Ltd": "organization", "tova@example.org": "email",
        "(415) 555-2671": "phone", "498 Pawnee Road": "address", "SW1A 1AA": "postcode", "5 March 2020": "date",
        "www.example.org": "url", "Germany": "country", "Senior Accountant": "job_title", "AB-12345": "identifier",
        "left a message, and will try again later": "text", "n/a": "", "": "",
    }  # fmt: skip
    assert column(desk.run(values(*kinds), step("identify", column="v")), "v_kind") == list(kinds.values())


@pytest.mark.parametrize(
    ("settings", "typed", "expected"),
    [
        ({"definition": "name"}, "MIRA VAN DER MCVARN-O'DELL", "Mira van der McVarn-O'Dell"),
        ({"definition": "organization"}, "kfc of larch llc", "KFC of Larch LLC"),
        ({"case": "sentence"}, "ONE THING. ANOTHER", "One thing. Another"),
        ({"case": "upper"}, "straße", "STRASSE"),
    ],
)
def test_casing(desk, settings, typed, expected):
    assert desk.run(values(typed), step("casing", columns="v", **settings))[0]["v"] == expected


def test_gender(desk):
    assert column(desk.run(values("Mary", "John", "Alex", ""), step("gender", column="v")), "gender") == [*"FMUU"]


@pytest.mark.parametrize(
    "kind", ["standardize", "parse", "matchcode", "gender", "cleanse", "extract", "identify", "casing"]
)
def test_a_new_step_fills_itself_in(kind):
    sample = pl.DataFrame({"id": ["1", "2"], "Full name": ["Tova Brill", "ANN VARNUM"]})
    new = step_class(kind).model_validate(step_class(kind).starting_settings([sample], KnowledgeBase()))
    assert "Full name" in new.caption()
