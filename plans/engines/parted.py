"""The primitives for a table too large for one frame. One machine and Spark differ only in their `Workers`."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial, reduce
from itertools import pairwise
from math import ceil

import polars as pl

from plans.engines import buckets
from plans.engines.parts import Part, Shelf, Workers
from transforms.context import Piece
from transforms.joining import JoinKind, joined
from transforms.table import ROW, Reshape, Result, Table, Work, in_row_order

_LEAST_FILL = 1 / 256  # of a part


@dataclass(frozen=True)
class _Recipe:
    """What is still to be done to each part. Light changes wait, so that a part is read once, and only as needed."""

    schema: pl.Schema  # that all parts are brought to
    reshapes: tuple[Reshape, ...] = ()
    work: Work | None = None

    def __call__(self, *parts: Part) -> pl.DataFrame:
        blank = [pl.LazyFrame(schema=self.schema)] * any(part.schema != self.schema for part in parts)
        scans = [*blank, *(part.scan() for part in parts)]
        rows = pl.concat(scans, how="diagonal_relaxed", rechunk=True) if len(scans) > 1 else scans[0]
        frame = reduce(lambda rows, reshape: reshape(rows), self.reshapes, rows).collect(engine="in-memory")
        return self.work(frame) if self.work else frame


class PartedTable(Table):
    def __init__(self, workers: Workers, parts: Sequence[Part], recipe: _Recipe | None = None) -> None:
        self.workers = workers
        self._hold(parts, recipe)

    def _hold(self, parts: Sequence[Part], recipe: _Recipe | None = None) -> None:
        self.parts = [part for part in parts if part.rows] or list(parts[:1])
        # Only users' code gives parts that differ.
        empties = (pl.DataFrame(schema=part.schema) for part in self.parts)
        self.recipe = recipe or _Recipe(pl.concat(empties, how="diagonal_relaxed").schema)

    @classmethod
    def of(cls, workers: Workers, pieces: Sequence[Piece]) -> PartedTable:
        """The workers make the pieces, and keep them."""
        tasks = [partial(_applied, workers.shelf.put, piece) for piece in pieces]
        return cls(workers, [Shelf.own(part) for part in workers.each(tasks)])

    def counted(self, starts: dict[str, int]) -> PartedTable:
        """With columns that number the rows as they lie, each from its start."""
        parts, before = [], 0
        for part in self._stored().parts:
            parts.append(part.counted({name: start + before for name, start in starts.items()}))
            before += part.rows
        return PartedTable(self.workers, parts).inheriting(self)

    @cached_property
    def schema(self) -> pl.Schema:
        return self._empty().schema

    def reshaped(self, reshape: Reshape) -> Table:
        recipe = (self._stored() if self.recipe.work else self).recipe
        return self._following(replace(recipe, reshapes=(*recipe.reshapes, reshape)))

    def map(self, work: Work) -> Table:
        return self._following(replace((self._stored() if self.recipe.work else self).recipe, work=work))

    def per_group(self, keys: Sequence[str], work: Work) -> Table:
        count = self._buckets(self)
        if count == 1:
            return self.map(work) if len(self.parts) == 1 else self._gathered(work)
        return self._shuffled([(self, partial(buckets.by_hash, keys=keys, count=count))], count, work)

    def join(self, other: Table, on: Sequence[str], how: JoinKind = "inner") -> Table:
        right = self._parted(other)
        if how == "cross" or (how != "full" and right.weight() * 4 <= self.workers.part_size):
            return self.map(partial(joined, right=right.collect(), on=on, how=how)).inheriting(self, right)
        if how in ("semi", "anti"):
            right = self._parted(right.select(*on).map(pl.DataFrame.unique))
        count = self._buckets(self, right)
        # The rows of a crowded key are dealt out over all buckets, and the other side's go to each.
        crowded = self._crowded(on, count) if how != "full" else None
        crowded_right = right._crowded(on, count) if how in ("inner", "left") else None
        if crowded_right is not None and how == "left":
            blanks = {name: pl.lit(None, dtype) for name, dtype in right.schema.items() if name not in on}
            return self.join(right, on).union(self.join(right, on, "anti").with_columns(**blanks))
        if crowded is not None and crowded_right is not None:
            crowded_right = crowded_right.filter(~crowded_right.is_in(crowded.implode()))
        deal = partial(buckets.for_join, keys=on, count=count)
        sides = [
            (self, partial(deal, dealt=crowded, copied=crowded_right)),
            (right, partial(deal, dealt=crowded_right, copied=crowded)),
        ]
        return self._shuffled(sides, count, partial(joined, on=on, how=how))

    def union(self, *others: Table) -> Table:
        parts = [part for table in (self, *others) for part in self._parted(table)._stored().parts]
        return PartedTable(self.workers, parts).inheriting(self, *others)

    def order(self, by: Sequence[pl.Expr] = (), descending: Sequence[bool] | bool = False) -> Table:
        directions = [descending] * len(by) if isinstance(descending, bool) else list(descending)
        keys = [*by, pl.col(ROW)] if ROW in self.schema else list(by)
        if by or (keys and not self._in_order()):
            return self._sorted(keys, [*directions, False][: len(keys)]).counted({ROW: 0})
        return self._parted(self.map(in_row_order)).counted({ROW: 0})

    def components(self, left: str, right: str) -> Table:
        """Contracts each bucket's links to stars, over and over, until no node is in two stars."""
        from transforms.graph import components

        stars = self._parted(self.map(lambda links: components(links[left], links[right])))
        while len(stars._stored().parts) > 1:
            stars = self._parted(stars.per_group(["node"], pl.DataFrame.unique))
            if not stars.map(lambda rows: rows.select(pl.col("node").is_duplicated().any())).collect()["node"].any():
                break
            stars = stars._contracted()
        return stars

    def count(self) -> int:
        return sum(part.rows for part in self._stored().parts)

    def each_batch(self, work: Callable[[pl.DataFrame], Result]) -> Iterable[Result]:
        return self.workers.each([partial(_applied, work, piece) for piece in self._pieces_in_order()])

    def batches(self) -> Iterator[pl.DataFrame]:
        return (piece() for piece in self._pieces_in_order())

    def collect(self) -> pl.DataFrame:
        pieces = self._pieces()
        is_stored = not (self.recipe.work or self.recipe.reshapes)
        return in_row_order(pl.concat([piece() for piece in pieces] if is_stored else self.workers.each(pieces)))

    def _empty(self) -> pl.DataFrame:
        empty = pl.DataFrame(schema=self.recipe.schema)
        return self.recipe(self.workers.shelf.put(empty))

    def _pieces(self) -> list[Piece]:
        """Unions leave many small parts, and each task has its price: neighbours go together."""
        share = sum(part.weight for part in self.parts) * 1.25 / self.workers.slots
        enough, runs = min(self.workers.part_size / 4, share), [[self.parts[0]]]
        for part in self.parts[1:]:
            if sum(each.weight for each in runs[-1]) + part.weight > enough:
                runs.append([])
            runs[-1].append(part)
        return [partial(self.recipe, *run) for run in runs]

    def _pieces_in_order(self) -> list[Piece]:
        table = self._stored() if ROW not in self.schema or self._in_order() else self._sorted([pl.col(ROW)], [False])
        return [partial(_applied, in_row_order, piece) for piece in table._pieces()]

    def _following(self, recipe: _Recipe) -> Table:
        return PartedTable(self.workers, self.parts, recipe).inheriting(self)

    def _stored(self) -> PartedTable:
        """Does what was waiting, once."""
        if self.recipe.work or self.recipe.reshapes:
            has_rows, put = self.parts[0].rows, self.workers.shelf.put
            self._hold(
                PartedTable.of(self.workers, self._pieces()).parts if has_rows else [Shelf.own(put(self._empty()))]
            )
        return self

    def _parted(self, table: Table) -> PartedTable:
        return table if isinstance(table, PartedTable) else parted(self.workers, table.batches()).inheriting(table)

    def weight(self) -> int:
        """With light changes waiting, an estimate from the share of the columns that they leave."""
        if self.recipe.work:
            self._stored()
        return sum(part.weight for part in self.parts) * len(self.schema) // max(len(self.recipe.schema), 1)

    def _buckets(self, *tables: PartedTable) -> int:
        """One for each slot, or more if they would be too full, or fewer if they would not be worth a task."""
        full = sum(table.weight() for table in tables) / self.workers.part_size
        return max(1, ceil(full), min(self.workers.slots, ceil(full / _LEAST_FILL)))

    def _in_order(self) -> bool:
        spans = [part.span for part in self._stored().parts]
        return all(one and other and one[1] < other[0] for one, other in pairwise(spans))

    def _crowded(self, keys: Sequence[str], count: int) -> pl.Series | None:
        """The hashes of the keys that have more rows than a bucket's share."""
        sample = self.map(lambda rows: buckets.hashes(buckets.spaced(rows, 200), keys).to_frame("hash")).collect()
        crowded = sample.filter(pl.len().over("hash") > pl.len() / count + 10)["hash"].unique()
        return None if crowded.is_empty() else crowded

    def _sorted(self, keys: Sequence[pl.Expr], descending: Sequence[bool]) -> PartedTable:
        count, named = self._buckets(self), [key.alias(str(place)) for place, key in enumerate(keys)]
        sort = partial(pl.DataFrame.sort, by=keys, descending=descending, nulls_last=True, maintain_order=True)
        if count == 1:
            return self._gathered(sort)
        sample = self.map(lambda rows: buckets.spaced(rows, 200).select(named)).collect()
        bounds = buckets.spaced(sample.sort(sample.columns, descending=descending, nulls_last=True), count)[1:]
        deal = partial(buckets.by_range, keys=named, bounds=bounds, descending=descending)
        return self._shuffled([(self, deal)], count, sort)

    def _contracted(self) -> PartedTable:
        from transforms.graph import components

        count = self._buckets(self, self)
        ends = [partial(buckets.by_hash, keys=[end], count=count) for end in ("node", "component")]
        return self._shuffled(
            [(self, lambda rows: [dealt for deal in ends for dealt in deal(rows)])],
            count,
            lambda rows: components(rows["node"], rows["component"]),
        )

    def _gathered(self, work: Work) -> PartedTable:
        """For a table that one task can take, with no shuffle."""
        pieces = self._pieces()
        whole = PartedTable.of(self.workers, [lambda: work(pl.concat([piece() for piece in pieces], rechunk=True))])
        return whole.inheriting(self)

    def _shuffled(
        self, sides: Sequence[tuple[PartedTable, buckets.Deal]], count: int, work: Callable[..., pl.DataFrame]
    ) -> PartedTable:
        """Deals each side's rows into `count` buckets, and calls `work` for each bucket with a frame for each side."""
        shelf, empties = self.workers.shelf, [table._empty() for table, _ in sides]
        pieces = [(side, deal, piece) for side, (table, deal) in enumerate(sides) for piece in table._pieces()]
        side_of = [side for side, _, _ in pieces]

        def gather(batches: list[tuple[int, pl.DataFrame]]) -> Part:
            frames = [[rows for scatter, rows in batches if side_of[scatter] == side] for side in range(len(empties))]
            return shelf.put(
                work(*(pl.concat(rows or [empty], rechunk=True) for rows, empty in zip(frames, empties, strict=True)))
            )

        scatters = [partial(_applied, deal, piece) for _, deal, piece in pieces]
        parts = self.workers.shuffle(scatters, count, gather) or [gather([])]
        return PartedTable(self.workers, [Shelf.own(part) for part in parts]).inheriting(*(table for table, _ in sides))


def parted(workers: Workers, batches: Iterable[pl.DataFrame]) -> PartedTable:
    """From batches that are in this process, cut and joined to the size of a part."""
    return PartedTable(
        workers, [Shelf.own(workers.shelf.put(rows)) for rows in buckets.sized(batches, workers.part_size)]
    )


def _applied(work: Callable[[pl.DataFrame], Result], piece: Piece) -> Result:
    return work(piece())
