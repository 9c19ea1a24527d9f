"""How each role's words are written: as typed, for display and for matching."""

import polars as pl

from qkb.addresses.lexicon import Lexicon, bare
from qkb.addresses.line import Role
from qkb.addresses.lists import keyed
from qkb.addresses.spelling import place_case
from qkb.addresses.tokens import Spelling
from qkb.text import blank_to_null, first_of, key, patch, replace_words, translate

# The country whose way of writing each country follows. The rest are written as if the country were unknown.
STYLES = {
    "US": "US", "FR": "FR", "DE": "DE", "AT": "DE", "CH": "CH", "LI": "CH", "NL": "NL", "BE": "NL",
    "GB": "GB", "IE": "GB", "GG": "GB", "IM": "GB", "JE": "GB", "NZ": "GB", "AU": "AU",
}  # fmt: skip
_BOXES = {"BOX": "Box", "BX": "Box", "POB": "PO Box", "POBOX": "PO Box", "BAG": "Bag"}
_SMALL = r"^(?:C/O|\d+(?:E|DE|STE|ER|ERE|EME))$"
_CONTRACTIONS = r"^(?:St|Ste|Mt|Ft|Dr|Jr|Sr|Mr|Mrs|Ms|Ltd|Blvd|Ctr|Bldg|Twp|Rd|Pk|Hts)\b|^Mc"


def as_typed(typed: pl.Series, _: pl.Series) -> pl.Series:
    return typed


def _plain(typed: pl.Series) -> pl.Series:
    return typed.str.strip_suffix(",")


def _capitals(typed: pl.Series, _: pl.Series) -> pl.Series:
    return _plain(typed).str.to_uppercase()


def display(lexicon: Lexicon, country: str | None) -> dict[Role, Spelling]:
    """Short forms as the US, Canadian and Australian posts ask; full words as the others do."""
    words = lexicon.words

    def cased(typed: pl.Series, bared: pl.Series) -> pl.Series:
        plain = _plain(typed)
        proper = patch(place_case(plain, words), bared.str.contains(_SMALL), lambda small: small.str.to_lowercase())
        initials = proper.str.contains(r"^(?:[B-DF-HJ-NP-TVXZ][b-df-hj-np-tvxz]{1,2}|\S*\d[A-Za-z]\d\S*)$")
        return patch(proper, initials & ~proper.str.contains(_CONTRACTIONS), lambda short: short.str.to_uppercase())

    def listed(*names: str, in_full: bool = False) -> Spelling:
        forms: dict[str, str] = {}
        for name in reversed(names):
            spell_out = in_full or (name == "street_features" and country != "US")
            full: dict[str, str] = {}
            for leading, variants in words.entries(name):
                full.setdefault(leading, variants[0] if variants and spell_out else leading)
            forms |= {spelling: full[leading] for spelling, leading in lexicon.meanings(name).items()}
        if country == "AU":
            forms |= {spelling: "Tce" for spelling, form in forms.items() if form == "Ter"}
        return lambda typed, plain: first_of(translate(plain, forms), cased(typed, plain))

    def name(typed: pl.Series, plain: pl.Series) -> pl.Series:
        short = plain.is_in(["ST", "STE", "MT", "FT"])
        return cased(typed.zip_with(~short, plain), plain)

    def number(typed: pl.Series, plain: pl.Series) -> pl.Series:
        lower = plain.str.contains(r"^\D{3,}$|BIS$|TER$") | (country in ("DE", "CH"))
        text = _plain(typed)
        written = text.str.to_lowercase().zip_with(lower, text.str.to_uppercase())
        return cased(typed, plain).zip_with(plain.is_in(list(lexicon.meanings("ordinals"))) & lower, written)

    def identifier(typed: pl.Series, plain: pl.Series) -> pl.Series:
        return cased(typed, plain).zip_with(
            plain.str.contains(r"^\D{4,}$|\d(?:ST|ND|RD|TH|EME|ERE?)$"), _capitals(typed, plain)
        )

    def ending(typed: pl.Series, plain: pl.Series) -> pl.Series:
        street = {"NL": "traat", "CH": "trasse"}.get(country or "", "traße")
        return cased(typed, plain).str.replace(r"([Ss])tr(?:\.?|asse|aße)$", f"${{1}}{street}")

    def box(typed: pl.Series, plain: pl.Series) -> pl.Series:
        short = plain.zip_with(plain.str.len_chars() <= 3, cased(typed, plain))
        return first_of(translate(plain, _BOXES), short)

    def direction(typed: pl.Series, plain: pl.Series) -> pl.Series:
        """French words are not cut to English letters."""
        french = plain.is_in(["NORD", "SUD", "OUEST"]) | (country == "FR")
        return cased(typed, plain).zip_with(french, listed("directions", in_full=in_full)(typed, plain))

    in_full = country == "GB"
    types = listed("street_types", "street_features", in_full=in_full)
    return dict.fromkeys(Role, cased) | {
        Role.NUMBER: number,
        Role.DIRECTION: direction,
        Role.NAME: name,
        Role.PARTICLE: lambda typed, plain: _plain(typed).str.to_lowercase(),
        Role.ROUTE: cased if in_full else listed("street_types", in_full=True),
        Role.TYPE: types,
        Role.LEADING_TYPE: listed("street_types_leading"),
        Role.ENDING: ending,
        Role.GLUED: ending,
        Role.UNIT_WORD: listed("units"),
        Role.UNIT_ID: identifier,
        Role.FLOOR_ID: identifier,
        Role.BOX_WORD: box,
        Role.BOX_ID: _capitals,
        Role.ROUND_ID: _capitals,
    }


