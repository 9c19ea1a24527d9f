"""The studio's window."""

from pathlib import Path
from pkgutil import resolve_name

from PySide6.QtCore import QByteArray, QMimeData, QSize, Qt
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDragLeaveEvent, QDropEvent
from PySide6.QtWidgets import QApplication, QMainWindow, QStackedWidget, QWidget

from app.studio.canvas.commands import Commands
from app.studio.canvas.gestures import corner_around
from app.studio.canvas.overlays import Toast, ZoomBar
from app.studio.document import Document
from app.studio.files import Files
from app.studio.icons import app_icon
from app.studio.menus import Menus
from app.studio.preferences import preferences
from app.studio.repairs import Repairs
from app.studio.runs import Runs
from app.studio.session import Session
from app.studio.tools import Tool
from app.studio.welcome import Welcome
from app.studio.widgets import Notice, tell
from app.studio.workbench import Workbench
from qkb.errors import OnefoldError

_FIRST_SIZE = QSize(1500, 920)


class Window(QMainWindow):
    def __init__(self) -> None:
        super().__init__()
        self.setAcceptDrops(True)
        QApplication.setWindowIcon(app_icon())
        self.document = document = Document(self)
        self.session = session = Session(document, self)
        self.disk_notice, self.repairs, self.runs = Notice(), Repairs(session), Runs(document, session)
        self.files = Files(self, session, self.disk_notice)
        self.welcome = Welcome(self.files, document)
        self.bench = Workbench(document, session, self.disk_notice, self.repairs, self.runs)
        self.commands = Commands(self.bench.canvas)
        self.toast = Toast(self.bench.canvas)
        ZoomBar(self.bench.canvas, self.commands.arrange)
        self.pages = QStackedWidget()
        self.pages.addWidget(self.welcome)
        self.pages.addWidget(self.bench)
        self.setCentralWidget(self.pages)
        self.menus = Menus(self)
        self.bench.canvas.refused.connect(self.say)
        self.bench.canvas.foretold.connect(self.say)
        self.runs.changed.connect(self.bench.show_canvas)  # the run is told of below it
        self.files.begun.connect(self.show_plan)
        self.welcome.back_wanted.connect(self.show_plan)
        document.saved.connect(lambda: self.say(f"Saved {document.path}"))
        for signal in (document.changed, document.saved):
            signal.connect(self._entitle)
        self.show_welcome()

    def appear(self) -> None:
        """Where it was last time. The first time, it fills a small screen."""
        room = self.screen().availableSize()
        self.resize(_FIRST_SIZE.boundedTo(room * 0.9))
        if isinstance(geometry := preferences().value("geometry"), QByteArray):
            self.restoreGeometry(geometry)
        elif self.size() != _FIRST_SIZE:
            self.setWindowState(Qt.WindowState.WindowMaximized)
        self.show()

    def at_work(self) -> bool:
        return self.pages.currentWidget() is not self.welcome

    def show_welcome(self) -> None:
        self.pages.setCurrentIndex(0)
        self.welcome.setFocus()
        self._entitle()

    def show_plan(self) -> None:
        self.pages.setCurrentIndex(1)
        self.bench.setFocus()
        self._entitle()

    def say(self, text: str) -> None:
        self.toast.say(text)

    def open_tool(self, tool: Tool) -> None:
        try:
            opened = resolve_name(tool.opener)(self, self.document, self.session)
        except OnefoldError as error:
            tell(self, tool.title.rstrip("…"), str(error))
            return
        if isinstance(opened, QWidget):
            opened.setWindowFlag(Qt.WindowType.Window)
            opened.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
            opened.show()
            opened.raise_()
            opened.activateWindow()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if _files_in(event.mimeData()):
            event.setDropAction(Qt.DropAction.CopyAction)  # after a move, the file manager would delete the file
            event.accept()
            self.welcome.target.offer(True)

    def dragLeaveEvent(self, event: QDragLeaveEvent) -> None:
        self.welcome.target.offer(False)

    def dropEvent(self, event: QDropEvent) -> None:
        self.welcome.target.offer(False)
        event.setDropAction(Qt.DropAction.CopyAction)
        event.accept()
        paths, canvas = _files_in(event.mimeData()), self.bench.canvas
        point = canvas.viewport().mapFrom(self, event.position().toPoint())
        if not self.at_work():
            self.files.open(*paths)
        elif self.document.plan.nodes and canvas.viewport().rect().contains(point):
            self.files.take(paths, corner_around(canvas.mapToScene(point)))
        else:
            self.files.take(paths)

    def closeEvent(self, event: QCloseEvent) -> None:
        tools = [child for child in self.findChildren(QWidget) if child.isWindow() and child.isVisible()]
        if not (self.files.may_discard() and all(tool.close() for tool in tools)):
            event.ignore()
            return
        preferences().setValue("geometry", self.saveGeometry())
        self.bench.remember_layout()
        self.session.close()
        self.files.close()

    def _entitle(self) -> None:
        self.setWindowTitle(f"{self.document.title}[*] – Onefold" if self.at_work() else "Onefold[*]")
        self.setWindowModified(self.document.modified)


def _files_in(data: QMimeData) -> list[Path]:
    return [path for url in data.urls() if url.isLocalFile() and (path := Path(url.toLocalFile())).is_file()]
