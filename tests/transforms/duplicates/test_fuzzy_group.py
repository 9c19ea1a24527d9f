import pytest

from tests.desk import column, groups, step, table, values


def grouped(desk, rows, *columns, **settings):
    return desk.run(rows, step("fuzzy_group", columns=list(columns), **settings))


def test_each_row_is_scored_against_the_canonical_row(desk):
    rows = values("Larch Dpot 14", "Larch Depot 15", "LARCH DEPOT 14", "Larch Depot 14", "Larch", "")
    out = grouped(desk, rows, {"column": "v", "numerals": "trailing"})
    assert [list(row.values())[2:] for row in out] == [
        ["1", "4", "0.963", "Larch Depot 14", "0.963"],
        ["2", "2", "1", "Larch Depot 15", "1"],
        ["3", "4", "1", "Larch Depot 14", "1"],
        ["4", "4", "1", "Larch Depot 14", "1"],
        ["5", "5", "1", "Larch", "1"],
        ["6", "6", "1", "", "1"],
    ]
    assert list(out[0])[2:] == ["_key_in", "_key_out", "_score", "v_clean", "_similarity_v"]


@pytest.mark.parametrize(
    ("numerals", "expected"),
    [("neither", "1 2 3"), ("leading", "1 3 | 2"), ("trailing", "1 2 | 3"), ("both", "1 | 2 | 3")],
)
def test_significant_numerals(desk, numerals, expected):
    rows = values("12 Oak Street 3", "14 Oak Street 3", "12 Oak Street 4")
    assert groups(grouped(desk, rows, {"column": "v", "numerals": numerals}), "_key_out") == expected


@pytest.mark.parametrize(
    ("flag", "a", "b"),
    [
        ("ignore_case", "Oak", "OAK"),
        ("ignore_accents", "Müller", "Muller"),
        ("ignore_symbols", "O'Neil", "ONeil"),
        ("ignore_width", "ｶﾅ", "カナ"),
        ("ignore_kana", "かな", "カナ"),
    ],
)
def test_comparison_flags(desk, flag, a, b):
    for ignored, expected in ((True, "1 2"), (False, "1 | 2")):
        assert (
            groups(grouped(desk, values(a, b), {"column": "v", "exact": True, flag: ignored}), "_key_out") == expected
        )


def test_words_end_at_the_delimiters_and_their_order_does_not_count(desk):
    rows = values("Fennick_Joinery", "Joinery, Fennick")
    assert groups(grouped(desk, rows, "v", threshold=0.98), "_key_out") == "1 | 2"
    assert column(grouped(desk, rows, "v", delimiters="_"), "_score") in (["1", "0.99"], ["0.99", "1"])


def test_exact_columns_and_minimums(desk):
    rows = table(
        "id|name|city|zip", "1|Fennick Joinery|Leeds|1", "2|Fennick Joinery|Lewes|1", "3|Fenick Joinery|Leeds|2"
    )
    assert groups(grouped(desk, rows, "name", "city"), "_key_out") == "1 2 3"
    assert groups(grouped(desk, rows, "name", {"column": "city", "minimum": 0.9}), "_key_out") == "1 3 | 2"
    assert groups(grouped(desk, rows, "name", {"column": "zip", "exact": True}), "_key_out") == "1 2 | 3"


def test_a_column_blank_in_both_does_not_count_and_one_blank_in_one_counts_half(desk):
    rows = table("id|a|b|c", "1|Larch|Leeds|", "2|Larch|Leeds|555", "3|Fennick||", "4|Fenick||", "5|||", "6|n/a||")
    out = grouped(desk, rows, "a", "b", "c")
    assert groups(out, "_key_out") == "1 2 | 3 4 | 5 | 6"
    assert {out[0]["_score"], out[1]["_score"]} == {"1", "0.8"}


def test_no_chains_in_any_order_or_number_of_parts(desk, monkeypatch):
    lines = [f"{n}|{'abcdefghijklmnopqrstuvwxyz'[n : n + 10]}" for n in range(16)]
    out = grouped(desk, table("id|v", *lines), "v")
    assert min(map(float, column(out, "_score"))) >= 0.8
    assert 1 < len(set(column(out, "_key_out"))) < 8
    monkeypatch.setenv("ONEFOLD_PART_MB", "0.0002")
    assert column(grouped(desk, table("id|v", *lines[::-1]), "v"), "v_clean") == column(out, "v_clean")[::-1]
