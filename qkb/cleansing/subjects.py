"""Which columns together describe one person, one address or one other thing."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field

from qkb.content import Content

PERSON: tuple[Content, ...] = ("name", "given_name", "middle_name", "family_name", "title", "suffix", "gender")
LINES: tuple[Content, ...] = ("address", "street")
LOCALITY: tuple[Content, ...] = ("city", "region", "postcode", "country")
BIRTH: tuple[Content, ...] = ("birth_year", "birth_month", "birth_day")
_KIND_OF: dict[Content, Content] = {
    **dict.fromkeys(PERSON, "name"),
    **dict.fromkeys((*LINES, *LOCALITY, "house_number", "unit", "po_box"), "address"),
    **dict.fromkeys(BIRTH, "birth_date"),
}
_UNTOUCHED = ("text", "number", "latitude", "longitude")


@dataclass
class Subject:
    kind: Content
    number: int  # 2 for the second of its kind, such as a shipping address
    columns: dict[Content, list[str]] = field(default_factory=dict)  # only an address line may have several

    @property
    def ending(self) -> str:
        return f"_{self.number}" if self.number > 1 else ""

    @property
    def is_enough(self) -> bool:
        """A gender alone is nobody, and a year alone no date."""
        if self.kind == "name":
            return not self.columns.keys().isdisjoint(("name", "given_name", "family_name"))
        if self.kind == "birth_date":
            return "birth_date" in self.columns or len(self.columns) == len(BIRTH)
        return self.kind not in _UNTOUCHED


def subjects(contents: Mapping[str, Content]) -> list[Subject]:
    """The second column of a content belongs to a second subject. Lines are one address until its town comes."""
    found: dict[tuple[Content, int], Subject] = {}
    seen: Counter[Content] = Counter()
    in_lines = False
    for column, content in contents.items():
        is_line = content in LINES
        part: Content = "address" if is_line else content
        seen[part] += not (is_line and in_lines)
        in_lines = is_line or (in_lines and content not in LOCALITY)
        kind = _KIND_OF.get(part, part)
        found.setdefault((kind, seen[part]), Subject(kind, seen[part])).columns.setdefault(part, []).append(column)
    return [subject for subject in found.values() if subject.is_enough]
