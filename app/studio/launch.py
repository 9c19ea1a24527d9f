"""Starts the application."""

import gc
import os
import signal
import sys
import traceback
from pathlib import Path
from types import TracebackType

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication, QMessageBox

from app.studio import theme
from app.studio.widgets import tell
from app.studio.window import Window
from plans.home import home
from qkb.errors import OnefoldError


def launch(path: Path | None = None) -> None:
    app = QApplication(["onefold"])
    app.setApplicationName("Onefold")
    window = start(app, path)
    sys.excepthook = _explain
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Qt's loop would never let Python hear of Ctrl+C
    QTimer.singleShot(300, window, window.files.offer_recovery)  # once the window has its place
    app.exec()


def start(app: QApplication, path: Path | None = None) -> Window:
    theme.install(app)
    window = Window()
    window.appear()
    if path:
        window.files.open(path)
    gc.freeze()  # or each full collection would walk every library's objects, and stall the window
    return window


def _explain(kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
    """The window stays open and the plan stays whole, whatever an action raises."""
    if os.environ.get("ONEFOLD_DEBUG"):
        traceback.print_exception(error)
    detail = str(error)
    if not isinstance(error, OnefoldError):
        log = home() / "errors.log"
        with log.open("a", encoding="utf-8") as text:
            traceback.print_exception(error, file=text)
        detail = f"Something unexpected went wrong. Your plan is unharmed. The details are in {log}."
    QTimer.singleShot(0, lambda: _apologize(detail))


def _apologize(detail: str) -> None:
    if not isinstance(QApplication.activeModalWidget(), QMessageBox):  # a fault that repeats must not pile up boxes
        tell(QApplication.activeWindow(), "That did not work", detail)
