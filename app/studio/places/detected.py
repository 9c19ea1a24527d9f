"""How a file is read: its first rows as they stand, what was detected, and the means to pin or change that."""

from collections.abc import Mapping
from functools import partial
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QAbstractItemView, QGridLayout, QTableWidget, QTableWidgetItem, QWidget

from app.studio import theme
from app.studio.forms.editor import ComboBox
from app.studio.forms.host import Host
from app.studio.session import Request
from app.studio.widgets import column, label, styled, tip, tool_button
from plans.preview.places import Glimpse, glimpse
from transforms.data._place import SEPARATOR_NAMES
from transforms.formats.kinds import Format, format_of

_ENCODINGS = {
    "utf-8": "UTF-8", "utf-8-sig": "UTF-8 with a mark", "utf-16": "UTF-16", "cp1252": "Western, 1252",
    "cp1250": "Central European, 1250", "cp1251": "Cyrillic, 1251", "cp1253": "Greek, 1253",
    "cp1254": "Turkish, 1254", "cp1255": "Hebrew, 1255", "cp1256": "Arabic, 1256", "cp1257": "Baltic, 1257",
    "cp874": "Thai, 874", "cp932": "Japanese, Shift JIS", "gb18030": "Chinese, GB 18030",
    "big5hkscs": "Chinese, Big5", "cp949": "Korean, 949", "mac-roman": "Western, Mac", "cp850": "Western, DOS",
}  # fmt: skip
_SETTINGS: dict[Format, tuple[str, ...]] = {
    "csv": ("encoding", "separator", "header_row"),
    "excel": ("sheet", "header_row"),
    "json": ("sheet", "encoding"),
    "jsonl": ("encoding",),
    "parquet": (),
}
PINNABLE = ("sheet", "encoding", "separator", "header_row")
_ROW_HEIGHT, _ROWS_IN_VIEW = 22, 6


class Detected(QWidget):
    def __init__(self, host: Host) -> None:
        super().__init__()
        self._host, self._glimpse = host, Glimpse([], {}, [])
        self._asked: object = None
        self._shown: object = None
        self._asking: Request | None = None
        grid = QGridLayout()
        grid.setSpacing(4)
        grid.setColumnStretch(1, 1)
        self._lines = {}
        for place, setting in enumerate(PINNABLE):
            title, box = host.spec.fields[setting].title, ComboBox()
            box.setAccessibleName(title)
            box.wheelEvent = lambda event: event.ignore()  # type: ignore[method-assign]
            box.activated.connect(lambda index, box=box, setting=setting: host.change({setting: box.itemData(index)}))
            pin = tool_button("lock", f"Pin the {title.lower()}", partial(self._toggle, setting))
            pin.setCheckable(True)
            self._lines[setting] = label(title, "help"), box, pin
            for number, part in enumerate(self._lines[setting]):
                grid.addWidget(part, place, number)
        self.rows = styled(QTableWidget(), "field")
        self.rows.setAccessibleName("The file's first rows")
        self.rows.setToolTip(tip("Double-click the row that holds the headings"))
        self.rows.setEditTriggers(QAbstractItemView.EditTrigger.NoEditTriggers)
        self.rows.setSelectionMode(QAbstractItemView.SelectionMode.NoSelection)
        self.rows.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.rows.setWordWrap(False)
        self.rows.horizontalHeader().hide()
        self.rows.horizontalHeader().setMaximumSectionSize(120)
        self.rows.verticalHeader().setMinimumSectionSize(_ROW_HEIGHT)
        self.rows.verticalHeader().setDefaultSectionSize(_ROW_HEIGHT)
        self.rows.setFixedHeight(_ROW_HEIGHT * _ROWS_IN_VIEW + 16)
        self.rows.cellDoubleClicked.connect(lambda place: host.change({"header_row": self._glimpse.rows[place][0]}))
        about = label("What is not pinned is detected anew on every run.", "help", wrap=True)
        self.setLayout(column(label("How it is read", "heading"), about, grid, self.rows, spacing=4))

    @property
    def detected(self) -> Mapping[str, Any]:
        """The step has seen the whole file, and a glimpse only its head."""
        report = self._host.state.report
        return self._glimpse.detected | (report.found.get("settings", {}) if report else {})

    def refresh(self) -> None:
        host = self._host
        path = host.filled_in(str(host.settings.get("path", "")))
        pinned = {setting: host.settings[setting] for setting in PINNABLE if setting in host.settings}
        applying = _SETTINGS[format_of(path)] if path else ()
        if (path, pinned) != self._asked:
            self._asked = path, pinned
            if self._asking:
                self._asking.cancel()
            if applying:
                self._asking = host.ask(glimpse, path, pinned, done=self._glimpsed, owner=self)
        shown = repr((applying, pinned, self.detected, self._glimpse))
        if shown != self._shown:
            self._shown = shown
            self.setVisible(bool(applying or pinned))
            for setting in PINNABLE:
                needless = setting == "sheet" and not self._glimpse.sheets
                self._show_line(setting, setting in pinned or (setting in applying and not needless))
            self._show_rows()

    def _glimpsed(self, seen: Glimpse) -> None:
        self._glimpse = seen
        self.refresh()

    def _choices(self, setting: str) -> Mapping[Any, str]:
        rows = {0: "None", **{number: f"Row {number}" for number, cells in self._glimpse.rows if any(cells)}}
        sheets = {name: name for name in self._glimpse.sheets}
        return {"sheet": sheets, "encoding": _ENCODINGS, "separator": SEPARATOR_NAMES, "header_row": rows}[setting]  # type: ignore[return-value]

    def _show_line(self, setting: str, visible: bool) -> None:
        title, box, pin = self._lines[setting]
        choices, pinned, found = self._choices(setting), self._host.settings.get(setting), self.detected.get(setting)
        box.clear()
        box.addItem("Detect" if pinned is not None or found is None else f"{choices.get(found, found)} (detected)")
        for value, words in {**({} if pinned is None else {pinned: str(pinned)}), **choices}.items():
            box.addItem(words, value)
        box.setCurrentIndex(0 if pinned is None else box.findData(pinned))
        pin.setChecked(pinned is not None)
        pin.setEnabled(pinned is not None or found is not None)
        for part in (title, box, pin):
            part.setVisible(visible)

    def _show_rows(self) -> None:
        rows, header = self._glimpse.rows, self.detected.get("header_row", 0)
        self.rows.setVisible(bool(rows))
        self.rows.clear()
        self.rows.setRowCount(len(rows))
        self.rows.setColumnCount(max((len(cells) for _, cells in rows), default=0))
        self.rows.setVerticalHeaderLabels([str(number) for number, _ in rows])
        bold = self.font()
        bold.setBold(True)
        for place, (number, cells) in enumerate(rows):
            for column_place, text in enumerate(cells):
                self.rows.setItem(place, column_place, cell := QTableWidgetItem(text))
                if number == header:
                    cell.setFont(bold)
                    cell.setBackground(theme.colors().accent_soft)
                elif number < header:
                    cell.setForeground(theme.colors().faint)
        self.rows.resizeColumnsToContents()

    def _toggle(self, setting: str) -> None:
        self._host.change({setting: None if setting in self._host.settings else self.detected.get(setting)})
