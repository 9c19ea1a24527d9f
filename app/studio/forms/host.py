"""What the parts of a form can see and do."""

from __future__ import annotations

import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any, ClassVar, Literal

from PySide6.QtCore import QObject, QTimer
from PySide6.QtWidgets import QWidget

from app.studio.document import Document
from app.studio.forms.spec import Spec
from app.studio.session import Request, Session, StepState
from plans.model import Wire
from plans.steps import PARAMETER
from transforms.catalog import step_class

if TYPE_CHECKING:
    from app.studio.forms.editor import Editor

_TURN_SECONDS = 0.012


@dataclass
class Host:
    document: Document
    session: Session
    name: str  # of the step
    definitions: dict[str, str] = field(default_factory=dict)  # guessed for the input's columns
    lent: list[tuple[str, Editor]] = field(default_factory=list)  # editors that the step's own panel has placed
    _turn_began: float | None = None

    @cached_property
    def spec(self) -> Spec:
        return Spec(step_class(self.document.plan.nodes[self.name].type))

    @property
    def settings(self) -> Mapping[str, Any]:
        node = self.document.plan.nodes.get(self.name)
        return node.settings if node else {}

    @property
    def state(self) -> StepState:
        return self.session.state(self.name)

    def change(self, changes: Mapping[str, Any], merge: object = None) -> None:
        """Sets some settings, and removes those given as None. Quick changes with one `merge` key are one undo."""
        if self.name in self.document.plan.nodes:
            settings = {key: value for key, value in {**self.settings, **changes}.items() if value is not None}
            self.document.set_settings(self.name, settings, merge)

    def columns(self, place: int | None = 0) -> list[str] | None:
        """Of the input at this place, or of all inputs. None while they are unknown."""
        node = self.document.plan.nodes.get(self.name)
        wires = node.inputs[slice(None) if place is None else slice(place, place + 1)] if node else ()
        known = [columns for wire in wires if (columns := self.session.columns(wire)) is not None]
        return list(dict.fromkeys(name for columns in known for name in columns)) if known else None

    def has_time(self) -> bool:
        """Whether more of the form may be built before the window gets a turn."""
        if self._turn_began is None:
            self._turn_began = time.perf_counter()
            QTimer.singleShot(0, lambda: setattr(self, "_turn_began", None))
        return time.perf_counter() - self._turn_began < _TURN_SECONDS

    def filled_in(self, text: str) -> str:
        return PARAMETER.sub(lambda used: str(self.document.plan.params.get(used[1], used[0])), text)

    def ask(
        self,
        function: Callable[..., Any],
        *args: Any,
        done: Callable[[Any], object],
        failed: Callable[[str], object] | None = None,
        of: Literal["inputs", "output"] = "inputs",
        owner: QObject | None = None,
        quick: bool = False,
    ) -> Request:
        """Calls `function(context, tables, *args)` in a worker, with the step's inputs or its first output."""
        wires = self.session.inputs(self.name) if of == "inputs" else [Wire(self.name)]
        return self.session.ask(function, self.name, wires, *args, done=done, failed=failed, owner=owner, quick=quick)

    def editor(self, setting: str) -> Editor:
        """The generated editor of one setting, which the form keeps in line with the plan."""
        from app.studio.forms.editor import editor_for

        spec = self.spec.fields[setting]
        made = editor_for(spec, Place(self, lambda: self.settings, depth=1))
        made.setObjectName(setting)
        made.load(self.settings.get(setting))
        made.edited.connect(lambda merge: self.change({setting: spec.kept(made.value)}, merge))
        self.lent.append((setting, made))
        return made


@dataclass(frozen=True)
class Place:
    """Where in a form an editor is."""

    host: Host
    neighbours: Callable[[], Mapping[str, Any]] = dict  # the settings around it, outer ones included
    depth: int = 0


class StepPanel(QWidget):
    """What a step adds to its generated form. See app/studio/panels."""

    handles: ClassVar[tuple[str, ...]] = ()  # settings that it edits itself, which the generated form leaves out
    above: ClassVar[bool] = False
    head: QWidget | None = None  # a part of it that goes above all else

    def __init__(self, host: Host) -> None:
        super().__init__()
        self.host = host

    def refresh(self) -> None:
        """The plan, or the step's state, may have changed."""
