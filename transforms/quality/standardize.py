from collections.abc import Sequence
from typing import Any

import polars as pl
from pydantic import Field

from qkb.base import DefinitionName, KnowledgeBase
from qkb.readings import Reading, is_blank
from qkb.text import as_text
from transforms.context import Context
from transforms.quality._hints import DATES, Fitted, Locale, fit, likely_definitions
from transforms.settings import Column
from transforms.step import Step, listed
from transforms.table import HIDDEN, ORIGIN, Table, row_name

_UNREAD = f"{HIDDEN}unread"


class Treatment(Locale):
    definition: DefinitionName = Field(title="Kind of value", description="What the column holds.")


class Standardize(Step):
    """Rewrites names, addresses, phones, dates and more in one standard form.

    A value that cannot be read stays as it is, and is counted.
    """

    title = "Standardize"
    keywords = "standardise normalize clean tidy format data quality"

    columns: dict[Column, DefinitionName | Treatment] = Field(
        min_length=1, title="Columns", description="Each column, and the kind of value that it holds."
    )

    @classmethod
    def starting_settings(cls, samples: Sequence[pl.DataFrame], knowledge: KnowledgeBase) -> dict[str, Any]:
        columns = likely_definitions(samples[0], knowledge) if samples else {}
        return {"columns": columns} if columns else {}

    def caption(self) -> str:
        return f"Standardize {listed(list(self.columns))}"

    def run(self, context: Context, tables: Sequence[Table]) -> Table:
        [table] = tables
        for column, chosen in self.columns.items():
            treatment = chosen if isinstance(chosen, Treatment) else Treatment(definition=chosen)
            is_date = treatment.definition in DATES
            if is_date and table.schema[column].is_temporal():
                continue
            table = _standardized(context, table, fit(context, table, column, treatment.definition, treatment))
            table = table.with_readings(
                {column: Reading(kind=None if is_date else "text", content=treatment.definition)}
            )
        return table


def _standardized(context: Context, table: Table, fitted: Fitted) -> Table:
    column = fitted.column

    def rewrite(batch: pl.DataFrame) -> pl.DataFrame:
        standard, typed = fitted.apply(batch, fitted.definition.standardize), as_text(batch[column])
        unread = pl.lit(standard.is_null()) & ~is_blank(pl.lit(typed))
        return batch.with_columns(standard.fill_null(typed).alias(column), unread.alias(_UNREAD))

    table = table.map(rewrite)
    count = table.totals({"unread": pl.col(_UNREAD)})["unread"]
    context.report.found.setdefault("unreadable", {})[column] = count
    if count:
        first = table.filter(pl.col(_UNREAD)).head(1)
        reason = fitted.apply(first, fitted.definition.problem).item()
        example = f'{row_name(first[ORIGIN].item())}, "{first[column].item()[:60]}"' + (
            f" ({reason})" if reason else ""
        )
        many = f'{count:,} values of "{column}" could not be read and stay as they are. The first is in'
        one = f'1 value of "{column}" could not be read and stays as it is:'
        context.note(f"{many if count > 1 else one} {example}.")
    return table.drop(_UNREAD)
