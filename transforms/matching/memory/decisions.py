"""What people have decided about rows, which go by their keys."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from typing import Literal, Self

import polars as pl

from qkb.errors import OnefoldError
from transforms.graph import components
from transforms.step import listed

Kind = Literal["same", "different", "accepted", "value"]


@dataclass(frozen=True)
class Decision:
    """Made by the class methods. The memory adds `number`, `who` and `when`."""

    kind: Kind
    keys: tuple[str, ...]
    others: tuple[str, ...] = ()
    column: str | None = None
    value: str | None = None
    number: int = 0
    who: str = ""
    when: str = ""  # as ISO 8601, in UTC

    @classmethod
    def same(cls, *keys: str) -> Self:
        return cls("same", keys)

    @classmethod
    def different(cls, keys: Sequence[str], others: Sequence[str]) -> Self:
        """No row of `keys` shares a cluster with one of `others`."""
        return cls("different", tuple(keys), tuple(others))

    @classmethod
    def accepted(cls, *keys: str) -> Self:
        """These rows are one, and need no more review until another joins them."""
        return cls("accepted", keys)

    @classmethod
    def typed(cls, members: Sequence[str], column: str, value: str | None) -> Self:
        """The value survives in the cluster that holds most of `members`."""
        return cls("value", tuple(members), (), column, value)

    @classmethod
    def picked(cls, giver: str, column: str) -> Self:
        """Whatever that row holds in the column survives in its cluster."""
        return cls("value", (giver,), (giver,), column)

    @property
    def binds(self) -> bool:
        return self.kind in ("same", "accepted")

    def parts(self, ours: Collection[str], theirs: Collection[str]) -> bool:
        """Whether it keeps one of our keys from one of theirs."""
        return self.kind == "different" and any(
            not (set(self.keys).isdisjoint(one) or set(self.others).isdisjoint(other))
            for one, other in ((ours, theirs), (theirs, ours))
        )

    def check(self) -> None:
        if both := set(self.keys).intersection(self.others if self.kind == "different" else ()):
            raise OnefoldError(f"Row {min(both)} cannot be different from itself.")
        if (
            not self.keys
            or (self.kind == "same" and len(set(self.keys)) < 2)
            or (self.kind == "different" and not self.others)
        ):
            raise OnefoldError("Name two different rows.")
        if self.kind == "value" and not self.column:
            raise OnefoldError("Name the column that the value is for.")

    def __str__(self) -> str:
        keys, others = listed(self.keys, 5), listed(self.others, 5)
        said = {
            "same": f"{keys} are the same",
            "accepted": f"the cluster of {keys} is right",
            "different": f"{keys} {'is' if len(self.keys) == 1 else 'are'} different from {others}",
            "value": f"{self.column} comes from {keys}"
            if others
            else f'{self.column} of {keys} is "{self.value or ""}"',
        }[self.kind]
        return f"{said} ({self.who}, {self.when[:10]})" if self.number else said

    def unsigned(self) -> Self:
        return replace(self, number=0, who="", when="")


class Contradiction(OnefoldError):
    def __init__(self, new: Decision, in_the_way: Sequence[Decision]) -> None:
        lines = (f"\n  {f'{each.number}. ' if each.number else ''}{each}" for each in in_the_way)
        super().__init__(f"It cannot be that {new.unsigned()}, while these decisions stand:{''.join(lines)}")
        self.in_the_way = in_the_way


def parties(decisions: Sequence[Decision]) -> dict[str, int]:
    """A number for each key that is mentioned. Keys that were decided to be the same, however indirectly, share one."""
    mentioned = dict.fromkeys(key for decision in decisions for key in (*decision.keys, *decision.others))
    numbers = {key: number for number, key in enumerate(mentioned)}
    pairs = [(numbers[each.keys[0]], numbers[key]) for each in decisions if each.binds for key in each.keys[1:]]
    least = dict(components(*pl.DataFrame(pairs, {"a": pl.Int64, "b": pl.Int64}, orient="row")).iter_rows())
    return {key: least.get(number, number) for key, number in numbers.items()}


def refuse_contradiction(standing: Sequence[Decision], new: Sequence[Decision]) -> None:
    everything = [*standing, *new]
    party = parties(everything)
    for decision in everything:
        ours = {party[key]: key for key in decision.keys} if decision.kind == "different" else {}
        for other in decision.others:
            if party[other] in ours:
                involved = [decision, *chain_between(everything, ours[party[other]], other)]
                refused = next(each for each in reversed(new) if each in involved)
                raise Contradiction(refused, [each for each in involved if each != refused])


def chain_between(decisions: Sequence[Decision], a: str, b: str) -> list[Decision]:
    """The fewest decisions by which the two keys are the same; none if they are not."""
    import networkx as nx

    graph: nx.Graph[str | Decision] = nx.Graph((each, key) for each in decisions if each.binds for key in each.keys)
    if a not in graph or b not in graph or not nx.has_path(graph, a, b):
        return []
    return [step for step in nx.shortest_path(graph, a, b) if isinstance(step, Decision)]
