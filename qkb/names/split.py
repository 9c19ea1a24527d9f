"""A column of names as one long column of words, each with the part that it plays."""

import re
from collections.abc import Callable, Mapping
from functools import cached_property, partial

import polars as pl

from qkb.casing import is_one_case, proper_case
from qkb.names.grammar import Grammar, Is, Role, roles_of
from qkb.names.lexicon import Lexicon
from qkb.text import each, joined, key, numbered, patch, patch_frame, replace_words, squeeze, tidy

FAMILY_ROLES = (Role.PARTICLE, Role.FAMILY)
_GLUE = "\x01"
_TO_RESPACE = [*",;.&(", " O ", " o ", " D ", " d ", "-"]
_SMALL = ("and", "und", "et", "née", "(née", "geb.", "c/o", "h.c.")
# A Dutch married name is one word: Jansen-de Boer.
_MARRIED = r"( \pL+-(?i:v[ao]n|de[nr]?|te[nr])) (?:((?i:de[nr]?|'t)) )?(\pL{2})"
# A capital inside these is the bearer's own choice, and so is the lack of one after Mac.
_AS_CHOSEN = (
    r"^(?:(?:Ma?c|D[aeiu]|L[aeo]|Van|Fitz|Jo|Mary|Ann|Lee|Lu|Ja|Ke|Ra|Sha|Ta|[dl]['’]|[ae]l-)\p{Lu}|Ma|Le|De|Di|La|Jo)"
    r"\p{Ll}+$"
)


