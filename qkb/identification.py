"""Which kind of value each cell is, by itself."""

from collections.abc import Iterable

import polars as pl

from qkb.base import DefinitionName, KnowledgeBase
from qkb.placeholders import without_placeholders
from qkb.text import either, tidy

LONGEST_VALUE = 300  # characters that are looked at
CONVINCING = 0.4
_WORDS, _FEW_WORDS = r"^[^0-9@]+$", r"^ *[^0-9@ ]+(?: +[^0-9@ ]+){0,3} *$"
_LETTER = r"[^ -@]"
# What a value must have to be worth showing to each definition, the surer kinds first: they win ties.
WORTH_TRYING: dict[DefinitionName, str] = {
    "email": "@",
    "url": r"\.[A-Za-z]{2}|://",
    "date": r"[0-9].*[0-9]{2}",
    "phone": r"(?:[0-9][^0-9]*){7}",
    "postcode": r"^ *[A-Za-z]{0,2}[0-9][0-9A-Za-z -]{2,9}$",
    "address": _LETTER,
    "organization": _LETTER,
    "country": _WORDS,
    "job_title": _LETTER,
    "name": _LETTER,
    "given_name": _FEW_WORDS,
    "region": _WORDS,
    "family_name": _FEW_WORDS,
    "city": _WORDS,
    "identifier": r"\d",
}


def identify(values: pl.Series, knowledge: KnowledgeBase) -> pl.Series:
    """The name of the definition that each value fits best; `text` if none fits, null for a blank or a placeholder."""
    filled = without_placeholders(tidy(values), knowledge.words)
    scores = likeness(filled.str.head(LONGEST_VALUE), WORTH_TRYING, knowledge)
    best = pl.max_horizontal(pl.all())
    winner = pl.coalesce(pl.when(pl.col(kind) == best).then(pl.lit(kind)) for kind in WORTH_TRYING)
    found = scores.select(pl.when(best >= CONVINCING).then(winner).otherwise(pl.lit("text"))).to_series()
    return either(filled.is_not_null(), found)


def likeness(values: pl.Series, kinds: Iterable[DefinitionName], knowledge: KnowledgeBase) -> pl.DataFrame:
    """From 0 to 1 for each kind. A definition that no value calls for is not even loaded."""
    scores = {}
    for kind in kinds:
        rows = values.str.contains(WORTH_TRYING[kind]).arg_true()
        scores[kind] = pl.zeros(len(values), eager=True)
        if len(rows):
            scores[kind].scatter(rows, knowledge[kind].recognise(values.gather(rows)).fill_null(0))
    return pl.DataFrame(scores)
