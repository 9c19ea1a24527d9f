"""Keys and functional dependencies. A sample names the candidates, and the whole table decides."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations

import numpy as np
import polars as pl
from numpy.typing import NDArray

from transforms.checking.rows import COUNT, as_text, counted, outvoted
from transforms.profiling.findings import ColumnProfile, Dependency, Key
from transforms.table import Table

NEAR = 0.9
_COMBINED = 16  # the columns, from the left, that are tried in twos and threes
_MOST_KEYS, _MOST_DEPENDENCIES = 5, 40  # that are put to the whole table
_PAIRS = 2000


class Relations:
    def __init__(self, table: Table, columns: Mapping[str, ColumnProfile], sample: pl.DataFrame) -> None:
        self.rows = table.count()
        self.columns = [column for column in columns.values() if column.distinct > 1 or column.filled == self.rows == 1]
        texts = [as_text(table, column.name) for column in self.columns]
        # Hashes of 64 bits stand in for the values: they group several times as fast.
        hashes = {str(place): pl.when(text.is_not_null()).then(text.hash()) for place, text in enumerate(texts)}
        self.hashes = table.select(**hashes)
        self.sample = sample.select(**hashes).select(pl.all().rank("dense").fill_null(0)).to_numpy().astype(np.int64)

    def keys(self) -> list[Key]:
        places = range(len(self.columns))
        single = {place: self._key([place]) for place in places if self.columns[place].distinct >= NEAR * self.rows}
        found = [key for key in single.values() if key.compliance >= NEAR]
        parts = [place for place in self._combinable() if not self.columns[place].blanks]
        parts = [place for place in parts if place not in single or single[place].compliance < 1]
        for size in (2, 3):
            if size == 3 and any(key.compliance == 1 for key in found):
                break
            for chosen in self._nearly_unique(parts, size):
                # A column that is nearly a key is nearly one with any other, and by luck quite one.
                names = {self.columns[place].name for place in chosen}
                minimal = not any(set(known.columns) < names for known in found)
                if minimal or not any(known.compliance == 1 for known in found):
                    key = self._key(chosen)
                    found += [key] if key.compliance >= (NEAR if minimal else 1) else []
        if any(key.compliance == 1 and len(key.columns) > 1 for key in found):
            found = [key for key in found if key.compliance == 1 or len(key.columns) == 1]
        return sorted(found, key=lambda key: (key.compliance < 1, len(key.columns), -key.compliance))

    def dependencies(self) -> list[Dependency]:
        singles = [found for place in range(len(self.columns)) for found in self._likely([place])]
        explained = {(determinant, dependent) for _, [determinant], dependent in singles}
        doubles = [
            found
            for pair in combinations(self._combinable(), 2)
            for found in self._likely(pair)
            if not any((place, found[2]) in explained for place in pair)
        ]
        likeliest = [*sorted(singles, reverse=True), *sorted(doubles, reverse=True)[:_MOST_KEYS]][:_MOST_DEPENDENCIES]
        checked = filter(None, (self._dependency(by, dependent) for _, by, dependent in likeliest))
        return sorted(checked, key=lambda found: (len(found.determinants), -found.compliance, found.determinants))

    def _combinable(self) -> list[int]:
        """Amounts are facts about a row, never part of what names it."""
        return [place for place, column in enumerate(self.columns) if column.type != "decimal"][:_COMBINED]

    def _labels(self, places: Sequence[int]) -> NDArray[np.int64]:
        """A number for each sampled row's values in these columns; 0 where one is blank."""
        codes = self.sample[:, places]
        labels = codes @ (len(self.sample) + 1) ** np.arange(len(places))
        return np.where(codes.all(axis=1), labels, 0)

    def _nearly_unique(self, parts: Sequence[int], size: int) -> list[tuple[int, ...]]:
        sampled = len(self.sample)
        allowed = (1 - NEAR) * sampled * sampled / max(self.rows, 1)  # a sample holds few of a table's repeats
        repeats = {
            chosen: int(np.sum(np.diff(np.sort(self._labels(chosen))) == 0))
            for chosen in combinations(parts, size)
            if np.prod([float(self.columns[place].distinct) for place in chosen]) >= NEAR * self.rows
        }
        return sorted((chosen for chosen in repeats if repeats[chosen] <= allowed), key=repeats.__getitem__)[
            :_MOST_KEYS
        ]

    def _key(self, places: Sequence[int]) -> Key:
        names = [self.columns[place].name for place in places]
        if self.columns[places[0]].distinct == self.rows:
            return Key(names, 0, 0, 1.0)
        count = pl.col(COUNT)
        groups = counted(self._complete(key=places), ["key"])
        totals = groups.totals({"filled": count, "once": count == 1})
        return Key(names, totals["filled"] - totals["once"], self.rows - totals["filled"], totals["once"] / self.rows)

    def _likely(self, by: Sequence[int]) -> Iterator[tuple[float, list[int], int]]:
        """The columns on which sampled rows agree, far beyond chance, when they agree on `by`."""
        labels = self._labels(by)
        order = np.argsort(labels, kind="stable")
        twins = np.flatnonzero((np.diff(labels[order]) == 0) & (labels[order][1:] != 0))
        if len(twins) < (3 if len(by) == 1 else 20):
            return
        twins = twins[:: len(twins) // _PAIRS + 1]
        first, second = self.sample[order[twins]], self.sample[order[twins + 1]]
        compared = np.sum((first != 0) & (second != 0), axis=0)
        agreement = np.sum((first == second) & (first != 0), axis=0) / np.maximum(compared, 1)
        for place in np.flatnonzero((agreement >= 0.6) & (compared >= 3)).tolist():
            if place not in by and 1 - agreement[place] < _guessed_wrongly(self.columns[place]):
                yield agreement[place], list(by), place

    def _dependency(self, by: Sequence[int], dependent: int) -> Dependency | None:
        votes = counted(self._complete(key=by, value=[dependent]), ["key", "value"])

        def tally(batch: pl.DataFrame) -> pl.DataFrame:
            odd = outvoted(batch, "key")[COUNT].sum()
            return batch.select(rows=pl.sum(COUNT), groups=pl.n_unique("key"), odd=pl.lit(odd, pl.Int64))

        rows, groups, exceptions = votes.per_group(["key"], tally).collect().sum().row(0)
        # A group's first row can contradict nothing, so it is no evidence.
        evidence, column = rows - groups, self.columns[dependent]
        # Among the many pairs of columns, some nearly fit by accident.
        tolerated = min(0.25 if len(by) == 1 else 0.03, _guessed_wrongly(column) / 2)
        by_chance = (1 - _guessed_wrongly(column)) ** (evidence - exceptions) if exceptions < evidence else 1
        if evidence < 0.1 * rows or exceptions > min((1 - NEAR) * rows, evidence * tolerated) or by_chance > 0.1:
            return None
        determinants = [self.columns[place].name for place in by]
        return Dependency(determinants, column.name, exceptions, 1 - exceptions / self.rows)

    def _complete(self, **named: Sequence[int]) -> Table:
        """The rows with no blank in these columns, and one hash for each list of them."""

        def mixed(places: Sequence[int]) -> pl.Expr:
            first, *rest = (pl.col(str(place)) for place in places)
            return first if not rest else first.xor(mixed(places[1:]) * pl.lit(0x9E3779B97F4A7C15, pl.UInt64))

        hashes = {name: mixed(places) for name, places in named.items()}
        return self.hashes.map(lambda batch: batch.select(**hashes).drop_nulls())


def _guessed_wrongly(column: ColumnProfile) -> float:
    """The share of rows that its commonest value does not predict."""
    return 1 - max(column.top_values.values()) / column.filled
