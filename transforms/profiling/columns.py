"""Profiles one column. All figures come from its distinct values and their counts."""

import polars as pl

from qkb.readings import Reading, Settled, of_type, settle
from qkb.shapes import letter_shapes, word_shapes
from transforms.checking.rows import COUNT, as_text, commonest, counted
from transforms.profiling.findings import ColumnProfile, DataType, DetectedDomain
from transforms.profiling.spread import add_spread
from transforms.table import Table

TOP = 20
LARGEST_DOMAIN = 500
# Digits here are labels: their mean and range say nothing.
_CODES = ("postcode", "phone")
_FLAGS = ({"true", "false"}, {"yes", "no"})
_TEXT = pl.col("text")


def profile_column(table: Table, name: str, content: str, sample: pl.DataFrame) -> ColumnProfile:
    values = counted(table.select(table.filled(name)), [name]).filter(as_text(table, name).is_not_null())
    texts = values.select(COUNT, text=as_text(table, name))
    column = ColumnProfile(name, content, table.count(), _reading(values, name, content, sample[name]))
    totals = texts.totals({"filled": pl.col(COUNT), "distinct": _TEXT.is_not_null()})
    column.blanks, column.distinct = column.rows - totals["filled"], totals["distinct"]
    if not column.filled:
        return column
    ranked = commonest(texts, 2 * LARGEST_DOMAIN)
    column.top_values = dict(list(ranked.items())[:TOP])
    column.type = _data_type(column)
    column.lengths = dict(sorted(_recounted(texts, _TEXT.str.len_chars()).collect().rows()))
    column.min_length, column.max_length = min(column.lengths), max(column.lengths)
    column.patterns = _patterns(texts, column.filled)
    column.domain = _domain(column, ranked)
    if column.reading.kind != "text":
        add_spread(column, values, sample)
    return column


def _reading(values: Table, name: str, content: str, sample: pl.Series) -> Settled:
    def totals(tests: dict[str, pl.Expr]) -> dict[str, int]:
        return values.totals({label: test.cast(pl.Int64) * pl.col(COUNT) for label, test in tests.items()})

    if values.schema[name] != pl.String:
        return of_type(values.schema[name])
    pinned, some = values.readings.get(name, Reading()), sample.drop_nulls()
    some = some.gather_every(len(some) // 500 + 1)
    if pinned.kind is None and (content in _CODES or some.str.contains(r"^\s*0[0-9]+\s*$").any()):
        return Settled(kind="text")
    sampled = sample.to_frame()
    guess = settle(name, pinned, some, lambda tests: sampled.select(**tests).sum().row(0, named=True))
    if guess.kind == "date" and not guess.ambiguous:  # trying every order on all values would cost more than the rest
        return guess.model_copy(update={"whole": not totals({"timed": pl.col(name).str.contains(":")})["timed"]})
    return settle(name, pinned, some, totals)


def _data_type(column: ColumnProfile) -> DataType:
    if column.reading.kind == "number":
        return "integer" if column.reading.whole else "decimal"
    if column.reading.kind == "date":
        return "date" if column.reading.whole else "datetime"
    spellings = {value.strip().lower() for value in column.top_values}
    return "flag" if column.distinct <= TOP and any(spellings <= flags for flags in _FLAGS) else "text"


def _recounted(texts: Table, by: pl.Expr) -> Table:
    return counted(texts.with_columns(text=by), ["text"])


def _patterns(texts: Table, filled: int) -> dict[str, int]:
    """Letter by letter where a few such patterns describe the column, else word by word."""
    shapes = _recounted(texts, _TEXT.map_batches(letter_shapes, pl.String, is_elementwise=True))
    patterns = commonest(shapes, TOP)
    if sum(list(patterns.values())[:6]) >= 0.9 * filled and not any("aaaa" in shape for shape in list(patterns)[:3]):
        return patterns
    return commonest(_recounted(shapes, _TEXT.map_batches(word_shapes, pl.String, is_elementwise=True)), TOP)


def _domain(column: ColumnProfile, counts: dict[str, int]) -> DetectedDomain | None:
    """A column is categorical if a short list of repeated values covers most of it."""
    values = [value for value, count in counts.items() if count > 1]
    compliance = sum(counts[value] for value in values) / column.filled
    categorical = len(values) <= LARGEST_DOMAIN and compliance >= 0.6 and column.distinct <= 0.6 * column.filled
    if not categorical or column.type in ("decimal", "date", "datetime"):
        return None
    return DetectedDomain(values, compliance, counts)
