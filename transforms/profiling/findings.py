"""What a profile holds."""

import datetime as dt
from dataclasses import asdict, dataclass, field
from typing import Any, Literal

from qkb.readings import Settled

DataType = Literal["empty", "text", "flag", "integer", "decimal", "date", "datetime"]
Point = Any  # a number, a date or a moment, as the column has them


@dataclass(frozen=True)
class Bin:
    """From `low` up to, but without, `high`."""

    low: Point
    high: Point
    count: int


@dataclass(frozen=True)
class Outliers:
    """The rows that lie below `low` or above `high`, and the furthest of their values."""

    low: Point
    high: Point
    count: int
    values: list[str]
    lowest: Point  # of the other values
    highest: Point


@dataclass(frozen=True)
class DetectedDomain:
    values: list[str]
    compliance: float  # of the rows that are not blank
    counts: dict[str, int]  # of the values, and of those that were seen only once


@dataclass
class ColumnProfile:
    name: str
    content: str
    rows: int
    reading: Settled
    type: DataType = "empty"
    blanks: int = 0
    distinct: int = 0
    unreadable: int = 0
    note: str = ""
    min: Point = None
    max: Point = None
    mean: Point = None
    median: Point = None
    min_length: int | None = None
    max_length: int | None = None
    lengths: dict[int, int] = field(default_factory=dict)
    top_values: dict[str, int] = field(default_factory=dict)
    patterns: dict[str, int] = field(default_factory=dict)
    histogram: list[Bin] = field(default_factory=list)
    outliers: Outliers | None = None
    domain: DetectedDomain | None = None

    @property
    def filled(self) -> int:
        return self.rows - self.blanks


@dataclass(frozen=True)
class Key:
    columns: list[str]
    repeated: int  # rows that share their values with another
    blanks: int
    compliance: float


@dataclass(frozen=True)
class Dependency:
    determinants: list[str]
    dependent: str
    exceptions: int
    compliance: float


@dataclass(frozen=True)
class Reference:
    column: str
    table: str
    key: str
    orphans: int
    compliance: float


@dataclass
class Profile:
    name: str
    rows: int
    columns: dict[str, ColumnProfile]
    keys: list[Key]
    dependencies: list[Dependency]
    references: list[Reference] = field(default_factory=list)

    def as_json(self) -> dict[str, Any]:
        found = asdict(self, dict_factory=_plain)
        found["near_keys"] = [key for key in found["keys"] if key["compliance"] < 1]
        found["keys"] = [key.columns for key in self.keys if key.compliance == 1]
        return found


def _plain(fields: list[tuple[str, Any]]) -> dict[str, Any]:
    return {
        name: value.isoformat() if isinstance(value, dt.date) else value for name, value in fields if name != "reading"
    }
