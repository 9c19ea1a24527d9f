from collections.abc import Sequence
from typing import Literal, cast

import polars as pl
from pydantic import Field

from qkb.text import patch
from transforms.columns._text import TextColumns, rewritten
from transforms.context import Context
from transforms.step import Step, listed
from transforms.table import Table

# All that Unicode calls white space, and the marks without width that come along when text is copied.
_SPACES = " \t\r\n\v\f\x85\xa0\u1680\u2028\u2029\u202f\u205f\u3000\u2060\ufeff\u200e\u200f"
_SPACES += "".join(map(chr, range(0x2000, 0x200C)))


class Trim(Step):
    """Takes spaces, line breaks and invisible characters off the ends of text."""

    title = "Trim"
    keywords = "strip whitespace spaces clean collapse leading trailing"

    columns: TextColumns = []  # noqa: RUF012
    sides: Literal["both", "start", "end"] = Field(
        default="both",
        title="From",
        description="Which ends are trimmed.",
        json_schema_extra={"labels": {"both": "Both ends", "start": "The start", "end": "The end"}},
    )
    inner: bool = Field(
        default=False,
        title="Single spaces inside",
        description="Several spaces, tabs or line breaks between words become one space.",
    )
    characters: str = Field(default="", title="Also take off", description='Further characters, such as "*.')

    def caption(self) -> str:
        return f"Trim {listed(self.columns) or 'all columns'}"

    def run(self, context: Context, tables: Sequence[Table]) -> Table:
        return rewritten(tables[0], self.columns, self._trimmed)[0]

    def _trimmed(self, text: pl.Expr) -> pl.Expr:
        text = text.map_batches(self._stripped, return_dtype=pl.String, is_elementwise=True)
        return text.str.replace_all(r"\s\s+|[^\S ]", " ") if self.inner else text

    def _stripped(self, texts: pl.Series) -> pl.Series:
        """Without a set of characters it is three times as fast, and for ASCII the same."""
        method = {"both": "strip_chars", "start": "strip_chars_start", "end": "strip_chars_end"}[self.sides]

        def strip(some: pl.Series, characters: str | None = _SPACES + self.characters) -> pl.Series:
            return cast(pl.Series, getattr(some.str, method)(characters))

        if self.characters:
            return strip(texts)
        bare = strip(texts, None)
        return patch(bare, bare.str.len_chars() != bare.str.len_bytes(), strip)
