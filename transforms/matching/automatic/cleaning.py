"""Turns rows into what is compared: each field's clean value, with numbers that stand for it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
import polars as pl

from qkb.base import KnowledgeBase
from qkb.content import Content, definition_of
from qkb.definition import Definition, Hints, per_distinct
from qkb.numbers import plain_digits
from qkb.text import blank_to_null, joined, key, squeeze
from transforms.formats.values import as_text
from transforms.matching.automatic import kinds
from transforms.matching.automatic.fields import Field, Origin, Parts
from transforms.matching.automatic.texts import signatures
from transforms.matching.candidates import in_parallel
from transforms.matching.links import SOURCE
from transforms.table import ROW, Table

_LONGEST = 500  # characters of a value that are read
_FILLERS = ("NA", "NULL", "null", "None", "NaN", "nan")  # each can be a name, but not in many rows
_MONTHS = {"JAN": 1, "FEB": 2, "MAR": 3, "APR": 4, "MAY": 5, "MAI": 5, "JUN": 6, "JUL": 7, "AUG": 8, "SEP": 9,
           "OCT": 10, "OKT": 10, "NOV": 11, "DEC": 12, "DEZ": 12}  # fmt: skip
_SPELT = (kinds.GIVEN, kinds.MIDDLE, kinds.FAMILY, kinds.EMAIL, kinds.PHONE, kinds.IDENTIFIER, kinds.STREET,
          kinds.POSTCODE, kinds.CITY)  # fmt: skip
_WORDED = (kinds.FIRM, kinds.SITE, kinds.TITLE, kinds.TEXT)


@dataclass(frozen=True)
class Slot:
    """The names of the columns that hold one value of a field."""

    field: str
    place: int = 0

    def column(self, what: str) -> str:
        return f"{what} {self.place} {self.field}"

    @property
    def text(self) -> str:
        return self.column("text")

    @property
    def code(self) -> str:
        """Equal for equal values, and 0 for none. A date's code is its digits."""
        return self.column("code")

    @property
    def signature(self) -> str:
        return self.column("signature")

    @property
    def echo(self) -> str:
        return self.column("echo")

    @property
    def band(self) -> str:
        """How many rows have the value: see `frequencies`."""
        return self.column("band")


def slots_of(field: Field) -> list[Slot]:
    return [Slot(field.name, place) for place in range(len(field.slots))]


@dataclass(frozen=True)
class _Reader:
    content: Content
    definition: Definition
    hints: Hints
    repetitive: bool
    fillers: Sequence[str]

    def __call__(self, values: pl.Series) -> pl.DataFrame:
        values = as_text(values)
        return per_distinct(values, self._parts) if self.repetitive else self._parts(values)

    def _parts(self, values: pl.Series) -> pl.DataFrame:
        values = values.str.head(_LONGEST)
        values = values.replace(self.fillers, None) if self.fillers else values
        if self.content in _PLAIN_READERS:
            part, read = _PLAIN_READERS[self.content]
            return read(values).to_frame(part)
        parts = self.definition.match_fields(values, self.hints)
        if self.content == "birth_date":
            return parts.rename({"DATE": "BIRTH"})
        if self.content == "identifier":  # a spreadsheet drops a number's leading zeros
            return parts.select(pl.all().str.replace("^0+([0-9]+)$", "$1"))
        if self.content == "middle_name":
            return parts.select(MIDDLE="GIVEN")
        if "STREET_NAME" in parts.columns:
            street, city = pl.coalesce("STREET_NAME", "BOX " + pl.col("PO_BOX")), pl.col("CITY")
            if self.content == "street":  # a bare Richmond is the street here, though it reads as a town
                street, city = pl.coalesce(street, city), pl.when(street.is_not_null()).then(city)
            return parts.select("UNIT", city.alias("CITY"), "REGION", "POSTCODE", STREET=street, HOUSE="NUMBER")
        return parts.drop("GIVEN_ALTERNATES", "FIRM_ACRONYM", "LEGAL_FORM", strict=False)


def _gender(values: pl.Series) -> pl.Series:
    spellings = {"^(?:F|W|V|2$|MUJ|DON)": "F", "^(?:M|H|1$|UOM)": "M"}
    text = pl.lit(key(values))
    return pl.select(
        pl.coalesce(pl.when(text.str.contains(a)).then(pl.lit(b)) for a, b in spellings.items())
    ).to_series()


def _suffix(values: pl.Series) -> pl.Series:
    return squeeze(values).replace({"JUNIOR": "JR", "SENIOR": "SR"}).str.extract("^(JR|SR|II|III|IV|V)$")


def _whole(values: pl.Series) -> pl.Series:
    number = values.str.extract(r"^\s*([0-9]{1,4})(?:\.0)?\s*$").cast(pl.Int32)
    return number.fill_null(key(values).str.head(3).replace_strict(_MONTHS, default=None)).cast(pl.String)


def _number(values: pl.Series) -> pl.Series:
    """Only equality and rough size matter, so the last mark before one or two digits is taken as the decimal one."""
    text = pl.lit(values.str.extract(r"(-?[0-9][0-9.,']*)"))
    digits = pl.when(text.str.contains(",[0-9]{1,2}$")).then(plain_digits(text, ",")).otherwise(plain_digits(text, "."))
    return pl.select(digits.cast(pl.Float64, strict=False).cast(pl.String)).to_series()


def _coordinate(values: pl.Series) -> pl.Series:
    degrees = values.str.replace(",", ".", literal=True).str.strip_chars().cast(pl.Float64, strict=False)
    return degrees.round(3).replace(0, None).cast(pl.String)


def _unit(values: pl.Series) -> pl.Series:
    return key(values).str.extract(r"(\S+)$")


