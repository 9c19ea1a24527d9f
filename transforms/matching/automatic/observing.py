"""How two rows agree in each field.

An *observation* is one small number: the level of agreement, and how rare the value is that they agree on.
Of two observations, the higher says more.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import product
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from transforms.matching import compare
from transforms.matching.automatic import kinds
from transforms.matching.automatic.cleaning import Slot, slots_of
from transforms.matching.automatic.fields import Field
from transforms.matching.automatic.frequencies import BANDS, band_of
from transforms.matching.automatic.kinds import DIFFERENT, EQUAL, LIKENESS, Kind
from transforms.matching.automatic.texts import Vocabulary
from transforms.matching.candidates import Places
from transforms.matching.compare import Flags, Levels
from transforms.matching.links import CONTENT

Observations = NDArray[np.uint16]  # a row for each field, and a column for each pair

_STAND_IN = band_of(50)  # an e-mail address, say, in this many rows is nobody's own
_ACRONYM = 0.68  # as alike as names that match only with other evidence
_HOSTED = 0.55  # this much of a value must be found in another field
_ESTABLISHED = band_of(4)


def level_of(observations: Observations) -> NDArray[np.uint16]:
    return observations // BANDS


class _Columns(dict[str, NDArray[Any]]):
    """A frame's numbers as arrays, each fetched once."""

    def __init__(self, frame: pl.DataFrame) -> None:
        self.frame = frame

    def __missing__(self, name: str) -> NDArray[Any]:
        return self.setdefault(name, self.frame[name].to_numpy())


@dataclass(frozen=True)
class _Pairs:
    """Pairs of rows, seen through one slot on each side."""

    rows: _Columns
    left: Places
    right: Places
    ours: Slot
    theirs: Slot

    def __getitem__(self, some: Places) -> "_Pairs":
        return _Pairs(self.rows, self.left[some], self.right[some], self.ours, self.theirs)

    def __len__(self) -> int:
        return len(self.left)

    def numbers(self, what: str) -> tuple[NDArray[Any], NDArray[Any]]:
        ours, theirs = (self.rows[slot.column(what)] for slot in (self.ours, self.theirs))
        return ours.take(self.left), theirs.take(self.right)

    @cached_property
    def codes(self) -> tuple[NDArray[Any], NDArray[Any]]:
        return self.numbers("code")

    @property
    def equal(self) -> Flags:
        ours, theirs = self.codes
        return np.asarray((ours == theirs) & (ours != 0))

    @cached_property
    def texts(self) -> tuple[pl.Series, pl.Series]:
        ours, theirs = self.rows.frame[self.ours.text], self.rows.frame[self.theirs.text]
        return ours[self.left], theirs[self.right]

    @cached_property
    def signatures(self) -> tuple[NDArray[Any], NDArray[Any]]:
        return self.numbers("signature")

    def near(self, most_bits: int) -> Places:
        """Those whose signatures leave it possible that they are alike. A slip changes at most six bits."""
        ours, theirs = self.signatures
        shared, odd = np.bitwise_count(ours & theirs), np.bitwise_count(ours ^ theirs)
        return np.flatnonzero((odd <= most_bits) & (4 * shared >= odd))


class Codes:
    """A set that is asked about many codes at once, most of which it lacks."""

    def __init__(self, codes: pl.Series) -> None:
        self.codes = np.unique(codes.to_numpy())
        self.likely = np.zeros(1 << 20, bool)
        self.likely[self.codes >> 12] = True

    def holds(self, codes: NDArray[np.uint32]) -> Flags:
        held = self.likely.take(codes >> 12)
        some = codes[held]
        held[held] = self.codes.take(np.searchsorted(self.codes, some), mode="clip") == some
        return held


