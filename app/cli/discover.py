"""`onefold discover` and `onefold import-values`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from app.cli.sources import Source, TableName, read
from app.cli.terminal import print_table, progress_shown

ColumnName = Annotated[str, typer.Option("--column", metavar="COL", help="The column that holds the values.")]
DomainPath = Annotated[Path, typer.Option("--domain", metavar="DOMAIN", help="The domain file to create or extend.")]

_LISTED = 200


def discover(
    source: Source,
    column: ColumnName,
    domain: DomainPath,
    table: TableName = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Only prints what it would add.")] = False,
) -> None:
    """Create or extend a domain from a column, grouping the spellings of each value."""
    from qkb.domains.file import DomainFile
    from qkb.words import Words
    from transforms.correction import discovery, proposals
    from transforms.headings import find_column
    from transforms.profiling.wording import shown

    words = Words(Path.cwd())
    file = DomainFile.open_or_new(domain, words)
    with progress_shown() as progress:
        name, rows = read(source, table, progress)
        progress(name, "discovering", None)
        found = discovery.discover(rows, find_column(column, rows.columns), file.whole, words)
    if found.height:
        lines = found.head(found.height if dry_run else _LISTED).select("value", "rows", proposals.IN_WORDS).rows()
        print_table(["Value", "Rows", "Proposal"], ([shown(value), count, shown(to)] for value, count, to in lines))
    if not dry_run:
        file.edited(proposals.accepted(file.own, found)).save()
    print(f"{domain}: {'would add' if dry_run else 'added'} {proposals.summary(found)}.", file=sys.stderr)


def import_values(
    source: Source,
    column: ColumnName,
    domain: DomainPath,
    synonyms: Annotated[
        list[str] | None, typer.Option("--synonyms", metavar="COL", help="A column of synonyms. May be repeated.")
    ] = None,
    table: TableName = None,
) -> None:
    """Create or extend a domain from a trusted list, taking each value as it is."""
    from qkb.domains.file import DomainFile
    from qkb.words import Words
    from transforms.correction.discovery import distinct_rows, imported
    from transforms.headings import find_column
    from transforms.profiling.wording import several

    file = DomainFile.open_or_new(domain, Words(Path.cwd()))
    with progress_shown() as progress:
        _, rows = read(source, table, progress)
        listed = distinct_rows(rows, [find_column(name, rows.columns) for name in (column, *(synonyms or ()))])
        grown = file.edited(imported(file.own, listed, file.whole))
        grown.save()
    added = len(list(grown.whole.spellings())) - len(list(file.whole.spellings()))
    print(f"{domain}: added {several(added, 'value')}.", file=sys.stderr)
