"""What the parts of a form can see and do."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from app.studio.document import Document
from app.studio.session import Session, StepState
from plans.steps import PARAMETER


@dataclass
class Host:
    document: Document
    session: Session
    name: str  # of the step
    definitions: dict[str, str] = field(default_factory=dict)  # guessed for the input's columns

    @property
    def settings(self) -> Mapping[str, Any]:
        node = self.document.plan.nodes.get(self.name)
        return node.settings if node else {}

    @property
    def state(self) -> StepState:
        return self.session.state(self.name)

    def change(self, changes: Mapping[str, Any], merge: object = None) -> None:
        """Sets some settings, and removes those given as None. Quick changes with one `merge` key are one undo."""
        settings = {key: value for key, value in {**self.settings, **changes}.items() if value is not None}
        self.document.set_settings(self.name, settings, merge)

    def columns(self, place: int | None = 0) -> list[str] | None:
        """Of the input at this place, or of all inputs. None while they are unknown."""
        node = self.document.plan.nodes.get(self.name)
        wires = node.inputs[slice(None) if place is None else slice(place, place + 1)] if node else ()
        known = [columns for wire in wires if (columns := self.session.columns(wire)) is not None]
        return list(dict.fromkeys(name for columns in known for name in columns)) if known else None

    def filled_in(self, text: str) -> str:
        return PARAMETER.sub(lambda used: str(self.document.plan.params.get(used[1], used[0])), text)


@dataclass(frozen=True)
class Place:
    """Where in a form an editor is."""

    host: Host
    neighbours: Callable[[], Mapping[str, Any]] = dict  # the settings around it, outer ones included
    depth: int = 0
