"""Finds one kind of value after another, the surest first. What one has found, the next no longer sees."""

from collections.abc import Callable, Collection
from typing import Literal, get_args

import polars as pl

from qkb.base import KnowledgeBase
from qkb.definition import Hints
from qkb.text import either, tidy

Findable = Literal["name", "organization", "phone", "email", "address", "url", "date"]
FINDABLE: tuple[Findable, ...] = get_args(Findable)

_GAP = " | "
_EMAIL = r"[\pL\pN][\pL\pN._%+'-]*@[\pL\pN-]+(?:\.[\pL\pN-]+)*\.\pL{2,}"
_URL = (
    r"""(?i)\b(?:(?:https?://|www\.)[^\s<>"]*[^\s<>"'.,;:!?)\]]"""
    r"""|[a-z0-9-]{2,}(?:\.[a-z0-9-]+)*\.(?-i:com|org|net|edu|gov|co\.uk)\b(?:/[^\s<>"]*[^\s<>"'.,;:!?)\]])?)"""
)
_DATE = (
    r"\b(?:\d{4}-\d\d-\d\d|\d\d?[./-]\d\d?[./-](?:19|20)\d\d|\d\d?/\d\d?/\d\d"
    r"|\d\d?(?:st|nd|rd|th|er|\.)? (?:of )?MONTH\.?,? \d{4}|MONTH\.? \d\d?(?:st|nd|rd|th)?,? \d{4})\b"
)
_CUE = r"(?i:\b(?:tel|telephone|telefon|phone|ph|mobile?|mob|cell|fax|call|ring|text)\b[a-z .:#]{0,12})"
_AMERICAN = r"(?:\+?\b1[ .-]?)?(?:\([2-9]\d\d\) ?|\b[2-9]\d\d[ .-])\d{3}[ .-]\d{4}"
_PHONES = (
    _AMERICAN,
    r"(?:\+1[ .-]?|\b1?)[2-9]\d\d[2-9]\d{6}",
    r"\+[2-9](?:\d{0,2} ?\(\d{1,4}\))?(?:[ ./-]?\d){6,13}",
    r"(?:\(0\d{1,4}\)|\b00?[1-9]\d{0,3})(?:[ ./-]{0,3}\d\d)(?:[ ./-]?\d){3,9}",
    rf"{_CUE}(?:[1-9]\d{{6,10}}|\d{{3}}[ .-]\d{{4}})",
)
_PHONE = rf"(?:{'|'.join(_PHONES)})(?i:,? ?(?:ext\.?|x) ?\d{{1,6}})?\b"
# A number after one of these is no phone number and no house number, however it looks.
_OTHER_NUMBER = (
    r"(?i:\b(?:order|invoice|account|acct|ref|reference|ticket|case|tracking)\b(?: no| number)?[ .:#]*\d[\d-]*)"
    r"|(?i:\bid\b(?: no| number)?[ .:#]*(?:\d{1,4}|\d{6,})\b[\d-]*)"  # five digits may be a ZIP code in Idaho
    r"|\b[A-Z]{2}\d\d ?[0-9A-Z]{4}(?: ?\d{4}){2,6}(?: ?\d{1,3})?\b|[$€£]\d[\d.,]*|\d\d?:\d\d"
)


def find(text: pl.Series, kinds: Collection[Findable], knowledge: KnowledgeBase) -> pl.DataFrame:
    """For each of `kinds`, the list of what each text holds: as typed, in order and without repeats."""
    from qkb.dates import MONTH_NUMBERS
    from qkb.extraction.addresses import address_pattern
    from qkb.extraction.names import find_names

    rest = tidy(text.str.replace_all(r",?[^\S\n]*\n\s*", ", "))
    found: dict[str, pl.Series] = {}

    def take(kind: Findable, pattern: str, check: Callable[[pl.Series], pl.Series]) -> None:
        nonlocal rest
        if kind in kinds:
            found[kind] = _checked(rest.str.extract_all(pattern), check)
        rest = rest.str.replace_all(pattern, _GAP)

    def real(kind: Findable) -> Callable[[pl.Series], pl.Series]:
        """Not a placeholder."""
        return lambda values: values.set(knowledge[kind].code(values, 95, Hints()).is_null(), None)

    take("email", _EMAIL, real("email"))
    take("url", _URL, real("url"))
    take("date", _DATE.replace("MONTH", f"(?i:{'|'.join(MONTH_NUMBERS)})"), real("date"))
    rest = rest.str.replace_all(_OTHER_NUMBER, _GAP)
    take("phone", _PHONE, lambda numbers: real("phone")(_dialled(numbers, knowledge)))
    if {"address", "name", "organization"} & {*kinds}:
        take("address", address_pattern(knowledge.words), lambda found: _addresses(found, knowledge))
    if {"name", "organization"} & {*kinds}:
        for kind, lists in find_names(rest, knowledge.words).items():
            found[kind] = _checked(lists, tidy)
    return pl.DataFrame({kind: found[kind] for kind in kinds})


def _dialled(numbers: pl.Series, knowledge: KnowledgeBase) -> pl.Series:
    """Without the word that announced it, and without a number that merely follows it."""

    def is_whole(some: pl.Series) -> pl.Series:
        return knowledge["phone"].standardize(some, Hints()).is_not_null()

    numbers = numbers.str.replace(f"^{_CUE}", "")
    shorter = either(~is_whole(numbers), numbers.str.extract(r"^(\+.*) \d{1,5}$"))
    return either(is_whole(shorter), shorter, numbers)


def _addresses(found: pl.Series, knowledge: KnowledgeBase) -> pl.Series:
    """Not "2 items on the way", nor the last word of "5 High St, Please". A postcode leaves no doubt."""
    everyday = f"(?i:{'|'.join(map(pl.escape_regex, knowledge.words.mapping('everyday')))})"
    doubtful = ~found.str.contains(r"\d{4}$|\d ?[A-Za-z][A-Za-z\d]$|\d{4} .*\p{Lu}")
    found = either(doubtful, found.str.replace(rf"\.?, {everyday}(?: \D*)?$", ""), found)
    in_a_sentence = found.str.contains(r"^\d[^,]* \p{Ll}+$") & found.str.contains(rf"^\S+(?: \S+)* {everyday} ")
    return either(doubtful & in_a_sentence, None, found)


def _checked(lists: pl.Series, check: Callable[[pl.Series], pl.Series]) -> pl.Series:
    """`check` gives null for what is not to be kept."""
    rows = lists.alias("value").to_frame().with_row_index("row").explode("value", empty_as_null=True)
    rows = rows.with_columns(value=check(rows["value"]))
    kept = rows.drop_nulls().unique(maintain_order=True).group_by("row", maintain_order=True).agg("value")
    every = lists.alias("value").to_frame().with_row_index("row").select("row")
    return every.join(kept, on="row", how="left", maintain_order="left")["value"]
