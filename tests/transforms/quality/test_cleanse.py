import pytest

from tests.desk import column, step, table

CHANGES = {"log": step("write", input="s1.changes", path="changes.csv")}


def added(rows):
    return [{name: cell for name, cell in row.items() if name.startswith(("STD_", "MATCH_"))} for row in rows]


def test_a_full_name_and_its_parts_come_out_the_same(desk):
    whole = table("Full name", "MOSBY JR, DR. TED E", "mira van der ostrel", "青木 花子", "n/a")
    parts = table(
        "Title|First|Middle|Last|Suffix", "dr.|TED|E|MOSBY|junior", "|mira||van der ostrel|", "|花子||青木|", "|n/a|||"
    )
    one, other = (added(desk.run(layout, step("cleanse"))) for layout in (whole, parts))
    assert one == other
    assert column(one, "STD_NAME") == ["Dr Ted E Mosby Jr", "Mira van der Ostrel", "青木 花子", ""]
    assert column(one, "STD_HONORIFIC")[:2] == ["Dr", "Ms"]
    assert {"EDWARD", "THEODORE"} <= set(one[0]["MATCH_GIVEN_ALTERNATES"].split())


def test_an_address_in_one_line_and_in_columns_come_out_the_same(desk):
    line = table(
        "Address",
        "12 south winchester drive apt 4, springfield, illinois 62701",
        "Alte Lindenstr. 7a, 10115 Berlin, Germany",
        "Flat 2, 31 Larch Rd, London SW1A1AA",
        "12 rue de la paix 75002 paris france",
        "PO Box 9 Austin TX 78701",
    )
    columns = table(
        "Street|House number|Flat|PO box|Town|State|Postcode|Country",
        "south winchester drive|12|apt 4||springfield|illinois|62701|",
        "Alte Lindenstr.|7a|||Berlin||10115|Deutschland",
        "Larch Rd|31|Flat 2||London||sw1a1aa|",
        "rue de la paix|12|||paris||75002|FR",
        "|||9|Austin|TX|78701|",
    )
    one, other = (added(desk.run(layout, step("cleanse"))) for layout in (line, columns))
    assert one == other
    assert column(one, "STD_ADDRESS") == [
        "12 S Winchester Dr Apt 4", "Alte Lindenstraße 7a", "Flat 2, 31 Larch Road", "12 Rue de la Paix", "PO Box 9",
    ]  # fmt: skip
    assert column(one, "MATCH_COUNTRY") == ["US", "DE", "GB", "FR", "US"]
    assert [one[0][f"MATCH_{part}"] for part in ("NUMBER", "STREET_DIRECTION", "STREET_NAME", "STREET_TYPE")] == [
        "12", "S", "WINCHESTER", "DR",
    ]  # fmt: skip


def test_a_second_address_or_phone_gets_columns_of_its_own(desk):
    header = "Billing address 1|Billing address 2|Billing city|Country|Ship address|Ship city|Ship country|Phone|Mobile"
    [row] = desk.run(
        table(header, "31 Larch Rd|Flat 2|Bath|UK|4 Mill Lane|Austin|USA|020 7946 0958|07911 123456"), step("cleanse")
    )
    assert (row["STD_ADDRESS"], row["STD_CITY"]) == ("Flat 2, 31 Larch Road", "Bath")
    assert (row["STD_ADDRESS_2"], row["STD_CITY_2"]) == ("4 Mill Ln", "Austin")
    assert (row["STD_PHONE"], row["STD_PHONE_2"]) == ("+442079460958", "+447911123456")


def test_the_user_overrules_the_guess(desk):
    rows = table("Name|Phone", "MORGAN STANLEY LTD|x")
    [row] = desk.run(rows, step("cleanse", columns={"Name": "organization"}))
    assert added([row]) == [
        {"STD_FIRM": "Morgan Stanley Ltd", "MATCH_FIRM": "MORGAN STANLEY", "MATCH_FIRM_ACRONYM": "MS"}
        | {"MATCH_LEGAL_FORM": "LTD"}
    ]


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ({"casing": "upper"}, ["ÉLODIE MÜLLER", "ОЛЬГА ВЕТРОВА"]),
        ({"diacritics": "remove"}, ["Elodie Muller", "Ольга Ветрова"]),
        ({"script": "latin"}, ["Élodie Müller", "Ol'ga Vetrova"]),
    ],
)
def test_display_settings_leave_matching_and_e_mail_alone(desk, settings, expected):
    people = table("Full name|Email", "élodie müller|E@example.org", "Ольга Ветрова|")
    rows = desk.run(people, step("cleanse", **settings))
    assert column(rows, "STD_NAME") == expected
    assert column(rows, "MATCH_FAMILY") == ["MULLER", "ВЕТРОВА"]
    assert rows[0]["STD_EMAIL"] == "e@example.org"


def test_an_honorific_is_added_only_where_it_is_known(desk):
    people = table("First|Last|Gender", "Mary|Brill|", "Alex|Brill|", "Alex|Brill|M", "John|Brill|X")
    assert column(desk.run(people, step("cleanse")), "STD_HONORIFIC") == ["Ms", "", "Mr", ""]
    assert set(column(desk.run(people, step("cleanse", honorific=False)), "STD_HONORIFIC")) == {""}


def test_the_side_table_says_what_changed_and_what_could_not_be_read(desk):
    people = table("id|Full name|Email", "a|tova brill|t@example.org", "b|Ann Brill|ann.example.org", "c|unknown|")
    rows = desk.run(people, step("cleanse", key="id", columns={"Full name": "name", "Email": "email"}), extra=CHANGES)
    assert column(rows, "STD_EMAIL") == ["t@example.org", "ann.example.org", ""]
    assert [list(row.values()) for row in desk.rows("changes.csv")] == [
        ["1", "a", "STD_NAME", "tova brill", "Tova Brill", "changed", ""],
        ["2", "b", "STD_EMAIL", "ann.example.org", "ann.example.org", "unreadable", "Has no @"],
        ["3", "c", "STD_NAME", "unknown", "", "placeholder", "A placeholder, not a real value"],
    ]
    assert desk.reports["s1"].found["unreadable"] == {"STD_NAME": 0, "STD_EMAIL": 1}


def test_a_birth_date_in_three_columns(desk):
    rows = desk.run(table("Surname|dob_day|dob_month|dob_year", "Brill|4|7|1961", "Brill|9|Feb|1970"), step("cleanse"))
    assert column(rows, "STD_BIRTH_DATE") == ["1961-07-04", "1970-02-09"]


def test_many_parts_give_the_same_result(desk, monkeypatch):
    lines = (f"ted mosby{'x' * (n % 5)}|{n} larch road|{'UK' if n % 3 else 'USA'}" for n in range(1, 40))
    people = table("Full name|Address|Country", *lines)
    whole = desk.run(people, step("cleanse"), extra=CHANGES), desk.rows("changes.csv")
    monkeypatch.setenv("ONEFOLD_PART_MB", "0.001")
    assert (desk.run(people, step("cleanse"), extra=CHANGES), desk.rows("changes.csv")) == whole


def test_it_asks_rather_than_guesses(desk):
    assert "day first or month first" in desk.error(table("Born", "04/07/1961"), step("cleanse"))
    assert "Columns" in desk.error(table("amount", "12"), step("cleanse"))
    assert "STD_EMAIL" in desk.error(table("Email", "a@example.org"), step("cleanse"), step("cleanse"))
