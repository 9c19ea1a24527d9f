import random

import polars as pl
import pytest

from bench.accuracy import score
from bench.make_sets import make
from tests.desk import column, groups, step, table, values

PEOPLE = "id|Name|Date of birth|E-mail|Phone|Address|ZIP"
HOUSEHOLD = (
    "1|Robert Varnum|1958-03-14|rvarnum@example.org|(415) 555-2671|12 Oak Street|94105",
    "2|Bob Varnum|1958-03-14||415.555.2671|12 Oak St.|94105",
    "3|Linda Varnum|1960-11-02|rvarnum@example.org|415-555-2671|12 Oak St|94105",
    "4|Robert Varnum Jr|1987-06-30|bobby87@example.org|415-555-2671|12 Oak Street|94105",
    "5|Ines Quill||n/a|000-000-0000|7 Pawnee Road|60601",
    "6|Emeka Strand||n/a|000-000-0000|90 Larch Avenue|10001",
    "7|QUILL, INES|1975-01-20|iq@example.org||7 Pawnee Rd|60601",
)
FIRMS = "id|Company|Address|City|Phone"


def clustered(desk, content, **settings):
    return groups(desk.run(content, step("cluster", key="id", **settings)))


def test_a_family_stays_apart(desk):
    assert clustered(desk, table(PEOPLE, *HOUSEHOLD)) == "1 2 | 3 | 4 | 5 7 | 6"


def test_a_family_is_one_household(desk):
    assert clustered(desk, table(PEOPLE, *HOUSEHOLD), level="household") == "1 2 3 4 | 5 7 | 6"


def test_swapped_names_score_alike_whichever_row_comes_first(desk):
    pair = ["8|Glenn Varnum|1966-07-13||||", "9|Varnum Glenn|1966-07-13||||"]
    scores = []
    for rows in (pair, pair[::-1]):
        split = (row.replace(" ", "|", 1) for row in (*HOUSEHOLD[:3], *rows))
        content = table(PEOPLE.replace("Name", "First name|Last name"), *split)
        scores.append(column(desk.run(content, step("cluster", key="id", caution=0)), "match_score")[-1])
    assert scores[0] == scores[1] != ""


CASES = {
    "twins": (
        PEOPLE,
        "1|Mara Quill|1990-05-17|quills@example.org|415-555-2671|12 Oak St|94105",
        "2|Ines Quill|1990-05-17|quills@example.org|415-555-2671|12 Oak St|94105",
        "3|Ines Quill|1990-05-17|||12 Oak Street|94105",
        "1 | 2 3",
    ),
    "a couple with like names": (
        PEOPLE,
        "1|Daniel Strand|||415-555-2671|12 Oak St|94105",
        "2|Daniela Strand|||415-555-2671|12 Oak St|94105",
        "3|John Quill|||312-555-1187|7 Pawnee Rd|60601",
        "4|Joan Quill|||312-555-1187|7 Pawnee Rd|60601",
        "1 | 2 | 3 | 4",
    ),
    "Jr and Sr": (
        PEOPLE,
        "1|Odell Varnum Sr|||415-555-2671|12 Oak St|94105",
        "2|Odell Varnum Jr|||415-555-2671|12 Oak St|94105",
        "3|Odell Varnum, Jr.|||415-555-2671|12 Oak Street|",
        "1 | 2 3",
    ),
    "namesakes": (
        PEOPLE,
        "1|John Smith|1958-03-14|js@example.org|415-555-2671|12 Oak St|94105",
        "2|John Smith|1981-10-02|john.s@example.com|312-555-1187|7 Pawnee Rd|60601",
        "1 | 2",
    ),
    "a move and a marriage": (
        PEOPLE,
        "1|Ines Quill|1975-01-20|iq75@example.org|415-555-2671|12 Oak St|94105",
        "2|Ines Strand|1975-01-20|iq75@example.org||7 Pawnee Rd|60601",
        "1 2",
    ),
    "swapped names and dates": (
        "id|First name|Last name|Born|City",
        "1|Odell|Varnum|03/04/1958|Leeds",
        "2|Varnum|Odell|04/03/1958|Leeds",
        "3|Ines|Quill|03/04/1958|Leeds",
        "1 2 | 3",
    ),
    "branches and tenants": (
        FIRMS,
        "1|Fennick Joinery Ltd|12 Oak Street|Leeds|0113 496 0101",
        "2|FENICK JOINERY LIMITED|12 Oak St|Leeds|",
        "3|Fennick Joinery Ltd|90 Larch Avenue|York|0113 496 0101",
        "4|Tidewell Foods|12 Oak Street|Leeds|0113 496 0777",
        "1 2 | 3 | 4",
    ),
    "branches in one town": (
        FIRMS,
        "1|Kestrel Bank|12 Oak Street|Leeds|0113 496 0101",
        "2|Kestrel Bank|90 Larch Avenue|Leeds|0113 496 0101",
        "3|Kestrel Bank plc|90 Larch Ave|Leeds|",
        "1 | 2 3",
    ),
    "an acronym": (
        FIRMS,
        "1|Kestrel Freight Carriers|12 Oak Street|Leeds|0113 496 0101",
        "2|KFC Ltd|12 Oak St|Leeds|0113 496 0101",
        "1 2",
    ),
    "titles": (
        "id|Title",
        "1|A field guide to estuary birds",
        "2|Field Guide to Estuary Birds, A",
        "3|A field guide to alpine mosses",
        "4|Walnut desk lamp 40 W",
        "5|Walnut desk lamp 60 W",
        "6|walnut desk-lamp 60W",
        "1 2 | 3 | 4 | 5 6",
    ),
    "a shop's own code beside a size": (
        "id|Title",
        "1|Walnut desk lamp with linen shade 40 W",
        "2|Walnut desk lamp with linen shade, 550123",
        "3|A field guide to alpine mosses",
        "1 2 | 3",
    ),
    "equal rows that say too little": (
        PEOPLE,
        "1||||||94105",
        "2||||||94105",
        "3||||||",
        "4||||||",
        "5|Ines Quill|1975-01-20|iq@example.org|415-555-2671|7 Pawnee Rd|60601",
        "1 | 2 | 3 | 4 | 5",
    ),
    "other scripts": (
        "id|Name|Phone|City",
        "1|Ольга Соколова|+7 495 123-45-67|Москва",
        "2|ОЛЬГА СОКОЛОВА||Москва",
        "3|Иван Соколов|+7 495 123-45-67|Москва",
        "1 2 | 3",
    ),
}


