"""The strip of suggestions under the grid. One click adds the step."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QFrame, QLabel, QMenu, QPushButton, QSizePolicy

from app.studio import theme
from app.studio.icons import icon, step_icon
from app.studio.widgets import button, clear, label, literal, row, styled, tip
from plans.preview.suggestions import Suggestion

_MOST_CHIPS, _SPACING = 5, 6


class Suggested(QFrame):
    def __init__(self, take: Callable[[Suggestion], None]) -> None:
        super().__init__()
        self.setAccessibleName("Suggestions")
        self._take = take
        self.suggestions: Sequence[Suggestion] = ()
        self._chips: list[QPushButton] = []
        self._line = row(spacing=_SPACING)
        self._title = label("Suggested", "section")
        sign = QLabel(pixmap=icon("sparkle", theme.colors().accent).pixmap(16))
        self._more = button("", self._offer_the_rest, "link")
        whole = row(sign, self._title, self._line, self._more, None, spacing=_SPACING)
        whole.setContentsMargins(10, 0, 8, 0)
        self.setLayout(whole)
        self.setFixedHeight(36)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        styled(self, "footer").hide()

    def offer(self, suggestions: Sequence[Suggestion]) -> None:
        if suggestions != self.suggestions:
            self.suggestions = suggestions
            clear(self._line)
            self._chips = [button(each.text, partial(self._take, each), "chip") for each in suggestions[:_MOST_CHIPS]]
            for chip, suggestion in zip(self._chips, suggestions, strict=False):
                chip.setToolTip(tip(suggestion.about))
                chip.setCursor(Qt.CursorShape.PointingHandCursor)
                self._line.addWidget(chip)
            self.setVisible(bool(suggestions))
            self._fit()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit()

    def _fit(self) -> None:
        room, shown = self.width() - self._title.sizeHint().width() - 120, 0
        for chip in self._chips:
            room -= chip.sizeHint().width() + _SPACING
            chip.setVisible(room > 0)
            shown += room > 0
        self._more.setText(f"{len(self.suggestions) - shown} more")
        self._more.setVisible(shown < len(self.suggestions))

    def _offer_the_rest(self) -> None:
        menu = QMenu(self, toolTipsVisible=True)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        for each in self.suggestions[sum(chip.isVisible() for chip in self._chips) :]:
            action = menu.addAction(step_icon(each.step_type), literal(each.text), partial(self._take, each))
            action.setToolTip(tip(each.about))
        menu.popup(self._more.mapToGlobal(self._more.rect().bottomLeft()))
