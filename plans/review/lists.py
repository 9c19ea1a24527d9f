"""What there is to review: clusters, the most doubtful first; near misses; and the rows that a search finds."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property

import polars as pl

from plans.preview.changes import as_text
from plans.preview.summaries import contents
from plans.review.cases import Entry, Listing
from plans.review.parts import Parts
from qkb.content import Content
from transforms.profiling.wording import percent, several
from transforms.table import Table

MOST_LISTED, _MOST_FOUND = 2000, 100
_RIVALS = 4  # shown beside a row that fits several clusters
_COMPARED_COLUMNS = 12
_NAMINGS: tuple[tuple[Content, ...], ...] = (
    ("name",),
    ("given_name", "family_name"),
    ("organization",),
    ("family_name",),
)


@dataclass
class Lists:
    parts: Parts

    @cached_property
    def columns(self) -> list[str]:
        """All but the row key, unless there is nothing else."""
        whole = self.parts.whole
        return [name for name in whole.rows.columns if name not in whole.setup.key] or whole.rows.columns

    def clusters(self, seen: Collection[str]) -> Listing:
        """`seen` are the keys that somebody has decided on. Clusters of only these come last."""
        members = self.parts.whole.members.collect().with_row_index("place")
        members = members.with_columns(seen=self.parts.keys.is_in(pl.Series(list(seen), dtype=pl.String).implode()))
        members = members.filter((pl.col("size") > 1) | pl.col("review"))
        members = members.with_columns(unlike=self._unlikeness(members))
        by_strength = pl.col("place").sort_by("score", "unlike", "place", descending=[False, True, True])
        clusters = members.group_by("cluster").agg(
            pl.col("size").first(),
            pl.col("undecided", "review", "conflict").any(),
            pl.col("seen").all(),
            pl.col("score").min().round(3),
            pl.col("unlike").max(),
            place=by_strength.last(),
            weakest=by_strength.first(),
        )
        order = {"seen": False, "undecided": True, "review": True, "score": False, "conflict": True, "unlike": True}
        first = clusters.sort(*order, "place", descending=[*order.values(), False]).head(MOST_LISTED)
        rivals = self._rivals(first.filter("undecided")["cluster"])
        entries = [
            Entry(
                title,
                f"{several(each['size'], 'row')} · {_doubt(each)}",
                list(dict.fromkeys([each["place"], *rivals.get(each["cluster"], ()), each["weakest"]])),
                each["review"],
                each["seen"],
            )
            for title, each in zip(self.titles(first["place"].to_list()), first.iter_rows(named=True), strict=True)
        ]
        return Listing(entries, clusters.height)

    def near_misses(self, pairs: Table) -> Listing:
        first = pairs.head(MOST_LISTED)
        lefts, rights = (self.parts.places_of_rows(first[side]).to_list() for side in ("left", "right"))
        lines = zip(self.titles(lefts), self.titles(rights), first["score"], lefts, rights, strict=True)
        entries = [Entry(ours, f"{percent(score)} · {theirs}", places) for ours, theirs, score, *places in lines]
        return Listing(entries, pairs.count())

    def found(self, text: str) -> Listing:
        """The rows that hold every word, after the one that goes by that name."""
        rows, keyed = self.parts.rows, bool(self.parts.whole.setup.key)
        cells = [as_text(rows[name]) for name in self.parts.whole.rows.columns]
        places = pl.int_range(rows.height, eager=True)
        for word in text.split():
            pattern = f"(?i){pl.escape_regex(word)}"
            holds = pl.select(pl.any_horizontal(pl.lit(each).str.contains(pattern) for each in cells)).to_series()
            places, cells = places.filter(holds), [each.filter(holds) for each in cells]
        numbered = [int(text) - 1] if text.isdecimal() and len(text) < 20 and 0 < int(text) <= rows.height else []
        named = list(self.parts.places_of([text]).values()) if keyed else numbered
        first = list(dict.fromkeys([*named, *places.head(_MOST_FOUND)]))
        others = [name for name in self.columns if name not in self._naming][:4] or self._naming
        lines = zip(self.titles(first), self.names(first), self._joined(first, others, ", "), first, strict=True)
        entries = [Entry(title, f"{name} · {more}", [place]) for title, name, more, place in lines]
        return Listing(entries, max(len(places), len(entries)))

    def names(self, places: list[int]) -> list[str]:
        if self.parts.whole.setup.key:
            return self.parts.keys.gather(places).to_list()
        return [str(place + 1) for place in places]

    def titles(self, places: list[int]) -> list[str]:
        titles = zip(self._joined(places, self._naming, " "), self.names(places), strict=True)
        return [title or f"Row {name}" for title, name in titles]

    @cached_property
    def _naming(self) -> list[str]:
        whole = self.parts.whole
        held = {content: name for name, content in reversed(contents(whole.rows, whole.context.knowledge).items())}
        namings = ([held[part] for part in parts] for parts in _NAMINGS if held.keys() >= set(parts))
        return next(namings, self.columns[:2])

    def _joined(self, places: list[int], columns: Sequence[str], separator: str) -> list[str]:
        cells = zip(*(as_text(self.parts.rows[name].gather(places)) for name in columns), strict=True)
        return [" ".join(separator.join(filter(None, values))[:200].split()) for values in cells]

    def _unlikeness(self, members: pl.DataFrame) -> pl.Series:
        """In how many fields each member contradicts its cluster's first row. It ranks clusters of one score."""
        firsts, counts = self.parts.places_of_rows(members["cluster"]), pl.zeros(members.height, pl.Int32, eager=True)
        for name in self.columns[:_COMPARED_COLUMNS]:
            ours, theirs = (
                as_text(self.parts.rows[name].gather(places)).str.to_lowercase().replace("", None)
                for places in (members["place"], firsts)
            )
            counts += (ours != theirs).fill_null(False).cast(pl.Int32)
        return counts

    def _rivals(self, rows: pl.Series) -> dict[int, list[int]]:
        """For each of these `ROW`s, the places of the rows that it is most like."""
        found = self.parts.whole.resolution.matches
        pairs = pl.concat(
            table.select(row=ours, other=theirs, score="score").filter(pl.col("row").is_in(rows.implode())).collect()
            for table in filter(None, (found.links, found.near_misses))
            for ours, theirs in (("left", "right"), ("right", "left"))
        )
        pairs = pairs.with_columns(self.parts.places_of_rows(pairs["other"]).alias("other"))
        best = pl.col("other").sort_by(-pl.col("score"), "other").unique(maintain_order=True).head(_RIVALS)
        return dict(pairs.group_by("row").agg(best).iter_rows())


def _doubt(cluster: dict[str, float]) -> str:
    if cluster["undecided"]:
        return "fits several clusters"
    if cluster["review"]:
        return f"weak match, {percent(cluster['score'])}"
    return "linked in a chain" if cluster["conflict"] else percent(cluster["score"])
