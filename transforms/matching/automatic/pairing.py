"""The pairs of rows that are compared: those that share a key, and those with like names."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
import polars as pl

from transforms.matching.automatic import kinds
from transforms.matching.automatic.cleaning import Slot
from transforms.matching.automatic.fields import Field
from transforms.matching.automatic.frequencies import Census
from transforms.matching.automatic.keys import keys_for, limits_for, order_within_blocks
from transforms.matching.candidates import CHUNK, Candidates, Compare, Places, candidates, unmet
from transforms.matching.links import CONTENT, SOURCE, Scope
from transforms.matching.search import neighbours
from transforms.table import ROW, Table

_ALIKE = 3  # of the rows that have one name, this many are searched for


@dataclass(frozen=True)
class Pairing:
    keyed: Candidates
    searched: Table | None  # `left`, `right`
    scope: Scope

    @classmethod
    def of(cls, rows: Table, fields: Sequence[Field], censuses: Mapping[str, Census], scope: Scope) -> "Pairing":
        limits = limits_for(rows.count())
        keyed = candidates(rows, keys_for(fields, censuses, limits), [*order_within_blocks(fields), CONTENT], limits)
        return cls(keyed, _searched(rows, fields), scope)

    def compared(self, compare: Compare, one_in: int = 1) -> Table:
        """What `compare` makes of all the pairs, or of `one_in` so many."""
        compare = partial(_in_scope, compare=compare, scope=self.scope)
        found, rows, pairs = self.keyed.compared(compare, one_in), self.keyed.rows, self.searched
        if pairs is None:
            return found
        if one_in > 1:
            for side in ("left", "right"):
                pairs = pairs.join(rows.select(**{side: pl.col(ROW), f"{side} content": pl.col(CONTENT)}), [side])
            pairs = pairs.filter((pl.col("left content") ^ pl.col("right content")) % one_in == 0)
        seats, window = list(self.keyed.seats.values()), self.keyed.limits.window
        return found.union(
            listed(rows, pairs, lambda batch, *pairs: compare(batch, *unmet(batch, *pairs, seats, window)))
        )


def listed(rows: Table, pairs: Table, compare: Compare) -> Table:
    """What `compare` makes of the pairs `left`, `right`."""
    names = rows.schema.names()
    pairs = pairs.select("left", "right")
    for side in ("left", "right"):
        pairs = pairs.join(rows.select(pl.all().name.prefix(f"{side} "), pl.col(ROW).alias(side)), [side])

    def compared(batch: pl.DataFrame) -> pl.DataFrame:
        sides = (batch.select(pl.col(f"{side} {name}").alias(name) for name in names) for side in ("left", "right"))
        left = np.arange(batch.height)
        return compare(pl.concat(sides, rechunk=True), left, left + batch.height)

    return pairs.map(lambda batch: pl.concat(map(compared, list(batch.iter_slices(CHUNK)) or [batch])))


def _in_scope(rows: pl.DataFrame, left: Places, right: Places, compare: Compare, scope: Scope) -> pl.DataFrame:
    if scope != "all":
        sources = rows[SOURCE].to_numpy()
        allowed = (sources[left] == sources[right]) == (scope == "within")
        left, right = left[allowed], right[allowed]
    return compare(rows, left, right)


def _searched(rows: Table, fields: Sequence[Field]) -> Table | None:
    names = [Slot(field.name).text for field in fields if field.kind == kinds.NAME]
    if not names:
        return None
    by = ["text", *{SOURCE} & set(rows.schema)]
    texts = rows.select(ROW, CONTENT, *by[1:], text=names[0]).filter(pl.col("text").is_not_null())
    few = texts.per_group(["text"], lambda batch: batch.filter(pl.col(CONTENT).rank("ordinal").over(by) <= _ALIKE))
    return neighbours(few, "text", 20 if rows.count() < 50_000 else 6, ties=CONTENT)
