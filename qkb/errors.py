"""The one kind of error that users are meant to read."""

from collections.abc import Iterable
from difflib import get_close_matches


class OnefoldError(Exception):
    """A cause and a way out, in words. Shown without a traceback."""


def did_you_mean(wanted: str, known: Iterable[str], most_listed: int = 12) -> str:
    """A sentence that offers the nearest of `known`, or else lists them."""
    names = {name.casefold(): name for name in known}
    if near := get_close_matches(wanted.casefold(), names, n=1):
        return f'Did you mean "{names[near[0]]}"?'
    listed = ", ".join(f'"{name}"' for name in list(names.values())[:most_listed])
    return f"Choose from {listed}{', ...' if len(names) > most_listed else '.'}" if names else ""
