"""What the menus and keys do to the selection on the canvas."""

import re
from dataclasses import replace

from PySide6.QtCore import QPointF
from PySide6.QtGui import QCursor
from PySide6.QtWidgets import QApplication

from app.studio.canvas.gestures import snapped
from app.studio.canvas.inputs import choose_inputs
from app.studio.canvas.naming import NameEditor
from app.studio.canvas.view import Canvas
from plans import edits, file, layout, paths, trust
from plans.model import Note, Plan
from plans.shape import shape
from qkb.errors import OnefoldError

_MOST_PASTED = 200_000  # characters
_copied = ""  # the last text that this process put on the clipboard, if none of its steps was someone else's


class Commands:
    def __init__(self, canvas: Canvas) -> None:
        self._canvas, self._scene, self._document = canvas, canvas.mirror, canvas.document

    def has_selection(self) -> bool:
        return bool(self._document.selection or self._scene.picked_notes)

    def select_all(self) -> None:
        self._scene.pick(self._document.plan.nodes, range(len(self._document.plan.notes)))

    def delete(self) -> None:
        document, scene = self._document, self._scene
        if scene.picked_wire:
            document.edit(edits.disconnect(document.plan, [scene.picked_wire]), "Disconnect")
            return
        plan = edits.with_notes(edits.remove(document.plan, document.selection), dict.fromkeys(scene.picked_notes))
        before = document.plan.sources_of(document.current)[:1] if document.current else []
        document.edit(plan, f"Delete {self._subject()}", before)

    def copy(self) -> None:
        """As a plan's text, with whole paths, so that it means the same in any plan."""
        global _copied
        text = file.dumps(paths.anchored(self._excerpt(), self._document.folder))
        _copied = "" if self._document.foreign & set(self._document.selection) else text
        QApplication.clipboard().setText(text)

    def cut(self) -> None:
        self.copy()
        self.delete()

    def paste(self) -> None:
        """Steps, or cells from a spreadsheet."""
        text = QApplication.clipboard().text()
        try:
            part = layout.completed(paths.localized(_as_steps(text), self._document.folder))
        except OnefoldError as error:
            self._canvas.refused.emit(str(error))
            return
        self._add(part, self._pointer(), "Paste", strange=text != _copied and bool(trust.foreign(part)))

    def duplicate(self) -> None:
        """The copies read from the same steps as the originals."""
        part, plan = self._excerpt(), self._document.plan
        wired = replace(part, nodes={name: plan.nodes[name] for name in part.nodes})
        self._add(wired, layout.corner(part), f"Duplicate {self._subject()}", keep_inputs=True)

    def rename(self) -> None:
        if name := self._document.current:
            NameEditor(self._canvas, name)

    def has_inputs(self) -> bool:
        return bool(self._document.current and shape(self._document.plan, self._document.current).inputs)

    def choose_inputs(self) -> None:
        if self._document.current:
            choose_inputs(self._canvas, self._document, self._document.current)

    def bypass(self) -> None:
        plan = edits.bypass(self._document.plan, self._document.selection)
        if edits.same(plan, self._document.plan):
            self._canvas.refused.emit("A step without an input has nothing to pass on, so it cannot be bypassed.")
        self._document.edit(plan, f"Bypass {self._subject()}")

    def add_note(self) -> None:
        plan = self._document.plan
        blank = Plan(notes=(Note(""),))
        self._canvas.write_note(len(plan.notes), Note("", *layout.free_corner(plan, blank, self._pointer())))

    def arrange(self) -> None:
        self._document.edit(layout.arranged(self._document.plan, self._canvas.steps_across()), "Arrange")
        self._canvas.fit()

    def _add(
        self, part: Plan, near: layout.Point, label: str, strange: bool = False, keep_inputs: bool = False
    ) -> None:
        before = self._document.plan
        plan = edits.paste(before, part, layout.free_corner(before, part, near), keep_inputs)
        added = [name for name in plan.nodes if name not in before.nodes]
        self._document.edit(plan, label, added, foreign=added if strange else ())
        self._scene.pick(added, range(len(before.notes), len(plan.notes)))
        self._canvas.reveal(self._scene.extent(added))

    def _excerpt(self) -> Plan:
        return edits.excerpt(self._document.plan, self._document.selection, sorted(self._scene.picked_notes))

    def _subject(self) -> str:
        count = len(self._document.selection)
        return self._document.current or (f"{count} steps" if count else "note")

    def _pointer(self) -> layout.Point:
        """Where the mouse is or, when it is elsewhere, near the top left of the view."""
        viewport = self._canvas.viewport()
        point = viewport.mapFromGlobal(self._canvas.menu_point or QCursor.pos())
        if viewport.rect().contains(point):
            return snapped(self._canvas.mapToScene(point))
        return snapped(self._canvas.shown().topLeft() + QPointF(48, 32))


def _as_steps(text: str) -> Plan:
    if re.search(r"^onefold *=", text, re.MULTILINE):
        return file.loads(text)
    if "\n" not in text.strip():
        raise OnefoldError("There are no steps on the clipboard, nor rows under a line of headings.")
    if len(text) > _MOST_PASTED:
        raise OnefoldError("That is too much to keep in the plan itself. Save it as a file, and drop that here.")
    return edits.with_step(Plan(), "paste", {"text": text})[0]
