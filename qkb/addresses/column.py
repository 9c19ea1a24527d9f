"""A column of addresses that has been taken apart, and the forms that can be made of it."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np
import polars as pl

from qkb.addresses import forms
from qkb.addresses.grammar import GAPS
from qkb.addresses.lexicon import Lexicon
from qkb.addresses.line import PARTS, Role
from qkb.addresses.tokens import Tokens
from qkb.definition import Definition, Hints, per_distinct
from qkb.definitions.city import City
from qkb.definitions.country import Country
from qkb.definitions.postcode import Postcode
from qkb.definitions.region import Region
from qkb.text import either, first_of, joined, only, patch, squeeze
from qkb.words import Words

# Where the postcode comes before the town.
CONTINENTAL = ("AT", "BE", "CH", "CZ", "DE", "DK", "ES", "FI", "FR", "IT", "LI", "LU", "NL", "NO", "PL", "PT", "SE")
STREET_FIRST = (*(country for country in CONTINENTAL if country not in ("FR", "LU")), "AR", "BR", "CL", "MX")
_LOCALITY = (Role.CITY, Role.REGION, Role.POSTCODE, Role.COUNTRY)


class Reader:
    """Keeps the word lists between columns and batches."""

    def __init__(self, words: Words) -> None:
        self.words = words
        self.city, self.region = City.shared(words), Region.shared(words)
        self.postcode, self.country = Postcode.shared(words), Country.shared(words)
        self._lexicons: dict[str | None, Lexicon] = {}

    def implied_country(self, regions: pl.Series, postcodes: pl.Series, hints: Hints) -> pl.Series:
        """The ISO code that the shape of each postcode, or else each region, gives away."""
        by_region = _unless_absent(regions, lambda present: self.region.countries(present, hints))
        australian = regions.is_in(["WA", "NT", "wa", "nt"]) & postcodes.str.contains(r"^(?:6[0-9]|0?8)[0-9]{2}$")
        telling = only(postcodes, postcodes.str.len_bytes() > 5)
        by_postcode = _unless_absent(telling, lambda codes: per_distinct(codes, self.postcode.countries))
        return first_of(by_postcode, either(australian, "AU", by_region))

    def read(self, values: pl.Series, country: str | None) -> "Addresses":
        lexicon = self._lexicons.setdefault(country, Lexicon(self.words, self.region, country))
        return Addresses(self, lexicon, Tokens(values, lexicon, country in CONTINENTAL))


@dataclass
class Addresses:
    reader: Reader
    lexicon: Lexicon
    tokens: Tokens

    @property
    def text(self) -> pl.Series:
        return self.tokens.text

    @cached_property
    def _locality(self) -> dict[Role, pl.Series]:
        return {role: self._typed(role) for role in _LOCALITY}

    @cached_property
    def country(self) -> pl.Series:
        """The ISO code that each address names, or that its region or postcode gives away."""
        typed, hints = self._locality, Hints(self.lexicon.country)
        if self.tokens.roles_found.isdisjoint((Role.REGION, Role.POSTCODE, Role.COUNTRY)):
            return typed[Role.COUNTRY]
        # In a column of street lines, only a few values say anything of this.
        telling = (Role.COUNTRY, Role.REGION, Role.POSTCODE)
        rows = pl.select(pl.any_horizontal(typed[role].is_not_null() for role in telling)).to_series().arg_true()
        names, regions, postcodes = (typed[role].gather(rows) for role in telling)
        named = _unless_absent(names, lambda present: self.reader.country.standardize(present, hints))
        regions = only(regions, ~self._is_continental_region().gather(rows))
        found = first_of(named, self.reader.implied_country(regions, postcodes, hints))
        return found.clear(self.tokens.height).scatter(rows, found)

    def _is_continental_region(self) -> pl.Series:
        """The MI of "20121 Milano MI" is not Michigan."""
        follows_city = (self.tokens.role[1:] == Role.CITY) & (self.tokens.role[:-1] == Role.POSTCODE)
        found = np.zeros(self.tokens.height, dtype=bool)
        found[self.tokens.row[1:][follows_city & (self.tokens.row[1:] == self.tokens.row[:-1])]] = True
        return pl.Series(found)

    @cached_property
    def _home(self) -> pl.Series:
        return self.country.fill_null(self.lexicon.country) if self.lexicon.country else self.country

    def typed_parts(self) -> pl.DataFrame:
        return pl.DataFrame({part: self._typed(*roles) for part, roles in PARTS.items()})

    def building_key(self) -> pl.Series:
        return squeeze(self._typed(Role.BUILDING))

    def match_fields(self) -> pl.DataFrame:
        between = {"NUMBER": " ", "STREET_NAME": " ", "UNIT": " "}
        field = {
            name: self.tokens.part(spellings, between.get(name, ""))
            for name, spellings in forms.matching(self.lexicon).items()
        }
        for name in ("NUMBER", "UNIT"):  # 7 A is 7A
            spaced = field[name].str.contains(" ", literal=True)
            field[name] = patch(field[name], spaced, lambda ids: ids.str.replace_all(r" ([A-Z]+)\b", "$1"))
        field["PO_BOX"] = field["PO_BOX"].str.replace(r"(^|/)0+(\d)", "$1$2").str.strip_suffix("/")
        if self._home.is_in(["AU", "NZ", "CA"]).any():
            field["UNIT"], field["NUMBER"] = self._flats_in_numbers(field["UNIT"], field["NUMBER"])
        reader = self.reader
        for role, definition in zip(_LOCALITY, (reader.city, reader.region, reader.postcode), strict=False):
            field[role.name] = self._by_country(role, partial(_first_field, definition))
        return pl.DataFrame(field | {"COUNTRY": self.country})

    def _flats_in_numbers(self, unit: pl.Series, number: pl.Series) -> tuple[pl.Series, pl.Series]:
        """2/18 is flat 2 at number 18 in Australia, as 2-180 is in Canada."""
        flat, house = (number.str.extract(r"^(\w+)[-/](\d+[A-Z]?(?:-\d+)?)$", group) for group in (1, 2))
        slashed = self._home.is_in(["AU", "NZ"]) & number.str.contains("/", literal=True)
        hyphened = (self._home == "CA") & (flat.str.len_bytes() != house.str.len_bytes())
        both = (slashed | hyphened) & unit.is_null()
        unit = unit.str.replace(r"^U ?(\d)", "$1")
        return first_of(only(flat, both), unit), first_of(only(house, both), number)

    def standard(self) -> pl.Series:
        """The words in the order typed, each in its standard form. Null where no address could be made out."""
        tokens = self.tokens
        whole = tokens.by_row(np.arange(len(tokens.role)), self._standard_words, "")
        return only(self.text.zip_with(tokens.foreign, whole), tokens.readable | tokens.foreign)

    def standard_parts(self) -> pl.DataFrame:
        tokens = self.tokens
        parts = {}
        for part, roles in PARTS.items():
            chosen = np.flatnonzero(np.isin(tokens.role, roles))
            parts[part] = tokens.by_row(chosen, self._standard_words.gather(chosen), "").str.strip_chars_end(", ")
        return pl.DataFrame(parts)

    def faults(self) -> dict[str, pl.Series]:
        typed, reader = self.typed_parts(), self.reader
        checked = ~self.tokens.foreign
        delivered = joined(typed["po_box"], typed["building"]).is_not_null()
        postcode = self._by_country(Role.POSTCODE, reader.postcode.problem)
        return {
            "No street, post box or town can be made out": checked & ~self.tokens.readable,
            "Has no street": checked & typed["street"].is_null() & ~delivered,
            "Has no house number": checked & typed["number"].is_null() & typed["unit"].is_null() & ~delivered,
            "Its postcode does not fit its country": postcode.is_not_null(),
        }

    @cached_property
    def _standard_words(self) -> pl.Series:
        """Each token in its standard form, with the gap that follows it."""
        tokens, reader = self.tokens, self.reader
        words = pl.repeat(None, len(tokens.role), dtype=pl.String, eager=True)
        styles = self._home.replace_strict(forms.STYLES, default=None, return_dtype=pl.String).fill_null("")
        for style in styles.unique():
            spellings = forms.display(self.lexicon, style or None)
            rows = (styles == style).to_numpy()
            words.scatter(*tokens.spell({r: s for r, s in spellings.items() if r not in _LOCALITY}, rows))
        # A town, region, postcode or country is standardized whole, and put in the place of its last word.
        closes = np.append((tokens.role[1:] != tokens.role[:-1]) | (tokens.row[1:] != tokens.row[:-1]), True)
        for role, definition in zip(
            _LOCALITY, (reader.city, reader.region, reader.postcode, reader.country), strict=True
        ):
            last = np.flatnonzero(closes[: len(tokens.role)] & (tokens.role == role))
            standard = first_of(self._by_country(role, definition.standardize), self._locality[role])
            words.scatter(last, standard.gather(tokens.row[last]))
        return words + pl.Series(GAPS).gather(tokens.gap)

    def _typed(self, *roles: Role) -> pl.Series:
        typed = self.tokens.part(dict.fromkeys(roles, forms.as_typed))
        return _unless_absent(typed, lambda words: words.str.strip_suffix(","))

    def _by_country(self, role: Role, work: Callable[[pl.Series, Hints], pl.Series]) -> pl.Series:
        """`work` on one part of the locality, with each address's own country for a hint."""
        values = self._locality[role]
        if role in (Role.CITY, Role.COUNTRY):
            return _unless_absent(values, lambda present: work(present, Hints()))
        done, present = values.clear(len(values)), values.is_not_null()
        for country in self._home.filter(present).unique():
            rows = (self._home.eq_missing(country) & present).arg_true()
            done.scatter(rows, work(values.gather(rows), Hints(country)))
        return done


def _first_field(definition: Definition, values: pl.Series, hints: Hints) -> pl.Series:
    return definition.match_fields(values, hints).to_series()


def _unless_absent(values: pl.Series, work: Callable[[pl.Series], pl.Series]) -> pl.Series:
    return patch(values, values.is_not_null(), work)
