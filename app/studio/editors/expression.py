"""The editor of a SQL expression: it completes names, explains functions and shows results while one types."""

import re
from collections.abc import Callable
from functools import partial
from typing import Any

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtGui import QKeyEvent, QStandardItem, QStandardItemModel, QTextCursor
from PySide6.QtWidgets import QCompleter, QGridLayout, QLabel, QMenu, QSizePolicy

from app.studio.forms.code import CodeBox
from app.studio.forms.editor import Editor
from app.studio.forms.host import Place
from app.studio.forms.spec import Spec
from app.studio.icons import icon
from app.studio.question import Question
from app.studio.widgets import button, clear, column, label, literal, row, styled, tip
from plans.preview.places import Trial, trial
from transforms.expressions import quoted
from transforms.expressions.functions import FUNCTIONS, GROUPS, OTHER_NAMES
from transforms.expressions.syntax import KEYWORDS, TOKEN

_INSERTED = Qt.ItemDataRole.UserRole
_TEMPLATES = {"If… then… else": "CASE WHEN  THEN  ELSE  END", "Convert to a number": "TRY_CAST( AS NUMBER)"}


class ExpressionBox(CodeBox):
    def __init__(self, columns: Callable[[], list[str]], parameters: Callable[[], list[str]]) -> None:
        super().__init__("expression", gutter=False, lines=2)
        self._columns, self._parameters = columns, parameters
        self._offers = QStandardItemModel(self)
        self.completer = QCompleter(self._offers, self)
        self.completer.setWidget(self)
        self.completer.setCompletionMode(QCompleter.CompletionMode.UnfilteredPopupCompletion)
        self.completer.activated["QModelIndex"].connect(lambda index: self._complete(index.data(_INSERTED)))  # type: ignore[index]

    def before_cursor(self) -> str:
        cursor = self.textCursor()
        cursor.clearSelection()
        cursor.movePosition(QTextCursor.MoveOperation.Start, QTextCursor.MoveMode.KeepAnchor)
        return cursor.selection().toPlainText()

    def put(self, text: str) -> None:
        """Leaves the cursor at the first gap."""
        self.insertPlainText(text)
        gap = re.search(r"(?<=\()(?=[ )])|(?<= )(?= )", text) if text[0] != '"' else None
        for _ in range(len(text) - gap.start() if gap else 0):
            self.moveCursor(QTextCursor.MoveOperation.Left)
        self.setFocus()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        popup = self.completer.popup()
        assert popup
        if popup.isVisible() and event.key() in (
            Qt.Key.Key_Return,
            Qt.Key.Key_Enter,
            Qt.Key.Key_Tab,
            Qt.Key.Key_Escape,
        ):
            return event.ignore()  # the completer acts on these
        asked = event.key() == Qt.Key.Key_Space and bool(event.modifiers() & Qt.KeyboardModifier.ControlModifier)
        if not asked:
            super().keyPressEvent(event)
        begun = self._begun()
        wanted = begun is not None and (asked or bool(begun and event.text()))
        self._offer(begun if wanted else None)
        if not self._offers.rowCount():
            return popup.hide()
        place = self.cursorRect()
        place.setWidth(min(popup.sizeHintForColumn(0) + 40, 420))
        self.completer.complete(place)
        return popup.setCurrentIndex(self.completer.completionModel().index(0, 0))

    def focusNextPrevChild(self, forward: bool) -> bool:
        popup = self.completer.popup()
        return not (popup and popup.isVisible()) and super().focusNextPrevChild(forward)

    def _begun(self) -> str | None:
        """The name that is being typed. None inside text."""
        before = self.before_cursor()
        for token in TOKEN.finditer(before):
            if token[0] in ("'", '"', "[", "$"):  # not closed yet
                return None if token[0] == "'" else before[token.start() :]
        return next(iter(re.findall(r"(?<!\w)[^\W\d]\w*\Z", before)), "")

    def _offer(self, begun: str | None) -> None:
        self._offers.clear()
        if begun is None:
            return
        wanted = begun.lstrip('"[${').casefold()
        offers = [(name, f"${{{name}}}", "parameters") for name in self._parameters()] if begun[:1] in "$" else []
        if begun[:1] != "$":
            offers = [(name, quoted(name), "table") for name in self._columns()] + offers
        if begun[:1] not in ('"', "[", "$"):
            offers += [(word, f"{word} ", "") for word in sorted(KEYWORDS)]
            offers += [(f"{name}({each.arguments})", f"{name}()", "sparkle") for name, each in FUNCTIONS.items()]
        if any(inserted.strip().casefold() == begun.casefold() for _, inserted, _ in offers):
            return  # it is whole already, and Enter must not change it
        fitting = [offer for offer in offers if offer[0].casefold().startswith(wanted)]
        fitting += [offer for offer in offers if offer[2] == "table" and offer[0].casefold().find(wanted) > 0]
        for shown, inserted, picture in fitting[:200]:
            item = QStandardItem(icon(picture), shown) if picture else QStandardItem(shown)
            item.setData(inserted, _INSERTED)
            self._offers.appendRow(item)

    def _complete(self, text: str) -> None:
        cursor = self.textCursor()
        cursor.movePosition(QTextCursor.MoveOperation.Left, QTextCursor.MoveMode.KeepAnchor, len(self._begun() or ""))
        self.setTextCursor(cursor)
        self.put(text)


