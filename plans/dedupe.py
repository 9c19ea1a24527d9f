"""Builds the plan that finds duplicates and merges them into golden records. It is an ordinary plan."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from itertools import count
from pathlib import Path
from typing import Any

from plans.edits import free_name
from plans.model import Node, Plan, Wire
from plans.paths import setting_for
from plans.sources import read_source
from qkb.base import KnowledgeBase
from qkb.content import Content, guess_columns
from transforms.duplicates.cluster import NEW_COLUMNS
from transforms.matching.automatic.settings import BALANCED, Level
from transforms.table import Table

Layout = Mapping[str, Content]  # what each column holds

_HEAD = 300  # rows of each file that show its layout
_OF_ONE_ROW = ("match_rule", "match_score", "conflict")
_ADDRESS = ("address", "street", "house_number", "unit", "po_box", "postcode", "city", "region", "country")
_VOTED = ("name", "given_name", "family_name", "birth_date")  # they seldom change, so a lone spelling is a slip
_VAGUE = ("text", "number", "identifier", "date")  # two such columns may well mean different things


def dedupe_plan(
    files: Sequence[Path],
    folder: Path,
    *,
    key: str | None = None,
    link: str | None = None,
    golden: Path | None = None,
    members: Path | None = None,
    level: Level = "auto",
    caution: int = BALANCED,
) -> Plan:
    """For a plan kept in `folder`. It reads only the first rows of each file."""
    plan, layouts, knowledge = Plan(), {}, KnowledgeBase(folder)
    for file in files:
        path = setting_for(file.resolve(), folder)
        plan, read = _added(plan, file.stem if len(files) > 1 else "rows", "read", [], {"path": path})
        layouts[read] = layout_of(read_source(path, folder, _HEAD).table, knowledge)
    settings = _set(key=key, source=link, scope=link and "one_to_one", level=level != "auto" and level)
    settings |= {} if caution == BALANCED else {"caution": caution}
    plan = with_dedupe(plan, layouts, setting_for(golden.resolve(), folder) if golden else None, settings)
    if members:
        match = Wire(next(name for name, node in plan.nodes.items() if node.type == "cluster"))
        plan, _ = _added(plan, "write members", "write", [match], {"path": setting_for(members.resolve(), folder)})
    return plan


def layout_of(table: Table, knowledge: KnowledgeBase) -> Layout:
    return guess_columns(table.head(_HEAD).select(table.columns), knowledge)


def with_dedupe(plan: Plan, layouts: Mapping[Wire, Layout], golden: str | None, settings: Mapping[str, Any]) -> Plan:
    """With steps that stack the wires' rows, cluster them by `settings`, merge each cluster, and write to `golden`."""
    namesakes = _same_columns(list(layouts.values()), keep=[settings.get("key"), settings.get("source")])
    others = {other for names in namesakes.values() for other in names}
    contents = {column: each[column] for each in layouts.values() for column in each if column not in others}
    last = next(iter(layouts))
    if len(layouts) > 1:
        origin = free_name({column.strip().casefold() for column in contents}, "source")
        plan, last = _added(plan, "all rows", "append", list(layouts), _set(source=origin, columns=namesakes))
        settings = {"source": origin, **settings}
    prefix, address = _free_prefix(contents), _address(contents)
    fields = {column: "most_frequent" for column in contents if contents[column] in _VOTED} | {f"{prefix}review": "max"}
    merging = {"by": f"{prefix}cluster_id", "prefer": [{"most_complete": True}], "fields": fields}
    plan, last = _added(plan, "match", "cluster", [last], {**settings, **_set(prefix=prefix)})
    plan, last = _added(plan, "drop scores", "columns", [last], {"drop": [prefix + name for name in _OF_ONE_ROW]})
    plan, last = _added(plan, "golden", "survive", [last], merging | _set(together=address and [address]))
    return _added(plan, "write golden", "write", [last], {"path": golden})[0] if golden else plan


def _free_prefix(columns: Collection[str]) -> str:
    """For the cluster step's new columns, so that a table that was clustered before can be clustered again."""
    prefixes = ("new_" * times for times in count())
    return next(prefix for prefix in prefixes if not any(prefix + name in columns for name in NEW_COLUMNS))


def _same_columns(layouts: Sequence[Layout], keep: Collection[str | None]) -> dict[str, list[str]]:
    """Where each file has one column of a kind, and no heading is shared: the first heading, and the others."""
    headings = Counter(column.strip().casefold() for layout in layouts for column in layout)
    found = {}
    for content in dict.fromkeys(each for layout in layouts for each in layout.values() if each not in _VAGUE):
        having = [[column for column in layout if layout[column] == content] for layout in layouts]
        columns = [column for each in having for column in each]
        ours = Counter(column.strip().casefold() for column in columns)
        single = all(len(each) < 2 for each in having) and not set(columns) & set(keep)
        if single and len(ours) > 1 and all(headings[heading] == times for heading, times in ours.items()):
            first, *rest = dict.fromkeys(columns)
            found[first] = rest
    return found


def _address(contents: Layout) -> list[str]:
    """The columns of the one address, the street first. With two addresses, headings cannot say whose is whose."""
    columns = [column for content in _ADDRESS for column in contents if contents[column] == content]
    kinds = Counter(contents[column] for column in columns)
    one = len(columns) > 1 and kinds["address"] + kinds["street"] and kinds["postcode"] < 2 and kinds["city"] < 2
    return columns if one else []


def _set(**settings: Any) -> dict[str, Any]:
    return {name: value for name, value in settings.items() if value}


def _added(plan: Plan, name: str, step: str, inputs: Sequence[Wire], settings: Mapping[str, Any]) -> tuple[Plan, Wire]:
    name = free_name(plan.nodes, name)
    return plan.with_node(name, Node(step, tuple(inputs), settings)), Wire(name)
