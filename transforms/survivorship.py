"""Chooses, for each group and field, the member whose value survives."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np
import polars as pl
from numpy.typing import NDArray

from qkb.readings import is_blank
from transforms.matching.candidates import in_parallel
from transforms.table import HIDDEN, ORIGIN, ROW

Strategy = Literal["first", "master", "most_frequent", "longest", "shortest", "min", "max", "sum", "all"]
_PLACE = f"{HIDDEN}place"
_INITIAL = r"^\s*\pL\.?\s*$"
Places = NDArray[np.int64]
Score = Callable[[pl.DataFrame, pl.Expr], pl.Expr]  # from the rival members' cells, and each one's group


@dataclass(frozen=True)
class Members:
    """A batch's rows in order of group, then of preference."""

    places: Places  # of the rows in the batch
    sizes: Places  # of the groups

    @cached_property
    def starts(self) -> Places:
        """Where each group begins among `places`."""
        return np.cumsum(self.sizes) - self.sizes

    @cached_property
    def group(self) -> Places:
        """The group of each of `places`."""
        return np.repeat(np.arange(len(self.sizes)), self.sizes)

    @cached_property
    def masters(self) -> Places:
        return self.places[self.starts]

    def among(self, groups: Places) -> "Members":
        sizes = self.sizes[groups]
        shifts = np.repeat(self.starts[groups] - (np.cumsum(sizes) - sizes), sizes)
        return Members(self.places[shifts + np.arange(len(shifts))], sizes)

    def best(self, score: NDArray[np.int64]) -> Places:
        """For each group, the most preferred of the rows with its highest score. Scores follow `places`."""
        count = len(self.places)
        ranked = np.maximum.reduceat(score * count - np.arange(count), self.starts)
        return self.places.take(np.asarray(-ranked % max(count, 1)))


