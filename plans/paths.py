"""Keeps a plan and its files together when either moves."""

import os
import re
import shutil
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from plans.mentions import mentions, rewritten
from plans.model import Node, Plan
from plans.steps import PARAMETER
from qkb.errors import OnefoldError
from qkb.words import PROJECT_FOLDER, Words
from transforms.context import locate
from transforms.settings import File, Role

_SQLITE = re.compile(r"(?P<kind>sqlite(\+\w+)?:///)(?P<path>[^?]+)(?P<options>.*)")


def setting_for(path: Path, folder: Path) -> str:
    """How a plan in `folder` names a file: from there if it is near, so that the two can move together."""
    try:
        near = Path(os.path.relpath(path, folder))
    except ValueError:  # another drive
        return path.as_posix()
    return (near if near.parts.count("..") <= 1 else path).as_posix()


def moved(plan: Plan, here: Path, there: Path) -> Plan:
    """The plan for another folder, meaning the same files."""

    def change(role: File, setting: str) -> str:
        anchored = Path(setting).is_absolute() or setting.startswith("~")
        return setting if anchored else setting_for(Path(os.path.normpath(here / setting)), there)

    return plan if here == there else _with_files(plan, change)


def copy_knowledge(here: Path, there: Path) -> None:
    """A plan's results depend on the word lists beside it, so they go where it goes. None is replaced."""
    for words in Words(here).project_files():
        copy = there / PROJECT_FOLDER / words.name
        try:
            if not copy.exists():
                copy.parent.mkdir(exist_ok=True)
                shutil.copyfile(words, copy)
            elif copy.read_bytes() != words.read_bytes():
                raise OnefoldError(
                    f"{copy} differs from this plan's own word list, and would change its results. "
                    "Choose another folder, or make the two the same."
                )
        except OSError as error:
            raise OnefoldError(f"Cannot copy the plan's word list to {copy}: {error.strerror}.") from error


def anchored(plan: Plan, folder: Path) -> Plan:
    """The plan with whole paths, which mean the same files from anywhere."""
    return _with_files(plan, lambda role, setting: locate(folder, setting).as_posix())


def localized(plan: Plan, folder: Path) -> Plan:
    return _with_files(plan, lambda role, setting: setting_for(locate(folder, setting), folder))


def written(plan: Plan, name: str, folder: Path) -> list[Path]:
    return [
        locate(folder, PARAMETER.sub(lambda used: str(plan.params.get(used[1])), setting))
        for role, setting in mentions(plan.nodes[name])
        if isinstance(role, File) and role.writes
    ]


def relinked(plan: Plan, folder: Path, old: Path, new: Path) -> Plan:
    """Names `new` wherever `old` was named. Other lost files that moved along with it are found too."""

    def change(role: File, setting: str) -> str:
        path = locate(folder, setting)
        if path == old:
            return setting_for(new, folder)
        if role.reads and not _found(path) and path.is_relative_to(old.parent):
            beside = new.parent / path.relative_to(old.parent)
            return setting_for(beside, folder) if _found(beside) else setting
        return setting

    return _with_files(plan, change)


def _found(path: Path) -> bool:
    return path.exists() or (path.parent.is_dir() and any(path.parent.glob(path.name)))


def _with_files(plan: Plan, change: Callable[[File, str], str]) -> Plan:
    """Where a parameter holds the file, or the folder that its name starts with, the parameter changes."""
    params = dict(plan.params)

    def rewrite(role: Role, setting: str) -> str:
        if not isinstance(role, File):
            return setting
        start = PARAMETER.match(setting)
        if not start or start[1] not in params:
            return change(role, setting)
        rest = setting[start.end() :]
        whole = f"{plan.params[start[1]]}{rest}"
        if (changed := change(role, whole)) == whole:
            return setting
        if not changed.endswith(rest):
            return changed
        params[start[1]] = changed.removesuffix(rest)
        return setting

    def with_database(node: Node) -> Node:
        """A SQLite address names a file too."""
        if not (address := _SQLITE.fullmatch(str(node.settings.get("url")))):
            return node
        path = rewrite(File(reads=node.type == "read"), address["path"])
        return replace(node, settings={**node.settings, "url": f"{address['kind']}{path}{address['options']}"})

    nodes = {name: with_database(rewritten(node, rewrite)) for name, node in plan.nodes.items()}
    return replace(plan, nodes=nodes, params=params)
