"""What happens to rows as they enter a plan, whatever they come from."""

from collections.abc import Iterable, Iterator, Mapping, Sequence

import polars as pl

from qkb.readings import Reading, is_blank
from transforms.context import Context
from transforms.formats.evidence import settled_readings
from transforms.formats.request import Request
from transforms.table import Table


def first_rows(batches: Iterable[pl.DataFrame], most: int | None) -> Iterator[pl.DataFrame]:
    for batch in batches:
        yield batch if most is None else batch.head(most)
        if most is not None and (most := most - batch.height) <= 0:
            return


def without_unused_columns(table: Table, requests: Sequence[Request]) -> Table:
    """Columns with neither a heading nor a value are only the margin of a sheet, or a separator too many."""
    unnamed = [name for name in table.columns if any(name in request.unnamed for request in requests)]
    filled = table.totals({name: ~is_blank(pl.col(name).cast(pl.String)) for name in unnamed})
    unused = [name for name, count in filled.items() if not count]
    return table.drop(*unused) if unused else table


def with_readings_settled(
    table: Table, sample: pl.DataFrame, pinned: Mapping[str, Reading], requests: Sequence[Request], context: Context
) -> Table:
    """Reports what was detected, as the settings that would pin it."""
    headings = {name.casefold(): name for name in table.columns} | {name: name for name in table.columns}
    given = {}
    for name, reading in pinned.items():
        if heading := headings.get(name) or headings.get(name.strip().casefold()):
            given[heading] = reading
        elif context.mode != "check":
            context.warn(f'There is no column "{name}" any more, so its pinned reading is not used.')
    implied = {name: reading for request in requests for name, reading in request.readings.items()}
    for name, reading in given.items():
        if name in implied and not (reading.kind or reading.decimal or reading.date_order):
            given[name] = implied[name].model_copy(update={"content": reading.content})
    table = table.with_readings(implied | given)
    first, *others = (request.detected for request in requests)
    settings = {key: value for key, value in first.items() if all(other.get(key) == value for other in others)}
    if sample.height:
        found, notes, context.report.found["undecided"] = settled_readings(
            table, sample, comma_separated=settings.get("separator") == ","
        )
        table = table.with_readings(found)
        context.report.notes += notes
        if found:
            readings = {name: table.readings[name] for name in (*given, *found)}
            settings["readings"] = {name: reading.model_dump(exclude_none=True) for name, reading in readings.items()}
    context.report.found["settings"] = settings
    return table


def report(request: Request, context: Context, prefix: str = "") -> None:
    if request.empty_rows:
        context.note(f"{prefix}Left out {request.empty_rows:,} empty row{'s' * (request.empty_rows > 1)}.")
    if count := len(request.bad_rows):
        context.warn(
            f"{prefix}{count:,} row{'s' * (count > 1)} could not be read, from line {request.bad_rows[0].line} on. "
            'See the output "rejected".'
        )
    context.report.notes += [prefix + note for note in request.notes]
    context.report.warnings += [prefix + warning for warning in request.warnings]
