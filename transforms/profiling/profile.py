"""Profiles a table."""

from collections.abc import Mapping

import polars as pl

from qkb.base import KnowledgeBase
from qkb.content import guess_columns
from qkb.readings import Reading
from transforms.checking.rows import as_text
from transforms.matching.candidates import in_parallel
from transforms.profiling.columns import profile_column
from transforms.profiling.findings import ColumnProfile, Profile
from transforms.profiling.references import find_references
from transforms.profiling.relations import Relations
from transforms.table import ROW, Table

SAMPLE = 20_000


def profile(name: str, tables: Mapping[str, Table], knowledge: KnowledgeBase) -> Profile:
    """Of the table `name`, with its references to any of `tables`."""
    table = tables[name]
    # The first rows too, because a scattered sample parts neighbours, such as the lines of one order.
    sample = pl.concat([table.head(SAMPLE // 20), table.sample(SAMPLE)]).unique(ROW).sort(ROW)
    some = sample.gather_every(sample.height // 500 + 1).select(as_text(table, column) for column in table.columns)
    guessed = guess_columns(some, knowledge)

    def look_at(column: str) -> ColumnProfile:
        return profile_column(table, column, table.readings.get(column, Reading()).content or guessed[column], sample)

    columns = dict(zip(table.columns, in_parallel(look_at, table.columns), strict=True))
    relations = Relations(table, columns, sample)
    references = find_references(name, columns, sample, tables)
    return Profile(name, table.count(), columns, relations.keys(), relations.dependencies(), references)
