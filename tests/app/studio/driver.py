"""Works the studio's window as a user does: every click and key goes through Qt's own delivery."""

import time
from contextlib import contextmanager
from pathlib import Path

from PySide6.QtCore import QEvent, QMimeData, QPoint, QPointF, Qt, QTimer, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent, QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QFileDialog, QLabel, QLineEdit, QMenu, QWidget

from app.studio.window import Window
from plans.model import Wire

LEFT, NO_KEYS = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
PATIENCE = 90  # seconds; only a failure waits this long


def plain(text):
    return text.replace("&&", "\0").replace("&", "").replace("\0", "&").rstrip("…")


class Studio:
    """A target is a widget, a button's text or accessible name, or a (widget, point) pair such as `card` gives."""

    def __init__(self):
        self.window = Window()
        self.document, self.session = self.window.document, self.window.session
        self.canvas = self.window.bench.canvas
        self.window.resize(1366, 768)
        self.window.show()
        self.activate(self.window)

    @property
    def plan(self):
        return self.document.plan

    def close(self):
        """Without asking about unsaved work."""
        self.session.close()
        self.window.files.close()
        self.window.hide()
        self.window.deleteLater()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)

    def until(self, condition, seconds=PATIENCE):
        """Gives the condition's value, once it is true."""
        end = time.monotonic() + seconds
        while not (value := condition()):
            assert time.monotonic() < end, f"it never came true; the window says {self.texts()}"
            self.breathe(0.01)
        return value

    def breathe(self, seconds=0):
        QApplication.processEvents()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        time.sleep(seconds)

    def settle(self):
        """Waits for every preview, question and run."""
        while True:
            self.until(lambda: not self.session.busy)
            self.breathe()
            self.breathe()
            if not self.session.busy:
                return

    def open(self, path, trusted=True):
        self.window.files.open(Path(path))
        if trusted and self.document.untrusted():
            self.document.trust()
        self.settle()

    def rows(self, step, port=""):
        """A step's whole preview."""
        self.settle()
        stored = self.session.stored(Wire(step, port))
        assert stored, self.session.state(step)
        return stored.frame().select(stored.columns).to_dicts()

    def find(self, kind=QWidget, name=None, within=None):
        """The first visible widget of a kind, by its text or accessible name."""
        found = self.find_all(kind, name, within)
        assert found, f"no {kind.__name__} {name!r} among {self.texts(within)}"
        return found[0]

    def find_all(self, kind=QWidget, name=None, within=None):
        def names(widget):
            return widget.accessibleName(), plain(widget.text()) if isinstance(widget, QAbstractButton) else ""

        self.breathe()
        while self.session._postponed:  # a step's form comes a moment after its rows
            self.breathe(0.005)
        widgets = [widget for widget in (within or self.front()).findChildren(kind) if widget.isVisible()]
        return [widget for widget in widgets if name is None or name.rstrip("…") in names(widget)]

    def texts(self, within=None):
        """All that the visible labels and buttons say."""
        said = [widget.text() for kind in (QLabel, QAbstractButton) for widget in self.find_all(kind, within=within)]
        return "\n".join(filter(None, said))

    def front(self):
        return QApplication.activePopupWidget() or QApplication.activeModalWidget() or self.window

    def activate(self, window):
        if not window.isActiveWindow() and not QApplication.activePopupWidget():
            window.activateWindow()
            QTest.qWaitForWindowActive(window, 1000)

    def at(self, point):
        """The target at a point of the canvas's scene."""
        self.canvas.ensureVisible(point.x(), point.y(), 1, 1, 30, 50)
        return self.canvas.viewport(), self.canvas.mapFromScene(point)

    def card(self, step):
        return self.at(self.canvas.mirror.cards[step].box().center())

    def output(self, step, port=""):
        return self.at(self.canvas.mirror.cards[step].output_at(port))

    def input(self, step, place=0):
        return self.at(self.canvas.mirror.cards[step].input_at(place))

    def wire(self, target, place=0):
        return self.at(self.canvas.mirror.wires[target, place].path().pointAtPercent(0.55))

    def empty_space(self, right=0, down=0):
        """The target under the first card's column, below all cards."""
        whole = self.canvas.extent()
        return self.at(QPointF(whole.left() + 100 + right, whole.bottom() + 70 + down))

    def palette(self, title):
        return self.item(self.window.bench.steps.steps, title)

    def wiring(self):
        """What each step reads."""
        return {name: [str(wire) for wire in node.inputs] for name, node in self.plan.nodes.items() if node.inputs}

    def item(self, view, text):
        """The target of a list's or tree's line."""
        model = view.model()
        flags = Qt.MatchFlag.MatchExactly | Qt.MatchFlag.MatchRecursive
        found = model.match(model.index(0, 0), Qt.ItemDataRole.DisplayRole, text, -1, flags)
        index = next(index for index in found if index.flags() & Qt.ItemFlag.ItemIsEnabled)
        view.scrollTo(index)
        return view.viewport(), view.visualRect(index).center()

    def select(self, step):
        self.click(self.card(step))
        self.settle()

    def click(self, target, within=None, keys=NO_KEYS, button=LEFT):
        window, point = self._placed(target, within)
        QTest.mouseClick(window, button, keys, point)
        self.breathe()

    def double_click(self, target, within=None):
        window, point = self._placed(target, within)
        QTest.mouseDClick(window, LEFT, NO_KEYS, point)
        self.breathe()

    def hover(self, target):
        QTest.mouseMove(*self._placed(target))

    @contextmanager
    def dragging(self, start, end):
        """The mouse is held over `end` inside the block."""
        (window, first), (_, last) = self._placed(start), self._placed(end)
        QTest.mousePress(window, LEFT, NO_KEYS, first)
        for share in (0.25, 0.5, 0.75, 1):
            QTest.mouseMove(window, first + (last - first) * share)
        yield
        QTest.mouseRelease(window, LEFT, NO_KEYS, last)
        self.breathe()

    def drag(self, start, end):
        with self.dragging(start, end):
            pass

    def drop(self, *paths, on=None):
        """Files from the file manager."""
        data = QMimeData()
        data.setUrls([QUrl.fromLocalFile(str(path)) for path in paths])
        window, point = self._placed(on or self.window)
        copy = Qt.DropAction.CopyAction
        QApplication.sendEvent(window, QDragEnterEvent(QPointF(point), copy, data, LEFT, NO_KEYS))
        QApplication.sendEvent(window, QDropEvent(QPointF(point), copy, data, LEFT, NO_KEYS))
        self.breathe()

    def key(self, *keys):
        """Such as "Ctrl+Z" or "Return"."""
        for key in keys:
            chord = QKeySequence(key)[0]
            QTest.keyClick(self._keyboard(), chord.key(), chord.keyboardModifiers())
            self.breathe()

    def type(self, text):
        for letter in text:
            if letter == "\n":
                self.key("Return")
            else:
                key = Qt.Key(ord(letter.upper())) if letter.isascii() else Qt.Key.Key_unknown
                QTest.sendKeyEvent(QTest.KeyAction.Click, self._keyboard(), key, letter, NO_KEYS)
        self.breathe()

    def fill(self, field, text):
        """Clicks a text field, and types over what it holds."""
        self.click(field)
        self.key("Ctrl+A")
        self.type(text) if text else self.key("Del")

    def choose(self, box, text):
        """Opens a drop-down list and picks one of its lines."""
        self.click(box)
        self.key("Home", *["Down"] * box.findText(text))
        assert box.view().currentIndex().data() == text
        self.key("Return")

    def menu(self, *path):
        """Picks an entry of the menu bar or, if one is open, of a pop-up menu."""
        holder = QApplication.activePopupWidget() or self.window.menuBar()
        for text in path:
            action = next((action for action in holder.actions() if plain(action.text()) == text.rstrip("…")), None)
            assert action, f"no {text!r} among {[action.text() for action in holder.actions()]}"
            assert action.isEnabled(), f"{text} is disabled"
            self.click((holder, holder.actionGeometry(action).center()))
            if text is not path[-1]:
                holder = self.until(lambda old=holder: (new := QApplication.activePopupWidget()) is not old and new)
                assert isinstance(holder, QMenu)

    def tool(self, title):
        """Opens an entry of the Tools menu, and gives its window."""
        before = set(QApplication.topLevelWidgets())
        self.menu("Tools", title)
        opened = self.until(lambda: [new for new in set(QApplication.topLevelWidgets()) - before if new.isVisible()])
        self.activate(opened[0])
        return opened[0]

    @contextmanager
    def answering(self, *answers):
        """Answers in turn the modal dialogs that the block opens, and lists what each of them said.

        An answer is a button's text, a path for a file dialog, or a function that is given the dialog.
        """
        waiting, said, answered, errors = list(answers), [], [], []

        def answer():
            dialog = QApplication.activeModalWidget() or QApplication.activePopupWidget()
            if self.window.menuBar().isAncestorOf(dialog and dialog.parentWidget()):
                return
            if dialog and dialog not in answered:
                answered.append(dialog)
                try:
                    said.append(self.texts(dialog))
                    assert waiting, f"an unexpected dialog says {said[-1]}"
                    self._answer(dialog, waiting.pop(0))
                except Exception as error:
                    errors.append(error)
                    dialog.close()

        timer = QTimer(interval=10)
        timer.timeout.connect(lambda: QTimer.singleShot(0, answer))  # an answer may open the next dialog
        timer.start()
        try:
            yield said
            self.until(lambda: errors or not waiting, 10)
        finally:
            timer.stop()
        for error in errors:
            raise error

    def picture(self, path, widget=None):
        self.breathe()
        (widget or self.window).grab().save(str(path))

    def _answer(self, dialog, answer):
        if callable(answer):
            self.activate(dialog)
            answer(dialog)
        elif isinstance(answer, Path):
            assert isinstance(dialog, QFileDialog)
            dialog.findChild(QLineEdit, "fileNameEdit").setText(str(answer))
            dialog.accept()
        elif isinstance(dialog, QMenu):
            self.menu(answer)
        else:
            self.click(answer, within=dialog)

    def _placed(self, target, within=None):
        if isinstance(target, str):
            target = self.find(QAbstractButton, target, within)
        widget, point = target if isinstance(target, tuple) else (target, self._middle(target))
        self.activate(widget.window())
        return widget.window().windowHandle(), widget.mapTo(widget.window(), point)

    def _middle(self, widget):
        """Scrolled into view. A tick box reacts only over its box and words."""
        holder = widget
        while holder := holder.parentWidget():
            if holder.inherits("QScrollArea"):
                holder.ensureWidgetVisible(widget)
        self.breathe()
        ticked = widget.inherits("QCheckBox") or widget.inherits("QRadioButton")
        return QPoint(8, widget.height() // 2) if ticked else widget.rect().center()

    def _keyboard(self):
        if not (window := QApplication.activePopupWidget() or QApplication.activeWindow()):
            self.activate(window := self.front())
        self._typed_in = window  # PySide drops the handle along with a widget's last Python name
        return window.windowHandle()
