"""A row can match by saying less, as J. Quill matches John Quill. If it matches Jane too, it joins neither."""

from collections.abc import Sequence
from dataclasses import dataclass

import polars as pl

from transforms.matching.rules.criteria import LEFT
from transforms.table import ROW, Table


@dataclass(frozen=True)
class Aspect:
    """Something that a row may leave open, such as the given name or the house number."""

    field: str
    certain: str  # the field, where it is not left open

    @property
    def leaning(self) -> str:
        """The links' column that tells which of the two rows leaves it open."""
        return f"leaning {self.field}"


def without_vague_links(links: Table, fields: Table, aspects: Sequence[Aspect]) -> tuple[Table, Table | None]:
    """The links that stand, and the `ROW`s that were left undecided."""
    leanings = [aspect.leaning for aspect in aspects]
    leans = {name: pl.col(name).fill_null(0) > 0 for name in leanings}
    used = links.totals(leans)
    if not any(used.values()):
        return links.drop(*leanings), None
    # Rows that are linked for certain make one party, and are decided together.
    parties = links.filter(~pl.any_horizontal(leans.values())).components("left", "right").rename({"node": ROW})
    fields = fields.join(parties, [ROW], "left").with_columns(party=pl.coalesce("component", ROW))
    first, *others = (_refused(links.filter(leans[a.leaning]), fields, a) for a in aspects if used[a.leaning])
    refused = first.union(*others)
    torn = refused.filter(pl.col("torn")).select("party")
    standing = links.drop(*leanings).join(refused.select("left", "right", "rule"), ["left", "right", "rule"], "anti")
    return standing, fields.select(ROW, "party").join(torn, ["party"], "semi").select(ROW)


def _refused(links: Table, fields: Table, aspect: Aspect) -> Table:
    """The links by which a party would get two answers. It is `torn` if it has no answer of its own."""
    is_left = pl.col(aspect.leaning) == LEFT
    vague, precise = (pl.when(is_left).then(a).otherwise(b) for a, b in (("left", "right"), ("right", "left")))
    offers = links.select("left", "right", "rule", vague=vague, precise=precise)
    offers = offers.join(fields.select("party", vague=ROW), ["vague"])
    offers = offers.join(fields.select(precise=ROW, answer=aspect.field), ["precise"])
    own = fields.select("party", answer=aspect.certain).filter(pl.col("answer").is_not_null())
    own = own.join(offers.select("party"), ["party"], "semi").per_group(["party"], pl.DataFrame.unique)
    settled = own.select("party", settled=pl.lit(True)).per_group(["party"], pl.DataFrame.unique)
    offers = offers.join(own, ["party", "answer"], "anti").join(settled, ["party"], "left")
    rivals = pl.col("answer").n_unique().over("party") > 1
    offers = offers.per_group(["party"], lambda batch: batch.filter(rivals | pl.col("settled").is_not_null()))
    return offers.select("left", "right", "rule", "party", torn=pl.col("settled").is_null())
