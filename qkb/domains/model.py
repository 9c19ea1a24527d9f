"""A domain, as its file has it."""

from collections.abc import Iterator
from typing import Annotated, Literal, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, model_validator

from qkb.checks import NamedChecks

Status = Literal["Correct", "Corrected", "Suggested", "New", "Invalid"]
Standing = Literal["leading", "synonym", "error", "invalid"]


def _listed(value: object) -> object:
    return value if isinstance(value, list) else [value]


Texts = Annotated[list[str], BeforeValidator(_listed)]
BuiltIn = Literal["countries", "us_states"]
Other = Annotated[str | BuiltIn, Field(json_schema_extra={"editor": "domain"})]  # a path starts beside this domain


class _Part(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True, coerce_numbers_to_str=True)


class Implication(_Part):
    """When some parts of a composite domain have these values, another has one of those."""

    when: dict[str, str] = Field(min_length=1, title="When", description="Each part, and the value that it has.")
    then: dict[str, Texts] = Field(min_length=1, max_length=1, title="Then", description="A part, and what it may be.")
    replaces: Texts = Field(
        default=[],
        title="Replaces",
        description="Values that are corrected, where others are only questioned.",
        json_schema_extra={"advanced": True},
    )

    @property
    def condition(self) -> str:
        return " and ".join(f'{part} is "{value}"' for part, value in self.when.items())


class Domain(_Part):
    extends: Annotated[list[Other], BeforeValidator(_listed)] = Field(
        default=[],
        title="Extends",
        description="Domains whose content this one starts from.",
        json_schema_extra={"item": "domain"},
    )
    invalid: Texts = []
    terms: dict[str, str] = Field(
        default={},
        title="Terms",
        description="Words that are replaced inside a value, such as Corporation by Corp.",
        json_schema_extra={"item": "term"},
    )
    rules: list[NamedChecks] = Field(
        default=[],
        title="Rules",
        description="A value that is not listed, and breaks one, is invalid.",
        json_schema_extra={"item": "rule"},
    )
    parts: dict[str, Other] = Field(
        default={},
        title="Parts",
        description="For a composite domain: its columns, each with its own domain if it has one.",
        json_schema_extra={"item": "part"},
    )
    implies: list[Implication] = Field(
        default=[],
        title="Implications",
        description="What one part says of another, as a city does of its country.",
        json_schema_extra={"item": "implication"},
    )
    values: dict[str, Texts] = {}  # each leading value, and its synonyms
    errors: dict[str, str] = {}  # each known error, and what was meant
    different: dict[str, Texts] = {}  # each value, and the leading values that it is no spelling of

    @model_validator(mode="after")
    def _is_whole(self) -> Self:
        if any(not text.strip() for text in (*self.terms, *self.values, *self.errors.values())):
            raise ValueError("A term or a leading value cannot be blank")
        return self

    def spellings(self) -> Iterator[tuple[str, Standing, str | None]]:
        """Every value that is listed, its standing, and its leading value."""
        yield from ((value, "invalid", None) for value in self.invalid)
        yield from ((leading, "leading", leading) for leading in self.values)
        for leading, synonyms in self.values.items():
            yield from ((synonym, "synonym", leading) for synonym in synonyms)
        yield from ((error, "error", meant) for error, meant in self.errors.items())

    def upon(self, base: "Domain") -> "Domain":
        """Both as one. Where both list a value, this one decides, and the base's synonyms follow their leader."""
        decided = {value.casefold(): leading for value, _, leading in self.spellings()}

        def is_open(value: str, leading: str) -> bool:
            return value.casefold() not in decided and leading not in self.different.get(value, ())

        values = {leading: list(synonyms) for leading, synonyms in self.values.items()}
        for old, synonyms in base.values.items():
            if leading := decided.get(old.casefold(), old):
                values.setdefault(leading, []).extend(synonym for synonym in synonyms if is_open(synonym, leading))
        meant = {error: decided.get(old.casefold(), old) for error, old in base.errors.items() if is_open(error, old)}
        restated = {(implied.condition, *implied.then) for implied in self.implies}
        return Domain.model_construct(
            invalid=[*self.invalid, *(value for value in base.invalid if value.casefold() not in decided)],
            rules=list({rule.name: rule for rule in (*base.rules, *self.rules)}.values()),
            implies=[*self.implies, *(old for old in base.implies if (old.condition, *old.then) not in restated)],
            parts=base.parts | self.parts,
            terms=base.terms | self.terms,
            values=values,
            errors={error: leading for error, leading in meant.items() if leading} | self.errors,
            different=base.different | {v: [*base.different.get(v, ()), *new] for v, new in self.different.items()},
        )
