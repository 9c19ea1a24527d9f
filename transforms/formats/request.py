"""What a reader is asked for, and what it tells besides the rows."""

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from qkb.errors import OnefoldError, did_you_mean
from qkb.readings import Reading


class BadRow(NamedTuple):
    line: int
    text: str
    reason: str


@dataclass
class Request:
    """For one file. What is None is left to detection."""

    scratch: Path
    encoding: str | None = None
    separator: str | None = None
    quotes: bool = True
    header_row: int | None = None
    sheet: str | None = None
    columns_only: bool = False
    first_look: bool = False  # the first batch will do
    keeps_bad_rows: bool = False
    can_reject: bool = True  # whether the step has that setting
    progress: Callable[[float | None], None] = lambda share: None

    detected: dict[str, Any] = field(default_factory=dict)  # as the settings that would pin it
    sheets: list[str] = field(default_factory=list)
    head: list[tuple[int, list[str]]] = field(default_factory=list)  # the first rows, each with its number
    readings: dict[str, Reading] = field(default_factory=dict)  # what the format itself settles
    unnamed: list[str] = field(default_factory=list)  # columns without a heading
    empty_rows: int = 0
    bad_rows: list[BadRow] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)

    def reject(self, row: BadRow) -> None:
        if not self.keeps_bad_rows:
            choice = ', or set "Unreadable rows" (bad_rows) to "reject", which sets such rows aside' * self.can_reject
            quotes = ' If quotes are plain text in this file, turn off "Quotes enclose cells" (quotes).'
            advice = f"Correct the line{choice}.{quotes * (self.can_reject and 'quote is not' in row.reason)}"
            raise OnefoldError(f"Cannot read line {row.line}: {row.reason}. {advice}")
        self.bad_rows.append(row)

    def chosen_sheet(self) -> str | None:
        """Which of `sheets` was asked for, in any letter case."""
        if self.sheet is None or self.sheet in self.sheets:
            return self.sheet
        for name in self.sheets:
            if name.strip().casefold() == self.sheet.strip().casefold():
                return name
        raise OnefoldError(f'It has no sheet "{self.sheet}". {did_you_mean(self.sheet, self.sheets)}')
