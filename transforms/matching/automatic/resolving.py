"""Settles the links that are not beyond doubt, by comparing whole clusters and weighing rivals against each other."""

from dataclasses import dataclass

import numpy as np
import polars as pl
from numpy.typing import NDArray

from transforms.matching.automatic.frequencies import BANDS, band_of
from transforms.matching.automatic.kinds import DIFFERENT
from transforms.matching.automatic.model import Bits, Model
from transforms.matching.automatic.observing import Observer, level_of
from transforms.matching.candidates import Places, in_parallel
from transforms.matching.links import CONTENT
from transforms.table import ROW

_SPEAKERS = 8  # rows that stand for a cluster when it is compared
_ROWS = 80_000  # about as many are settled at a time
_ROUNDS = 12
_BEST_SAY = 2 / 3  # of two clusters' likest names, against the average
# With no other field in support, that say grows with the average: one like pair cannot join two unlike clusters.
_AVERAGE_LEVELS = (3, 4.5)
_APART = 3.0  # bits below the threshold at which two clusters are rivals
_LEAD = 1.0  # bits by which a cluster must beat a rival
DOUBT = 3.0  # links this many bits short of the threshold may still hold once the clusters around them are known


def ends(links: pl.DataFrame) -> tuple[Places, Places]:
    """One to one, links are rivals when they join one row to rows of one other source. Numbers such sets."""
    forward = pl.col("left source") < pl.col("right source")
    sets = pl.struct(row="left", source="right source").hash(), pl.struct(row="right", source="left source").hash()
    numbered = links.select(
        ours=pl.when(forward).then(sets[0]).otherwise(sets[1]).rank("dense"),
        theirs=pl.when(forward).then(sets[1]).otherwise(sets[0]).rank("dense"),
    )
    return numbered["ours"].to_numpy().astype(np.intp), numbered["theirs"].to_numpy().astype(np.intp)


def among_rivals(bits: Bits, ours: Places, theirs: Places) -> Bits:
    """The bits left to each link when only one may hold of those with the same number in `ours`, or in `theirs`.

    By belief propagation: a link's odds are divided by the odds that each end is taken by another.
    """
    odds = np.exp2(bits.clip(-60, 40), dtype=np.float64)
    free = [np.ones(len(odds)), np.ones(len(odds))]
    for _ in range(8):
        for side, ends in enumerate((ours, theirs)):
            offers = odds * free[1 - side]
            free[side] = 1 / (1 + (np.bincount(ends, offers)[ends] - offers).clip(0))
    return np.asarray(np.log2(odds * free[0] * free[1]), np.float32)


