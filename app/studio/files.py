"""Opening and saving, without ever losing work."""

from collections.abc import Sequence
from pathlib import Path

from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtWidgets import QFileDialog, QWidget

from app.studio.preferences import note_recent, preferences
from app.studio.recovery import Autosave, abandoned
from app.studio.session import Session
from app.studio.widgets import Notice, ask, tell
from plans import edits, layout
from plans.examples import Example
from plans.model import Node, Plan
from plans.paths import setting_for
from qkb.errors import OnefoldError
from transforms.formats.kinds import READ_SUFFIXES

_DATABASES = (".db", ".sqlite", ".sqlite3")
_DATA = " ".join(f"*{suffix}" for suffix in (*READ_SUFFIXES, *_DATABASES))
_PLANS = "Plans (*.toml)"
_WATCH_MILLISECONDS = 1500


class Files(QObject):
    begun = Signal()  # there is a plan to work on

    def __init__(self, window: QWidget, session: Session, notice: Notice) -> None:
        super().__init__(window)
        self._window, self._session, self._notice = window, session, notice
        self._document = document = session.document
        self.autosave = Autosave(document, self)
        self._known: bytes | None = None  # the file as it was opened or saved
        self._noticed: bytes | None = None
        for signal in (document.opened, document.saved):
            signal.connect(self._in_step_with_disk)
        # Polled: editors and network drives replace a file in ways that watchers miss.
        self._watch = QTimer(self, interval=_WATCH_MILLISECONDS)
        self._watch.timeout.connect(self._look_at_disk)
        self._watch.start()

    def new(self) -> None:
        if self.may_discard():
            self._document.reset(Plan(), self._last_folder())
            self.begun.emit()

    def choose(self) -> None:
        kinds = f"Plans and data (*.toml {_DATA});;{_PLANS};;All files (*)"
        if chosen := QFileDialog.getOpenFileName(self._window, "Open", str(self._last_folder()), kinds)[0]:
            self.open(Path(chosen))

    def choose_data(self) -> None:
        kinds = f"Data ({_DATA});;All files (*)"
        if chosen := QFileDialog.getOpenFileNames(self._window, "Add data", str(self._last_folder()), kinds)[0]:
            self.take([Path(name) for name in chosen])

    def open(self, *paths: Path) -> None:
        """A plan, or data files to start a new plan from."""
        if not self.may_discard():
            return
        if plans := [path for path in paths if is_plan(path)]:
            self._load(plans[0])
        else:
            self._document.reset(Plan(), paths[0].resolve().parent)
            self.take(paths)

    def open_example(self, example: Example) -> None:
        self.open(example.own_copy())

    def take(self, paths: Sequence[Path], at: layout.Point | None = None) -> None:
        """Dropped files: a plan is opened, and each data file gets a reader."""
        document = self._document
        if plans := [path for path in paths if is_plan(path)]:
            self.open(plans[0])
            return
        if not document.path and not document.plan.nodes:
            document.folder = paths[0].resolve().parent
        plan = document.plan
        for path in paths:
            name = edits.free_name(plan.nodes, path.name.strip(".").partition(".")[0].strip() or "read")
            plan = plan.with_node(name, Node("read", (), _reader(path, document.folder)))
            plan = edits.move(plan, {name: layout.free_place(plan, at)}) if at else plan
        document.edit(plan, "Add data", [name for name in plan.nodes if name not in document.plan.nodes])
        preferences().setValue("folder", str(paths[0].resolve().parent))
        self.begun.emit()

    def save(self) -> bool:
        path = self._document.path
        if not path:
            return self.save_as()
        if self._on_disk() not in (self._known, None):
            detail = "Another program changed it after you opened it. Saving here would undo those changes."
            choice = ask(self._window, f"{path.name} has changed on disk", detail, "Save a copy…", "Overwrite")
            if choice != "Overwrite":
                return bool(choice) and self.save_as()
        return self._save(path)

    def save_as(self) -> bool:
        document = self._document
        proposal = document.path or document.folder / f"{_file_name(document.plan)}.toml"
        dialog = QFileDialog(self._window, "Save the plan", str(proposal), _PLANS, defaultSuffix="toml")
        dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
        accepted = dialog.exec()
        dialog.deleteLater()
        if not accepted:
            return False
        if not is_plan(path := Path(dialog.selectedFiles()[0])):  # or a slip could replace the data
            tell(self._window, "The plan was not saved", f'A plan\'s name ends in .toml, and "{path.name}" does not.')
            return False
        return self._save(path)

    def ensure_saved(self) -> bool:
        return bool(self._document.path and not self._document.modified) or self.save()

    def may_discard(self) -> bool:
        """Asks about unsaved work, and about a run that is under way."""
        if self._document.modified:
            question = f'Save the changes to "{self._document.title}"?'
            choice = ask(self._window, question, "Otherwise they are lost.", "Save", "Don't save")
            if not (self.save() if choice == "Save" else choice):
                return False
        if self._session.running:
            if not ask(self._window, "Stop the run?", "It has not written anything yet.", "Stop the run"):
                return False
            self._session.cancel()
        return True

    def close(self) -> None:
        self._watch.stop()
        self.autosave.close()

    def offer_recovery(self) -> None:
        for draft in abandoned():
            name = draft.path.name if draft.path else "an untitled plan"
            detail = f"Onefold closed before your changes to {name} were saved."
            choice = ask(self._window, "Recover your unsaved work?", detail, "Recover", "Discard", cancel="Later")
            if choice == "Discard":
                draft.store.unlink(missing_ok=True)
                continue
            if choice and self.may_discard():
                self._document.reset(draft.plan, draft.folder, draft.path, draft.foreign, saved=False)
                self._known = draft.plan.text.encode() if draft.overtaken else self._known
                self.autosave.write(replacing=draft)
                self.begun.emit()
            return

    def _load(self, path: Path) -> None:
        try:
            self._document.open(path)
        except OnefoldError as error:
            tell(self._window, "The plan cannot be opened", str(error))
        else:
            self._document.select(list(self._document.plan.nodes)[:1])
            self.begun.emit()

    def _save(self, path: Path) -> bool:
        try:
            self._document.save(path)
        except OnefoldError as error:
            tell(self._window, "The plan was not saved", str(error))
            return False
        return True

    def _last_folder(self) -> Path:
        last = Path(str(preferences().value("folder", Path.cwd())))
        return last if last.is_dir() else Path.cwd()

    def _on_disk(self) -> bytes | None:
        try:
            return self._document.path.read_bytes() if self._document.path else None
        except OSError:
            return None

    def _in_step_with_disk(self) -> None:
        self._known = self._noticed = self._on_disk()
        self._notice.hide()
        if path := self._document.path:
            note_recent(path)
            preferences().setValue("folder", str(path.parent))

    def _look_at_disk(self) -> None:
        path, now = self._document.path, self._on_disk()
        if not path or now == self._noticed:
            return
        self._noticed = now
        if now == self._known:
            self._notice.hide()
        elif now is None:
            self._notice.say(
                f"{path.name} was moved or deleted.", "warning", ("Save it again", self.save), closable=True
            )
        else:
            reload = "Reload, and lose my changes" if self._document.modified else "Reload"
            text = f"{path.name} was changed by another program."
            self._notice.say(text, "warning", (reload, lambda: self._load(path)), closable=True)


def is_plan(path: Path) -> bool:
    return path.suffix.lower() == ".toml"


def _reader(path: Path, folder: Path) -> dict[str, str]:
    setting = setting_for(path.resolve(), folder)
    return {"url": f"sqlite:///{setting}"} if path.suffix.lower() in _DATABASES else {"path": setting}


def _file_name(plan: Plan) -> str:
    first = next(iter(plan.nodes), "")
    return f"{first} plan" if first.replace(" ", "_").replace("-", "_").isidentifier() else "plan"
