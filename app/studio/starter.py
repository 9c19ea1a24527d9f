"""Fills a new step in from its data, as soon as it is wired."""

from functools import partial
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QObject

from plans.preview.jobs import starting_settings
from plans.shape import shape

if TYPE_CHECKING:
    from app.studio.session import Request, Session


class Starter(QObject):
    def __init__(self, session: "Session") -> None:
        super().__init__(session)
        self._session, self._document = session, session.document
        self._asked: dict[str, Request] = {}
        self._start_over()
        self._document.opened.connect(self._start_over)
        self._document.changed.connect(self._follow)

    def _start_over(self) -> None:
        """An opened plan stays as its author left it."""
        self._settled = set(self._document.plan.nodes)

    def _follow(self) -> None:
        plan = self._document.plan
        self._settled = {name for name, node in plan.nodes.items() if name in self._settled or node.settings}
        while self._asked:
            self._asked.popitem()[1].cancel()
        for name in plan.nodes.keys() - self._settled:
            wires = self._session.inputs(name)
            if wires and len(wires) >= len(shape(plan, name).inputs):
                step_type, done = plan.nodes[name].type, partial(self._fill_in, name)
                self._asked[name] = self._session.ask(starting_settings, name, wires, step_type, done=done)

    def _fill_in(self, name: str, settings: dict[str, Any]) -> None:
        self._settled.add(name)
        self._document.fill_in(name, settings)
