"""The ways in which two rows can have something in common. Only the first is a match.

With nothing but "match" and "strangers", a family would be one person: its name, address and phone agree together.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from transforms.matching.automatic.fields import Field
from transforms.matching.automatic.settings import Level

MATCH = "match"


@dataclass(frozen=True)
class Kinship:
    """`shares` gives, by kind, how often a field is as in a match rather than as among strangers.
    0 and 1 define the relation; what lies between is where learning starts."""

    name: str
    rate: float  # pairs to a row
    shares: Mapping[str, float]
    others: float = 0.1  # for the kinds not listed
    needs: Sequence[str] = ()  # it is considered if there is a field of one of these kinds
    within: str | None = None  # it is never commoner than this relation
    alike: float = 0  # at most this share of the different things that have like names are so related


_NAMED = {"given": 1, "family": 1, "gender": 1, "middle": 0.3}
_PERSON = {"given": 0, "middle": 0, "gender": 0, "birth": 0, "suffix": 0, "identifier": 0.01}
_PLACE = {"street": 1, "postcode": 1, "city": 1, "region": 1}
_ELSEWHERE = {"street": 0, "postcode": 0, "phone": 0, "email": 0}
_HOME = {**_PERSON, **_PLACE, "family": 0.8, "phone": 0.5, "email": 0.1}
_ANOTHER = {"name": 0, "street": 0, "phone": 0.01, "identifier": 0.01}
_AT_HOME = ("street", "postcode", "phone", "email")

_OF_PEOPLE = (
    Kinship("household", 0.3, _HOME, others=0.5, needs=_AT_HOME),
    Kinship("twins", 0.02, _HOME | {"family": 1, "birth": 1, "gender": 0.3}, 0.5, _AT_HOME, "household"),
    Kinship("parent and child", 0.03, _HOME | _NAMED, 0.5, _AT_HOME, "household"),
    Kinship("namesakes", 0.06, _PERSON | _NAMED | _ELSEWHERE),
)
_OF_HOUSEHOLDS = (
    Kinship("neighbours", 0.1, {**_PLACE, "street": 0.5, "family": 0, "phone": 0, "email": 0}),
    Kinship("namesakes", 0.1, {"family": 1, **_ELSEWHERE}),
)
_OF_THINGS = (
    Kinship("same premises", 0.1, {**_PLACE, "name": 0, "phone": 0.3}, needs=("street", "phone"), alike=0.05),
    Kinship("branches", 0.25, {"name": 1, "street": 0, "postcode": 0, "city": 0.5}, 0.6, ("street", "postcode")),
    Kinship("near branches", 0.05, {**_PLACE, "name": 1, "street": 0}, 0.6, ("postcode",)),
    Kinship("related", 0.1, _ANOTHER, 0.7, ("text", "number"), alike=0.9),  # two models of one make
    Kinship("of one set", 0.05, _ANOTHER | {"text": 1}, 0.5, ("text",), alike=0.05),  # two songs on one album
)


def kinships(level: Level, fields: Sequence[Field]) -> list[Kinship]:
    kinds = {field.kind.name for field in fields}
    named = _OF_THINGS if "name" in kinds else _OF_PEOPLE if kinds & {"given", "family"} else ()
    others = _OF_HOUSEHOLDS if level == "household" else named
    return [Kinship(MATCH, 0.3, {}, 1), *(each for each in others if not each.needs or kinds & set(each.needs))]


# What two rows are, if not one.
RIVALS = {
    "household": "two people of one household",
    "twins": "twins",
    "parent and child": "a parent and child of one name",
    "namesakes": "namesakes",
    "neighbours": "neighbours",
    "same premises": "two firms on the same premises",
    "branches": "two branches",
    "near branches": "two branches in one area",
    "related": "two related things",
    "of one set": "two things of one set",
}