@dataclass(frozen=True)
class Observer:
    """It can be sent to other processes."""

    fields: Sequence[Field]
    vocabularies: Mapping[str, Vocabulary]
    nicknames: Codes  # for two given names that can be one person's, their codes combined by exclusive or
    known_names: Codes  # the codes of the given names that are in use

    def __call__(self, frame: pl.DataFrame, left: Places, right: Places, worded: bool | None = None) -> Observations:
        """Each field by itself. `without_echoes` makes them fit to be added up.

        With `worded`, only the free texts, which are slow, or only the others.
        """
        rows, seen = _Columns(frame), np.zeros((len(self.fields), len(left)), np.uint16)
        # Some comparisons have a direction, and which row comes first is an accident of the input and the engine.
        turned = rows[CONTENT].take(left) > rows[CONTENT].take(right)
        left, right = np.where(turned, right, left), np.where(turned, left, right)
        for place, field in enumerate(self.fields):
            slots = slots_of(field) if worded in (None, field.kind.worded) else []
            for ours, theirs in product(slots, repeat=2):
                np.maximum(seen[place], self._observe(field, _Pairs(rows, left, right, ours, theirs)), out=seen[place])
        if not worded:
            self._look_across_names(rows, left, right, seen)
        return seen

    def without_echoes(self, seen: Observations) -> Observations:
        """The parts of an address agree together and differ together, so each counts only where it adds something."""
        seen = seen.copy()
        places = [place for kind in (kinds.POSTCODE, kinds.CITY, kinds.REGION) for place in self._places(kind)]
        known, agreeing = np.zeros((2, seen.shape[1]), bool)
        for place in places:
            kind, level = self.fields[place].kind, level_of(seen[place])
            seen[place] *= ~agreeing & ~(known & ((level <= kind[DIFFERENT]) | (kind == kinds.REGION)))
            known |= level > 0
            agreeing |= level >= kind.levels.get("one slip", kind[EQUAL])
        for place in self._places(kinds.STREET):
            seen[place] *= ~(known & ~agreeing & (level_of(seen[place]) == kinds.STREET[DIFFERENT]))
        return seen

    def _places(self, kind: Kind) -> list[int]:
        return [place for place, field in enumerate(self.fields) if field.kind == kind]

    def _observe(self, field: Field, pairs: _Pairs) -> NDArray[np.uint16]:
        kind, (ours, theirs) = field.kind, pairs.codes
        levels = pairs.equal * np.uint8(kind[EQUAL])
        unequal = np.flatnonzero((ours != theirs) & (ours != 0) & (theirs != 0))
        levels[unequal] = self._unequal(field, pairs[unequal]) if len(unequal) and not kind.worded else 0
        band = np.maximum(*pairs.numbers("band"))
        if kind == kinds.SUFFIX:
            levels[(ours == 0) != (theirs == 0)] = kind["only one has it"]
        if kind == kinds.STREET:
            ours, theirs = pairs.numbers("unit")
            levels[(levels >= kind["close"]) & (ours != theirs) & (ours != 0) & (theirs != 0)] = kind["other unit"]
        if kind.personal:
            levels[(band >= _STAND_IN) & (levels != kind[EQUAL])] = 0
        # Where the value's rarity does not count, the place of the band holds how often clusters showed this level.
        rare = np.array([False, *(each.spread > 0 for each in kind.agreements)])
        seen = levels * np.uint16(BANDS) + (BANDS - 1 - band) * rare[levels]
        if kind.worded:
            seen[unequal] = self._texts(field, pairs[unequal])
        if field.host:
            lopsided = np.flatnonzero((ours == 0) != (theirs == 0))
            seen[lopsided] = self._hosted(field, field.host, pairs[lopsided])
        return np.asarray(seen, np.uint16)

    def _unequal(self, field: Field, pairs: _Pairs) -> Levels:
        kind = field.kind
        if kind == kinds.GIVEN:
            return self._given_names(pairs)
        return _COMPARISONS.get(kind.name, _all_different)(kind, pairs)

    def _texts(self, field: Field, pairs: _Pairs) -> NDArray[np.float64]:
        """In place of the band, where the likeness lies within its level."""
        texts, echoes = pairs.rows.frame[pairs.ours.text], pairs.rows.frame.get_column(pairs.ours.echo, default=None)
        again: Places | slice = slice(None)
        if echoes is None:  # the same two texts meet in many pairs of rows
            ours, theirs = pairs.codes
            _, once, again = np.unique(ours.astype(np.uint64) << 32 | theirs, return_index=True, return_inverse=True)
            pairs = pairs[once]
        likeness = self.vocabularies[field.name].likeness(texts, echoes, pairs.left, pairs.right)
        if field.kind in (kinds.FIRM, kinds.SITE):
            short = np.flatnonzero(np.minimum(*(side.str.len_bytes().to_numpy() for side in pairs.texts)) <= 6)
            likeness[short[compare.is_acronym(*pairs[short].texts)]] = _ACRONYM
        return _graded(field.kind, likeness)[again]

    def _hosted(self, field: Field, host: str, pairs: _Pairs) -> NDArray[np.float64]:
        """A row that lacks the brand may have it in its title. If not, nothing is known."""
        having, lacking = np.where(pairs.codes[0] != 0, (pairs.left, pairs.right), (pairs.right, pairs.left))
        parts, wholes = pairs.rows.frame[pairs.ours.text], pairs.rows.frame[Slot(host).text]
        share = self.vocabularies[field.name].share_within(parts, wholes, having, lacking)
        return np.where(share > _HOSTED, _graded(field.kind, share * 0.85), 0)

    def _given_names(self, pairs: _Pairs) -> Levels:
        kind = kinds.GIVEN
        levels = _names(kind, pairs)
        # Two names that are both in use are two names, however close: Mark and Mary, or Daniel and Daniela.
        alike = np.flatnonzero(levels >= kind["close"])
        ours, theirs = (band.astype(int) for band in pairs[alike].numbers("band"))
        frequent = (np.minimum(ours, theirs) >= _ESTABLISHED) & (abs(ours - theirs) <= 9)
        ours, theirs = (self.known_names.holds(side[alike]) for side in pairs.codes)
        levels[alike[(ours & theirs) | (frequent & (levels[alike] != kind["nickname"]))]] = kind["a like name"]
        ours, theirs = pairs.codes
        levels[self.nicknames.holds(ours ^ theirs)] = kind["nickname"]
        return levels

    def _look_across_names(self, rows: _Columns, left: Places, right: Places, seen: Observations) -> None:
        """A given name may have been typed as the family name, or be the other row's middle name."""
        for given in self._places(kinds.GIVEN):
            first = Slot(self.fields[given].name)
            unsettled = np.flatnonzero(level_of(seen[given]) <= kinds.GIVEN["a like name"])
            left, right = left[unsettled], right[unsettled]
            for middle in self._places(kinds.MIDDLE):
                other = Slot(self.fields[middle].name)
                found = np.flatnonzero(_crossed(_Pairs(rows, left, right, first, other)))
                band = np.maximum(*_Pairs(rows, left[found], right[found], first, first).numbers("band"))
                seen[given, unsettled[found]] = kinds.GIVEN["middle name"] * BANDS + (BANDS - 1 - band.astype(int))
                seen[middle, unsettled[found]] = 0
            for family in self._places(kinds.FAMILY):
                last = Slot(self.fields[family].name)
                pairs = _Pairs(rows, left, right, first, last)
                found = np.flatnonzero(_crossed(pairs) & (level_of(seen[family, unsettled]) <= kinds.FAMILY[DIFFERENT]))
                # What they share is taken for the family name, which says less: a whole household has it.
                ours, theirs = pairs[found].codes
                right_way = np.where(ours == theirs, right[found], left[found])
                wrong_way = np.where(ours == theirs, left[found], right[found])
                for place, slots in ((given, (first, last)), (family, (last, first))):
                    crosswise = self._observe(self.fields[place], _Pairs(rows, right_way, wrong_way, *slots))
                    seen[place, unsettled[found]] = crosswise


