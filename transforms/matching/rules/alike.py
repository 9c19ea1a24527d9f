"""Values that a definition takes for the same, where equal match codes alone do not show it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

import numpy as np
import polars as pl

from qkb.definition import DEFAULT_SENSITIVITY, Definition, Hints, per_distinct
from qkb.names.personal import Personal, initials
from qkb.text import either, joined, key
from transforms.matching import compare
from transforms.matching.compare import Flags
from transforms.matching.rules.criteria import LEFT, RIGHT, VALUE, Criterion, Leaning, Verdict, keyed

# The fields beside `VALUE`, the code. Those that hold several words have a space around each.
BASE = "base"  # must be equal, or blank in both: the family name
SHORT = "short"  # the value, if it may be an abbreviation
SHORTENED = "shortened"  # its abbreviations
STANDS_FOR = "stands for"  # the codes that it may be a nickname of
CERTAIN = "certain"  # the code, unless the value may stand for another

_NICKNAME, _ABBREVIATION, _PART_MISSING = 0.9, 0.8, 0.8  # scores
_ACRONYM = r"^\pL{2,6}$"

Fields = Callable[[pl.Series, Hints], pl.DataFrame]


@dataclass(frozen=True, eq=False)
class Alike(Criterion):
    abbreviation: str  # what users call one
    parts: Mapping[str, str]  # fields that may be missing but never differ, with their names for users

    def keys(self, fields: pl.DataFrame) -> pl.DataFrame:
        base = fields[BASE].fill_null("") + "|"
        keys = [(base + fields[VALUE], True), (base + "|" + fields[SHORT], True)]
        keys += [(base + code, True) for code in _words(fields[STANDS_FOR])]
        keys += [(base + "|" + short, False) for short in _words(fields[SHORTENED])]
        return keyed(*keys)

    def judge(self, a: pl.DataFrame, b: pl.DataFrame) -> Verdict:
        same = compare.equal(a[VALUE], b[VALUE])
        nickname = _among(b[VALUE], a[STANDS_FOR]), _among(a[VALUE], b[STANDS_FOR])
        short = _among(a[SHORT], b[SHORTENED]) & ~same, _among(b[SHORT], a[SHORTENED]) & ~same
        tests = [same, nickname[0] | nickname[1], short[0] | short[1]]
        score = np.select(tests, [1, _NICKNAME, _ABBREVIATION], 0) * a[BASE].eq_missing(b[BASE]).to_numpy()
        leanings = {VALUE: _leaning(nickname[0] | short[0], nickname[1] | short[1])}
        for part in self.parts:
            leanings[part] = _leaning(a[part].is_null().to_numpy(), b[part].is_null().to_numpy())
            score = np.where(leanings[part], np.minimum(score, _PART_MISSING), score)
            score[compare.differ(a[part], b[part])] = 0
        return Verdict(score.astype(np.float32), score > 0, leanings)

    def finding(self, a: pl.DataFrame, b: pl.DataFrame) -> str:
        for part, name in self.parts.items():
            if compare.differ(a[part], b[part])[0]:
                return f"the {name} differs"
        verdict = self.judge(a, b)
        if not verdict.holds[0]:
            return "different"
        reasons = [f"one has no {name}" for part, name in self.parts.items() if verdict.leanings[part][0]]
        if a[VALUE][0] != b[VALUE][0]:
            short = _among(a[SHORT], b[SHORTENED]) | _among(b[SHORT], a[SHORTENED])
            reasons.insert(0, f"one is {self.abbreviation if short[0] else 'a nickname'}")
        return ", ".join(["alike", *reasons])


def person_fields(definition: Personal, sensitivity: int, by_initial: bool, by_nickname: bool) -> Fields:
    """For full and given names."""

    def coded(given: pl.Series) -> pl.Series:
        if by_nickname or sensitivity > DEFAULT_SENSITIVITY:
            return definition.given_code(given, sensitivity)
        return definition.nicknames.sound(given)

    def of_given(given: pl.Series) -> pl.DataFrame:
        is_initial = given.str.contains(r"^[\p{Latin}\p{Cyrillic}\p{Greek}]$")
        others = either(~is_initial & by_nickname, definition.nicknames.alternates(given)).str.extract(r" (.+)")
        stands_for = _spaced(*(coded(name) for name in _words(others)), like=given)
        formal = definition.nicknames.formal(given) if by_nickname else given
        code = either(is_initial, given + ".", coded(given))
        if sensitivity < 60:
            code, stands_for = code.str.head(1), given.clear(len(given))
        letters = _spaced(given.str.head(1), either(formal.str.head(1) != given.str.head(1), formal.str.head(1)))
        return _frame(code, None, either(is_initial & by_initial, given), letters, stands_for)

    def fields(values: pl.Series, hints: Hints) -> pl.DataFrame:
        parts = definition.match_fields(values, hints)
        found = per_distinct(parts["GIVEN"], of_given).with_columns(middle=initials(parts["MIDDLE"]).str.head(1))
        if "FAMILY" not in parts.columns:
            return found
        family = definition.family_code(parts["FAMILY"].str.extract(r"(\S+)$"), sensitivity)
        # A family name alone is like the same name alone.
        code = found[VALUE].fill_null(either(family.is_not_null(), "?"))
        return found.with_columns(code.alias(VALUE), family.alias(BASE), suffix=parts["SUFFIX"])

    return fields


def organization_fields(definition: Definition, sensitivity: int) -> Fields:
    def fields(values: pl.Series, hints: Hints) -> pl.DataFrame:
        parts = definition.match_fields(values, hints)
        # The C of BBC is a legal form, and that of KFC Inc. is not.
        plain, whole = parts["FIRM_ACRONYM"], compare.acronym(key(values))
        acronyms = _spaced(plain, either(whole.ne_missing(plain), whole))
        short = either(parts["FIRM"].str.contains(_ACRONYM), parts["FIRM"])
        return _frame(definition.code(values, sensitivity, hints), None, short, acronyms, None)

    return fields


def address_fields(definition: Definition, sensitivity: int, number: bool, unit: bool) -> Fields:
    """The code without the house number or the unit, which become fields of their own."""

    def fields(values: pl.Series, hints: Hints) -> pl.DataFrame:
        code, house = definition.code(values, sensitivity, hints), definition.match_fields(values, hints)["NUMBER"]
        flat = code.str.extract(r" #(\S+)")
        if unit:
            code = code.str.replace(r" #\S+", "")
        if number:
            code = code.str.strip_prefix((house + " ").fill_null(""))
        return _frame(code, None, None, None, None).with_columns(number=house, unit=flat)

    return fields


def _frame(code: pl.Series, *others: pl.Series | None) -> pl.DataFrame:
    given = (code.clear(len(code)) if each is None else each for each in others)
    fields = pl.DataFrame(dict(zip((VALUE, BASE, SHORT, SHORTENED, STANDS_FOR), (code, *given), strict=True)))
    return fields.with_columns(
        pl.when(pl.col(SHORT).is_null(), pl.col(STANDS_FOR).is_null()).then(VALUE).alias(CERTAIN)
    )


def _spaced(*words: pl.Series, like: pl.Series | None = None) -> pl.Series:
    return " " + joined(*words) + " " if words or like is None else like.clear(len(like))


def _words(spaced: pl.Series) -> list[pl.Series]:
    """Each row's first word, each row's second word, and so on."""
    words = spaced.str.strip_chars().str.split(" ")
    most = int(words.list.len().fill_null(0).to_numpy().max(initial=0))
    return [words.list.get(place, null_on_oob=True) for place in range(most)]


def _among(word: pl.Series, spaced: pl.Series) -> Flags:
    return compare.contains(spaced, " " + word + " ")


def _leaning(left: Flags, right: Flags) -> Leaning:
    return (LEFT * (left & ~right) + RIGHT * (right & ~left)).astype(np.int8)
