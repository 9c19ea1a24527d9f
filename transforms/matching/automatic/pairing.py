"""The pairs of rows that are compared: those that share a key, and those with like names."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
import polars as pl

from transforms.matching.automatic.cleaning import Slot
from transforms.matching.automatic.fields import Field
from transforms.matching.automatic.keys import LOOSE, keys_for, limits_for, loose_keys, order_within_blocks
from transforms.matching.automatic.preparing import IS_FIRST, Prepared
from transforms.matching.candidates import CHUNK, Advanced, Candidates, Compare, Places, candidates, unmet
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
    def of(cls, prepared: Prepared, scope: Scope) -> "Pairing":
        rows, fields, censuses, sample = prepared.rows, prepared.fields, prepared.censuses, prepared.sample
        limits = limits_for(prepared.firsts)
        keys = keys_for(fields, censuses, limits) | loose_keys(fields, sample, prepared.firsts)
        keys = {name: pl.when(IS_FIRST).then(key) for name, key in keys.items()}
        keyed = candidates(rows, keys, [*order_within_blocks(fields), CONTENT], limits)
        return cls(keyed, _searched(rows, fields), scope)

    def skipped(self) -> str | None:
        crowded = [f"{key} ({rows:,} rows)" for key, rows in self.keyed.crowded().items() if not key.startswith(LOOSE)]
        limits = self.keyed.limits
        return (
            f"Where more than {limits.block:,} rows have one value, each was compared on it with only the "
            f"{2 * limits.window} most like it, and in full on its other values: {'; '.join(crowded)}."
            if crowded
            else None
        )

    def compared(self, compare: Compare, one_in: int = 1, advanced: Advanced = lambda share: None) -> Table:
        """What `compare` makes of all the pairs, or of `one_in` so many."""
        compare = partial(_in_scope, compare=compare, scope=self.scope)
        found, rows, pairs = self.keyed.compared(compare, one_in, advanced), self.keyed.rows, self.searched
        if pairs is None:
            return found
        if one_in > 1:
            for side in ("left", "right"):
                pairs = pairs.join(rows.select(**{side: pl.col(ROW), f"{side} content": pl.col(CONTENT)}), [side])
            pairs = pairs.filter((pl.col("left content") ^ pl.col("right content")) % one_in == 0)
        seats, window = list(self.keyed.seats.values()), self.keyed.limits.window

        def if_new(batch: pl.DataFrame, left: Places, right: Places) -> pl.DataFrame:
            return compare(batch, *unmet(batch, left, right, seats, window))

        return found.union(listed(rows, pairs, if_new))


def listed(rows: Table, pairs: Table, compare: Compare) -> Table:
    """What `compare` makes of the pairs `left`, `right`."""
    names = rows.schema.names()
    pairs = pairs.select("left", "right")
    for side in ("left", "right"):
        pairs = pairs.join(rows.select(pl.all().name.prefix(f"{side} "), pl.col(ROW).alias(side)), [side])

    def compared(batch: pl.DataFrame) -> pl.DataFrame:
        sides = (batch.select(pl.col(f"{side} {name}").alias(name) for name in names) for side in ("left", "right"))
        both = pl.concat(sides, rechunk=True)
        _, once, places = np.unique(both[ROW].to_numpy(), return_index=True, return_inverse=True)
        return compare(both[once], places[: batch.height], places[batch.height :])

    return pairs.map(lambda batch: pl.concat(map(compared, list(batch.iter_slices(CHUNK)) or [batch])))


def _in_scope(rows: pl.DataFrame, left: Places, right: Places, compare: Compare, scope: Scope) -> pl.DataFrame:
    if scope != "all":
        sources = rows[SOURCE].to_numpy()
        allowed = (sources[left] == sources[right]) == (scope == "within")
        left, right = left[allowed], right[allowed]
    return compare(rows, left, right)


def _searched(rows: Table, fields: Sequence[Field]) -> Table | None:
    """By the name, and by the name with what some rows pack into it."""
    slot = next((Slot(field.name) for field in fields if field.kind.names_it), None)
    if slot is None:
        return None
    found = _neighbours(rows, pl.col(slot.text))
    if slot.echo not in rows.schema:
        return found
    more = _neighbours(rows, pl.concat_str(slot.text, slot.echo, ignore_nulls=True))
    return found.union(more).per_group(["left"], pl.DataFrame.unique)


def _neighbours(rows: Table, text: pl.Expr) -> Table:
    source = [SOURCE] if SOURCE in rows.schema else []
    texts = rows.select(ROW, CONTENT, *source, text=pl.when(IS_FIRST).then(text.str.replace_all(" ", "", literal=True)))
    first = pl.col(CONTENT).rank("ordinal").over("text", *source) <= _ALIKE
    few = texts.filter(pl.col("text") != "").per_group(["text"], lambda batch: batch.filter(first))
    return neighbours(few, "text", 20 if few.count() < 50_000 else 6, ties=CONTENT)
