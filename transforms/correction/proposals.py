"""What discovery proposes: each `value`, its `rows`, and the `leading` value that it spells, or none if invalid."""

from collections.abc import Mapping

import polars as pl

from qkb.domains import edits
from qkb.domains.model import Domain
from transforms.profiling.wording import several
from transforms.step import listed

PROPOSALS = pl.Schema({"value": pl.String, "rows": pl.Int64, "leading": pl.String})
_VALUE, _LEADING = pl.col("value"), pl.col("leading")
IN_WORDS = pl.coalesce(
    pl.when(_VALUE == _LEADING).then(pl.lit("New value")), pl.format("↳ Synonym of {}", _LEADING), pl.lit("Invalid")
).alias("Proposal")


def ranked(proposals: pl.DataFrame) -> pl.DataFrame:
    """The groups that call for a look come first, each under its leader."""
    alone = (_VALUE == _LEADING).all().over("leading")
    order = _LEADING.is_null(), alone, -pl.sum("rows").over("leading"), _LEADING, _VALUE != _LEADING, -pl.col("rows")
    return proposals.sort(*order, _VALUE)


def regrouped(proposals: pl.DataFrame, leaders: Mapping[str, str]) -> pl.DataFrame:
    """These values get new leaders, and a former leader's group follows it."""
    moved = (each.replace_strict(leaders, default=None, return_dtype=pl.String) for each in (_VALUE, _LEADING))
    return ranked(proposals.with_columns(leading=pl.coalesce(*moved, _LEADING)))


def accepted(domain: Domain, proposals: pl.DataFrame) -> Domain:
    groups = proposals.drop_nulls("leading").group_by("leading", maintain_order=True).agg("value")
    invalid = proposals.filter(_LEADING.is_null())["value"].to_list()
    return edits.with_invalid(edits.with_synonyms(domain, dict(groups.rows())), invalid)


def summary(proposals: pl.DataFrame) -> str:
    kinds = {"new value": _VALUE == _LEADING, "synonym": _VALUE != _LEADING, "invalid value": _LEADING.is_null()}
    counts = proposals.select(**kinds).sum().row(0, named=True)
    return listed([several(count, kind) for kind, count in counts.items() if count]) or "nothing"
