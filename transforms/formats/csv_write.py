"""Writes separated text."""

import codecs
import io
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

import polars as pl

from qkb.errors import OnefoldError
from transforms.formats.text import created
from transforms.headings import unguarded

# What a spreadsheet would execute: a formula, or a call or a DDE link after a sign.
_LIVE = r"(?s)^\s*(?:=|[-+@].*?(?:[A-Za-z_][A-Za-z0-9_.]*\(|\|.*!))"
_CALL = re.compile(rb"\((?<=[\w.]\()")


@dataclass(frozen=True)
class Style:
    separator: str = ","
    line_end: str = "\n"
    encoding: str = "utf-8"
    guards_formulas: bool = True

    def rows(self, frame: pl.DataFrame) -> tuple[bytes, int]:
        """The rows' bytes, and how many cells got an apostrophe so that a spreadsheet shows them as text."""
        # polars tells empty text from null; Onefold does not.
        emptied = [column for column in frame if column.dtype == pl.String and (column == "").any()]
        frame = frame.with_columns(column.replace("", None) for column in emptied)
        data, count, text = self._written(frame), 0, pl.col(pl.String)
        if self.guards_formulas and (b"=" in data or b"|" in data or _CALL.search(data)):
            live = text.str.contains(_LIVE)
            if count := sum(chain.from_iterable(frame.select(live.sum()).rows())):
                data = self._written(frame.with_columns(pl.when(live).then("'" + text).otherwise(text).name.keep()))
        return self._encoded(data), count

    def _written(self, frame: pl.DataFrame) -> bytes:
        buffer = io.BytesIO()
        zoned = any(isinstance(dtype, pl.Datetime) and dtype.time_zone for dtype in frame.dtypes)
        frame.write_csv(
            buffer,
            include_header=False,
            separator=self.separator,
            line_terminator=self.line_end,
            datetime_format=None if zoned else "%Y-%m-%d %H:%M:%S%.f",
            time_format="%H:%M:%S%.f",
            float_scientific=False,
            null_value='""' if frame.width == 1 else "",  # else the row would be an empty line, which readers skip
        )
        return buffer.getvalue()

    def _encoded(self, data: bytes) -> bytes:
        if self.encoding == "utf-8":
            return data
        encoder = codecs.getincrementalencoder(self.encoding)()
        encoder.encode("")  # a byte-order mark belongs at the file's start alone
        try:
            return encoder.encode(data.decode(), final=True)
        except UnicodeEncodeError as error:
            lost = error.object[error.start : error.end]
            raise OnefoldError(f'{self.encoding} has no "{lost}". Set "Encoding" to utf-8.') from error


def write(path: Path, names: Sequence[str], chunks: Iterable[tuple[bytes, int]], style: Style) -> int:
    """From what `style.rows` made. Gives the number of cells that were kept from acting as formulas."""
    guarded = 0
    with created(path) as file:
        file.write("".encode(style.encoding))
        for data, count in chain([style.rows(pl.DataFrame([list(map(unguarded, names))], orient="row"))], chunks):
            file.write(data)
            guarded += count
    return guarded
