"""The domain editor."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import polars as pl
from PySide6.QtCore import QEvent, Qt, QTimer
from PySide6.QtGui import QCloseEvent, QKeySequence
from PySide6.QtWidgets import QFileDialog, QLineEdit, QTabWidget, QWidget

from app.studio.document import Document
from app.studio.domains import work
from app.studio.domains.discovery import DiscoveryDialog
from app.studio.domains.files import DOMAINS, Clerk, DomainHost, new_domain
from app.studio.domains.groups import MEMBER, Action, Groups, has_members, is_one_member, leader_of
from app.studio.domains.sources import SourceDialog
from app.studio.forms.host import Place
from app.studio.forms.models import ModelEditor
from app.studio.forms.spec import Spec
from app.studio.session import Session
from app.studio.widgets import Notice, ask, button, column, frame, label, open_at_size, row, scrolling, tip
from plans.model import Wire
from plans.paths import setting_for
from plans.preview.keys import stamp
from qkb.domains import edits
from qkb.domains.model import Domain
from transforms.correction.proposals import accepted
from transforms.profiling.wording import several

_STANDINGS = {
    "leading": "Leading value",
    "synonym": "↳ Synonym of ",
    "error": "↳ Known error for ",
    "invalid": "Invalid",
}
_LONGEST_FORM = 60  # entries of one setting


def open_domain(parent: QWidget, document: Document, session: Session) -> QWidget | None:
    about = "A domain lists the values that a column may hold, with their synonyms. Plans can share its file."
    choice, path = ask(parent, "Which domain?", about, "Open a domain…", "New domain…"), None
    if choice == "New domain…":
        path = new_domain(parent, document.folder, "domain")
    elif choice and (chosen := QFileDialog.getOpenFileName(parent, "Open a domain", str(document.folder), DOMAINS)[0]):
        path = Path(chosen)
    return DomainWindow(parent, session, path) if path else None


def correct_against_new_domain(parent: QWidget, session: Session, wire: Wire, name: str) -> None:
    document, stored = session.document, session.stored(wire)
    if stored and (path := new_domain(parent, document.folder, name)):
        document.add_step("correct", {"domains": {name: setting_for(path, document.folder)}}, wire)
        window = DomainWindow(parent, session, path)
        window.show()
        window.discover_in(stored, name)


class DomainWindow(QWidget):
    def __init__(self, parent: QWidget, session: Session, path: Path) -> None:
        super().__init__(parent.window(), Qt.WindowType.Window, windowTitle=f"Domain {path.name}")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._session, self._where = session, (path.resolve(), session.document.folder)
        self._stamp, self._saved_settings = stamp(path), dict[str, Any]()
        self._notice, self._state = Notice(), label(role="muted")
        self.clerk = Clerk(self, session, self._notice)
        self.clerk.changed.connect(self._describe)
        self._line = QLineEdit(placeholderText="Add a value, and press Enter")
        self._line.setAccessibleName("Add a value")
        self._line.returnPressed.connect(self._add)
        self.groups, self._form = Groups(self._actions(), self._line), scrolling(column())
        self._settings: ModelEditor | None = None
        self._typing = QTimer(self, singleShot=True, interval=600)
        self._typing.timeout.connect(self._save_settings)
        tabs = QTabWidget()
        tabs.addTab(frame(column(self.groups, margin=12)), "Values")
        tabs.addTab(self._form, "Terms, rules and parts")
        self._undo = button("Undo", lambda: self.clerk.undo(self._load), icon_name="undo")
        self._undo.setShortcut(QKeySequence.StandardKey.Undo)
        title = label(path.name, "title")
        title.setToolTip(tip(f"{path}\nEvery change is saved at once."))
        sources = (
            button("Import…", self._import, icon_name="import"),
            button("Discover…", self._discover, icon_name="sparkle"),
        )
        head = row(title, self._state, None, self._undo, *sources, margin=10, spacing=10)
        self.setLayout(column(frame(head, "bar"), self._notice, tabs, spacing=0))
        open_at_size(self, 860, 640)
        self._load()

    def discover_in(self, source: work.Source, name: str) -> None:
        self.clerk.ask(work.discover, *self._where, source, name, done=self._propose)

    def changeEvent(self, event: QEvent) -> None:
        woken = event.type() == QEvent.Type.ActivationChange and self.isActiveWindow()
        if woken and not self.clerk.busy and stamp(self._where[0]) != self._stamp:
            self._load()

    def closeEvent(self, event: QCloseEvent) -> None:
        self._save_settings()

    def _actions(self) -> list[Action]:
        def values(change: Callable[..., Domain]) -> Callable[[pl.DataFrame], None]:
            return lambda chosen: self._edit(change, chosen["value"].to_list())

        def join(chosen: pl.DataFrame) -> None:
            self._edit(edits.with_synonyms, {leader_of(chosen): chosen["value"].to_list()})

        def lead(chosen: pl.DataFrame) -> None:
            self._edit(edits.with_synonyms, {chosen["value"][0]: [chosen["leading"][0]]})

        def mistake(chosen: pl.DataFrame) -> None:
            self._edit(edits.with_errors, dict(chosen.filter(MEMBER).select("value", "leading").rows()))

        def follows(chosen: pl.DataFrame) -> bool:
            return bool((chosen["standing"] != "leading").any())

        return [
            Action("Set as synonyms", "They are one thing", lambda chosen: chosen.height > 1, join),
            Action("Set as leading", "Its group is written this way", is_one_member, lead),
            Action("Split", "Make each a value of its own", follows, values(edits.with_leading)),
            Action("Set as known error", "It is corrected, and never allowed", has_members, mistake),
            Action("Set as invalid", "It is wrong, and stands for nothing", lambda _: True, values(edits.with_invalid)),
            Action(
                "Remove",
                "A leader takes its group along",
                lambda rows: not rows["inherited"].all(),
                values(edits.without),
            ),
        ]

    def _load(self) -> None:
        self._stamp = stamp(self._where[0])
        self.clerk.ask(work.listing, *self._where, done=self._show_all)

    def _edit(self, change: Callable[..., Domain], *args: Any) -> None:
        self.clerk.change(work.edit, *self._where, change, *args, done=self._show)

    def _show(self, listing: work.Listing) -> None:
        self._stamp, self._saved_settings = stamp(self._where[0]), listing.settings
        standing = pl.col("standing").replace_strict(_STANDINGS) + pl.when(MEMBER).then("leading").otherwise(pl.lit(""))
        inherited = pl.when("inherited").then(pl.lit(" (inherited)")).otherwise(pl.lit(""))
        self.groups.show_values(listing.values, Standing=standing + inherited)

    def _show_all(self, listing: work.Listing) -> None:
        self._show(listing)
        spec, session = Spec(Domain), self._session
        long = [key for key, entries in listing.settings.items() if len(entries) > _LONGEST_FORM]
        host = DomainHost(session.document, session, "", folder=self._where[0].parent)
        self._settings = ModelEditor(spec, Place(host), without={*spec.fields} - {*work.SETTINGS} | {*long})
        self._settings.load(listing.settings)
        self._settings.edited.connect(lambda: self._typing.start())
        notes = [
            label(f"{spec.fields[key].title}: too many to show here. Edit them in the file.", "help") for key in long
        ]
        self._form.setWidget(frame(column(self._settings, *notes, None, margin=16)))

    def _save_settings(self) -> None:
        now = self._settings.settings if self._settings else self._saved_settings
        for key in work.SETTINGS:  # one by one, so that an unfinished rule holds back nothing else
            if now.get(key) != self._saved_settings.get(key):
                self._edit(work.with_settings, {key: now.get(key)})

    def _describe(self) -> None:
        values = self.groups.values
        leading = int((values["standing"] == "leading").sum()) if values.height else 0
        counts = f"{several(leading, 'leading value')}, {several(values.height - leading, 'other')}"
        self._state.setText("Working…" if self.clerk.busy else counts if values.height else "No values yet")
        self._undo.setEnabled(bool(self.clerk.history))

    def _add(self) -> None:
        if value := self._line.text().strip():
            self._line.clear()
            self._edit(edits.with_leading, [value])

    def _import(self) -> None:
        about = "Takes each value as it is, from a list that you trust. For a database, add a Read step first."
        dialog = SourceDialog(self, self._session, "Import", about, synonyms=True)
        if dialog.exec():
            self.clerk.change(work.import_values, *self._where, dialog.source, dialog.columns, done=self._show)
        dialog.deleteLater()

    def _discover(self) -> None:
        about = "Looks for new values and groups their spellings. You see them before any is added."
        dialog = SourceDialog(self, self._session, "Discover", about, synonyms=False)
        if dialog.exec():
            self.discover_in(dialog.source, dialog.columns[0])
        dialog.deleteLater()

    def _propose(self, proposals: pl.DataFrame) -> None:
        if proposals.is_empty():
            return self._notice.say("The domain knows every value of that column.", "good", closable=True)
        dialog = DiscoveryDialog(self, proposals)
        dialog.accepted.connect(lambda: self._edit(accepted, dialog.groups.values))
        dialog.finished.connect(dialog.deleteLater)
        return dialog.open()
