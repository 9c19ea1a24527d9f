"""What a name says about its bearer's gender. Matching never asks."""

import polars as pl

from qkb.names.grammar import Grammar, Role, full_name, given_names
from qkb.names.lexicon import lexicon_of
from qkb.names.split import Split
from qkb.placeholders import without_placeholders
from qkb.text import either, has_word, key, keyed, squeeze
from qkb.words import Words

_LETTERS = {"female": "F", "male": "M", "either": "U"}
_FEMALE, _MALE = r"[FWV]|FEM\w+|WOMAN|WEIBLICH|VROUW", r"[MH]|MALE|MAN|MANNLICH|HOMME|MAS\w+"


def gender(names: pl.Series, words: Words, *, given_only: bool = False) -> pl.Series:
    """F, M or U for unknown. A title such as Mrs decides; else the first given name that is not borne by both."""
    return _gender(_split(names, words, given_names if given_only else full_name))


def stated_gender(values: pl.Series) -> pl.Series:
    """F or M for a gender as a column states it, U for any other statement, and null for none."""
    stated = key(values)
    female, male = (stated.str.contains(f"^(?:{words})$") for words in (_FEMALE, _MALE))
    return either(female, "F", either(male, "M", either(stated.is_not_null(), "U")))


def _split(names: pl.Series, words: Words, grammar: Grammar) -> Split:
    return Split(without_placeholders(names, words, "name", real=("NAN",)), lexicon_of(words), grammar)


def _gender(split: Split) -> pl.Series:
    table, listed = split.lexicon.genders, list(split.lexicon.words.entries("name_title_genders"))

    def look_up(names: pl.Series) -> pl.Series:
        return names.replace_strict(table["name"], table["gender"].replace(_LETTERS), default=None)

    titles = split.affix_key(Role.TITLE)
    female, male = (
        has_word(titles, keyed(title for lead, row in listed if lead.lower() == sex for title in row)).fill_null(False)
        for sex in ("female", "male")
    )
    typed = split.as_typed(Role.GIVEN)
    given = key(typed)
    first = look_up(squeeze(typed)).fill_null(look_up(given.str.extract(r"^(\S+)")))
    # A middle name is often a family name, or a saint's of the other sex: it speaks only for an initial or a Pat.
    later = look_up(key(split.as_typed(Role.GIVEN, Role.MIDDLE)).str.extract(r"^\S+ (\S+)"))
    undecided = (first == "U") | given.str.contains(r"^\pL(?: |$)")
    found = either(undecided, later, first)
    couple = (female & male) | typed.str.contains(r"(?i) (?:&|\+|and|und|et) ")
    return either(couple, "U", either(female, "F", either(male, "M", found.fill_null("U"))))
