"""A person's name, from one column or from its parts."""

from collections.abc import Mapping
from functools import partial

import polars as pl

from qkb.base import KnowledgeBase
from qkb.cleansing.fields import Cleansed, Source, kept
from qkb.content import Content
from qkb.definition import Hints, per_distinct, sparing_repeats
from qkb.definitions.family_name import FamilyName
from qkb.definitions.given_name import GivenName
from qkb.definitions.name import Name
from qkb.gender import gender, stated_gender
from qkb.names.grammar import Grammar, Role, family_names, full_name, given_names
from qkb.names.lexicon import EAST_ASIAN
from qkb.names.personal import Personal
from qkb.placeholders import without_placeholders
from qkb.text import either, first_of, joined, squeeze, tidy, translate

# The parts for display are in upper case, and those for matching in lower case.
_FIELDS = (
    "TITLE", "GIVEN", "MIDDLE", "NICKNAME", "FAMILY", "GENERATION", "CREDENTIAL", "REMARK",
    "given", "middle", "family", "suffix", "KEPT", "PROBLEM",
)  # fmt: skip


def cleanse_person(typed: Mapping[Content, pl.Series], knowledge: KnowledgeBase, infer_honorific: bool) -> Cleansed:
    words = knowledge.words
    name, given_name = Name.shared(words), GivenName.shared(words)
    nothing = (some := next(iter(typed.values()))).clear(len(some))

    def read(content: Content, definition: Personal, grammar: Grammar) -> pl.DataFrame:
        if content not in typed:
            return pl.DataFrame(dict.fromkeys(_FIELDS, nothing))
        return sparing_repeats(typed[content], partial(_fields, definition, grammar))

    def affix(content: Content, standard: dict[str, str]) -> tuple[pl.Series, pl.Series]:
        """In standard form or else as typed, and in standard form alone."""
        if content not in typed:
            return nothing, nothing
        text = per_distinct(typed[content], lambda some: without_placeholders(tidy(some), words))
        listed = per_distinct(text, lambda some: translate(squeeze(some), standard))
        return listed.fill_null(text), listed

    whole, given = read("name", name, full_name), read("given_name", given_name, given_names)
    middle = read("middle_name", given_name, given_names)
    family = read("family_name", FamilyName.shared(words), family_names)
    parts = given.to_dict() | family["FAMILY", "CREDENTIAL", "family"].to_dict()
    parts["MIDDLE"] = joined(given["MIDDLE"], middle["GIVEN"], middle["MIDDLE"], middle["KEPT"])
    parts["middle"] = joined(given["middle"], middle["given"], middle["middle"])
    parts["GIVEN"] = first_of(given["GIVEN"], given["KEPT"])
    parts["FAMILY"] = first_of(family["FAMILY"], family["KEPT"])
    for shared in ("GENERATION", "REMARK", "suffix", "PROBLEM"):
        parts[shared] = first_of(family[shared], given[shared], middle[shared])

    # A row's own parts say more than the order of its full name does, unless one of them is missing.
    has_parts = parts["given"].is_not_null() & parts["family"].is_not_null()
    use_whole = ~has_parts & first_of(whole["family"], whole["given"], whole["KEPT"]).is_not_null()
    use_whole |= first_of(parts["GIVEN"], parts["FAMILY"], parts["PROBLEM"]).is_null()
    field = {column: either(use_whole, whole[column], parts[column]) for column in whole.columns}

    field["TITLE"] = first_of(affix("title", name.lexicon.titles)[0], field["TITLE"])
    generation = affix("suffix", name.lexicon.generations)[1]
    credential = either(generation.is_null(), affix("suffix", name.lexicon.credentials)[0])
    field["GENERATION"] = first_of(generation, field["GENERATION"])
    field["CREDENTIAL"] = first_of(credential, field["CREDENTIAL"])

    # Chinese, Japanese and Korean names have the family name first, and are compared whole.
    eastern = field["FAMILY"].str.contains(f"^{EAST_ASIAN}")
    names = joined(field["GIVEN"], field["MIDDLE"], field["NICKNAME"])
    written = either(eastern, joined(field["FAMILY"], names), joined(names, field["FAMILY"]))
    written = joined(joined(field["TITLE"], written, field["GENERATION"]), field["CREDENTIAL"], separator=", ")
    honorific = field["TITLE"]
    if infer_honorific:
        by_name = per_distinct(joined(field["GIVEN"], field["MIDDLE"]), partial(gender, words=words, given_only=True))
        sex = first_of(per_distinct(typed.get("gender", nothing), stated_gender), by_name)
        honorific = honorific.fill_null(translate(sex, {"F": "Ms", "M": "Mr"}))
    standard = {
        "NAME": first_of(either(use_whole, whole["KEPT"]), joined(written, field["REMARK"])),
        "HONORIFIC": honorific,
        **{part: field[part] for part in ("GIVEN", "MIDDLE", "FAMILY")},
        "SUFFIX": joined(field["GENERATION"], field["CREDENTIAL"], separator=", "),
    }
    given_key = either(eastern, None, field["given"])
    matching = {
        "GIVEN": given_key,
        "GIVEN_ALTERNATES": name.nicknames.alternates(given_key),
        "MIDDLE": field["middle"],
        "FAMILY": either(eastern, joined(field["family"], field["given"], separator=""), field["family"]),
        "SUFFIX": first_of(squeeze(generation), field["suffix"]),
    }
    order: tuple[Content, ...] = ("title", "given_name", "middle_name", "family_name", "suffix")
    as_typed = either(use_whole, typed.get("name", nothing), joined(*(typed.get(part, nothing) for part in order)))
    return Cleansed(standard, matching, {"NAME": Source(as_typed, field["PROBLEM"])})


def _fields(definition: Personal, grammar: Grammar, typed: pl.Series) -> pl.DataFrame:
    problem = definition.problem(typed, Hints())
    split = definition.split(typed, grammar)
    fields = {part: either(problem.is_null(), words) for part, words in split.standard_parts().items()}
    fields["given"], fields["middle"] = split.given_keys()
    fields |= {"family": split.family_key(), "suffix": split.affix_key(Role.GENERATION)}
    return pl.DataFrame(fields | {"KEPT": kept(typed, problem), "PROBLEM": problem})
