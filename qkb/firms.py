"""What the word lists say about the words of firms' names."""

import re
from collections.abc import Iterable
from functools import cached_property

import polars as pl

from qkb.text import (
    blank_to_null,
    drop_words,
    has_word,
    key,
    keyed,
    keyed_mapping,
    patch,
    replace_words,
    squeeze,
    strip_accents,
)
from qkb.words import Words

# These are never anything but a legal form.
SURE_FORMS = ("INC", "LLC", "LLP", "LTD", "LIMITED", "PLC", "CORP", "CORPORATION", "GMBH")
_FORMS_INSIDE = r"pty\.? ltd|inc|incorporated|l\.?l\.?[cp]|pllc|ltd|plc|gmbh|p\.c|et al|(?:&|and) assoc(?:iate)?s?"
_INSIDE = rf"^(.*?[^ ,]),? ((?i:{_FORMS_INSIDE})\.?),? (.+)$"
_TRADING_AS = " (?:(?:PTY )?LIMITED |INCORPORATED )?(?:TRADING AS|DOING BUSINESS AS|DBA|TA) "
_AROUND_A_FORM = " ,-"
_GAP = r"[ .,/()-]*"
_UNSPACED_SCRIPTS_START = "\u2e80"


class FirmWords:
    def __init__(self, words: Words) -> None:
        self.words = words

    def key(self, values: pl.Series) -> pl.Series:
        """`text.key`, with & spelt out and I.B.M. as one word."""

        def join_letters(dotted: pl.Series) -> pl.Series:
            marked = dotted.str.replace_all(r"\b\pL(?:[./] ?\pL\b)+", "\x01${0}\x01").str.split("\x01")
            letters = pl.element().str.replace_all("[./ ]", "")
            inside = pl.int_range(pl.len()) % 2 == 1
            return marked.list.eval(pl.when(inside).then(letters).otherwise(pl.element())).list.join("")

        text = values.str.replace_many({"&": " and ", " + ": " and ", "+": " plus ", "'": "", "’": ""}, leftmost=True)
        return key(patch(text, text.str.contains(r"\pL[./]"), join_letters))

    def split(self, names: pl.Series, *, surely: bool) -> tuple[pl.Series, pl.Series]:
        """Tidy names without their legal form, and that form, as typed. `surely` spares the Spa of a Day Spa."""
        name = names.str.replace(self._trailing, "")
        tail = names.str.slice(name.str.len_chars())
        form = blank_to_null(tail.str.strip_chars_start(_AROUND_A_FORM)).set(
            name.str.contains(r"^(?i:the)?[^\pL\pN]*$"), None
        )
        if surely:
            letters = _letters(form)
            marked = tail.str.contains(r"^,|[./].|\p{Ll}\p{Lu}")
            marked |= ~form.str.contains(r"\p{Ll}") & name.str.contains(r"\p{Ll}")
            lookalike = letters.is_in(keyed(self.words.mapping("legal_form_lookalikes"))) & ~marked
            # A bare Company says nothing about how the firm is constituted.
            form = form.set((lookalike | letters.is_in(["CO", "COMPANY"])).fill_null(False), None)
        rest = names.str.replace(self._leading, "")
        rest = rest.zip_with(rest.str.contains(r"[\pL\pN]"), names)
        lead = names.str.head(names.str.len_chars() - rest.str.len_chars()).str.strip_chars_end(_AROUND_A_FORM)
        return name.zip_with(form.is_not_null(), rest), form.fill_null(blank_to_null(lead))

    def split_anywhere(self, names: pl.Series) -> tuple[pl.Series, pl.Series]:
        """Like `split`, but also finds a form that more words follow: Brill Inc. Payroll Office."""
        name, form = self.split(names, surely=True)
        before, inner, after = names.set(form.is_not_null(), None).str.extract_groups(_INSIDE).struct.unnest()
        return (before + " " + after).fill_null(name), form.fill_null(inner)

    def standard_form(self, forms: pl.Series) -> pl.Series:
        return _letters(forms).replace_strict(self._standard_forms, default=forms, return_dtype=pl.String)

    def without_forms(self, keys: pl.Series) -> pl.Series:
        """Without a leading The, and without legal forms, however many: Brill Co Inc."""
        keys = keys.str.replace(_TRADING_AS, " DBA ")
        keys = keys.str.replace_all(" (?:INC|LLC|LLP|(?:PTY )?LTD|PLC|GMBH) ", " ")
        return keys.str.strip_prefix("THE ").str.replace(f"(?:{self._trailing.removesuffix('$')}| THE)+$", "")

    def plain(self, keys: pl.Series) -> pl.Series:
        """Without noise words, and with abbreviations spelt out."""
        numbered = keys.str.replace_all(r" (?:NO|NR|NUM|NUMBER) ?(\d)", " $1")
        return drop_words(replace_words(numbered, self._abbreviations), self._noise)

    def has_mark(self, keys: pl.Series) -> pl.Series:
        """Whether a value holds a word such as Bank, Services or Ltd."""
        return has_word(keys, [*keyed(self.words.mapping("organization_words")), *SURE_FORMS])

    @cached_property
    def _abbreviations(self) -> dict[str, str]:
        return keyed_mapping(self.words.mapping("organization_abbreviations") | self.words.mapping("abbreviations"))

    @cached_property
    def _noise(self) -> list[str]:
        return keyed(self.words.mapping("organization_noise") | self.words.mapping("noise"))

    @cached_property
    def _forms(self) -> dict[str, str]:
        return {word: lead for lead, variants in self.words.entries("legal_forms") for word in (lead, *variants)}

    @cached_property
    def _standard_forms(self) -> dict[str, str]:
        return dict(zip(_letters(pl.Series(list(self._forms))), self._forms.values(), strict=True))

    @cached_property
    def _trailing(self) -> str:
        spaced, unspaced = _patterns(self._forms)
        return rf"(?:[ ,]+(?:- )?\(?(?:{spaced})|[ (]*(?:{unspaced}))[.,)]*$"

    @cached_property
    def _leading(self) -> str:
        leading = self.words.mapping("legal_forms_leading")
        spaced, unspaced = _patterns(word for word, lead in self._forms.items() if lead.upper() in leading)
        return rf"^(?:(?:{spaced})\.? |(?:{unspaced}) ?)"


def _letters(forms: pl.Series) -> pl.Series:
    return squeeze(forms.str.replace_all("&", " and ", literal=True))


def _patterns(forms: Iterable[str]) -> tuple[str, str]:
    """The forms in any case and punctuation: those of scripts that have spaces, and those of the others."""
    listed = list(forms)
    spellings = sorted(
        {*listed, *strip_accents(pl.Series(listed, dtype=pl.String))}, key=lambda form: (-len(form), form)
    )
    unspaced = [re.escape(form) for form in spellings if max(form) >= _UNSPACED_SCRIPTS_START]
    spaced = [
        _GAP.join("(?:&|and)" if letter == "&" else letter for letter in re.findall(r"[^\W_]|&", form))
        for form in spellings
        if max(form) < _UNSPACED_SCRIPTS_START and any(map(str.isalnum, form))
    ]
    return f"(?i:{'|'.join(spaced)})", "|".join(unspaced)
