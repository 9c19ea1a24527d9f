import polars as pl
import pytest

from tests.desk import column, step, table, values

VENDORS = """onefold = 1
invalid = ["TBD"]
[terms]
Corporation = "Corp."
[values]
"1347 Capital Corp." = ["1347 Cap"]
"Fennick Joinery" = []
"Harlow Mills" = []
"Marlow Mills" = []
[errors]
"Fenwick's" = "Fennick Joinery"
"""
PLACES = """onefold = 1
implies = [
    {when = {city = "London"}, then = {country = ["United Kingdom", "Canada"]}},
    {when = {city = "Lyon"}, then = {country = "France"}},
]
[parts]
city = ""
country = "countries"
"""


def judged(desk, domain, *cells, **settings):
    desk.put("d.toml", domain)
    out = desk.run(values(*cells), step("correct", domains={"v": "d.toml"}, **settings))
    assert column(out, "v_source") == list(cells)
    return [(row["v"], row["v_status"]) for row in out]


def listing(*leading):
    return "onefold = 1\n[values]\n" + "".join(f'"{value}" = []\n' for value in leading)


def test_each_value_gets_a_status_a_confidence_and_a_reason(desk):
    cases = {
        "Fennick Joinery": ("Fennick Joinery", "Correct", "A value of the domain"),
        "1347 cap": ("1347 Capital Corp.", "Corrected", 'A synonym of "1347 Capital Corp."'),
        "Fenwick's": ("Fennick Joinery", "Corrected", 'A known error for "Fennick Joinery"'),
        " FENNICK  JOINERY.": ("Fennick Joinery", "Corrected", 'Another way to write "Fennick Joinery"'),
        "1347 Capital Corporation": ("1347 Capital Corp.", "Corrected", 'Another way to write "1347 Capital Corp."'),
        "Fenick Joinery": ("Fennick Joinery", "Corrected", 'Similar to "Fennick Joinery"'),
        "Barlow Mills": ("Barlow Mills", "Suggested", "fits about as well"),
        "Tidewell Corporation": ("Tidewell Corp.", "New", "a term was replaced"),
        "tbd": ("tbd", "Invalid", "Listed as invalid"),
        "": ("", "", ""),
    }
    assert judged(desk, VENDORS, *cases) == [case[:2] for case in cases.values()]
    rows = desk.rows()
    assert all(
        case[2] in row["v_reason"] or case[1] == "Suggested" for case, row in zip(cases.values(), rows, strict=True)
    )
    assert [float(rows[place]["v_confidence"]) for place in (0, 5)] == [1, 0.93]
    assert desk.reports["s1"].found["statuses"]["v"] == {
        "Correct": 1,
        "Corrected": 5,
        "Suggested": 1,
        "New": 1,
        "Invalid": 1,
    }


@pytest.mark.parametrize(
    ("listed", "typed"),
    [
        ("1347 Capital Corp.", "1348 Capital Corp."),
        ("Fennick Fund II", "Fennick Fund III"),
        ("Fennick Fund I", "Fennick Fund V"),
        ("Bolt M8 x 1.5", "Bolt M8 x 15"),
        ("Blood group A+", "Blood group A-"),
        ("Ibuprofen 200mg", "Ibuprofen 200g"),
        ("Ibuprofen 200 mg", "Ibuprofen 200g"),
        ("XK12045A", "XK12045B"),
        ("Hypertension", "Hypotension"),
        ("Vitamin B", "Vitamin D"),
        ("Ireland", "Iceland"),
        ("Australia", "Austria"),
        ("Nigeria", "Niger"),
        ("Slovakia", "Slovenia"),
        ("North Dakota", "South Dakota"),
        ("Arkansas", "Kansas"),
        ("Married", "Unmarried"),
        ("Female", "Male"),
        ("Fennick Imports", "Fennick Exports"),
        ("Fennick Joinery GmbH", "Fennick Joinery Ltd"),
        ("Daniel Smith", "Danielle Smith"),
    ],
)
def test_another_thing_with_a_near_name_is_never_corrected(desk, listed, typed):
    [(value, status)] = judged(desk, listing(listed), typed, correct_from=0.5)
    assert (value, status in ("New", "Suggested")) == (typed, True)


def test_the_thresholds_are_adjustable(desk):
    statuses = [
        judged(desk, VENDORS, "Fenick Joinery", **settings)[0][1]
        for settings in ({}, {"correct_from": 0.95}, {"correct_from": 0.99, "suggest_from": 0.95})
    ]
    assert statuses == ["Corrected", "Suggested", "New"]


def test_a_domain_extends_the_built_in_countries(desk):
    domain = 'onefold = 1\nextends = "countries"\n[values]\nUSA = ["United States", "Murica"]\nScotland = []\n'
    typed = ["US", "Murica", "Scotland", "Deutschland", "Swizerland", "NA", "N/A"]
    assert [value for value, _ in judged(desk, domain, *typed)] == [
        *["USA", "USA", "Scotland", "Germany", "Switzerland", "Namibia", "N/A"]
    ]


def test_a_domain_of_rules_alone(desk):
    domain = 'onefold = 1\nrules = [{name = "part number", shapes = ["AA-999"], required = true}]\n'
    assert [status for _, status in judged(desk, domain, "XK-120", "XK120", "")] == ["Correct", "Invalid", "Invalid"]
    assert desk.rows()[1]["v_reason"] == 'Breaks the rule "part number"'


def test_a_city_implies_its_country(desk):
    desk.put("places.toml", PLACES)
    rows = table("town|Country", "Lyon|", "LYON|Spain", "London|Canada", "London|", "Bern|Swizerland")
    correct = step("correct", domains={"town": "places.toml", "Country": "places.toml"}, parts={"town": "city"})
    assert [(row["Country"], row["Country_status"]) for row in desk.run(rows, correct)] == [
        *[("France", "Corrected"), ("Spain", "Suggested"), ("Canada", "Correct"), ("", "Suggested")],
        ("Switzerland", "Corrected"),
    ]


def test_the_status_feeds_a_split_and_distinct_values_have_a_port(desk):
    desk.put("d.toml", VENDORS)
    extra = {"listing": step("write", input="s1.values", path="values.csv")}
    new = step("filter", where="v_status = 'New'")
    out = desk.run(values("Acme", "1347 Cap", "Acme"), step("correct", domains={"v": "d.toml"}), new, extra=extra)
    assert column(out, "id") == ["1", "3"]
    assert [(row["source"], row["rows"]) for row in desk.rows("values.csv")] == [("Acme", "2"), ("1347 Cap", "1")]


def test_numbers_from_a_typed_source_meet_a_domain_of_text(desk):
    desk.put("d.toml", listing("10", "20"))
    pl.DataFrame({"v": [10.0, 30.5, None]}).write_parquet(desk.folder / "typed.parquet")
    content = (desk.folder / "typed.parquet").read_bytes()
    out = desk.run(content, step("correct", domains={"v": "d.toml"}), source="in.parquet")
    assert column(out, "v_status") == ["Correct", "New", ""]


def test_many_parts_give_the_same_rows(desk, monkeypatch):
    typed = ["Fenick Joinery", "Barlow Mills", "1347 cap", "", "Acme"] * 12
    whole = judged(desk, VENDORS, *typed)
    monkeypatch.setenv("ONEFOLD_PART_MB", "0.001")
    assert judged(desk, VENDORS, *typed) == whole
