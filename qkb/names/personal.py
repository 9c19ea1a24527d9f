"""What the definitions of full, given and family names share."""

from collections.abc import Callable, Iterable
from functools import cached_property
from typing import ClassVar

import polars as pl

from qkb.casing import is_one_case
from qkb.definition import Definition, Hints, per_distinct
from qkb.names.grammar import Grammar
from qkb.names.lexicon import Lexicon, lexicon_of
from qkb.names.nicknames import Nicknames
from qkb.names.split import Split
from qkb.placeholders import PLACEHOLDER, is_placeholder, listed_placeholders
from qkb.sound import coarse, skeleton, sound
from qkb.text import NOT_ASCII, first_reason, joined, patch, patch_frame, tidy, until_stable

MOST_WORDS = 12
LIKE_A_FIRM = r"(?i)\S,? (?:inc|llc|llp|ltd|limited|plc|corp|corporation|gmbh)\.?\s*$"
_FAULTLESS = r"^[A-Za-z]+(?:,? [A-Za-z]+)?$"


class Personal(Definition):
    real: ClassVar[tuple[str, ...]] = ()  # listed as placeholders, yet borne by people

    @cached_property
    def lexicon(self) -> Lexicon:
        return lexicon_of(self.words)

    @cached_property
    def nicknames(self) -> Nicknames:
        return Nicknames(self.words)

    def filled(self, values: pl.Series) -> pl.Series:
        return values.set(is_placeholder(values, self.words, "name", self.real), None)

    def split(self, values: pl.Series, grammar: Grammar) -> Split:
        return Split(self.filled(values), self.lexicon, grammar)

    def two_fields(
        self, values: pl.Series, names: tuple[str, str], by_word: Callable[[pl.Series], Iterable[pl.Series]]
    ) -> pl.DataFrame:
        """Most values are one plain word, which is the first field. `by_word` gives both fields of the others."""
        upper = values.str.to_uppercase()
        word = upper.set(upper.is_in(listed_placeholders(self.words, "name", self.real)), None)
        plain = pl.DataFrame(dict(zip(names, (word, word.clear(len(word))), strict=True)))
        return patch_frame(plain, values, ~upper.str.contains("^[A-Z]+$"), by_word)

    def problem(self, values: pl.Series, hints: Hints) -> pl.Series:
        text = tidy(values)
        return first_reason(
            (text.is_not_null() & self.filled(text).is_null(), PLACEHOLDER),
            (text.str.contains(r"@|://"), "An e-mail or web address, not a name"),
            (text.str.replace(r"(?i)\b(?:2nd|3rd|[4-6]th)\b", "").str.contains(r"\d"), "A name has no digits"),
            (text.str.contains(r"[!#$%*:<=>?^_{|}~\\]"), "Holds a symbol that names do not have"),
            (text.str.count_matches(" ", literal=True) >= MOST_WORDS, "Too many words for a name"),
        )

    def rewritten(self, values: pl.Series, grammar: Grammar) -> pl.Series:
        """The standard form, if reading that form again leaves it as it is."""

        def write(names: pl.Series) -> pl.Series:
            *name, credential, remark = self.split(names, grammar).standard_parts().values()
            return joined(joined(joined(*name), credential, separator=", "), remark).str.replace_all(" ,", ",")

        readable = patch(values, ~values.str.contains(_FAULTLESS) | values.str.contains(LIKE_A_FIRM), self._readable)
        standard = write(readable)
        # Moving words can change how they read. Changing only their case cannot.
        moved = standard.str.to_lowercase() != readable.str.to_lowercase()
        doubtful = moved | readable.str.contains(NOT_ASCII) | (is_one_case(readable) & readable.str.contains(" .* "))
        return patch(standard, doubtful, lambda names: until_stable(names, write))

    def _readable(self, values: pl.Series) -> pl.Series:
        return values.set(self.problem(values, Hints()).is_not_null(), None)

    def given_code(self, given: pl.Series, sensitivity: int) -> pl.Series:
        def loosen(names: pl.Series) -> pl.Series:
            names = self.nicknames.sound(self.nicknames.formal(names))
            if sensitivity < 75:
                names = skeleton(names)
            if sensitivity < 65:
                names = coarse(names)
            return names

        return per_distinct(given, loosen) if sensitivity < 90 else given

    def family_code(self, family: pl.Series, sensitivity: int) -> pl.Series:
        def loosen(names: pl.Series) -> pl.Series:
            names = sound(names)
            if sensitivity < 80:
                names = skeleton(names)
            if sensitivity < 70:
                names = coarse(names)
            return names.str.replace(r"^([A-Z]{4})[A-Z]+$", "$1") if sensitivity < 55 else names

        return per_distinct(family, loosen) if sensitivity < 90 else family


def initials(names: pl.Series) -> pl.Series:
    return names.str.replace_all(r"(\S)\S+", "$1")
