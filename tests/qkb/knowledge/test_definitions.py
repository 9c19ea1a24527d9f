import polars as pl
import pytest

from qkb.base import DEFINITION_NAMES, KnowledgeBase
from qkb.content import guess_columns
from qkb.definition import Hints

KNOWLEDGE = KnowledgeBase()


@pytest.mark.parametrize(
    ("name", "country", "expected"),
    [
        ("phone", "US", {"(415) 555-2671 ext. 12": "+14155552671 x12", "1-800-FLOWERS": "+18003569377"}),
        ("phone", "GB", {"020 7946 0958": "+442079460958", "0033 1 42 68 53 00": "+33142685300", "123": None}),
        ("phone", None, {"+44 (0)20 7946 0958": "+442079460958", "+39 06 6982 1234": "+390669821234"}),
        ("phone", "DE", {"Tel.-Nr.: 069 90009 123": "+496990009123", "Handy : 0171 3920012": "+491713920012"}),
        ("email", None, {"Tova Brill <Tova@Example.org>": "tova@example.org", "none@none.com": None}),
        ("postcode", "US", {"2134": "02134", "021341001": "02134-1001"}),
        ("postcode", None, {"sw1a1aa": "SW1A 1AA", "m5h1j9": "M5H 1J9", "1017gb": "1017 GB"}),
        ("region", "US", {"Calif.": "CA", "new york": "NY"}),
        ("country", None, {"England": "GB", "U.S.A.": "US", "NA": "NA", "日本": "JP", "Atlantis": None}),
        ("city", None, {"STOKE-ON-TRENT": "Stoke-on-Trent", "frankfurt am main": "Frankfurt am Main"}),
        ("organization", None, {"MACKEREL MACHINING L.L.C.": "Mackerel Machining LLC", "eBay inc.": "eBay Inc"}),
        ("job_title", None, {"sr. software eng.": "Senior Software Engineer"}),
        ("url", None, {"HTTP://WWW.Example.org/": "http://www.example.org"}),
        ("date", None, {"5 March 2020": "2020-03-05", "04JUL2021": "2021-07-04", "1900-01-01": None}),
        ("birth_date", None, {"19-02-57": "1957-02-19"}),
    ],
)
def test_standard_forms(name, country, expected):
    assert KNOWLEDGE[name].standardize(pl.Series(list(expected)), Hints(country)).to_list() == list(expected.values())


@pytest.mark.parametrize(
    ("name", "typed", "reason"),
    [
        ("email", "tova.example.org", "no @"),
        ("email", "tova@example", "not a domain"),
        ("phone", "415 555 267", "wrong digits"),
        ("phone", "4.15555E+09", "spreadsheet"),
        ("phone", "000-000-0000", "placeholder"),
        ("name", "Brill Joinery Ltd", "organization"),
        ("address", "Larch Road", "no house number"),
        ("postcode", "1234567890123", "five digits"),
        ("date", "2021-02-30", "No such day"),
        ("date", "04/07/2021", "day first or month first"),
        ("birth_date", "2999-01-02", "future"),
    ],
)
def test_an_invalid_value_is_told_why(name, typed, reason):
    assert reason in KNOWLEDGE[name].problem(pl.Series([typed]), Hints("US")).item()


@pytest.mark.parametrize(
    "same",
    [["Müller und Söhne oHG", "Mueller & Soehne"], ["Brill Limited t/a Sparkle", "Brill Ltd trading as Sparkle"]],
)
def test_spellings_of_one_firm_share_a_code(same):
    assert KNOWLEDGE["organization"].code(pl.Series(same), 85, Hints()).n_unique() == 1


def test_the_country_of_phone_numbers_is_found_from_the_column():
    columns = {"GB": ["020 7946 0958", "0161 496 0123", "07911 123456"], "US": ["(415) 555-2671", "212-555-0123"]}
    assert {
        KNOWLEDGE["phone"].fit(pl.Series(numbers), Hints()).country: numbers for numbers in columns.values()
    } == columns


@pytest.mark.parametrize("name", DEFINITION_NAMES)
def test_a_definition_says_what_its_codes_ignore(name):
    assert max(KNOWLEDGE[name].ignores) == 95


def test_columns_are_guessed_from_headings_in_several_languages_and_from_values():
    rows = pl.DataFrame(
        {
            "Vorname": ["Anke", "Jürgen"],
            "Name": ["Müller", "Brill"],
            "Straße": ["Lindenweg", "Hauptstraße"],
            "Nr": ["7", "12a"],
            "code postal": ["10115", "80331"],
            "A": ["anke@example.org", "j@example.org"],
            "B": ["+49 30 1234567", "+49 89 7654321"],
            "State": ["open", "closed"],
            "phone type": ["home", "work"],
        }
    )
    assert list(guess_columns(rows, KNOWLEDGE).values()) == [
        "given_name", "family_name", "street", "house_number", "postcode", "email", "phone", "text", "text",
    ]  # fmt: skip
