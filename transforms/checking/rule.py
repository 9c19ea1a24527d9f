"""A rule: what it demands of which columns, and what happens to the rows that break it."""

from typing import Annotated, Any, Literal, Self

from pydantic import Field, field_validator, model_validator

from qkb.checks import Checks
from qkb.domains.built_in import TITLES
from transforms.correction.domains import DomainName
from transforms.scripts import compiled
from transforms.settings import AnyColumn, Columns, File, Name, PythonCode, SqlExpression
from transforms.step import listed

Action = Literal["ignore", "report", "cleanse", "stop"]
Strategy = Literal["blank", "similarity", "soundex", "code"]
_ACTIONS: dict[str, Any] = {
    "report": "Send to the errors output",
    "cleanse": "Cleanse",
    "stop": "Stop the run",
    "ignore": "Only count",
}
_STRATEGIES: dict[str, Any] = {
    "blank": "Blanking the value",
    "similarity": "The most similar allowed value",
    "soundex": "The allowed value with its Soundex",
    "code": "Python code",
}


class Demands(Checks):
    """The part of a rule that can be saved, and used on other columns and in other plans."""

    name: str = Field(default="", title="Name", description="What the rule is called where it is broken.")
    domain: DomainName | None = Field(
        default=None, title="In domain", description="Its leading values and their synonyms are allowed."
    )
    unique: bool = Field(
        default=False, title="Unique", description="No two rows have the same values in the rule's columns."
    )
    expression: SqlExpression | None = Field(
        default=None, title="Expression", description="What must hold of each row, such as shipped >= ordered."
    )

    def demands(self) -> list[str]:
        phrases = (self.domain and f"in {TITLES.get(self.domain, self.domain)}", self.unique and "unique")
        return [*super().demands(), *(phrase for phrase in phrases if isinstance(phrase, str))]


class Rule(Demands):
    """A rule"""

    column: Columns = Field(
        default=[], title="Columns", description="Each is checked by itself, but they are unique together."
    )
    depends_on: Columns = Field(
        default=[], title="Depends on", description="Rows that agree in these must agree in the rule's column."
    )
    refers_to: AnyColumn | None = Field(
        default=None, title="Refers to", description="The column that must hold each value, usually in another input."
    )
    refers_in: int | None = Field(
        default=None,
        ge=1,
        title="Of input number",
        description="1 is the checked table itself.",
        json_schema_extra={"placeholder": "The first other input that has it"},
    )
    saved_in: Annotated[Name, File(kind="rules")] | None = Field(
        default=None, title="Saved in", description="A file of rules. This one demands what its namesake there does."
    )
    action: Action = Field(
        default="report",
        title="When broken",
        description="What happens to a row that breaks the rule.",
        json_schema_extra={"labels": _ACTIONS},
    )
    strategy: Strategy = Field(
        default="blank",
        title="Cleanse by",
        description="A row that still breaks the rule afterwards goes to the errors output.",
        json_schema_extra={"labels": _STRATEGIES, "when": {"action": ["cleanse"]}},
    )
    code: PythonCode | None = Field(
        default=None,
        title="Code",
        description="Python that rebinds value, the cell's text or None. It can read row and params.",
        json_schema_extra={"when": {"action": ["cleanse"], "strategy": ["code"]}},
    )

    @field_validator("code")
    @classmethod
    def _code_compiles(cls, code: str | None) -> str | None:
        compiled(code or "")
        return code

    @model_validator(mode="after")
    def _is_complete(self) -> Self:
        rule, cleanses = f'The rule "{self.label}"', self.action == "cleanse"
        if not (self.demands() or self.expression or self.saved_in):
            raise ValueError(f"{rule} demands nothing. Give it values, a range, a pattern or the like.")
        if not self.column and (self.demands() or cleanses):
            raise ValueError(f"{rule} needs a column.")
        if cleanses and self.strategy == "code" and not self.code:
            raise ValueError(f"{rule} cleanses by code, and has none.")
        if (
            cleanses
            and self.strategy in ("similarity", "soundex")
            and not (self.values or self.domain or self.saved_in)
        ):
            raise ValueError(f"{rule} needs a list of values or a domain to cleanse by {self.strategy}.")
        return self

    @property
    def label(self) -> str:
        return self.name or self.expression or self.sentence()

    def demands(self) -> list[str]:
        phrases = (
            self.depends_on and f"the same for each {listed(self.depends_on)}",
            self.refers_to and f"found in {self.refers_to}",
        )
        return [*super().demands(), *(phrase for phrase in phrases if isinstance(phrase, str))]

    def sentence(self) -> str:
        """What it demands, in words."""
        subject = listed(self.column)
        if self.saved_in:
            return f"{subject}{': as' if subject else 'As'} saved in {self.saved_in}"
        of_values = f"{subject} must be {listed(self.demands(), 9)}" if self.demands() else ""
        return "; ".join(filter(None, (of_values, self.expression))) or subject
