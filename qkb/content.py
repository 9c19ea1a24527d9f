"""What each column holds, judged from its heading, its values and its neighbours.

A heading proposes and the values may refuse. Only where no heading holds are the definitions asked, which is slower.
"""

import datetime as dt
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, cast, get_args

import polars as pl

from qkb.base import DefinitionName, KnowledgeBase
from qkb.dates import parse_dates
from qkb.headings import Heading, read_headings
from qkb.identification import likeness
from qkb.layouts import by_layout
from qkb.placeholders import is_placeholder
from qkb.text import key, keyed

Part = Literal[
    "middle_name", "title", "suffix", "gender", "house_number", "street", "unit", "po_box",
    "birth_day", "birth_month", "birth_year", "latitude", "longitude", "number",
]  # fmt: skip
Content = Literal[DefinitionName, Part]
CONTENTS: tuple[Content, ...] = get_args(Content)

CONTENT_TITLES: dict[Content, str] = {content: content.capitalize().replace("_", " ") for content in CONTENTS} | {
    "name": "Person's name", "title": "Title before a name", "suffix": "Suffix after a name",
    "region": "State or region", "email": "E-mail address", "phone": "Phone number", "url": "Web address",
    "birth_date": "Date of birth", "unit": "Flat or suite", "po_box": "PO box",
}  # fmt: skip

_DEFINITION_OF: dict[str, DefinitionName] = {
    "middle_name": "given_name", "street": "address", "house_number": "identifier", "unit": "identifier",
    "po_box": "identifier",
}  # fmt: skip
_SAMPLE = 300
_LETTERS = r"^[^0-9@]+$"
_NUMBER = r"^[-+$€£]? ?[0-9][0-9.,' ]*(?:[eE][-+]?[0-9]+)? ?[%€]?$"
_EMAIL, _URL = r"[^ @]@[^ @]+\.", r"(?i)^(?:https?://|www\.)"
_SEXES = r"(?i)^(?:[mfwvhuxdo0129]|(?:fe)?male|(?:wo)?man|m.nnlich|weiblich|homme|femme|vrouw|ma[sl]\w+|fem\w+)$"
# What most values must look like for a heading to be believed.
_MUST_LOOK = {
    "name": _LETTERS, "given_name": _LETTERS, "middle_name": _LETTERS, "family_name": _LETTERS,
    "title": r"^[^0-9@]{1,20}$", "suffix": r"^[^@]{1,10}$", "gender": _SEXES,
    "organization": r"^[^0-9@]{2}|^[^@]* [^0-9@]{2}", "job_title": r"^[^0-9@]{2}",
    "address": r"^[^@]*[^ -@][^ -@][^@]*$", "house_number": r"^[^0-9]{0,4}[0-9].{0,9}$",
    "unit": r"^.{0,12}[0-9].{0,6}$|^.$", "po_box": "[0-9]", "city": r"^[^0-9@]{2}", "region": _LETTERS,
    "country": _LETTERS, "postcode": r"^.{0,4}[0-9].{1,9}$", "email": "@",
    "phone": r"^[^@]{0,9}(?:[0-9][^0-9]{0,3}){6}", "url": r"\.[A-Za-z]{2}",
    "birth_day": r"^[0-3]?[0-9](?:\.0)?$", "birth_month": r"^[01]?[0-9](?:\.0)?$|^[^0-9]{3,9}$",
    "birth_year": r"^(?:1[0-9]|20)?[0-9]{2}(?:\.0)?$",
    "latitude": r"^-?[0-9]{1,2}(?:[.,][0-9]+)?$", "longitude": r"^-?[0-9]{1,3}(?:[.,][0-9]+)?$",
    "number": _NUMBER, "identifier": "", "text": "",
}  # fmt: skip
_WORDED: tuple[DefinitionName, ...] = (
    "country", "region", "organization", "name", "job_title", "given_name", "family_name", "city", "address",
)  # fmt: skip
_NAMED: tuple[DefinitionName, ...] = ("organization", "name", "given_name", "family_name", "country", "city")
_NUMBERED: tuple[DefinitionName, ...] = ("date", "phone", "postcode", "address", "organization")


def definition_of(content: Content) -> DefinitionName:
    """The definition that standardizes and codes such a column."""
    return _DEFINITION_OF.get(content, "text") if content in get_args(Part) else cast(DefinitionName, content)


def guess_columns(sample: pl.DataFrame, knowledge: KnowledgeBase) -> dict[str, Content]:
    """Every column's content; `text` where nothing is known."""
    headings = read_headings(sample.columns, knowledge.words)
    columns = {
        values.name: _Column(heading, values, knowledge) for heading, values in zip(headings, sample, strict=True)
    }
    guessed = {name: column.by_heading() for name, column in columns.items()}
    headed = set(guessed.values())
    contents = {name: guessed[name] or column.by_values(headed) for name, column in columns.items()}
    values = {name: column.values for name, column in columns.items()}
    return cast(dict[str, Content], by_layout(contents, values, [name for name in guessed if guessed[name]]))


