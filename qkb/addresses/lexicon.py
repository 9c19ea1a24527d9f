"""Gives words their traits, from their shape and from the word lists."""

import re
from collections.abc import Iterable
from functools import cached_property

import numpy as np
import polars as pl
from numpy.typing import NDArray

from qkb.addresses import traits as t
from qkb.addresses.lists import keyed
from qkb.definitions.country import country_spellings
from qkb.definitions.region import Region
from qkb.text import fold, patch
from qkb.words import Words

Traits = NDArray[np.uint64]
Indices = NDArray[np.intp]

_LISTED = {
    "street_types": t.TYPE, "street_features": t.FEATURE, "street_types_leading": t.LEADING_TYPE,
    "street_endings": t.ENDING, "directions": t.DIRECTION, "units": t.UNIT,
}  # fmt: skip
_PLAYED = {
    "route": t.ROUTE, "route owner": t.ROUTE_OWNER, "floor": t.FLOOR, "lone unit": t.LONE_UNIT,
    "number sign": t.NUMBER_SIGN, "number suffix": t.NUMBER_SUFFIX, "box": t.BOX, "box prefix": t.BOX_PREFIX,
    "rural route": t.RURAL_ROUTE, "building": t.BUILDING, "recipient": t.RECIPIENT, "saint": t.SAINT,
    "particle": t.PARTICLE, "town opener": t.TOWN_OPENER, "town closer": t.TOWN_CLOSER, "cedex": t.CEDEX,
    "country code": t.COUNTRY_WORDS, "road": t.ROAD, "also a town": t.ALSO_A_TOWN, "quarter": t.QUARTER,
    "article": t.ARTICLE,
}  # fmt: skip
_BRITISH_START, _BRITISH_END = r"[A-Z]{1,2}\d[A-Z\d]?", r"\d[A-Z]{2}"
_SHAPES = {
    t.LETTER: r"^[A-Z](?:[-&/][A-Z])?$",
    t.PAIR: r"^[A-Z]{2}$",
    t.FOREIGN: r"[\p{L}--\p{Latin}--\p{Lm}]",
    t.HASH: r"^#",
}
_SHAPES_WITH_DIGITS = {
    t.HOUSE: r"^(?:-|N[O°]|NR)?\d+(?:[A-Z]|BIS|TER|HS|BG)?(?:[-/&+,][A-Z\d]{1,5}){0,3}$|^[NSEW]\d+[NSEW]\d+$",
    t.LETTERED_HOUSE: r"^[A-Z]\d{2,5}$",
    t.FOREIGN_ORDINAL: r"^\d{1,3}(?:E|RE|DE|STE)$",
    t.FRACTION: r"^[13]/[234]$",
    t.ORDINAL: r"^\d*(?:1ST|2ND|3RD|\dTH|\dEME|1ER|1ERE)$",
    t.FOUR_DIGITS: r"^\d{4}$",
    t.FIVE_DIGITS: r"^\d{5,6}$",
    t.POSTCODE: rf"^(?:\d{{5}}-?\d{{4}}|\d{{5}}-\d{{3}}|{_BRITISH_START}{_BRITISH_END}|[A-Z]\d[A-Z]-?\d[A-Z]\d)$",
    t.POSTCODE_LEADS: r"^(?:[1-9]\d{3}[A-Z]{2}|(?:[ABDFIL]|AT|BE|CH|DE|DK|FR|NL)-\d{4,5}|\d{4}-\d{3}|\d\d-\d{3})$",
}
# Postcodes in two words: the first, the second, and whether they come before the town.
_HALVES = (
    (_BRITISH_START, _BRITISH_END, False),
    (r"[A-Z]\d[A-Z]", r"\d[A-Z]\d", False),
    (r"[A-Z]\d[\dW]", r"[A-Z][A-Z\d]{3}", False),
    (r"\d{5}", r"\d{4}", False),
    (r"(?:SE?-)?[1-9]\d\d", r"\d\d", True),
    (r"(?:NL-)?[1-9]\d{3}", r"[A-Z]{2}", True),
)
_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)


