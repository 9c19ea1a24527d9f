"""Chooses, for each group and field, the member whose value survives."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
import polars as pl
from numpy.typing import NDArray

from qkb.readings import is_blank
from transforms.table import ORIGIN, ROW

Strategy = Literal["first", "master", "most_frequent", "longest", "shortest", "min", "max", "sum", "all"]
Places = NDArray[np.int64]


@dataclass(frozen=True)
class Members:
    """A batch's rows in order of group, then of preference."""

    places: Places  # of the rows in the batch
    starts: Places  # where each group begins among `places`
    group: Places  # the group of each of `places`

    @property
    def masters(self) -> Places:
        return self.places[self.starts]

    @property
    def contested(self) -> NDArray[np.bool_]:
        """For each of `places`, whether its group has other members."""
        return (np.diff(self.starts, append=len(self.places)) > 1)[self.group]

    def best(self, score: NDArray[np.int64]) -> Places:
        """For each group, the most preferred of the rows with its highest score. Scores follow `places`."""
        count = len(self.places)
        ranked = np.maximum.reduceat(score * count - np.arange(count), self.starts)
        return self.places[-ranked % max(count, 1)]


@dataclass(frozen=True)
class Survivorship:
    by: Sequence[str]
    preferences: Sequence[tuple[pl.Expr, bool]]  # what to sort members by, and whether descending
    strategies: Mapping[str, Strategy]  # for every column that users see
    values: Mapping[str, pl.Expr]  # the columns that are ordered or summed, through their readings
    together: Sequence[Sequence[str]]
    is_placeholder: Callable[[pl.Series], pl.Series]

    def members(self, batch: pl.DataFrame) -> Members:
        alone = pl.any_horizontal(_blank(batch, column) for column in self.by)  # a blank groups with nothing
        first_row = pl.when(alone).then(ROW).otherwise(pl.col(ROW).min().over(self.by))
        keys = [first_row, *(key for key, _ in self.preferences), pl.col(ROW)]
        ordered = batch.select(key.alias(str(place)) for place, key in enumerate(keys)).with_row_index()
        descending = [False, *(down for _, down in self.preferences), False]
        ordered = ordered.sort(ordered.columns[1:], descending=descending, nulls_last=True)
        begins = np.diff(ordered["0"].to_numpy(), prepend=-1) != 0
        return Members(ordered["index"].to_numpy().astype(np.int64), np.flatnonzero(begins), np.cumsum(begins) - 1)

    def picks(self, batch: pl.DataFrame, members: Members) -> dict[str, Places]:
        """For each field that one member gives, that member's place in the batch, group by group."""
        contested = members.contested
        rivals = batch[members.places[contested]]
        group = pl.lit(pl.Series(members.group[contested]))

        def best(score: pl.Expr) -> Places:
            scores = np.zeros(len(members.places), np.int64)
            scores[contested] = rivals.select(score.fill_null(0)).to_series().to_numpy()
            return members.best(scores)

        picks: dict[str, Places] = {}
        for columns in self.together:
            # The most preferred member that has the block's first field, else any of its fields.
            worth = [self._worth(rivals, column) for column in columns]
            picks |= dict.fromkeys(columns, best((worth[0] == 2) * 3 + pl.max_horizontal(worth)))
        for column, strategy in self.strategies.items():
            if column in self.by or strategy == "master":
                picks[column] = members.masters
            elif column not in picks and strategy not in ("sum", "all"):
                picks[column] = best(self._score(rivals, column, group))
        return picks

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
        return filled * (2 - pl.lit(self.is_placeholder(rivals[column])).cast(pl.Int64))

    def _score(self, rivals: pl.DataFrame, column: str, group: pl.Expr) -> pl.Expr:
        strategy, worth = self.strategies[column], self._worth(rivals, column)
        if strategy == "first":
            return worth
        if strategy == "most_frequent":
            merit = pl.len().over(group, column)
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
            total = pl.when(value.count() > 0).then(value.sum().round(10))  # or 0.1 + 0.2 would show its binary dust
        else:
            text = pl.col(column).cast(pl.String).filter(~_blank(batch, column))
            total = text.unique(maintain_order=True).str.join("; ").replace("", None)
        groups = batch.select(column)[members.places].group_by(pl.Series(ROW, members.group), maintain_order=True)
        return groups.agg(total.alias(column))[column]


def _blank(frame: pl.DataFrame, column: str) -> pl.Expr:
    return is_blank(pl.col(column)) if frame.schema[column] == pl.String else pl.col(column).is_null()
