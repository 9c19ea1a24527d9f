"""The first page: somewhere to drop a file, the recent plans, and the examples."""

from functools import partial

from PySide6.QtCore import QRectF, Qt, Signal
from PySide6.QtGui import QPainter, QPaintEvent, QPen, QShowEvent
from PySide6.QtWidgets import QAbstractButton, QFrame, QGridLayout, QLabel, QSizePolicy

from app.studio import theme
from app.studio.document import Document, title_of
from app.studio.files import Files
from app.studio.icons import app_icon, paint_icon, paint_step_icon
from app.studio.preferences import recent_plans
from app.studio.widgets import Act, button, clear, column, frame, label, row, scrolling, tip
from plans import file
from plans.examples import PLAN, Example, examples
from resources import EXAMPLES

_WIDEST = 1080
_TILES_ACROSS = 3
_MOST_RECENT = 4
_LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter


class Welcome(QFrame):
    back_wanted = Signal()

    def __init__(self, files: Files, document: Document) -> None:
        super().__init__()
        self._files, self._document = files, document
        self.target, self._recent = DropTarget(files.choose), column(spacing=2)
        self._back = button("", self.back_wanted.emit, "primary")
        logo = QLabel(pixmap=app_icon().pixmap(48))
        name = column(
            label("Onefold", "hero"), label("Clean, match and merge your data, without code.", "muted"), spacing=0
        )
        blank, opening = button("New plan", files.new, icon_name="new"), button("Open…", files.choose, icon_name="open")
        recent = frame(column(label("Recent plans", "title"), self._recent, None))
        recent.setFixedWidth(340)
        gallery = QGridLayout()
        gallery.setSpacing(14)
        for place, example in enumerate(examples().values()):
            gallery.addWidget(ExampleTile(example, partial(files.open_example, example)), *divmod(place, _TILES_ACROSS))
        for place in range(_TILES_ACROSS):
            gallery.setColumnStretch(place, 1)
        page = frame(
            column(
                row(logo, name, None, self._back, blank, opening, spacing=12),
                row(self.target, recent, spacing=28),
                column(label("Learn from an example", "title"), gallery, spacing=12),
                None,
                margin=32,
                spacing=26,
            )
        )
        page.setMaximumWidth(_WIDEST)
        centred = row(None, page, None)
        centred.setStretchFactor(page, 100)
        self.setLayout(column(scrolling(centred)))
        self.setFocusProxy(self.target)

    def showEvent(self, event: QShowEvent) -> None:
        self._back.setText(f"Back to {self._document.title}".replace("&", "&&"))
        self._back.setVisible(bool(self._document.plan.nodes))
        clear(self._recent)
        for path in (recent := recent_plans()[:_MOST_RECENT]):
            self._recent.addWidget(RecentTile(title_of(path), str(path), partial(self._files.open, path)))
        if not recent:
            self._recent.addWidget(label("The plans that you open or save will be listed here.", "muted", wrap=True))


class _Tile(QAbstractButton):
    def __init__(self, title: str, detail: str, act: Act, height: int) -> None:
        super().__init__()
        self.setAccessibleName(title)
        self.setAccessibleDescription(detail)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.title, self.detail = title, detail
        self.setAttribute(Qt.WidgetAttribute.WA_Hover)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self.setFixedHeight(height)
        self.clicked.connect(lambda: act(), Qt.ConnectionType.QueuedConnection)

    @property
    def lit(self) -> bool:
        by_keys = self.window().testAttribute(Qt.WidgetAttribute.WA_KeyboardFocusChange)
        return self.underMouse() or (self.hasFocus() and by_keys)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            self.draw(painter, QRectF(self.rect()).adjusted(1, 1, -1, -1), theme.colors())

    def draw(self, painter: QPainter, box: QRectF, colors: theme.Colors) -> None:
        raise NotImplementedError


class DropTarget(_Tile):
    def __init__(self, act: Act) -> None:
        super().__init__(
            "Drop a file here, or click to choose one", "CSV, Excel, Parquet, JSON, SQLite or a plan", act, 216
        )
        self._offered = False

    def offer(self, offered: bool) -> None:
        """A file is held over the window."""
        self._offered = offered
        self.update()

    def draw(self, painter: QPainter, box: QRectF, colors: theme.Colors) -> None:
        lit, middle = self.lit or self._offered, box.center()
        painter.setPen(QPen(colors.accent if lit else colors.faint, 1.5, Qt.PenStyle.DashLine))
        painter.setBrush(colors.accent_soft if lit else colors.surface)
        painter.drawRoundedRect(box, 12, 12)
        disc = QRectF(middle.x() - 28, middle.y() - 64, 56, 56)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(colors.surface if lit else colors.accent_soft)
        painter.drawEllipse(disc)
        paint_icon(painter, "import", disc.adjusted(14, 14, -14, -14), colors.accent)
        for text, down, font, ink in (
            (self.title, 20, theme.font(17, bold=True), colors.text),
            (self.detail, 48, theme.font(), colors.muted),
        ):
            painter.setFont(font)
            painter.setPen(ink)
            painter.drawText(box.translated(0, down), Qt.AlignmentFlag.AlignCenter, text)


class RecentTile(_Tile):
    def __init__(self, title: str, path: str, act: Act) -> None:
        super().__init__(title, path, act, 45)
        self.setToolTip(tip(path))

    def draw(self, painter: QPainter, box: QRectF, colors: theme.Colors) -> None:
        if self.lit:
            painter.setPen(colors.accent if self.hasFocus() else colors.hover)
            painter.setBrush(colors.hover)
            painter.drawRoundedRect(box, 7, 7)
        paint_icon(painter, "file", QRectF(8, box.center().y() - 10, 20, 20), colors.accent)
        for text, top, font, ink in (
            (self.title, 5, theme.font(bold=True), colors.text),
            (self.detail, 22, theme.font(11), colors.muted),
        ):
            painter.setFont(font)
            painter.setPen(ink)
            short = painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideMiddle, round(box.width()) - 44)
            painter.drawText(QRectF(38, top, box.width() - 40, 18), _LEFT, short)


class ExampleTile(_Tile):
    """Its steps in a row, over its title and description."""

    def __init__(self, example: Example, act: Act) -> None:
        super().__init__(example.title, example.description, act, 132)
        self._types = [node.type for node in file.load(EXAMPLES / example.name / PLAN).nodes.values()]
        self.setToolTip(tip(example.description))

    def draw(self, painter: QPainter, box: QRectF, colors: theme.Colors) -> None:
        painter.setPen(QPen(colors.accent, 1.5) if self.lit else QPen(colors.border, 1))
        painter.setBrush(colors.surface)
        painter.drawRoundedRect(box, 10, 10)
        inner, pitch = box.adjusted(16, 16, -16, -10), 33
        types = self._types[: int(inner.width() + 9) // pitch]
        painter.fillRect(QRectF(inner.left() + 12, inner.top() + 11.5, pitch * (len(types) - 1), 1.5), colors.outline)
        for place, step_type in enumerate(types):
            paint_step_icon(painter, step_type, QRectF(inner.left() + pitch * place, inner.top(), 24, 24))
        painter.setFont(theme.font(14, bold=True))
        painter.setPen(colors.text)
        title = painter.fontMetrics().elidedText(self.title, Qt.TextElideMode.ElideRight, round(inner.width()))
        painter.drawText(inner.adjusted(0, 35, 0, 0), title)
        painter.setFont(theme.font(12))
        painter.setPen(colors.muted)
        painter.drawText(inner.adjusted(0, 57, 0, 0), Qt.TextFlag.TextWordWrap, self.detail)
