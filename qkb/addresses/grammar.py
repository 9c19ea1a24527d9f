"""Gives each word of an address its role, from the traits alone."""

from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from qkb.addresses import traits as t
from qkb.addresses.line import PARTS, STREET, Line, Role
from qkb.addresses.locality import read_locality
from qkb.addresses.streets import read_street
from qkb.addresses.units import read_boxes, read_units

MOST_WORDS = 40  # more is prose
GAPS = ("", " ", ", ")
_NONE, _SPACE, _COMMA = range(len(GAPS))
_PART_OF = {role: part for part, roles in PARTS.items() for role in roles}
_SPACED = {
    ("number", "street"), ("city", "postcode"), ("state", "postcode"), ("postcode", "city"), ("postcode", "state"),
}  # fmt: skip


class Layout(NamedTuple):
    roles: bytes
    gaps: bytes  # what follows each word in the standard form, as a place in GAPS
    readable: bool
    foreign: bool


@lru_cache(maxsize=50_000)
def read_line(traits: tuple[int, ...], continental: bool) -> Layout:
    line = Line(traits, continental)
    if len(traits) > MOST_WORDS:
        return Layout(bytes([Role.NAME] * len(traits)), bytes([_SPACE] * len(traits)), readable=False, foreign=False)
    read_locality(line)
    read_boxes(line)
    read_units(line)
    read_street(line)
    _read_the_rest(line)
    for at in range(1, len(traits)):
        if line.roles[at] == Role.BOX_ID and line.has(at - 1, t.RURAL_ROUTE | t.ROUTE):
            line.roles[at] = Role.ROUND_ID
    foreign = line.any(0, len(traits), t.FOREIGN)
    if foreign:  # no word is known to be less than a part of the street's name
        line.roles = [Role.NAME if role in (Role.BUILDING, Role.RECIPIENT) else role for role in line.roles]
    return Layout(bytes(line.roles), bytes(_gaps(line)), _is_readable(line), foreign)


def _read_the_rest(line: Line) -> None:
    """Before the street stand the recipient and the building; after it a flat, a building and the town."""
    delivery = [at for at, role in enumerate(line.roles) if role in (*STREET, Role.NUMBER)]
    delivery = delivery or [at for at, role in enumerate(line.roles) if role == Role.BOX_WORD]
    anchor = delivery[0] if delivery else -1
    for start, stop in line.phrases():
        _bare_unit(line, start, stop, after_street=0 <= anchor < start)
    phrases = line.phrases()
    american = line.any(line.end, len(line.traits), t.AMERICAN)
    has_town = False
    if phrases and line.needs_city and phrases[-1][0] > anchor and _may_be_town(line, *phrases[-1]):
        start, stop = phrases.pop()
        town = stop - line.town_size(stop)
        if town < stop and (town - start > 3 or line.any(start, town, t.HAS_DIGIT | t.BUILDING | t.RECIPIENT)):
            phrases.append((start, town))  # what no comma parts from a listed town
            start = town
        line.give(start, stop, Role.CITY)
        has_town = True
    for start, stop in phrases:
        ends_in_legal_form = line.has(stop, t.RECIPIENT) and line.free(stop) and not line.follows(stop + 1)
        if line.any(start, stop, t.RECIPIENT) or ends_in_legal_form:
            role = Role.RECIPIENT
        elif line.any(start, stop, t.BUILDING) or anchor < 0:
            role = Role.BUILDING
        elif start < anchor:
            role = Role.RECIPIENT if american else Role.BUILDING
        else:
            in_town = (has_town or not line.needs_city) and not american and not line.any(start, stop, t.HAS_DIGIT)
            role = Role.DISTRICT if in_town else Role.BUILDING
        line.give(start, stop, role)


def _bare_unit(line: Line, start: int, stop: int, after_street: bool) -> None:
    """A flat's number with no word to announce it."""
    end = start
    while end < stop and (line.is_id(end) or (line.has(end, t.LONE_UNIT) and (end + 1 == stop or line.is_id(end + 1)))):
        end += 1
    town = stop - line.town_size(stop)
    if start < end == town < stop and line.has(end - 1, t.HAS_DIGIT) and after_street:
        return line.give(start, end, Role.UNIT_ID)
    if (
        start + 1 == town < stop
        and line.has(start, t.LONE_UNIT)
        and not line.has(start, t.TOWN_OPENER)
        and after_street
    ):
        return line.give(start, town, Role.UNIT_ID)
    if after_street and end < stop and end > start and line.has(end - 1, t.DIRECTION) and line.needs_city:
        end -= 1  # N Las Vegas
    if (end == stop and (after_street or stop < line.end)) or (
        after_street and not line.any(end, stop, t.BUILDING | t.TYPE)
    ):
        line.give(start, end, Role.UNIT_ID)
    return None


def _may_be_town(line: Line, start: int, stop: int) -> bool:
    if line.has_locality:
        return stop == line.end
    return not line.any(start, stop, t.HAS_DIGIT | t.RECIPIENT | t.BUILDING)


def _is_readable(line: Line) -> bool:
    roles = set(line.roles)
    typed = bool(roles & {Role.TYPE, Role.LEADING_TYPE, Role.IBERIAN_TYPE, Role.ENDING, Role.GLUED, Role.ROUTE})
    placed = Role.CITY in roles and line.has_locality
    return typed or placed or bool(roles & {Role.NUMBER, Role.BOX_ID, Role.ROUND_ID, Role.UNIT_WORD})


def _gaps(line: Line) -> list[int]:
    gaps = []
    for at, (role, following) in enumerate(pairwise(line.roles)):
        parts = _PART_OF[role], _PART_OF[following]
        as_typed = _COMMA if line.has(at, t.BREAK) else _SPACE
        if (role == following == Role.NUMBER and line.continental and line.has(at + 1, t.LETTER)) or (
            role == following == Role.DIRECTION and line.has(at, t.LETTER) and line.has(at + 1, t.LETTER)
        ):
            gap = _NONE
        elif parts in _SPACED or parts == ("street", "street") or (parts == ("city", "state") and line.continental):
            gap = _SPACE
        elif parts[1] == "unit" and parts[0] == "street" and not line.continental:
            gap = _SPACE if following == Role.UNIT_WORD or line.has(at + 1, t.HASH) else as_typed
        elif parts[0] == parts[1] or ({*parts} <= {"street", "number", "unit"} and parts[0] != "unit"):
            gap = as_typed
        else:
            gap = _COMMA
        gaps.append(gap)
    return [*gaps, _NONE]
