"""From a phone number as dialled to its international digits.

Plain shapes are settled with patterns from libphonenumber's metadata; the library itself gets the rest.
"""

from collections import Counter
from functools import partial

import polars as pl

from qkb.text import each, either, patch

NORTH_AMERICA = ("US", "CA")
# Tried for a column that names no country, beside those whose calling codes it holds.
_LIKELY = ("US", "GB", "DE", "FR", "AU", "NL", "IN", "ES", "IT", "BR", "MX", "JP", "CN", "CH", "BE", "PL", "SE", "IE")
_AMERICAN_LAYOUT = r"^(?:\+1[ .(-]*\d{3}[ .)-]*\d{3}[ .-]*|(?:1[ .-])?\(?[2-9]\d\d[ .)-]+\d{3}[ .-])\d{4}$"
_AMERICAN_DIGITS = r"^1[2-9][0-9]{9}$"
_PUNCTUATION = dict.fromkeys(" ()-./+", "")
_MOST_TRIED = 60
_MAJORITY = 0.8


def digits_of(numbers: pl.Series) -> pl.Series:
    return numbers.str.replace_many(_PUNCTUATION)


def international(numbers: pl.Series, country: str | None) -> tuple[pl.Series, pl.Series]:
    """Each number's digits, behind its calling code if that is known, and whether they can be a whole number."""
    digits, plus = digits_of(numbers), numbers.str.starts_with("+")
    if country in NORTH_AMERICA:
        digits = patch(digits, ~plus & ~digits.str.starts_with("1"), lambda national: "1" + national)
    whole = digits.str.contains(_AMERICAN_DIGITS) & (plus | (country in NORTH_AMERICA))
    # A North American number with a digit too many or too few is past the library's help.
    hopeless = digits.str.contains(r"^1[1-9][0-9]*$") & (plus | (country in NORTH_AMERICA))
    if not country:
        hopeless |= ~plus & ~digits.str.starts_with("00")
    rows = (~whole & ~hopeless).arg_true()
    if len(rows):
        found = _abroad(numbers.gather(rows), country)
        digits = digits.scatter(rows, found.fill_null(digits_of(numbers.gather(rows))))
        whole = whole.scatter(rows, found.is_not_null())
    return digits, whole


def likely_country(numbers: pl.Series) -> str | None:
    """The one country in which most of the numbers without a calling code are valid as typed."""
    numbers = numbers.drop_nulls().unique(maintain_order=True)
    abroad = numbers.str.contains(r"^(?:\+|00)[2-9]")
    if not abroad.any() and numbers.str.contains(_AMERICAN_LAYOUT).sum() * 2 > len(numbers):
        return "US"
    if numbers.is_empty():
        return None
    import phonenumbers

    national = numbers.filter(~numbers.str.contains(r"^(?:\+|00)")).head(_MOST_TRIED)
    coded = numbers.filter(numbers.str.contains(r"^(?:\+|00)")).str.replace("^00", "+").head(_MOST_TRIED)
    codes = Counter(int(digits[: _code_length(digits)]) for digits in _abroad(coded, None).drop_nulls())
    seen = [region for code, _ in codes.most_common(3) if (region := phonenumbers.region_code_for_country_code(code))]
    seen = [region for region in seen if region in phonenumbers.SUPPORTED_REGIONS]
    if national.is_empty():
        return seen[0] if len(seen) == 1 else None

    american = national.str.contains(_AMERICAN_LAYOUT).to_list()
    fits = {region: [_fit(number, region, region in seen) for number in national] for region in {*seen, *_LIKELY}}
    fits["US"] = [2 if laid_out else fit for fit, laid_out in zip(fits["US"], american, strict=True)]
    merits = {region: (len(row) - row.count(0), region in seen, row.count(2)) for region, row in fits.items()}
    best, second = sorted(merits, key=merits.__getitem__, reverse=True)[:2]
    valid_somewhere = sum(map(any, zip(*fits.values(), strict=True)))
    return best if merits[best] > merits[second] and merits[best][0] >= _MAJORITY * valid_somewhere else None


