"""The range, histogram and outliers of a column of numbers or dates."""

import datetime as dt
import math
from contextlib import suppress
from itertools import pairwise

import polars as pl

from qkb.readings import holds_value
from transforms.checking.rows import COUNT, as_text, counted
from transforms.profiling.findings import Bin, ColumnProfile, Outliers, Point
from transforms.table import Table

_BINS = 24
_FAR_OUT = 3  # Tukey's outer fences, in spans of the middle half
_PERIODS = {"1m": 1 / 1440, "1h": 1 / 24, "1d": 1, "1w": 7, "1mo": 30, "3mo": 91, "1y": 365, "5y": 1826, "10y": 3652}
_VALUE = pl.col("value")


def points(table: Table, column: ColumnProfile) -> pl.Expr:
    """The column as numbers or dates; null where blank or unreadable."""
    dtype = table.schema[column.name]
    value = column.reading.value(column.name) if dtype == pl.String else pl.col(column.name)
    if column.type == "decimal":
        return pl.when(value.cast(pl.Float64).is_finite()).then(value.cast(pl.Float64))
    return value.dt.replace_time_zone(None).cast(pl.Datetime("us")) if column.type == "datetime" else value


def add_spread(column: ColumnProfile, values: Table, sample: pl.DataFrame) -> None:
    """`values` are the column's, counted. Quartiles come from the sample; every count is exact."""
    if column.reading.ambiguous:
        doubt = "Day first or month first?" if column.reading.kind == "date" else "Decimal mark or thousands mark?"
        column.note = f"{doubt} Say which in the step that reads this column, to see its range."
        return
    value = points(values, column)
    read = values.select(COUNT, value=value, text=as_text(values, column.name))
    unread = read.filter(_VALUE.is_null()).filter(holds_value(pl.col("text")))
    column.unreadable, known = unread.totals({"rows": pl.col(COUNT)})["rows"], read.filter(_VALUE.is_not_null())
    weighted = (_VALUE.to_physical().cast(pl.Float64) * pl.col(COUNT)).sum()
    parts = known.map(
        lambda batch: batch.select(pl.col(COUNT).sum(), low=_VALUE.min(), high=_VALUE.max(), sum=weighted)
    )
    total = parts.collect().select(pl.col("low").min(), pl.col("high").max(), pl.sum("sum") / pl.sum(COUNT))
    column.min, column.max, mean = total.row(0)
    if column.min is None:
        return
    column.mean = mean if column.reading.kind == "number" and math.isfinite(mean) else None
    ordered = sample.select(value).to_series().drop_nulls().sort().to_list() or [column.min, column.max]
    lower, upper = ordered[(len(ordered) - 1) // 2], ordered[len(ordered) // 2]
    column.median = lower if lower == upper else lower + (upper - lower) / 2
    low, high = _fences(ordered, column.min, column.max)
    usual, outside = known.filter(_VALUE.is_between(low, high)), known.filter(~_VALUE.is_between(low, high))
    ends = usual.map(lambda batch: batch.select(low=_VALUE.min(), high=_VALUE.max())).collect()
    lowest, highest = ends["low"].min(), ends["high"].max()
    count = outside.totals({"rows": pl.col(COUNT)})["rows"]
    column.outliers = Outliers(low, high, count, _furthest(outside), lowest, highest)
    column.histogram = _histogram(usual, column, lowest, highest)


def _fences(ordered: list[Point], least: Point, most: Point) -> tuple[Point, Point]:
    """Where most values are equal, the middle half has no span, and a wider middle stands in."""
    for tail in (0.25, 0.05, 0.01):
        cut = round(tail * (len(ordered) - 1))
        low, high = ordered[cut], ordered[-1 - cut]
        if low < high and len(ordered) >= 5:
            reach = _FAR_OUT * (high - low)
            return (low - reach if low - least > reach else least), (high + reach if most - high > reach else most)
    return least, most


def _furthest(outside: Table) -> list[str]:
    def ends(batch: pl.DataFrame) -> pl.DataFrame:
        return pl.concat([batch.top_k(5, by=["value", "text"]), batch.bottom_k(5, by=["value", "text"])]).unique()

    return ends(outside.map(ends).collect()).sort("value", "text")["text"].to_list()


def _histogram(usual: Table, column: ColumnProfile, low: Point, high: Point) -> list[Bin]:
    with suppress(OverflowError, ValueError):  # the last edge lies past the largest number or date there is
        edges = (_date_edges if column.reading.kind == "date" else _number_edges)(low, high)
        starts = pl.Series(edges[1:-1], dtype=usual.schema["value"])
        places = usual.map(lambda batch: batch.select(COUNT, place=starts.search_sorted(batch["value"], "right")))
        counts = dict(counted(places, ["place"]).collect().rows())
        return [Bin(*span, counts.get(place, 0)) for place, span in enumerate(pairwise(edges))]
    return []


def _number_edges(low: Point, high: Point) -> list[Point]:
    """Steps of 1, 2 or 5 times a power of ten."""
    rough = (high - low) / _BINS or 1
    power = max(math.floor(math.log10(rough)), 0 if isinstance(low, int) else -300)
    step = next(size * 10**power for size in (1, 2, 5, 10) if size * 10**power >= rough)
    edges = [round(place * step, -power) for place in range(int(low // step) - 1, int(high // step) + 3)]
    edges = [type(low)(edge) for edge in edges]
    first = max(place for place, edge in enumerate(edges) if edge <= low)
    return edges[first : min(place for place, edge in enumerate(edges) if edge > high) + 1]


def _date_edges(low: Point, high: Point) -> list[Point]:
    """Whole days, months or years."""
    days = max((high - low) / dt.timedelta(days=_BINS), 0 if isinstance(low, dt.datetime) else 1)
    period = next((name for name, length in _PERIODS.items() if length >= days), "100y")
    first, last = pl.Series([low, high]).dt.truncate(period)
    between = pl.datetime_range if isinstance(low, dt.datetime) else pl.date_range
    edges = between(first, last, period, eager=True)
    return edges.append(edges.tail(1).dt.offset_by(period)).to_list()
