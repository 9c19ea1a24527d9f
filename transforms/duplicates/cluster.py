from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Annotated, Self

import polars as pl
from pydantic import BeforeValidator, Field, model_validator

from qkb.errors import OnefoldError
from qkb.readings import Reading
from transforms.combine.append import Append
from transforms.context import Context
from transforms.matching.automatic.settings import Automatic
from transforms.matching.chosen import CHOSEN
from transforms.matching.clustering import Clustering, Setup, rounded
from transforms.matching.links import Matcher, Mode, Scope, Task
from transforms.matching.memory.file import Memory
from transforms.matching.rules.settings import Rule
from transforms.settings import AnyColumn, File, Name, Settings
from transforms.step import OUT, Reach, Step, listed
from transforms.table import ROW, Table

NEW_COLUMNS = ("cluster_id", "cluster_size", "match_rule", "match_score", "conflict", "review")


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
    whose match is weak or that fits two clusters and joined neither. The port `trace` lists the links, and with a
    memory, `changes` lists the clusters that are not as they were after the last run.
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
    key: Annotated[list[AnyColumn], BeforeValidator(lambda key: [key] if isinstance(key, str) else key)] = Field(
        default=[],
        title="Row key",
        description="The column, or columns together, that name each row for good. It is never evidence.",
        json_schema_extra={"advanced": True, "placeholder": "None"},
    )
    memory: Annotated[Name, File("memory", writes=True)] | None = Field(
        default=None,
        title="Memory file",
        description="Keeps decisions from review, and each cluster's id from run to run. It is made when first needed.",
        json_schema_extra={"advanced": True, "placeholder": "None: ids are counted afresh"},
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
        return (OUT, "trace", "changes") if self.memory else (OUT, "trace")

    @property
    def reach(self) -> Reach:
        return "table"

    def caption(self) -> str:
        labels = [rule.label for rule in self.active_rules]
        if len(labels) > 2:
            return f"Match by {len(labels)} rules"
        return f"Match by {', or by '.join(labels)}" if labels else "Match automatically"

    def run(self, context: Context, tables: Sequence[Table]) -> dict[str, Table]:
        clustering = self.clustering(context, tables, traced=context.wants("trace"))
        ports = {OUT: self.labelled(clustering)}
        if context.wants("trace"):
            ports["trace"] = clustering.trace()
        if clustering.stable_ids and context.wants("changes"):
            ports["changes"] = clustering.stable_ids.changes().rename({"id": self.prefix + NEW_COLUMNS[0]})
        clustering.report()
        clustering.remember()
        return ports

    def labelled(self, clustering: Clustering) -> Table:
        """Its rows, with the new columns."""
        rows, names = clustering.rows, [self.prefix + name for name in NEW_COLUMNS]
        if taken := [f'"{name}"' for name in names if name in rows.schema]:
            raise OnefoldError(
                f'The input has {listed(taken)} already. Set a prefix for the new columns, such as "new_".'
            )
        cells: list[str | pl.Expr] = [
            "id",
            "size",
            clustering.resolution.rule_name(),
            rounded("score"),
            "conflict",
            "review",
        ]
        added = clustering.members.select(ROW, **dict(zip(names, cells, strict=True)))
        if chosen := clustering.chosen():
            added = added.join(chosen.rename({"values": CHOSEN + names[0]}), [ROW], "left")
        return rows.join(added, [ROW]).with_readings({names[2]: Reading(kind="text")})

    def clustering(self, context: Context, tables: Sequence[Table], traced: bool = False) -> Clustering:
        """Each part of it is worked out when it is first asked for."""
        rows, source = tables[0], self.source
        if len(tables) > 1:
            source = source or f"{self.prefix}source"
            rows = Append(source=None if self.source else source).run(context, tables)
        if self.scope != "all" and source is None:
            raise OnefoldError("To match by source, connect several inputs or choose the source column.")
        memory = Memory(context.path(self.memory)) if self.memory else None
        setup = Setup(self.scope, source, self.mode, self.never_differ, self.key, memory, traced)
        return Clustering(context, rows, setup, partial(self._matcher, context))

    def near_misses(self, clustering: Clustering) -> Table:
        """See `Clustering.near_misses`. For rules, they are the pairs that match once one demand is eased."""
        if not self.rules:
            return clustering.near_misses(clustering.resolution.matches)
        eased = self.model_copy(
            update={"rules": [each for rule in self.active_rules for each in (rule, *rule.relaxed())]}
        )
        found = eased._matcher(clustering.context, clustering.task).matches()
        return clustering.near_misses(replace(found, near_misses=found.links))

    def _matcher(self, context: Context, task: Task) -> Matcher:
        if self.rules:
            from transforms.matching.rules.fitting import fitted_rules
            from transforms.matching.rules.matcher import RuleMatcher

            return RuleMatcher(fitted_rules(context, task.rows, self.active_rules), task, context.note)
        from transforms.matching.automatic.matcher import learn

        return learn(context, task, self)
