"""The editor of Python and SQL: highlighted, with line numbers and the line of a mistake marked."""

import re
from functools import cache, partial
from typing import Any

from PySide6.QtCore import QEvent, QRect, QSignalBlocker, Qt
from PySide6.QtGui import (
    QKeyEvent,
    QPainter,
    QPaintEvent,
    QResizeEvent,
    QSyntaxHighlighter,
    QTextCursor,
    QTextFormat,
)
from PySide6.QtWidgets import QMenu, QPlainTextEdit, QTextEdit, QWidget

from app.studio import theme
from app.studio.forms.editor import Editor
from app.studio.forms.host import Place
from app.studio.forms.spec import Spec
from app.studio.widgets import button, column, literal, row, styled, tip
from transforms.settings import Source

_INDENT = " " * 4
_MOST_LINES = 22


@cache
def _lexer(language: str) -> Any:
    if language == "python":
        from pygments.lexers.python import PythonLexer

        return PythonLexer()
    from pygments.lexers.sql import SqlLexer

    return SqlLexer()


def load_highlighting() -> None:
    """Compiling the patterns would stall the first code box."""
    _lexer("python"), _lexer("sql")


class _Highlighter(QSyntaxHighlighter):
    def __init__(self, box: QPlainTextEdit, language: str) -> None:
        super().__init__(box.document())
        self._language = language

    def highlightBlock(self, text: str) -> None:
        colors = theme.colors()
        inks = {"Comment": colors.muted, "String": colors.good, "Number": colors.warning, "Keyword": colors.accent}
        inks |= {"Word": colors.accent, "Builtin": colors.accent}
        start = 0
        for _, kind, token in _lexer(self._language).get_tokens_unprocessed(f"{text}\n") if text else ():
            length = len(token.encode("utf-16-le", "replace")) // 2  # as Qt counts
            if ink := next((inks[part] for part in kind if part in inks), None):
                self.setFormat(start, length, ink)
            start += length


class _Gutter(QWidget):
    def __init__(self, box: "CodeBox") -> None:
        super().__init__(box)
        self._box = box

    def paintEvent(self, event: QPaintEvent) -> None:
        box, colors = self._box, theme.colors()
        block = box.firstVisibleBlock()
        with QPainter(self) as painter:
            painter.setFont(box.font())
            while block.isValid():
                top = round(box.blockBoundingGeometry(block).translated(box.contentOffset()).top())
                if top > self.height():
                    break
                number = block.blockNumber() + 1
                painter.setPen(colors.bad if number == box.bad_line else colors.faint)
                painter.drawText(QRect(0, top, self.width() - 5, 40), Qt.AlignmentFlag.AlignRight, str(number))
                block = block.next()


