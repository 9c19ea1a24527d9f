"""What a cluster step's preview looks like as a whole, and how it differs from an earlier one."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import polars as pl

from plans.preview.cache import Stored
from plans.preview.changes import as_text, differs
from plans.review.golden import Golden, Merging
from transforms.context import Context
from transforms.duplicates.cluster import NEW_COLUMNS
from transforms.profiling.wording import percent
from transforms.table import HIDDEN, ROW, Table

GROUP = f"{HIDDEN}group"
MOST_SHOWN = 5000  # rows of each table
_SCORE_EDGES = (0, 0.6, 0.7, 0.8, 0.85, 0.9, 0.95, 0.99, 0.999, 1)  # finer where most of them lie
_SIZE_BARS = 8


@dataclass(frozen=True)
class Accuracy:
    """Of pairs of rows. A figure is none if there are no pairs to work it out from."""

    precision: float | None
    recall: float | None


@dataclass(frozen=True)
class Difference:
    merged: int  # clusters that hold rows of several earlier ones
    joined: int  # those earlier ones
    split: int  # earlier clusters whose rows are now in several
    values: int  # of golden records
    rows: pl.DataFrame  # the members of those clusters, with a `GROUP` for those that merge or split together
    golden: pl.DataFrame


@dataclass(frozen=True)
class Impact:
    scores: list[tuple[str, int]]  # of the rows that have a match
    sizes: list[tuple[str, int]]  # of the clusters of several rows
    accuracy: Accuracy | None = None
    accuracy_before: Accuracy | None = None
    difference: Difference | None = None


def impact(
    context: Context, tables: Sequence[Table], prefix: str, earlier: Stored | None, truth: str, merging: Merging | None
) -> Impact:
    """`earlier` is a preview of the same rows under other settings, and `truth` a column of known cluster ids."""
    [table] = tables
    frame, ids = table.collect(), f"{prefix}cluster_id"
    before = earlier.table() if earlier and earlier.folder.exists() and ids in earlier.columns else None
    scores = frame[f"{prefix}match_score"].drop_nulls().to_numpy()
    counts = np.histogram(scores, _SCORE_EDGES)[0].tolist()
    ranges = (f"Rows that score {percent(low)} to {percent(high)}" for low, high in pairwise(_SCORE_EDGES))
    score_bars = list(zip(ranges, counts, strict=True))
    largest = _SIZE_BARS + 1
    sizes = np.bincount(frame[ids].unique_counts().clip(upper_bound=largest), minlength=largest + 1)
    size_bars = [(f"Clusters of {n}{' or more' * (n == largest)} rows", int(sizes[n])) for n in range(2, largest + 1)]
    known = truth in frame.columns
    return Impact(
        score_bars,
        size_bars,
        _accuracy(table, ids, truth) if known else None,
        _accuracy(before, ids, truth) if known and before else None,
        _difference(context, before, table, prefix, merging) if before else None,
    )


def _accuracy(table: Table, ids: str, truth: str) -> Accuracy:
    """Rows whose truth is blank are not counted."""
    rows = table.select(found=ids, true=table.filled(truth)).collect().drop_nulls()

    def pairs(*by: str) -> int:
        sizes = rows.group_by(by).len()["len"].cast(pl.Int64)
        return int((sizes * (sizes - 1) // 2).sum())

    right, found, true = pairs("found", "true"), pairs("found"), pairs("true")
    return Accuracy(right / found if found else None, right / true if true else None)


def _difference(context: Context, before: Table, after: Table, prefix: str, merging: Merging | None) -> Difference:
    ids, old, new = f"{prefix}cluster_id", before.collect(), after.collect()
    flows = pl.DataFrame({"old": old[ids], "new": new[ids]}).unique(maintain_order=True)
    flows = flows.with_columns(merged=pl.col("new").is_duplicated(), split=pl.col("old").is_duplicated())
    flows = flows.filter(pl.col("merged") | pl.col("split"))
    touched = new[ids].is_in(flows["new"].implode())
    old, new = old.filter(touched), new.filter(touched)
    columns = [name for name in after.columns if name not in {prefix + each for each in NEW_COLUMNS}]

    records = []
    for table, members, side in ((before, old, "old"), (after, new, "new")):
        golden = Golden.of(context, table, ids, merging).records(members)
        records.append(flows.select(pl.col(side).alias(ids)).join(golden, on=ids, maintain_order="left"))
    changes = pl.concat(
        flows.select("old", "new", Field=pl.lit(name))
        .with_columns(Before=as_text(records[0][name]), Now=as_text(records[1][name]))
        .filter(differs(records[0][name], records[1][name]))
        for name in columns
    )
    first = changes.sort("new", "old", maintain_order=True).head(MOST_SHOWN)

    merged, split = flows.filter("merged")["new"].unique(), flows.filter("split")["old"].unique()
    what = pl.DataFrame({"old": old[ids], "new": new[ids], ROW: new[ROW]}).with_row_index("place")
    joins, parts = pl.col("new").is_in(merged.implode()), pl.col("old").is_in(split.implode())
    change = pl.when(joins & parts).then(pl.lit("Moves")).when(joins).then(pl.lit("Merges")).otherwise(pl.lit("Splits"))
    group = pl.when(parts).then(pl.col(ROW).min().over("old")).otherwise(pl.col(ROW).min().over("new"))
    what = what.with_columns(change=change, group=group).sort("group", "new", "old", ROW).head(MOST_SHOWN)
    own = what.select(**{GROUP: "group", "Change": "change", "Cluster before": "old", "Cluster now": "new"})
    rows = own.hstack(new.select(name for name in columns if name not in own.columns)[what["place"]])
    golden = first.rename({"old": "Cluster before", "new": "Cluster now"})
    return Difference(len(merged), flows.filter("merged")["old"].n_unique(), len(split), changes.height, rows, golden)
