"""The form and the grid side by side, on a real document and session."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QAbstractButton, QApplication, QLabel, QMenu, QWidget

from app.studio.document import Document
from app.studio.forms.editor import Editor
from app.studio.forms.panel import FormPanel
from app.studio.grid.panel import DataPanel
from app.studio.session import Session
from app.studio.widgets import row
from plans.model import Plan, Wire


class Workbench(QWidget):
    def __init__(self, folder, qtbot):
        super().__init__()
        self.folder, self.qtbot = folder, qtbot
        self.document = Document(self)
        self.document.reset(Plan(), folder)
        self.session = Session(self.document, self)
        self.form, self.data = FormPanel(self.document, self.session), DataPanel(self.document, self.session)
        self.grid = self.data.grid
        self.form.setFixedWidth(340)
        self.setLayout(row(self.data, self.form, spacing=1))
        self.resize(1366, 768)
        self.show()

    def settle(self):
        """Until nothing is being worked out, twice in a row: an answer may lead to another question."""
        for _ in range(2):
            QApplication.processEvents()
            self.qtbot.waitUntil(lambda: not self.session.busy, timeout=120_000)

    def read(self, content, name="in.csv"):
        (self.folder / name).write_text(content, encoding="utf-8")
        return self.add("read", after=None, path=name)

    def add(self, step_type, after="", **settings):
        """After the selected step, unless told otherwise."""
        after = self.document.current if after == "" else after
        name = self.document.add_step(step_type, settings, Wire(after) if after else None)
        self.settle()
        return name

    @property
    def settings(self):
        return self.document.plan.nodes[self.document.current].settings

    @property
    def state(self):
        return self.session.state(self.document.current)

    def editor(self, setting, within=None):
        return next(each for each in (within or self.form).findChildren(Editor, setting) if each.isVisible())

    def buttons(self, text, within=None):
        QApplication.processEvents()
        shown = [each for each in (within or self).findChildren(QAbstractButton) if each.isVisible()]
        found = [each for each in shown if text in each.text() or text in each.accessibleName()]
        return sorted(found, key=lambda each: each.mapToGlobal(each.rect().topLeft()).y())

    def click(self, text, within=None, place=0):
        self.qtbot.mouseClick(self.buttons(text, within)[place], Qt.MouseButton.LeftButton)
        self.settle()

    def pick(self, box, text):
        """An entry of a combo box."""
        place = box.findText(text)
        assert place >= 0, [box.itemText(each) for each in range(box.count())]
        box.setCurrentIndex(place)
        box.activated.emit(place)
        self.settle()

    def menu(self):
        return [menu for menu in self.findChildren(QMenu) if menu.isVisible()][-1]

    def choose(self, *path):
        """From the menu that is open, by the start of each entry's text."""
        menu = top = self.menu()
        for text in path:
            action = next((each for each in menu.actions() if each.text().startswith(text)), None)
            assert action, [each.text() for each in menu.actions()]
            menu = action.menu()
        top.close()
        action.trigger()
        self.settle()

    def words(self, within=None):
        QApplication.processEvents()
        return "\n".join(each.text() for each in (within or self).findChildren(QLabel) if each.isVisible())

    def cells(self, name):
        """A column as the grid shows it."""
        model = self.grid.table
        place = model.sheet.columns.index(name)
        return [model.index(each, place).data() for each in range(model.rowCount())]
