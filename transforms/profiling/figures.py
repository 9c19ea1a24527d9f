"""A profile as figures to show. The page, the terminal and the window all draw these."""

import datetime as dt
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from qkb.content import CONTENT_TITLES
from transforms.checking.rows import disagreeing, orphans, unidentified
from transforms.profiling import selections
from transforms.profiling.findings import Bin, ColumnProfile, Profile
from transforms.profiling.proposals import proposals
from transforms.profiling.wording import TYPES, percent, rounded, several, shown
from transforms.table import Table


@dataclass(frozen=True)
class Figure:
    label: str
    text: str
    about: str  # which rows are behind it
    rows: Callable[..., Table]  # of the table, and of the `other` one if there is one
    rule: dict[str, Any] | None = None  # the settings of the rule that it suggests
    count: int = 0
    compliance: float = 1
    other: str | None = None


@dataclass(frozen=True)
class Chart:
    title: str
    bars: list[Figure]
    ends: tuple[str, str] | None = None  # of the axis, if it is a histogram

    @property
    def counts(self) -> list[tuple[str, int]]:
        return [(bar.label, bar.count) for bar in self.bars]


@dataclass
class ColumnFigures:
    column: ColumnProfile
    rules: dict[str, dict[str, Any]] = field(init=False)

    def __post_init__(self) -> None:
        self.rules = proposals(self.column)

    def tiles(self) -> Iterator[Figure]:
        column, filled = self.column, "that are filled in"
        content = CONTENT_TITLES.get(column.content, column.content)  # type: ignore[call-overload]
        yield self._tile("Content", content, filled, "definition", selections.filled)
        yield self._tile("Type", TYPES[column.type], filled, "range", selections.filled)
        share = f" ({percent(column.blanks / column.rows)})" if column.blanks else ""
        yield self._tile("Blanks", f"{column.blanks:,}{share}", "that are blank", "required", selections.blank)
        yield self._tile("Distinct", f"{column.distinct:,}", "that first show a value", "unique", selections.firsts)
        if domain := column.domain:
            text = f"{several(len(domain.values), 'value')}, {percent(domain.compliance)}"
            yield self._tile("Domain", text, "outside the domain", "values", selections.unlisted, values=domain.values)
        for label, length in (("Shortest", column.min_length), ("Longest", column.max_length)):
            if length is not None:
                about = f"of {several(length, 'character')}"
                yield self._tile(label, f"{length:,}", about, "length", selections.sized, length=length)
        yield from self._spread()

    def charts(self) -> Iterator[Chart]:
        column = self.column
        if bins := column.histogram:
            bars = [
                self._bar(_span(each), each.count, "of", "range", selections.binned, low=each.low, high=each.high)
                for each in bins
            ]
            yield Chart("Histogram", bars, (shown(bins[0].low), shown(_last(bins[-1]))))
        for title, counts, about, kind, select, setting in (
            ("Top values", column.top_values, "with the value", "values", selections.equal, "value"),
            ("Patterns", column.patterns, "with the pattern", "pattern", selections.shaped, "shape"),
            ("Lengths", _commonest(column.lengths, 20), "with the length", "length", selections.sized, "length"),
        ):
            if bars := [self._bar(shown(key), n, about, kind, select, **{setting: key}) for key, n in counts.items()]:
                yield Chart(title, bars)

    def in_overview(self) -> dict[str, Figure]:
        """By their headings in `OVERVIEW`."""
        tiles = {figure.label: figure for figure in self.tiles()}
        tops = {chart.title: chart.bars[0] for chart in self.charts()}
        renamed = {
            "Range": tiles.get("Median"),
            "Top value": tops.get("Top values"),
            "Top pattern": tops.get("Patterns"),
        }
        return tiles | {heading: figure for heading, figure in renamed.items() if figure}

    def _spread(self) -> Iterator[Figure]:
        column = self.column
        if column.min is None or not column.outliers:
            return
        ends = ("Earliest", "Latest") if column.reading.kind == "date" else ("Lowest", "Highest")
        for label, point in zip(ends, (column.min, column.max), strict=True):
            yield self._tile(label, shown(point), f"at {shown(point)}", "range", selections.at, point=point)
        for label, point in (("Mean", column.mean and rounded(column.mean)), ("Median", column.median)):
            if point is not None:
                yield self._tile(label, shown(point), "in rising order", "range", selections.ascending)
        yield self._tile("Outliers", f"{column.outliers.count:,}", "far from the rest", "range", selections.outlying)
        if column.unreadable:
            about = f"that are no {column.reading.kind}"
            yield self._tile("Unreadable", f"{column.unreadable:,}", about, "range", selections.unreadable)

    def _tile(
        self, label: str, text: str, about: str, kind: str, select: Callable[..., Table], n: int = 0, **settings: Any
    ) -> Figure:
        rows = partial(select, column=self.column, **settings)
        return Figure(label, text, f"{shown(self.column.name)}: rows {about}", rows, self.rules.get(kind), n)

    def _bar(
        self, label: str, count: int, about: str, kind: str, select: Callable[..., Table], **settings: Any
    ) -> Figure:
        return self._tile(label, f"{count:,}", f"{about} {label}", kind, select, count, **settings)


