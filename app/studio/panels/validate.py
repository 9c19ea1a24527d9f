"""Validate: each rule's compliance, and the ways to a new rule."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QCursor
from PySide6.QtWidgets import QFileDialog, QMenu

from app.studio.forms.host import Host, StepPanel
from app.studio.profile import work
from app.studio.profile.rows import RowsPane
from app.studio.rules.compliance import Compliance, rules_of
from app.studio.widgets import button, clear, column, frame, label, literal, row, tell
from plans.paths import setting_for
from plans.steps import build
from qkb.errors import OnefoldError
from transforms.checking import library
from transforms.rules.validate import Validate

_FILES = "Rules (*.toml)"


class Panel(StepPanel):
    above = True

    def __init__(self, host: Host) -> None:
        super().__init__(host)
        self._shown: object = None
        self._lines = column(spacing=8)
        self._card = frame(column(label("Compliance", "section"), self._lines, margin=10), "card")
        self._derive = button("Derive from a profile", self._profile, "link", "chart")
        saved = button("Saved rules", self._offer_saved, "link", "book")
        self.setLayout(column(self._card, row(self._derive, saved, None, spacing=2)))

    def refresh(self) -> None:
        state = self.host.state
        outcomes = state.report.found.get("rules", []) if state.report else []
        self._derive.setEnabled(bool(self.host.session.inputs(self.host.name)))
        self._card.setEnabled(state.status == "ready")
        # The last figures stay while a rule is being changed, so that the form does not jump.
        if outcomes != self._shown and (state.report or self._shown is None):
            self._shown = outcomes
            self._card.setVisible(bool(outcomes))
            clear(self._lines)
            for place, outcome in enumerate(outcomes):
                self._lines.addWidget(Compliance(outcome, partial(self._show_rows, place, outcome["name"])))

    def _show_rows(self, place: int, name: str) -> None:
        host, pane = self.host, RowsPane(self.host.session)
        pane.setParent(self.window(), Qt.WindowType.Window)
        pane.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        pane.setWindowTitle("Rows that break a rule")
        node = host.document.plan.nodes[host.name]
        pane.show_rows(f'Rows that break "{name}"', work.breaking, host.session.inputs(host.name), node, place)
        pane.resize(900, 460)
        pane.show()

    def _profile(self) -> None:
        from app.studio.profile.window import ProfileWindow

        ProfileWindow(self, self.host.session, self.host.session.inputs(self.host.name)[0]).show()

    def _offer_saved(self) -> None:
        menu = self._menu()
        menu.addAction("Use a saved rule…", self._choose_saved)
        menu.addAction("Save these rules to a file…", self._save).setEnabled(bool(rules_of(self.host.settings)))
        menu.popup(QCursor.pos())

    def _choose_saved(self) -> None:
        chosen, _ = QFileDialog.getOpenFileName(self, "Use a saved rule", str(self.host.document.folder), _FILES)
        try:
            saved = library.saved_rules(Path(chosen)) if chosen else {}
        except OnefoldError as error:
            return tell(self, "These rules cannot be used", str(error))
        menu = self._menu()
        for name in saved:
            menu.addAction(
                literal(name), partial(self._use, name, setting_for(Path(chosen), self.host.document.folder))
            )
        return menu.popup(QCursor.pos()) if saved else menu.deleteLater()

    def _use(self, name: str, file: str) -> None:
        self.host.change({"rules": [*rules_of(self.host.settings), {"name": name, "saved_in": file}]})

    def _save(self) -> None:
        document, adding = self.host.document, QFileDialog.Option.DontConfirmOverwrite
        start = str(document.folder / "rules.toml")
        chosen, _ = QFileDialog.getSaveFileName(self, "Add these rules to a file", start, _FILES, options=adding)
        if not chosen:
            return
        try:
            step = build(document.plan.nodes[self.host.name], document.plan.params)
            assert isinstance(step, Validate)
            count = library.save_rules(step.rules, document.folder, Path(chosen))
            tell(
                self, f"Saved {count} of {len(step.rules)}", "Dependencies, references and actions stay with the plan."
            )
        except OnefoldError as error:
            tell(self, "The rules were not saved", str(error))

    def _menu(self) -> QMenu:
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        return menu
