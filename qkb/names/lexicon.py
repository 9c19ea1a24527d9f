"""What the word lists say about the words of names."""

import re
from functools import cached_property, lru_cache

import polars as pl

from qkb.names.grammar import Is
from qkb.text import key, keyed, squeeze
from qkb.words import Words

EAST_ASIAN = r"[\p{Han}\p{Hangul}\p{Hiragana}\p{Katakana}]"
_NO_VOWEL = r"^[B-DF-HJKMNPQSTV-XZ]{3,5}$"  # L and R can carry a syllable: Vlk, Krk
_PATTERNS = {
    Is.COMMA: r"^,$",
    Is.AND: r"^(?i:&|\+|and|und|et)$",
    Is.OPENS: r"""^(?:["“„«(\[]|['‘]{1,2}\pL{2})""",
    Is.CLOSES: r"""["”“»)\]'’]$""",
    Is.BORN: r"^(?i:n[ée]e|geb\.|geborene|c/o)$",
    Is.INITIAL: r"^(?:(?:[\p{Lu}\p{Ll}]\.-?)*[\p{Lu}\p{Ll}]\.?|[B-DF-HJ-MP-TV-XZ][B-DF-HJ-NP-QSTV-XZ])$",
    Is.PATRONYMIC: r"(?i:вич|вна|ична|ївна)$",
    Is.EAST_ASIAN: f"^{EAST_ASIAN}",
    Is.UPPER: r"^[^\p{Ll}]*\p{Lu}[^\p{Ll}]*$",
    Is.LOWER: r"^[^\p{Lu}]*\p{Ll}[^\p{Lu}]*$",
}


class Lexicon:
    """Each list is read when it is first needed."""

    def __init__(self, words: Words) -> None:
        self.words = words

    @cached_property
    def titles(self) -> dict[str, str]:
        return self.standard_forms("name_titles")

    @cached_property
    def generations(self) -> dict[str, str]:
        return self.standard_forms("name_generations")

    @cached_property
    def credentials(self) -> dict[str, str]:
        return self.standard_forms("name_credentials")

    @cached_property
    def particles(self) -> dict[str, str]:
        return self.standard_forms("name_particles")

    @cached_property
    def phrase_list(self) -> list[str]:
        """The titles and credentials of several words, the longest first."""
        listed = (word for name in ("name_titles", "name_credentials") for word in self.words.table(name)["word"])
        return sorted((phrase for phrase in listed if " " in phrase), key=len, reverse=True)

    @cached_property
    def phrases(self) -> str:
        return rf"(?i)\b(?:{'|'.join(map(re.escape, self.phrase_list))})\b"

    @cached_property
    def genders(self) -> pl.DataFrame:
        """Each given `name`, squeezed, and its `gender`: female, male or either."""
        table = self.words.table("given_names").filter(pl.col("word") != pl.col("lead"))
        table = table.select(name="word", gender=pl.col("lead").str.to_lowercase())
        # Of the spellings that fold to one (René, Rene), the one without accents speaks for it.
        table = table.sort(~pl.col("name").str.contains(r"[^\x00-\x7f]"), maintain_order=True)
        return table.with_columns(name=squeeze(table["name"])).unique("name", keep="last").drop_nulls()

    @cached_property
    def known(self) -> dict[Is, pl.Series]:
        return {
            Is.GIVEN: pl.concat([self.genders["name"], self._listed("nicknames")]),
            Is.MOSTLY_GIVEN: self._listed("given_names_mostly"),
            Is.FEMALE: self.genders.filter(gender="female")["name"],
            Is.LEADING_FAMILY: self._listed("family_names_first"),
            Is.FAMILY: self._listed("family_names"),
            Is.PAIRED_FAMILY: self._listed("family_names_paired"),
        }

    def standard_forms(self, name: str) -> dict[str, str]:
        """From each squeezed spelling in a list to its leading entry."""
        spellings = self.words.mapping(name)
        return {word.replace(" ", ""): lead for word, lead in zip(keyed(spellings), spellings.values(), strict=True)}

    def kinds(self, typed: pl.Series) -> pl.Series:
        """For each word, the sum of all that it may be."""
        word, bare, whole = pl.col("typed"), pl.col("bare"), ~pl.col("typed").str.contains(r"\..")
        tests = {kind: word.str.contains(pattern) for kind, pattern in _PATTERNS.items()}
        # With full stops inside, D.O. is no family name and J.R. is no junior.
        tests |= {kind: bare.is_in(names.implode()) & whole for kind, names in self.known.items()}
        tests[Is.GIVEN] |= pl.col("first").is_in(self.known[Is.GIVEN].implode())  # Jean-Pierre
        tests[Is.GENERATION] = bare.is_in(list(self.generations)) & whole | word.is_in(["sen.", "jun."])
        tests[Is.TITLE] = bare.is_in(list(self.titles)) & ~(word.str.contains(r"^\pL\.\pL\.?$")) | (word == "h.c.")
        tests[Is.CREDENTIAL] = bare.is_in(list(self.credentials)) | bare.str.contains(_NO_VOWEL)
        tests[Is.CREDENTIAL] |= pl.col("first").is_in([letters for letters in self.credentials if len(letters) > 2])
        particle = bare.is_in(list(self.particles)) & whole & ~word.str.contains(r"^\pL\.?$")
        tests[Is.PARTICLE] = particle | word.is_in(["y", "v.d.", "v/d", "vd"])
        frame = pl.DataFrame({"typed": typed, "bare": squeeze(typed), "first": key(typed.str.extract(r"^(\pL+)-"))})
        flags = (test.fill_null(False).cast(pl.UInt32) * kind.value for kind, test in tests.items())
        return frame.select(pl.sum_horizontal(flags).cast(pl.UInt32)).to_series()

    def _listed(self, name: str) -> pl.Series:
        return squeeze(self.words.table(name)["word"])


@lru_cache(maxsize=4)
def lexicon_of(words: Words) -> Lexicon:
    """The long lists are read once for all who use the same words."""
    return Lexicon(words)