def _graded(kind: Kind, likeness: compare.Scores) -> NDArray[np.float64]:
    return np.interp(likeness, (0, *LIKENESS, 1.001), np.arange(1, kind[EQUAL] + 1) * BANDS)


def _crossed(pairs: _Pairs) -> Flags:
    """Either row has in one slot what the other row has in the other."""
    return pairs.equal | _Pairs(pairs.rows, pairs.right, pairs.left, pairs.ours, pairs.theirs).equal


def _all_different(kind: Kind, pairs: _Pairs) -> Levels:
    return np.full(len(pairs), kind[DIFFERENT], np.uint8)


def _slips(kind: Kind, pairs: _Pairs) -> Levels:
    """By the number of edits. How many are few grows with the length."""
    from rapidfuzz import process
    from rapidfuzz.distance import OSA

    ours, theirs = pairs.texts
    distance = process.cpdist(ours.to_list(), theirs.to_list(), scorer=OSA.distance, score_cutoff=3)
    length = np.maximum(ours.str.len_chars().to_numpy(), theirs.str.len_chars().to_numpy())
    digits = kind in (kinds.PHONE, kinds.IDENTIFIER, kinds.POSTCODE)
    few = np.minimum(2, length // 3) if digits else np.minimum(3, (length + 2) // 3)
    few = np.minimum(few, length // 9) if kind == kinds.EMAIL else few
    slip = kind.levels.get("one slip", kind["close"])
    return np.select(
        [(distance <= 1) & (length > 2), (distance <= few) & (length > 3)], [slip, kind["close"]], kind[DIFFERENT]
    ).astype(np.uint8)


def _spellings(kind: Kind, pairs: _Pairs) -> Levels:
    levels = _all_different(kind, pairs)
    near = pairs.near(8 if kind in (kinds.PHONE, kinds.POSTCODE) else 12)
    if len(near):
        levels[near] = _slips(kind, pairs[near])
    return levels


def _parts(pairs: _Pairs) -> Places:
    """Those of which one may be a part of the other: all its signature's bits are the other's, but for one end."""
    ours, theirs = pairs.signatures
    fewer = np.minimum(np.bitwise_count(ours & ~theirs), np.bitwise_count(theirs & ~ours))
    return np.flatnonzero((fewer <= 1) & (ours & theirs != 0))


def _within(ours: pl.Series, theirs: pl.Series) -> Flags:
    return compare.contains(ours, theirs) | compare.contains(theirs, ours)


def _names(kind: Kind, pairs: _Pairs) -> Levels:
    levels, parts = _spellings(kind, pairs), _parts(pairs)
    ours, theirs = pairs[parts].texts
    starts = parts[compare.is_start(ours, theirs)]
    levels[starts] = np.maximum(levels[starts], kind.levels.get("nickname", kind["close"]))
    levels[parts[compare.is_initial(ours, theirs)]] = kind["initial"]
    return levels


def _family_names(kind: Kind, pairs: _Pairs) -> Levels:
    levels, parts = _spellings(kind, pairs), _parts(pairs)
    within = parts[_within(*(" " + side + " " for side in pairs[parts].texts))]
    levels[within] = np.maximum(levels[within], kind["part of it"])
    return levels


def _streets(kind: Kind, pairs: _Pairs) -> Levels:
    levels = _spellings(kind, pairs)
    parts = _parts(pairs)
    levels[parts[_within(*pairs[parts].texts)]] = kind["close"]
    alike = np.flatnonzero(levels == kind["close"])
    ours, theirs = pairs[alike].numbers("house")
    levels[alike[ours != theirs]] = kind["other number"]
    levels[alike[(ours == 0) != (theirs == 0)]] = kind["same street"]
    return levels


def _dates(kind: Kind, pairs: _Pairs) -> Levels:
    """A part that is not known is 0."""
    ours, theirs = (np.stack([code // 10_000, code // 100 % 100, code % 100]).astype(np.int16) for code in pairs.codes)
    known = (ours != 0) & (theirs != 0)
    same, differing = (ours == theirs) & known, (ours != theirs) & known
    slips = _digit_slips()[ours % 100, theirs % 100]
    slips[0] += 2 * (ours[0] // 100 != theirs[0] // 100).view(np.uint8) * (abs(ours[0] - theirs[0]) != 1)
    agreeing, slips = same.sum(axis=0, dtype=np.uint8), (slips * differing).sum(axis=0, dtype=np.uint8)
    months = abs((ours[0] - theirs[0]).astype(np.int32) * 12 + ours[1] - theirs[1])
    tests = {
        "equal as far as known": (slips == 0) & (agreeing > 0),
        kinds.MISSING: ~known.all(axis=0) & ((agreeing > 0) | (slips < 2)),
        "day and month swapped": same[0] & (ours[1] == theirs[2]) & (ours[2] == theirs[1]),
        "one slip": slips == 1,
        "day or month differs": (agreeing == 2) & same[0],
        "year differs": agreeing == 2,
        "two slips": slips == 2,
        "within about a year": (months <= 13) & known[0],
    }
    return np.select(list(tests.values()), [kind[name] for name in tests], kind[DIFFERENT]).astype(np.uint8)


@cache
def _digit_slips() -> Levels:
    """Between any two numbers below 100: one for a digit that is wrong, for two that are turned, or for one off."""
    a, b = np.indices((100, 100))
    near = (a // 10 == b // 10) | (a % 10 == b % 10) | (a == b % 10 * 10 + b // 10) | np.isin(abs(a - b), (1, 99))
    return np.asarray((a != b) * (2 - near), np.uint8)


def _sizes(kind: Kind, pairs: _Pairs) -> Levels:
    ours, theirs = pairs.numbers("size")
    gap = abs(ours - theirs) / np.maximum(abs(ours), abs(theirs)).clip(1e-30)
    return np.asarray(kind["within 2%"] - np.searchsorted([0.02, 0.1, 0.3, 0.95], gap), np.uint8)


_COMPARISONS: dict[str, Callable[[Kind, _Pairs], Levels]] = {
    "middle": _names,
    "family": _family_names,
    "birth": _dates,
    "street": _streets,
    "number": _sizes,
    **dict.fromkeys(("email", "phone", "identifier", "postcode", "city"), _spellings),
}
