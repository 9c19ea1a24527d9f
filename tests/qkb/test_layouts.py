import random

import polars as pl
import pytest

from qkb.base import KnowledgeBase
from qkb.content import guess_columns

DRAW = random.Random(1)


def drawn(choices):
    return [str(DRAW.choice(choices)) for _ in range(80)]


GIVEN = drawn(["Anna", "Peter", "Maria", "John", "Susan", "Thomas", "Linda", "Robert", "Karin", "David", "Helen"])
WORDS = ["".join(DRAW.choices("bdfgklmprst", k=6)) for _ in range(80)]
DAYS, MONTHS, YEARS = drawn(range(1, 29)), drawn(range(1, 13)), drawn(range(1930, 2000))
LAYOUTS = {
    "a birth date in parts": (
        {"first name": GIVEN, "a": DAYS, "b": MONTHS, "c": YEARS},
        "given_name birth_day birth_month birth_year",
    ),
    "a recent date in parts": (
        {"first name": GIVEN, "a": DAYS, "b": MONTHS, "c": drawn(range(2020, 2026))},
        "given_name number number number",
    ),
    "no people": ({"product": WORDS, "a": DAYS, "b": MONTHS, "c": YEARS}, "text number number number"),
    "a second given name": ({"vorname1": GIVEN, "vorname2": GIVEN[::-1]}, "given_name middle_name"),
    "two people in a row": (
        {"first 1": GIVEN, "last 1": WORDS, "first 2": GIVEN[::-1]},
        "given_name family_name given_name",
    ),
    "a census": (
        {"a": WORDS, "first": GIVEN, "c": drawn("ABCDEGJKLPRST"), "d": drawn(range(1, 900)), "e": drawn(WORDS[:12])},
        "family_name given_name middle_name house_number street",
    ),
    "an age and a word": (
        {"full name": [f"{name} Quill" for name in GIVEN], "a": drawn(range(18, 90)), "b": drawn(WORDS[:12])},
        "name number text",
    ),
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_columns_are_known_by_their_neighbours(layout, tmp_path):
    columns, expected = LAYOUTS[layout]
    assert " ".join(guess_columns(pl.DataFrame(columns), KnowledgeBase(tmp_path)).values()) == expected