def relations(profile: Profile) -> dict[str, list[Figure]]:
    """What holds across columns and tables, by heading."""
    found: dict[str, list[Figure]] = {"Keys": [], "Dependencies": [], "References": []}
    for key in profile.keys:
        name = _together(key.columns)
        flaws = [f"{count:,} {flaw}" for count, flaw in ((key.repeated, "repeated"), (key.blanks, "blank")) if count]
        rule = {"name": f"{name} is a key", "column": key.columns, "unique": True, "required": True}
        rows, about = partial(unidentified, columns=key.columns), f"{name}: rows that repeat or are blank"
        found["Keys"].append(Figure(name, ", ".join(flaws) or "Unique", about, rows, rule, compliance=key.compliance))
    for each in profile.dependencies:
        name = f"{_together(each.determinants)} → {shown(each.dependent)}"
        rule = {"name": name.replace("→", "decides"), "column": each.dependent, "depends_on": each.determinants}
        rows = partial(disagreeing, determinants=each.determinants, dependent=each.dependent)
        text, about = several(each.exceptions, "exception"), f"{name}: rows that disagree with the rest"
        found["Dependencies"].append(Figure(name, text, about, rows, rule, compliance=each.compliance))
    for link in profile.references:
        name = f"{shown(link.column)} → {shown(link.key)} of {shown(link.table)}"
        rule = {"name": f"{link.column} is in {link.table}", "column": link.column, "refers_to": link.key}
        rows, about = partial(orphans, column=link.column, key=link.key), f"{name}: rows that refer to nothing"
        text = several(link.orphans, "orphan")
        found["References"].append(Figure(name, text, about, rows, rule, compliance=link.compliance, other=link.table))
    return {heading: figures for heading, figures in found.items() if figures}


OVERVIEW = ("Column", "Content", "Type", "Blanks", "Distinct", "Range", "Top value", "Top pattern")


def overview(column: ColumnProfile) -> list[str | int]:
    """A line under `OVERVIEW`."""
    content, data_type, *_ = (figure.text for figure in ColumnFigures(column).tiles())
    span = "–" if column.min is None else f"{shown(column.min)} to {shown(column.max)}"
    tops = (shown(next(iter(counts), "–")) for counts in (column.top_values, column.patterns))
    return [shown(column.name), content, data_type, column.blanks, column.distinct, span, *tops]


def _together(columns: list[str]) -> str:
    return " + ".join(map(shown, columns))


def _commonest(counts: dict[int, int], most: int) -> dict[int, int]:
    return dict(sorted(sorted(counts.items(), key=lambda item: -item[1])[:most]))


def _last(span: Bin) -> object:
    """The highest value that fits, where values come in steps."""
    step = {int: 1, dt.date: dt.timedelta(days=1)}.get(type(span.high))
    return span.high - step if step else span.high


def _span(span: Bin) -> str:
    last = _last(span)
    return shown(last) if last == span.low else f"{shown(span.low)} to {'under ' * (last == span.high)}{shown(last)}"
