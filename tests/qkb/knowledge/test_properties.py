"""What holds for every definition, on seeded values."""

import os
from itertools import pairwise

import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from qkb.base import DEFINITION_NAMES, KnowledgeBase
from qkb.definition import Hints
from qkb.extraction.finder import FINDABLE, find
from qkb.gender import gender
from qkb.identification import identify
from tests.qkb.knowledge.samples import ODD, mangled

KNOWLEDGE = KnowledgeBase()
ROWS = int(os.environ.get("ONEFOLD_PROPERTY_ROWS", 400))
CASES = [(name, Hints()) for name in DEFINITION_NAMES]
CASES += [
    (name, Hints(country)) for name in ("address", "postcode", "phone", "region") for country in ("US", "DE", "GB")
]
CASES += [("date", Hints(date_order=order)) for order in ("day_first", "month_first")]
every_case = pytest.mark.parametrize(("name", "hints"), CASES, ids=lambda case: getattr(case, "country", case))
every_definition = pytest.mark.parametrize("name", DEFINITION_NAMES)


def answers(definition, values, hints):
    single = {
        "standard": definition.standardize(values, hints),
        "problem": definition.problem(values, hints),
        "likeness": definition.recognise(values),
        **{str(level): definition.code(values, level, hints) for level in (95, 85, 50)},
    }
    return pl.DataFrame(
        single | definition.match_fields(values, hints).to_dict() | definition.parse(values, hints).to_dict()
    )


@every_case
def test_standardizing_twice_changes_nothing(name, hints):
    typed = mangled(name, ROWS)
    once = KNOWLEDGE[name].standardize(typed, hints).fill_null(typed)
    twice = KNOWLEDGE[name].standardize(once, hints).fill_null(once)
    assert (once != typed).any()
    assert pl.DataFrame({"typed": typed, "once": once, "twice": twice}).filter(once != twice).rows()[:8] == []


@every_case
def test_lowering_sensitivity_only_merges(name, hints):
    typed = mangled(name, ROWS)
    codes = [KNOWLEDGE[name].code(typed, level, hints) for level in (95, 92, 90, 87, *range(85, 49, -5))]
    for strict, loose in pairwise(codes):
        frame = pl.DataFrame({"typed": typed, "strict": strict, "loose": loose})
        assert frame.filter(strict.is_null() != loose.is_null()).rows()[:4] == []
        assert (
            frame.filter(pl.col("loose").n_unique().over("strict") > 1)
            .unique(["strict", "loose"])
            .sort("strict")
            .rows()[:6]
            == []
        )


@every_case
def test_what_cannot_be_read_has_a_reason(name, hints):
    typed = mangled(name, ROWS)
    unread = typed.filter(KNOWLEDGE[name].standardize(typed, hints).is_null() & typed.str.contains(r"[\pL\pN]"))
    assert unread.filter(KNOWLEDGE[name].problem(unread, hints).is_null()).to_list()[:8] == []


@every_definition
def test_an_answer_does_not_depend_on_the_other_rows(name):
    typed = mangled(name, ROWS)
    together = answers(KNOWLEDGE[name], typed, Hints())
    cuts = [0, 0, 1, len(typed) // 3, len(typed)]
    apart = pl.concat(answers(KNOWLEDGE[name], typed[start:stop], Hints()) for start, stop in pairwise(cuts))
    assert [pair for pair in zip(together.rows(), apart.rows(), strict=True) if pair[0] != pair[1]][:2] == []


@every_definition
def test_blanks_and_placeholders_get_no_code(name):
    nothing = pl.Series([None, "", "  ", "-", "n/a", "N/A.", "unknown", "(none)", "???"])
    assert KNOWLEDGE[name].code(nothing, 85, Hints()).null_count() == len(nothing)
    assert KNOWLEDGE[name].match_fields(nothing, Hints()).count().sum_horizontal().item() == 0
    assert KNOWLEDGE[name].code(nothing[:1], 85, Hints()).to_list() == [None]


@pytest.mark.parametrize("name", [name for name in DEFINITION_NAMES if name != "phone"])
def test_text_in_any_script_keeps_a_code_of_its_own(name):
    texts = pl.Series(
        ["青木花子", "白川太郎", "Ольга", "Вера", "Γιώργος", "محمد", "أحمد", "किरण", "करण", "สมชาย", "김민준"]
    )
    assert KNOWLEDGE[name].code(texts, 85, Hints()).drop_nulls().n_unique() == len(texts)


@pytest.mark.parametrize(
    ("name", "layout"),
    [
        ("phone", "(415) 555-{:04}"), ("phone", "+49 30 123 {:04}"), ("address", "{} Larch Road"),
        ("address", "7 Larch Road Apt {}"), ("address", "Lindenweg {}"), ("address", "PO Box {}"),
        ("address", "9 Highway {}"), ("identifier", "AB-{}"), ("organization", "Larch Depot {}"),
        ("email", "tova{}@example.org"), ("text", "Model {}"), ("postcode", "6{:04}"),
    ],
)  # fmt: skip
def test_digits_are_never_blurred_at_85(name, layout):
    typed = pl.Series([layout.format(number) for number in range(1, 1200)])
    assert KNOWLEDGE[name].code(typed, 85, Hints()).drop_nulls().n_unique() == len(typed)


@every_definition
@settings(max_examples=3)
@given(st.lists(st.text() | st.lists(st.sampled_from(ODD)).map("".join), min_size=60, max_size=60))
def test_odd_text_gets_an_answer(name, texts):
    typed = pl.Series(texts, dtype=pl.String)
    found = answers(KNOWLEDGE[name], typed, KNOWLEDGE[name].fit(typed, Hints()))
    assert found.height == len(typed)
    assert found["likeness"].is_between(0, 1).all()


@every_definition
def test_very_long_values_get_an_answer(name):
    typed = pl.Series([piece * 4000 for piece in ("a", "1", "van ", "12 St ", "(", "Jr, ", "a.", "a@", "é")])
    assert answers(KNOWLEDGE[name], typed, Hints()).height == len(typed)


def test_any_text_can_be_identified_searched_and_gendered():
    typed = pl.concat(mangled(name, ROWS // 4) for name in DEFINITION_NAMES)
    assert set(identify(typed, KNOWLEDGE)) <= {*DEFINITION_NAMES, None}
    assert set(gender(typed, KNOWLEDGE.words)) == {"F", "M", "U"}
    assert find(typed, FINDABLE, KNOWLEDGE).height == len(typed)
