import random
from itertools import combinations

import networkx as nx
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from rapidfuzz.distance import OSA

from tests.desk import column, groups, step, table, values
from transforms.matching.rules import pairing


def like(name, definition, **more):
    return {"column": name, "definition": definition, **more}


def by(*rules, **settings):
    return step("cluster", rules=[{"all": list(rule)} for rule in rules], **settings)


def port(desk, rows, cluster, name):
    return desk.run(rows, cluster, step("columns", input=f"s1.{name}"))


def flagged(rows, flag):
    return " ".join(row["id"] for row in rows if row[flag] == "true")


def test_and_within_a_rule_or_between_rules(desk):
    rows = table("id|a|b|c", "1|x|p|", "2|x|p|m", "3|x|q|m", "4|y|p|m")
    out = desk.run(rows, by(["a", "b"], ["a", "c"]))
    assert [list(row.values())[4:] for row in out] == [
        ["1", "3", "a and b", "1", "true", "false"],
        ["1", "3", "a and b", "1", "false", "false"],
        ["1", "3", "a and c", "1", "true", "false"],
        ["2", "1", "", "", "false", "false"],
    ]
    found = desk.reports["s1"].found
    assert (found["clusters"], found["merge_rate"], found["largest_cluster"]) == (2, 0.5, 3)


def test_blanks_and_placeholders_never_match_and_outer_spaces_do_not_count(desk):
    rows = values("", " ", "n/a", "n/a", "-", "-", "NA", "NA", "a ", "a", "A")
    assert groups(desk.run(rows, by(["v"]))) == "1 | 10 9 | 11 | 2 | 3 | 4 | 5 | 6 | 7 8"


def test_the_first_rule_that_holds_is_reported_and_one_can_be_switched_off(desk):
    rows = table("id|name|zip|born", "1|A|1|x", "2|A|1|x", "3|B|2|", "4|B|2|y")
    rules = [{"name": "full", "all": ["name", "zip", "born"]}, {"name": "no date", "all": ["name", "zip"]}]
    assert column(desk.run(rows, step("cluster", rules=rules)), "match_rule") == ["full", "full", "no date", "no date"]
    rules[1]["enabled"] = False
    assert groups(desk.run(rows, step("cluster", rules=rules))) == "1 2 | 3 | 4"
    assert "switched off" in desk.error(rows, step("cluster", rules=rules[1:]))


@pytest.mark.parametrize(
    ("a", "b", "condition", "alike"),
    [
        ("Ted Mosby", "Theodore Mosby", like("v", "name"), True),
        ("Ted Mosby", "MOSBY, Edward", like("v", "name"), True),
        ("Ted Mosby", "Theodore Mosby", like("v", "name", nicknames=False), False),
        ("Ted Mosby", "Theodore Mosby", like("v", "name", strictness="exact"), False),
        ("Mike Strand", "Michael James Strand", like("v", "name"), True),
        ("Ann B. Strand", "Ann C. Strand", like("v", "name", strictness="strict"), False),
        ("J. Doe", "John Doe", like("v", "name"), True),
        ("R. Doe", "Bob Doe", like("v", "name"), True),
        ("J. Doe", "John Doe", like("v", "name", initials=False), False),
        ("Jane Doe", "John Doe", like("v", "name"), False),
        ("John Doe Jr", "John Doe Sr", like("v", "name"), False),
        ("John Doe Jr", "John Doe Sr", like("v", "name", strictness="relaxed"), True),
        ("John Doe Jr", "John Doe Sr", like("v", "name", sensitivity=80), True),
        ("Bill", "William", like("v", "given_name"), True),
        ("Bill", "Robert", like("v", "given_name"), False),
        ("KFC Inc.", "Kentucky Fried Chicken", like("v", "organization"), True),
        ("BBC", "British Broadcasting Corporation", like("v", "organization"), True),
        ("KFC", "Kentucky Fried Chicken", like("v", "organization", acronyms=False), False),
        ("Kent Farm Cheese", "Kentucky Fried Chicken", like("v", "organization"), False),
        ("12 Oak Street", "12 OAK ST.", like("v", "address"), True),
        ("12 Oak Street", "Oak St", like("v", "address"), False),
        ("12 Oak Street", "Oak St", like("v", "address", missing_number=True), True),
        ("12 Oak Street", "14 Oak St", like("v", "address", missing_number=True), False),
        ("12 Oak Street", "12 Oak St Apt 3", like("v", "address"), False),
        ("12 Oak Street", "12 Oak St Apt 3", like("v", "address", missing_unit=True), True),
        ("12 Oak St #4", "12 Oak St Apt 3", like("v", "address", missing_unit=True), False),
        ("(415) 555-2671", "415.555.2671", like("v", "phone"), True),
        ("Fennick Co", "FENICK CO.", {"column": "v", "similar": 0.9}, True),
        ("Fennick Co", "Fenik Co", {"column": "v", "similar": 0.9}, False),
        ("Oak Mill", "Mill, Oak", {"column": "v", "similar": 0.9, "any_order": True}, True),
        ("Marlen", "Malren", {"column": "v", "edits": 1}, True),
        ("Marlen", "Harden", {"column": "v", "edits": 1}, False),
        ("1.1", "1.4", {"column": "v", "within": 0.3}, True),
        ("1.1", "1.41", {"column": "v", "within": 0.3}, False),
        ("-200", "-190", {"column": "v", "within": 5, "percent": True}, True),
        ("200", "-200", {"column": "v", "within": 5, "percent": True}, False),
        ("28/02/2024", "01/03/2024", {"column": "v", "within": 2}, True),
        ("28/02/2024", "01/03/2024", {"column": "v", "within": 1}, False),
    ],
)
def test_conditions(desk, a, b, condition, alike):
    assert groups(desk.run(values(a, b, ""), by([condition]))) == ("1 2 | 3" if alike else "1 | 2 | 3")


