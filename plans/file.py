"""The plan file: TOML, saved with its comments."""

import tomllib
from collections.abc import Collection, Mapping
from dataclasses import asdict
from pathlib import Path
from typing import Any

from plans.model import Node, Note, Plan, Wire
from qkb.errors import OnefoldError

FORMAT = 1


def load(path: Path) -> Plan:
    try:
        return loads(path.read_text(encoding="utf-8-sig"))
    except OSError as error:
        raise OnefoldError(f"Cannot open the plan {path}: {error.strerror}.") from error
    except UnicodeDecodeError as error:
        raise OnefoldError(f"{path} is not a plan: plans are UTF-8 text.") from error
    except OnefoldError as error:
        raise OnefoldError(f"{path}: {error}") from error


def loads(text: str) -> Plan:
    try:
        content = tomllib.loads(text)
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise OnefoldError(f"This is not valid TOML: {error}.") from error
    version = content.get("onefold")
    if type(version) is not int or version < 1:
        raise OnefoldError(f'This is not a plan: a plan starts with "onefold = {FORMAT}".')
    if version > FORMAT:
        raise OnefoldError(f"This plan has format {version}, and this Onefold reads up to {FORMAT}. Upgrade Onefold.")
    steps, canvas = _table(content, "steps"), _table(content, "canvas")
    nodes = {name: _node(_table(steps, name), steps) for name in steps}
    try:
        positions = {name: (float(x), float(y)) for name, (x, y) in _table(canvas, "positions").items()}
        notes = tuple(Note(**note) for note in canvas.get("notes", ()))
    except (TypeError, ValueError) as error:
        raise OnefoldError("The [canvas] table is damaged. Delete it, and the plan lays itself out.") from error
    return Plan(nodes, _table(content, "params"), positions, notes, text)


def save(plan: Plan, path: Path) -> None:
    from qkb.toml import write_whole

    write_whole(path, dumps(plan))


def dumps(plan: Plan) -> str:
    from qkb.toml import updated  # tomlkit is slow to load, and a run never needs it

    positions = {name: [round(x), round(y)] for name, (x, y) in plan.positions.items() if name in plan.nodes}
    canvas = _filled({"positions": positions, "notes": [asdict(note) for note in plan.notes]})
    steps = {name: _entry(node) for name, node in plan.nodes.items()}
    unknown = {key: value for key, value in tomllib.loads(plan.text).items() if key not in _SECTIONS}
    content = {"onefold": FORMAT, **unknown, **_filled({"params": plan.params, "steps": steps, "canvas": canvas})}
    return updated(plan.text, content, section_depth=2)


_SECTIONS = ("onefold", "params", "steps", "canvas")


def _table(content: Mapping[str, Any], key: str) -> dict[str, Any]:
    table = content.get(key, {})
    if not isinstance(table, dict):
        raise OnefoldError(f'"{key}" must be a table of settings.')
    return table


def _node(entry: Mapping[str, Any], names: Collection[str]) -> Node:
    """What is not understood stays among the settings, where checking names it and saving keeps it."""
    settings = dict(entry)
    step_type = settings.pop("type") if isinstance(entry.get("type"), str) else ""
    bypass = settings.pop("bypass") if isinstance(entry.get("bypass"), bool) else False
    sources = entry.get("input", [])
    sources = sources if isinstance(sources, list) else [sources]
    if not all(isinstance(source, str) for source in sources):
        return Node(step_type, (), settings, bypass)
    settings.pop("input", None)
    return Node(step_type, tuple(_wire(source, names) for source in sources), settings, bypass)


def _wire(source: str, names: Collection[str]) -> Wire:
    """Names of steps and of ports may both hold dots."""
    for end in range(len(source), 0, -1):
        if source[end : end + 1] in ("", ".") and source[:end] in names:
            return Wire(source[:end], source[end + 1 :])
    return Wire(source)


def _entry(node: Node) -> dict[str, Any]:
    sources = [str(wire) for wire in node.inputs]
    head = {"type": node.type, "input": sources[0] if len(sources) == 1 else sources, "bypass": node.bypass}
    return {**_filled(head), **node.settings}


def _filled(table: Mapping[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in table.items() if value}
