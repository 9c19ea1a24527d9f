"""Figures as people read them."""

import datetime as dt
import re

TYPES = {
    "empty": "Empty",
    "text": "Text",
    "flag": "Yes or no",
    "integer": "Whole number",
    "decimal": "Decimal number",
    "date": "Date",
    "datetime": "Date and time",
}
_LONGEST = 200


def shown(value: object) -> str:
    """Text shows the spaces at its ends and its control characters, which would hide or act."""
    if isinstance(value, str):
        spaced = re.sub(r"^ +| +$", lambda spaces: "␣" * len(spaces[0]), value[:_LONGEST])
        return re.sub(r"[\x00-\x1f\x7f-\x9f]", lambda found: repr(found[0])[1:-1], spaced) + "…" * (
            len(value) > _LONGEST
        )
    if isinstance(value, dt.datetime):
        return value.isoformat(" ", "seconds").removesuffix(" 00:00:00")
    if isinstance(value, int | float):
        number = float(f"{value:.12g}") if isinstance(value, float) else value
        return format(number, "," if abs(number) >= 10_000 else "").removesuffix(".0")  # a year takes no comma
    return "" if value is None else str(value)


def rounded(number: float) -> float:
    return round(number, 2) if abs(number) >= 1 else float(f"{number:.3g}")


def percent(share: float) -> str:
    """Never 100% or 0% unless it is."""
    near = min(max(share, 0.001), 0.999) if 0 < share < 1 else share
    return f"{100 * near:.1f}".removesuffix(".0") + "%"


def several(count: int, thing: str) -> str:
    return f"{count:,} {thing}{'' if count == 1 else 's'}"


def tone(compliance: float) -> str:
    return "good" if compliance == 1 else "warning" if compliance >= 0.9 else "bad"