class Custom(Editor):
    def __init__(self, spec: Spec, place: Place) -> None:
        super().__init__(spec, place)
        self.box = ExpressionBox(lambda: self.host.columns() or [], lambda: list(self.host.document.plan.params))
        self.box.setPlaceholderText(spec.extra.get("placeholder", ""))
        self.box.textChanged.connect(self._typed)
        self.box.cursorPositionChanged.connect(self._explain)
        self.control(self.box)
        self.help, self.outcome = label(role="help", wrap=True), label(role="help", wrap=True)
        self._examples = QGridLayout()
        self._examples.setVerticalSpacing(2)
        self._examples.setColumnStretch(0, 1)
        self._examples.setColumnStretch(2, 1)
        self._trying = Question(self.host.session, self, self._tried, pause=150)
        self._add_column = button("Column", self._offer_columns, "link", "add")
        self._add_function = button("Function", self._offer_functions, "link", "add")
        links = row(self._add_column, self._add_function, None)
        self.setLayout(column(self.box, links, self.help, self._examples, self.outcome, spacing=4))
        self.help.hide()
        self.outcome.hide()

    def present(self, value: Any) -> None:
        with QSignalBlocker(self.box):
            self.box.setPlainText(str(value or ""))
        self.refresh()

    def refresh(self) -> None:
        wires = self.host.session.inputs(self.host.name)[:1]
        if wires and str(self.value or "").strip():
            self._trying.ask(trial, wires, str(self.value))
        else:
            self._trying.drop()
            self._show(Trial([], ""))

    def _typed(self) -> None:
        if (text := self.box.toPlainText()) != (self.value or ""):
            self.commit(text or None, gradual=True)
            self.refresh()

    def _tried(self, found: Trial | None) -> None:
        # The form shows the step's own problem anyway.
        said = self._trying.problem in self.host.state.problem
        self._show(found or Trial([], "" if said else self._trying.problem), "help" if found else "bad")

    def _show(self, found: Trial, role: str = "help") -> None:
        self.outcome.setText(found.summary)
        styled(self.outcome, role).setVisible(bool(found.summary))
        clear(self._examples)
        if found.examples:
            self._examples.addWidget(_clipped(label(found.columns, "section")), 0, 0)
            self._examples.addWidget(label("Result", "section"), 0, 2)
        for place, (given, result) in enumerate(found.examples, 1):
            self._examples.addWidget(_clipped(label(given, "muted")), place, 0)
            self._examples.addWidget(label("→", "help"), place, 1)
            self._examples.addWidget(_clipped(label(result)), place, 2)

    def _explain(self) -> None:
        """The function whose brackets the cursor is in."""
        calls, previous = [], ""
        for token in TOKEN.finditer(self.box.before_cursor()):
            if token[0] == "(":
                calls.append(OTHER_NAMES.get(previous, previous))
            elif token[0] == ")" and calls:
                calls.pop()
            previous = token[0].upper()
        name = next((name for name in reversed(calls) if name in FUNCTIONS), None)
        self.help.setText(f"{name}({FUNCTIONS[name].arguments}): {FUNCTIONS[name].help}" if name else "")
        self.help.setVisible(bool(name))

    def _offer_columns(self) -> None:
        menu = self._menu()
        for name in (self.host.columns() or [])[:300]:
            menu.addAction(literal(name), partial(self.box.put, quoted(name)))
        menu.popup(self._add_column.mapToGlobal(self._add_column.rect().bottomLeft()))

    def _offer_functions(self) -> None:
        menu = self._menu()
        for words, text in _TEMPLATES.items():
            menu.addAction(words, partial(self.box.put, text))
        for title, functions in GROUPS.items():
            group = menu.addMenu(title)
            group.setToolTipsVisible(True)
            for name, each in functions.items():
                group.addAction(f"{name}({each.arguments})", partial(self.box.put, f"{name}()")).setToolTip(
                    tip(each.help)
                )
        menu.popup(self._add_function.mapToGlobal(self._add_function.rect().bottomLeft()))

    def _menu(self) -> QMenu:
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        return menu


def _clipped(text: QLabel) -> QLabel:
    """So that a long value does not widen the form."""
    text.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
    text.setToolTip(tip(text.text()))
    return text
