"""A phone number."""

import re
from dataclasses import replace
from functools import cached_property
from typing import ClassVar

import polars as pl

from qkb import dialling
from qkb.definition import Definition, Hints
from qkb.placeholders import placeholder_problem, without_placeholders
from qkb.text import best_score, each, either, first_reason, fold, patch, patch_frame, to_latin

_PLAIN = r"^(?:\+1|\(?[0-9])[0-9 ().-]*[0-9]{2}$"
_LABEL = (
    r"(?:TEL|TELEPHONE|TELEFOO?NO?|FON|PHONE|PH|MOBILE?|MOBIEL|MOVIL|MOB|CELL|HANDY|PORT|PORTABLE|GSM|FIXE|HOME|WORK"
    r"|OFFICE|DIRECT|MAIN|PRIVAT|PRIVE|BURO|BUREAU|FAX|[THMWCPF])(?:[ .-]*(?:NO|NR|NUMBER|NUMMER|PHONE|#))?"
)
_EXTENSION = r"[ ,;(]*(?:EXTENSION|EXTN?|EX|X|#|POSTE|DURCHWAHL|DW)[ .:=#]*([0-9]{1,7})\)?$"
_NUMBER = r"^\+?[0-9 ()./-]*[0-9][0-9 ()./-]*$"
_VANITY = r"^\+?(?:1[ .-]?)?\(?8[0-9]{2}[ .)-]+[0-9A-Z]+(?:[.-][0-9A-Z]+)*$"
_KEYPAD = dict(zip("ABCDEFGHIJKLMNOPQRSTUVWXYZ", "22233344455566677778889999", strict=True))
_ONE_DIGIT = "|".join(f"{digit}{{7,}}" for digit in range(1, 10))
_WHOLE = 9  # digits


