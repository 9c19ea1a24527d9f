"""Word lists: the shipped ones, extended by a project's own."""

from __future__ import annotations

import codecs
import re
from collections.abc import Mapping
from functools import cache, cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from qkb.errors import OnefoldError, did_you_mean
from qkb.lists import LISTS
from resources import WORDS

if TYPE_CHECKING:
    import polars as pl

PROJECT_FOLDER = "knowledge"
REMOVE = "remove:"
Entry = tuple[str, list[str]]


class Words:
    """Reads `<list>.txt` from the shipped lists, then from `knowledge/` beside the plan, once.

    A line is one entry, or `leading = variant, variant`. A line that starts with `#` is a comment.
    Two are equal when the project's words are, and a pickled one carries them.
    """

    def __init__(self, project: Path | None = None, own: Mapping[str, str] | None = None) -> None:
        """`own` is the text of the project's lists, in place of its files."""
        self.folder = project / PROJECT_FOLDER if project else None
        self._entries: dict[str, list[Entry]] = {}
        if own is not None:
            self.own = dict(own)

    @cached_property
    def own(self) -> dict[str, str]:
        return {name: read_text(path) for path in self.project_files() if (name := list_name(path))}

    def __reduce__(self) -> tuple[Any, ...]:
        return Words, (None, self.own)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Words) and self.own == other.own

    def __hash__(self) -> int:
        return hash(frozenset(self.own.items()))

    def entries(self, name: str) -> list[Entry]:
        """Each line's leading entry and its variants, as typed."""
        if name not in self._entries:
            added, removed = own_entries(name, self.own.get(name, ""))
            shipped = [_entry(line) for line in shipped_lines(name)]
            if removed:
                kept = ([word for word in (lead, *more) if word.upper() not in removed] for lead, more in shipped)
                shipped = [(words[0], words[1:]) for words in kept if words]
            self._entries[name] = shipped + added
        return self._entries[name]

    def mapping(self, name: str) -> dict[str, str]:
        """From every spelling, in upper case, to its leading entry. The project's lines win."""
        return {word.upper(): leading for leading, variants in self.entries(name) for word in (leading, *variants)}

    def table(self, name: str) -> pl.DataFrame:
        """Every `word`, as typed, and its line's `lead`, in the order of the lines: the quick way with a long list."""
        import polars as pl

        added, removed = own_entries(name, self.own.get(name, ""))
        own = (f"{lead}={','.join(more)}" for lead, more in added)
        lines = pl.Series([*shipped_lines(name), *own], dtype=pl.String)
        lead, variants = lines.str.splitn("=", 2).struct.unnest()
        table = pl.DataFrame({"word": lead, "lead": lead})
        if variants.count():
            table = table.with_columns(word=(lead + "," + variants.fill_null("")).str.split(",")).explode("word")
        table = table.with_columns(pl.all().str.strip_chars()).filter(pl.col("word") != "")
        gone = pl.col("word").str.to_uppercase().is_in(removed) & ~pl.col("lead").is_in([lead for lead, _ in added])
        return table.filter(~gone) if removed else table

    def removed(self, name: str) -> list[str]:
        """What the project takes off a list, in upper case."""
        return own_entries(name, self.own.get(name, ""))[1]

    def project_files(self) -> list[Path]:
        if not (self.folder and self.folder.is_dir()):
            return []
        return sorted(path for path in self.folder.iterdir() if path.is_file() and path.name[0] not in ".~")

    def strays(self) -> list[str]:
        """A warning for each file in the project's folder that is not used."""
        unused = [path for path in self.project_files() if not list_name(path) and path.stem.upper() != "README"]
        offered = [f"{name}.txt" for name in LISTS]
        return [
            f"{PROJECT_FOLDER}/{path.name} is no word list, and is not used. {did_you_mean(path.name, offered, 4)}"
            for path in unused[:3]
        ]


def list_name(path: Path) -> str | None:
    """Windows hides a file's ending, so that people type it a second time."""
    name = path.name.lower().removesuffix(".txt").removesuffix(".txt").replace(" ", "_").replace("-", "_")
    return name if name in LISTS and path.suffix.lower() == ".txt" else None


def own_entries(name: str, text: str) -> tuple[list[Entry], list[str]]:
    """What a project's list adds, and in upper case what it removes."""
    added: list[Entry] = []
    removed: list[str] = []
    for number, typed in enumerate(text.splitlines(), 1):
        line, layout = re.sub(r"[^\S\t]+", " ", typed).strip(), LISTS[name].layout
        if not line or line.startswith("#"):
            continue
        if line.lower().startswith(REMOVE):
            removed += _words(line[len(REMOVE) :].upper())
        elif layout == "values" and "=" not in line:
            added.append((line, []))
        elif layout == "words":
            added += [(word, []) for word in _words(line.replace("=", ","))]
        else:
            leading, _, variants = line.partition("=")
            if len(_words(leading)) != 1 or re.search("=|^>", variants) or re.search(r":|->", leading):
                raise OnefoldError(
                    f'Line {number} of {PROJECT_FOLDER}/{name}.txt cannot be read: "{line[:60]}". '
                    f'Write it like "{LISTS[name].example}".'
                )
            added.append((_words(leading)[0], _words(variants)))
    return added, removed


def read_text(path: Path) -> str:
    """UTF-8, or what Windows saves as Unicode or as ANSI."""
    try:
        content = path.read_bytes()
    except OSError as error:
        raise OnefoldError(f"Cannot open the word list {path}: {error.strerror}.") from error
    wide = content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    try:
        return content.decode("utf-16" if wide else "utf-8-sig")
    except UnicodeDecodeError as error:
        # Western text has an accent here and there. Read that way, another script would be nothing else.
        if wide or re.search(rb"[\x80-\xff]{3}|[\0\x81\x8d\x8f\x90\x9d]", content):
            raise OnefoldError(f"The word list {path} is not UTF-8 text. Save it as UTF-8.") from error
        return content.decode("cp1252")


@cache
def shipped_lines(name: str) -> list[str]:
    path = WORDS / f"{name}.txt"
    lines = path.read_text(encoding="utf-8").splitlines() if path.exists() else []
    return [line for line in lines if line and line[0] != "#"]


def _entry(line: str) -> Entry:
    leading, _, variants = line.partition("=")
    return leading.strip(), [variant.strip() for variant in variants.split(",")] if variants.strip() else []


def _words(text: str) -> list[str]:
    return list(filter(None, (word.strip(' "“”') for word in re.split(r"[,;\t]", text))))
