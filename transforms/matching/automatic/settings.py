"""What a plan can say about automatic matching."""

from typing import Annotated, Literal

from pydantic import Field

from qkb.content import Content
from transforms.settings import AnyColumn, Settings

Level = Literal["auto", "person", "household", "company"]
Bits = Annotated[float, Field(ge=-100, le=100)]
BALANCED = 50


class FieldWeights(Settings):
    """What each way of agreeing or differing in one field counts for, in bits."""

    levels: dict[str, Bits] = Field(title="Weights", description="For a value of usual frequency.")
    usual: float = Field(gt=0, le=1, title="Usual frequency", description="Rarer values count for more.")
    repeats: float = Field(
        ge=0, le=1000, title="Own repeats", description="How often a value recurs within one entity."
    )


class Relation(Settings):
    """A way for two rows to belong together, such as being one person or living in one household."""

    weight: Bits = Field(title="Starting weight", description="Before any field is compared, in bits.")
    shares: dict[str, Annotated[float, Field(ge=0, le=1)]] = Field(
        default={}, title="Shares", description="How often each field is in common."
    )
    names: dict[str, Bits] = Field(default={}, title="Names", description="Its own weights for names that are alike.")


class Weights(Settings):
    """All that was learned."""

    fields: dict[str, FieldWeights] = Field(title="Fields", description="The evidence of each field.")
    relations: dict[str, Relation] = Field(
        min_length=1, title="Relations", description="A match, and what is mistaken for one."
    )


class Automatic(Settings):
    """The settings of a step that can match without rules."""

    columns: dict[AnyColumn, Content] = Field(
        default={},
        title="Evidence",
        description="The columns to compare, and what each holds. If empty, all are recognised.",
        json_schema_extra={"when": {"rules": [[]]}, "placeholder": "Every column that says something"},
    )
    level: Level = Field(
        default="auto",
        title="One cluster is one",
        description="Whether to gather the rows of a person, of a household or of a company.",
        json_schema_extra={"when": {"rules": [[]]}, "labels": {"auto": "Whatever the rows describe"}},
    )
    caution: int = Field(
        default=BALANCED,
        ge=0,
        le=100,
        title="Caution",
        description="Lower finds more duplicates, and higher makes fewer wrong matches.",
        json_schema_extra={"when": {"rules": [[]]}, "slider": ["Find more", "Be surer"]},
    )
    weights: Weights | None = Field(
        default=None,
        title="Frozen weights",
        description="Weights to use in place of learning them afresh on each run.",
        json_schema_extra={"hidden": True},
    )
