"""Postcodes and ZIP codes."""

from functools import cached_property
from typing import ClassVar

import polars as pl

from qkb.addresses.lists import first_problem
from qkb.definition import DEFAULT_SENSITIVITY, STRICTEST, Definition, Hints, per_distinct
from qkb.placeholders import is_placeholder, without_placeholders
from qkb.text import first_of, fold, only, patch, squeeze

# A postcode's two halves when it has no spaces, and what stands between them.
_BRITISH = (r"^([A-Z]{1,2}\d[A-Z\d]?|GIR)(\d[A-Z]{2})$", " ")
_THREE_AND_TWO = (r"^(\d{3})(\d{2})$", " ")
_HALVES = {
    "GB": _BRITISH, "GG": _BRITISH, "IM": _BRITISH, "JE": _BRITISH,
    "CZ": _THREE_AND_TWO, "GR": _THREE_AND_TWO, "SE": _THREE_AND_TWO, "SK": _THREE_AND_TWO,
    "BR": (r"^(\d{5})(\d{3})$", "-"),
    "CA": (r"^([A-Z]\d[A-Z])(\d[A-Z]\d)$", " "),
    "IE": (r"^([A-Z]\d[\dW])([A-Z][A-Z\d]{3})$", " "),
    "JP": (r"^(\d{3})(\d{4})$", "-"),
    "NL": (r"^([1-9]\d{3})([A-Z]{2})$", " "),
    "PL": (r"^(\d{2})(\d{3})$", "-"),
    "PT": (r"^(\d{4})(\d{3})$", "-"),
    "US": (r"^(\d{5})(\d{4})$", "-"),
}  # fmt: skip
_TELLTALE = ("GB", "CA", "NL", "US", "IE")  # shapes that name their country
# Spreadsheets drop the zeros that open these: how many digits may be left, and how many there should be.
_OPENING_ZEROS = {
    "US": {3: 5, 4: 5, 7: 9, 8: 9}, "AU": {3: 4}, "NO": {3: 4}, "NZ": {3: 4},
    "DE": {4: 5}, "ES": {4: 5}, "FI": {4: 5}, "FR": {4: 5}, "IT": {2: 5, 3: 5, 4: 5}, "MX": {4: 5},
}  # fmt: skip
_COUNTRY_PREFIX = r"^(?:[ABDFILN]|AT|BE|CH|DE|DK|ES|FI|FR|IT|NL|NO|SE) ?- ?(\d{3})"
_ANY_COUNTRY = r"^(?:[A-Z]{1,2}-)?(?:\d{3,7}|\d{2,5}[- ]\d{2,4})$"


