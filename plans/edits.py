"""Changes to a plan's steps and wires. Each gives a new plan."""

import re
from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import replace
from itertools import count
from typing import Any

from plans.model import Node, Note, Plan, Wire
from plans.shape import shape, with_port
from qkb.errors import OnefoldError
from transforms.catalog import step_class
from transforms.step import OUT


def same(one: Plan, other: Plan) -> bool:
    """By their text, because the order of keys counts in settings."""
    return one is other or (one == other and repr(one.nodes) == repr(other.nodes))


def free_name(taken: Collection[str], wanted: str) -> str:
    stem = unnumbered(wanted) + (" " if " " in wanted or wanted.istitle() else "_")
    return wanted if wanted not in taken else next(name for n in count(2) if (name := f"{stem}{n}") not in taken)


def unnumbered(name: str) -> str:
    return re.sub(r"[_ ]\d{1,3}$", "", name)


def with_step(
    plan: Plan, step_type: str, settings: Mapping[str, Any] | None = None, inputs: Iterable[Wire] = ()
) -> tuple[Plan, str]:
    """With a new step, which is called by its title; and its name."""
    name = free_name(plan.nodes, step_class(step_type).title)
    return plan.with_node(name, Node(step_type, tuple(inputs), settings or {})), name


def downstream(plan: Plan, names: Iterable[str]) -> set[str]:
    """These steps and all that depend on them."""
    readers: dict[str, list[str]] = {name: [] for name in plan.nodes}
    for name in plan.nodes:
        for source in plan.sources_of(name):
            readers[source].append(name)
    found, waiting = set[str](), list(names)
    while waiting:
        if (name := waiting.pop()) not in found:
            found.add(name)
            waiting += readers[name]
    return found


def connect(plan: Plan, source: Wire, target: str, place: int = 0) -> Plan:
    if target in plan.upstream([source.step]):
        raise OnefoldError("That wire would make a circle.")
    inputs = list(plan.nodes[target].inputs)
    inputs += [Wire()] * (place + 1 - len(inputs))
    inputs[place] = source
    return with_inputs(plan, target, inputs)


def with_inputs(plan: Plan, name: str, inputs: Iterable[Wire]) -> Plan:
    """A gap is kept only where it holds a later input in its place."""
    fixed = len(shape(plan, name).inputs) - shape(plan, name).more_inputs
    wires = [_short(wire) for place, wire in enumerate(inputs) if wire.step or place < fixed]
    while wires and not wires[-1].step:
        wires.pop()
    return plan.with_node(name, replace(plan.nodes[name], inputs=tuple(wires)))


def free_input(plan: Plan, name: str, chosen: int | None = None) -> int:
    """Where a new wire goes: the chosen input, else the first free one. An input that takes many gets one more."""
    outside, wires = shape(plan, name), plan.nodes[name].inputs
    last = len(outside.inputs) - 1
    if chosen is None:
        chosen = next((place for place in range(last) if place >= len(wires) or not wires[place].step), last)
    return max(len(wires), last) if outside.more_inputs and chosen == last else chosen


def disconnect(plan: Plan, inputs: Collection[tuple[str, int]]) -> Plan:
    """Takes the wires off these steps' inputs, given by place."""
    for target in {target for target, _ in inputs}:
        wires = enumerate(plan.nodes[target].inputs)
        plan = with_inputs(plan, target, [Wire() if (target, place) in inputs else wire for place, wire in wires])
    return plan


def insert(plan: Plan, name: str, after: Wire) -> Plan:
    """Puts a step between an output and everything that read it."""
    if not shape(plan, name).inputs:
        return plan
    if shape(plan, name).ports and plan.nodes[name].type != "write":  # a result is a branch of its own
        output, before = with_port(plan, after), plan
        plan = _rewired(plan, lambda wire: Wire(name) if with_port(before, wire) == output else wire)
    return connect(plan, after, name)


def splice(plan: Plan, name: str, target: str, place: int) -> Plan:
    """Puts a step on one wire."""
    return connect(connect(plan, plan.nodes[target].inputs[place], name), Wire(name), target, place)


def remove(plan: Plan, names: Collection[str]) -> Plan:
    """What read a removed step's first output now reads what that step read."""
    for name in names:
        plan = _without(plan, name)
    return plan


