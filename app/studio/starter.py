"""Fills steps in from their data: a new step's first settings, and how a source's columns are read."""

from collections.abc import Mapping
from functools import partial
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QObject

from plans.preview.jobs import READINGS, pinned_settings, starting_settings
from plans.shape import shape

if TYPE_CHECKING:
    from app.studio.session import Request, Session


class Starter(QObject):
    """What it does is no step of undo. An opened plan stays as its author left it."""

    def __init__(self, session: "Session") -> None:
        super().__init__(session)
        self._session, self._document = session, session.document
        self.filling: dict[str, Request] = {}
        self._start_over()
        self._document.opened.connect(self._start_over)
        self._document.changed.connect(self._follow)
        session.changed.connect(self._pin_readings)

    def _start_over(self) -> None:
        self._opened = self._document.plan.nodes
        self._settled = set(self._opened)
        self._pinned: dict[str, Mapping[str, Any]] = {}  # each source's settings, just after they were pinned

    def _follow(self) -> None:
        plan = self._document.plan
        self._settled = {name for name, node in plan.nodes.items() if name in self._settled or node.settings}
        while self.filling:
            self.filling.popitem()[1].cancel()
        for name in plan.nodes.keys() - self._settled:
            wires = self._session.inputs(name)
            if wires and len(wires) >= len(shape(plan, name).inputs):
                done, failed = partial(self._fill_in, name), partial(self._give_up, name)
                self.filling[name] = self._session.ask(
                    starting_settings, name, wires, plan.nodes[name].type, done=done, failed=failed, quick=True
                )
        self._unpin_readings()

    def _fill_in(self, name: str, settings: dict[str, Any]) -> None:
        self._settled.add(name)
        del self.filling[name]
        if settings:
            self._document.amend(name, settings)
        else:
            self._session.reconsider()

    def _give_up(self, name: str, problem: str) -> None:
        """Until the next edit."""
        del self.filling[name]
        self._session.reconsider()

    def _pin_readings(self) -> None:
        """So that tomorrow's file, whose dates may all be ambiguous, is read like today's."""
        for name, node in self._document.plan.nodes.items():
            if node.inputs or name in self._pinned or node.settings in (old.settings for old in self._opened.values()):
                continue
            report = self._session.state(name).report
            if report and (settings := pinned_settings(node.settings, report)):
                self._pinned[name] = settings
                return self._document.amend(name, settings)
        return None

    def _unpin_readings(self) -> None:
        """What was found in one file or sheet says nothing about another that the user turns to."""
        for name, pinned in list(self._pinned.items()):
            node = self._document.plan.nodes.get(name)
            if node is None:
                del self._pinned[name]
            elif {**node.settings, READINGS: None} != {**pinned, READINGS: None}:
                del self._pinned[name]
                if node.settings.get(READINGS) == pinned[READINGS]:
                    return self._document.amend(
                        name, {key: kept for key, kept in node.settings.items() if key != READINGS}
                    )
        return None
