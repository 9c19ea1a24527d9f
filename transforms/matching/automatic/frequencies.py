"""How many rows have each value. Counts are kept by hash in a table of bounded size, so no shuffle is needed."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
import polars as pl
from numpy.typing import NDArray

from transforms.matching.automatic.cleaning import slots_of
from transforms.matching.automatic.fields import Field
from transforms.matching.candidates import in_parallel
from transforms.table import Table

BANDS = 64
# A band is half a doubling wide. This is the count of rows that each stands for.
COUNTS = 2 ** (np.arange(BANDS) / 2)
_MOST_BITS = 23


@dataclass(frozen=True)
class Census:
    """Of one field."""

    rows: NDArray[np.float64]  # in each band
    pairs: float  # of rows with equal values

    @property
    def filled(self) -> float:
        return float(self.rows.sum())

    def share_within(self, count: float) -> float:
        """Of the rows with a value, those whose value is in at most `count` rows."""
        return float(self.rows[count >= COUNTS].sum() / max(self.filled, 1))


def band_of(count: float | NDArray[np.int64]) -> NDArray[np.uint8]:
    return np.asarray(np.rint(2 * np.log2(np.maximum(count, 1))), np.uint8)


def counted(features: Table, fields: Sequence[Field], counts_if: pl.Expr) -> tuple[Table, dict[str, Census]]:
    """The features with each slot's band. Only rows for which `counts_if` holds are counted."""
    rows = features.count()
    size = 1 << min(_MOST_BITS, (rows * 64 + 1000).bit_length(), max(21, (rows * 2).bit_length()))

    def count(field: Field) -> tuple[NDArray[np.uint8], Census]:
        codes = features.select(*(pl.col(slot.code) * counts_if for slot in slots_of(field)))
        counts = np.zeros(size, np.int64)
        for places, more in codes.each_batch(partial(_counts, size=size)):
            counts[places] += more
        used = np.flatnonzero(counts)
        times = counts[used]
        bands = np.zeros(size, np.uint8)
        bands[used] = band_of(times)
        # Values that merely share a place in the table are not pairs.
        pairs = float((times * (times - 1.0)).sum() - float(times.sum()) ** 2 / size) / 2
        return bands, Census(np.bincount(bands[used], times, BANDS).astype(np.float64), max(pairs, 0))

    found = dict(zip((field.name for field in fields), in_parallel(count, fields), strict=True))
    tables = {(slot.code, slot.band): found[field.name][0] for field in fields for slot in slots_of(field)}
    return features.map(partial(_banded, tables=tables)), {name: census for name, (_, census) in found.items()}


def _places(codes: NDArray[np.uint32], size: int) -> NDArray[np.uint32]:
    return codes * np.uint32(0x9E3779B1) >> np.uint32(33 - size.bit_length())


def _counts(batch: pl.DataFrame, size: int) -> tuple[NDArray[np.uint32], NDArray[np.uint32]]:
    codes = np.concatenate([column.to_numpy() for column in batch])
    places, times = np.unique(_places(codes[codes != 0], size), return_counts=True)
    return places, times.astype(np.uint32)


def _banded(batch: pl.DataFrame, tables: Mapping[tuple[str, str], NDArray[np.uint8]]) -> pl.DataFrame:
    return batch.with_columns(
        pl.Series(band, table[_places(batch[code].to_numpy(), len(table))]) for (code, band), table in tables.items()
    )
