"""A person's full name."""

from typing import ClassVar

import polars as pl

from qkb.definition import Hints
from qkb.definitions.organization import Organization
from qkb.firms import SURE_FORMS, FirmWords
from qkb.names.grammar import Is, Role, full_name, full_name_as_typed, full_name_in_parts
from qkb.names.lexicon import EAST_ASIAN
from qkb.names.personal import LIKE_A_FIRM, Personal, initials
from qkb.names.split import Split, with_a_given_name
from qkb.text import best_score, either, joined, key, patch, squeeze

_NO_NAME, _GENERATION = rf"[0-9@]|^(?i:{'|'.join(SURE_FORMS)})\.?$", r"^(?i:2nd|3rd|[4-6]th)\.?$"


class Name(Personal):
    title = "Person's name"
    parts = ("title", "given", "middle", "family", "suffix", "nickname")
    ignores: ClassVar = {
        95: "case, accents, punctuation and the order “Family, Given”",
        90: "titles, degrees and all of a middle name but its initial",
        85: "middle names, nicknames and sound-alike spellings",
        80: "Jr, Sr and III",
        75: "the family name's vowels",
        70: "the given name's vowels",
        65: "similar consonants in the family name",
        60: "similar consonants in the given name",
        55: "all of the given name but its first sound",
        50: "the end of a long family name",
    }

    def recognise(self, values: pl.Series) -> pl.Series:
        split = self.split(values, full_name)
        given, family = split.has(Role.GIVEN, Is.GIVEN), split.has(Role.FAMILY, Is.FAMILY)
        titled = split.has(Role.TITLE, Is.TITLE) | split.has(Role.GENERATION, Is.GENERATION)
        count = split.values.str.count_matches(" ", literal=True) + 1
        return best_score(
            (split.values.is_null() | self.problem(values, Hints()).is_not_null(), 0),
            (FirmWords(self.words).has_mark(key(values)), 0.15),
            (split.values.str.contains(f"^{EAST_ASIAN}{{1,3}} ?{EAST_ASIAN}{{1,3}}$"), 0.55),
            ((count == 1) | (count > 7), 0.1),
            (given & (family | titled), 0.95),
            (given | (titled & family), 0.8),
            (family & split.has(Role.GIVEN, Is.INITIAL), 0.8),
            (family & (count <= 4), 0.55),
            (count <= 3, 0.35),
        )

    def problem(self, values: pl.Series, hints: Hints) -> pl.Series:
        return either(values.str.contains(LIKE_A_FIRM), "An organization, not a person", super().problem(values, hints))

    def parse(self, values: pl.Series, hints: Hints) -> pl.DataFrame:
        # A Korean name of three syllables is one of family name and two of given name.
        split = self.split(values.str.replace(r"^\s*(\p{Hangul})(\p{Hangul}{2})\s*$", "$1 $2"), full_name_in_parts)
        front = (split.as_typed(role) for role in (Role.TITLE, Role.GIVEN, Role.MIDDLE))
        found = (*front, split.family(), split.suffix(), split.nickname())
        return pl.DataFrame(dict(zip(self.parts, found, strict=True)))

    def standardize(self, values: pl.Series, hints: Hints) -> pl.Series:
        return self.rewritten(values, full_name_as_typed)

    def match_fields(self, values: pl.Series, hints: Hints) -> pl.DataFrame:
        fields = self._fields(self._split_for_matching(values))
        return fields.with_columns(GIVEN_ALTERNATES=self.nicknames.alternates(fields["GIVEN"]))

    def code(self, values: pl.Series, sensitivity: int, hints: Hints) -> pl.Series:
        split = self._split_for_matching(values)
        given, middle, family, generation = self._fields(split)
        # Only a comma shows where several family names begin, so all but the last count as middle names.
        several = family.str.contains(" ", literal=True)
        given, middle = with_a_given_name(given, joined(middle, either(several, family).str.extract(r"^(.*) ")))
        family = patch(family, several, lambda names: names.str.extract(r"(\S+)$"))
        given, family = self.given_code(given, sensitivity), self.family_code(family, sensitivity)
        if sensitivity < 60:
            given = given.str.head(1)
        if sensitivity >= 90:
            given = joined(given, middle if sensitivity >= 95 else initials(middle))
        code = joined(family.fill_null("?"), given, separator=", ")
        if sensitivity >= 85:
            code = joined(code, "(" + generation + ")")
        if sensitivity >= 95:
            code = joined(code, "[" + split.affix_key(Role.TITLE, Role.CREDENTIAL) + "]")
        code = either(given.is_not_null() | family.is_not_null(), code)
        # First National Bank is not First State Bank, though a person's middle name would not count.
        rows = self._is_no_person(split, middle).arg_true()
        if not len(rows):
            return code
        whole = Organization.shared(self.words).code(split.values.gather(rows), sensitivity, hints)
        return code.scatter(rows, "{" + whole + "}")

    def _is_no_person(self, split: Split, middle: pl.Series) -> pl.Series:
        marked = split.has_word(lambda words: FirmWords(self.words).has_mark(key(words)))
        odd = split.has_word(lambda words: words.str.contains(_NO_NAME) & ~words.str.contains(_GENERATION))
        return odd | (marked & middle.is_not_null() & ~split.has(Role.GIVEN, Is.MOSTLY_GIVEN | Is.INITIAL))

    def _split_for_matching(self, values: pl.Series) -> Split:
        # Chinese, Japanese and Korean names are typed with or without a space, so they are compared whole.
        return self.split(patch(values, values.str.contains(rf"^(?:{EAST_ASIAN}|\s)+$"), squeeze), full_name)

    def _fields(self, split: Split) -> pl.DataFrame:
        given, middle = split.given_keys()
        fields = {"GIVEN": given, "MIDDLE": middle, "FAMILY": split.family_key()}
        return pl.DataFrame(fields | {"SUFFIX": split.affix_key(Role.GENERATION)})