@dataclass
class _Column:
    heading: Heading
    sample: pl.Series
    knowledge: KnowledgeBase

    @cached_property
    def values(self) -> pl.Series:
        if self.sample.dtype.is_nested() or self.sample.dtype in (pl.Binary, pl.Object, pl.Duration):
            return pl.Series(dtype=pl.String)
        filled = self.sample.drop_nulls()
        text = filled.gather_every(len(filled) // (3 * _SAMPLE) + 1).cast(pl.String).str.strip_chars().str.head(200)
        text = text.filter(~is_placeholder(text, self.knowledge.words, real=("NA",) if self._is_short(text) else ()))
        text = text.gather_every(len(text) // _SAMPLE + 1)
        return text.str.strip_suffix(".0") if self.sample.dtype.is_float() else text

    @staticmethod
    def _is_short(text: pl.Series) -> bool:
        return bool((text.str.len_bytes() <= 2).all())

    def share(self, pattern: str) -> float:
        return _mean(self.values.str.contains(pattern))

    def known_share(self, kind: DefinitionName, at_least: float = 0.5) -> float:
        return _mean(likeness(self.values, [kind], self.knowledge)[kind] >= at_least)

    def listed_share(self, name: str) -> float:
        return _mean(key(self.values).is_in(keyed(self.knowledge.words.mapping(name))))

    def by_heading(self) -> str | None:
        vague = self.heading.vague
        if self.share(_EMAIL) > 0.6 and self.share(r" .* .* .* ") < 0.5:
            return "email"
        if "kind" in vague:  # phone type
            return None
        for content in self.heading.contents:
            if content in ("date", "birth_date"):
                if found := self._dated(content):
                    return found
            elif "id" in vague and content not in ("phone", "house_number", "country", "region", "unit"):
                return None
            elif self._looks_like(content):
                return self._address_part() if content == "address" else content
        return None

    def _looks_like(self, content: str) -> bool:
        if content not in _MUST_LOOK:
            return False
        if self.values.is_empty():
            return True
        if self.share(_MUST_LOOK[content]) < 0.5 or (content != "url" and self.share(_URL) > 0.5):
            return False
        if content in ("country", "region"):  # a "state" may be open or closed, and a "region" North or EMEA
            return self.known_share(cast(DefinitionName, content)) >= 0.3 or self._many_places()
        if content == "phone":
            return self.share(r"^[0-9]{4}-[0-9]{2}-[0-9]{2}") < 0.5
        if content in ("given_name", "family_name", "city"):  # "last contact" may be a note
            return self.share(r" .* .* .* ") < 0.5 and self.share(r"(?i)^(?:yes|no|true|false)$") < 0.5
        return True

    def _many_places(self) -> bool:
        return self.values.n_unique() > 12 and self.share(r" .* .* .* ") < 0.2

    def _dated(self, content: str) -> str | None:
        if self.values.is_empty() or self.sample.dtype in (pl.Date, pl.Datetime) or self.known_share("date") >= 0.4:
            return content
        parts = ("birth_year", "birth_day") if content == "birth_date" else ()
        fitting = [part for part in parts if self.share(_MUST_LOOK[part]) > 0.9]
        return None if not fitting else "birth_year" if self.share("^[0-9]{4}") > 0.5 else fitting[-1]

    def _address_part(self) -> str:
        if self.values.is_empty():
            return "address"
        if self.share(r"(?i)^(?:#|apt|apartment|suite|ste|unit|flat|floor|fl|room|rm)\.? ?#? ?[0-9A-Z-]{1,6}$") > 0.7:
            return "unit"
        return "address" if self.share(r"(?:^|[^0-9A-Za-z])[0-9]+[A-Za-z]?(?:$|[^0-9A-Za-z])") > 0.3 else "street"

    def by_values(self, neighbours: set[str | None]) -> str:
        vague = self.heading.vague
        if self.sample.dtype in (pl.Date, pl.Datetime):
            return self._date_kind(neighbours)
        beside_street = "street" in neighbours and "house_number" not in neighbours and not self.heading.contents
        if "number" in vague and beside_street and self.share(r"^[0-9]{1,4} ?[A-Za-z]?$") > 0.7:
            return "house_number"
        if self.share(_URL) > 0.6:
            return "url"
        if self.values.is_empty():
            return "identifier" if "id" in vague else "text"
        if self.share("[0-9]") > 0.5:
            return self._with_digits(neighbours)
        return self._without_digits(neighbours)

    def _with_digits(self, neighbours: set[str | None]) -> str:
        vague, numeric = self.heading.vague, self.share(_NUMBER) > 0.9
        if self.share(r"^[0-9]{4}-[0-9]{2}-[0-9]{2}") > 0.9 and self.known_share("date") > 0.9:
            return self._date_kind(neighbours)
        if "id" in vague and self.share(" .* ") < 0.5:
            return "identifier"
        if self.share(r"^[0-9]+$") > 0.9:
            return self._digits_only(neighbours)
        kinds = _NUMBERED[:3] if self.share(r"[^ -@][^ -@] ") < 0.3 else _NUMBERED
        best = self._likeliest(("organization",) if "name" in vague and len(kinds) > 3 else kinds, 0.5)
        if best == "date":
            return self._date_kind(neighbours)
        if best or numeric:
            return best or "number"
        varied = self.values.n_unique() > 0.5 * len(self.values) or "number" in vague
        return "identifier" if varied and self.share(" .* ") < 0.2 and self.share(":") < 0.5 else "text"

    def _digits_only(self, neighbours: set[str | None]) -> str:
        values, vague = self.values, self.heading.vague
        if self.share(r"^[0-9]{8}$") > 0.9 and self.known_share("date") > 0.9:
            return self._date_kind(neighbours)
        has_town = bool(neighbours & {"city", "region", "address", "street"})
        numbered_in_turn = len(values) > 2 and values.is_sorted() and values.n_unique() == len(values)
        if not vague and not numbered_in_turn:
            zip_codes = self.share(r"^[0-9]{5}$") > 0.85 and (has_town or 0 < self.share("^0") < 0.5)
            if zip_codes and "postcode" not in neighbours:
                return "postcode"
            if self.share(r"^[0-9]{10,11}$") > 0.8 and self.known_share("phone", 0.6) > 0.9:
                return "phone"
        lengths = values.str.len_bytes()
        coded = self.share("^0[0-9]") > 0 or (lengths.n_unique() == 1 and lengths[0] > 4)
        return "identifier" if coded or ("number" in vague and values.n_unique() > 0.5 * len(values)) else "number"

    def _without_digits(self, neighbours: set[str | None]) -> str:
        vague, single_words = self.heading.vague, self.share("^[^ ]+$")
        if self.share(_SEXES) > 0.9 and self.share("(?i)^[fwv]") > 0 and self.share("(?i)^[mh]") > 0:
            return "gender"
        if self.share("^.{2,12}$") > 0.9 and self.listed_share("name_titles") > 0.7:
            return "title"
        if "name" in vague and single_words > 0.6 and len(neighbours & {"given_name", "family_name"}) == 1:
            # Name beside Vorname, or Nombre beside Apellidos.
            return "family_name" if "given_name" in neighbours else "given_name"
        if "id" in vague and single_words > 0.9:
            return "identifier"
        if single_words > 0.9 and self.share(r"^[^.]+\.[a-z.]{2,}") > 0.8 and self.known_share("url") > 0.7:
            return "url"
        if self.share(" .* .* .* .* .* .* ") > 0.4 or "kind" in vague or "text" in self.heading.contents:
            return "text"
        if "title" in vague:
            return self._likeliest(("job_title",), 0.3) or "text"
        if "name" in vague:
            return self._likeliest(_NAMED, 0.3) or self._unlisted_names(neighbours)
        # A few repeated words are a category, though they may be names as well: Gold, Silver, Brown.
        varied = self.values.n_unique() >= min(20, 0.4 * len(self.values))
        return self._likeliest(_WORDED if varied else ("country", "region", "job_title"), 0.45) or "text"

    def _unlisted_names(self, neighbours: set[str | None]) -> str:
        """What has an address or a phone, and is no person, is a firm. Else it may be a product."""
        if neighbours & {"birth_date", "birth_year", "gender", "title", "job_title", "organization"}:
            return "name"
        return "organization" if neighbours & {"address", "street", "phone", "email", "postcode", "url"} else "text"

    def _likeliest(self, kinds: tuple[DefinitionName, ...], least: float) -> str | None:
        scores = likeness(self.values, kinds, self.knowledge)
        # A faint likeness is what any word has.
        means = {kind: _mean(scores[kind] * (scores[kind] >= 0.45)) for kind in kinds}
        if "organization" in means:  # many firms bear a person's name, or no mark at all
            means["organization"] *= 1.5
        if "city" in means:  # the list holds only the larger ones
            means["city"] *= 1.3
        best = max(means, key=means.__getitem__)
        return best if means[best] >= least else None

    def _date_kind(self, neighbours: set[str | None]) -> str:
        """Beside people, dates that lie decades back and far apart are their birthdays."""
        if (
            self.heading.contents
            or "birth_date" in neighbours
            or not neighbours & {"name", "given_name", "family_name"}
        ):
            return "date"
        years = parse_dates(self.values, "day_first", years_ahead=0).dt.year().drop_nulls()
        older = _mean(years < dt.date.today().year - 25)
        return "birth_date" if older > 0.5 and cast(float, years.std() or 0) > 7 else "date"


def _mean(values: pl.Series) -> float:
    return cast(float, values.mean() or 0.0)