@pytest.mark.parametrize("case", CASES)
def test_a_few_rows(desk, case):
    *rows, expected = CASES[case]
    assert clustered(desk, table(*rows)) == expected


def test_a_row_that_fits_two_people_joins_neither(desk):
    names = ("John Quill", "Jane Quill", "J Quill")
    rows = [f"{number}|{name}|||415-555-2671|12 Oak St|94105" for number, name in enumerate(names, 1)]
    out = desk.run(table(PEOPLE, *rows), step("cluster", key="id"))
    assert (groups(out), out[2]["review"]) == ("1 | 2 | 3", "true")


def test_contacts_are_people_unless_companies_are_asked_for(desk):
    rows = table(
        "id|Company|First name|Last name|Address",
        "1|Fennick Joinery Ltd|Ines|Quill|12 Oak Street",
        "2|Fennick Joinery|Emeka|Strand|12 Oak St",
        "3|Fennick Joinery|Emeka|Strand|12 Oak Street",
    )
    assert (clustered(desk, rows), clustered(desk, rows, level="company")) == ("1 | 2 3", "1 2 3")


def test_row_ids_empty_columns_and_repeated_ones_change_nothing(desk):
    plain = desk.run(table(PEOPLE, *HOUSEHOLD), step("cluster", key="id"))
    padded = (f"{row}|C{1000 + number}||{row.split('|')[4]}" for number, row in enumerate(HOUSEHOLD))
    out = desk.run(table(f"{PEOPLE}|Customer no|Notes|Phone again", *padded), step("cluster"))
    assert column(out, "match_score") == column(plain, "match_score")


def test_caution_trades_finding_for_being_sure(desk):
    rows = table(PEOPLE, "1|Ines Quill|||||", "2|Ines Quil|||||60601", *HOUSEHOLD[:2]).replace("\n1,R", "\n3,R")
    rows = rows.replace("\n2,B", "\n4,B")
    assert [clustered(desk, rows, caution=caution) for caution in (0, 75)] == ["1 2 | 3 4", "1 | 2 | 3 4"]


def test_one_to_one_takes_the_better_rival_and_flags_a_tie(desk):
    rows = table(
        "id|Title|list",
        "1|Estuary birds of Norfolk|a",
        "2|Estuary birds of Norfolk|b",
        "3|Estuary birds of Suffolk and Norfolk|b",
        "4|Alpine mosses|a",
        "5|Alpine mosses|b",
        "6|Alpine mosses|b",
    )
    out = desk.run(rows, step("cluster", key="id", source="list", scope="one_to_one"))
    assert (groups(out), column(out, "review")[3:]) == ("1 2 | 3 | 4 | 5 | 6", ["true"] * 3)


def test_no_evidence_is_said(desk):
    assert clustered(desk, values("", "")) == "1 | 2"
    assert "No column says" in desk.reports["s1"].warnings[0]


