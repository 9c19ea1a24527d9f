"""Chooses the keys on which rows meet, so that each row meets only a few others however large the table is."""

from collections.abc import Mapping, Sequence
from itertools import combinations

import polars as pl

from transforms.matching.automatic import kinds
from transforms.matching.automatic.cleaning import Slot, slots_of
from transforms.matching.automatic.fields import Field
from transforms.matching.automatic.frequencies import Census
from transforms.matching.candidates import Limits, together

_MOST_COMBINED = 5  # fields that are tried two by two
_VAGUE = (kinds.SUFFIX, kinds.GENDER, kinds.REGION, kinds.MIDDLE)


def limits_for(rows: int) -> Limits:
    block = int(min(300, max(12, 3e6 / max(rows, 1))))
    return Limits(block, window=max(3, block // 10))


def keys_for(fields: Sequence[Field], censuses: Mapping[str, Census], limits: Limits) -> dict[str, pl.Expr]:
    """A field whose values are mostly rare is a key by itself. The others are keys two by two."""
    major = [field for field in fields if not field.kind.minor and field.kind not in _VAGUE] or list(fields)
    keys, broad = {}, []
    for field in major:
        narrow = censuses[field.name].share_within(limits.block)
        if narrow >= 0.6 or field.kind == kinds.NAME or len(major) == 1:
            keys |= _alone(field)
        if narrow < 0.85 and field.kind not in (kinds.NAME, kinds.STREET) and not field.kind.personal:
            broad.append(field)
    if any(field.kind == kinds.POSTCODE for field in broad):
        broad = [field for field in broad if field.kind != kinds.CITY]
    for first, second in combinations(broad[:_MOST_COMBINED], 2):
        keys[f"{first.name} and {second.name}"] = together(_code(Slot(first.name)), _code(Slot(second.name)))
    names = [field.name for field in major if field.kind in (kinds.GIVEN, kinds.FAMILY)]
    if len(names) == 2:  # whichever way round they were typed
        keys[" and ".join(names)] = _code(Slot(names[0])).cast(pl.Int64) + _code(Slot(names[1]))
    return keys


def order_within_blocks(fields: Sequence[Field]) -> list[str]:
    """The most telling fields first."""
    first = (kinds.NAME, kinds.BIRTH, kinds.FAMILY, kinds.GIVEN, kinds.POSTCODE, kinds.STREET)
    return [Slot(field.name).code for kind in first for field in fields if field.kind == kind]


def _alone(field: Field) -> dict[str, pl.Expr]:
    codes = [_code(slot) for slot in slots_of(field)]
    if len(codes) == 1:
        return {field.name: codes[0]}
    return {
        field.name: pl.min_horizontal(codes),
        f"other {field.name}": pl.max_horizontal(codes),
        f"first {field.name}": codes[0],
    }


def _code(slot: Slot) -> pl.Expr:
    return pl.when(pl.col(slot.code) != 0).then(slot.code)
