"""An endless dotted sheet that pans and zooms."""

from functools import cache
from math import ceil, log2

from PySide6.QtCore import QEvent, QPoint, QPointF, QRectF, Qt, QTimer, Signal
from PySide6.QtGui import QBrush, QNativeGestureEvent, QPainter, QPixmap, QResizeEvent, QTransform, QWheelEvent
from PySide6.QtWidgets import QFrame, QGraphicsScene, QGraphicsView

from app.studio import theme

_FARTHEST, _NEAREST = 0.1, 2.5
_READABLE = 0.65  # the canvas zooms out by itself no farther than this
_ZOOM_STEP = 1.25
_MARGIN = 22
_MESSAGE_HEIGHT = 60  # of one that comes or goes below the canvas
_ROOM = 4000  # to pan into, around the plan
_DOTS = 24


class ZoomingView(QGraphicsView):
    zoomed = Signal()
    resized = Signal()
    moved = Signal()  # by the wheel

    def __init__(self, scene: QGraphicsScene) -> None:
        super().__init__(scene)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setRenderHint(QPainter.RenderHint.Antialiasing)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setTransformationAnchor(QGraphicsView.ViewportAnchor.NoAnchor)
        self.setViewportUpdateMode(QGraphicsView.ViewportUpdateMode.BoundingRectViewportUpdate)
        self._fitted = True  # until the user pans or zooms, the plan stays in view as the window is resized
        self.reframe()

    @property
    def zoom(self) -> float:
        return self.transform().m11()

    def extent(self) -> QRectF:
        raise NotImplementedError

    def shown(self) -> QRectF:
        return self.mapToScene(self.viewport().rect()).boundingRect()

    def reframe(self) -> None:
        self.setSceneRect(self.sceneRect() | (self.extent() | self.shown()).adjusted(-_ROOM, -_ROOM, _ROOM, _ROOM))

    def pan(self, by: QPointF) -> None:
        self._fitted = False
        for bar, distance in ((self.horizontalScrollBar(), by.x()), (self.verticalScrollBar(), by.y())):
            bar.setValue(bar.value() + round(distance * self.zoom))

    def zoom_to(self, zoom: float, around: QPoint | None = None) -> None:
        around = around or self.viewport().rect().center()
        before = self.mapToScene(around)
        zoom = min(max(zoom, _FARTHEST), _NEAREST)
        self.setTransform(QTransform.fromScale(zoom, zoom))
        self.reframe()
        self.pan(before - self.mapToScene(around))
        self.zoomed.emit()

    def zoom_in(self) -> None:
        self.zoom_to(self.zoom * _ZOOM_STEP)

    def zoom_out(self) -> None:
        self.zoom_to(self.zoom / _ZOOM_STEP)

    def zoom_that_fits(self, box: QRectF) -> float:
        room = self.viewport().size()
        return min((room.width() - 8) / max(box.width(), 1), (room.height() - 2 * _MARGIN) / max(box.height(), 1))

    def fit(self) -> None:
        whole = self.extent()
        self.zoom_to(min(self.zoom_that_fits(whole), 1))
        self.centerOn(whole.center())
        spare = (self.shown().size() - whole.size()) / 2
        # Towards the top left, since a plan grows to the right and down.
        self.pan(QPointF(max(spare.width() - _MARGIN, 0), max(spare.height() - 2 * _MARGIN, 0)))
        self._fitted = True

    def fit_soon(self) -> None:
        QTimer.singleShot(0, self, self.fit)

    def reveal(self, box: QRectF) -> None:
        """Shows the box and, while that stays readable, the whole plan."""
        whole = self.extent()
        if self._fitted and not self.shown().contains(whole) and self.zoom_that_fits(whole) >= _READABLE:
            self.fit()
        elif not self.shown().contains(box):
            self._fitted = False
            self.ensureVisible(box, _MARGIN, _MARGIN)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        change = event.size() - event.oldSize()
        slight = not change.width() and abs(change.height()) < _MESSAGE_HEIGHT  # which should move nothing
        if self._fitted and not (slight and self.shown().contains(self.extent())):
            self.fit()
        self.resized.emit()

    def wheelEvent(self, event: QWheelEvent) -> None:
        self.moved.emit()
        if event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            self.zoom_to(self.zoom * 1.0015 ** event.angleDelta().y(), event.position().toPoint())
            return
        turn = QPointF(event.pixelDelta()) if event.pixelDelta() else QPointF(event.angleDelta()) / 2
        sideways = event.modifiers() & Qt.KeyboardModifier.ShiftModifier and not turn.x()
        self.pan(-(QPointF(turn.y(), 0) if sideways else turn) / self.zoom)

    def viewportEvent(self, event: QEvent) -> bool:
        if isinstance(event, QNativeGestureEvent) and event.gestureType() == Qt.NativeGestureType.ZoomNativeGesture:
            self.zoom_to(self.zoom * (1 + event.value()), event.position().toPoint())
            return True
        return super().viewportEvent(event)

    def drawBackground(self, painter: QPainter, rect: QRectF) -> None:  # type: ignore[override]
        spacing = round(_DOTS * self.zoom * 2 ** max(ceil(log2(_READABLE / self.zoom)), 0))  # fewer dots from afar
        painter.save()
        area = painter.transform().mapRect(rect).adjusted(-2, -2, 2, 2)
        painter.resetTransform()
        painter.setBrushOrigin(self.mapFromScene(0, 0))
        painter.fillRect(area, _dotted(spacing, self.devicePixelRatioF(), theme.colors() is theme.DARK))
        painter.restore()


@cache
def _dotted(spacing: int, density: float, dark: bool) -> QBrush:
    colors = theme.DARK if dark else theme.LIGHT
    tile = QPixmap(round(spacing * density), round(spacing * density))
    tile.setDevicePixelRatio(density)
    tile.fill(colors.canvas)
    with QPainter(tile) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(theme.faded(colors.outline, 0.8))
        painter.drawEllipse(QPointF(1, 1), 0.9, 0.9)
    return QBrush(tile)
