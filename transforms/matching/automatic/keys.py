"""Chooses the keys on which rows meet, so that each row meets only a few others however large the table is."""

from collections.abc import Mapping, Sequence
from itertools import combinations

import polars as pl

from transforms.matching.automatic import kinds
from transforms.matching.automatic.cleaning import Slot, slots_of
from transforms.matching.automatic.fields import Field
from transforms.matching.automatic.frequencies import BANDS, Census, band_of
from transforms.matching.candidates import Limits, together

LOOSE = "loose key"
_MOST_LOOSE_PAIRS = 2_500_000
_MOST_COMBINED = 5  # fields that are tried two by two
_VAGUE = (kinds.SUFFIX, kinds.GENDER, kinds.REGION, kinds.MIDDLE)


def limits_for(rows: int) -> Limits:
    block = int(min(300, max(12, 3e6 / max(rows, 1))))
    return Limits(block, window=max(2, block // 10))


def keys_for(fields: Sequence[Field], censuses: Mapping[str, Census], limits: Limits) -> dict[str, pl.Expr]:
    """A field whose values are mostly rare is a key by itself. The others are keys two by two."""
    major = [field for field in fields if field.kind.personal or not (field.kind.minor or field.kind in _VAGUE)]
    keys: dict[str, pl.Expr] = {}
    broad = []
    for field in major or fields:
        narrow = censuses[field.name].share_within(limits.block)
        if field.kind == kinds.STREET:  # 12 Main Street is in every town
            keys |= _alone(field, int(band_of(limits.block)))
        elif narrow >= 0.6 or field.kind.names_it or field.kind.personal or len(major) < 2:
            keys |= _alone(field)
        if narrow < 0.85 and field.kind != kinds.STREET and not field.kind.personal and not field.kind.names_it:
            broad.append(field)
    if any(field.kind == kinds.POSTCODE for field in broad):
        broad = [field for field in broad if field.kind != kinds.CITY]
    for first, second in combinations(broad[:_MOST_COMBINED], 2):
        keys[f"{first.name} and {second.name}"] = together(_code(Slot(first.name)), _code(Slot(second.name)))
    names = [field.name for field in major if field.kind in (kinds.GIVEN, kinds.FAMILY)]
    if len(names) == 2:  # whichever way round they were typed
        keys[" and ".join(names)] = _code(Slot(names[0])).cast(pl.Int64) + _code(Slot(names[1]))
    return keys


def loose_keys(fields: Sequence[Field], sample: pl.DataFrame, rows: int) -> dict[str, pl.Expr]:
    """Keys on pieces of values, for rows with a slip in every field: as many as a table of this size can afford."""
    if rows > _MOST_LOOSE_PAIRS / 5:
        return {}
    pieces = {(field.name, number): piece for field in fields for number, piece in enumerate(_pieces(field))}

    def cost(key: pl.Expr) -> float:
        sizes = sample.select(key.drop_nulls().alias("key").unique_counts()).to_series().cast(pl.Float64)
        return float((sizes * (sizes - 1)).sum()) / 2 * (rows / max(sample.height, 1)) ** 2

    alone = {name: piece for name, piece in pieces.items() if cost(piece) <= _MOST_LOOSE_PAIRS / 20}
    options = list(alone.values()) + [
        together(pieces[first], pieces[second])
        for first, second in combinations([name for name in pieces if name not in alone], 2)
        if first[0] != second[0]
    ]
    keys, spent = {}, 0.0
    for price, place in sorted((cost(key), place) for place, key in enumerate(options)):
        if (spent := spent + price + 2 * rows) <= _MOST_LOOSE_PAIRS:
            keys[f"{LOOSE} {place}"] = options[place]
    return keys


def _pieces(field: Field) -> list[pl.Expr]:
    text, code = pl.col(Slot(field.name).text), _code(Slot(field.name))
    return {
        "given": [text.str.head(2)],
        "family": [text.str.head(3), text.str.tail(3)],
        "birth": [code // 10_000, code % 10_000],
        "postcode": [text.str.head(-2)],
        "city": [text.str.head(5)],
        "street": [text.str.head(5)],
        "email": [text.str.head(6)],
    }.get(field.kind.name, [])


def order_within_blocks(fields: Sequence[Field]) -> list[str]:
    """The most telling fields first."""
    first = (kinds.FIRM, kinds.SITE, kinds.TITLE, kinds.BIRTH, kinds.FAMILY, kinds.GIVEN, kinds.POSTCODE, kinds.STREET)
    return [Slot(field.name).code for kind in first for field in fields if field.kind == kind]


def _alone(field: Field, most_band: int = BANDS) -> dict[str, pl.Expr]:
    codes = [pl.when(pl.col(slot.band) <= most_band).then(_code(slot)) for slot in slots_of(field)]
    if len(codes) == 1:
        return {field.name: codes[0]}
    return {
        field.name: pl.min_horizontal(codes),
        f"other {field.name}": pl.max_horizontal(codes),
        f"first {field.name}": codes[0],
    }


def _code(slot: Slot) -> pl.Expr:
    return pl.when(pl.col(slot.code) != 0).then(slot.code)
