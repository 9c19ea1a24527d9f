"""The pattern of a postal address in free text."""

from collections.abc import Iterable

import polars as pl

from qkb.words import Words

_NUMBER = r"\d{1,5}[A-Za-z]?(?:[-/]\d{1,4})?"
_WORD = r"(?:\pL[\pL'’-]*|(?i:st|mt|dr|[nsew]|[ns][ew])\.|\d{1,3}(?i:st|nd|rd|th))"
_CAPITAL = r"(?:(?:St|Ft|Mt)\. )?\p{Lu}[\pL'’-]+"
_TOWN = rf"{_CAPITAL}(?: (?:(?:am|an der|im|upon|on|sur|aan den?) )?{_CAPITAL}){{0,2}}"
_LETTERED_POSTCODE = r"(?i:[A-Z]{1,2}\d[A-Z\d]? ?\d[A-Z]{2}|[A-Z]\d[A-Z] ?\d[A-Z]\d)"
_POSTCODE_FIRST = rf",? (?:\d{{4}} ?[A-Z]{{2}}|\d{{4,5}}) {_TOWN}"


def address_pattern(words: Words) -> str:
    """A number with a street, or a post box, and then as much of a flat, town, region and postcode as follows."""

    def any_of(*lists: str) -> str:
        return _choice(word for name in lists for word in words.table(name)["word"])

    regions = {
        spelling
        for iso, names in words.entries("regions")
        if iso[:2] in ("US", "CA", "AU")
        for spelling in (iso[3:], *names[:1])
    }
    unit = rf"(?:(?i:{any_of('units')})\.? #?|# ?)(?:[A-Z]?\d{{1,5}}[A-Za-z]?|[A-Z])\b"
    point = r"(?:\.? (?:[NS][EW]?|[EW])\b)?"
    typed = rf"{_NUMBER},? (?:{_WORD} ){{1,4}}?(?i:{any_of('street_types')})\b(?: (?i:st|ave|rd|dr|street|road)\b)?"
    featured = _choice(word.title() for word in words.mapping("street_features"))
    named = rf"{_NUMBER} (?:[NSEW]\.? )?(?:(?:{_CAPITAL} ){{1,3}}(?:{featured})\b|Broadway|(?:Highway|Hwy|Route) \d+)"
    box = r"(?i:P\.? ?O\.? ?Box|Postfach|Postbus) \d+"
    town = rf"(?:\.?,? (?:{_WORD} ){{0,2}}{_WORD},?)"
    locality = "|".join(
        [
            rf"{town}(?i: (?:{_choice(regions)}))\.?,? (?:\d{{5}}(?:-\d{{4}})?|\d{{4}}|{_LETTERED_POSTCODE})\b",
            rf"{town}{{0,2}} {_LETTERED_POSTCODE}\b",
            rf"\.?,? {_TOWN},? (?:{_choice(regions)})\b",
            _POSTCODE_FIRST,
            rf"\.?, {_TOWN}(?: \d{{5}}\b)?",
        ]
    )
    english = rf"(?:{unit},? )?(?:{typed}|{named}|{box}){point}(?:\.?,? {unit})?(?:{locality})?"

    endings = any_of("street_endings")
    adjective = r"(?:(?:Alte[rs]?|Neue[rs]?|Große[rs]?|Kleine[rs]?|Oude|Nieuwe) )?"
    germanic = rf"{adjective}(?:\pL[\pL-]+(?i:{endings})|\p{{Lu}}\pL+ (?i:{endings}))\.? {_NUMBER}\b"
    leading = _choice(word for word in words.table("street_types_leading")["word"] if len(word) > 2)
    name = rf"(?:(?:de|du|des|la|le|del|della|di|da|do) )*(?:[dl]['’])?{_CAPITAL}"
    romance = rf"{_NUMBER}(?: bis| ter)?,? (?i:{leading})\.?(?: {name}){{1,4}}"
    romance += rf"|(?:Via|Viale|Corso|Piazza|Calle|Avenida|Paseo|Rua)(?: {name}){{1,4}},? {_NUMBER}\b"
    pattern = rf"\b(?:(?:{romance}|{germanic})(?:{_POSTCODE_FIRST}|, {_TOWN})?|{english})"
    # With the letters and digits of all scripts, the pattern is too large to be searched quickly.
    return pattern.replace(r"\pL", "[A-Za-zÀ-ſ]").replace(r"\p{Lu}", "[A-ZÀ-Þ]").replace(r"\d", "[0-9]")


def _choice(words: Iterable[str]) -> str:
    return "|".join(map(pl.escape_regex, sorted(set(words), key=lambda word: (-len(word), word))))
