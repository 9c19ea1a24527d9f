"""The selected step's form, under its name and whatever it has to say."""

from functools import partial
from threading import Thread

from PySide6.QtCore import QEvent, Qt, QTimer
from PySide6.QtGui import QFocusEvent
from PySide6.QtWidgets import QApplication, QFrame, QLabel, QLineEdit, QScrollArea, QWidget

from app.studio.document import Document
from app.studio.forms.code import load_highlighting
from app.studio.forms.editor import Editor, part_named
from app.studio.forms.host import Host, Place, StepPanel
from app.studio.forms.messages import Messages
from app.studio.forms.models import ModelEditor
from app.studio.icons import step_icon
from app.studio.question import Question
from app.studio.session import Session
from app.studio.widgets import column, frame, label, row, styled, tell, tip
from plans import edits
from plans.preview.summaries import definitions
from plans.shape import shape, summary
from qkb.errors import OnefoldError
from transforms.catalog import GROUPS, step_groups

_IDLE_MILLISECONDS = 1500


class Form(QWidget):
    """One step's settings: those generated from its declaration, and its own panel if it has one."""

    def __init__(self, host: Host, step_type: str) -> None:
        super().__init__()
        self.host = host
        host.has_time()  # its turn begins here
        kind = part_named("panels", step_type, "Panel")
        self.own: StepPanel | None = kind(host) if kind else None
        self.generated = ModelEditor(host.spec, Place(host), without=self.own.handles if self.own else ())
        self.generated.edited.connect(self._edited)
        self._guessing = Question(host.session, self, lambda found: host.definitions.update(found or {}))
        parts = [self.generated, self.own] if self.own else [self.generated]
        head = [self.own.head] if self.own and self.own.head else []
        self.setLayout(column(*head, *(reversed(parts) if self.own and self.own.above else parts), spacing=14))

    def refresh(self) -> None:
        host, settings = self.host, self.host.settings
        for editor, value in ((self.generated, settings), *((editor, settings.get(key)) for key, editor in host.lent)):
            if repr(editor.value) != repr(value) and not (value is None and editor.spec.kept(editor.value) is None):
                editor.load(value)
        for editor in self.findChildren(Editor):
            editor.refresh()
        if self.own:
            self.own.refresh()
        if wires := host.session.inputs(host.name):
            self._guessing.ask(definitions, wires, quick=False)

    def _edited(self, merge: object) -> None:
        self.host.change(dict.fromkeys(self.host.settings) | self.generated.settings, merge)


class FormPanel(QFrame):
    def __init__(self, document: Document, session: Session) -> None:
        super().__init__()
        self.setAccessibleName("Settings")
        self._document, self._session = document, session
        self._shown: tuple[str, str] | None = None  # the step's name and type
        self.form: Form | None = None
        self._icon, self._kind = QLabel(), label(role="help")
        self._kind.setIndent(6)
        self.name = styled(QLineEdit(), "title")
        self.name.setAccessibleName("Step name")
        self.name.setToolTip(tip("Rename the step"))
        self.name.editingFinished.connect(self._rename)
        head = row(self._icon, column(self.name, self._kind, spacing=0), spacing=6)
        head.setContentsMargins(14, 8, 14, 9)
        self._head = frame(head, "bar")
        self.messages = Messages(session)
        self._summary = label(role="muted", wrap=True)
        self._body = column(self._summary, self.messages.notes, None, margin=14, spacing=14)
        inside = QWidget()
        inside.setLayout(self._body)
        self.scroller = QScrollArea(widgetResizable=True)
        self.scroller.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.scroller.setWidget(inside)
        self.setLayout(column(self._head, self.scroller, self.messages, spacing=0))
        self.setMinimumWidth(300)
        QTimer.singleShot(_IDLE_MILLISECONDS, self, lambda: Thread(target=load_highlighting).start())
        document.opened.connect(self._forget)
        for signal in (document.changed, document.selection_changed, session.changed):
            signal.connect(self._follow)
        self._follow()

    def focusInEvent(self, event: QFocusEvent) -> None:
        """Whoever hands the panel the focus means its first setting."""
        self._follow(at_once=True)
        QApplication.sendPostedEvents(None, QEvent.Type.LayoutRequest)
        editors = [editor for editor in self.findChildren(Editor) if editor.isVisible() and editor.focusProxy()]
        first = min(editors, key=lambda editor: editor.mapTo(self, editor.rect().topLeft()).y(), default=self.name)
        first.setFocus(Qt.FocusReason.TabFocusReason)

    def _forget(self) -> None:
        self._shown = "", ""

    def _follow(self, at_once: bool = False) -> None:
        name, plan = self._document.current, self._document.plan
        wanted = (name, plan.nodes[name].type) if name else None
        if wanted != self._shown and not at_once:
            self._session.postpone(self, partial(self._follow, at_once=True))  # the step's data is drawn first
            return
        if wanted != self._shown:
            self._shown = wanted
            self._build()
        if not name:
            count = len(self._document.selection)
            self._summary.setText(f"{count} steps are selected." if count else "Select a step to see its settings.")
        self._head.setVisible(bool(name))
        self.messages.follow(name)
        if self.form:
            self.form.refresh()

    def _build(self) -> None:
        old, self.form = self.form, None
        if old:
            old.hide()
            old.deleteLater()
        if not self._shown:
            return
        name, step_type = self._shown
        self._icon.setPixmap(step_icon(step_type).pixmap(32))
        self.name.setText(name)
        self.name.setCursorPosition(0)
        title = shape(self._document.plan, name).title
        self._kind.setText(GROUPS.get(step_groups().get(step_type, ""), "") if name.startswith(title) else title)
        self.scroller.verticalScrollBar().setValue(0)
        if step_type not in step_groups():
            self._summary.setText("This version of Onefold does not know this step. Its settings are kept as they are.")
            return
        self._summary.setText(summary(step_type))
        self.form = Form(Host(self._document, self._session, name), step_type)
        self._body.insertWidget(1, self.form)
        self.form.show()

    def _rename(self) -> None:
        old, new = self._shown[0] if self._shown else "", self.name.text().strip()
        if old in self._document.plan.nodes and new != old and self.name.isModified():
            self.name.setText(old)
            selection = [new if name == old else name for name in self._document.selection]
            try:
                self._document.edit(edits.rename(self._document.plan, old, new), f"Rename {old}", selection)
            except OnefoldError as error:
                tell(self, "The step keeps its name", str(error))
