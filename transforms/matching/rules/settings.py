"""Rules, as a plan writes them."""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from qkb.base import DefinitionName
from qkb.definition import STRICTEST
from transforms.settings import AnyColumn, Sensitivity, Settings
from transforms.step import listed

Strictness = Literal["exact", "strict", "normal", "relaxed", "loose", "very_loose", "loosest"]
SENSITIVITIES: dict[Strictness, int] = {
    "exact": STRICTEST, "strict": 90, "normal": 85, "relaxed": 80, "loose": 75, "very_loose": 65, "loosest": 55,
}  # fmt: skip
_INEXACT = [level for level in SENSITIVITIES if level != "exact"]
_PEOPLE = ["name", "given_name"]

Compared = Annotated[AnyColumn, Field(title="Column", description="The column that is compared.")]


def _option(default: bool, title: str, description: str, definitions: list[str]) -> bool:
    when = {"definition": definitions, "strictness": _INEXACT}
    extra = {"when": when, "advanced": True}
    return Field(default=default, title=title, description=description, json_schema_extra=extra)  # type: ignore[arg-type]


class Alike(Settings):
    """Is alike"""

    column: Compared
    definition: DefinitionName = Field(title="As", description="The kind of value, which says what counts as alike.")
    strictness: Strictness = Field(
        default="normal",
        title="Strictness",
        description="Exact ignores only formatting. Each looser level lets more values be alike.",
        json_schema_extra={"advanced": False},
    )
    sensitivity: Sensitivity | None = Field(
        default=None,
        title="Sensitivity",
        description="A match code's sensitivity from 50 to 95, in place of the strictness.",
        json_schema_extra={"advanced": True, "placeholder": "By the strictness"},
    )
    initials: bool = _option(True, "Initials", "J. Doe is like John Doe.", _PEOPLE)
    nicknames: bool = _option(True, "Nicknames", "Ted is like Theodore, and like Edward.", _PEOPLE)
    acronyms: bool = _option(True, "Acronyms", "KFC is like Kentucky Fried Chicken.", ["organization"])
    missing_number: bool = _option(False, "House number may be missing", "Oak St is like 12 Oak St.", ["address"])
    missing_unit: bool = _option(False, "Unit may be missing", "12 Oak St is like 12 Oak St Apt 3.", ["address"])

    @property
    def level(self) -> int:
        return self.sensitivity or SENSITIVITIES[self.strictness]


class Similar(Settings):
    """Is similar"""

    column: Compared
    similar: float = Field(
        gt=0,
        le=1,
        title="At least",
        description="The share of the longer value that needs no edit. Case, accents and punctuation do not count.",
    )
    any_order: bool = Field(default=False, title="Words in any order", description="Doe John is John Doe.")


class Edits(Settings):
    """Has few typos"""

    column: Compared
    edits: int = Field(
        ge=0,
        le=10,
        title="At most",
        description="Characters added, dropped, changed or swapped. Case, accents and punctuation do not count.",
    )


class Within(Settings):
    """Is close"""

    column: Compared
    within: float = Field(gt=0, title="Within", description="The greatest difference: for dates, in days.")
    percent: bool = Field(default=False, title="Per cent", description="Of the larger of two numbers.")

    @model_validator(mode="after")
    def _less_than_all(self) -> Self:
        if self.percent and self.within >= 100:
            raise ValueError("A difference in per cent must be less than 100.")
        return self


Condition = AnyColumn | Alike | Similar | Edits | Within


class Weighted(Settings):
    """A column's part in a score."""

    column: Compared
    weight: float = Field(gt=0, le=100, title="Weight", description="Its share of the score, out of 100.")
    compare: Literal["similar", "equal"] | DefinitionName = Field(
        default="similar",
        title="Compare",
        description="Similar earns the weight in proportion, from 60% up. A kind of value earns it if alike.",
        json_schema_extra={"labels": {"similar": "Similar spelling", "name": "Person's name"}},
    )

    @property
    def condition(self) -> Condition:
        if self.compare == "equal":
            return self.column
        if self.compare == "similar":
            return Similar(column=self.column, similar=0.6)
        return Alike(column=self.column, definition=self.compare)


class Rule(Settings):
    """Two rows match if all its conditions hold, and their weighted columns reach the minimum score."""

    name: str = Field(
        default="",
        title="Name",
        description="Shown in match_rule.",
        json_schema_extra={"placeholder": "Named after its columns"},
    )
    all: list[Condition] = Field(
        default=[],
        title="Rows match if",
        description="Conditions that must all hold. A blank never matches.",
        json_schema_extra={"item": "condition", "joiner": "and"},
    )
    weighted: list[Weighted] = Field(
        default=[],
        title="Weighted columns",
        description="Each earns up to its weight, and the weights add up to 100. A blank earns nothing.",
        json_schema_extra={"item": "weighted column", "joiner": "plus", "advanced": True},
    )
    minimum: float = Field(
        default=80,
        gt=0,
        le=100,
        title="Minimum score",
        description="What the weighted columns must earn together, out of 100.",
        json_schema_extra={"advanced": True},
    )
    enabled: bool = Field(
        default=True,
        title="Use this rule",
        description="A rule that is switched off stays in the plan.",
        json_schema_extra={"advanced": True},
    )

    @model_validator(mode="after")
    def _complete(self) -> Self:
        if self.enabled and not (self.all or self.weighted):
            raise ValueError("Give the rule a condition.")
        total = sum(each.weight for each in self.weighted)
        if self.enabled and self.weighted and abs(total - 100) > 0.11:  # three times 33.3 will do
            raise ValueError(f"The weights add up to {total:g}. They must add up to 100.")
        return self

    @property
    def label(self) -> str:
        columns = [*map(column_of, self.all), *(each.column for each in self.weighted)]
        return self.name.strip() or listed(list(dict.fromkeys(columns)), 4)

    def relaxed(self) -> list[Self]:
        """The rule with each of its demands eased in turn. What only these match is a near miss."""
        changes: list[dict[str, object]] = [
            {"all": [*self.all[:place], _eased(condition), *self.all[place + 1 :]]}
            for place, condition in enumerate(self.all)
        ]
        changes += [{"minimum": self.minimum * 0.875}] if self.weighted else []
        return [self.model_copy(update={**change, "name": self.label}) for change in changes]


def column_of(condition: Condition) -> str:
    return condition if isinstance(condition, str) else condition.column


def _eased(condition: Condition) -> Condition:
    if isinstance(condition, Similar):
        return condition.model_copy(update={"similar": condition.similar * 0.875})
    if isinstance(condition, Edits):
        return condition.model_copy(update={"edits": condition.edits + 1})
    if isinstance(condition, Within):
        return condition.model_copy(update={"within": min(condition.within * 2, 99 if condition.percent else 1e300)})
    return Similar(column=column_of(condition), similar=0.8)
