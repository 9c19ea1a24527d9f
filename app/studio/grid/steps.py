"""Steps that are added from the grid: by its menus, and by suggestions."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any, get_args

from PySide6.QtWidgets import QMenu

from app.studio.document import Document
from app.studio.grid import readings
from app.studio.grid.entries import Spot
from app.studio.grid.model import cell_text
from app.studio.icons import icon, step_icon
from app.studio.session import Session
from app.studio.widgets import ask_text, literal
from plans.edits import downstream
from plans.model import Plan, Wire
from plans.preview.suggestions import Suggestion
from plans.preview.summaries import Summary
from qkb.base import DEFINITION_NAMES, DefinitionName
from qkb.content import CONTENT_TITLES, definition_of
from transforms.catalog import step_groups
from transforms.conversion import ColumnType

_CLEANING, _MAKING = ("standardize", "cleanse"), ("quality", "duplicates", "rules")
_WITH_PARTS = ("name", "organization", "address")
_TYPES = {"integer": "Whole number", "datetime": "Date and time", "flag": "True or false"}


def add(document: Document, wire: Wire, step_type: str, settings: Mapping[str, Any]) -> None:
    """Cleaning or dropping one more column extends the step on view, where that means the same as a new one."""
    node = document.plan.nodes[wire.step]
    same = node.type == step_type and not node.bypass and node.settings.keys() == settings.keys()
    if same and step_type == "standardize" and not node.settings["columns"].keys() & settings["columns"].keys():
        document.set_settings(wire.step, {"columns": {**node.settings["columns"], **settings["columns"]}})
    elif same and list(settings) == ["drop"] and isinstance(node.settings["drop"], list):
        document.set_settings(wire.step, {"drop": [*node.settings["drop"], *settings["drop"]]})
    else:
        document.add_step(step_type, settings, wire)


def take(suggestion: Suggestion, document: Document, session: Session, wire: Wire) -> None:
    if suggestion.step_type == "cluster":
        from app.studio.duplicates import add_find_duplicates

        add_find_duplicates(document, session, wire)
    else:
        add(document, wire, suggestion.step_type, suggestion.settings)


def seen_to(session: Session, name: str) -> list[str]:
    """Columns that earlier steps made, such as codes, and those that the plan standardizes here or further on."""
    plan, columns = session.document.plan, list[str]()
    earlier = plan.upstream([name])
    for step in sorted(earlier | downstream(plan, [name])):
        node, stored = plan.nodes[step], session.stored(Wire(step))
        if node.type in _CLEANING and not node.bypass and isinstance(node.settings.get("columns"), Mapping):
            columns += node.settings["columns"]
        if stored and step in earlier and step_groups().get(node.type) in _MAKING:
            columns += stored.new_columns
    return columns


def still_open(suggestions: Sequence[Suggestion], plan: Plan, name: str) -> list[Suggestion]:
    """Without what the plan does already."""
    if name not in plan.nodes or plan.nodes[name].type == "write":
        return []
    types = {plan.nodes[step].type for step in plan.upstream([name]) | downstream(plan, [name])}
    done = {"cluster", "survive"} if "survive" in types else {"cluster"} & types
    done |= {"remove_duplicates", "trim"} & {plan.nodes[step].type for step in downstream(plan, [name]) - {name}}
    return [suggestion for suggestion in suggestions if suggestion.step_type not in done]


def add_steps(menu: QMenu, spot: Spot, summary: Summary | None) -> None:
    name = spot.column

    def offer(parent: QMenu, words: str, step_type: str, **settings: Any) -> None:
        action = parent.addAction(literal(words), partial(add, spot.document, spot.wire, step_type, settings))
        if parent is menu:
            action.setIcon(step_icon(step_type))

    def rows(words: str, test: str, **value: str) -> None:
        offer(menu, words, "filter", conditions=[{"column": name, "test": test, **value}])

    if spot.row is None:
        _add_readings(menu, spot)
    menu.addSeparator()
    menu.addAction("Add a step").setEnabled(False)
    if spot.row is not None:
        text = cell_text(spot.values[name]).strip()
        if text and "${" not in text:  # which a plan would take for a parameter
            rows("Keep rows with this value", "is", value=text)
            rows("Remove rows with this value", "is_not", value=text)
        elif not text:
            rows("Remove rows where this is blank", "filled")
        return
    definition: DefinitionName = definition_of(summary.content) if summary else "text"
    kinds = menu.addMenu(step_icon("standardize"), "Standardize as")
    for each in sorted(DEFINITION_NAMES, key=lambda each: each != definition):
        offer(kinds, CONTENT_TITLES[each], "standardize", columns={name: each})
        if each == definition:
            kinds.addSeparator()
    if definition in _WITH_PARTS:
        offer(menu, "Split into parts", "parse", column=name, definition=definition)
    offer(menu, "Make a match code", "matchcode", column=name, definition=definition)
    offer(menu, "Change case", "casing", columns=[name])
    rows("Remove rows where it is blank", "filled")
    offer(menu, "Sort the table by it", "sort", by=[{"column": name}])
    types = menu.addMenu(step_icon("columns"), "Change type to")
    for to in get_args(ColumnType):
        offer(types, _TYPES.get(to, to.capitalize()), "columns", types={name: to})
    menu.addAction(step_icon("rename"), "Rename…", partial(_rename, spot))
    offer(menu, "Drop this column", "columns", drop=[name])


def _rename(spot: Spot) -> None:
    new = ask_text(spot.parent, "Rename the column", "This adds a Rename step.", spot.column, "Rename")
    if new and new != spot.column:
        add(spot.document, spot.wire, "rename", {"columns": {spot.column: new}})


def _add_readings(menu: QMenu, spot: Spot) -> None:
    session, name = spot.session, spot.column
    if reader := readings.reader_of(session, spot.wire.step, name):
        choices, now = menu.addMenu(icon("eye"), "Read as"), readings.pinned(session, reader, name)
        for way, reading in readings.WAYS.items():
            action = choices.addAction(way, partial(readings.pin, session, reader, name, way))
            action.setCheckable(True)
            action.setChecked(list(reading.items())[-1] in now.items())
