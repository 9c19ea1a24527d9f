"""People and organizations in free text.

Each word gets a letter for what it may be, and names are patterns of those letters:

    T title    I initial    p particle    S Jr or III    L legal form    O word that marks a firm    x everyday word
    with a capital:     G given name    F family name    C another word
    in one case:        g given name    f family name in lower case    U name in capitals    V another in capitals
"""

import polars as pl

from qkb.firms import SURE_FORMS
from qkb.names.grammar import Is
from qkb.names.lexicon import lexicon_of
from qkb.text import first_reason, key, keyed, numbered, only
from qkb.words import Words

MARK = "\x01"
_PIECES = r"\pL[\pL\pM]*(?:(?:-|['’]\pL)[\pL\pM]+)*|\PL+"


def _word(letters: str) -> str:
    return rf"{MARK}[{letters}][\pL\pM]+(?:['’-][\pL\pM]+)*"


_NAMED, _INITIAL, _PARTICLES = _word("GFC"), rf"{_word('I')}\.?", rf"(?:{_word('p')} )*"
_MORE = rf"(?: (?:{_INITIAL} ?)*{_PARTICLES}{_NAMED})"
_SUFFIX = rf"(?:,? {_word('S')})?"
_PERSON = "|".join(
    [
        rf"(?:{_word('T')}\.? )?{_word('g')} (?:{_INITIAL} )?(?:{_word('g')} )?{_PARTICLES}{_word('fgU')}",
        rf"(?:{_word('T')}\.? )+(?:{_INITIAL} ?)*{_PARTICLES}{_word('GFCgfUV')}(?:{_MORE}{{1,3}}| {_word('U')})?",
        rf"{_word('G')}(?:{_MORE}{{1,3}}| {_word('U')})",
        rf"{_word('CF')} (?:{_INITIAL} ?)*{_PARTICLES}{_word('FG')}",
        rf"(?:{_word('I')}\. ?)+{_PARTICLES}{_word('FG')}",
    ]
)
_OF_A_FIRM = _word("GFCOIUV")
_FIRM = rf"{_OF_A_FIRM}(?:(?: | & ){_OF_A_FIRM}){{0,5}}(?:(?:,? {_word('L')})+|(?: | & ){_word('O')})"


def find_names(text: pl.Series, words: Words) -> dict[str, pl.Series]:
    """The `organization`s and the people's `name`s in each text, as lists."""
    tagged = _tagged(text, words)
    firms = tagged.str.extract_all(_FIRM)
    people = tagged.str.replace_all(_FIRM, "|").str.extract_all(f"(?:{_PERSON}){_SUFFIX}")
    untagged = pl.element().str.replace_all(f"{MARK}.", "")
    lists = ("cities", "regions", "region_names", "countries")
    places = pl.concat([words.table(name)["word"] for name in lists]).str.to_uppercase().implode()
    not_a_place = untagged.filter(~untagged.str.to_uppercase().is_in(places))
    return {"organization": firms.list.eval(untagged), "name": people.list.eval(not_a_place)}


def _tagged(text: pl.Series, words: Words) -> pl.Series:
    pieces = text.fill_null("").str.extract_all(_PIECES).alias("piece").to_frame().with_row_index("row")
    pieces = pieces.explode("piece", empty_as_null=True)
    distinct, places = numbered(pieces["piece"])
    tagged = (MARK + _letters(distinct, words) + distinct).fill_null(distinct).gather(places)
    rows = pieces.with_columns(piece=tagged).set_sorted("row").group_by("row", maintain_order=True)
    return rows.agg("piece")["piece"].list.join("")


def _letters(typed: pl.Series, words: Words) -> pl.Series:
    """Null for what stands between words."""
    kinds, bare = lexicon_of(words).kinds(typed), key(typed)

    def may_be(kind: Is) -> pl.Series:
        return kinds & kind.value > 0

    capital, upper = typed.str.contains(r"^(?:[dl]['’])?\p{Lu}.*\p{Ll}"), may_be(Is.UPPER)
    named = may_be(Is.GIVEN | Is.FAMILY)
    everyday = bare.is_in(keyed(words.mapping("everyday")))
    letters = first_reason(
        (bare.is_in([*SURE_FORMS, "INCORPORATED"]) | typed.is_in(["AG", "BV", "NV", "SA", "SARL", "Co", "Pty"]), "L"),
        (typed.str.contains(r"^\p{Lu}$"), "I"),
        (may_be(Is.PARTICLE) & may_be(Is.LOWER) & ~everyday, "p"),
        (everyday, "x"),
        (may_be(Is.GENERATION) & ~named & ~may_be(Is.LOWER), "S"),
        (may_be(Is.TITLE) & ((capital & ~may_be(Is.GIVEN)) | bare.is_in(["MR", "MRS", "MS", "DR"])), "T"),
        (capital & bare.is_in(keyed(words.mapping("organization_words"))) & ~may_be(Is.GIVEN), "O"),
        (capital & may_be(Is.GIVEN), "G"),
        (capital & may_be(Is.FAMILY), "F"),
        (capital, "C"),
        (may_be(Is.MOSTLY_GIVEN), "g"),
        (upper & named, "U"),
        (upper, "V"),
        (may_be(Is.FAMILY), "f"),
        (bare.is_not_null(), "x"),
    )
    return only(letters, typed.str.contains(r"^\pL"))
