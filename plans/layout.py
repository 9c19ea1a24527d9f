"""Where steps go on the canvas. A position is a card's top left corner."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from graphlib import CycleError, TopologicalSorter
from itertools import pairwise
from operator import itemgetter
from statistics import fmean

from plans import edits
from plans.model import Plan
from plans.shape import shape, with_port
from transforms.step import OUT

WIDTH, HEIGHT, PORT_LINE = 160, 82, 18
ACROSS, DOWN = 216, 120  # from one card to the next
_LONGEST_LINE = 5

Point = tuple[float, float]


def arranged(plan: Plan, longest_line: int = _LONGEST_LINE) -> Plan:
    """Left to right, each step level with its first input. A long flow goes on below, as text does."""
    columns = _columns(plan)
    positions: dict[str, Point] = {}
    top = max((note.y + note.height + DOWN - HEIGHT for note in plan.notes), default=0)
    for part in _parts(plan):
        rows = _rows(plan, sorted(part, key=columns.__getitem__), columns)
        for line in _lines(part, columns, longest_line):
            first, highest = min(columns[name] for name in line), min(rows[name] for name in line)
            positions |= {name: ((columns[name] - first) * ACROSS, top + rows[name] - highest) for name in line}
            top = max(positions[name][1] + _height(plan, name) for name in line) + DOWN - HEIGHT
    return replace(plan, positions=positions)


def completed(plan: Plan) -> Plan:
    """Gives a place to every step that has none."""
    missing = [name for name in plan.nodes if name not in plan.positions]
    if not missing:
        return plan
    if len(missing) == len(plan.nodes):
        return arranged(plan)
    for name in sorted(missing, key=_columns(plan).__getitem__):
        plan = edits.move(plan, {name: free_place(plan, _beside_input(plan, name))})
    return plan


def with_room_for(plan: Plan, name: str) -> Plan:
    """Places a step that was just wired in, and moves those after it to the right, as far as they are in its way."""
    x, y = _beside_input(plan, name)
    later = edits.downstream(plan, [name]) - {name}
    level = {other: at for other, at in plan.positions.items() if other in later and abs(at[1] - y) < HEIGHT}
    ahead = {other: at for other, at in level.items() if at[0] > x - ACROSS}
    if (push := x + ACROSS - min((at[0] for at in ahead.values()), default=x + ACROSS)) > 0:
        moved = {other: at for other, at in plan.positions.items() if other in later and at[0] > x - ACROSS}
        top = min(at[1] for at in ahead.values())
        lines_below = [at[1] for other, at in plan.positions.items() if other in later and other not in moved]
        bottom = min((below for below in lines_below if below > top), default=float("inf"))
        plan = edits.move(plan, {other: (at[0] + push, at[1]) for other, at in moved.items() if at[1] < bottom})
    return edits.move(plan, {name: free_place(plan, (x, y), ignoring=name)})


def free_place(plan: Plan, near: Point, ignoring: str = "") -> Point:
    """`near`, or the first place below it that no card takes."""
    x, y = near
    others = [(at[1], name) for name, at in plan.positions.items() if abs(at[0] - x) < WIDTH + 8]
    for top, name in sorted(other for other in others if other[1] in plan.nodes and other[1] != ignoring):
        if top - HEIGHT - 8 < y < top + _height(plan, name) + 8:
            y = top + _height(plan, name) + DOWN - HEIGHT
    return x, y


def corner(plan: Plan) -> Point:
    """The top left of all its cards and notes."""
    boxes = _boxes(plan)
    return min((box[0] for box in boxes), default=0), min((box[1] for box in boxes), default=0)


def free_corner(plan: Plan, part: Plan, near: Point) -> Point:
    """`near`, or the first place below it where all of `part` lies clear of `plan`."""
    (x, y), (left, top), boxes = near, corner(part), _boxes(part)
    width = max((box[2] for box in boxes), default=left) - left
    depth = max((box[3] for box in boxes), default=top) - top
    for box in sorted(_boxes(plan), key=itemgetter(1)):
        if box[0] < x + width and x < box[2] and box[1] < y + depth and y < box[3]:
            y = box[3] + DOWN - HEIGHT
    return x, y


def labelled(ports: Sequence[str]) -> Sequence[str]:
    """The ports of one side that get a line of their own, below the caption. A main output needs none."""
    return [port for port in ports if port != OUT] if len(ports) > 1 else ()


def height(inputs: Sequence[str], outputs: Sequence[str]) -> int:
    return HEIGHT + PORT_LINE * max(len(labelled(inputs)), len(labelled(outputs)))


def _boxes(plan: Plan) -> list[tuple[float, float, float, float]]:
    """Left, top, right and bottom."""
    cards = [
        (x, y, x + WIDTH, y + _height(plan, name)) for name, (x, y) in plan.positions.items() if name in plan.nodes
    ]
    return cards + [(note.x, note.y, note.x + note.width, note.y + note.height) for note in plan.notes]


def _height(plan: Plan, name: str) -> int:
    return height(shape(plan, name).inputs, shape(plan, name).ports)


def _beside_input(plan: Plan, name: str) -> Point:
    placed = [plan.positions[source] for source in plan.sources_of(name) if source in plan.positions]
    left, top = corner(plan)
    if not placed:
        return left, top
    x, y = placed[0][0] + ACROSS, placed[0][1]
    if x - left >= _LONGEST_LINE * ACROSS and edits.downstream(plan, [name]).isdisjoint(plan.positions):
        return left, max(box[3] for box in _boxes(plan)) + DOWN - HEIGHT  # a full line goes on below
    return x, y


def _columns(plan: Plan) -> dict[str, int]:
    graph = {name: plan.sources_of(name) for name in plan.nodes}
    try:
        order: Iterable[str] = list(TopologicalSorter(graph).static_order())
    except CycleError:  # a plan typed with a circle must still open
        order = plan.nodes
    columns: dict[str, int] = {}
    for name in order:
        columns[name] = 1 + max((columns.get(source, -1) for source in graph[name]), default=-1)
    nearest_reader: dict[str, int] = {}
    for name, sources in graph.items():
        for source in sources:
            nearest_reader[source] = min(columns[name], nearest_reader.get(source, columns[name]))
    return columns | {name: max(column - 1, 0) for name, column in nearest_reader.items() if not graph[name]}


def _parts(plan: Plan) -> list[list[str]]:
    """The flows that share no wire, in the plan's order."""
    flows = {name: {name} for name in plan.nodes}
    for name in plan.nodes:
        for source in plan.sources_of(name):
            small, large = sorted((flows[name], flows[source]), key=len)
            if small is not large:
                large |= small
                flows |= dict.fromkeys(small, large)
    parts: dict[int, list[str]] = {}
    for name, flow in flows.items():
        parts.setdefault(id(flow), []).append(name)
    return list(parts.values())