@dataclass(frozen=True)
class Resolver:
    """It can be sent to other processes."""

    observer: Observer
    model: Model
    threshold: float

    def __call__(self, rows: pl.DataFrame) -> pl.DataFrame:
        """Each row has its `component`, its `core`, and its doubtful links as lists: `right` and `bits`.

        Gives a link for each merge, and a link without a `right` for each row that fits two clusters.
        """
        threads = min(pl.thread_pool_size(), rows.height // (_ROWS // 4) + 1)
        share = pl.col("component").hash() % (threads * (rows.height // (threads * _ROWS) + 1))
        parts = rows.select(CONTENT, share=share).with_row_index().sort(CONTENT).partition_by("share")
        return pl.concat(in_parallel(lambda part: self._resolved(rows[part["index"]]), parts) or [self._resolved(rows)])

    def _resolved(self, rows: pl.DataFrame) -> pl.DataFrame:
        """For rows in the order of their `CONTENT`."""
        rows = rows.with_row_index("place")
        links = rows.select("place", "right", "bits").explode("right", "bits").drop_nulls()
        links = links.join(rows.select(right=ROW, other="place"), on="right")
        links = links.select("bits", a=pl.min_horizontal("place", "other"), b=pl.max_horizontal("place", "other"))
        links = links.sort("bits", "a", "b", descending=[True, False, False])
        left, right = (links[end].to_numpy().astype(np.intp) for end in "ab")
        labels = rows.select(pl.col("place").min().over("core")).to_series().to_numpy().astype(np.intp)
        changed, torn = np.bincount(labels, minlength=rows.height) > 1, np.zeros(rows.height, bool)
        merges = [(left[:0], right[:0], np.zeros(0, np.float32))]
        scores = links["bits"].to_numpy()
        for _ in range(_ROUNDS):
            # The best link between each two clusters stands for them.
            a, b = labels[left], labels[right]
            _, first = np.unique(np.minimum(a, b) * rows.height + np.maximum(a, b), return_index=True)
            first = np.sort(first[a[first] != b[first]])
            left, right, scores, a, b = left[first], right[first], scores[first], a[first], b[first]
            clusters = _Clusters(rows, labels)
            fresh = np.flatnonzero(changed[a] | changed[b])
            scores[fresh] = self._between(clusters, left[fresh], right[fresh])
            chosen, torn = self._chosen(clusters, a, b, scores)
            if not len(chosen):
                break
            merges.append((left[chosen], right[chosen], scores[chosen]))
            target = np.arange(rows.height)
            smaller = clusters.yields(a[chosen], b[chosen])
            target[np.where(smaller, a[chosen], b[chosen])] = hubs = np.where(smaller, b[chosen], a[chosen])
            labels, changed = target[labels], np.zeros(rows.height, bool)
            changed[hubs] = True
        ids = rows[ROW]
        left, right, bits = (np.concatenate(column) for column in zip(*merges, strict=True))
        made = pl.DataFrame({"left": ids[left], "right": ids[right], "bits": bits})
        return pl.concat([made, ids.filter(torn[labels]).to_frame("left")], how="diagonal")

    def _chosen(self, clusters: "_Clusters", a: Places, b: Places, scores: Bits) -> tuple[Places, NDArray[np.bool_]]:
        """The pairs of clusters that merge in this round, and the clusters that cannot choose between two."""
        good = np.flatnonzero(scores > self.threshold)
        pair, own, other = np.tile(good, 2), np.append(a[good], b[good]), np.append(b[good], a[good])
        order = np.lexsort((pair, -scores[pair], own))
        pair, own, other = pair[order], own[order], other[order]

        best = np.flatnonzero(np.diff(own, prepend=-1))
        rivalled = best[np.append(own, -1)[best + 1] == own[best]]
        rivalled = rivalled[scores[pair[rivalled]] - scores[pair[rivalled + 1]] < _LEAD]
        rivalled = rivalled[
            clusters.sizes[own[rivalled]] <= clusters.sizes[other[rivalled]] + clusters.sizes[other[rivalled + 1]]
        ]
        apart = self._between(clusters, other[rivalled], other[rivalled + 1]) < self.threshold - _APART
        torn = np.zeros(len(clusters.sizes), bool)
        torn[own[rivalled[apart]]] = True

        free = ~torn[own] & ~torn[other]
        pair, own, other = pair[free], own[free], other[free]
        best = np.flatnonzero(np.diff(own, prepend=-1))
        pair, own, other = pair[best], own[best], other[best]
        # A cluster joins a larger one that stays where it is. That takes in no more clusters at once than it has
        # rows, and only if its own first choice is among them.
        choice = np.full(len(clusters.sizes), -1)
        choice[own] = other
        stays = (choice[choice[other]] == other) & clusters.yields(choice[other], other)
        joining = np.flatnonzero(stays & clusters.yields(own, other))
        joining = joining[np.lexsort((pair[joining], -scores[pair[joining]], other[joining]))]
        turn = np.arange(len(joining)) - np.searchsorted(other[joining], other[joining])
        return pair[joining[turn < np.maximum(clusters.sizes[other[joining]] // 2, 1)]], torn

    def _between(self, clusters: "_Clusters", left: Places, right: Places) -> Bits:
        """For the clusters of these rows. In each field, the two rows that say most speak for them."""
        if not len(left):
            return np.zeros(0, np.float32)
        ours, theirs, starts = clusters.crossed(left, right)
        seen = self.observer(clusters.rows, ours, theirs)
        best = np.maximum.reduceat(seen, starts, axis=1)
        larger = np.maximum(*(clusters.sizes[clusters.labels[side]] for side in (left, right))).clip(1, _SPEAKERS)
        supported = np.zeros(len(left), bool)
        for field, observed in zip(self.observer.fields, best, strict=True):
            supported |= (level_of(observed) > field.kind[DIFFERENT]) & (not field.kind.names_it)
        for place, field in enumerate(self.observer.fields):
            kind, levels, level = field.kind, level_of(seen[place]), level_of(best[place])
            filled = np.add.reduceat(levels > 0, starts, dtype=np.int32).clip(1)
            if kind.names_it:  # nearer the average, or like names would chain without end
                mean = np.add.reduceat(seen[place], starts, dtype=np.int32) / filled
                say = np.where(supported, _BEST_SAY, np.interp(mean / BANDS, _AVERAGE_LEVELS, (0, _BEST_SAY)))
                best[place] = mean + (best[place] - mean) * say
                continue
            # An agreement that one pair of many shows is so many times likelier by chance.
            agreeing = np.add.reduceat(levels > kind[DIFFERENT], starts, dtype=np.int32).clip(1)
            best[place] -= np.minimum(best[place] % BANDS, band_of((filled / agreeing) ** 3))
            if kind.lasting:
                best[place] += (((filled // larger).clip(1) - 1) * (level == kind[DIFFERENT])).astype(np.uint16)
        return self.model.bits(self.observer.without_echoes(best))


class _Clusters:
    """A cluster's label is the place of one of its rows."""

    def __init__(self, rows: pl.DataFrame, labels: Places) -> None:
        self.rows, self.labels = rows, labels
        self.sizes = np.bincount(labels, minlength=len(labels))
        self.starts = np.cumsum(self.sizes) - self.sizes
        self.members = np.argsort(labels, kind="stable")

    def yields(self, a: Places, b: Places) -> NDArray[np.bool_]:
        """Whether the first is the one to move: the smaller, or of two equals the later."""
        return np.where(self.sizes[a] == self.sizes[b], a > b, self.sizes[a] < self.sizes[b])

    def crossed(self, left: Places, right: Places) -> tuple[Places, Places, Places]:
        """Each speaker for the cluster of `left` with each for that of `right`, and where each such set begins."""
        a, b = self.labels[left], self.labels[right]
        ours, theirs = np.minimum(self.sizes[a], _SPEAKERS), np.minimum(self.sizes[b], _SPEAKERS)
        counts = ours * theirs
        starts = np.cumsum(counts) - counts
        pair = np.repeat(np.arange(len(a)), counts)
        first, second = np.divmod(np.arange(counts.sum()) - starts[pair], theirs[pair])
        sides = []
        for row, cluster, turn in ((left[pair], a[pair], first), (right[pair], b[pair], second)):
            # In a cluster too large for all to speak, the linked row is one of those that do.
            linked = (turn == 0) & (self.sizes[cluster] > _SPEAKERS)
            sides.append(np.where(linked, row, self.members[self.starts[cluster] + turn]))
        return sides[0], sides[1], starts