def bare(words: pl.Series) -> pl.Series:
    """Words as the lists are searched for them: folded, and without full stops, brackets or a closing comma."""

    def strip(odd: pl.Series) -> pl.Series:
        return fold(odd).str.replace_all(r"[.()]|[,:]+$", "").str.replace_all("⁄", "/").fill_null("")

    return patch(words, ~words.str.contains(r"^[A-Za-z0-9-]+$"), strip).str.to_uppercase()


class Lexicon:
    """The word lists, as read for one country or for any."""

    def __init__(self, words: Words, regions: Region, country: str | None) -> None:
        self.words, self.regions, self.country = words, regions, country
        self._meanings: dict[str, dict[str, str]] = {}

    def meanings(self, name: str) -> dict[str, str]:
        """From each bare spelling in a list to its leading entry."""
        if name not in self._meanings:
            self._meanings[name] = keyed(self.words.mapping(name), bare)
        return self._meanings[name]

    @cached_property
    def glued(self) -> str:
        """Matches a bare word such as LINDENSTRASSE, and captures its name and its ending."""
        return rf"^(.{{2,}}?)-?({'|'.join(map(re.escape, self.meanings('street_endings')))})$"

    def of_words(self, typed: pl.Series, words: pl.Series) -> Traits:
        """The traits that each distinct word has by itself."""
        found = words.replace_strict(self._listed, default=0, return_dtype=pl.UInt64).to_numpy(writable=True)
        found[typed.str.ends_with(",").to_numpy()] |= np.uint64(t.BREAK)
        for trait, shape in (_SHAPES | {t.GLUED: self.glued}).items():
            found[words.str.contains(shape).to_numpy()] |= np.uint64(trait)
        numeric = np.flatnonzero(words.str.contains("[0-9]").to_numpy())
        numbers = words.gather(numeric)
        found[numeric] |= np.uint64(t.HAS_DIGIT)
        for trait, shape in _SHAPES_WITH_DIGITS.items():
            found[numeric[numbers.str.contains(shape).to_numpy()]] |= np.uint64(trait)
        return found

    def add_context(self, found: Traits, words: pl.Series, word: Indices, opens: NDArray[np.bool_]) -> None:
        """Adds to each token's traits what its neighbours show. `opens` marks the first token of each value."""
        continues = ~opens
        continues[1:] &= found[:-1] & np.uint64(t.BREAK) == 0
        after_digits = np.flatnonzero(continues[1:] & (found[:-1] & np.uint64(t.HAS_DIGIT) != 0)) + 1
        short = (words.str.len_bytes() <= 4).to_numpy()
        after_digits = after_digits[short[word[after_digits]]]
        for first, second, leads in _HALVES:
            ends = after_digits[words.str.contains(f"^{second}$").to_numpy()[word[after_digits]]]
            ends = ends[words.gather(word[ends - 1]).str.contains(f"^{first}$").to_numpy()]
            found[ends] |= np.uint64(t.POSTCODE_END | (t.POSTCODE_LEADS if leads else t.POSTCODE))
        self._mark_names(found, words, word, continues)
        # Elsewhere a town's name is a street's, and would only multiply the patterns.
        ends_town = np.append(opens[1:] | (found[1:] & np.uint64(t.REGION) != 0), True)[: len(found)]
        halved = np.uint64(t.POSTCODE | t.POSTCODE_END)
        ends_town[:-2] |= found[2:] & halved == halved
        ends_town = np.flatnonzero(ends_town & (found & np.uint64(t.TYPE | t.HAS_DIGIT) == 0))
        found[ends_town[words.is_in(self._towns.implode()).to_numpy()[word[ends_town]]]] |= np.uint64(t.TOWN)

    def _mark_names(self, found: Traits, words: pl.Series, word: Indices, continues: NDArray[np.bool_]) -> None:
        """Finds listed names of several words, by a number that rolls up the words from the last one back."""
        vocabulary, rolled_names, name_traits = self._names
        number = words.replace_strict(vocabulary, default=0, return_dtype=pl.UInt16).to_numpy()[word]
        listed = number != 0
        ends = np.flatnonzero(listed[1:] & listed[:-1] & continues[1:]) + 1
        rolled = number[ends].astype(np.uint64)
        for back in range(1, t.LONGEST_NAME):
            rolled = rolled * _MULTIPLIER + number[ends - back]
            place = np.searchsorted(rolled_names, rolled) % len(rolled_names)
            hit = rolled_names[place] == rolled
            at, traits = ends[hit], name_traits[place[hit]]
            for kind in (t.REGION_WORDS, t.COUNTRY_WORDS, t.CITY_WORDS):  # the longer name wins
                field = np.uint64(kind * t.LONGEST_NAME)
                found[at[traits & field != 0]] &= ~field
            found[at] |= traits
            longer = continues[ends - back] & listed[ends - back - 1]
            ends, rolled = ends[longer], rolled[longer]

    @cached_property
    def _towns(self) -> pl.Series:
        return bare(self.words.table("cities")["word"])

    @cached_property
    def _places(self) -> dict[str, int]:
        """The traits of the names of regions, countries and cities, by their bare words."""
        found: dict[str, int] = {}

        def add(names: Iterable[str], kind: int, more: int = 0) -> None:
            for name in set(bare(pl.Series(list(names), dtype=pl.String))):
                if (size := name.count(" ") + 1) <= t.LONGEST_NAME:
                    found[name] = found.get(name, 0) | kind * size | more

        for country in {"US", "CA", "AU", "GB", "IE", self.country or "US"}:
            spellings = self.regions.spellings(country)
            american = t.AMERICAN if country == "US" else 0
            add((name for name in spellings if len(name) > 3), t.REGION_WORDS, american)
            if country not in ("GB", "IE", "DE", "NL", "FR", "JP"):  # their codes are never part of an address
                add((name for name in spellings if len(name) <= 3), t.REGION_WORDS, american | t.REGION_CODE)
        add((name for name in country_spellings(self.words) if len(name) > 3), t.COUNTRY_WORDS)
        towns = self._towns.filter(self._towns.str.contains(" ", literal=True))
        short = towns.str.replace_all(r"\b(?:(S)AIN(T)|(F)OR(T)|(M)OUN(T)) ", "$1$2$3$4$5$6 ")
        pointed = short.str.replace(r"^(?:([NS])O..H|([EW]).ST) ", "$1$2 ")
        add(pl.concat([towns, towns.str.replace(r"\bST ", "SAINT "), short, pointed]).unique(), t.CITY_WORDS)
        return found

    @cached_property
    def _listed(self) -> dict[str, int]:
        found = {name: traits for name, traits in self._places.items() if " " not in name}

        def add(words: Iterable[str], trait: int) -> None:
            found.update({word: found.get(word, 0) | trait for word in words})

        for name, trait in _LISTED.items():
            add(self.meanings(name), trait)
        for part, words in self.words.entries("address_words"):
            add(bare(pl.Series(words, dtype=pl.String)), _PLAYED.get(part.lower(), 0))
        for word, number in self.meanings("ordinals").items():
            add([word] if word.isalpha() else [], t.NUMBER_WORD if number.isdigit() else t.ORDINAL)
        add(("NORTH", "SOUTH", "EAST", "WEST"), t.SPELLED_POINT)
        add(filter(None, [self.country]), t.HOME | t.COUNTRY_WORDS)
        return found

    @cached_property
    def _names(self) -> tuple[dict[str, int], Traits, Traits]:
        vocabulary: dict[str, int] = {}
        by_roll = {}
        for name, traits in self._places.items():
            if " " in name:
                rolled = 0
                for word in reversed(name.split(" ")):
                    rolled = (rolled * int(_MULTIPLIER) + vocabulary.setdefault(word, len(vocabulary) + 1)) % (1 << 64)
                by_roll[rolled] = traits
        rolls, traits_in_order = np.array(sorted(by_roll.items()), dtype=np.uint64).T
        return vocabulary, rolls.copy(), traits_in_order.copy()
