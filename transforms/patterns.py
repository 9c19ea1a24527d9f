"""Users' regular expressions. polars' engine takes time in step with the text, whatever the pattern."""

import re

import polars as pl

from qkb.errors import OnefoldError


def checked(pattern: str) -> str:
    try:
        pl.Series([""]).str.contains(pattern)
    except pl.exceptions.ComputeError as error:
        cause = re.search("(?m)^error: (.*)", str(error))
        raise OnefoldError(
            f'"{pattern}" is not a regular expression that can be used: {cause[1] if cause else "it is too large"}.'
        ) from error
    return pattern


def groups_of(pattern: str) -> list[str]:
    """The name of each group, or else its number."""
    return pl.Series([""]).str.extract_groups(checked(pattern)).struct.fields


def replacement(text: str, pattern: str) -> str:
    r"""`$1`, `\1` and `${name}` stand for groups of `pattern`. Any other dollar sign is meant as it is."""
    groups = groups_of(pattern)
    known = {*groups, *map(str, range(len(groups) + 1))}

    def spelled(found: re.Match[str]) -> str:
        group = found[1] or found[2]
        return f"${{{group}}}" if group in known else found[0].replace("$", "$$")

    return re.sub(r"[$\\]([0-9]+)|\$\{(\w+)}|\$", spelled, text)
