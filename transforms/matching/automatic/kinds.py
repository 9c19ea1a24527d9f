"""What is known before any row is seen: how each kind of field can agree, and how often it does in a match."""

from dataclasses import dataclass
from functools import cached_property

MISSING, DIFFERENT, EQUAL = "missing", "different", "equal"


@dataclass(frozen=True)
class Agreement:
    """`in_match` is its share among matches. Its share among strangers is `by_chance`, or, where the agreement
    is about one value, that value's frequency times `spread`."""

    name: str
    in_match: float
    by_chance: float = 0
    spread: float = 0


@dataclass(frozen=True)
class Kind:
    """`agreements` are in the order in which one overrides another when whole clusters are compared."""

    name: str
    agreements: tuple[Agreement, ...]
    frequency: float  # of a usual value in the world at large
    repeats: float = 3  # a value in up to about this many more rows is likelier one entity's than several's
    firmness: float = 100  # how many observed matches it takes to weigh as much as these figures
    least_against: float = 0  # bits that a difference costs, whatever is learned
    lasting: bool = False  # it does not change in an entity's life, so clusters that differ in it are far apart
    personal: bool = False  # a value that many rows share is a stand-in, and says nothing when it differs
    minor: bool = False  # it counts only once the other fields have shown that it helps

    @cached_property
    def levels(self) -> dict[str, int]:
        return {name: level for level, name in enumerate((MISSING, *(each.name for each in self.agreements)))}

    @property
    def optional(self) -> bool:
        """Whether a row without it can still be complete."""
        return self.minor or self.name in ("middle", "suffix")

    @property
    def names_it(self) -> bool:
        return self.name == "name"

    @property
    def worded(self) -> bool:
        return self.name in ("name", "text")

    def __getitem__(self, agreement: str) -> int:
        return self.levels[agreement]


def _different(in_match: float) -> Agreement:
    return Agreement(DIFFERENT, in_match, by_chance=1)


def _equal(in_match: float) -> Agreement:
    return Agreement(EQUAL, in_match, spread=1)


def _typed(different: float, close: float, slip: float, spread: float) -> tuple[Agreement, ...]:
    return (
        _different(different),
        Agreement("close", close, spread=8 * spread),
        Agreement("one slip", slip, spread=spread),
        _equal(1 - different - close - slip),
    )


GIVEN = Kind(
    "given",
    (
        Agreement("initial", 0.04, by_chance=0.005),
        _different(0.003),
        Agreement("a like name", 0.002, by_chance=0.015),
        Agreement("close", 0.01, spread=1),
        Agreement("middle name", 0.005, spread=0.3),
        Agreement("nickname", 0.08, spread=0.4),
        Agreement("one slip", 0.06, spread=0.2),
        _equal(0.8),
    ),
    frequency=0.004,
    firmness=200,
    lasting=True,
)
MIDDLE = Kind(
    "middle", (Agreement("initial", 0.35, by_chance=0.04), *_typed(0.03, 0.01, 0.03, 0.2)), 0.02, lasting=True
)
FAMILY = Kind(
    "family",
    (
        _different(0.025),
        Agreement("close", 0.015, spread=3),
        Agreement("part of it", 0.02, spread=0.3),
        Agreement("one slip", 0.07, spread=0.4),
        _equal(0.87),
    ),
    frequency=0.001,
    lasting=True,
)
# Its figures are odds against the parent or child of that name, and no data moves them.
SUFFIX = Kind(
    "suffix",
    (Agreement("only one has it", 0.03, by_chance=0.4), Agreement(EQUAL, 0.97, by_chance=0.3), _different(1e-9)),
    frequency=0.5,
    firmness=1e15,
)
GENDER = Kind("gender", (Agreement(DIFFERENT, 0.01, by_chance=0.5), _equal(0.99)), frequency=0.5, lasting=True)
_DATED = (
    Agreement("equal as far as known", 0.01, by_chance=0.0005),
    _different(0.01),
    Agreement("within about a year", 0.005, by_chance=0.03),
    Agreement("two slips", 0.005, by_chance=0.02),
    Agreement("year differs", 0.005, by_chance=0.002),
    Agreement("day or month differs", 0.01, by_chance=0.001),
    Agreement("one slip", 0.04, spread=25),
    Agreement("day and month swapped", 0.02, spread=0.4),
    _equal(0.9),
)
BIRTH = Kind("birth", _DATED, frequency=5e-5, repeats=10, lasting=True)
EMAIL = Kind("email", _typed(0.25, 0.01, 0.03, 1), frequency=1e-7, repeats=100, personal=True)
PHONE = Kind("phone", _typed(0.25, 0.005, 0.03, 1), frequency=1e-7, repeats=30, personal=True)
IDENTIFIER = Kind(
    "identifier", _typed(0.2, 0.005, 0.02, 10), frequency=1e-6, repeats=30, firmness=10, personal=True, minor=True
)
URL = Kind("url", (_different(0.15), _equal(0.85)), frequency=1e-6, repeats=30, personal=True)
STREET = Kind(
    "street",
    (
        _different(0.06),
        Agreement("other number", 0.015, by_chance=0.003),
        Agreement("other unit", 0.005, spread=0.2),
        Agreement("same street", 0.02, by_chance=0.0003),
        Agreement("close", 0.1, spread=0.5),
        _equal(0.8),
    ),
    frequency=2e-5,
    repeats=30,
    least_against=2.5,
)
POSTCODE = Kind("postcode", _typed(0.14, 0.01, 0.03, 10), frequency=0.002, repeats=10)
CITY = Kind("city", _typed(0.15, 0.02, 0.05, 0.1), frequency=0.02)
REGION = Kind("region", (_different(0.08), _equal(0.92)), frequency=0.1)

# The likeness of two texts, from 0 to 1, at which each of their agreements begins.
LIKENESS = (0.15, 0.25, 0.35, 0.45, 0.55, 0.65, 0.75, 0.85, 0.95)


def _worded(different: float) -> tuple[Agreement, ...]:
    shares = (0.005, 0.01, 0.02, 0.03, 0.045, 0.06, 0.08, 0.1, 0.05)
    alike = (
        Agreement(f"{start + 0.05 if start < 0.9 else start:.0%} alike", share * (1 - different), 0.01 / 2.5**place)
        for place, (start, share) in enumerate(zip(LIKENESS, shares, strict=True))
    )
    return _different(different), *alike, _equal(0.6 * (1 - different))


# What names the thing that a row describes, unless that is a person.
TITLE = Kind("name", _worded(0.003), frequency=1e-5, repeats=30)
# A firm's name is its own however many rows bear it.
FIRM = Kind("name", (*_worded(0.003)[:-1], Agreement(EQUAL, 0.6, by_chance=1e-5)), frequency=1e-5)
# Unless rows have addresses: then a name that very many bear is a chain's, and says little about the site.
SITE = Kind("name", _worded(0.003), frequency=1e-5, repeats=10)
TEXT = Kind("text", _worded(0.3), frequency=0.01, firmness=10, minor=True)
CATEGORY = Kind("category", (_different(0.4), _equal(0.6)), frequency=0.2, firmness=10, minor=True)
NUMBER = Kind(
    "number",
    (
        Agreement("of another size", 0.03, by_chance=0.05),
        _different(0.12),
        Agreement("within 30%", 0.15, by_chance=0.2),
        Agreement("within 10%", 0.1, by_chance=0.1),
        Agreement("within 2%", 0.1, by_chance=0.03),
        _equal(0.5),
    ),
    frequency=0.03,
    firmness=10,
    minor=True,
)
