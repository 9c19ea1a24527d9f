"""Postal addresses, from a street line to a whole address in one cell."""

from __future__ import annotations

from functools import cached_property
from typing import TYPE_CHECKING, ClassVar

import polars as pl

from qkb.addresses.line import PARTS
from qkb.addresses.lists import first_problem
from qkb.addresses.spelling import loosened
from qkb.definition import DEFAULT_SENSITIVITY, STRICTEST, Definition, Hints
from qkb.placeholders import is_placeholder, without_placeholders
from qkb.text import blank_to_null, either, first_of, joined, key, only, patch, squeeze

if TYPE_CHECKING:
    from qkb.addresses.column import Addresses, Reader

# A standard form that can be read in one way only.
_PLAINEST = (
    r"^[0-9]+ (?:[NSEW] )?(?:[A-Z][a-z]{2,}|[0-9]+(?:st|nd|rd|th)) (?:St|Ave|Rd|Dr|Ln|Blvd|Ct|Pl|Way|Cir|Ter)"
    r"(?: (?:Apt |Unit |Ste |#)[0-9]+)?(?:,(?: [A-Z][a-z]{2,})+, [A-Z]{2}(?: [0-9]{5})?)?$"
)


class Address(Definition):
    title = "Address"
    parts = tuple(PARTS)
    ignores: ClassVar = {
        95: "case, accents, punctuation and abbreviations",
        90: "the region, and the town where there is a postcode",
        85: "doubled letters and how an umlaut is spelt",
        80: "vowels and sound-alike spellings",
        75: "the street's type",
        65: "the direction and the flat",
        60: "the end of a long name",
        55: "the town and the postcode",
    }

    @cached_property
    def reader(self) -> Reader:
        from qkb.addresses.column import Reader  # recognising needs none of it

        return Reader(self.words)

    def read(self, values: pl.Series, hints: Hints) -> Addresses:
        """The values taken apart once, for a caller that needs several of their forms."""
        return self.reader.read(without_placeholders(values.cast(pl.String), self.words, "place"), hints.country)

    def fit(self, values: pl.Series, given: Hints) -> Hints:
        """The country that nearly all the addresses which show one are in."""
        if given.country:
            return given
        sample = values.drop_nulls().head(1000)
        shown = self.read(sample, given).country
        shown = shown.filter((shown != "US") | ~sample.str.contains(r"(?i)\bCA$")).drop_nulls()  # or Canada
        commonest = shown.mode().min()
        settled = len(shown) * 4 >= len(sample) > 0 and (shown == commonest).sum() >= 0.9 * len(shown)
        return Hints(str(commonest), given.date_order) if settled else given

    @cached_property
    def _street_words(self) -> dict[str, list[str]]:
        lists = ("street_types", "street_features", "street_types_leading", "street_endings")
        return {name: key(pl.Series(list(self.words.mapping(name)))).to_list() for name in lists}

    def recognise(self, values: pl.Series) -> pl.Series:
        text, known = key(values).str.head(200), self._street_words
        words = text.str.split(" ")

        def holds(name: str, among: pl.Series) -> pl.Series:
            return among.list.eval(pl.element().is_in(known[name])).list.any()

        numbered = text.str.contains(r"^(?:\w+ ){0,6}?\d{1,6}[A-Z]? (?:\d+ )?\w*[A-Z]")
        number_first = text.str.contains(r"^\d{1,6}[A-Z]? ")
        number_last = text.str.contains(r"^\D+ \d{1,4} ?[A-Z]?(?: |$)")
        after_name = words.list.slice(1, 9)
        typed = holds("street_types", after_name)
        leading = holds("street_types_leading", words.list.head(3))
        glued = text.str.contains(rf"(?:{'|'.join(known['street_endings'])}) \d{{1,4}}[A-Z]?\b")
        box = text.str.contains(r"\b(?:(?:P ?O|POST OFFICE) ?BOX|^BOX|POSTFACH|POSTBUS|^B ?P) \d")
        closed = text.str.contains(r"[A-Z] [A-Z]{2,3} \d{5}(?: \d{4})?$| [A-Z]\w{1,3} \d[A-Z][A-Z\d]$|\D \d{5} \D+$")
        placed = text.str.contains(r"^(?:AM|IM|ZU[MR]|(?:AN|AUF|IN|BEI|VOR|HINTER|UNTER) DE[MNR]) ")  # Im Winkel 4
        clues = {
            0.95: (numbered & typed) | ((number_first | number_last) & leading) | glued | box,
            0.8: (number_first & holds("street_features", words.list.slice(2, 3))) | (numbered & closed),
            0.7: placed & number_last,
            0.6: holds("street_types", after_name.list.tail(1)) | text.str.contains(r"\wSTRA(?:SSE|AT)$"),
            0.35: number_first & text.str.contains(r"^\w+ [A-Z]{3}") | closed,
        }
        score = pl.coalesce(*(pl.when(clue).then(score) for score, clue in clues.items()), 0.0)
        is_prose = (words.list.len() > 18) | values.str.contains("@|://")
        return pl.select(score * pl.when(is_prose).then(0.3).otherwise(1)).to_series()

    def parse(self, values: pl.Series, hints: Hints) -> pl.DataFrame:
        return self.read(values, hints).typed_parts()

    def standardize(self, values: pl.Series, hints: Hints) -> pl.Series:
        """An address whose short forms would read as another (Fl for Floor, or for Florida) stays as it is."""
        standard = self.read(values, hints).standard()
        doubtful = only(standard, (standard != values) & ~standard.str.contains(_PLAINEST))
        again = patch(doubtful, doubtful.is_not_null(), lambda written: self.read(written, hints).standard())
        return either(doubtful.is_not_null() & again.ne_missing(standard), values, standard)

    def match_fields(self, values: pl.Series, hints: Hints) -> pl.DataFrame:
        return self.read(values, hints).match_fields()

    def code(self, values: pl.Series, sensitivity: int, hints: Hints) -> pl.Series:
        addresses = self.read(values, hints)
        field = addresses.match_fields().to_dict()
        name = field["STREET_NAME"].str.replace_all(r"(\d)(?:ST|ND|RD|TH)\b", "$1")
        name = name.str.replace_all(r"(\d) (\d)", "$1-$2").str.replace_all(" ", "", literal=True)
        city, building = squeeze(field["CITY"]), only(addresses.building_key(), field["NUMBER"].is_null())
        if sensitivity <= DEFAULT_SENSITIVITY:
            name, city, building = (loosened(text, sensitivity) for text in (name, city, building))
        place = first_of(field["POSTCODE"], city)
        kept = [
            (0, building),
            (0, field["NUMBER"]),
            (70, field["STREET_DIRECTION"]),
            (0, name),
            (80, field["STREET_TYPE"]),
            (70, "#" + field["UNIT"]),
            (0, "BOX " + field["PO_BOX"]),
            (STRICTEST, only(city, field["POSTCODE"].is_not_null())),
            (STRICTEST, field["REGION"]),
            (60, place),
        ]
        code = joined(*(part for lowest, part in kept if sensitivity >= lowest))
        # What has no street, or one in another script, keeps its whole text: two such must not meet by chance.
        anchored = first_of(building, name, field["PO_BOX"]).is_not_null() & ~addresses.tokens.foreign
        return first_of(only(code, anchored), blank_to_null(key(addresses.text)))

    def problem(self, values: pl.Series, hints: Hints) -> pl.Series:
        return first_problem(values, is_placeholder(values, self.words, "place"), self.read(values, hints).faults())
