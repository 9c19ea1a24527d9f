"""Columns that only their place among the others gives away, as in a list of people with headings such as c1 or bm."""

import datetime as dt
import re
from collections.abc import Collection, Iterator, Mapping

import polars as pl

_PEOPLE = {"name", "given_name", "family_name"}
_WORD = r"^[\p{L}'-]{2,}$"


def by_layout(contents: Mapping[str, str], values: Mapping[str, pl.Series], headed: Collection[str]) -> dict[str, str]:
    """`contents`, completed. `values` are some of each column's, without blanks. The `headed` say what they hold."""
    found = dict(contents)
    if _PEOPLE & set(found.values()):
        found |= _birth_parts(found, values)
        found |= _second_names(found)
        unknown = {name: values[name] for name in found if name not in headed and values[name].n_unique() > 8}
        found |= _name_parts(found, unknown)
        found |= _street_parts(found, unknown)
    return found


def _birth_parts(contents: Mapping[str, str], values: Mapping[str, pl.Series]) -> dict[str, str]:
    """Three columns in a row that hold a year, a month and a day, in any order."""
    if "birth_date" not in contents.values():
        for names in _runs(contents, 3):
            if all(contents[name] == "number" or contents[name].startswith("birth_") for name in names):
                parts = {name: _date_part(values[name]) for name in names}
                if set(parts.values()) == {"birth_year", "birth_month", "birth_day"}:
                    return parts
    return {}


def _date_part(values: pl.Series) -> str:
    numbers, year = values.cast(pl.Int32, strict=False).fill_null(0), dt.date.today().year
    if _share(numbers.is_between(1, 12)) > 0.9:
        return "birth_month"
    if _share(numbers.is_between(1, 31)) > 0.9:
        return "birth_day"
    return "birth_year" if _share(numbers.is_between(1800, year)) > 0.9 and _share(numbers < year - 25) > 0.4 else ""


def _second_names(contents: Mapping[str, str]) -> dict[str, str]:
    """First name 2 right after First name 1, with no other part of a name between, is the same person's."""
    return {
        second: "middle_name"
        for first, second in _runs(contents, 2)
        if contents[first] == contents[second] == "given_name" and re.sub(r"\d", "", first) == re.sub(r"\d", "", second)
    }


def _name_parts(contents: Mapping[str, str], unknown: Mapping[str, pl.Series]) -> dict[str, str]:
    """Beside one half of a name, varied single words are the other half, and single letters a middle initial."""
    found: dict[str, str] = {}
    other_half = {"given_name": "family_name", "family_name": "given_name"}
    for pair in _runs(contents, 2):
        for name, beside in (pair, pair[::-1]):
            held = {*contents.values(), *found.values()}
            if name not in unknown or contents[name] != "text" or contents[beside] not in other_half:
                continue
            values, half = unknown[name], other_half[contents[beside]]
            if _share(values.str.contains(r"^\p{L}\.?$")) > 0.9:
                found |= {} if "middle_name" in held else {name: "middle_name"}
            elif half not in held and _share(values.str.contains(_WORD)) > 0.8 and values.n_unique() > len(values) / 4:
                found[name] = half
    return found


def _street_parts(contents: Mapping[str, str], unknown: Mapping[str, pl.Series]) -> dict[str, str]:
    """In a list with no address, numbers too large for ages, followed by a word or two."""
    for number, street in _runs(contents, 2):
        held = set(contents.values())
        bare = not held & {"address", "street"} and contents[street] in ("text", "city", "family_name")
        if bare and contents[number] == "number" and {number, street} <= unknown.keys():
            numbers = unknown[number].str.extract("^([0-9]{1,4})$").cast(pl.Int32).fill_null(0)
            housed = _share(numbers > 0) > 0.9 and _share((numbers > 120) & ~numbers.is_between(1900, 2100)) > 0.2
            if housed and _share(unknown[street].str.contains(r"^\S*\p{L}\S*(?: \S+){0,2}$")) > 0.9:
                return {number: "house_number", street: "street"}
    return {}


def _runs(names: Collection[str], length: int) -> Iterator[tuple[str, ...]]:
    return zip(*(list(names)[start:] for start in range(length)), strict=False)


def _share(tests: pl.Series) -> float:
    return float(tests.sum()) / max(len(tests), 1)
