"""From weighed pairs to the links that hold."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np
import polars as pl

from transforms.matching.automatic.model import Model
from transforms.matching.automatic.observing import Observer
from transforms.matching.automatic.pairing import Pairing
from transforms.matching.automatic.preparing import COPIES, FIRST, Prepared
from transforms.matching.automatic.resolving import DOUBT, Resolver, among_rivals, ends
from transforms.matching.automatic.sampling import named_pairs
from transforms.matching.candidates import Places
from transforms.table import ROW, Table

Progress = Callable[[str, float | None], None]

_CERTAIN = 7  # bits above the threshold at which a link needs no second look
_PAIR = ("left", "right", "bits")


@dataclass(frozen=True)
class Linked:
    weighed: Table  # `left`, `right`, `bits`: every pair that came near
    links: Table  # the same columns, for those that hold
    twins: Table  # and for the copies of a row
    undecided: Table  # `ROW`


def linked(prepared: Prepared, pairing: Pairing, model: Model, threshold: float, progress: Progress) -> Linked:
    weigh = partial(_weighed, observer=prepared.observer, model=model, floor=threshold - DOUBT)
    weighed = pairing.compared(weigh, advanced=partial(progress, "comparing rows"))
    progress("settling doubtful links", None)
    if pairing.scope == "one_to_one":
        links, undecided = _one_to_one(weighed, prepared.rows, threshold)
        twins = links.filter(pl.lit(False))
    else:
        links, undecided = _by_clusters(weighed, prepared.rows, Resolver(prepared.observer, model, threshold))
        twins = _twins(prepared, links, model, threshold)
    copied = prepared.copies.join(undecided.rename({ROW: FIRST}), [FIRST], "semi").select(ROW)
    return Linked(weighed.select(*_PAIR), links, twins, undecided.union(copied))


def _weighed(
    rows: pl.DataFrame, left: Places, right: Places, observer: Observer, model: Model, floor: float
) -> pl.DataFrame:
    seen = observer.without_echoes(observer(rows, left, right, worded=False))
    if texts := [place for place, field in enumerate(observer.fields) if field.kind.worded]:
        # Texts are read only where they could yet make a match.
        most = sum(model.tables[place][0].max() for place in texts)
        hopeful = np.flatnonzero(model.relation(seen, 0) + most >= floor)
        left, right = left[hopeful], right[hopeful]
        seen = seen[:, hopeful] + observer(rows, left, right, worded=True)
    bits = model.bits(seen, floor)
    near = np.flatnonzero(bits >= floor)
    return named_pairs(rows, left[near], right[near]).with_columns(bits=bits[near])


def _by_clusters(weighed: Table, rows: Table, resolver: Resolver) -> tuple[Table, Table]:
    """Certain links make cores. Only cores with a doubtful link between them are looked at again."""
    weighed, certain = weighed.select(*_PAIR), pl.col("bits") >= max(resolver.threshold, 0) + _CERTAIN
    cores = weighed.filter(certain).components("left", "right")
    doubtful = weighed.filter(~certain)
    for side in ("left", "right"):
        doubtful = doubtful.join(
            cores.select(**{side: pl.col("node"), f"{side} core": pl.col("component")}), [side], "left"
        )
        doubtful = doubtful.with_columns(pl.coalesce(f"{side} core", side).alias(f"{side} core"))
    inside = pl.col("left core") == pl.col("right core")
    settled = doubtful.filter(inside & (pl.col("bits") > resolver.threshold)).select(*_PAIR)
    doubtful = doubtful.filter(~inside)

    groups = doubtful.components("left core", "right core").rename({"node": "core"})
    members = cores.select(**{ROW: pl.col("node"), "core": pl.col("component")}).filter(pl.col(ROW) != pl.col("core"))
    members = members.join(groups, ["core"]).union(groups.select(pl.col("core").alias(ROW), "core", "component"))
    lists = doubtful.per_group(["left"], lambda batch: batch.group_by(pl.col("left").alias(ROW)).agg("right", "bits"))
    found = rows.join(members.join(lists, [ROW], "left"), [ROW]).per_group(["component"], resolver)
    merges = found.filter(pl.col("right").is_not_null())
    return weighed.filter(certain).union(settled, merges), found.filter(pl.col("right").is_null()).select(
        **{ROW: pl.col("left")}
    )


def _one_to_one(weighed: Table, rows: Table, threshold: float) -> tuple[Table, Table]:
    """A row that has a copy in its own source is its own rival."""
    copied = rows.filter(pl.col(COPIES) > 0).select(ROW, copied=pl.lit(True))
    for side in ("left", "right"):
        weighed = weighed.join(copied.rename({ROW: side, "copied": f"{side} copied"}), [side], "left")
    groups = weighed.components("left", "right").rename({"node": "left"})

    def shared_out(batch: pl.DataFrame) -> pl.DataFrame:
        return batch.with_columns(left_over=among_rivals(batch["bits"].to_numpy(), *ends(batch)))

    weighed = weighed.join(groups, ["left"]).per_group(["component"], shared_out)
    holds = (pl.col("left_over") > max(threshold, 0) + 0.5) | (
        (pl.col("left_over") > threshold) & (pl.col("left_over") > pl.col("bits") - 0.5)
    )
    links = weighed.filter(holds & pl.col("left copied").is_null() & pl.col("right copied").is_null())
    torn = _rows_of(weighed.filter((pl.col("bits") > threshold) & (pl.col("left_over") > threshold - 3)))
    return links.select("left", "right", bits="left_over"), torn.join(_rows_of(links), [ROW], "anti").per_group(
        [ROW], pl.DataFrame.unique
    )


def _rows_of(links: Table) -> Table:
    return links.select(**{ROW: pl.col("left")}).union(links.select(**{ROW: pl.col("right")}))


def _twins(prepared: Prepared, links: Table, model: Model, threshold: float) -> Table:
    """Equal rows are one, unless they say too little: two rows with nothing but the city Leeds."""
    observer = prepared.observer

    def with_itself(batch: pl.DataFrame) -> pl.DataFrame:
        places = np.arange(batch.height)
        seen = observer(batch.rechunk(), places, places)
        bits = model.bits(observer.without_echoes(seen))
        whole = (seen[[not field.kind.optional for field in observer.fields]] > 0).all(axis=0) & seen.any(axis=0)
        return batch.select(left=ROW).with_columns(bits=np.where(whole, np.maximum(bits, threshold + _CERTAIN), bits))

    firsts = prepared.rows.filter(pl.col(COPIES) > 0).map(with_itself)
    enough = pl.col("bits") > threshold
    weak = firsts.filter(~enough).join(_rows_of(links).rename({ROW: "left"}), ["left"], "semi")
    return prepared.copies.select(left=FIRST, right=ROW).join(firsts.filter(enough).union(weak), ["left"])
