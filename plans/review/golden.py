"""Golden records of a few clusters, as the plan's Survivorship step would make them."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Self

import polars as pl

from plans.edits import downstream
from plans.model import Node, Plan
from plans.steps import build, with_columns_found
from qkb.errors import OnefoldError
from transforms.context import Context
from transforms.duplicates.survive import Survive
from transforms.matching.chosen import honouring_choices
from transforms.survivorship import Survivorship
from transforms.table import Table


@dataclass(frozen=True)
class Merging:
    """A Survivorship step, and the columns that reach it."""

    node: Node
    columns: Sequence[str] | None = None


def merging_step(plan: Plan, name: str) -> str | None:
    """The first step that merges the clusters of this one."""
    ids, later = f"{plan.nodes[name].settings.get('prefix', '')}cluster_id".casefold(), downstream(plan, [name])
    for step, node in plan.nodes.items():
        by = node.settings.get("by")
        groups = [str(column).casefold() for column in (by if isinstance(by, list) else [by])]
        if step in later and node.type == "survive" and not node.bypass and ids in groups:
            return step
    return None


@dataclass(frozen=True)
class Golden:
    context: Context
    survivorship: Survivorship

    @classmethod
    def of(cls, context: Context, table: Table, ids: str, merging: Merging | None) -> Self:
        """From the cluster step's whole table, since a column is read by all its values.

        If no step merges it, or that needs columns which are made later, each field takes its first value.
        """
        found = plain = Survive(by=[ids]).survivorship(table, context.knowledge)
        if merging:
            with suppress(OnefoldError):
                seen = table.drop(*(name for name in table.columns if name not in (merging.columns or table.columns)))
                step = with_columns_found(build(merging.node, context.params), [seen.columns])
                assert isinstance(step, Survive)
                found = step.survivorship(seen, context.knowledge)

        def is_placeholder(column: str) -> pl.Expr:
            return (found if column in found.strategies else plain).is_placeholder(column)

        strategies = {**plain.strategies, **found.strategies}
        return cls(context, replace(found, by=[ids], strategies=strategies, is_placeholder=is_placeholder))

    def records(self, members: pl.DataFrame) -> pl.DataFrame:
        """With the values that people chose."""
        rules, context = self.survivorship, self.context
        return honouring_choices(context, context.table(members), rules.by, None, rules.golden)(members)

    def givers(self, members: pl.DataFrame) -> dict[str, list[int]]:
        """For each field that one member gives, and in the order of `records`: that member's place."""
        picks = self.survivorship.picks(members, self.survivorship.members(members))
        return {column: places.tolist() for column, places in picks.items()}
