"""Mends a plan after a column got another name."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from difflib import SequenceMatcher
from functools import cached_property

from plans import edits, layout
from plans.mentions import mentions, rewritten
from plans.model import Plan, Wire
from transforms.expressions import renamed
from transforms.settings import ColumnOf, MakesColumn, Role, Source

_ALIKE = 0.6


@dataclass(frozen=True)
class Remap:
    plan: Plan
    step: str  # which cannot find the column
    old: str
    columns: Mapping[str, Sequence[str]]  # of the steps before it, where known

    @cached_property
    def choices(self) -> list[str]:
        """The step's input columns, the likeliest first."""
        given = [column for source in self.plan.sources_of(self.step) for column in self.columns.get(source, ())]
        return sorted(dict.fromkeys(given), key=lambda column: -self._likelihood(column))

    @property
    def guess(self) -> str | None:
        """The new name, if one stands out."""
        best, second, *_ = [*map(self._likelihood, self.choices[:2]), 0, 0]
        return self.choices[0] if best >= _ALIKE and best > second else None

    def can_rewrite(self, new: str) -> bool:
        """Not where the old name is also known to code, to a database's table or to another input, or is made again."""
        origins = self._origins(new)
        later = edits.downstream(self.plan, origins)
        for name in later - origins:
            node = self.plan.nodes[name]
            if "url" in node.settings or not later.issuperset(self.plan.sources_of(name)):
                return False
            for role, text in mentions(node):
                if role == Source("python") or (isinstance(role, MakesColumn) and _same(text, self.old)):
                    return False
        return True

    def rewritten(self, new: str) -> Plan:
        """Every later step uses the new name, also in the names that are made from it."""
        origins, plan = self._origins(new), self._repinned(new)
        own_names = {column for origin in origins for column in self.columns[origin]} | self._mentioned(MakesColumn)
        within = re.compile(rf"^{re.escape(self.old)}(?=_)|(?<=^_similarity_){re.escape(self.old)}$")

        def rewrite(role: Role, text: str) -> str:
            if role == Source("expression"):
                return renamed(text, self.old, new)
            if not isinstance(role, ColumnOf):
                return text
            return new if _same(text, self.old) else text if text in own_names else within.sub(lambda _: new, text)

        later = edits.downstream(plan, origins) - origins
        nodes = {name: rewritten(node, rewrite) if name in later else node for name, node in plan.nodes.items()}
        return replace(plan, nodes=nodes)

    def renamed_back(self, new: str) -> Plan:
        """A Rename step gives the column its old name again, so that the results stay as they were."""
        plan = self._repinned(new)
        for origin in sorted(self._origins(new)):
            plan, name = edits.with_step(plan, "rename", {"columns": {new: self.old}})
            plan = layout.with_room_for(edits.insert(plan, name, Wire(origin)), name)
        return plan

    def _origins(self, column: str) -> set[str]:
        """The steps at which a column first appears."""
        having = {name for name in self.plan.upstream([self.step]) if column in self.columns.get(name, ())}
        return {name for name in having - {self.step} if having.isdisjoint(self.plan.sources_of(name))}

    def _repinned(self, new: str) -> Plan:
        """The column is read as it was before."""
        plan = self.plan
        for origin in self._origins(new):
            if self.old in (pins := self._pins(origin)):
                moved = {new if column == self.old else column: pin for column, pin in pins.items() if column != new}
                plan = plan.with_settings(origin, {**plan.nodes[origin].settings, "readings": moved})
        return plan

    def _pins(self, name: str) -> Mapping[str, object]:
        pins = self.plan.nodes[name].settings.get("readings")
        return pins if isinstance(pins, Mapping) else {}

    def _mentioned(self, kind: type[Role], steps: Collection[str] | None = None) -> set[str]:
        nodes = (self.plan.nodes[name] for name in (self.plan.nodes if steps is None else steps))
        return {text for node in nodes for role, text in mentions(node) if isinstance(role, kind)}

    @cached_property
    def _used(self) -> set[str]:
        return self._mentioned(ColumnOf)

    def _likelihood(self, column: str) -> float:
        """By spelling. A column that the plan already uses is unlikely, and one that is new to it is likely."""
        if column in self._used:
            return 0
        origins = self._origins(column)
        newcomer = any(self.old in self._pins(name) and column not in self._pins(name) for name in origins)
        made_of_it = self.old in self._mentioned(ColumnOf, origins) and column in self._mentioned(MakesColumn, origins)
        one, other = (re.sub(r"[\W_]", "", name.casefold()) for name in (self.old, column))
        return SequenceMatcher(None, one, other).ratio() + _ALIKE * (newcomer or made_of_it)


def _same(one: str, other: str) -> bool:
    return one.strip().casefold() == other.strip().casefold()