class CodeBox(QPlainTextEdit):
    """Grows with its text. In Python, Tab indents; Escape and then Tab leaves it."""

    def __init__(self, language: str, gutter: bool = True, lines: int = 6) -> None:
        super().__init__(tabChangesFocus=language != "python")
        self.bad_line = 0
        self._language, self._least_lines = language, lines
        self.setFont(theme.code_font())
        self._highlighter = _Highlighter(self, language) if language != "rows" else None
        self._gutter = _Gutter(self)
        self._gutter.setFixedWidth(self.fontMetrics().horizontalAdvance("999") + 2 if gutter else 0)
        self.setViewportMargins(self._gutter.width(), 0, 0, 0)
        if language == "rows":
            self.setLineWrapMode(QPlainTextEdit.LineWrapMode.NoWrap)
        self.updateRequest.connect(lambda: self._gutter.update())
        self.document().documentLayout().documentSizeChanged.connect(self._fit)
        self._fit()

    def mark(self, line: int) -> None:
        """The line of a mistake, from 1; 0 for none."""
        self.bad_line, marked = line, QTextEdit.ExtraSelection()
        block = self.document().findBlockByNumber(line - 1)
        marked.cursor = QTextCursor(block)
        marked.cursor.movePosition(QTextCursor.MoveOperation.EndOfBlock, QTextCursor.MoveMode.KeepAnchor)
        marked.format.setBackground(theme.colors().bad_soft)
        marked.format.setProperty(QTextFormat.Property.FullWidthSelection, True)
        self.setExtraSelections([marked] if block.isValid() else [])
        self._gutter.update()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key, cursor = event.key(), self.textCursor()
        if self._language != "python":
            return super().keyPressEvent(event)
        self.setTabChangesFocus(key == Qt.Key.Key_Escape)
        if key in (Qt.Key.Key_Tab, Qt.Key.Key_Backtab):
            return self._indent(cursor, key == Qt.Key.Key_Tab)
        if key in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            line = cursor.block().text()[: cursor.positionInBlock()]
            margin = line[: len(line) - len(line.lstrip())]
            return self.insertPlainText(f"\n{margin}{_INDENT * line.rstrip().endswith(':')}")
        return super().keyPressEvent(event)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        inside = self.viewport().geometry()
        self._gutter.setGeometry(inside.left() - self._gutter.width(), inside.top(), 0, inside.height())

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.PaletteChange and self._highlighter:
            with QSignalBlocker(self):
                self._highlighter.rehighlight()
            self.mark(self.bad_line)

    def _indent(self, cursor: QTextCursor, deeper: bool) -> None:
        if deeper and not cursor.hasSelection():
            return cursor.insertText(_INDENT)
        block, last = map(self.document().findBlock, (cursor.selectionStart(), cursor.selectionEnd()))
        cursor.beginEditBlock()
        while block.isValid() and block.blockNumber() <= last.blockNumber():
            start = QTextCursor(block)
            spaces = 0 if deeper else min(len(block.text()) - len(block.text().lstrip(" ")), len(_INDENT))
            start.movePosition(QTextCursor.MoveOperation.Right, QTextCursor.MoveMode.KeepAnchor, spaces)
            start.insertText(_INDENT * deeper)
            block = block.next()
        return cursor.endEditBlock()

    def _fit(self) -> None:
        lines = min(max(round(self.document().size().height()), self._least_lines), _MOST_LINES)
        self.setFixedHeight(self.fontMetrics().lineSpacing() * lines + 24)


class CodeEditor(Editor):
    """Code runs when the typing is over: on Ctrl+Enter, or on leaving the box."""

    def __init__(self, spec: Spec, place: Place) -> None:
        super().__init__(spec, place)
        language = (spec.mark(Source) or Source("rows")).language
        short = language == "expression"
        self.box = CodeBox(language, gutter=language == "python", lines=2 if short else 6)
        self.box.setPlaceholderText(spec.extra.get("placeholder", ""))
        self.box.textChanged.connect(self._typed)
        self.control(self.box)
        self.templates = button("Templates", self._offer_templates, "link", "book")
        self.run = button("Preview", lambda: self.host.session.hold(None), "link", "run")
        self.run.setToolTip(tip("Runs it on your rows (Ctrl+Enter)"))
        self.setLayout(column(self.box, row(self.templates, None, self.run), spacing=2))
        self.templates.setVisible(language == "python")
        self.run.setVisible(language in ("python", "sql"))

    def present(self, value: Any) -> None:
        self.box.textChanged.disconnect(self._typed)
        self.box.setPlainText(str(value or ""))
        self.box.textChanged.connect(self._typed)
        self.refresh()

    def refresh(self) -> None:
        line = re.search(r"\bat line (\d+)", self.host.state.problem)
        self.box.mark(int(line[1]) if line else 0)
        self.run.setEnabled(self.host.session.held == self.host.name)
        if bool(line) != (self.box.property("role") == "bad"):
            styled(self.box, "bad" if line else "")

    def eventFilter(self, watched: Any, event: QEvent) -> bool:
        enter = isinstance(event, QKeyEvent) and event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter)
        if enter and isinstance(event, QKeyEvent) and event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            event.accept()  # ahead of the window's shortcuts
            self.host.session.hold(None)
            return True
        return super().eventFilter(watched, event)

    def _typed(self) -> None:
        if (text := self.box.toPlainText()) != (self.value or ""):
            self.host.session.hold(self.host.name)
            self.commit(text or None, gradual=True)

    def _offer_templates(self) -> None:
        from transforms.custom.code import TEMPLATES

        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        for name, source in TEMPLATES.items():
            menu.addAction(literal(name), partial(self._start_from, source))
        menu.popup(self.templates.mapToGlobal(self.templates.rect().bottomLeft()))

    def _start_from(self, source: str) -> None:
        self.commit(source)
        self.present(source)
