"""Changes to a plan's parameters, which carry through to the steps that use them."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from plans.mentions import with_texts
from plans.model import Node, Plan
from qkb.errors import OnefoldError
from transforms.step import listed

# In a setting, or in code.
_USE = re.compile(r"""(?<=\$\{)[^{}]+(?=\})|(?<=\bparams\[["'])[^"'\n]+(?=["']\])""")


def users(plan: Plan, parameter: str) -> list[str]:
    return [name for name, node in plan.nodes.items() if _renamed(node, {parameter: ""}) != node]


def replaced(plan: Plan, wanted: Sequence[tuple[str, str, Any]]) -> Plan:
    """Each parameter is given as its old name (empty if it is new), its name and its value."""
    params: dict[str, Any] = {}
    for old, name, value in wanted:
        if not name:
            raise OnefoldError("Every parameter needs a name.")
        if name != old and not re.fullmatch(r"[\w -]+", name):
            raise OnefoldError(f'"{name}" cannot be a name. Use letters, digits, spaces, - and _.')
        if name in params:
            raise OnefoldError(f'There are two parameters called "{name}".')
        params[name] = value
    names = {old: name for old, name, _ in wanted if old}
    for gone in plan.params.keys() - names.keys() - params.keys():
        if steps := users(plan, gone):
            raise OnefoldError(f'"{gone}" cannot be removed while it is used by {listed(steps)}.')
    return replace(plan, params=params, nodes={name: _renamed(node, names) for name, node in plan.nodes.items()})


def _renamed(node: Node, names: Mapping[str, str]) -> Node:
    def change(place: int, text: str) -> str:
        return _USE.sub(lambda used: names.get(used[0], used[0]), text)

    return replace(node, settings=with_texts(node.settings, change))
