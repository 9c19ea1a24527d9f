"""What the grid's headers say about each column, from a sample of its rows."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl

from plans.preview.changes import as_text
from qkb.base import DEFINITION_NAMES, KnowledgeBase
from qkb.content import CONTENTS, Content, definition_of, guess_columns
from qkb.definition import Hints
from qkb.readings import Kind, Reading, Settled, holds_value, is_blank
from transforms.context import Context
from transforms.table import ROW, Table

SAMPLE_ROWS = 2000
_GUESSING_ROWS, _MOST_GUESSED = 500, 100
_BARS = 16


@dataclass(frozen=True)
class Summary:
    content: Content
    kind: Kind
    rows: int  # that were looked at
    blank: int
    invalid: int
    distinct: int
    bars: list[int]  # numbers and dates by range; else the counts of the commonest values
    span: tuple[str, str] | None  # the lowest and the highest
    common: list[tuple[str, int]]


def contents(table: Table, knowledge: KnowledgeBase) -> dict[str, Content]:
    """What each column holds: as pinned, or else as it seems. Of a very wide table, only the first columns."""
    sample, names = table.sample(_GUESSING_ROWS), table.columns[:_MOST_GUESSED]
    guessed = guess_columns(pl.DataFrame([as_text(sample[name]) for name in names]), knowledge)
    pinned = {name: table.readings.get(name, Reading()).content for name in guessed}
    return {name: next((each for each in CONTENTS if each == pinned[name]), guess) for name, guess in guessed.items()}


def definitions(context: Context, tables: Sequence[Table]) -> dict[str, str]:
    found = [contents(table, context.knowledge) for table in reversed(tables)]
    return {name: definition_of(content) for each in found for name, content in each.items()}


def summaries(context: Context, tables: Sequence[Table], names: Sequence[str]) -> dict[str, Summary]:
    table = tables[0].select(ROW, *map(pl.selectors.by_name, names))
    sample = context.table(table.sample(SAMPLE_ROWS)).with_readings(table.readings)
    found = contents(table, context.knowledge)
    return {name: _summary(sample, name, content, context.knowledge) for name, content in found.items()}


def invalid(table: Table, name: str, content: str, knowledge: KnowledgeBase) -> pl.Series:
    """Whether each cell holds something that is not of the column's kind."""
    frame, reading = table.collect(), _reading(table, name)
    if frame.schema[name] != pl.String or (content == "identifier" and reading.whole):
        return pl.repeat(False, frame.height, eager=True)
    if content in DEFINITION_NAMES and content not in ("text", "identifier"):
        definition = knowledge[content]
        hints = definition.fit(table.sample(SAMPLE_ROWS)[name], Hints(date_order=reading.date_order))
        return definition.problem(frame[name], hints).is_not_null()
    return frame.select(~is_blank(pl.col(name)) & reading.value(name).is_null()).to_series()


def ordered_by(table: Table, name: str) -> pl.Expr:
    """Unlike `Table.values` this refuses nothing, since a view changes no result: what cannot be read is null."""
    return _reading(table, name).value(name) if table.schema[name] == pl.String else pl.col(name)


def _reading(table: Table, name: str) -> Settled:
    reading = table.reading(name)
    if reading.ambiguous:
        either = Reading(decimal=".") if reading.kind == "number" else Reading(date_order="day_first")
        return table.with_readings({name: either}).reading(name)
    return reading


def _summary(sample: Table, name: str, content: Content, knowledge: KnowledgeBase) -> Summary:
    frame, reading = sample.collect(), _reading(sample, name)
    text = as_text(frame[name]).alias("value")
    filled = text.to_frame().filter(~is_blank(pl.col("value")))
    counts = filled.group_by("value", maintain_order=True).len().sort("len", descending=True, maintain_order=True)
    bars, span = counts["len"].head(_BARS).to_list(), None
    if content == "identifier" and reading.kind != "text" and not reading.whole:
        content = "text"  # amounts and times are all different too
    kind = "text" if content in ("phone", "postcode", "identifier") else reading.kind or "text"
    if kind != "text":
        value = reading.value(name) if frame.schema[name] == pl.String else pl.col(name)
        places = frame.select(place=value.to_physical().cast(pl.Float64)).with_columns(text)
        places = places.filter(pl.col("place").is_finite() & holds_value(pl.col("value"))).sort("place")
        if places.height and counts.height > 1:
            share = (places["place"] - places["place"][0]) / ((places["place"][-1] - places["place"][0]) or 1)
            bars = np.histogram(share.to_numpy(), min(_BARS, counts.height), (0, 1))[0].tolist()
            span = places["value"][0], places["value"][-1]
    wrong = int(invalid(sample, name, content, knowledge).sum())
    blank = len(text) - filled.height
    return Summary(content, kind, len(text), blank, wrong, counts.height, bars, span, counts.head(5).rows())
