"""Word lists: the shipped ones, extended by a project's own."""

from collections.abc import Iterator
from pathlib import Path

import polars as pl

from qkb.errors import OnefoldError
from resources import WORDS

PROJECT_FOLDER = "knowledge"


class Words:
    """Reads `<list>.txt` from the shipped lists, then from `knowledge/` beside the plan.

    A line is one entry, or `leading = variant, variant`. A line that starts with `#` is a comment.
    """

    def __init__(self, project: Path | None = None) -> None:
        self.folder = project / PROJECT_FOLDER if project else None

    def entries(self, name: str) -> Iterator[tuple[str, list[str]]]:
        """Each line's leading entry and its variants, as typed."""
        for folder in filter(None, (WORDS, self.folder)):
            for line in _lines(folder / f"{name}.txt"):
                leading, _, variants = line.partition("=")
                yield leading.strip(), [variant.strip() for variant in variants.split(",") if variant.strip()]

    def mapping(self, name: str) -> dict[str, str]:
        """From every spelling, in upper case, to its leading entry. The project's lines win."""
        return {word.upper(): leading for leading, variants in self.entries(name) for word in (leading, *variants)}

    def table(self, name: str) -> pl.DataFrame:
        """Every `word`, as typed, and its line's `lead`, in the order of the lines: the quick way with a long list."""
        lines = [line for folder in filter(None, (WORDS, self.folder)) for line in _lines(folder / f"{name}.txt")]
        lead, variants = pl.Series(lines, dtype=pl.String).str.splitn("=", 2).struct.unnest()
        words = pl.concat_list(lead, variants.fill_null("").str.split(","))
        table = pl.select(word=words, lead=lead).explode("word").with_columns(pl.all().str.strip_chars())
        return table.filter(pl.col("word") != "")

    def project_files(self) -> list[Path]:
        return sorted(self.folder.glob("*.txt")) if self.folder else []


def _lines(path: Path) -> list[str]:
    if not path.exists():
        return []
    try:
        lines = path.read_text(encoding="utf-8-sig").splitlines()
    except UnicodeDecodeError as error:
        raise OnefoldError(f"The word list {path} is not UTF-8 text. Save it as UTF-8.") from error
    return [line for line in lines if line.strip() and not line.lstrip().startswith("#")]
