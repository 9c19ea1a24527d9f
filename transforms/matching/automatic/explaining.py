"""The evidence for a pair of rows, field by field."""

import numpy as np
import polars as pl

from transforms.formats.values import plain
from transforms.matching.automatic.fields import Field
from transforms.matching.automatic.model import Model, probability
from transforms.matching.automatic.observing import Observer, level_of
from transforms.matching.automatic.preparing import FIRST, Prepared
from transforms.matching.automatic.relations import RIVALS
from transforms.matching.automatic.settings import Weights
from transforms.matching.candidates import Places
from transforms.matching.links import Comparison
from transforms.table import ROW, Table

RULE = "automatic"


def traced(rows: pl.DataFrame, left: Places, right: Places, observer: Observer, model: Model) -> pl.DataFrame:
    seen = observer.without_echoes(observer(rows, left, right))
    weights = {
        f"weight of {field.name}": table[0].take(observations)
        for field, table, observations in zip(observer.fields, model.tables, seen, strict=True)
    }
    return pl.DataFrame({"left": rows[ROW].gather(left), "right": rows[ROW].gather(right), **weights})


def explained(
    table: Table, prepared: Prepared, weights: Weights, model: Model, left: int, right: int
) -> list[Comparison]:
    """The weights add up to the odds of a match, in bits."""
    firsts = dict(prepared.copies.filter(pl.col(ROW).is_in([left, right])).collect().select(ROW, FIRST).iter_rows())
    rows = _both(prepared.rows, firsts.get(left, left), firsts.get(right, right))
    typed = plain(_both(table, left, right))
    apart = prepared.observer(rows, np.array([0]), np.array([1]))
    seen = prepared.observer.without_echoes(apart)
    lines = []
    for place, field in enumerate(prepared.fields):
        verdict = list(field.kind.levels)[level_of(apart)[place, 0]]
        bits = float(model.tables[place][0, seen[place, 0]])
        if seen[place, 0] != apart[place, 0]:
            verdict += ", and counted with the rest of the address"
        shown = (_shown(row, field) for row in typed.iter_rows(named=True))
        lines.append(
            Comparison(RULE, field.name, next(shown), next(shown), verdict, bits > 0 if bits else None, round(bits, 1))
        )
    rivals = {name: float(model.relation(seen, place)[0]) for place, name in enumerate(weights.relations) if place}
    rival = max(rivals, key=rivals.__getitem__, default="")
    total = model.bits(seen)
    otherwise = RIVALS[rival] if rivals.get(rival, 0) > 0 else "unrelated"
    verdict = f"{probability(total)[0]:.1%} likely the same; else {otherwise}"
    against = float(total[0] - model.relation(seen, 0)[0] + model.starts[0])
    return [*lines, Comparison(RULE, "Alternatives", None, None, verdict, None, round(against, 1))]


def _both(table: Table, left: int, right: int) -> pl.DataFrame:
    rows = table.filter(pl.col(ROW).is_in([left, right])).collect()
    return pl.concat([rows.filter(pl.col(ROW) == row) for row in (left, right)], rechunk=True)


def _shown(row: dict[str, object], field: Field) -> str | None:
    values = (row[column] for column, _ in field.origins)
    return "; ".join(dict.fromkeys(str(value) for value in values if value not in (None, ""))) or None
