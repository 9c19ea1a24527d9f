"""From columns to fields: the name, the address and so on, wherever each file keeps them."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import polars as pl

from qkb.content import Content
from qkb.headings import read_headings
from qkb.words import Words
from transforms.matching.automatic import kinds
from transforms.matching.automatic.kinds import Kind
from transforms.matching.automatic.settings import Level

# Each column's match fields, by the column and the field: `("Name", "GIVEN")`.
Parts = Mapping[tuple[str, str], pl.Series]
Origin = tuple[str, str]

_SHORT = 30  # characters
_MOST_SLOTS = 2
_MOST_MINOR = 12
_OF_A_PERSON = {"name", "given_name", "middle_name", "family_name", "suffix", "title", "gender", "job_title",
                "birth_date", "birth_day", "birth_month", "birth_year"}  # fmt: skip
_REACHABLE = {"address", "street", "postcode", "phone", "email", "birth_date", "birth_year", "gender"}


@dataclass(frozen=True)
class Field:
    """One piece of evidence. Its value is in any of its `slots`, as a phone number is in Home or Mobile.
    A slot takes the first of its origins that a row fills."""

    name: str
    kind: Kind
    slots: tuple[tuple[Origin, ...], ...]
    echoes: tuple[Origin, ...] = ()  # other fields that it may repeat, as a song's title may its singer
    host: str | None = None  # the field that may repeat this one

    @property
    def origins(self) -> list[Origin]:
        return [origin for slot in self.slots for origin in slot]


class _Known(NamedTuple):
    name: str
    kind: Kind
    part: str
    slots: int = 1


_KNOWN = (
    _Known("Given name", kinds.GIVEN, "GIVEN"),
    _Known("Middle name", kinds.MIDDLE, "MIDDLE"),
    _Known("Family name", kinds.FAMILY, "FAMILY", _MOST_SLOTS),
    _Known("Jr or Sr", kinds.SUFFIX, "SUFFIX"),
    _Known("Gender", kinds.GENDER, "GENDER"),
    _Known("Date of birth", kinds.BIRTH, "BIRTH"),
    _Known("E-mail", kinds.EMAIL, "EMAIL", _MOST_SLOTS),
    _Known("Phone", kinds.PHONE, "PHONE", _MOST_SLOTS),
    _Known("Web address", kinds.URL, "URL"),
    _Known("Street address", kinds.STREET, "STREET", _MOST_SLOTS),
    _Known("Postcode", kinds.POSTCODE, "POSTCODE"),
    _Known("City", kinds.CITY, "CITY"),
    _Known("Region", kinds.REGION, "REGION"),
    _Known("Country", kinds.REGION, "COUNTRY"),
)


def naming_column(contents: Mapping[str, Content], sample: pl.DataFrame, level: Level, words: Words) -> str | None:
    """The column that names the firm or thing that a row describes. None if rows describe people or households."""
    held = set(contents.values())
    if level in ("person", "household"):
        return None
    variety = {column: sample[column].drop_nulls().n_unique() for column in contents}
    headings = dict(zip(contents, read_headings(list(contents), words), strict=True))
    firms = [column for column, content in contents.items() if content == "organization"]
    texts = [column for column, content in contents.items() if content == "text"]
    titles = [column for column in texts if headings[column].vague & {"name", "title"}]
    people = [column for column, content in contents.items() if content in ("name", "family_name", "given_name")]
    if level == "company":
        return next(iter(firms or titles or texts), None)
    if held & {"birth_date", "birth_year"} or {"given_name", "family_name"} <= held:
        return None
    rivals = {*firms, *titles, *people} or (set() if held & _REACHABLE else set(texts))
    if people and held & _REACHABLE:
        rivals -= set(titles)
    # The first column that is not far less varied than the others: a list of contacts has fewer firms than people.
    most = max((variety[column] for column in rivals), default=0)
    enough = most * (0.8 if people else 0.4)
    first = next((column for column in contents if column in rivals and variety[column] >= enough), None)
    return None if first in people else first


def as_evidence(contents: Mapping[str, Content], naming: str | None, level: Level) -> dict[str, Content]:
    """What each column is taken for at this level. A firm's contact or a song's singer is only some text."""
    if level == "household":
        kept = {"name", "family_name", "address", "street", "house_number", "unit", "po_box", "postcode", "city",
                "region", "country", "phone", "email"}  # fmt: skip
        return {column: content for column, content in contents.items() if content in kept}
    if naming is None:
        return dict(contents)
    return {column: "text" if content in _OF_A_PERSON else content for column, content in contents.items()}


def fields_of(parts: Parts, naming: str | None, level: Level) -> list[Field]:
    """`parts` are those of a sample. Empty columns, row ids and repeated columns make no field."""
    filled = {origin: values for origin, values in parts.items() if values.count()}
    fields, used = [], set[Origin]()

    def having(wanted: Callable[[Origin], bool]) -> list[Origin]:
        origins = [origin for origin in filled if origin not in used and wanted(origin)]
        used.update(origins)
        return origins

    if own := having(lambda origin: origin[0] == naming):
        # Another file's column for the same thing is filled only where this one is not.
        others = having(lambda origin: origin[1] == own[0][1] == "FIRM" and not _both(filled[origin], filled[own[0]]))
        firm = kinds.SITE if any(part == "STREET" for _, part in filled) else kinds.FIRM
        fields.append(Field(own[0][0], firm if own[0][1] == "FIRM" else kinds.TITLE, ((own[0], *others),)))
    for known in _KNOWN:
        origins = [origin for origin in filled if origin not in used and origin[1] == known.part]
        used.update(origins)
        if origins and (level != "household" or known.kind not in (kinds.GIVEN, kinds.MIDDLE, kinds.SUFFIX)):
            origins.sort(key=lambda origin: -filled[origin].count())
            fields.append(Field(known.name, known.kind, _slots(origins, filled, known.slots)))
    seen = [filled[origin] for field in fields for origin in field.origins]
    rest = _other_fields({origin: filled[origin] for origin in filled if origin not in used}, seen)
    fields += sorted(rest, key=lambda field: field.kind != kinds.IDENTIFIER)[:_MOST_MINOR]
    if own and fields[0].kind == kinds.TITLE:
        texts = [field.origins[0] for field in fields if field.kind == kinds.TEXT]
        short = tuple(origin for origin in texts if _mostly(filled[origin].str.len_chars() < _SHORT))
        fields = [replace(field, host=fields[0].name) if field.origins[0] in short else field for field in fields]
        fields[0] = replace(fields[0], echoes=short)
    names = [field.name for field in fields]
    return [
        replace(field, name=f"{field.name} ({place + 1})") if field.name in names[:place] else field
        for place, field in enumerate(fields)
    ]


def _other_fields(filled: Parts, seen: list[pl.Series]) -> Iterator[Field]:
    for origin, values in sorted(filled.items(), key=lambda item: -item[1].count()):
        kind = _kind_of(origin[1], values.drop_nulls())
        if kind and not any(_repeats(values, other) for other in seen):
            seen.append(values)
            yield Field(origin[0], kind, ((origin,),))


def _kind_of(part: str, values: pl.Series) -> Kind | None:
    distinct = values.n_unique()
    if part == "IDENTIFIER":
        return kinds.IDENTIFIER if distinct * 8 > len(values) else kinds.CATEGORY
    if part == "NUMBER":
        return kinds.NUMBER
    if part not in ("TEXT", "FIRM", "JOB_TITLE", "DATE"):
        return None
    return kinds.CATEGORY if part == "DATE" or (distinct <= 12 and distinct * 8 < len(values)) else kinds.TEXT


def _slots(origins: Sequence[Origin], parts: Parts, most: int) -> tuple[tuple[Origin, ...], ...]:
    """An origin that says the same as a slot, or is filled in other rows, only fills that slot's gaps."""
    slots: list[list[Origin]] = []
    for origin in origins:
        fitting = (
            slot
            for slot in slots
            if _repeats(parts[origin], parts[slot[0]]) or not _both(parts[origin], parts[slot[0]])
        )
        if slot := next(fitting, None) or (slots[-1] if len(slots) == most else None):
            slot.append(origin)
        else:
            slots.append([origin])
    return tuple(map(tuple, slots))


def _mostly(tests: pl.Series) -> bool:
    return 2 * tests.sum() > tests.count()


def _both(ours: pl.Series, theirs: pl.Series) -> int:
    return (ours == theirs).count()


def _repeats(ours: pl.Series, theirs: pl.Series) -> bool:
    return (ours == theirs).sum() > 0.8 * _both(ours, theirs) > 0
