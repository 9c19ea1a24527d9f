"""Opens run reports, in the browser."""

from pathlib import Path

from PySide6.QtCore import QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QWidget

from app.studio.document import Document
from app.studio.session import Session
from app.studio.widgets import tell
from plans.report import last_page


def open_report(parent: QWidget, document: Document, session: Session) -> None:
    page = last_page(document.folder, document.plan)
    if page.exists():
        show_page(parent, page)
    else:
        tell(parent, "There is no report yet", "Run the plan as it is now, and its report will be here.")


def show_page(parent: QWidget, page: Path) -> None:
    if not QDesktopServices.openUrl(QUrl.fromLocalFile(str(page))):
        tell(parent, "No browser could be opened", f"The report is in {page}")
