"""What a column's heading says that it holds."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import polars as pl

from qkb.text import key
from qkb.words import Words

_VAGUE = "any "
_SHORTEST_INSIDE = 4  # letters: a shorter heading is found inside too many words
_GLUED_ENDS = ("ZIP", "DOB", "TEL", "PLZ", "PC", "ID", "NR")
_ENDS_BY_CHANCE = re.compile(
    "(?:PAID|VALID|VOID|LIQUID|FLUID|SOLID|HYBRID|GRID|ACID|^BID|^AID|MEDICAID|HOTEL|MOTEL|CARTEL)$"
)


@dataclass(frozen=True)
class Heading:
    """`contents` are in order of likelihood. `vague` are the general words beside them: name, title, id, number..."""

    contents: tuple[str, ...]
    vague: frozenset[str]


def read_headings(headings: Sequence[str], words: Words) -> list[Heading]:
    entries = [(lead, spelling) for lead, variants in words.entries("headings") for spelling in (lead, *variants)]
    spellings = _split([spelling for _, spelling in entries])
    meanings = {"".join(spelling): lead for spelling, (lead, _) in zip(spellings, entries, strict=True)}
    for too_general in ("NAME", "TITLE", "NUMBER"):
        meanings[too_general] = _VAGUE + too_general.lower()
    return [_read(heading, meanings) for heading in _split(headings)]


def _split(headings: Sequence[str]) -> list[list[str]]:
    """`billingAddr2` is BILLING and ADDR."""
    apart = pl.Series(headings, dtype=pl.String).str.replace_all(r"(\p{Ll})(\p{Lu})", "$1 $2")
    apart = apart.str.replace_all(r"(\p{Lu}{2})(\p{Lu}\p{Ll}{2})", "$1 $2")
    return [re.sub(r"\d", " ", heading or "").split()[:12] for heading in key(apart).to_list()]


def _read(heading: list[str], meanings: dict[str, str]) -> Heading:
    """Longer phrases first. Of those equally long the last one counts most, as in "address city"."""
    found: list[tuple[int, str]] = []
    taken: set[int] = set()
    for size in range(len(heading), 0, -1):
        for start in range(len(heading) - size, -1, -1):
            span = range(start, start + size)
            if taken.isdisjoint(span) and (meaning := meanings.get("".join(heading[start : start + size]))):
                found.append((start, meaning))
                taken.update(span)
    for at, word in enumerate(heading):
        if at not in taken:
            found += [(at, meaning) for meaning in _inside(word, meanings)]
    meant = [meaning for _, meaning in sorted(found, key=lambda place: -place[0])]
    vague = frozenset(meaning.removeprefix(_VAGUE) for meaning in meant if meaning.startswith(_VAGUE))
    contents = tuple(dict.fromkeys(meaning for meaning in meant if not meaning.startswith(_VAGUE)))
    if {"given_name", "family_name"} <= set(contents):
        contents = ("name", *contents)
    return Heading(contents, vague)


def _inside(word: str, meanings: dict[str, str]) -> list[str]:
    """For words run together, such as CUSTLASTNAME: the longest heading that ends the word, then that opens it."""
    sizes = range(min(len(word) - 1, 30), _SHORTEST_INSIDE - 1, -1)
    ends = [word[-size:] for size in sizes] + [
        end for end in _GLUED_ENDS if word.endswith(end) and not _ENDS_BY_CHANCE.search(word)
    ]
    starts = [word[:size] for size in sizes]
    firsts = (next((meanings[piece] for piece in pieces if piece in meanings), None) for pieces in (ends, starts))
    return list(filter(None, firsts))
