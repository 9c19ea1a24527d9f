"""Recognises a table's columns, and cleans and counts its values."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
import polars as pl

from qkb.base import KnowledgeBase
from qkb.content import CONTENTS, Content, guess_columns
from qkb.names.nicknames import Nicknames
from qkb.text import squeeze
from transforms.formats.values import plain
from transforms.matching.automatic import kinds
from transforms.matching.automatic.cleaning import Cleaner, Slot, codes, slots_of
from transforms.matching.automatic.fields import Field, as_evidence, fields_of, naming_column
from transforms.matching.automatic.frequencies import Census, counted
from transforms.matching.automatic.observing import Codes, Observer
from transforms.matching.automatic.settings import Automatic
from transforms.matching.automatic.texts import Vocabulary
from transforms.matching.links import CONTENT, SOURCE, Task
from transforms.table import ROW, Table

FIRST, COPIES = "first", "copies"
IS_FIRST = pl.col(COPIES).is_not_null()
SAMPLED_ROWS = 8_000
_SAMPLE = 2000
_TEXTS = 30_000  # that a vocabulary is made from


@dataclass(frozen=True)
class Prepared:
    """Rows that are equal once cleaned are matched as one: the first of them stands for the others."""

    contents: Mapping[str, Content]
    cleaner: Cleaner
    fields: Sequence[Field]
    rows: Table  # each row's features. A first row has the number of its `COPIES`, and a copy has null there.
    firsts: int
    copies: Table  # each other `ROW`, with its `FIRST`
    sample: pl.DataFrame  # of the first rows
    censuses: Mapping[str, Census]
    observer: Observer

    def only(self, names: Collection[str]) -> "Prepared":
        fields = [field for field in self.fields if field.name in names]
        return replace(self, fields=fields, observer=replace(self.observer, fields=fields))


def evenly(table: Table, rows: int) -> pl.DataFrame:
    """Different rows from all over the table: the same ones, in the same order, however its rows are ordered."""

    def lowest(batch: pl.DataFrame) -> pl.DataFrame:
        hashes = plain(batch).hash_rows() if batch.width else pl.Series(dtype=pl.UInt64)
        places = hashes.to_frame("hash").with_row_index()
        if batch.height > 50 * rows:  # spares most of the work, unless very few rows differ
            few = places.filter(pl.col("hash") < 2**64 // batch.height * 4 * rows)
            places = few if few["hash"].n_unique() >= rows else places
        return batch[places.unique("hash").sort("hash").head(rows)["index"]]

    return lowest(table.map(lowest).collect())


def prepared(task: Task, settings: Automatic, base: KnowledgeBase) -> Prepared:
    table = task.rows
    columns = [column for column in settings.columns or table.columns if column not in task.ignored]
    sample = plain(evenly(table.select(*columns), _SAMPLE))
    contents = recognised(sample, table, settings, base)
    naming = naming_column(contents, sample, settings.level, base.words)
    cleaner = Cleaner.fitted(as_evidence(contents, naming, settings.level), sample, table, base)
    fields = fields_of(cleaner.parts(sample), naming, settings.level)
    features = table.map(partial(cleaner.only_for(fields).features, fields=fields))
    fields = [field for field in fields if not _numbers_the_rows(features, field)]

    compared = [slot.code for field in fields for slot in slots_of(field)]
    compared += [name for name in features.schema if name == SOURCE or name.startswith("unit ")]
    content = pl.struct(pl.lit(0), *compared).hash().reinterpret(signed=True)
    features = features.with_columns(content.alias(CONTENT)).per_group([CONTENT], _with_copies)
    copies = features.select(ROW, FIRST).filter(pl.col(ROW) != pl.col(FIRST))
    # The copies stay in, since leaving them out would hold this wide table twice.
    rows, censuses = counted(features.drop(FIRST), fields, IS_FIRST)
    firsts = rows.count() - copies.count()
    some = rows.filter(IS_FIRST & (pl.col(CONTENT) % max(1, firsts // SAMPLED_ROWS) == 0)).collect()
    observer = Observer(fields, _vocabularies(rows, fields), *_given_names(fields, base))
    return Prepared(contents, cleaner, fields, rows, firsts, copies, some.sort(CONTENT).rechunk(), censuses, observer)


def recognised(sample: pl.DataFrame, table: Table, settings: Automatic, base: KnowledgeBase) -> dict[str, Content]:
    if settings.columns:
        return {column: settings.columns[column] for column in sample.columns}
    pinned = {column: reading.content for column, reading in table.readings.items() if reading.content in CONTENTS}
    return {column: pinned.get(column, guess) for column, guess in guess_columns(sample, base).items()}


def _numbers_the_rows(features: Table, field: Field) -> bool:
    """A number or code that no two rows share can only make copies look different."""
    if field.kind not in (kinds.IDENTIFIER, kinds.NUMBER, kinds.CATEGORY):
        return False
    values = features.select(code=Slot(field.name).code).filter(pl.col("code") != 0)
    distinct = values.per_group(["code"], pl.DataFrame.unique).count()
    return values.count() - distinct <= distinct**2 // 2**32  # so many codes are equal by chance


def _with_copies(batch: pl.DataFrame) -> pl.DataFrame:
    ranked = np.sort(batch[CONTENT].to_numpy())
    places = batch[CONTENT].is_in(pl.Series(ranked[1:][ranked[1:] == ranked[:-1]]).implode()).arg_true()
    found = batch.select(ROW, CONTENT)[places].select(pl.col(ROW).min().over(CONTENT), pl.len().over(CONTENT) - 1)
    first, copies = batch[ROW].to_numpy().copy(), np.zeros(batch.height, np.uint32)
    first[places], copies[places] = found
    return batch.with_columns(
        pl.Series(FIRST, first), pl.when(batch[ROW] == pl.Series(first)).then(pl.Series(copies)).alias(COPIES)
    )


def _vocabularies(rows: Table, fields: Sequence[Field]) -> dict[str, Vocabulary]:
    worded = [field.name for field in fields if field.kind.worded]
    return {name: Vocabulary.of(evenly(rows.select(Slot(name).text), _TEXTS).to_series()) for name in worded}


def _given_names(fields: Sequence[Field], base: KnowledgeBase) -> tuple[Codes, Codes]:
    """See `Observer`. Bob and Rob are both Robert, and Sara sounds like Sarah."""
    if not any(field.kind == kinds.GIVEN for field in fields):
        return (Codes(pl.Series(dtype=pl.UInt32)),) * 2
    nicknames, known = Nicknames(base.words), squeeze(base.words.table("given_names")["word"]).unique()
    pairs = nicknames.pairs()
    sounds = pl.DataFrame({"name": known, "alternate": "~" + nicknames.sound(known)})
    pairs = pl.concat([pairs, pairs.select(name="alternate", alternate="alternate"), sounds]).unique()
    pairs = pairs.join(pairs, on="alternate")
    return Codes(codes(pairs["name"]) ^ codes(pairs["name_right"])), Codes(codes(known))
