"""A step's status. Each has a shape of its own, so that colour is never the only sign."""

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from app.studio import theme
from app.studio.icons import paint_icon

WORDS = {
    "waiting": "Waiting",
    "working": "Working",
    "ready": "Ready",
    "warning": "Ready, with a warning",
    "problem": "Needs attention",
    "unfinished": "To be set up",
    "blocked": "Waiting for an earlier step",
    "untrusted": "Waiting for your trust",
    "stopped": "Stopped",
    "bypassed": "Bypassed",
}


def paint_status(painter: QPainter, status: str, box: QRectF) -> None:
    colors = theme.colors()
    ink = {
        "working": colors.accent,
        "unfinished": colors.accent,
        "ready": colors.good,
        "warning": colors.warning,
        "untrusted": colors.warning,
        "problem": colors.bad,
    }.get(status, colors.faint)
    paint_icon(painter, f"status/{status}", box.adjusted(-1, -1, 1, 1), ink)