@dataclass(frozen=True)
class Survivorship:
    by: Sequence[str]
    preferences: Sequence[tuple[pl.Expr, bool]]  # what to sort members by, and whether descending
    strategies: Mapping[str, Strategy]  # for every column that users see
    values: Mapping[str, pl.Expr]  # the columns that are ordered or summed, through their readings
    together: Sequence[Sequence[str]]
    is_placeholder: Callable[[str], pl.Expr]  # for a column of text; true for blanks too

    def members(self, batch: pl.DataFrame) -> Members:
        alone = pl.any_horizontal(_blank(batch, column) for column in self.by)  # a blank groups with nothing
        leader = pl.when(alone).then(_PLACE).otherwise(pl.col(_PLACE).min().over(self.by))
        leaders = batch.with_row_index(_PLACE).select(leader).to_series()
        counts = np.bincount(leaders.to_numpy(), minlength=batch.height)
        # Most groups have one member, and need no ranking.
        contested = pl.Series(counts[leaders.to_numpy()] > 1)
        keys = [pl.lit(leaders), *(key for key, _ in self.preferences), pl.col(ROW)]
        ranked = batch.select(key.alias(str(number)) for number, key in enumerate(keys)).filter(contested)
        descending = [False, *(down for _, down in self.preferences), False]
        order = ranked.select(pl.arg_sort_by(ranked.columns, descending=descending, nulls_last=True)).to_series()
        sizes = counts[counts > 0]
        places = np.repeat(np.flatnonzero(counts), sizes)
        places[np.repeat(sizes > 1, sizes)] = contested.arg_true().gather(order).to_numpy()
        return Members(places, sizes)

    def picks(self, batch: pl.DataFrame, members: Members) -> dict[str, Places]:
        """For each field that one member gives, that member's place in the batch, group by group."""
        contested = np.flatnonzero(members.sizes > 1)

        def best(groups: Places, columns: Sequence[str], score: Score) -> Places:
            chosen, rivals = members.masters.copy(), members.among(groups)
            rows = batch.select(columns)[rivals.places]
            scores = rows.select(score(rows, pl.lit(pl.Series(rivals.group))).fill_null(0)).to_series()
            chosen[groups] = rivals.best(scores.to_numpy())
            return chosen

        # Where the master has a value, the others need not be looked at.
        masters = batch.select(self.strategies.keys())[members.masters[contested]]
        lacking = masters.select((self._worth(masters, column) < 2).alias(column) for column in masters.columns)
        voters = members.among(contested)
        picks: dict[str, Places] = {}
        for block in self.together:
            picks |= dict.fromkeys(block, best(contested[lacking[block[0]].to_numpy()], block, self._block_score))

        def pick(column: str) -> Places:
            strategy = self.strategies[column]
            undecided = lacking[column].to_numpy() | (strategy not in ("first", "most_frequent"))
            if strategy == "most_frequent":
                undecided |= _may_be_outvoted(batch[column], voters)
            return best(contested[undecided], [column], self._score) if undecided.any() else members.masters

        picks |= {name: members.masters for name, how in self.strategies.items() if name in self.by or how == "master"}
        others = [name for name, how in self.strategies.items() if name not in picks and how not in ("sum", "all")]
        return picks | dict(zip(others, in_parallel(pick, others), strict=True))

    def golden(self, batch: pl.DataFrame) -> pl.DataFrame:
        """One row for each group, placed where its first member was."""
        return self._golden(batch, self.members(batch))

    def flagged(self, batch: pl.DataFrame, flag: str) -> pl.DataFrame:
        """Every member as it was, but for the master record, which is flagged and holds the surviving values."""
        members = self.members(batch)
        golden = self._golden(batch, members).with_columns(batch[ROW][members.masters], pl.lit(True).alias(flag))
        others = batch[np.delete(members.places, members.starts)].select(*self.strategies, ROW, ORIGIN)
        others = others.with_columns(self.values[c].alias(c) for c, how in self.strategies.items() if how == "sum")
        return pl.concat([golden, others.with_columns(pl.lit(False).alias(flag))], how="vertical_relaxed")

    def _golden(self, batch: pl.DataFrame, members: Members) -> pl.DataFrame:
        picks = self.picks(batch, members)
        fields = [pl.col(column).gather(pl.Series(picks[column])) for column in picks]
        golden = batch.select(*fields, pl.col(ORIGIN).gather(pl.Series(members.masters)))
        first_rows = np.minimum.reduceat(batch[ROW].to_numpy()[members.places], members.starts)
        gathered = [self._gathered(batch, members, column) for column in self.strategies if column not in picks]
        return golden.with_columns(*gathered, pl.Series(ROW, first_rows)).select(*self.strategies, ROW, ORIGIN)

    def _worth(self, rivals: pl.DataFrame, column: str) -> pl.Expr:
        """2 for a value, 1 for a placeholder such as n/a, 0 for a blank."""
        filled = (~_blank(rivals, column)).cast(pl.Int64)
        if rivals.schema[column] != pl.String:
            return filled * 2
        return pl.when(self.is_placeholder(column)).then(filled).otherwise(2)

    def _block_score(self, rivals: pl.DataFrame, group: pl.Expr) -> pl.Expr:
        """The most preferred member that has the block's first field wins, else one with any of its fields."""
        worth = [self._worth(rivals, column) for column in rivals.columns]
        return (worth[0] == 2) * 3 + pl.max_horizontal(worth)

    def _score(self, rivals: pl.DataFrame, group: pl.Expr) -> pl.Expr:
        [column] = rivals.columns
        strategy, worth = self.strategies[column], self._worth(rivals, column)
        if strategy == "first":
            return worth
        if strategy == "most_frequent":
            # Letter case does not split the vote, and an initial loses a tie.
            text = pl.col(column).cast(pl.String).str.strip_chars().str.to_lowercase()
            votes, spellings = (pl.len().over(group, each).cast(pl.Int64) for each in (text, column))
            merit = ((votes * 2 + ~text.str.contains(_INITIAL)) * rivals.height + spellings).rank("dense")
        elif strategy in ("longest", "shortest"):
            length = pl.col(column).cast(pl.String).str.strip_chars().str.len_chars()
            merit = length.rank("dense", descending=strategy == "shortest")
        else:
            merit = self.values[column].rank("dense", descending=strategy == "min")
        return pl.when(worth == 2).then(merit.fill_null(0).cast(pl.Int64) + 2).otherwise(worth)

    def _gathered(self, batch: pl.DataFrame, members: Members, column: str) -> pl.Series:
        """A field that all members contribute to."""
        if self.strategies[column] == "sum":
            value = self.values[column]
            # Rounded, or 0.1 + 0.2 would show its binary dust.
            total: pl.Expr = pl.when(value.count() > 0).then(value.sum().round(10))
        else:
            text = pl.col(column).cast(pl.String).filter(~_blank(batch, column))
            total = text.unique(maintain_order=True).str.join("; ").replace("", None)
        groups = batch.select(column)[members.places].group_by(pl.Series(ROW, members.group), maintain_order=True)
        return groups.agg(total.alias(column))[column]


def _may_be_outvoted(values: pl.Series, members: Members) -> NDArray[np.bool_]:
    """For each group, whether the master's value is an initial, or is held by fewer than half of the members."""
    own = values[members.masters]
    agreeing = (values[members.places] == own[members.group]).fill_null(False).to_numpy()
    votes = np.bincount(members.group[agreeing], minlength=len(own))
    initial = own.cast(pl.String).str.contains(_INITIAL).fill_null(False)
    return (initial | pl.Series(votes * 2 < members.sizes)).to_numpy()


def _blank(frame: pl.DataFrame, column: str) -> pl.Expr:
    return is_blank(pl.col(column)) if frame.schema[column] == pl.String else pl.col(column).is_null()
