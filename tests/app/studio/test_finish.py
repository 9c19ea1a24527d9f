import pytest
from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QAccessible, QColor, QImage
from PySide6.QtWidgets import QApplication, QWidget

from app.studio import theme
from app.studio.icons import app_icon, icon, step_icon
from app.studio.window import Window
from tests.desk import step, table
from transforms.catalog import step_groups


@pytest.fixture
def working(studio, desk):
    studio.open(desk.plan(table("a|b", "1|x"), step("uid")))
    return studio


def darkness(studio):
    """Of the toolbar, the palette, the canvas and a card."""
    picture, bench = studio.window.grab().toImage(), studio.window.bench
    card = studio.at(studio.canvas.mirror.cards["s1"].box().adjusted(0, 0, -12, -6).bottomRight())
    places = [(part, part.rect().topLeft() + part.rect().center() / 50) for part in (bench.steps, studio.canvas)]
    places += [card, (studio.window.menuBar(), studio.window.menuBar().rect().center())]
    return {picture.pixelColor(part.mapTo(studio.window, point)).lightness() < 128 for part, point in places}


def test_light_and_dark_follow_the_system_unless_one_is_chosen(working):
    system = QApplication.styleHints().colorSchemeChanged
    assert darkness(working) == {False}
    system.emit(Qt.ColorScheme.Dark)
    assert darkness(working) == {True}
    working.menu("View", "Appearance", "Light")
    system.emit(Qt.ColorScheme.Dark)
    assert darkness(working) == {False}


@pytest.mark.parametrize("colors", [theme.LIGHT, theme.DARK])
def test_text_has_the_contrast_that_wcag_asks_for(colors):
    def luminance(color: QColor):
        parts = [part / 12.92 if part <= 0.04045 else ((part + 0.055) / 1.055) ** 2.4 for part in color.getRgbF()]
        return 0.2126 * parts[0] + 0.7152 * parts[1] + 0.0722 * parts[2] + 0.05

    inks = colors.text, colors.muted, colors.accent, colors.good, colors.warning, colors.bad
    pairs = [(ink, paper) for ink in inks for paper in (colors.surface, colors.window)]
    for pair in [*pairs, (colors.on_accent, colors.accent)]:
        dark, light = sorted(map(luminance, pair))
        assert light / dark >= 4.5, [color.name() for color in pair]


def test_icons_are_drawn_for_twice_the_density(working):
    for each in (app_icon(), icon("run"), *map(step_icon, step_groups())):
        picture = each.pixmap(QSize(32, 32), 2).toImage()
        blank = QImage(picture.size(), picture.format())
        blank.fill(0)
        assert picture.width() == 64
        assert picture != blank
    assert not working.window.windowIcon().isNull()


def test_everything_fits_a_small_screen(working):
    working.window.resize(1366, 700)
    working.select("s1")
    assert working.window.size() == QSize(1366, 700)
    toolbar = working.window.menus.toolbar
    assert all(toolbar.widgetForAction(action).isVisible() for action in toolbar.actions() if action.isVisible())
    assert min(pane.height() for pane in working.window.bench.panes.values()) > 220
    assert working.canvas.zoom == 1


def test_the_canvas_or_the_data_can_take_the_others_room(working):
    bench = working.window.bench
    heights = bench.canvas.height(), bench.data.height()
    working.key("F7")
    assert bench.canvas.height() >= sum(heights)
    working.key("F8")
    assert bench.data.height() >= sum(heights)
    working.key("F8")
    assert (bench.canvas.height(), bench.data.height()) == heights


def test_no_two_commands_share_a_key(working):
    keys = [key.toString() for action in working.window.menus.actions.values() for key in action.shortcuts()]
    assert len(keys) == len(set(keys))
    with working.answering("Close") as said:
        working.key("F1")
    assert "Duplicate" in said[0]


def test_a_key_goes_round_the_panes(working):
    panes = working.window.bench.panes
    for name in ("settings", "data", "steps", "canvas"):
        working.key("F6")
        assert panes[name].isAncestorOf(QApplication.focusWidget()), name


def test_all_that_takes_the_focus_has_a_name(working):
    for show in (working.window.show_plan, working.window.show_welcome):
        show()
        reachable = [widget for widget in working.find_all(QWidget) if widget.focusPolicy() & Qt.FocusPolicy.TabFocus]
        named = {
            widget: QAccessible.queryAccessibleInterface(widget).text(QAccessible.Text.Name)
            for widget in reachable
            if not widget.focusProxy()
        }
        assert len(named) > 3
        assert [widget for widget, name in named.items() if not name] == []


def test_the_layout_is_remembered(working):
    working.window.resize(790, 700)
    bench = working.window.bench
    rows = bench.widget(0)
    rows.setSizes([200, 420])
    working.breathe()
    sizes = rows.sizes()
    working.window.close()
    again = Window()
    again.appear()
    again.show_plan()
    working.breathe()
    assert (again.height(), again.bench.widget(0).sizes()) == (700, sizes)
    again.close()
    again.deleteLater()
