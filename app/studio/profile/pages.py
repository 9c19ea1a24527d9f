"""The pages of the profile window: the whole table, and one column."""

from collections.abc import Iterable, Sequence
from functools import partial

import polars as pl
from PySide6.QtCore import QModelIndex, QSize, Qt, Signal
from PySide6.QtWidgets import QGridLayout, QLayout, QMenu, QPushButton, QSizePolicy, QWidget

from app.studio import charts
from app.studio.grid.view import Grid
from app.studio.widgets import button, column, frame, label, literal, row, styled, tip
from transforms.profiling.figures import OVERVIEW, Chart, ColumnFigures, Figure, overview, relations
from transforms.profiling.findings import ColumnProfile, Profile
from transforms.profiling.wording import percent, shown, tone

_TILES_ACROSS, _MOST_LINES = 6, 14


class Tile(QPushButton):
    def __init__(self, name: str, content: QLayout) -> None:
        super().__init__(autoDefault=False)
        self.setCheckable(True)
        self.setAccessibleName(name)
        self.setToolTip(tip("Show the rows"))
        self.setLayout(content)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        content.setContentsMargins(10, 6, 10, 6)
        self._content = content
        styled(self, "tile")

    def sizeHint(self) -> QSize:
        return self._content.sizeHint()


class Page(QWidget):
    picked = Signal(Figure)

    def _tile(self, figure: Figure, content: QLayout) -> Tile:
        tile = Tile(figure.label, content)
        tile.clicked.connect(lambda: self._pick(figure, tile))
        return tile

    def _pick(self, figure: Figure, source: QWidget) -> None:
        for tile in self.findChildren(Tile):
            tile.setChecked(tile is source)
        for chart in self.findChildren(charts.Chart):
            chart.choose(None)
        self.picked.emit(figure)


class TablePage(Page):
    opened = Signal(int)  # a column's place

    def __init__(self, profile: Profile) -> None:
        super().__init__()
        self._columns = list(profile.columns.values())
        self.grid = Grid()
        self.grid.setAccessibleName("Overview")
        self.grid.show_frame(pl.DataFrame([overview(each) for each in self._columns], list(OVERVIEW), orient="row"))
        lines = min(len(self._columns), _MOST_LINES)
        self.grid.setFixedHeight(self.grid.verticalHeader().defaultSectionSize() * lines + 46)
        self.grid.horizontalHeader().setStretchLastSection(True)
        self.grid.verticalHeader().hide()
        self.grid.clicked.connect(self._cell_clicked)
        parts: list[QWidget | QLayout] = [frame(column(self.grid, margin=4), "card")]
        for heading, figures in relations(profile).items():
            parts.append(column(label(heading, "section"), *map(self._relation, figures), spacing=4))
        self.setLayout(column(*parts, None, margin=16, spacing=14))

    def _relation(self, figure: Figure) -> Tile:
        meter, share = charts.Meter(figure.compliance, tone(figure.compliance)), label(percent(figure.compliance))
        meter.setFixedWidth(110)
        share.setFixedWidth(46)
        return self._tile(figure, row(label(figure.label, "heading"), None, label(figure.text, "muted"), meter, share))

    def _cell_clicked(self, index: QModelIndex) -> None:
        place = self.grid.table.place(index.row())
        if figure := ColumnFigures(self._columns[place]).in_overview().get(OVERVIEW[index.column()]):
            self._pick(figure, self.grid)
        else:
            self.opened.emit(place)


class ColumnPage(Page):
    derived = Signal(object)  # a rule's settings
    correcting = Signal(str)  # the column's name

    def __init__(self, profile: ColumnProfile) -> None:
        super().__init__()
        figures = ColumnFigures(profile)
        suggested = QMenu(self)
        for rule in figures.rules.values():
            suggested.addAction(literal(shown(rule["name"])), partial(self.derived.emit, rule))
        rules = button("Suggested rules", lambda: suggested.popup(rules.mapToGlobal(rules.rect().bottomLeft())))
        domain = button("Make a domain…", lambda: self.correcting.emit(profile.name))
        domain.setToolTip(tip("Discover a domain in this column, and correct the column against it"))
        head = row(label(shown(profile.name), "title", wrap=True), rules, domain)
        head.setStretch(0, 1)
        tiles = [
            self._tile(figure, column(label(figure.label, "help"), label(figure.text, "heading"), spacing=0))
            for figure in figures.tiles()
        ]
        notes = [label(profile.note, "warning", wrap=True)] if profile.note else []
        drawn = _across(map(self._chart, figures.charts()), 2 if profile.histogram else 3, 10)
        self.setLayout(column(head, _across(tiles, _TILES_ACROSS, 6), *notes, drawn, None, margin=16, spacing=12))

    def _chart(self, chart: Chart) -> QWidget:
        drawn = charts.Histogram(chart.counts, *chart.ends) if chart.ends else charts.Bars(chart.counts)
        drawn.setAccessibleName(chart.title)
        drawn.picked.connect(partial(self._bar_picked, chart.bars, drawn))
        return frame(column(label(chart.title, "section"), drawn, None, margin=10, spacing=6), "card")

    def _bar_picked(self, bars: Sequence[Figure], chart: QWidget, place: int) -> None:
        self._pick(bars[place], chart)


def _across(parts: Iterable[QWidget], most: int, spacing: int) -> QGridLayout:
    grid = QGridLayout()
    grid.setSpacing(spacing)
    for place, part in enumerate(parts):
        grid.addWidget(part, *divmod(place, most))
    for place in range(most):
        grid.setColumnStretch(place, 1)
    return grid
