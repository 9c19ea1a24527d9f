"""Finds the column that a name means."""

from collections.abc import Sequence

from qkb.errors import OnefoldError, did_you_mean

_GUARD = "\u2060"  # a word joiner, which shows as nothing


def guarded(name: str) -> str:
    """polars takes the names `*` and `^...$` for patterns, so inside a plan they end in an invisible mark."""
    return name + _GUARD if name == "*" or (name.startswith("^") and name.endswith("$")) else name


def unguarded(name: str) -> str:
    """As it is written out."""
    return bare if guarded(bare := name.removesuffix(_GUARD)) != bare else name


class MissingColumn(OnefoldError):
    def __init__(self, column: str, known: Sequence[str], hint: str = "") -> None:
        super().__init__(f'There is no column "{column}". {did_you_mean(column, known)} {hint}'.strip())
        self.column = column


def find_column(name: str, headings: Sequence[str], hint: str = "") -> str:
    """The exact heading, else the one that differs only in case or outer spaces."""
    if guarded(name) in headings:
        return guarded(name)
    alike = [heading for heading in headings if heading.strip().casefold() == name.strip().casefold()]
    if len(alike) != 1:
        raise MissingColumn(name, alike or headings, hint)
    return alike[0]
