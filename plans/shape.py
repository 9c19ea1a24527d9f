"""What a node looks like from outside, even when its settings are unfinished."""

import pickle
from contextlib import suppress
from functools import lru_cache
from typing import NamedTuple

from plans.model import Plan, Wire
from plans.steps import build
from qkb.errors import OnefoldError
from transforms.catalog import step_class, step_groups
from transforms.step import OUT


class Shape(NamedTuple):
    title: str
    caption: str  # empty while the settings are unfinished
    inputs: tuple[str, ...]
    more_inputs: bool
    ports: tuple[str, ...]


_MOST_REMEMBERED = 4096
_recent: dict[tuple[int, int], tuple[Shape, object, object]] = {}


def shape(plan: Plan, name: str) -> Shape:
    """Remembered by identity first, since a canvas asks for every step's after each edit."""
    node = plan.nodes[name]
    if (key := (id(node), id(plan.params))) not in _recent:
        if len(_recent) > _MOST_REMEMBERED:
            _recent.clear()
        _recent[key] = _shape(pickle.dumps((node, plan.params))), node, plan.params  # held, so that no id is reused
    return _recent[key][0]


def with_port(plan: Plan, wire: Wire) -> Wire:
    """A wire that names no port means the first."""
    if wire.port or wire.step not in plan.nodes:
        return wire
    return Wire(wire.step, next(iter(shape(plan, wire.step).ports), OUT))


def port_title(port: str) -> str:
    return "Rows" if port == OUT else (port[:1].upper() + port[1:]).replace("_", " ")


def summary(step_type: str) -> str:
    return (step_class(step_type).__doc__ or "").strip().partition("\n")[0]


@lru_cache(maxsize=_MOST_REMEMBERED)
def _shape(pickled: bytes) -> Shape:
    node, params = pickle.loads(pickled)  # pickled only to be a key
    if node.type not in step_groups():
        return Shape(node.type, "", ("rows",) if node.inputs else (), True, (OUT,))
    kind = step_class(node.type)
    found = Shape(kind.title, "", kind.inputs, kind.more_inputs, (OUT,))
    with suppress(OnefoldError):
        step = build(node, params)
        return found._replace(caption=step.caption(), ports=step.ports)
    with suppress(AttributeError):  # its ports depend on a setting that is missing
        return found._replace(ports=kind.model_construct().ports)
    return found
