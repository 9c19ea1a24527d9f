import random

from tests.desk import column, step, table, values
from transforms.matching import lookup, sweeps

REFERENCE = table("id|title|land", "a|Kestrel Mill 7A|GB", "b|Kestrel Mill 7B|IE", "c|Fennick Joinery|GB", "d||GB")
ROWS = values("Joinery, Fenick", "Kestrel Mill 7", "Zzyzx", "")


def looked_up(desk, rows=ROWS, reference=REFERENCE, then=(), **settings):
    desk.put("ref.csv", reference)
    find = step("fuzzy_lookup", **{"input": ["rows", "ref"], "on": {"v": "title"}, **settings})
    return desk.run(rows, find, *then, extra={"ref": step("read", path="ref.csv")})


def test_the_best_match_is_brought_and_a_tie_halves_the_confidence(desk):
    out = looked_up(desk)
    assert list(out[0]) == ["id", "v", "id_reference", "title", "land", "_similarity", "_confidence"]
    assert column(out, "id_reference") == ["c", "a", "", ""]
    assert column(out, "_similarity") == ["0.9655", "0.9655", "", ""]
    assert column(out, "_confidence") == ["1", "0.5", "", ""]


def test_the_best_few(desk):
    out = looked_up(desk, matches=3, bring=["id"], keep_unmatched=False)
    assert [(row["id"], row["id_reference"]) for row in out] == [("1", "c"), ("2", "a"), ("2", "b")]


def test_the_unmatched_have_a_port(desk):
    assert looked_up(desk, then=[step("columns", input="s1.unmatched")]) == [
        {"id": "3", "v": "Zzyzx"},
        {"id": "4", "v": ""},
    ]


def test_columns_and_numbers_that_must_be_equal(desk):
    rows = table("v|land", "Kestrel Mill 7|ie", "Kestrel Mill 7|", "Kestrel Mill 8|GB")
    assert column(looked_up(desk, rows, exact={"land": "land"}), "id") == ["b", "", "a"]
    assert column(looked_up(desk, rows, numerals="trailing"), "id") == ["a", "a", ""]


def test_several_columns_are_scored_one_by_one(desk):
    [row] = looked_up(desk, table("v|w", "Kestrel Mill 7|IE"), on={"v": "title", "w": "land"})
    assert (row["id"], row["_similarity_v"], row["_similarity_w"]) == ("b", "0.9655", "1")


def test_a_repeated_reference_row_is_a_rival_and_makes_no_pairs(desk):
    out = looked_up(desk, values(*["Larch"] * 5000), "id,title\n" + "".join(f"{n},Larch\n" for n in range(5000)))
    assert {(row["id_reference"], row["_confidence"]) for row in out} == {("0", "0.0002")}


def test_an_empty_side(desk):
    assert column(looked_up(desk, reference=table("id|title")), "title") == [""] * 4
    assert looked_up(desk, values()) == []


def test_the_search_finds_typos_in_shards_and_parts(desk, monkeypatch):
    monkeypatch.setattr(sweeps, "_ALL_PAIRS", 0)
    monkeypatch.setattr(lookup, "SHARD", 100)
    monkeypatch.setenv("ONEFOLD_PART_MB", "0.02")
    dice = random.Random(1)
    words = ["".join(dice.choices("abcdefghij", k=12)) for _ in range(250)]
    typos = [word[: number % 12] + word[number % 12 + 1 :] for number, word in enumerate(words)]
    assert column(looked_up(desk, values(*typos), table("title", *words)), "title") == words
