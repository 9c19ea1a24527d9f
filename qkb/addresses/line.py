"""One address as the rules see it: the traits of its words, and the role given to each so far."""

from collections.abc import Sequence
from enum import IntEnum, auto
from functools import reduce
from operator import or_

from qkb.addresses import traits as t


class Role(IntEnum):
    FREE = 0
    RECIPIENT = auto()
    BUILDING = auto()
    NUMBER = auto()
    NUMBER_SIGN = auto()
    DIRECTION = auto()
    NAME = auto()
    PARTICLE = auto()  # the "de la" of Rue de la Paix
    ROUTE = auto()  # the Highway of Highway 62
    TYPE = auto()
    LEADING_TYPE = auto()
    IBERIAN_TYPE = auto()  # a leading type when the number comes last: there Av. is not short for Avenue
    ENDING = auto()
    GLUED = auto()
    UNIT_WORD = auto()
    UNIT_ID = auto()
    FLOOR_ID = auto()
    BOX_WORD = auto()
    BOX_ID = auto()
    ROUND_ID = auto()  # the 2 of RR 2 Box 114
    DISTRICT = auto()
    CITY = auto()
    REGION = auto()
    POSTCODE = auto()
    COUNTRY = auto()


STREET = (
    Role.DIRECTION, Role.NAME, Role.PARTICLE, Role.ROUTE, Role.TYPE, Role.LEADING_TYPE, Role.IBERIAN_TYPE,
    Role.ENDING, Role.GLUED,
)  # fmt: skip
PARTS = {
    "recipient": (Role.RECIPIENT,),
    "building": (Role.BUILDING,),
    "number": (Role.NUMBER_SIGN, Role.NUMBER),
    "street": STREET,
    "unit": (Role.UNIT_WORD, Role.UNIT_ID, Role.FLOOR_ID),
    "po_box": (Role.BOX_WORD, Role.BOX_ID, Role.ROUND_ID),
    "city": (Role.DISTRICT, Role.CITY),
    "state": (Role.REGION,),
    "postcode": (Role.POSTCODE,),
    "country": (Role.COUNTRY,),
}


class Line:
    def __init__(self, traits: Sequence[int], continental: bool) -> None:
        self.traits = traits
        self.roles = [Role.FREE] * len(traits)
        self.end = len(traits)  # the words from here on are the town, region, postcode and country
        self.continental = continental  # the postcode comes before the town, and the street may before its number

    def has(self, at: int, traits: int) -> bool:
        """Whether the word has any of these traits. There is no word outside the line."""
        return 0 <= at < len(self.traits) and self.traits[at] & traits != 0

    def any(self, start: int, stop: int, traits: int) -> bool:
        return reduce(or_, self.traits[max(start, 0) : max(stop, 0)], 0) & traits != 0

    def free(self, at: int) -> bool:
        return 0 <= at < self.end and not self.roles[at]

    def follows(self, at: int) -> bool:
        """Whether the word is free, and in one phrase with the word before it."""
        return self.free(at) and not self.has(at - 1, t.BREAK)

    def opens(self, at: int) -> bool:
        """Whether the word is the first of its phrase."""
        return not self.free(at - 1) or self.has(at - 1, t.BREAK)

    def is_id(self, at: int) -> bool:
        """Such as 4, 12B, C or #7."""
        return self.has(at, t.HAS_DIGIT | t.LETTER | t.HASH) and not self.has(at, t.ORDINAL)

    def phrase_end(self, start: int) -> int:
        stop = start + 1
        while self.follows(stop):
            stop += 1
        return stop

    def phrase_start(self, at: int) -> int:
        while not self.opens(at):
            at -= 1
        return at

    def phrases(self, start: int = 0) -> list[tuple[int, int]]:
        """The runs of free words between commas and other parts."""
        found = []
        while start < self.end:
            stop = start + 1
            if self.free(start):
                stop = self.phrase_end(start)
                found.append((start, stop))
            start = stop
        return found

    def town_size(self, stop: int) -> int:
        """How many of the words before `stop` are a listed town's name."""
        return t.words_in(self.traits[stop - 1], t.CITY_WORDS) or self.has(stop - 1, t.TOWN)

    def give(self, start: int, stop: int, role: Role) -> None:
        self.roles[start:stop] = [role] * (stop - start)

    def cut(self, start: int, role: Role) -> None:
        """Takes the last words off the line."""
        self.give(start, self.end, role)
        self.end = start

    @property
    def has_locality(self) -> bool:
        return self.end < len(self.traits)

    @property
    def needs_city(self) -> bool:
        return Role.CITY not in self.roles