def test_a_tolerance_names_the_value_that_is_no_number(desk):
    assert "twelve" in desk.error(values("1", "twelve"), by([{"column": "v", "within": 1}]))


@pytest.mark.parametrize(
    ("cells", "condition"),
    [
        (("Odell Varnum Sr", "Odell Varnum Jr", "Odell Varnum"), like("v", "name")),
        (("John Quill", "Jane Quill", "J Quill"), like("v", "name")),
        (("Theodore Quill", "Edward Quill", "Ted Quill"), like("v", "name")),
        (("Kent Farm Cheese", "Kentucky Fried Chicken", "KFC"), like("v", "organization")),
        (("12 Oak St", "14 Oak St", "Oak Street"), like("v", "address", missing_number=True)),
    ],
)
def test_a_row_that_fits_two_joins_neither(desk, cells, condition):
    out = desk.run(values(*cells), by([condition]))
    assert (groups(out), flagged(out, "review")) == ("1 | 2 | 3", "3")


def test_it_joins_neither_when_the_two_come_by_different_rules(desk):
    rows = table("id|name|mail|tel", "1|John Quill|a|", "2|Jane Quill||t", "3|J Quill|a|t")
    out = desk.run(rows, by([like("name", "name"), "mail"], [like("name", "name"), "tel"]))
    assert (groups(out), flagged(out, "review")) == ("1 | 2 | 3", "3")


def test_another_rule_settles_which_it_is(desk):
    rows = table("id|name|mail", "1|Joan Quill|a", "2|Jessica Quill|", "3|J Quill|a")
    assert groups(desk.run(rows, by(["mail"], [like("name", "name")]))) == "1 3 | 2"


def test_where_one_rule_tells_father_from_son_no_other_joins_them(desk):
    rows = values("Odell Varnum Sr", "Odell Varnum Jr", "Odell Vranum Jr")
    assert groups(desk.run(rows, by([like("v", "name")], [{"column": "v", "edits": 1}]))) == "1 | 2 3"


def test_a_weak_match_is_marked_for_review(desk):
    out = desk.run(values("J Quill", "John Quill", "Bob Strand", "Robert Strand"), by([like("v", "name")]))
    assert (groups(out), flagged(out, "review")) == ("1 2 | 3 4", "1 2")


WEIGHTED = {
    "all": ["zip"],
    "weighted": [{"column": "name", "weight": 60}, {"column": "tel", "weight": 40, "compare": "phone"}],
}


def test_a_weighted_rule(desk):
    rows = table(
        "id|name|tel|zip",
        "1|Fennick Co|415 555 2671|1", "2|Fenick Co|(415) 555-2671|1", "3|Fennick Co|415 555 2671|2",
        "4|Larch||1", "5|Larch||1",
    )  # fmt: skip
    out = desk.run(rows, step("cluster", rules=[WEIGHTED]))
    assert (groups(out), out[0]["match_score"]) == ("1 2 | 3 | 4 | 5", "0.94")
    assert groups(desk.run(rows, step("cluster", rules=[{**WEIGHTED, "minimum": 60}]))) == "1 2 | 3 | 4 5"
    short = {"weighted": WEIGHTED["weighted"][:1]}
    assert "add up to 60" in desk.error(rows, step("cluster", rules=[short]))


