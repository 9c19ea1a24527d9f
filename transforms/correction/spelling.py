"""The forms in which values are compared with a domain's."""

import re
from collections.abc import Mapping
from functools import cached_property

import polars as pl

from qkb.text import each, fold, key, patch, replace_words, squeeze, tidy
from qkb.words import Words

# Numbers with their sign and fraction, and the symbols that tell A+ from A- and C from C#.
_FIGURES = r"(?:^|\s)[-.]\d+(?:[.,/]\d+)*|\d+(?:[.,/]\d+)*|[+%$€£¥<>=]|\w#|\w-(?:\s|$)"
_NUMBERS = "ONE TWO THREE FOUR FIVE SIX SEVEN EIGHT NINE TEN FIRST SECOND THIRD FOURTH FIFTH SIXTH"
_NUMBER_WORDS = rf"\b(?:{_NUMBERS.replace(' ', '|')}|X{{0,3}}(?:I[XV]|V?I{{2,3}}|VI)|X{{1,3}}[XIV])\b"
_FILLERS = {"THE": "", "AND": ""}


class Speller:
    def __init__(self, words: Words, terms: Mapping[str, str]) -> None:
        self.words = words
        self.terms = {term.strip().lower(): replacement for term, replacement in terms.items()}

    def with_terms(self, values: pl.Series) -> pl.Series:
        """Replaces whole words and phrases, in any letter case."""
        if not self.terms:
            return values

        def replacement(found: re.Match[str]) -> str:
            new = self.terms.get(found[1].lower(), found[1])
            return new if new.endswith(".") else new + found[2]  # Corp. takes no second full stop

        def replaced(some: pl.Series) -> pl.Series:
            new = each(some, lambda value: self._term.sub(replacement, value))
            return tidy(new).zip_with(new != some, some)

        return patch(values, values.str.to_lowercase().str.contains_any(list(self.terms)), replaced)

    def forms(self, values: pl.Series) -> pl.DataFrame:
        """From the strictest to the loosest. Values with one `loose` form differ only in punctuation and terms."""
        folded = fold(self.with_terms(values))
        keys = key(folded.str.replace_all("&", " AND ", literal=True))
        figures = folded.str.extract_all(_FIGURES).list.join("|").str.replace_all(" ", "", literal=True)
        loose = keys.str.replace_all(" ", "", literal=True) + "|" + figures
        return pl.DataFrame({"folded": fold(values), "loose": loose, "key": keys, "figures": figures})

    def cores(self, keys: pl.Series) -> pl.DataFrame:
        """A `core` has its abbreviations spelt out, and lacks the `legal_form` of a firm's name."""
        last = keys.str.extract(r" (\w+)$")
        legal_form = last.replace_strict(self._legal_forms, default=None, return_dtype=pl.String)
        name = keys.zip_with(legal_form.is_null(), keys.str.replace(r" \w+$", ""))
        core = replace_words(name, self._abbreviations | _FILLERS).fill_null(keys)
        return pl.DataFrame(
            {
                "core": core,
                "sorted": core.str.split(" ").list.sort().list.join(""),
                "legal_form": legal_form,
                "numerals": keys.str.extract_all(_NUMBER_WORDS).list.join("|"),
            }
        )

    @cached_property
    def _term(self) -> re.Pattern[str]:
        def bounded(term: str) -> str:
            return r"(?<![\w'’])" * term[0].isalnum() + re.escape(term) + r"(?!\w)" * term[-1].isalnum()

        longest_first = sorted(self.terms, key=len, reverse=True)
        return re.compile(f"({'|'.join(map(bounded, longest_first))})([.]?)", re.IGNORECASE)

    @cached_property
    def _abbreviations(self) -> dict[str, str]:
        """Two letters may stand for anything."""
        return {short: full for short, full in self._keyed("organization_abbreviations").items() if len(short) > 2}

    @cached_property
    def _legal_forms(self) -> dict[str, str]:
        also_words = self._keyed("legal_form_lookalikes")
        forms = self._keyed("legal_forms")
        return {form: standard for form, standard in forms.items() if len(form) > 2 and form not in also_words}

    def _keyed(self, name: str) -> dict[str, str]:
        listed = self.words.mapping(name)
        pairs = zip(squeeze(pl.Series(list(listed))), key(pl.Series(list(listed.values()))), strict=True)
        return {spelling: leading for spelling, leading in pairs if spelling and leading}
