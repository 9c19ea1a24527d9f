"""What keeps a plan from running and can be put right in one action: trust, a moved file, a renamed column."""

from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QCheckBox, QComboBox, QDialog, QFileDialog, QPlainTextEdit, QWidget

from app.studio import theme
from app.studio.document import Document
from app.studio.session import Session
from app.studio.widgets import Act, Notice, button, column, confirm, label, named, on_any, row
from plans import paths, trust
from plans.model import Wire
from plans.remap import Remap
from transforms.context import locate
from transforms.step import listed


class Repairs(Notice):
    """Offers the plan's first repair, unless the step's own form is showing it."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._document = session, session.document
        self._offered: object = None
        on_any(self, self._follow, session.changed, self._document.selection_changed)

    def _follow(self) -> None:
        name, text = self._first_trouble()
        if (offer := (name, text, name == self._document.current)) != self._offered:
            self._offered = offer
            self.say(text, "warning", *(ways_out(self, self._session, name) if name else ()), closable=True)
            self.setVisible(bool(text) and name != self._document.current)

    def _first_trouble(self) -> tuple[str, str]:
        states = {name: self._session.state(name) for name in self._document.plan.nodes}
        if held := [name for name, state in states.items() if state.status == "untrusted"]:
            return held[0], f"Someone else's code, SQL or connection will not run until you trust it: {listed(held)}."
        for name, state in states.items():
            if state.missing_file:
                return name, f'"{name}" cannot find its file, {Path(state.missing_file).name}.'
            if state.missing_column:
                return name, f'"{name}" cannot find the column "{state.missing_column}".'
        return "", ""


def ways_out(parent: QWidget, session: Session, name: str) -> list[tuple[str, Act]]:
    """The buttons for what keeps this step from running."""
    state, document = session.state(name), session.document
    if state.status == "untrusted":
        return [("Review and trust…", partial(ask_for_trust, parent, document))]
    if state.missing_file:
        return [("Find the file…", partial(_relink, parent, document, state.missing_file))]
    if not state.missing_column or not (remap := _remap(session, name, state.missing_column)).choices:
        return []
    choose = partial(_choose_column, parent, session, name, remap.old)
    if not (guess := remap.guess):
        return [("Choose its new name…", choose)]
    return [(f'It is "{guess}" now', partial(_use_column, session, name, remap.old, guess)), ("Another…", choose)]


def _relink(parent: QWidget, document: Document, setting: str) -> None:
    old = locate(document.folder, setting)
    start = next(folder for folder in (*old.parents, document.folder) if folder.is_dir())
    if chosen := QFileDialog.getOpenFileName(parent.window(), f"Where is {old.name} now?", str(start))[0]:
        document.edit(paths.relinked(document.plan, document.folder, old, Path(chosen).resolve()), f"Relink {old.name}")


def _remap(session: Session, name: str, old: str) -> Remap:
    plan = session.document.plan
    return Remap(plan, name, old, {step: session.columns(Wire(step)) or [] for step in plan.upstream([name]) - {name}})


def _use_column(session: Session, name: str, old: str, new: str, keep_name: bool = False) -> None:
    remap = _remap(session, name, old)
    plan = remap.renamed_back(new) if keep_name or not remap.can_rewrite(new) else remap.rewritten(new)
    session.document.edit(plan, f"Remap {old} to {new}")


def _choose_column(parent: QWidget, session: Session, name: str, old: str) -> None:
    def follow(new: str) -> None:
        keep.setEnabled(remap.can_rewrite(new))
        keep.setChecked(keep.isChecked() or not keep.isEnabled())

    remap = _remap(session, name, old)
    columns, keep = (named(QComboBox(), "New name"), QCheckBox("Keep the old name in the results, by a Rename step"))
    columns.currentTextChanged.connect(follow)
    columns.addItems(remap.choices)
    detail = "Every step that used the old name will use this column."
    if confirm(parent.window(), f'What is "{old}" called now?', detail, "Remap", columns, keep):
        _use_column(session, name, old, columns.currentText(), keep.isChecked())


def ask_for_trust(parent: QWidget, document: Document) -> bool:
    """Shows all that would run, and whether the user agrees to it."""
    if not (names := document.untrusted()):
        return True
    dialog = QDialog(parent.window())
    dialog.setWindowTitle("Trust this plan?")
    shown = QPlainTextEdit(readOnly=True)
    shown.setAccessibleName("What the plan would run")
    shown.setFont(theme.code_font())
    shown.setPlainText("\n\n".join(trust.described(document.plan, name) for name in names))
    warning = (
        "This plan holds code, SQL or a connection that was not written on this machine. It can do all that you can "
        "do here: read, change and send your files. Trust it only if you trust where it came from."
    )
    refuse = button("Not now", dialog.reject, "primary")
    refuse.setDefault(True)
    heading = column(label("Trust this plan?", "title"), label(warning, "muted", wrap=True), spacing=4)
    buttons = row(None, button("Trust", dialog.accept), refuse)
    dialog.setLayout(column(heading, shown, buttons, margin=20, spacing=14))
    dialog.resize(660, 460)
    refuse.setFocus()
    if agreed := bool(dialog.exec()):
        document.trust()
    dialog.deleteLater()
    return agreed
