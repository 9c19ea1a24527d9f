"""The open plan. The `Plan` is the only truth: every view mirrors it, and every change is an `edit`."""

import time
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject, Signal

from plans import edits, file, layout, paths, trust
from plans.model import Plan, Wire

_MERGE_SECONDS = 1.5


@dataclass(frozen=True)
class _State:
    plan: Plan
    label: str = ""  # of the edit that made it
    selection: tuple[str, ...] = ()
    foreign: frozenset[str] = frozenset()  # steps that this user has neither written nor agreed to trust


def title_of(path: Path) -> str:
    return path.parent.name if path.name == "plan.toml" else path.stem


class Document(QObject):
    changed = Signal()  # the plan, its folder, or what is trusted
    selection_changed = Signal()  # the selected steps, or the port on view
    opened = Signal()  # another plan took its place; comes before `changed`
    saved = Signal()

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.reset(Plan(), Path.cwd())

    @property
    def plan(self) -> Plan:
        return self._states[self._now].plan

    @property
    def current(self) -> str | None:
        """The selected step, when there is exactly one."""
        return self.selection[0] if len(self.selection) == 1 else None

    @property
    def title(self) -> str:
        return title_of(self.path) if self.path else "Untitled plan"

    @property
    def modified(self) -> bool:
        return self._saved is None or not edits.same(self.plan, self._saved)

    @property
    def foreign(self) -> frozenset[str]:
        return self._states[self._now].foreign

    @property
    def undo_label(self) -> str:
        return self._states[self._now].label

    @property
    def redo_label(self) -> str:
        return self._states[self._now + 1].label if self._now + 1 < len(self._states) else ""

    def reset(
        self, plan: Plan, folder: Path, path: Path | None = None, foreign: Iterable[str] = (), saved: bool = True
    ) -> None:
        """Starts again from this plan, whose paths start in `folder`."""
        self.path, self.folder = path, folder
        self._states, self._now = [_State(layout.completed(plan), foreign=frozenset(foreign))], 0
        self._saved: Plan | None = self.plan if saved else None
        self._merging: tuple[object, float] = None, 0
        self.selection: tuple[str, ...] = ()
        self.port = ""  # of the current step; "" is its first
        self.opened.emit()
        self.changed.emit()
        self.selection_changed.emit()

    def open(self, path: Path) -> None:
        path = path.resolve()
        plan = file.load(path)
        self.reset(plan, path.parent, path, trust.foreign(plan))

    def save(self, path: Path) -> None:
        """In another folder, the plan still means the same files."""
        path = path.resolve()
        here, there = self.folder, path.parent
        paths.copy_knowledge(here, there)
        file.save(paths.moved(self.plan, here, there), path)
        self._states = [replace(state, plan=paths.moved(state.plan, here, there)) for state in self._states]
        self.path, self.folder, self._saved = path, there, self.plan
        self._merging = None, 0
        trust.remember(self.plan, self.plan.nodes.keys() - self.foreign)
        if here != there:
            self.changed.emit()
        self.saved.emit()

    def select(self, names: Iterable[str], port: str = "") -> None:
        chosen = tuple(name for name in names if name in self.plan.nodes)
        if (chosen, port) != (self.selection, self.port):
            self.selection, self.port = chosen, port
            self.selection_changed.emit()

    def edit(
        self,
        plan: Plan,
        label: str,
        select: Iterable[str] | None = None,
        merge: object = None,
        foreign: Iterable[str] = (),
    ) -> None:
        """One step of undo. Edits that follow each other quickly with the same `merge` key are undone as one."""
        if edits.same(plan, self.plan):
            return
        before = self._states[self._now] = replace(self._states[self._now], selection=self.selection)
        key, when = self._merging
        if merge is None or merge != key or time.monotonic() - when > _MERGE_SECONDS:
            self._now += 1
        self._merging = merge, time.monotonic()
        selection = self.selection if select is None else tuple(select)
        strangers = trust.inherited(before.plan, before.foreign, plan) | frozenset(foreign)
        self._states[self._now :] = [_State(layout.completed(plan), label, selection, strangers)]
        self._show(selection)

    def set_settings(self, name: str, settings: Mapping[str, Any], merge: object = None) -> None:
        self.edit(self.plan.with_settings(name, settings), f"Change {name}", merge=merge and (name, merge))

    def add_step(self, step_type: str, settings: Mapping[str, Any] | None = None, after: Wire | None = None) -> str:
        """Adds and selects a step. It goes between `after` and whatever read from there."""
        plan, name = edits.with_step(self.plan, step_type, settings)
        if after:
            plan = layout.with_room_for(edits.insert(plan, name, after), name)
        self.edit(plan, f"Add {name}", [name])
        return name

    def amend(self, name: str, settings: Mapping[str, Any]) -> None:
        """Settings that were found in the data, which are no step of undo."""
        if name in self.plan.nodes and not edits.same(plan := self.plan.with_settings(name, settings), self.plan):
            self._states[self._now] = replace(self._states[self._now], plan=plan)
            self.changed.emit()

    def undo(self) -> None:
        if self.undo_label:
            self._travel(-1)

    def redo(self) -> None:
        if self.redo_label:
            self._travel(1)

    def untrusted(self) -> list[str]:
        """Steps that must not run yet: someone else's code, SQL or connections."""
        return trust.risky(self.plan, self.foreign)

    def trust(self) -> None:
        agreed = frozenset(self.untrusted())
        trust.remember(self.plan, agreed)
        seen = {name: self.plan.nodes[name].settings for name in agreed}
        for place, state in enumerate(self._states):  # so that an undo does not ask again about the same code
            same = {name for name in state.foreign & agreed if state.plan.nodes[name].settings == seen[name]}
            if state.plan.params == self.plan.params:
                self._states[place] = replace(state, foreign=state.foreign - same)
        self.changed.emit()

    def _travel(self, distance: int) -> None:
        self._now += distance
        self._merging = None, 0
        self._show(self._states[self._now].selection)

    def _show(self, selection: tuple[str, ...]) -> None:
        """The selection is settled first, so that no listener meets a step that is gone."""
        selection = tuple(name for name in selection if name in self.plan.nodes)
        moved = selection != self.selection
        if moved:
            self.selection, self.port = selection, ""
        self.changed.emit()
        if moved:
            self.selection_changed.emit()
