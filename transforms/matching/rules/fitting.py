"""From the conditions that a plan writes to criteria for one table."""

from collections.abc import Sequence
from dataclasses import dataclass

import polars as pl

from qkb.definition import DEFAULT_SENSITIVITY, STRICTEST, Hints, sparing_repeats
from qkb.names.personal import Personal
from qkb.readings import holds_value
from qkb.text import as_text, sort_words
from transforms.context import Context
from transforms.matching.blanks import as_typed
from transforms.matching.rules import alike
from transforms.matching.rules.criteria import VALUE, Criterion, Distance, Read, Similarity, Tolerance
from transforms.matching.rules.settings import Alike, Condition, Edits, Rule, Similar, Within
from transforms.quality._hints import Locale, fit
from transforms.table import Table

_MICROSECONDS_A_DAY = 86_400e6


@dataclass(frozen=True)
class FittedRule:
    name: str
    required: Sequence[Criterion]
    weights: Sequence[tuple[Criterion, float]] = ()
    minimum: float = 0  # of the weighted mean
    # As in fuzzy grouping: a column counts half for each row that fills it, and must then hold.
    lenient: bool = False

    @property
    def criteria(self) -> list[Criterion]:
        return list(dict.fromkeys([*self.required, *(criterion for criterion, _ in self.weights)]))


def fitted_rules(context: Context, table: Table, rules: Sequence[Rule]) -> list[FittedRule]:
    """Rules that have a condition in common share its criterion, so that a column is read once."""
    known: dict[Condition, Criterion] = {}

    def criterion(condition: Condition) -> Criterion:
        if condition not in known:
            known[condition] = _criterion(context, table, condition)
        return known[condition]

    return [
        FittedRule(
            rule.label,
            [criterion(condition) for condition in rule.all],
            [(criterion(each.condition), each.weight) for each in rule.weighted],
            rule.minimum / 100,
        )
        for rule in rules
    ]


def _criterion(context: Context, table: Table, condition: Condition) -> Criterion:
    if isinstance(condition, str):
        words = context.knowledge.words
        return Criterion(condition, "be equal", lambda batch: as_typed(batch[condition], words).to_frame(VALUE))
    if isinstance(condition, Alike):
        return _alike(context, table, condition)
    if isinstance(condition, Within):
        return _within(table, condition)
    column, text = condition.column, context.knowledge["text"]
    any_order = isinstance(condition, Similar) and condition.any_order

    def read(batch: pl.DataFrame) -> pl.DataFrame:
        letters = sparing_repeats(as_text(batch[column]), lambda values: text.code(values, STRICTEST, Hints()))
        return (sort_words(letters) if any_order else letters).to_frame(VALUE)

    if isinstance(condition, Edits):
        demand = f"be at most {condition.edits} edit{'s' * (condition.edits != 1)} apart"
        return Distance(column, demand, read, condition.edits) if condition.edits else Criterion(column, demand, read)
    return Similarity(column, f"be {condition.similar:.0%} similar", read, condition.similar)


def _alike(context: Context, table: Table, condition: Alike) -> Criterion:
    column, level, name = condition.column, condition.level, condition.definition
    fitted = fit(context, table, column, name, Locale())
    definition, demand = fitted.definition, "be alike"

    def reader(fields: alike.Fields) -> Read:
        return lambda batch: fitted.apply(batch, fields)

    if level < STRICTEST and name in ("name", "given_name"):
        assert isinstance(definition, Personal)
        parts = {"middle": "middle name"} if level > DEFAULT_SENSITIVITY else {}
        parts |= {"suffix": "Jr or Sr"} if name == "name" and level >= DEFAULT_SENSITIVITY else {}
        fields = alike.person_fields(definition, level, condition.initials, condition.nicknames)
        return alike.Alike(column, demand, reader(fields), "an initial", parts)
    if level < STRICTEST and name == "organization" and condition.acronyms:
        return alike.Alike(column, demand, reader(alike.organization_fields(definition, level)), "an acronym", {})
    if level < STRICTEST and name == "address" and (condition.missing_number or condition.missing_unit):
        parts = {"number": "house number"} if condition.missing_number else {}
        parts |= {"unit": "unit"} if condition.missing_unit else {}
        fields = alike.address_fields(definition, level, condition.missing_number, condition.missing_unit)
        return alike.Alike(column, demand, reader(fields), "", parts)
    return Criterion(
        column, demand, reader(lambda values, hints: definition.code(values, level, hints).to_frame(VALUE))
    )


def _within(table: Table, condition: Within) -> Criterion:
    column = condition.column
    if table.reading(column).kind == "date":
        value, unit = table.values(column).cast(pl.Datetime("us")).dt.epoch("us") / _MICROSECONDS_A_DAY, " days"
    elif table.schema[column] != pl.String or table.totals({"filled": holds_value(pl.col(column))})["filled"]:
        value, unit = table.numbers(column).cast(pl.Float64).fill_nan(None), "%" * condition.percent
    else:
        value, unit = pl.col(column).cast(pl.Float64, strict=False), ""
    relative = unit == "%"
    within = condition.within / 100 if relative else condition.within
    demand = f"be within {condition.within:g}{unit}"
    return Tolerance(column, demand, lambda batch: batch.select(value.alias(VALUE)), within, relative)