def _rows(plan: Plan, names: list[str], columns: dict[str, int]) -> dict[str, float]:
    rows: dict[str, float] = {}
    joined = [pair for name in names for pair in pairwise(plan.sources_of(name)) if not plan.sources_of(pair[1])]

    def wish(name: str) -> tuple[float, float]:
        wires = [with_port(plan, wire) for wire in plan.nodes[name].inputs if wire.step in rows]
        if not wires:  # a source goes below the steps that were there before it
            return float("inf"), 0
        ports = shape(plan, wires[0].step).ports
        place = ports.index(wires[0].port) if wires[0].port in ports else 0
        return rows[wires[0].step] + DOWN * bool(place), place + fmean(rows[wire.step] for wire in wires)

    for column in sorted({columns[name] for name in names}):
        floor, here = 0.0, [name for name in names if columns[name] == column]
        wishes: dict[str, tuple[float, float, float]] = {name: (*wish(name), place) for place, name in enumerate(here)}
        for above, name in joined:  # a source goes just below the step that it is joined with, so that no wires cross
            if above in wishes and name in wishes:
                wishes[name] = (*wishes[above][:2], wishes[above][2] + 0.5)
        for name in sorted(here, key=wishes.__getitem__):
            wanted = wishes[name][0]
            rows[name] = floor if wanted == float("inf") else max(wanted, floor)
            floor = rows[name] + _height(plan, name) + DOWN - HEIGHT
    return rows


def _lines(part: list[str], columns: dict[str, int], longest: int) -> list[list[str]]:
    """Lines of about equal length."""
    length = 1 + max(columns[name] for name in part)
    count = -(-length // longest)
    each = -(-length // count)
    return [line for at in range(count) if (line := [name for name in part if columns[name] // each == at])]
