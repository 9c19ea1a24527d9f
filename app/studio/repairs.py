"""What stands between a plan and its run and can be put right in one action: trust, a moved file, a renamed column."""

from functools import partial

from PySide6.QtWidgets import QDialog, QPlainTextEdit, QWidget

from app.studio import theme
from app.studio.document import Document
from app.studio.session import Session
from app.studio.widgets import Act, Notice, button, column, label, row
from plans import trust


class Repairs(Notice):
    def __init__(self, document: Document, session: Session) -> None:
        super().__init__()
        self._document, self._session = document, session
        self._offered: object = None
        document.changed.connect(self._follow)
        session.changed.connect(self._follow)

    def _follow(self) -> None:
        pass


def ways_out(parent: QWidget, session: Session, name: str) -> list[tuple[str, Act]]:
    """The buttons for what keeps this step from running."""
    if session.state(name).status == "untrusted":
        return [("Review and trust…", partial(ask_for_trust, parent, session.document))]
    return []


def ask_for_trust(parent: QWidget, document: Document) -> bool:
    """Shows all that would run, and whether the user agrees to it."""
    if not (names := document.untrusted()):
        return True
    dialog = QDialog(parent, windowTitle="Trust this plan?")
    shown = QPlainTextEdit(readOnly=True, accessibleName="What the plan would run", font=theme.code_font())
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
