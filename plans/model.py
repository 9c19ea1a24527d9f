"""A plan as a value. An edit makes a new one."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from graphlib import CycleError, TopologicalSorter
from typing import Any, NamedTuple, Self

from qkb.errors import OnefoldError


class Wire(NamedTuple):
    """Where an input comes from. No step: not wired yet. No port: the step's first."""

    step: str = ""
    port: str = ""

    def __str__(self) -> str:
        return f"{self.step}.{self.port}" if self.port else self.step


@dataclass(frozen=True)
class Node:
    """A step as the file has it, so that a broken or unknown one is kept whole."""

    type: str
    inputs: tuple[Wire, ...] = ()
    settings: Mapping[str, Any] = field(default_factory=dict)
    bypass: bool = False


@dataclass(frozen=True)
class Note:
    text: str
    x: float = 0
    y: float = 0
    width: float = 220
    height: float = 100


@dataclass(frozen=True)
class Plan:
    nodes: Mapping[str, Node] = field(default_factory=dict)
    params: Mapping[str, Any] = field(default_factory=dict)
    positions: Mapping[str, tuple[float, float]] = field(default_factory=dict)
    notes: tuple[Note, ...] = ()
    text: str = field(default="", compare=False, repr=False)  # as opened, for its comments

    def with_node(self, name: str, node: Node) -> Self:
        return replace(self, nodes={**self.nodes, name: node})

    def with_settings(self, name: str, settings: Mapping[str, Any]) -> Self:
        return self.with_node(name, replace(self.nodes[name], settings=settings))

    def sources_of(self, name: str) -> list[str]:
        return [wire.step for wire in self.nodes[name].inputs if wire.step in self.nodes]

    def upstream(self, names: Iterable[str]) -> set[str]:
        """These steps and all that they depend on."""
        found, waiting = set[str](), list(names)
        while waiting:
            if (name := waiting.pop()) not in found:
                found.add(name)
                waiting += self.sources_of(name)
        return found

    def in_order(self, last: Iterable[str] | None = None) -> list[str]:
        """Every step, or those that `last` needs, each after its inputs."""
        needed = self.nodes if last is None else self.upstream(last)
        graph = {name: self.sources_of(name) for name in self.nodes if name in needed}
        try:
            return list(TopologicalSorter(graph).static_order())
        except CycleError as error:
            circle = " → ".join(error.args[1])
            raise OnefoldError(f"These steps feed each other in a circle: {circle}. Remove one wire.") from None
