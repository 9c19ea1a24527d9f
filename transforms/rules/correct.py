from collections.abc import Sequence
from pathlib import Path
from typing import Any, get_args

import polars as pl
from pydantic import Field

from qkb.base import KnowledgeBase
from qkb.domains.file import DomainFile, files_behind
from qkb.domains.model import Status
from qkb.readings import Reading
from transforms.checking.fitting import fitted
from transforms.checking.rows import COUNT, as_text, counted
from transforms.context import Context
from transforms.correction.composite import verdict_column, with_implications
from transforms.correction.corrector import CORRECT_FROM, SUGGEST_FROM, VERDICT, Corrector
from transforms.correction.domains import DomainName, assigned
from transforms.settings import Column, Name
from transforms.step import OUT, Reach, Step, listed
from transforms.table import Table

VALUES = "values"
STATUSES: tuple[Status, ...] = get_args(Status)
_ADDED = ("source", "status", "confidence", "reason")
_FIELDS = ("source", *VERDICT, "condition")


class Correct(Step):
    """Corrects values against domains, and gives each a status.

    The status is Correct, Corrected, Suggested, New or Invalid; a blank has none. The port `values` lists each
    distinct value once, with its verdict and its number of rows.
    """

    title = "Correct"
    keywords = "domain dqs cleansing knowledge base synonyms spelling reference status"

    domains: dict[Column, DomainName] = Field(
        min_length=1, title="Domains", description="For each column, the values that it may hold."
    )
    parts: dict[Column, Name] = Field(
        default={},
        title="Parts",
        description="The part of a composite domain that a column is, if named otherwise.",
        json_schema_extra={"advanced": True},
    )
    correct_from: float = Field(
        default=CORRECT_FROM, gt=0, le=1, title="Correct from", description="The confidence that changes a value."
    )
    suggest_from: float = Field(
        default=SUGGEST_FROM, gt=0, le=1, title="Suggest from", description="The confidence that is worth a look."
    )

    @property
    def ports(self) -> tuple[str, ...]:
        return (OUT, VALUES)

    @property
    def reach(self) -> Reach:
        return "table"

    @classmethod
    def starting_settings(cls, samples: Sequence[pl.DataFrame], knowledge: KnowledgeBase) -> dict[str, Any]:
        from qkb.content import guess_columns

        contents = guess_columns(samples[0], knowledge) if samples else {}
        countries = {column: "countries" for column, content in contents.items() if content == "country"}
        return {"domains": countries} if countries else {}

    def further_files(self, folder: Path) -> list[Path]:
        return [path for name in self.domains.values() for path in files_behind(name, folder)]

    def caption(self) -> str:
        return f"Correct {listed(list(self.domains))}"

    def run(self, context: Context, tables: Sequence[Table]) -> dict[str, Table]:
        [table] = tables
        table.refuse_existing(*(f"{column}_{field}" for column in self.domains for field in _ADDED))
        found = assigned(self.domains, self.parts, context.folder, context.knowledge.words)
        judged = table
        for place, (column, own) in enumerate(found.items()):
            context.progress(f"correcting {column}", place / len(found))
            judged = self._judged(context, judged, column, own.domain)
        for composite in {own.composite.path: own.composite for own in found.values() if own.composite}.values():
            columns = {own.part: column for column, own in found.items() if own.composite is composite}
            judged = with_implications(judged, composite.whole.implies, columns)
        _report(context, judged, list(found))
        results = {OUT: self._rows(table, judged)}
        if context.wants(VALUES):
            first, *others = (_distinct(judged, column) for column in found)
            order = [pl.col(name) for name in ("column", "rows", "source", "reason")]
            results[VALUES] = first.union(*others).order(order, [False, True, False, False])
        return results

    def _judged(self, context: Context, table: Table, column: str, file: DomainFile | None) -> Table:
        """With the column's verdict in hidden columns."""
        source, names = verdict_column(column, "source"), {field: verdict_column(column, field) for field in VERDICT}
        nothing = pl.lit(None, pl.String).alias(verdict_column(column, "condition"))
        if file is None:
            blanks = (pl.lit(None, dtype).alias(names[field]) for field, dtype in VERDICT.items() if field != "value")
            text = as_text(table, column)
            return table.with_columns(*blanks, nothing, text.alias(source), text.alias(names["value"]))
        rules = {rule.name: fitted(rule, table, column, context.knowledge) for rule in file.whole.rules}
        corrector = Corrector(file.whole, context.knowledge.words, rules, self.correct_from, self.suggest_from)

        def judge(batch: pl.DataFrame) -> pl.DataFrame:
            return corrector.judge(batch[source].replace("", None)).rename(names).with_columns(batch[source])

        table = table.with_columns(as_text(table, column).fill_null("").alias(source), nothing)
        return table.join(counted(table.select(source), [source]).map(judge), [source], "left")

    def _rows(self, table: Table, judged: Table) -> Table:
        shown: list[pl.Expr] = []
        for column in table.columns:
            if column not in self.domains:
                shown.append(pl.col(column))
                continue
            value, status, confidence, reason = (pl.col(verdict_column(column, field)) for field in list(VERDICT)[:4])
            as_read = pl.col(column) if table.schema[column] == pl.String else as_text(table, column)
            added = zip(_ADDED, (pl.col(column), status, confidence.round(2), reason), strict=True)
            shown += [pl.coalesce(value, as_read).alias(column), *(e.alias(f"{column}_{name}") for name, e in added)]
        sources = {f"{column}_source": table.readings.get(column) for column in self.domains}
        statuses = {f"{column}_status": Reading(kind="text", content="text") for column in self.domains}
        return judged.select(*shown, *table.hidden).with_readings(sources | statuses)


def _distinct(judged: Table, column: str) -> Table:
    verdicts = judged.select(**{field: pl.col(verdict_column(column, field)) for field in _FIELDS})
    distinct = counted(verdicts.filter(pl.col("status").is_not_null()), _FIELDS)
    named = distinct.with_columns(pl.col("confidence").round(2), column=pl.lit(column), rows=pl.col(COUNT))
    return named.select("column", *_FIELDS, "rows")


def _report(context: Context, judged: Table, columns: Sequence[str]) -> None:
    counts = {
        column: judged.totals({status: pl.col(verdict_column(column, "status")) == status for status in STATUSES})
        for column in columns
    }
    context.report.found["statuses"] = counts
    for column, statuses in counts.items():
        if present := [f"{count:,} {status.lower()}" for status, count in statuses.items() if count]:
            context.note(f"{column}: {', '.join(present)}.")
