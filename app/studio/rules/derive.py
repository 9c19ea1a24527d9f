"""Turns a finding into a rule of the plan, and lets the user shape it while its compliance is counted."""

from typing import Any

from PySide6.QtWidgets import QDialog, QWidget

from app.studio.document import Document
from app.studio.forms.editor import Editor
from app.studio.forms.host import Host, Place
from app.studio.forms.models import ModelEditor
from app.studio.rules.compliance import Compliance, rules_of
from app.studio.session import Session
from app.studio.widgets import Notice, button, clear, column, label, open_at_size, row, scrolling
from plans import edits
from plans.model import Wire
from transforms.step import OUT


def derive_rule(parent: QWidget, session: Session, wire: Wire, rule: dict[str, Any], referred: Wire | None) -> str:
    """Gives the step that has the rule; nothing if the user cancelled."""
    document = session.document
    before = document.plan
    step = _add(document, wire, rule, referred)
    dialog = RuleDialog(parent, Host(document, session, step))
    kept = dialog.exec()
    dialog.deleteLater()
    session.hold(None)
    while not kept and document.undo_label and not edits.same(document.plan, before):
        document.undo()
    return step if kept else ""


def _add(document: Document, wire: Wire, rule: dict[str, Any], referred: Wire | None) -> str:
    """To the Validate step at this wire, or else to a new one."""
    main = {Wire(wire.step), Wire(wire.step, OUT)}
    same = main if wire in main else {wire}
    validating = {
        name: node for name, node in document.plan.nodes.items() if node.type == "validate" and not node.bypass
    }
    at_wire = (name for name, node in validating.items() if Wire(name, OUT) in same or same & {*node.inputs[:1]})
    step = next(at_wire, None) or document.add_step("validate", after=wire)
    plan = document.plan
    if referred == wire:
        rule = {**rule, "refers_in": 1}
    elif referred:
        if referred not in plan.nodes[step].inputs:
            plan = edits.connect(plan, referred, step, len(plan.nodes[step].inputs))
        rule = {**rule, "refers_in": plan.nodes[step].inputs.index(referred) + 1}
    settings = plan.nodes[step].settings
    document.edit(plan.with_settings(step, {**settings, "rules": [*rules_of(settings), rule]}), "Derive a rule", [step])
    return step


class RuleDialog(QDialog):
    """Edits the step's last rule."""

    def __init__(self, parent: QWidget, host: Host) -> None:
        super().__init__(parent)
        self.setWindowTitle("Derive rule")
        self._host, self._problem, self._compliance = host, Notice(), column()
        self._editor = ModelEditor(host.spec.fields["rules"].key, Place(host, depth=1))
        name = self._editor.lifted("name", "The rule's name")
        self._editor.load(rules_of(host.settings)[-1])
        self._editor.edited.connect(self._edited)
        buttons = row(None, button("Cancel", self.reject), button("Add rule", self.accept, "primary"))
        form = scrolling(column(label("Name", "help"), name, self._editor, None, spacing=6))
        heading = label("Derive rule", "title")
        self.setLayout(column(heading, form, self._problem, self._compliance, buttons, margin=20, spacing=12))
        open_at_size(self, 520, 680)
        host.session.changed.connect(self._follow)
        self._follow()

    def _edited(self, merge: object) -> None:
        self._host.change({"rules": [*rules_of(self._host.settings)[:-1], self._editor.settings]}, merge)

    def _follow(self) -> None:
        state = self._host.state
        for editor in self.findChildren(Editor):
            editor.refresh()
        self._problem.say(state.problem, "bad")
        if state.problem or state.report:
            clear(self._compliance)
        for outcome in state.report.found.get("rules", [])[-1:] if state.report else ():
            self._compliance.addWidget(Compliance({**outcome, "name": "Compliance"}))
