"""What a reviewer is shown, and the decisions that each of their commands makes. Rows go by their places."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import polars as pl

from transforms.matching.links import Comparison
from transforms.matching.memory.decisions import Decision


@dataclass
class Entry:
    """A line of a list of things to review."""

    title: str
    detail: str
    places: list[int]  # their clusters are shown, and the first two are compared
    doubtful: bool = False
    done: bool = False
    decision: int = 0  # its number, in the list of decisions


@dataclass(frozen=True)
class Listing:
    entries: list[Entry] = field(default_factory=list)
    total: int = 0  # of which `entries` are the first


@dataclass(frozen=True)
class Survivor:
    """A field of a golden record."""

    text: str
    giver: int | None  # none if it was typed, or made of several values
    chosen: bool = False


@dataclass(frozen=True)
class Group:
    """A cluster."""

    places: list[int]
    golden: Mapping[str, Survivor]


@dataclass(frozen=True)
class Case:
    """Some clusters, side by side."""

    groups: list[Group] = field(default_factory=list)
    cells: pl.DataFrame = field(default_factory=pl.DataFrame)  # as text, in the order of `places`
    keys: Mapping[int, str] = field(default_factory=dict)
    names: Mapping[int, str] = field(default_factory=dict)  # the key, or the row's number if its key is a digest
    decisions: Sequence[Decision] = ()  # that name any of its rows

    @cached_property
    def places(self) -> list[int]:
        return [place for group in self.groups for place in group.places]

    @property
    def done(self) -> bool:
        return grouped_keys(self.decisions).issuperset(self.keys.values())

    def groups_of(self, places: Collection[int]) -> list[Group]:
        chosen = set(places)
        return [group for group in self.groups if not chosen.isdisjoint(group.places)]

    def accepted(self) -> list[Decision]:
        """Each cluster is right, and no two of them are one. Without what stands already."""
        sides = [self._keys(group.places) for group in self.groups]
        made = [Decision.accepted(*keys) for keys in sides]
        for number, keys in enumerate(sides):
            if others := [key for side in sides[number + 1 :] if not self._parted(keys, side) for key in side]:
                made.append(Decision.different(keys, others))
        standing = {each.unsigned() for each in self.decisions}
        return [each for each in made if each not in standing]

    def taken_out(self, places: Collection[int]) -> list[Decision]:
        """Each of these rows is none of the others in its cluster."""
        return [
            Decision.different([self.keys[place]], self._keys(group.places, without=[place]))
            for group in self.groups
            for place in group.places
            if place in places and len(group.places) > 1
        ]

    def split_off(self, places: Collection[int]) -> list[Decision]:
        """These rows leave their clusters, and make one of their own."""
        rest = self._keys([place for group in self.groups_of(places) for place in group.places], without=places)
        keys = self._keys(sorted(places))
        return [Decision.different(keys, rest), *[Decision.same(*keys)] * (len(keys) > 1)] if rest else []

    def merged(self, groups: Sequence[Group]) -> list[Decision]:
        return [Decision.same(*(key for group in groups for key in self._keys(group.places)))]

    def picked(self, place: int, column: str) -> list[Decision]:
        return [Decision.picked(self.keys[place], column)]

    def typed(self, group: Group, column: str, value: str) -> list[Decision]:
        return [Decision.typed(self._keys(group.places), column, value or None)]

    def choices(self, group: Group, column: str) -> list[int]:
        """The numbers of the decisions that a new value for this field replaces."""
        keys = set(self._keys(group.places))
        return [each.number for each in self.decisions if each.column == column and keys.issuperset(each.keys)]

    def _keys(self, places: Sequence[int], without: Collection[int] = ()) -> list[str]:
        left_out = set(without)
        return [self.keys[place] for place in places if place not in left_out]

    def _parted(self, ours: Sequence[str], theirs: Sequence[str]) -> bool:
        return any(each.parts(ours, theirs) for each in self.decisions)


@dataclass(frozen=True)
class Why:
    """An `Explanation`, in the reviewer's words."""

    names: tuple[str, str]
    together: bool
    reasons: list[str]  # and the decisions that bear on it
    path: list[tuple[str, str, str, float]]  # from, to, by which rule, and its score
    comparisons: list[Comparison]


@dataclass(frozen=True)
class Outcome:
    """Of a change to the decisions."""

    case: Case
    standing: int  # decisions
    words: str = ""


@dataclass(frozen=True)
class Refusal:
    words: str
    in_the_way: list[int]  # the decisions' numbers


def grouped_keys(decisions: Sequence[Decision]) -> set[str]:
    """Of the rows whose company somebody has looked at."""
    return {key for each in decisions if each.kind != "value" for key in (*each.keys, *each.others)}