class Postcode(Definition):
    title = "Postcode"
    ignores: ClassVar = {
        95: "case, spaces and zeros lost in front",
        90: "the last four digits of a ZIP+4",
        75: "the last character",
        60: "the last two characters",
    }

    @cached_property
    def _patterns(self) -> dict[str, str]:
        return {country: f"^(?:{','.join(pieces)})$" for country, pieces in self.words.entries("postcodes")}

    def fit(self, values: pl.Series, given: Hints) -> Hints:
        """Five plain digits are taken for ZIP codes, which are written as Germany's and France's are."""
        codes = self._compact(values.head(5000), None)
        codes = codes.filter(codes.str.contains("[0-9]"))
        if given.country or codes.is_empty():
            return given
        countries = self.countries(codes)
        for country in _TELLTALE:
            if (countries == country).sum() >= 0.8 * len(codes):
                return Hints(country, given.date_order)
        full, short = (int(codes.str.contains(shape).sum()) for shape in (r"^\d{5}(?:\d{4})?$", r"^\d{3,4}$"))
        # Many short codes are another country's, unless as many others show the zero that they lack.
        lost_zeros = short <= max(0.15 * len(codes), int(codes.str.starts_with("0").sum())) or "US" in countries
        return Hints("US", given.date_order) if full + short >= 0.8 * len(codes) and lost_zeros else given

    def countries(self, values: pl.Series) -> pl.Series:
        """The country that each postcode's shape gives away, if any."""
        codes = squeeze(values)
        told = [pl.when(codes.str.contains(_HALVES[country][0])).then(pl.lit(country)) for country in _TELLTALE]
        return pl.select(pl.coalesce(told)).to_series()

    def recognise(self, values: pl.Series) -> pl.Series:
        typed = fold(values)
        lettered = self.countries(typed).is_in(["GB", "CA", "NL"]) & (typed.str.len_chars() <= 8)
        telltale = lettered | typed.str.contains(r"^\d{5}-\d{4}$")
        return (0.9 * telltale.fill_null(False) + 0.6 * typed.str.contains(r"^\d{5}$")).fill_null(0)

    def standardize(self, values: pl.Series, hints: Hints) -> pl.Series:
        return per_distinct(values, lambda distinct: self._standard(distinct, hints.country))

    def code(self, values: pl.Series, sensitivity: int, hints: Hints) -> pl.Series:
        def coded(distinct: pl.Series) -> pl.Series:
            codes = self._compact(distinct, hints.country)
            if sensitivity < STRICTEST:
                codes = _without_plus_four(codes)
            # Neighbours share the start of a postcode.
            for below in (DEFAULT_SENSITIVITY - 5, 65):
                if sensitivity < below:
                    codes = codes.str.replace(r"^(.{2,}).$", "$1")
            return codes

        return per_distinct(values, coded)

    def match_fields(self, values: pl.Series, hints: Hints) -> pl.DataFrame:
        return self.code(values, DEFAULT_SENSITIVITY, hints).to_frame("POSTCODE")

    def problem(self, values: pl.Series, hints: Hints) -> pl.Series:
        standard = self.standardize(values, hints)
        faults = {}
        if pattern := self._patterns.get(hints.country or ""):
            fault = "A postcode here has five digits" if hints.country == "US" else f"Not a postcode of {hints.country}"
            faults[fault] = ~standard.str.contains(pattern).fill_null(False)
        faults["Not the shape of a postcode"] = standard.is_null()
        return first_problem(values, is_placeholder(values, self.words, "place"), faults)

    def _compact(self, values: pl.Series, country: str | None) -> pl.Series:
        """Letters and digits alone, with the zeros that a spreadsheet took."""

        def clean(odd: pl.Series) -> pl.Series:
            typed = fold(odd).str.replace(r"^(\d+)\.0$", "$1").str.replace(_COUNTRY_PREFIX, "$1")
            return squeeze(typed)

        codes = without_placeholders(values, self.words, "place")
        codes = patch(codes, ~codes.str.contains(r"^[0-9A-Z]+$"), clean)
        for left, wanted in _OPENING_ZEROS.get(country or "", {}).items():
            # 2134-1001 has lost a zero, but 123-4567 is Japanese and 40301-110 Brazilian.
            lost = codes.str.contains(rf"^[0-9]{{{left}}}$") & ~values.str.contains(r"^\d{3}-|-\d{3}$")
            codes = codes.str.zfill(wanted).zip_with(lost.fill_null(False), codes)
        return codes

    def _standard(self, values: pl.Series, country: str | None) -> pl.Series:
        codes = self._compact(values, country)
        choices = []
        for layout in filter(None, (country, *_TELLTALE)):
            if layout in _HALVES:
                halves, between = _HALVES[layout]
                choices.append(only(codes, codes.str.contains(halves)).str.replace(halves, f"${{1}}{between}${{2}}"))
            if layout == country and country in self._patterns:
                choices.append(only(codes, codes.str.contains(self._patterns[country])))
        typed = only(fold(values), codes.is_not_null())
        shape = self._patterns.get(country, _ANY_COUNTRY) if country else _ANY_COUNTRY
        return first_of(*choices, only(typed, typed.str.contains(shape)))


def _without_plus_four(codes: pl.Series) -> pl.Series:
    return codes.str.head(5).zip_with(codes.str.contains(r"^[0-9]{9}$").fill_null(False), codes)