def rename(plan: Plan, old: str, new: str) -> Plan:
    if not new.strip():
        raise OnefoldError("A step needs a name.")
    if new != old and new in plan.nodes:
        raise OnefoldError(f'There is already a step called "{new}".')
    if "." in new and new != old:
        raise OnefoldError("A step's name cannot hold a dot: in a plan, a dot comes before the name of an output.")
    return _renamed(plan, {old: new})


def bypass(plan: Plan, names: Iterable[str]) -> Plan:
    """Bypasses them all or, if they all are, none. A step without an input has nothing to pass on."""
    able = [name for name in names if shape(plan, name).inputs or plan.nodes[name].bypass]
    wanted = not all(plan.nodes[name].bypass for name in able)
    return replace(plan, nodes={**plan.nodes, **{name: replace(plan.nodes[name], bypass=wanted) for name in able}})


def move(plan: Plan, positions: Mapping[str, tuple[float, float]]) -> Plan:
    return replace(plan, positions={**plan.positions, **positions})


def with_notes(plan: Plan, notes: Mapping[int, Note | None]) -> Plan:
    """Replaces, adds or, with None, removes notes by their place."""
    return replace(plan, notes=tuple(filter(None, {**dict(enumerate(plan.notes)), **notes}.values())))


def excerpt(plan: Plan, names: Collection[str], notes: Iterable[int] = ()) -> Plan:
    """These steps as a plan of their own, with the parameters that they mention."""
    nodes = {name: node for name, node in plan.nodes.items() if name in names}
    text = repr([node.settings for node in nodes.values()])
    params = {name: value for name, value in plan.params.items() if name in text}
    positions = {name: place for name, place in plan.positions.items() if name in names}
    part = Plan(nodes, params, positions, tuple(plan.notes[place] for place in notes))
    return _rewired(part, lambda wire: wire if wire.step in names else Wire())


def paste(plan: Plan, part: Plan, corner: tuple[float, float], keep_inputs: bool = False) -> Plan:
    """Adds `part` with its top left at `corner`. The plan's own parameters win."""
    taken, names = set(plan.nodes), {}
    for name in part.nodes:
        names[name] = free_name(taken, name)
        taken.add(names[name])
    inner = _renamed(_rewired(part, lambda wire: wire if keep_inputs or wire.step in names else Wire()), names)
    places = [*inner.positions.values(), *((note.x, note.y) for note in inner.notes)]
    right, down = (corner[axis] - min((place[axis] for place in places), default=0) for axis in (0, 1))
    return replace(
        move(plan, {name: (x + right, y + down) for name, (x, y) in inner.positions.items()}),
        nodes={**plan.nodes, **inner.nodes},
        params={**plan.params, **{name: value for name, value in part.params.items() if name not in plan.params}},
        notes=(*plan.notes, *(replace(note, x=note.x + right, y=note.y + down) for note in inner.notes)),
    )


def _without(plan: Plan, name: str) -> Plan:
    feed = next((wire for wire in plan.nodes[name].inputs[:1] if wire.step != name), Wire())
    first = ("", with_port(plan, Wire(name)).port)
    plan = _rewired(plan, lambda wire: wire if wire.step != name else feed if wire.port in first else Wire())
    return replace(
        plan,
        nodes={other: node for other, node in plan.nodes.items() if other != name},
        positions={other: place for other, place in plan.positions.items() if other != name},
    )


def _renamed(plan: Plan, names: Mapping[str, str]) -> Plan:
    plan = _rewired(plan, lambda wire: Wire(names.get(wire.step, wire.step), wire.port))
    return replace(
        plan,
        nodes={names.get(name, name): node for name, node in plan.nodes.items()},
        positions={names.get(name, name): place for name, place in plan.positions.items() if name in plan.nodes},
    )


def _rewired(plan: Plan, change: Callable[[Wire], Wire]) -> Plan:
    for name, node in plan.nodes.items():
        if (inputs := tuple(map(change, node.inputs))) != node.inputs:
            plan = with_inputs(plan, name, inputs)
    return plan


def _short(wire: Wire) -> Wire:
    """A step's main output goes unnamed. A port that the user named keeps its name, since those can be reordered."""
    return Wire(wire.step) if wire.port == OUT else wire
