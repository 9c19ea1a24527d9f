"""Clusters a few rows afresh under new decisions, from the links that were found among all rows."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
import polars as pl

from transforms.graph import components
from transforms.matching.clustering import Clustering
from transforms.matching.links import LINK, Comparison, Matcher, Matches
from transforms.matching.memory.constraints import Constraints
from transforms.matching.memory.decisions import Decision
from transforms.table import ROW, Table


@dataclass(frozen=True)
class Part(Clustering):
    """Rows that neither a link nor a decision ties to any others. Its ids are its own."""

    own_keys: Table
    decisions: Sequence[Decision]

    @cached_property
    def keys(self) -> Table:
        return self.own_keys

    @cached_property
    def constraints(self) -> Constraints | None:
        rows = dict(self.keys.select("key", ROW).collect().iter_rows())
        mentioned = {key for each in self.decisions for key in (*each.keys, *each.others)}
        return Constraints(self.decisions, {key: rows[key] for key in mentioned & rows.keys()}) if mentioned else None

    @cached_property
    def stable_ids(self) -> None:
        return None


@dataclass(frozen=True)
class _Replayed:
    found: Matches
    matcher: Matcher

    def matches(self) -> Matches:
        return self.found

    def compare(self, left: int, right: int) -> list[Comparison]:
        return self.matcher.compare(left, right)


@dataclass
class Parts:
    """Rows go by their places in the table."""

    whole: Clustering
    _places: dict[str, int | None] = field(default_factory=dict)  # of the keys that were asked for

    @cached_property
    def rows(self) -> pl.DataFrame:
        return self.whole.rows.collect()

    @cached_property
    def keys(self) -> pl.Series:
        return self.whole.keys.collect()["key"]

    def places_of_rows(self, rows: pl.Series) -> pl.Series:
        return self.rows[ROW].search_sorted(rows)

    def places_of(self, keys: Collection[str]) -> dict[str, int]:
        """Of those that are there."""
        if new := [key for key in keys if key not in self._places]:
            self._places |= dict.fromkeys(new)
            self.note(self.keys.is_in(pl.Series(new, dtype=pl.String).implode()).arg_true().to_list())
        return {key: place for key in keys if (place := self._places[key]) is not None}

    def note(self, places: list[int]) -> None:
        """So that their keys need not be searched for."""
        self._places |= dict(zip(self.keys.gather(places), places, strict=True))

    def around(self, places: Sequence[int], decisions: Sequence[Decision]) -> Part:
        """These rows, and all that bear on their clusters."""
        wanted, bearing = self._tied(places, decisions)
        chosen = np.flatnonzero(np.isin(self._components, list(wanted), kind="table"))
        whole, rows = self.whole, self.rows[chosen]
        found, numbers = whole.resolution.matches, rows[ROW].implode()

        def kept(table: Table | None, column: str = ROW) -> Table | None:
            return table and table.filter(pl.col(column).is_in(numbers))

        links = found.links.select(*LINK).filter(pl.col("left").is_in(numbers))
        found = replace(
            found,
            links=links,
            facts=kept(found.facts),
            apart=kept(found.apart, "left"),
            undecided=kept(found.undecided),
        )
        table, keys = whole.context.table(rows), whole.context.table(rows.select(ROW, self.keys.gather(chosen)))
        replayed = _Replayed(found, whole.resolution.matcher)
        return Part(whole.context, table.inheriting(whole.rows), whole.setup, lambda _: replayed, keys, bearing)

    @cached_property
    def _components(self) -> np.ndarray:
        """For each row, the least place that the matcher's links lead to."""
        linked = self.whole.resolution.matches.links.components("left", "right").collect()
        least = np.arange(self.rows.height)
        least[self.places_of_rows(linked["node"]).to_numpy()] = self.places_of_rows(linked["component"]).to_numpy()
        return least

    def _tied(self, places: Sequence[int], decisions: Sequence[Decision]) -> tuple[set[int], list[Decision]]:
        """The components that decisions tie to those of the rows, even through absent keys; and those decisions."""
        mentioned = dict.fromkeys(key for each in decisions for key in (*each.keys, *each.others))
        nodes = {key: self.rows.height + number for number, key in enumerate(mentioned)}
        nodes |= {key: int(self._components[place]) for key, place in self.places_of(mentioned).items()}
        pairs = [(nodes[each.keys[0]], nodes[key]) for each in decisions for key in (*each.keys, *each.others)]
        least = dict(components(*pl.DataFrame(pairs, {"a": pl.Int64, "b": pl.Int64}, orient="row")).iter_rows())
        wanted = set(self._components[list(places)].tolist())
        groups = {least[node] for node in wanted if node in least}
        wanted |= {node for node, group in least.items() if group in groups}
        return wanted, [each for each in decisions if nodes[each.keys[0]] in wanted]