class Phone(Definition):
    title = "Phone number"
    parts = ("country_code", "number", "extension")
    ignores: ClassVar = {
        95: "punctuation, labels, and whether the calling code is written",
        80: "the extension",
        70: "all but the last nine digits",
        60: "all but the last seven digits",
    }

    def fit(self, values: pl.Series, given: Hints) -> Hints:
        if given.country:
            return given
        numbers = self._typed(values)["number"]
        return replace(
            given, country=dialling.likely_country(numbers.filter(~self._is_filler(dialling.digits_of(numbers))))
        )

    def recognise(self, values: pl.Series) -> pl.Series:
        number = self._typed(values)["number"]
        length = dialling.digits_of(number).str.len_chars()
        dated = number.str.contains(r"^(?:\d{4}[./-]\d\d?[./-]\d\d?|\d\d?[./-]\d\d?[./-]\d{2,4})$")
        other = number.str.contains(r"^(?:\d{3}-\d\d-\d{4}|\d{5}-\d{4}|-?\d+\.\d+|(?:\d{1,3}\.){3}\d{1,3}|-.*)$")
        return best_score(
            (dated | other | ~length.is_between(7, 15), 0),
            (number.str.contains(r"^\+|\(\d+\)|^(?:1[ .-])?\d{3}[ .-]\d{3}[ .-]\d{4}$"), 0.95),
            ((length >= 9) & number.str.contains(r"^0.*[ ./-]"), 0.85),
            (number.str.contains(r"^(?:0[1-9]\d{8,10}|1?[2-9]\d\d[2-9]\d{6}|\d{3}[ .-]\d{4})$"), 0.6),
            (number.str.contains("[ -]"), 0.45),
            (length >= 9, 0.3),
        )

    def parse(self, values: pl.Series, hints: Hints) -> pl.DataFrame:
        digits, whole, extension = self._read(values, hints)
        code = dialling.calling_code(either(whole, digits))
        number = digits.str.slice(code.str.len_chars()).fill_null(self._typed(values)["number"])
        return pl.DataFrame(dict(zip(self.parts, (code, number, extension), strict=True)))

    def standardize(self, values: pl.Series, hints: Hints) -> pl.Series:
        digits, whole, extension = self._read(values, hints)
        return either(whole, "+" + digits + (" x" + extension).fill_null(""))

    def match_fields(self, values: pl.Series, hints: Hints) -> pl.DataFrame:
        return pl.DataFrame({"PHONE": self._read(values, hints)[0]})

    def code(self, values: pl.Series, sensitivity: int, hints: Hints) -> pl.Series:
        digits, _, extension = self._read(values, hints)
        if sensitivity >= 85:
            return digits + (" x" + extension).fill_null("")
        return digits if sensitivity >= 75 else digits.str.tail(9 if sensitivity >= 65 else 7)

    def problem(self, values: pl.Series, hints: Hints) -> pl.Series:
        digits, whole, _ = self._read(values, hints)
        number, filled = self._typed(values)["number"], without_placeholders(values, self.words, "phone")
        unassigned = each(either(whole, digits), lambda found: None if dialling.is_assigned(found) else found)
        reason = first_reason(
            (filled.str.contains(r"^\d[.,]\d+[eE]\+?\d+$"), "A spreadsheet has rounded away its last digits"),
            (filled.is_not_null() & number.is_null(), "Holds more than a phone number"),
            (
                digits.is_not_null() & ~whole & ~number.str.starts_with("+") & (hints.country is None),
                "Its country is not known",
            ),
            (digits.is_not_null() & ~whole, "Has the wrong digits, or the wrong number of them, for its country"),
            (unassigned.is_not_null(), "Its country has no such area code or number"),
        )
        return reason.fill_null(placeholder_problem(values, digits))

    def _read(self, values: pl.Series, hints: Hints) -> tuple[pl.Series, pl.Series, pl.Series]:
        """The digits, whether they are a whole international number, and the extension."""
        number, extension = self._typed(values)
        digits, whole = dialling.international(number, hints.country)
        filler = self._is_filler(digits)
        return digits.set(filler, None), whole & ~filler, extension.set(filler, None)

    def _is_filler(self, digits: pl.Series) -> pl.Series:
        return digits.str.contains(self._fillers)

    @cached_property
    def _fillers(self) -> str:
        """A listed number that is long enough counts behind any calling code."""
        typed = (entry for entry in self.words.mapping("placeholders_phone") if re.fullmatch(_NUMBER, entry))
        listed = sorted({re.sub("[^0-9]", "", entry) for entry in typed})
        whole = [digits.lstrip("0") for digits in listed if len(digits.lstrip("0")) >= _WHOLE]
        return f"^(?:1?(?:{'|'.join(['0+', _ONE_DIGIT, *listed])})|[0-9]{{0,3}}(?:{'|'.join(['0{9,}', *whole])}))$"

    def _typed(self, values: pl.Series) -> pl.DataFrame:
        """The `number`, in digits and punctuation only, and the `extension`."""

        def take_apart(typed: pl.Series) -> tuple[pl.Series, pl.Series]:
            text = fold(without_placeholders(typed, self.words, "phone"))
            text = patch(text, text.str.contains(r"[\d&&[^0-9]]"), to_latin)
            text = text.str.replace_all(rf"^'|^{_LABEL}[ .:]+| \(?{_LABEL}\)?$|\( ?0 ?\)", "")
            extension = text.str.extract(_EXTENSION)
            text = text.str.replace(_EXTENSION, "").str.replace(r"^\(\+", "+(").str.replace(r"^(\d+)\.0$", "$1")
            text = patch(text, text.str.contains(_VANITY), lambda letters: letters.str.replace_many(_KEYPAD))
            is_number = text.str.contains(_NUMBER)
            return either(is_number, text), either(is_number, extension)

        plain = pl.DataFrame({"number": values, "extension": values.clear(len(values))})
        return patch_frame(plain, values, ~values.str.contains(_PLAIN), take_apart)
