from collections.abc import Sequence
from typing import Any, Self

import polars as pl
from pydantic import Field, model_validator

from qkb.errors import OnefoldError
from qkb.readings import Reading
from transforms.combine.append import Append
from transforms.context import Context
from transforms.matching.automatic.settings import Automatic
from transforms.matching.links import SOURCE, Matcher, Mode, Scope, Task
from transforms.matching.resolution import Resolution, summary, trace, with_ids
from transforms.matching.rules.fitting import as_typed, fitted_rules
from transforms.matching.rules.matcher import RuleMatcher
from transforms.matching.rules.settings import Rule
from transforms.settings import AnyColumn, Settings
from transforms.step import OUT, Reach, Step, listed
from transforms.table import ROW, Table

NEW_COLUMNS = ("cluster_id", "cluster_size", "match_rule", "match_score", "conflict", "review")
_MOST_SOURCES = 50  # that are counted one by one


class _Rules(Settings):
    rules: list[Rule] = Field(
        default=[],
        title="Rules",
        description="Rows match if any rule holds. Without rules, what counts as a match is learned from the data.",
        json_schema_extra={"item": "rule", "joiner": "or"},
    )


class Cluster(Step, Automatic, _Rules):
    """Finds the rows that describe the same thing, and gives them one id.

    Every row is kept. `conflict` marks a member that is linked to another only through a third, and `review` one
    whose match is weak or that fits two clusters and joined neither. The port `trace` lists the links.
    """

    title = "Find duplicates"
    keywords = "cluster match dedupe deduplicate link entity resolution rules policy fuzzy"
    more_inputs = True

    never_differ: list[AnyColumn] = Field(
        default=[],
        title="Never differ in",
        description="No cluster holds two values of such a column, whatever links its rows. A blank fits any value.",
    )
    scope: Scope = Field(
        default="all",
        title="Match",
        description="With several sources: which rows may match.",
        json_schema_extra={
            "labels": {
                "all": "Any rows",
                "within": "Only within a source",
                "across": "Only across sources",
                "one_to_one": "One row from each source",
            }
        },
    )
    source: AnyColumn | None = Field(
        default=None,
        title="Source column",
        description="Says which source a row came from. Without it, each input is a source.",
        json_schema_extra={"placeholder": "Each input is a source", "advanced": True},
    )
    mode: Mode = Field(
        default="chain",
        title="Each member matches",
        description="A chain follows matches from row to row. The stricter ways break it up.",
        json_schema_extra={
            "labels": {"chain": "Some member (chain)", "canonical": "The canonical row", "all_pairs": "Every member"},
            "advanced": True,
        },
    )
    key: AnyColumn | None = Field(
        default=None,
        title="Row key",
        description="A column that names each row for good. It is never evidence.",
        json_schema_extra={"advanced": True, "placeholder": "The row's number"},
    )
    prefix: str = Field(
        default="",
        title="Prefix",
        description="Goes before the names of the new columns, so that a plan can cluster twice.",
        json_schema_extra={"advanced": True},
    )

    @model_validator(mode="after")
    def _can_match(self) -> Self:
        if self.rules and not self.active_rules:
            raise ValueError("Every rule is switched off. Switch one on, or remove them all to match automatically.")
        return self

    @property
    def active_rules(self) -> list[Rule]:
        return [rule for rule in self.rules if rule.enabled]

    @property
    def ports(self) -> tuple[str, ...]:
        return (OUT, "trace")

    @property
    def reach(self) -> Reach:
        return "table"

    def caption(self) -> str:
        labels = [rule.label for rule in self.active_rules]
        if len(labels) > 2:
            return f"Match by {len(labels)} rules"
        return f"Match by {', or by '.join(labels)}" if labels else "Match automatically"

    def run(self, context: Context, tables: Sequence[Table]) -> dict[str, Table]:
        resolution = self.resolve(context, tables, traced=context.wants("trace"))
        rows = resolution.task.rows
        names = [self.prefix + name for name in NEW_COLUMNS]
        if taken := [f'"{name}"' for name in names if name in rows.schema]:
            raise OnefoldError(
                f'The input has {listed(taken)} already. Set a prefix for the new columns, such as "new_".'
            )
        members = with_ids(resolution.members)
        context.report.found |= summary(members) | self._counts_by_source(rows, members, len(tables))
        score = pl.col("score").cast(pl.Float64).round(4)
        cells = ("id", "size", resolution.rule_name(), score, "conflict", "review")
        added = members.select(ROW, **dict(zip(names, cells, strict=True)))
        ports = {
            OUT: rows.drop(*{SOURCE} & set(rows.schema))
            .join(added, [ROW])
            .with_readings({names[2]: Reading(kind="text")})
        }
        if context.wants("trace"):
            ports["trace"] = trace(resolution, members, self.key)
        return ports

    def resolve(self, context: Context, tables: Sequence[Table], traced: bool = False) -> Resolution:
        rows, source = tables[0], self._source(len(tables))
        if len(tables) > 1:
            rows = Append(source=None if self.source else source).run(context, tables)
        if self.scope != "all":
            if source is None:
                raise OnefoldError("To match by source, connect several inputs or choose the source column.")
            plain = pl.col(source).cast(pl.String).str.strip_chars().str.to_lowercase().fill_null("")
            rows = rows.with_columns(plain.hash().reinterpret(signed=True).alias(SOURCE))
        task = Task(rows, self.scope, [column for column in (self.key, source) if column], traced=traced)
        return Resolution(task, self.matcher(context, task), self.mode, self._traits(context, rows))

    def matcher(self, context: Context, task: Task) -> Matcher:
        if self.rules:
            return RuleMatcher(fitted_rules(context, task.rows, self.active_rules), task, context.note)
        from transforms.matching.automatic.matcher import learn

        return learn(context, task, self)

    def _source(self, inputs: int) -> str | None:
        return self.source or (f"{self.prefix}source" if inputs > 1 else None)

    def _traits(self, context: Context, rows: Table) -> Table | None:
        readers = {column: as_typed(context, rows, column) for column in self.never_differ}

        def traits(batch: pl.DataFrame) -> pl.DataFrame:
            values = {column: pl.lit(read(batch).to_series()) for column, read in readers.items()}
            return batch.select(ROW, *(pl.when(v.is_not_null()).then(v.hash()).alias(c) for c, v in values.items()))

        return rows.map(traits) if readers else None

    def _counts_by_source(self, rows: Table, members: Table, inputs: int) -> dict[str, Any]:
        if (source := self._source(inputs)) is None:
            return {}
        placed = rows.select(ROW, source=pl.col(source).cast(pl.String).fill_null("")).join(members, [ROW])
        shared = (pl.col("source").min() != pl.col("source").max()).over("cluster")
        counts = {"rows": pl.len(), "matched": (pl.col("size") > 1).sum(), "in_other_sources": pl.col("shared").sum()}
        partial = placed.per_group(
            ["cluster"], lambda b: b.with_columns(shared=shared).group_by("source").agg(**counts)
        )
        whole = partial.per_group(["source"], lambda batch: batch.group_by("source").sum())
        if whole.count() > _MOST_SOURCES:
            return {}
        return {"sources": {row.pop("source"): row for row in whole.collect().sort("source").iter_rows(named=True)}}