def test_the_modes(desk):
    words, rule = values("Marlen", "Marden", "Harden", "Harder", "Marden"), [{"column": "v", "edits": 1}]
    chained = desk.run(words, by(rule))
    assert (groups(chained), flagged(chained, "conflict")) == ("1 2 3 4 5", "1 2 3 4 5")
    assert groups(desk.run(words, by(rule, mode="canonical"))) == "1 2 3 5 | 4"
    strict = desk.run(words, by(rule, mode="all_pairs"))
    assert groups(strict) in ("1 2 5 | 3 4", "1 | 2 3 5 | 4")
    assert not flagged(strict, "conflict")


def test_never_differ_holds_across_a_chain(desk):
    rows = table("id|mail|tel|born", "1|a||1960", "2|a|t|", "3||t|1991", "4|b||1975", "5|b||n/a")
    out = desk.run(rows, by(["mail"], ["tel"], never_differ=["born"]))
    assert (groups(out), flagged(out, "review")) == ("1 | 2 | 3 | 4 5", "2")


SOURCES = table("id|v|from", "1|a|erp", "2|a|erp", "3|a|crm", "4|b|erp", "5|b|erp", "6|c|erp", "7|c|crm")


@pytest.mark.parametrize(
    ("scope", "expected"),
    [
        ("all", "1 2 3 | 4 5 | 6 7"),
        ("within", "1 2 | 3 | 4 5 | 6 | 7"),
        ("across", "1 2 3 | 4 | 5 | 6 7"),
        ("one_to_one", "1 | 2 | 3 | 4 | 5 | 6 7"),
    ],
)
def test_scopes(desk, scope, expected):
    assert groups(desk.run(SOURCES, by(["v"], source="from", scope=scope))) == expected


def test_one_to_one_takes_the_better_match(desk):
    rows = table("id|v|from", "1|Fennick Mill|erp", "2|Fenick Mill|erp", "3|Fennick Mill|crm")
    assert groups(desk.run(rows, by([{"column": "v", "edits": 1}], source="from", scope="one_to_one"))) == "1 3 | 2"


def test_several_inputs_are_sources_and_are_counted(desk):
    desk.put("crm.csv", table("ID|V", "7|a", "8|c"))
    cluster = by(["v"], input=["rows", "crm"], scope="across")
    out = desk.run(values("a", "b", "b"), cluster, extra={"crm": step("read", path="crm.csv")})
    assert (groups(out), column(out, "source")[2:4]) == ("1 7 | 2 | 3 | 8", ["rows", "crm"])
    assert desk.reports["s1"].found["sources"]["rows"] == {"rows": 3, "matched": 1, "in_other_sources": 1}
    assert "source column" in desk.error(values("a"), by(["v"], scope="across"))


def test_a_prefix_lets_a_plan_cluster_twice(desk):
    assert "prefix" in desk.error(SOURCES, by(["v"]), by(["from"]))
    out = desk.run(SOURCES, by(["v"]), by(["from"], prefix="source_"))
    assert groups(out, "source_cluster_id") == "1 2 4 5 6 | 3 7"


def test_the_trace_lists_links_with_their_scores(desk):
    rows = table("id|name|zip|born", "a|Larch|1|", "b|Larck|1|", "c|Oak|2|1960", "d|Oak|2|1990")
    cluster = by([{"column": "name", "edits": 1}, "zip"], key="id", never_differ=["born"])
    links = port(desk, rows, cluster, "trace")
    assert list(links[0]) == ["left", "right", "cluster_id", "rule", "score", "name score", "zip score"]
    assert [list(link.values()) for link in links] == [
        ["a", "b", "1", "name and zip", "0.8", "0.8", "1"],
        ["c", "d", "", "name and zip", "1", "1", "1"],
    ]


def test_no_rows(desk):
    rule = ["id", like("v", "name"), {"column": "v", "similar": 0.9}, {"column": "id", "within": 1}]
    assert desk.run(values(), by(rule, never_differ=["v"], memory="m", key="id")) == []


