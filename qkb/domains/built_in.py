"""The domains that need no file. They come from the knowledge base's lists, which a project can extend."""

from typing import get_args

from qkb.domains.model import BuiltIn, Domain
from qkb.words import Words

BUILT_IN: tuple[BuiltIn, ...] = get_args(BuiltIn)
TITLES = {"countries": "Countries", "us_states": "US states"}


def built_in(name: str, words: Words) -> Domain:
    if name == "countries":
        return Domain.model_construct(values=places(words, "countries", "country_names"))
    return Domain.model_construct(values=places(words, "regions", "region_names", prefix="US-"))


def places(words: Words, *lists: str, prefix: str = "") -> dict[str, list[str]]:
    """Each place's name, and its code and other names."""
    spellings: dict[str, list[str]] = {}
    for name in lists:
        for code, names in words.entries(name):
            if code.startswith(prefix) and names:
                spellings.setdefault(code, []).extend(names)
    return {name: [code.removeprefix(prefix), *others] for code, (name, *others) in spellings.items()}
