"""What the word lists say about the words of names."""

from functools import cached_property

import polars as pl

from qkb.names.grammar import Is
from qkb.text import key, keyed, squeeze
from qkb.words import Words

EAST_ASIAN = r"[\p{Han}\p{Hangul}\p{Hiragana}\p{Katakana}]"
_PATTERNS = {
    Is.COMMA: r"^,$",
    Is.AND: r"^(?i:&|\+|and|und|et)$",
    Is.OPENS: r"""^(?:["“„«(\[]|['‘]\pL{2})""",
    Is.CLOSES: r"""["”“»)\]'’]$""",
    Is.BORN: r"^(?i:n[ée]e|geb\.|geborene)$",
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
    def genders(self) -> pl.DataFrame:
        """Each given `name`, squeezed, and its `gender`: female, male or either."""
        pairs = [(name, gender.lower()) for gender, names in self.words.entries("given_names") for name in names]
        table = pl.DataFrame(pairs, schema={"name": pl.String, "gender": pl.String}, orient="row")
        # Of the spellings that fold to one (René, Rene), the one without accents speaks for it.
        table = table.sort(~pl.col("name").str.contains(r"[^\x00-\x7f]"), maintain_order=True)
        return table.with_columns(name=squeeze(table["name"])).unique("name", keep="last").drop_nulls()

    @cached_property
    def known(self) -> dict[Is, pl.Series]:
        nicknames = pl.Series(list(self.words.mapping("nicknames")), dtype=pl.String)
        return {
            Is.GIVEN: pl.concat([self.genders["name"], squeeze(nicknames)]),
            Is.MOSTLY_GIVEN: self._listed("given_names_mostly"),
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
        tests[Is.GENERATION] = bare.is_in(list(self.generations)) & whole
        tests[Is.TITLE] = bare.is_in(list(self.titles)) & ~(word.str.contains(r"^\pL\.\pL\.?$"))
        tests[Is.CREDENTIAL] = bare.is_in(list(self.credentials))
        particle = bare.is_in(list(self.particles)) & whole & ~word.str.contains(r"^\pL\.?$")
        tests[Is.PARTICLE] = particle | (word == "y")
        frame = pl.DataFrame({"typed": typed, "bare": squeeze(typed), "first": key(typed.str.extract(r"^(\pL+)-"))})
        flags = (test.fill_null(False).cast(pl.UInt32) * kind.value for kind, test in tests.items())
        return frame.select(pl.sum_horizontal(flags).cast(pl.UInt32)).to_series()

    def _listed(self, name: str) -> pl.Series:
        return squeeze(pl.Series(list(self.words.mapping(name)), dtype=pl.String))
