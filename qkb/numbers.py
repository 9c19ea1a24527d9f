"""Numbers as people type them."""

from typing import Literal

import polars as pl

DecimalMark = Literal[".", ","]

_CURRENCY = "[$€£¥₹]"
_SPACING = "[ '’\u00a0\u202f]"


def is_number(text: pl.Expr, decimal: DecimalMark) -> pl.Expr:
    mark, other = ("[.]", ",") if decimal == "." else (",", "[.]")
    group = f"(?:{other}|{_SPACING})"
    grouped = f"[1-9][0-9]{{0,2}}(?:{group}[0-9]{{3}})+|[1-9][0-9]?(?:{other}[0-9]{{2}})+{other}[0-9]{{3}}"
    digits = f"(?:(?:[0-9]+|{grouped})(?:{mark}[0-9]+)?|{mark}[0-9]+)(?:[eE][-+]?[0-9]{{1,3}})?"
    signed = rf"(?:[-+−]?{_CURRENCY}?|{_CURRENCY}\s?-?){digits}"
    in_accounts = rf"(?:{_CURRENCY}\s?)?(?:\({_CURRENCY}?{digits}\)|{digits}-)"  # (20.00) and 20.00- are negative
    return text.str.contains(rf"^\s*(?:{signed}|{in_accounts})(?:\s?{_CURRENCY})?\s*$")


def plain_digits(text: pl.Expr, decimal: DecimalMark) -> pl.Expr:
    """Each number as a program would write it, with no grouping or currency; null for what is no number."""
    bare = text.str.replace_all(f"[^0-9eE{decimal}+−(-]", "").str.replace_many([",", "−", "("], [".", "-", "-"])
    bare = bare.str.replace("^(.+)-$", "-$1")
    return pl.when(is_number(text, decimal)).then(bare)


def is_code(text: pl.Expr) -> pl.Expr:
    """Whether a number type would lose something: a leading zero or plus, an id's last digits, a currency.

    Brackets and a closing hyphen count too, since (415) may be no amount.
    """
    too_long = text.str.count_matches("[0-9]") > 15
    return (
        text.str.contains(rf"^\s*(?:\+|-?0[0-9])|\(|-\s*$|[0-9][eE][0-9]|{_CURRENCY}| [0-9]{{3}} [0-9]{{3}}$")
        | too_long
    )