def is_assigned(digits: str) -> bool:
    """Whether the country's numbering plan has such a number."""
    import phonenumbers

    return phonenumbers.is_valid_number(phonenumbers.parse(f"+{digits}"))


def calling_code(digits: pl.Series) -> pl.Series:
    return each(digits.str.head(3), lambda start: start[: _code_length(start)] or None)


def _code_length(digits: str) -> int:
    from phonenumbers import COUNTRY_CODE_TO_REGION_CODE

    return next((n for n in (1, 2, 3) if digits[0] != "0" and int(digits[:n]) in COUNTRY_CODE_TO_REGION_CODE), 0)


def _fit(number: str, region: str, expected: bool) -> int:
    """0: not a number of the region. 1: valid there. 2: also grouped as the region groups it."""
    import phonenumbers

    try:
        parsed = phonenumbers.parse(number, region)
    except phonenumbers.NumberParseException:
        return 0
    usual = phonenumbers.format_number(parsed, phonenumbers.PhoneNumberFormat.NATIONAL)
    typed_groups, usual_groups = ("".join(c if c.isdigit() else " " for c in text).split() for text in (number, usual))
    # The library forgives a missing trunk 0, which would make most numbers valid in most countries.
    as_dialled = expected or "".join(typed_groups).removeprefix("1" * (region == "US")) == "".join(usual_groups)
    return (1 + (typed_groups == usual_groups)) * (as_dialled and phonenumbers.is_valid_number(parsed))


def _abroad(numbers: pl.Series, country: str | None) -> pl.Series:
    """International digits; null for what cannot be a whole number."""
    from phonenumbers import PhoneMetadata, region_code_for_country_code

    home = PhoneMetadata.metadata_for_region(country) if country else None
    numbers = numbers.str.replace(r"^00([1-9])", "+$1") if not home or country in NORTH_AMERICA else numbers
    if home and home.international_prefix:
        numbers = (
            digits_of(numbers)
            .str.replace(f"^(?:{home.international_prefix})", "+")
            .zip_with(~numbers.str.starts_with("+"), numbers)
        )
    digits, plus = digits_of(numbers), numbers.str.starts_with("+")
    plain = digits.str.contains(r"^[0-9]{4,}$")
    code = calling_code(either(plain & plus, digits))
    national = digits.str.slice(code.str.len_chars()).fill_null(digits)
    code = either(plain & ~plus, str(home.country_code) if home else None, code)
    found = numbers.clear(len(numbers))
    for one in code.drop_nulls().unique():
        plan = PhoneMetadata.metadata_for_region_or_calling_code(int(one), region_code_for_country_code(int(one)))
        if plan and plan.general_desc and not plan.national_prefix_transform_rule:
            rows = (code == one).arg_true()
            typed, pattern = national.gather(rows), f"^(?:{plan.general_desc.national_number_pattern})$"
            # A number that reads with and without its first digit as a trunk prefix is left to the library.
            bare = typed.str.strip_prefix(plan.national_prefix or "")
            sure = bare.str.contains(pattern) & ((bare == typed) | ~typed.str.contains(pattern))
            sure &= bare.str.len_chars().is_in(list(plan.general_desc.possible_length))
            found = found.scatter(rows, either(sure & ~(bare.str.starts_with(one) & (bare == typed)), one + bare))
    return found.fill_null(each(numbers.set(found.is_not_null(), None), partial(_by_library, country=country)))


def _by_library(number: str, country: str | None) -> str | None:
    import phonenumbers

    try:
        parsed = phonenumbers.parse(number, country)
    except phonenumbers.NumberParseException:
        return None
    whole = phonenumbers.is_possible_number_with_reason(parsed) == phonenumbers.ValidationResult.IS_POSSIBLE
    # The library skips stray letters and keeps stray zeros. A valid result shows that it was right to.
    doubtful = parsed.italian_leading_zero or any(map(str.isalpha, number))
    if not whole or (doubtful and not phonenumbers.is_valid_number(parsed)):
        return None
    return phonenumbers.format_number(parsed, phonenumbers.PhoneNumberFormat.E164)[1:]
