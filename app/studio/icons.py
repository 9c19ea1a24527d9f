"""Icons: line drawings in resources/icons, tinted as they are used."""

from functools import cache

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QIcon, QPainter, QPixmap
from PySide6.QtSvg import QSvgRenderer

from app.studio import theme
from resources import ICONS
from transforms.catalog import step_groups

_SIZES = (16, 18, 24, 32, 36, 48, 64)
_GREY = "#737e92"


def icon(name: str, color: QColor | None = None) -> QIcon:
    """With no colour, a grey that suits both schemes, since the scheme can change while the icon is in use."""
    return _icon(name, color.name() if color else _GREY)


def paint_icon(painter: QPainter, name: str, box: QRectF, color: QColor) -> None:
    _drawing(name, color.name()).render(painter, box)


@cache
def step_icon(step_type: str) -> QIcon:
    """The step's drawing on its group's colour."""
    made = QIcon()
    for size in _SIZES:
        pixmap = _clear(size)
        with QPainter(pixmap) as painter:
            paint_step_icon(painter, step_type, QRectF(pixmap.rect()))
        made.addPixmap(pixmap)
        made.addPixmap(pixmap, QIcon.Mode.Selected)
    return made


def paint_step_icon(painter: QPainter, step_type: str, box: QRectF) -> None:
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(theme.group_color(step_groups().get(step_type, "")))
    painter.drawRoundedRect(box, box.width() / 4, box.width() / 4)
    margin = box.width() * 0.18
    paint_icon(painter, _drawing_of(step_type), box.adjusted(margin, margin, -margin, -margin), theme.ON_GROUP)


def app_icon() -> QIcon:
    return QIcon(str(ICONS / "onefold.svg"))


@cache
def _drawing_of(step_type: str) -> str:
    if step_type not in step_groups():
        return "help"
    return f"steps/{step_type}" if (ICONS / f"steps/{step_type}.svg").exists() else f"groups/{step_groups()[step_type]}"


@cache
def _drawing(name: str, color: str) -> QSvgRenderer:
    # The files are drawn in one grey, so that the style sheet can use them as they are.
    return QSvgRenderer((ICONS / f"{name}.svg").read_bytes().replace(b"#808a9b", color.encode()))


@cache
def _icon(name: str, color: str) -> QIcon:
    made = QIcon()
    for size in _SIZES:
        for mode, ink, opacity in ((QIcon.Mode.Normal, color, 1), (QIcon.Mode.Disabled, _GREY, 0.45)):
            pixmap = _clear(size)
            with QPainter(pixmap) as painter:
                painter.setOpacity(opacity)
                _drawing(name, ink).render(painter)
            made.addPixmap(pixmap, mode)
    return made


def _clear(size: int) -> QPixmap:
    pixmap = QPixmap(size, size)
    pixmap.fill(Qt.GlobalColor.transparent)
    return pixmap