def test_equal_rows_need_no_pairs(desk):
    rows = "id,v\n" + "".join(f"{number},Ann Lee\n" for number in range(20_000))
    trace = port(desk, rows, by([like("v", "name")], [{"column": "v", "similar": 0.8}]), "trace")
    assert (len(trace), desk.reports["s1"].found["largest_cluster"]) == (2 * 19_999, 20_000)
    assert "20,000 rows" in desk.reports["s1"].warnings[0]


@pytest.mark.parametrize("condition", [{"edits": 1}, {"similar": 0.9}])
def test_a_crowd_is_searched_and_what_was_skipped_is_reported(desk, monkeypatch, condition):
    monkeypatch.setattr(pairing, "_PAIRS", 1)
    dice = random.Random(1)
    words = ["".join(dice.choices("abcdefghijklmnop", k=12)) for _ in range(300)]
    typos = [word[: number % 12] + "z" + word[number % 12 + 1 :] for number, word in enumerate(words)]
    ids = column(desk.run(values(*words, *typos), by([{"column": "v", **condition}])), "cluster_id")
    assert ids[:300] == ids[300:] == [str(number) for number in range(1, 301)]
    assert any("600 rows" in note for note in desk.reports["s1"].notes) == ("similar" in condition)


cells = st.sampled_from(["", "ab", "abc", "abd", "bbd", "xyz"])
few_rows = st.lists(
    st.tuples(cells, st.sampled_from(["", "p", "q", "r"]), st.sampled_from(["", "", "1", "2"]), st.sampled_from("AB")),
    max_size=9,
)
FUZZY = [{"column": "v", "edits": 1}], ["w"]


def numbered(rows):
    return ["|".join((str(number), *row)) for number, row in enumerate(rows)]


def linked(a, b):
    return bool(a[0] and b[0] and OSA.distance(a[0], b[0]) <= 1) or bool(a[1] and a[1] == b[1])


@settings(max_examples=30)
@given(few_rows, st.sampled_from(["all", "within", "across"]))
def test_a_chain_is_the_closure_of_all_pairs(desk, rows, scope):
    graph = nx.empty_graph(len(rows))
    for (i, a), (j, b) in combinations(enumerate(rows), 2):
        if linked(a, b) and (scope == "all" or (a[3] == b[3]) == (scope == "within")):
            graph.add_edge(i, j)
    expected = " | ".join(sorted(" ".join(map(str, sorted(each))) for each in nx.connected_components(graph)))
    assert groups(desk.run(table("id|v|w|t|s", *numbered(rows)), by(*FUZZY, source="s", scope=scope))) == expected


@settings(max_examples=30)
@given(
    few_rows.map(set).map(sorted),
    st.sampled_from(["chain", "canonical", "all_pairs"]),
    st.sampled_from(["all", "one_to_one"]),
)
def test_constraints_hold_in_any_order_of_rows(desk, rows, mode, scope):
    cluster, lines = by(*FUZZY, mode=mode, scope=scope, source="s", never_differ=["t"]), numbered(rows)
    found = groups(desk.run(table("id|v|w|t|s", *lines), cluster))
    assert groups(desk.run(table("id|v|w|t|s", *lines[::-1]), cluster)) == found
    for members in ([rows[int(key)] for key in keys.split()] for keys in found.split(" | ") if keys):
        assert len({row[2] for row in members} - {""}) <= 1
        assert scope == "all" or len({row[3] for row in members}) == len(members)
        assert mode != "all_pairs" or all(linked(a, b) for a, b in combinations(members, 2))
        assert mode != "canonical" or any(all(a is b or linked(a, b) for b in members) for a in members)


def test_a_table_in_many_parts_gives_the_same(desk, monkeypatch):
    dice = random.Random(2)
    names = ["J Quill", "John Quill", "Jane Quill", "Bob Strand", "Robert Strand", "Robert Strnad", "Ann Lee", ""]
    lines = (f"{n}|{dice.choice(names)}|{dice.randrange(9)}|{dice.choice(['', '', '', 'x', 'y'])}" for n in range(60))
    rows = table("id|name|zip|t", *lines)
    cluster = by([like("name", "name"), "zip"], [{"column": "name", "edits": 1}, "zip"], never_differ=["t"], key="id")
    whole = desk.run(rows, {**cluster, "memory": "whole"})
    monkeypatch.setenv("ONEFOLD_PART_MB", "0.001")
    assert desk.run(rows, {**cluster, "memory": "parts"}) == whole
