import pytest

from tests.desk import column, step, table

MEMBERS = table("g|seen|v", "a|9|20", "a|10|", "a|2|3", "a|1|100", "a|0|3", "b|5| ")


def survive(**settings):
    return step("survive", by="g", **settings)


@pytest.mark.parametrize(
    ("strategy", "expected"),
    [
        ("first", "20"),
        ("master", ""),
        ("most_frequent", "3"),
        ("longest", "100"),
        ("shortest", "3"),
        ("min", "3"),
        ("max", "100"),
        ("sum", "126"),
        ("all", "20; 3; 100"),
    ],
)
def test_each_strategy(desk, strategy, expected):
    many, one = desk.run(MEMBERS, survive(prefer=[{"highest": "seen"}], fields={"v": strategy}))
    assert (many["seen"], many["v"], one["v"].strip()) == ("10", expected, "")


@pytest.mark.parametrize(
    ("prefer", "expected"),
    [
        ([], "1"),
        ([{"highest": "day"}], "3"),
        ([{"lowest": "day"}], "2"),
        ([{"most_complete": True}], "2"),
        ([{"source": "from", "priority": ["ERP", "crm"]}], "3"),
        ([{"source": "from", "priority": ["crm"]}, {"highest": "id"}], "4"),
    ],
)
def test_each_preference(desk, prefer, expected):
    rows = table("id|g|from|day|note", "1|a|web||", "2|a|CRM|13/01/2020|x", "3|a|erp|02/03/2021|", "4|a|crm|n/a|")
    assert column(desk.run(rows, survive(prefer=prefer)), "id") == [expected]


def test_a_placeholder_survives_only_where_there_is_nothing_else(desk):
    rows = table("g|mail|country", "a|n/a|NA", "a|x@example.org|ZA", "b||", "b|unknown|")
    assert [(row["mail"], row["country"]) for row in desk.run(rows, survive())] == [
        ("x@example.org", "NA"),
        ("unknown", ""),
    ]


def test_an_address_comes_from_one_row(desk):
    rows = table("g|street|unit|town", "a|||Elmby", "a|1 Oak St||Larchford", "a|2 Elm St|4|Elmby")
    [row] = desk.run(rows, survive(together=[["street", "unit", "town"]]))
    assert list(row.values()) == ["a", "1 Oak St", "", "Larchford"]


def test_groups_keep_their_place_and_blanks_group_with_nothing(desk):
    rows = table("id|g", "1|z", "2|", "3|a", "4|z", "5| ", "6|")
    assert column(desk.run(rows, survive(prefer=[{"highest": "id"}])), "id") == ["4", "2", "3", "5", "6"]


def test_members_can_be_kept_with_their_master_flagged(desk):
    rows = table("id|g|v|n", "1|a|x|0.1", "2|b|y|5", "3|a||0.2")
    out = desk.run(rows, survive(prefer=[{"highest": "id"}], fields={"n": "sum"}, keep_members=True))
    assert [(row["id"], row["v"], float(row["n"]), row["is_master"]) for row in out] == [
        ("1", "x", 0.1, "false"),
        ("2", "y", 5, "true"),
        ("3", "x", 0.3, "true"),
    ]


def test_text_cannot_be_summed(desk):
    assert 'row 1 has "x"' in desk.error(table("g|v", "a|x"), survive(fields={"v": "sum"}))


def test_a_stand_in_of_any_kind_loses_to_a_real_value(desk):
    rows = table(
        "g|E-mail|Phone|Born|Amount",
        "a|noemail@firm.example|999.999.9999|1900-01-01|9999999999",
        "a|ann@firm.example|212-555-0147|1984-03-02|5",
    )
    [golden] = desk.run(rows, survive())
    assert list(golden.values()) == ["a", "ann@firm.example", "212-555-0147", "1984-03-02", "9999999999"]


@pytest.mark.parametrize(
    ("names", "expected"),
    [("Rihcard RICHARD Richard", "RICHARD"), ("richard Richard Richard", "Richard"), ("R. Richard", "Richard")],
)
def test_the_most_frequent_value_in_any_letter_case(desk, names, expected):
    rows = table("g|v", *(f"a|{name}" for name in names.split()))
    assert column(desk.run(rows, survive(fields={"v": "most_frequent"})), "v") == [expected]
