"""What the domain windows ask of a worker. `folder` is the plan's, which may hold word lists."""

from collections.abc import Callable, Mapping, Sequence
from itertools import count
from pathlib import Path
from typing import Any, NamedTuple

import polars as pl
from pydantic import ValidationError

from plans.preview.cache import Stored
from qkb import stored
from qkb.domains.built_in import BUILT_IN
from qkb.domains.file import DomainFile
from qkb.domains.model import Domain
from qkb.errors import OnefoldError
from qkb.words import Words
from transforms.correction import teaching
from transforms.correction.domains import assigned
from transforms.headings import find_column
from transforms.table import Table

Source = Stored | Path  # a step's output, or a file
SETTINGS = ("extends", "terms", "rules", "parts", "implies")


class Change(NamedTuple):
    path: Path
    before: str
    after: str


class Listing(NamedTuple):
    values: pl.DataFrame  # each `value`, its `standing`, its `leading` value, and whether it is `inherited`
    settings: dict[str, Any]


def listing(path: Path, folder: Path) -> Listing:
    return _listing(DomainFile.open(str(path), folder, Words(folder)))


def edit(path: Path, folder: Path, change: Callable[..., Domain], *args: Any) -> tuple[list[Change], Listing]:
    """`change` is given the file's own domain."""
    words = Words(folder)
    file = DomainFile.open(str(path), folder, words)
    edited = file.edited(change(file.own, *args)).with_bases(words)
    return _saved(edited), _listing(edited)


def with_settings(domain: Domain, settings: Mapping[str, Any]) -> Domain:
    try:
        given = Domain.model_validate({key: value for key, value in settings.items() if value is not None})
    except ValidationError as error:
        raise OnefoldError(f"Not saved yet. {stored.first_mistake(error)}") from None
    return domain.model_copy(update={key: getattr(given, key) for key in settings})


def import_values(path: Path, folder: Path, source: Source, columns: Sequence[str]) -> tuple[list[Change], Listing]:
    from transforms.correction.discovery import distinct_rows, imported

    file = DomainFile.open(str(path), folder, Words(folder))
    grown = file.edited(imported(file.own, distinct_rows(_table(source), columns), file.whole))
    return _saved(grown), _listing(grown)


def discover(path: Path, folder: Path, source: Source, column: str) -> pl.DataFrame:
    from transforms.correction import discovery

    words = Words(folder)
    return discovery.discover(_table(source), column, DomainFile.open(str(path), folder, words).whole, words)


def columns(file: Path) -> list[str]:
    return _table(file, 100).columns


def teach(
    folder: Path, domains: dict[str, str], parts: dict[str, str], column: str, rows: pl.DataFrame, approve: bool
) -> tuple[list[Change], dict[str, str]]:
    """From `rows` of a Correct step's values. Also gives each column whose built-in domain had to get a file."""
    words, renamed = Words(folder), {}
    column = find_column(column, list(domains))
    file, composite, part = assigned(domains, parts, folder, words)[column]
    verdicts = [teaching.Verdict(*row) for row in rows.select(teaching.Verdict._fields).rows()]
    own, implied = [each for each in verdicts if not each.condition], [each for each in verdicts if each.condition]
    changes: list[Change] = []
    if composite and implied:
        composite = composite.edited(teaching.implications_taught(composite, part, implied, approve))
    if file and own:
        if not file.path:
            base = composite.whole.parts[part] if composite else domains[column]
            file = _extension(base, composite.path.parent if composite and composite.path else folder, words)
            assert file.path
            if composite:
                composite = composite.edited(
                    with_settings(composite.own, {"parts": composite.own.parts | {part: file.path.name}})
                )
            else:
                renamed[column] = file.path.name
        taught = teaching.approved(file.own, own, file.whole) if approve else teaching.rejected(file.own, own)
        changes += _saved(file.edited(taught))
    return changes + (_saved(composite) if composite else []), renamed


def undo(changes: Sequence[Change]) -> tuple[list[Change], None]:
    from qkb.toml import write_whole

    for change in changes:
        if not change.path.exists() or stored.text_of(change.path) != change.after:
            raise OnefoldError(f"{change.path.name} has been changed elsewhere since, so this cannot be undone.")
    for change in changes:
        write_whole(change.path, change.before)
    return [], None


def _extension(built_in: str, folder: Path, words: Words) -> DomainFile:
    assert built_in in BUILT_IN
    names = (f"our_{built_in}{f'_{number}' if number > 1 else ''}.toml" for number in count(1))
    path = next(folder / name for name in names if not (folder / name).exists())
    file = DomainFile(path, Domain(extends=[built_in])).with_bases(words)
    file.save()
    return file


def _saved(file: DomainFile) -> list[Change]:
    assert file.path
    before = stored.text_of(file.path)
    file.save()
    after = stored.text_of(file.path)
    return [Change(file.path, before, after)] if after != before else []


def _listing(file: DomainFile) -> Listing:
    schema = dict.fromkeys(("value", "standing", "leading"), pl.String)
    values = pl.DataFrame(list(file.whole.spellings()), schema, orient="row")
    own = pl.Series([value for value, _, _ in file.own.spellings()], dtype=pl.String)
    order = pl.col("leading").str.to_lowercase(), "leading", pl.col("standing") != "leading"
    values = values.with_columns(inherited=~pl.col("value").is_in(own.implode()))
    settings = file.own.model_dump(include=set(SETTINGS), exclude_defaults=True)
    return Listing(values.sort(order, nulls_last=True, maintain_order=True), settings)


def _table(source: Source, most_rows: int | None = None) -> Table:
    from plans.sources import read_source

    return source.table() if isinstance(source, Stored) else read_source(source, most_rows=most_rows).table