class Split:
    """Whatever is done to a word is done once for each distinct word."""

    def __init__(self, values: pl.Series, lexicon: Lexicon, grammar: Grammar) -> None:
        self.lexicon = lexicon
        self.values = tidy(values)
        spaced = patch(self.values, (" " + self.values).str.contains_any(_TO_RESPACE), self._spaced)
        may_hold_phrase = spaced.str.contains_any(lexicon.phrase_list, ascii_case_insensitive=True)
        spaced = patch(spaced, may_hold_phrase, partial(each, work=self._glue_phrases))
        words = spaced.str.split(" ").alias("typed").to_frame().with_row_index("row").drop_nulls().explode("typed")
        distinct, places = numbered(words["typed"])
        self.typed = distinct.str.replace_all(_GLUE, " ", literal=True)
        words = words.select("row", word=places, kind=lexicon.kinds(self.typed).gather(places))
        self.words = words.with_columns(role=_roles(words, grammar))
        self._roles_found = set(self.words["role"].unique())

    def as_typed(self, *roles: Role) -> pl.Series:
        return self._gather(roles, lambda words: self.typed.gather(words["word"]))

    def family(self) -> pl.Series:
        return joined(self.as_typed(Role.LATE_PARTICLE), self.as_typed(*FAMILY_ROLES))

    def suffix(self) -> pl.Series:
        return self.as_typed(Role.GENERATION, Role.CREDENTIAL, Role.REMARK).str.strip_chars(", ")

    def nickname(self) -> pl.Series:
        return self.as_typed(Role.NICKNAME, Role.ASIDE).str.strip_chars("\"'“”„‘’«»()[]")

    def has(self, role: Role, kinds: Is) -> pl.Series:
        """Whether each name has a word in this role that may be of one of these kinds."""
        return self._any((self.words["role"] == role.value) & (self.words["kind"] & kinds.value > 0))

    def has_word(self, test: Callable[[pl.Series], pl.Series]) -> pl.Series:
        return self._any(test(self.typed).gather(self.words["word"]))

    def cased(self, *roles: Role, separator: str = " ") -> pl.Series:
        """In standard spelling and casing."""
        return self._gather(roles, self._standard, separator)

    def standard_parts(self) -> dict[str, pl.Series]:
        """In the order of a standard name."""
        parts = {role.name: self.cased(role) for role in (Role.TITLE, Role.GIVEN, Role.MIDDLE, Role.NICKNAME)}
        family = joined(self.cased(Role.LATE_PARTICLE), self.cased(*FAMILY_ROLES))
        return parts | {
            "FAMILY": family.str.replace(r"\bMc ", "Mc"),
            "GENERATION": self.cased(Role.GENERATION),
            "CREDENTIAL": self.cased(Role.CREDENTIAL, separator=", "),
            "REMARK": self.cased(Role.REMARK, Role.ASIDE),
        }

    def given_keys(self) -> tuple[pl.Series, pl.Series]:
        """The given name and the middle names. A hyphen binds: Jean-Paul is not Jean. J.R. is J and R."""
        bound = key(self.typed.str.replace_all("[-‐–]", "").replace(["&", "+"], "and"))
        first, more = bound.str.splitn(" ", 2).struct.unnest()
        given = self._gather((Role.GIVEN,), lambda words: first.gather(words["word"]), separator="")
        spilt = self._gather((Role.GIVEN,), lambda words: more.gather(words["word"]))
        middle = self._gather((Role.MIDDLE,), lambda words: self._keys.gather(words["word"]))
        return with_a_given_name(given, joined(spilt, middle))

    def family_key(self) -> pl.Series:
        """Particles are glued on, so that Van der Berg is Vanderberg. A hyphen is a space."""
        late, family = (
            self._gather(roles, lambda words: self._keys.gather(words["word"]))
            for roles in ((Role.LATE_PARTICLE,), FAMILY_ROLES)
        )
        glued = {word: word + _GLUE for word in (*self.lexicon.particles, "O", "D")}

        def glue(several: pl.Series) -> pl.Series:
            return replace_words(several, glued).str.replace_all(f"{_GLUE} ?", "")

        whole = joined(late, family)
        return patch(whole, whole.str.contains(" ", literal=True), glue)

    def affix_key(self, *roles: Role) -> pl.Series:
        """Titles or suffixes by their standard forms, so that Junior is JR."""
        return self._gather(roles, lambda words: squeeze(self._standard(words)))

    def _any(self, chosen: pl.Series) -> pl.Series:
        return pl.repeat(False, len(self.values), eager=True).scatter(self.words["row"].filter(chosen).unique(), True)

    @cached_property
    def _keys(self) -> pl.Series:
        return key(self.typed)

    @cached_property
    def _cased(self) -> pl.Series:
        typed = self.typed
        cased = proper_case(typed, self.lexicon.words, "name_casing")
        cased = typed.zip_with(typed.str.contains(_AS_CHOSEN), cased)
        initials = typed.str.contains(r"^(?i:[b-df-hj-mp-tv-xz][b-df-hj-np-tv-xz]|[aeo]j)$")
        cased = patch(cased, initials, lambda letters: letters.str.to_uppercase())
        cased = patch(cased, cased.str.contains(r"-.* "), _with_small_particles)
        return cased.replace({word.title(): word for word in _SMALL})

    def _standard(self, words: pl.DataFrame) -> pl.Series:
        lists: Mapping[Role, Mapping[str, str]] = {
            Role.TITLE: self.lexicon.titles,
            Role.GENERATION: self.lexicon.generations,
            Role.CREDENTIAL: self.lexicon.credentials,
            Role.PARTICLE: self.lexicon.particles,
            Role.LATE_PARTICLE: self.lexicon.particles,
        }
        text = self._cased.gather(words["word"])
        linking = (words["role"] == Role.MIDDLE) & (words["kind"] & Is.PARTICLE.value > 0)  # María del Carmen
        text = patch(text, linking & (words["kind"] & Is.LOWER.value > 0), lambda small: small.str.to_lowercase())
        for role, standard in lists.items():
            if role in self._roles_found and len(places := (words["role"] == role).arg_true()):
                typed = self.typed.gather(words["word"].gather(places))
                unlisted = text.gather(places) if role == Role.TITLE else typed
                spelt = squeeze(typed).replace_strict(standard, default=None).fill_null(unlisted)
                if role in (Role.PARTICLE, Role.LATE_PARTICLE):  # Van Dyke or van Dyke is the bearer's choice
                    careful = ~is_one_case(self.values.gather(words["row"].gather(places)))
                    spelt = typed.zip_with(careful & typed.str.contains(r"^.\p{Ll}*\.?$"), spelt)
                text = text.scatter(places, spelt)
        return text

    def _gather(
        self, roles: tuple[Role, ...], spell: Callable[[pl.DataFrame], pl.Series], separator: str = " "
    ) -> pl.Series:
        """For each name, its words in these roles."""
        result = self.values.clear(len(self.values))
        if self._roles_found.isdisjoint(roles):
            return result
        words = self.words.filter(pl.col("role").is_in([role.value for role in roles]))
        found = pl.DataFrame({"row": words["row"], "text": spell(words)}).drop_nulls()
        row = pl.col("row")
        shared = (row == row.shift(1)).fill_null(False) | (row == row.shift(-1)).fill_null(False)
        several = found.filter(shared).group_by("row", maintain_order=True).agg(pl.col("text").str.join(separator))
        for part in (found.filter(~shared), several):
            result = result.scatter(part["row"], part["text"]) if part.height else result
        return result

    def _glue_phrases(self, name: str) -> str:
        return re.sub(self.lexicon.phrases, lambda phrase: phrase[0].replace(" ", _GLUE), name)

    def _spaced(self, names: pl.Series) -> pl.Series:
        """One space between any two words, with a comma as a word."""
        names = names.str.replace(r"^((?:\pL\.)+|(?i:mrs?|ms|dr|prof)\.)(\pL{3})", "$1 $2")
        names = names.str.replace_many({",": " , ", ";": " , ", "(": " (", "&": " & "})
        names = names.str.replace(_MARRIED, f"${{1}}{_GLUE}${{2}}{_GLUE}$3").str.replace(_GLUE * 2, _GLUE, literal=True)
        # O Brien is one name, but John O Smith has an initial.
        apart = names.str.extract(r"(?i)(?:^| )([OD] \pL{3,})")
        is_one = squeeze(apart).is_in(self.lexicon.known[Is.FAMILY].implode())
        names = patch(names, is_one, lambda irish: irish.str.replace(r"(?i)(^| )([OD]) (\pL{3})", f"$1$2{_GLUE}$3"))
        return names.str.replace_all(" {2,}", " ").str.strip_chars(" ")


