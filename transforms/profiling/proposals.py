"""The rules that a column's profile suggests."""

import datetime as dt
from typing import Any

from qkb.base import DEFINITION_NAMES
from transforms.profiling.findings import ColumnProfile, Point

_USUAL = 0.02  # the share of the rows that makes a pattern or a length a usual one


def proposals(column: ColumnProfile) -> dict[str, dict[str, Any]]:
    """The settings of a rule of each kind that suits the column, the most telling first."""
    found: dict[str, tuple[str, dict[str, Any]]] = {}
    if column.domain:
        found["values"] = "is a known value", {"values": column.domain.values}
    if column.content in set(DEFINITION_NAMES) - {"text", "identifier"}:
        found["definition"] = "is valid", {"definition": column.content}
    if usual := column.outliers:
        low, high = usual.lowest, usual.highest
        found["range"] = "is in range", {"min": _plain(low), "max": _plain(high)}
    if column.filled:
        lengths = _usual(column.lengths, column.filled)
        found["pattern"] = "has a usual pattern", {"shapes": _usual(column.patterns, column.filled)}
        found["length"] = "has a usual length", {"min_length": min(lengths), "max_length": max(lengths)}
        found.setdefault("values", ("is a known value", {"values": list(column.top_values)}))
    found["required"] = "is filled in", {"required": True}
    found["unique"] = "is unique", {"unique": True}
    return {
        kind: {"name": f"{column.name} {words}", "column": column.name, **settings}
        for kind, (words, settings) in found.items()
    }


def _usual(counts: dict[Any, int], rows: int) -> list[Any]:
    return [key for key, count in counts.items() if count > 1 and count >= _USUAL * rows] or list(counts)


def _plain(point: Point) -> Any:
    return point.isoformat() if isinstance(point, dt.date) else point
