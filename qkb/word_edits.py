"""Shows a word list word by word, and changes a project's own file, keeping its comments."""

from collections.abc import Sequence
from pathlib import Path
from typing import Literal, NamedTuple

from qkb.errors import OnefoldError
from qkb.lists import LISTS
from qkb.toml import write_whole
from qkb.words import PROJECT_FOLDER, REMOVE, Entry, Words, list_name, own_entries, read_text

Origin = Literal["project", "removed", "shipped"]


class Listed(NamedTuple):
    word: str
    stands_for: str  # blank in a list of single words
    origin: Origin


def listed_words(project: Path | None, name: str) -> list[Listed]:
    """The project's own words first, then those that it removed, then the shipped ones."""
    added, removed = own_entries(name, _text(project, name))
    gone = set(removed)
    shipped = [
        row._replace(origin="removed") if row.word.upper() in gone else row
        for row in _rows(name, Words().entries(name), "shipped")
    ]
    unshipped = gone.difference(row.word.upper() for row in shipped)
    others = [Listed(word.title(), "", "removed") for word in sorted(unshipped)]
    return _rows(name, added, "project") + others + sorted(shipped, key=lambda row: row.origin)


def add_words(project: Path, name: str, words: str, stands_for: str = "") -> None:
    """`words` may be several, between commas, unless the list holds whole values."""
    is_pairs = LISTS[name].layout == "pairs"
    if not words.strip() or is_pairs != bool(stands_for.strip()):
        raise OnefoldError(f'An entry of this list looks like "{LISTS[name].example}".')
    line = " ".join((f"{stands_for} = {words}" if is_pairs else words).split())
    if line.startswith("#") or line.lower().startswith(REMOVE) or "=" in words + stands_for:
        raise OnefoldError(f'An entry cannot hold "=", nor start with "#" or "{REMOVE}".')
    if is_pairs and set(stands_for) & set(",;:"):
        raise OnefoldError(f'"{stands_for}" must be one word or phrase.')
    lines = _text(project, name).splitlines()
    _save(project, name, lines if line in lines else [*lines, line])


def remove_words(project: Path, name: str, rows: Sequence[Listed]) -> None:
    """Deletes the project's own words, and takes shipped ones out of use."""
    own = {(row.word, row.stands_for) for row in rows if row.origin == "project"}
    lines = []
    for line in _text(project, name).splitlines():
        found = _rows(name, own_entries(name, line)[0], "project")
        kept = [row for row in found if (row.word, row.stands_for) not in own]
        lines += [line] if kept == found else [_line(row) for row in kept]
    shipped = dict.fromkeys(row.word for row in rows if row.origin == "shipped")
    _save(project, name, lines + [f"{REMOVE} {word}" for word in shipped])


def restore_words(project: Path, name: str, rows: Sequence[Listed]) -> None:
    wanted = {row.word.upper() for row in rows}
    lines = []
    for line in _text(project, name).splitlines():
        removed = own_entries(name, line)[1]
        lines += (
            [line] if wanted.isdisjoint(removed) else [f"{REMOVE} {word}" for word in removed if word not in wanted]
        )
    _save(project, name, lines)


def _rows(name: str, entries: list[Entry], origin: Origin) -> list[Listed]:
    if LISTS[name].layout != "pairs":
        return [Listed(word, "", origin) for lead, variants in entries for word in (lead, *variants)]
    return [Listed(word, lead, origin) for lead, variants in entries for word in variants or [lead]]


def _line(row: Listed) -> str:
    return f"{row.stands_for} = {row.word}" if row.stands_for else row.word


def _path(project: Path, name: str) -> Path:
    files = (path for path in Words(project).project_files() if list_name(path) == name)
    return next(files, project / PROJECT_FOLDER / f"{name}.txt")


def _text(project: Path | None, name: str) -> str:
    return read_text(path) if project and (path := _path(project, name)).exists() else ""


def _save(project: Path, name: str, lines: list[str]) -> None:
    text, path = "".join(f"{line}\n" for line in lines), _path(project, name)
    own_entries(name, text)  # never save what cannot be read back
    try:
        path.parent.mkdir(exist_ok=True)
    except OSError as error:
        raise OnefoldError(f"Cannot make the folder {path.parent}: {error.strerror}.") from error
    write_whole(path, text)