def matching(lexicon: Lexicon) -> dict[str, dict[Role, Spelling]]:
    """The spellings of each match field of the street line."""

    def upper(*names: str) -> dict[str, str]:
        return {word: form.upper() for name in reversed(names) for word, form in lexicon.meanings(name).items()}

    ordinals, types = upper("ordinals"), upper("street_types", "street_features")
    endings, directions = upper("street_endings"), upper("directions")
    leading = bare(pl.Series(list(lexicon.meanings("street_types_leading").values()))).replace(types)
    leading_types = dict(zip(lexicon.meanings("street_types_leading"), leading, strict=True))
    in_names = {word: full.upper() for word, full in keyed(lexicon.words.mapping("place_words")).items()} | ordinals
    routes = types | {"RT": "ROUTE", "RTE": "ROUTE", "CO": "COUNTY"}

    def name(_: pl.Series, plain: pl.Series) -> pl.Series:
        words = key(plain)
        return patch(words.replace(in_names), words.str.contains(" "), lambda long: replace_words(long, in_names))

    def identifier(_: pl.Series, plain: pl.Series) -> pl.Series:
        digits = plain.replace(ordinals).str.replace(r"(\d)(?:ST|ND|RD|TH|EME|ER|ERE)$", "$1")
        return blank_to_null(digits.str.replace_all(r"^(?:#|N[O°R])?0*(\d)", "$1").str.strip_chars("#"))

    def unit(typed: pl.Series, plain: pl.Series) -> pl.Series:
        return identifier(typed, plain).str.replace_all(r"-(\D)|(\D)-", "$1$2")

    def box(typed: pl.Series, plain: pl.Series) -> pl.Series:
        """Pairs of digits keep their zeros: Postfach 10 05 44."""
        return plain.zip_with(plain.str.contains(r"^\d\d$"), unit(typed, plain))

    def through(forms: dict[str, str]) -> Spelling:
        return lambda _, plain: plain.replace(forms)

    return {
        "NUMBER": {Role.NUMBER: identifier},
        "STREET_DIRECTION": {Role.DIRECTION: through(directions)},
        "STREET_NAME": {
            Role.NAME: name,
            Role.PARTICLE: name,
            Role.ROUTE: through(routes),
            Role.GLUED: lambda typed, plain: name(typed, plain.str.extract(lexicon.glued, 1)),
        },
        "STREET_TYPE": {
            Role.TYPE: through(types),
            Role.LEADING_TYPE: through(leading_types),
            Role.IBERIAN_TYPE: through(leading_types),
            Role.ENDING: through(endings),
            Role.GLUED: lambda _, plain: plain.str.extract(lexicon.glued, 2).replace(endings),
        },
        "UNIT": {Role.UNIT_ID: unit, Role.FLOOR_ID: lambda typed, plain: "FL" + unit(typed, plain)},
        "PO_BOX": {Role.BOX_ID: box, Role.ROUND_ID: lambda typed, plain: "RR" + unit(typed, plain) + "/"},
    }