_PLAIN_READERS: dict[str, tuple[str, Callable[[pl.Series], pl.Series]]] = {
    "gender": ("GENDER", _gender),
    "suffix": ("SUFFIX", _suffix),
    "birth_day": ("DAY", _whole),
    "birth_month": ("MONTH", _whole),
    "birth_year": ("YEAR", _whole),
    "house_number": ("HOUSE", squeeze),
    "unit": ("UNIT", _unit),
    "number": ("NUMBER", _number),
    "latitude": ("LATITUDE", _coordinate),
    "longitude": ("LONGITUDE", _coordinate),
}


@dataclass(frozen=True)
class Cleaner:
    """It can be sent to other processes."""

    readers: Mapping[str, _Reader]

    @classmethod
    def fitted(
        cls, contents: Mapping[str, Content], sample: pl.DataFrame, rows: Table, base: KnowledgeBase
    ) -> "Cleaner":
        def reader(column: str, content: Content) -> _Reader:
            definition, values = base[definition_of(content)], as_text(sample[column]).drop_nulls()
            pinned = rows.readings.get(column)
            hints = definition.fit(values.head(1000), Hints(date_order=pinned.date_order if pinned else None))
            # Dates that could be either way round are read alike, and a swap is a kind of agreement.
            hints = replace(hints, date_order=hints.date_order or "day_first")
            fillers = [word for word in _FILLERS if (values == word).sum() > 2 + len(values) / 50]
            repetitive = values.n_unique() < 0.95 * len(values)
            return _Reader(content, definition, hints, repetitive, [] if content == "country" else fillers)

        return cls({column: reader(column, content) for column, content in contents.items() if content != "title"})

    def only_for(self, fields: Sequence[Field]) -> "Cleaner":
        columns = {column for field in fields for column, _ in field.origins}
        helping = ("house_number", "unit", "birth_day", "birth_month", "longitude")
        return Cleaner(
            {name: each for name, each in self.readers.items() if name in columns or each.content in helping}
        )

    def parts(self, batch: pl.DataFrame) -> dict[Origin, pl.Series]:
        read = in_parallel(lambda column: self.readers[column](batch[column]), self.readers)
        parts = {(column, part.name): part for column, frame in zip(self.readers, read, strict=True) for part in frame}
        for column, part in list(parts):
            if part == "YEAR":
                pieces = (_first(parts, name, batch.height).fill_null("") for name in ("MONTH", "DAY"))
                year = parts[column, part].str.pad_start(4, "0")
                parts[column, "BIRTH"] = blank_to_null(
                    joined(
                        year.fill_null("0000"),
                        *(piece.str.pad_start(2, "0").str.tail(2) for piece in pieces),
                        separator="-",
                    ).replace("0000-00-00", "")
                )
            elif part == "LATITUDE":
                parts[column, "IDENTIFIER"] = parts[column, part] + " " + _first(parts, "LONGITUDE", batch.height)
        for column, part in parts:
            if part == "FAMILY" and self.readers[column].content == "name":
                # A name of one word is the given name, if another column says so.
                family, given = parts[column, part], _first(parts, "GIVEN", batch.height)
                parts[column, part] = family.set((family == given).fill_null(False), None)
        return parts

    def features(self, batch: pl.DataFrame, fields: Sequence[Field]) -> pl.DataFrame:
        parts = self.parts(batch)
        slots = [(field, slot) for field in fields for slot in slots_of(field)]
        described = in_parallel(partial(_described, parts=parts), slots)
        features = batch.select(name for name in (ROW, SOURCE) if name in batch.columns)
        return features.with_columns(column for columns in described for column in columns)


def codes(values: pl.Series) -> pl.Series:
    hashes = (values.hash().to_numpy() >> np.uint64(32)).astype(np.uint32)
    return pl.Series(np.maximum(hashes, 1) * values.is_not_null().to_numpy())


def _first(parts: Parts, wanted: str, height: int) -> pl.Series:
    found = [values for (_, part), values in parts.items() if part == wanted]
    return _coalesced(found) if found else pl.repeat(None, height, dtype=pl.String, eager=True)


def _coalesced(columns: Sequence[pl.Series]) -> pl.Series:
    return columns[0] if len(columns) == 1 else pl.select(pl.coalesce(columns)).to_series()


def _described(what: tuple[Field, Slot], parts: Parts) -> list[pl.Series]:
    field, slot = what
    origins = field.slots[slot.place]
    text = _coalesced([parts[origin] for origin in origins])
    if field.kind == kinds.BIRTH:
        digits = text.str.replace_all("-", "", literal=True).cast(pl.UInt32, strict=False)
        return [digits.fill_null(0).alias(slot.code)]
    if field.kind in (kinds.STREET, kinds.CITY):
        text = text.str.replace_all(" ", "", literal=True)
    columns = {slot.code: codes(text)}
    if field.kind == kinds.STREET:
        house, unit = (
            _coalesced([*(parts[column, part] for column, _ in origins), _first(parts, part, len(text))])
            for part in ("HOUSE", "UNIT")
        )
        columns |= {slot.column("house"): codes(house), slot.column("unit"): codes(unit)}
        whole = np.maximum(columns[slot.code].to_numpy() ^ columns[slot.column("house")].to_numpy(), 1)
        columns[slot.code] = pl.Series(whole * text.is_not_null().to_numpy())
    if field.kind in _SPELT:
        columns[slot.signature] = pl.Series(signatures(text))
    if field.kind in (*_SPELT, *_WORDED):
        columns[slot.text] = text
    if field.echoes:
        columns[slot.echo] = joined(*(parts[origin] for origin in field.echoes))
    if field.kind == kinds.NUMBER:
        columns[slot.column("size")] = text.cast(pl.Float32).fill_null(0)
    return [values.alias(name) for name, values in columns.items()]
