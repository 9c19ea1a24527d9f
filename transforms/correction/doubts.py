"""Why two values that look alike may yet be two things."""

from collections.abc import Iterable
from functools import cached_property

import polars as pl
from rapidfuzz.distance import OSA

from qkb.domains.built_in import places
from qkb.text import key
from qkb.words import Words

_PREFIXES = (
    "", "UN", "IN", "IM", "IR", "IL", "NON", "NOT", "DIS", "DE", "RE", "ANTI", "EX", "PRE", "POST", "SUB", "SUPER",
    "HYPO", "HYPER", "INTER", "INTRA", "MICRO", "MACRO", "ENDO", "EXO", "OUT", "OVER", "UNDER", "UP", "DOWN",
)  # fmt: skip
_WORD_LISTS = ("look_alikes", "organization_words", "job_roles")
_LETTERS_PER_SLIP = 3.5


class Doubts:
    def __init__(self, words: Words, vocabulary: Iterable[str]) -> None:
        """`vocabulary` has the domain's own words."""
        self.words = words
        self.vocabulary = set(vocabulary)

    @cached_property
    def places(self) -> pl.DataFrame:
        """The `key` of each name of a country or a state, its `place`, and what `kind` that is."""
        kinds = {
            "a state or province": places(self.words, "regions", "region_names"),
            "a country": places(self.words, "countries", "country_names"),
        }
        rows = [
            (spelling, name, kind)
            for kind, found in kinds.items()
            for name, (_, *others) in found.items()
            for spelling in (name, *others)
            if len(spelling) > 3
        ]
        known = pl.DataFrame(rows, schema=["key", "place", "kind"], orient="row")
        return known.with_columns(key(known["key"])).unique("key", keep="last")

    def about(self, ours: str, theirs: str, names_count: bool) -> str | None:
        """For two cores. With `names_count`, a person's or a town's name is taken to be meant."""
        if names_count and ours != theirs and ours in self._cities and theirs in self._cities:
            return "both are towns"
        if ours.replace(" ", "") == theirs.replace(" ", ""):
            return None
        our_words, their_words = ours.split(), theirs.split()
        extra, lacking = _left_over(our_words, their_words), _left_over(their_words, our_words)
        if not extra and not lacking:
            return None
        if any(map(str.isdigit, "".join(extra + lacking))):  # 200g is no slip of 200mg
            return "a code or a unit differs"
        if len(extra) == len(lacking):
            doubts = (self._about_words(our, their, names_count) for our, their in zip(extra, lacking, strict=True))
            return next(filter(None, doubts), None)
        if extra and lacking and OSA.distance("".join(extra), "".join(lacking)) <= 1:  # a slip and a lost space
            return None if min(map(len, extra + lacking)) > 1 else "the words differ"
        return "the words differ"

    def _about_words(self, ours: str, theirs: str, names_count: bool) -> str | None:
        shorter, longer = sorted((ours, theirs), key=len)
        if ours[-3:] == theirs[-3:] and _stems(ours) & _stems(theirs):
            return "the meaning may differ"
        slips = OSA.distance(ours, theirs)
        swapped = slips == 1 and len(shorter) == 3 and sorted(ours) == sorted(theirs)
        if slips * _LETTERS_PER_SLIP > len(longer) and not swapped:
            return f'"{ours.title()}" is not "{theirs.title()}"'
        if names_count and ours in self._names and theirs in self._names:
            return f'"{ours.title()}" is a name too'
        if longer != f"{shorter}S" and (ours in self.vocabulary or ours in self._real_words):
            return f'"{ours.title()}" is a word too'
        return None

    @cached_property
    def _cities(self) -> set[str]:
        return self._keys("cities")

    @cached_property
    def _names(self) -> set[str]:
        return self._keys("given_names", "family_names")

    @cached_property
    def _real_words(self) -> set[str]:
        return self._keys(*_WORD_LISTS) | set(self.places["key"])

    def _keys(self, *lists: str) -> set[str]:
        return set(key(pl.Series([word for name in lists for word in self.words.mapping(name)], dtype=pl.String)))


def _stems(word: str) -> set[str]:
    return {word.removeprefix(prefix) for prefix in _PREFIXES}


def _left_over(words: list[str], others: list[str]) -> list[str]:
    rest = list(words)
    for other in others:
        if other in rest:
            rest.remove(other)
    return rest
