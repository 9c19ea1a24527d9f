"""Reaches into the form and the grid of a `studio`."""

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QContextMenuEvent
from PySide6.QtWidgets import QAbstractButton, QApplication, QComboBox

from app.studio.forms.editor import Editor
from plans.model import Wire
from tests.desk import table

CONTACTS = table(
    "ID|Name|Email|Postcode|Source",
    "1|sue mcscott|sue@example.com|sl72eb|web",
    "2|Robert Okafor|r.okafor@example.org|M1 4BT|crm",
    "3|Mrs Susan McScott|sue@example.com||crm",
    "4|Bob Okafor||M1 4BT|web",
    "10|Priya Nair|not known@|EH1 1YZ|crm",
)


def start(studio, desk, content=CONTACTS):
    """Opens the content as a data file, and gives its reader's name."""
    studio.open(desk.put("in.csv", content))
    return studio.document.current


def add(studio, step_type, **settings):
    """After the selected step."""
    name = studio.document.add_step(step_type, settings, Wire(studio.document.current))
    studio.settle()
    return name


def settings(studio):
    studio.settle()
    return studio.plan.nodes[studio.document.current].settings


def state(studio):
    studio.settle()
    return studio.session.state(studio.document.current)


def form(studio):
    studio.settle()
    return studio.window.bench.form


def editor(studio, setting, within=None):
    return next(each for each in (within or form(studio)).findChildren(Editor, setting) if each.isVisible())


def in_reading_order(widgets):
    return sorted(widgets, key=lambda widget: widget.mapToGlobal(QPoint()).toTuple()[::-1])


def boxes(studio, within):
    studio.settle()
    return in_reading_order(studio.find_all(QComboBox, within=within))


def press(studio, text, within=None, place=0):
    """One of several buttons of that name."""
    studio.click(in_reading_order(studio.find_all(QAbstractButton, text, within or form(studio)))[place])
    studio.settle()


def pick(studio, box, text):
    studio.choose(box, text)
    studio.settle()


def tick(studio, within, *names, button="Choose columns"):
    """In the picker that a button opens."""
    press(studio, button, within)
    for name in names:
        studio.type(f"{name}\n")
    studio.key("Return")
    studio.settle()


def data(studio):
    studio.settle()
    return studio.window.bench.data


def cells(studio, name):
    """A column as the grid shows it."""
    model = data(studio).grid.table
    place = model.sheet.columns.index(name)
    return [model.index(row, place).data() for row in range(model.rowCount())]


def cell(studio, row, name):
    grid = data(studio).grid
    index = grid.table.index(row, grid.table.sheet.columns.index(name))
    grid.scrollTo(index)
    return grid.viewport(), grid.visualRect(index).center()


def colour(studio, row, name):
    """Behind a cell's text."""
    viewport, middle = cell(studio, row, name)
    return viewport.grab().toImage().pixelColor(middle - QPoint(0, 10)).name()


def header_menu(studio, name, *path):
    grid = data(studio).grid
    _, middle = cell(studio, 0, name)
    studio.click((grid.header.viewport(), QPoint(middle.x(), 12)))
    studio.menu(*path)
    studio.settle()


def cell_menu(studio, row, name, *path):
    viewport, middle = cell(studio, row, name)
    event = QContextMenuEvent(QContextMenuEvent.Reason.Mouse, middle, viewport.mapToGlobal(middle), Qt.NoModifier)
    QApplication.sendEvent(viewport, event)
    studio.menu(*path)
    studio.settle()
