"""Cleanses every subject of a batch of rows."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

import polars as pl

from qkb.base import KnowledgeBase
from qkb.cleansing.fields import Cleansed, cleanse_value
from qkb.cleansing.person import cleanse_person
from qkb.cleansing.place import cleanse_place
from qkb.cleansing.subjects import BIRTH, Subject
from qkb.content import Content, definition_of
from qkb.definition import Hints
from qkb.placeholders import without_placeholders
from qkb.text import as_text, first_of, joined, strip_accents, to_latin

_IN_WORDS = ("name", "address", "organization", "job_title")  # in the others, letters have one right form


@dataclass(frozen=True)
class Style:
    casing: Literal["mixed", "upper", "lower"]
    keep_accents: bool
    latin: bool
    infer_honorific: bool

    def applied(self, text: pl.Series) -> pl.Series:
        text = text if self.keep_accents else strip_accents(text)
        text = to_latin(text, keep_accents=True) if self.latin else text
        if self.casing == "mixed":
            return text
        return text.str.to_uppercase() if self.casing == "upper" else text.str.to_lowercase()


@dataclass(frozen=True)
class Cleanser:
    knowledge: KnowledgeBase
    subjects: list[Subject]
    hints: Mapping[str, Hints]  # by column
    home: str | None
    style: Style

    def cleanse(self, rows: pl.DataFrame) -> list[tuple[Subject, Cleansed]]:
        """The first address comes first, since its country is that of the row's phone numbers."""
        address = next((subject for subject in self.subjects if subject.kind == "address"), None)
        place = self._cleansed(address, rows, None) if address else None
        countries = place.matching["COUNTRY"] if place else None
        countries = countries.set(countries.str.len_bytes() != 2, None) if countries is not None else None
        return [
            (subject, place if place and subject is address else self._cleansed(subject, rows, countries))
            for subject in self.subjects
        ]

    def _cleansed(self, subject: Subject, rows: pl.DataFrame, countries: pl.Series | None) -> Cleansed:
        typed = {content: self._text(rows, columns) for content, columns in subject.columns.items()}
        hints = {content: self.hints.get(columns[0], Hints()) for content, columns in subject.columns.items()}
        kind = subject.kind
        if kind == "name":
            done = cleanse_person(typed, self.knowledge, self.style.infer_honorific)
        elif kind == "address":
            done = cleanse_place(typed, self.knowledge, hints, self.home)
        else:
            done = cleanse_value(
                "FIRM" if kind == "organization" else kind.upper(),
                self.knowledge[definition_of(kind)],
                _birth_date(typed) if kind == "birth_date" else typed[kind],
                hints.get(kind, Hints()),
                countries if kind == "phone" else None,
            )
        if kind in _IN_WORDS:
            done.standard = {name: self.style.applied(text) for name, text in done.standard.items()}
        return done

    def _text(self, rows: pl.DataFrame, columns: list[str]) -> pl.Series:
        lines = [as_text(rows[column]) for column in columns]
        if len(lines) == 1:
            return lines[0]
        return joined(*(without_placeholders(line, self.knowledge.words, "place") for line in lines), separator="\n")


def _birth_date(typed: Mapping[Content, pl.Series]) -> pl.Series:
    dates = [typed["birth_date"]] if "birth_date" in typed else []
    if all(part in typed for part in BIRTH):
        year, month, day = (typed[part].str.strip_chars().str.strip_suffix(".0").str.zfill(2) for part in BIRTH)
        dates.append(joined(year, month, day, separator="-"))
    return first_of(*dates)