def test_frozen_weights_for_other_columns_are_refused(desk):
    clustered(desk, table(PEOPLE, *HOUSEHOLD))
    frozen = step("cluster", weights=desk.reports["s1"].found["weights"])
    assert "for other columns" in desk.error(values("Estuary birds", "Alpine mosses"), frozen)


def test_the_trace_weighs_each_field(desk):
    extra = {"links": step("write", input="s1.trace", path="links.csv")}
    desk.run(table(PEOPLE, *HOUSEHOLD), step("cluster", key="id"), extra=extra)
    first = desk.rows("links.csv")[0]
    assert {first["left"], first["right"]} == {"1", "2"}
    assert float(first["weight of Date of birth"]) > 5 > float(first["weight of E-mail"]) == 0


def test_copies_and_a_shared_value_do_not_go_quadratic(desk):
    draw = random.Random(1)

    def word():
        return "".join(draw.choices("bcdfghklmnprstvaeiou", k=8))

    copies = (f"c{number}|Ines Quill|1975-01-20|||7 Pawnee Rd|60601" for number in range(20_000))
    others = (f"o{number}|{word()} {word()}|||415-555-2671||" for number in range(5_000))
    sizes = column(desk.run(table(PEOPLE, *copies, *others), step("cluster", key="id")), "cluster_size")
    assert set(sizes) == {"20000", "1"}
    assert "Phone (5,000 rows)" in desk.reports["s1"].notes[0]
    assert "raise the caution" in desk.reports["s1"].warnings[0]


def test_a_large_chain_does_not_become_one_firm(desk):
    draw = random.Random(1)
    streets = ["".join(draw.choices("bcdfghklmnprstvaeiou", k=9)) for _ in range(1500)]
    sites = [
        f"Kestrel Bank Ltd|{draw.randint(1, 99)} {street} Road|{draw.randint(10_000, 10_300)}" for street in streets
    ]
    rows = [*sites, *(site.replace("Bank", "Bnak") for site in sites[:100]), "Kestrel Bank Ltd||"]
    content = table("id|Company|Address|ZIP", *(f"{number}|{row}" for number, row in enumerate(rows)))
    sizes = column(desk.run(content, step("cluster", key="id")), "cluster_size")
    assert sizes == ["2"] * 100 + ["1"] * 1400 + ["2"] * 100 + ["1"]


def test_na_all_down_a_column_is_no_name(desk):
    rows = (f"{number}|Ines|{family}|NA" for number, family in enumerate(("Quill", "Strand", "Varnum", "Larch"), 1))
    assert clustered(desk, table("id|First name|Last name|Last name 2", *rows)) == "1 | 2 | 3 | 4"


def test_a_bare_street_name_is_no_town(desk):
    rows = ("1|Ines Quill|12|Richmond", "2|Ines Quil|12|Richmond", "3|Ines Quill|90|Larch")
    assert clustered(desk, table("id|Name|House number|Street", *rows)) == "1 2 | 3"
    assert "City" not in desk.reports["s1"].found["fields"]


def test_a_value_that_is_packed_into_the_title_counts(desk):
    rows = ("1|Low Tide|Fennick Quartet", "2|Fennick Quartet - Low Tide|", "3|Alpine Mosses|Ines Quill")
    extra = {"links": step("write", input="s1.trace", path="links.csv")}
    desk.run(table("id|Title|Brand", *rows), step("cluster", key="id"), extra=extra)
    [link] = desk.rows("links.csv")
    assert float(link["weight of Brand"]) > 0


def made(desk, kind, **settings):
    make(kind, desk.folder)
    records = (desk.folder / "records.csv").read_text(encoding="utf-8")
    link = {"source": "source", "scope": "one_to_one"} if ",source\n" in records else {}
    return records, step("cluster", key="record_id", **link, **settings)


@pytest.mark.parametrize(
    ("kind", "floor"), [("german_people", 0.93), ("households", 0.96), ("sites", 0.94), ("products", 0.86)]
)
def test_larger_tables_of_other_kinds(desk, kind, floor):
    desk.run(*made(desk, kind))
    assert score(desk.folder / "truth.csv", desk.folder / "out.csv")[2] >= floor


@pytest.mark.parametrize("kind", ["households", "catalogue"])
def test_order_parts_and_freezing_change_nothing(desk, monkeypatch, kind):
    records, cluster = made(desk, kind)
    expected = groups(desk.run(records, cluster), key="record_id")
    found = desk.reports["s1"].found
    assert groups(desk.run(records, cluster | {"weights": found["weights"]}), key="record_id") == expected

    monkeypatch.setenv("ONEFOLD_PART_MB", "0.1")
    shuffled = pl.read_csv(records.encode(), infer_schema=False).sample(fraction=1, shuffle=True, seed=1)
    assert groups(desk.run(shuffled.write_csv(), cluster), key="record_id") == expected
    assert desk.reports["s1"].found["weights"] == found["weights"]