def _with_small_particles(names: pl.Series) -> pl.Series:
    particles = ("Van", "Von", "De", "Den", "Der", "Ten", "Ter", "'T")
    return names.str.replace_many({f"{word} ": f"{word.lower()} " for word in particles}, leftmost=True)


def with_a_given_name(given: pl.Series, middle: pl.Series) -> tuple[pl.Series, pl.Series]:
    """Where a stray symbol stood for the given name, the first middle name is it."""
    names = pl.DataFrame({"given": given, "middle": middle})
    lacking = given.is_null() & middle.is_not_null()
    given, middle = patch_frame(names, middle, lacking, lambda later: later.str.splitn(" ", 2).struct.unnest())
    return given, middle


def _roles(words: pl.DataFrame, grammar: Grammar) -> pl.Series:
    """Runs the grammar once for each shape: each sequence of kinds of word."""
    shapes = words.group_by(pl.col("row").set_sorted(), maintain_order=True).agg("kind").select("kind")
    distinct = shapes.unique()
    roles = [roles_of(tuple(shape), grammar) for shape in distinct["kind"].to_list()]
    distinct = distinct.with_columns(role=pl.Series(roles, dtype=pl.List(pl.UInt8)))
    return shapes.join(distinct, on="kind", maintain_order="left")["role"].explode()
