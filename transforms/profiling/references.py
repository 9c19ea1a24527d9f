"""Finds the columns whose values come from a key, of another table or of their own."""

import re
from collections.abc import Mapping

import polars as pl

from transforms.checking.rows import as_text, orphans
from transforms.profiling.findings import ColumnProfile, Reference
from transforms.table import Table

_FOUND = 0.7  # the share of a column's rows that the key must hold
_ID_WORDS = {"id", "no", "nr", "num", "number", "key", "code", "ref"}
_SUPERIORS = {"parent", "manager", "supervisor", "boss", "report", "master"}
_SAMPLED = 1000


def find_references(
    name: str, columns: Mapping[str, ColumnProfile], sample: pl.DataFrame, tables: Mapping[str, Table]
) -> list[Reference]:
    """From the table `name` among `tables`. The others need no profile."""
    table = tables[name]
    children = [column for column in columns.values() if column.type in ("text", "integer")]
    some = sample.gather_every(sample.height // _SAMPLED + 1)
    sampled = {child.name: some.select(as_text(table, child.name)).to_series().drop_nulls() for child in children}
    wanted = pl.concat([pl.Series(dtype=pl.String), *sampled.values()]).unique().implode()
    found = []
    for parent_name, parent in tables.items():
        for key in _likely_keys(parent):
            text = as_text(parent, key)
            held = parent.select(text).filter(pl.col(key).is_in(wanted)).collect()[key]
            if held.n_unique() < 0.9 * len(held):
                continue
            for child in children:
                within = sampled[child.name].is_in(held.implode())
                if within.sum() < 0.9 * _FOUND * len(within) or not _plausible(child, name, key, parent_name):
                    continue
                missing = orphans(table.select(child.name), parent, child.name, key).count()
                if missing <= (1 - _FOUND) * child.filled:
                    found.append(Reference(child.name, parent_name, key, missing, 1 - missing / child.rows))
    return found


def _likely_keys(table: Table) -> list[str]:
    sample = table.sample(5 * _SAMPLED)
    distinct = sample.select(as_text(table, column).drop_nulls().n_unique() for column in table.columns)
    return [column.name for column in distinct if column.item() >= max(2, 0.9 * sample.height)]


def _plausible(child: ColumnProfile, table: str, key: str, parent: str) -> bool:
    """Any small number is among the ids 1, 2, 3..., so for numbers the headings must speak too."""
    if (table, child.name) == (parent, key):
        return False
    if child.type != "integer":
        return True
    words, key_words = _words(child.name), _words(key)
    subjects = key_words | _words(parent)
    if any(subject[:4] == word[:4] for word in words - _ID_WORDS for subject in subjects):  # cust and customers
        return table != parent or child.distinct < child.filled
    if table == parent:  # a manager's id among the staff's
        return bool(key_words & _ID_WORDS and words & _SUPERIORS)
    return words == key_words and child.distinct < child.filled


def _words(heading: str) -> set[str]:
    words = (word.lower() for word in re.findall(r"[A-Z]+(?![a-z])|[^\W\d_][^\W\d_A-Z]*", heading))
    return {word.removesuffix("s") for word in words}
