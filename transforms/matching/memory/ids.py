"""Ids that last. In a merge the older id survives, in a split the larger part keeps it, and none is used twice.

The memory keeps the rows that are absent too, so that a run on a short file loses nothing.
"""

import io
import sqlite3
from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass
from functools import cached_property
from uuid import uuid4

import numpy as np
import polars as pl

from transforms.context import Context
from transforms.matching.memory.file import IDS, LastRun, Memory, SaveIds
from transforms.table import ROW, Table

_KEPT = pl.Schema({"key": pl.String, "id": pl.Int64, "present": pl.Boolean})
_ROWS_PER_PART = 2_000_000


@dataclass(frozen=True)
class StableIds:
    members: Table  # `ROW`, `cluster`, `size`, `key`, and whatever else
    kept: Table  # `key`; `old`, its id; `present`, whether the last run had it
    last: LastRun

    @classmethod
    def read(cls, context: Context, memory: Memory, members: Table) -> "StableIds":
        last, parts = memory.ids() if context.mode != "check" else (LastRun(), [])
        frames = (pl.read_parquet(part) for part in parts) if parts else [pl.DataFrame(schema=_KEPT)]
        return cls(members, context.engine.table(frames).rename({"id": "old"}), last)

    @cached_property
    def _placed(self) -> Table:
        return self.members.join(self.kept, ["key"], "left")

    @cached_property
    def _heirs(self) -> Table:
        """Each `old` id with the `cluster` that has the best claim to it."""
        known = self._placed.select("old", "cluster", "present", "key").filter(pl.col("old").is_not_null())
        return known.per_group(["old"], _heirs)

    @cached_property
    def _ids(self) -> Table:
        """Each `cluster` with its `id`."""
        inherited = self._heirs.per_group(["cluster"], lambda b: b.group_by("cluster").agg(id=pl.col("old").min()))
        firsts = self.members.filter(pl.col(ROW) == pl.col("cluster")).select(ROW, "cluster")
        fresh = firsts.join(inherited, ["cluster"], "anti").order()
        return inherited.union(fresh.select("cluster", id=pl.col(ROW) + self.last.next_id))

    @cached_property
    def assigned(self) -> Table:
        """The members with their `id`, and with `old` and `present` if they are known."""
        return self._placed.join(self._ids, ["cluster"])

    @cached_property
    def counts(self) -> dict[str, int]:
        stayed = pl.col("present").fill_null(False)
        sums = {
            "known": pl.col("old").is_not_null(),
            "stayed": stayed,
            "moved": stayed & (pl.col("old") != pl.col("id")),
        }
        return self.assigned.totals(sums) | self.kept.totals({"before": pl.col("present")})

    def changes(self) -> Table:
        """A row for each cluster that is not as it was: `change`, `id`, `rows`, `from_ids` and `rows_before`."""
        was = self.kept.filter(pl.col("present"))
        sizes = was.per_group(["old"], lambda batch: batch.group_by("old").agg(rows_before=pl.len().cast(pl.Int64)))
        rows = self.assigned.select("id", "size", old=pl.when("present").then("old"))
        flows = rows.per_group(["id"], lambda b: b.group_by("id", "old").agg(pl.col("size").first(), moved=pl.len()))
        known = flows.filter(pl.col("old").is_not_null()).join(sizes, ["old"])
        known = known.per_group(["old"], lambda batch: batch.with_columns(ways=pl.len().over("old")))
        same = (pl.col("moved") == pl.col("size")) & (pl.col("moved") == pl.col("rows_before"))
        changed = known.filter(~same).per_group(["id"], _changed)
        nothing = {"from_ids": pl.lit(None, pl.String), "rows_before": pl.lit(0, pl.Int64)}
        new = flows.filter(pl.col("old").is_null() & (pl.col("moved") == pl.col("size")))
        kind = pl.when(pl.col("id") < self.last.next_id).then(pl.lit("returned")).otherwise(pl.lit("new"))
        gone = sizes.join(known.select("old"), ["old"], "anti")
        return changed.union(
            new.select(change=kind, id="id", rows="size", **nothing),
            gone.select(
                change=pl.lit("gone"),
                id="old",
                rows=pl.lit(0, pl.Int64),
                from_ids=pl.col("old").cast(pl.String),
                rows_before="rows_before",
            ),
        ).order([pl.col("id"), pl.col("change")])

    def stage(self, context: Context, memory: Memory, key: str) -> None:
        """Leaves the ids to be saved if the run succeeds."""
        counts, rows = self.counts, self.members.count()
        if counts["stayed"] == counts["before"] == rows and not counts["moved"] and key == self.last.key:
            return
        table = self.assigned.select("key", "id", present=pl.lit(True))
        if counts["known"] < self.kept.count():
            # An absent row follows its cluster into a merge, or it would bring back a retired id.
            absent = self.kept.join(self.members.select("key"), ["key"], "anti")
            absent = absent.join(self._heirs.join(self._ids, ["cluster"]), ["old"], "left")
            table = table.union(absent.select("key", id=pl.coalesce("id", "old"), present=pl.lit(False)))
        staged = context.scratch_file("ids.sqlite")
        with closing(sqlite3.connect(staged)) as database, database:
            database.execute("PRAGMA journal_mode = OFF")
            database.execute(IDS)
            parts = ((part,) for parts in table.each_batch(_as_parquet) for part in parts)
            database.executemany("INSERT INTO ids VALUES (NULL, ?)", parts)
        next_id = self.last.next_id + self._ids.totals({"fresh": pl.col("id") >= self.last.next_id})["fresh"]
        run = LastRun(uuid4().hex, key, next_id)
        context.effects.append(SaveIds(staged=staged, memory=str(memory.path), after=self.last.name, run=run))


def _heirs(known: pl.DataFrame) -> pl.DataFrame:
    """The claim is by rows of the last run, then by rows that are back, then by the least key."""
    old, cluster = known["old"].to_numpy(), known["cluster"].to_numpy()
    heir = np.full(old.max(initial=0) + 1, -1)
    heir[old] = cluster
    parts = known.filter(pl.col("old").is_in(np.unique(old[heir[old] != cluster]))).group_by("old", "cluster")
    claims = parts.agg(pl.col("present").sum(), pl.len(), pl.col("key").min())
    best = claims.sort("present", "len", "key", descending=[True, True, False]).unique("old", keep="first")
    heir[best["old"].to_numpy()] = best["cluster"].to_numpy()
    return pl.DataFrame({"old": np.flatnonzero(heir >= 0), "cluster": heir[heir >= 0]})


def _changed(flows: pl.DataFrame) -> pl.DataFrame:
    before = pl.col("rows_before").sum()
    kinds = {
        "merged": pl.len() > 1,
        "split": pl.col("ways").max() > 1,
        "grown": pl.col("moved").sum() < pl.col("size").first(),
    }
    change = pl.coalesce(*(pl.when(test).then(pl.lit(kind)) for kind, test in kinds.items()), pl.lit("shrunk"))
    from_ids = pl.col("old").sort().cast(pl.String).str.join(", ")
    found = flows.group_by("id").agg(change=change, rows=pl.col("size").first(), from_ids=from_ids, rows_before=before)
    return found.select("change", "id", "rows", "from_ids", "rows_before")


def _as_parquet(batch: pl.DataFrame) -> Sequence[bytes]:
    parts = []
    for rows in batch.iter_slices(_ROWS_PER_PART):
        rows.write_parquet(part := io.BytesIO(), compression="lz4", statistics=False)
        parts.append(part.getvalue())
    return parts
