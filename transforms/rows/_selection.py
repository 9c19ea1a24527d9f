"""Says which rows are meant: by conditions picked in the form, by an expression, or by both."""

from collections.abc import Mapping
from typing import Literal, Self

import polars as pl
from pydantic import ConfigDict, Field, model_validator

from transforms.expressions import condition
from transforms.expressions.syntax import Node
from transforms.settings import Column, Settings, SqlExpression
from transforms.table import Table

Test = Literal[
    "is", "is_not", "one_of", "none_of", "contains", "lacks", "starts_with", "ends_with",
    "above", "at_least", "below", "at_most", "blank", "filled", "pattern",
]  # fmt: skip
_WORDS = {
    "is": "is", "is_not": "is not", "one_of": "is one of", "none_of": "is none of", "contains": "contains",
    "lacks": "does not contain", "starts_with": "starts with", "ends_with": "ends with", "above": "is above or after",
    "at_least": "is at least", "below": "is below or before", "at_most": "is at most", "blank": "is blank",
    "filled": "is not blank", "pattern": "fits the pattern",
}  # fmt: skip
_SIGNS = {"above": ">", "at_least": ">=", "below": "<", "at_most": "<="}
_OPPOSITES = {"is_not": "is", "none_of": "one_of", "lacks": "contains", "filled": "blank"}
_WITHOUT_VALUE = ("blank", "filled")


class Condition(Settings):
    """A test of one column"""

    model_config = ConfigDict(coerce_numbers_to_str=True)

    column: Column = Field(title="Column", description="The column to test.")
    test: Test = Field(
        default="is",
        title="Test",
        description="Text is compared in any letter case, and without outer spaces.",
        json_schema_extra={"labels": {**_WORDS}},
    )
    value: str = Field(
        default="",
        title="Value",
        description="Numbers like 1234.5, dates like 2024-03-31. For a list, commas between the values.",
        json_schema_extra={"when": {"test": [test for test in _WORDS if test not in _WITHOUT_VALUE]}},
    )

    @model_validator(mode="after")
    def _has_value(self) -> Self:
        if self.test not in _WITHOUT_VALUE and not self.value.strip():
            raise ValueError(f'Fill in "Value": {self.column} {_WORDS[self.test]} what?')
        return self

    def __str__(self) -> str:
        words = _SIGNS.get(self.test) or _WORDS[self.test]
        return f"{self.column} {words} {'' if self.test in _WITHOUT_VALUE else self.value}".strip()

    def tree(self) -> Node:
        """Unlike in SQL, a blank passes the tests that say "not"."""
        holds = self._tree(_OPPOSITES.get(self.test, self.test))
        is_true = Node("compare", "IS", (holds, Node("constant", "TRUE")))
        return Node("NOT", parts=(is_true,)) if self.test in _OPPOSITES else holds

    def _tree(self, test: str) -> Node:
        column = Node("column", self.column)
        folded = Node("call", "LOWER", (Node("call", "TRIM", (column,)),))
        if test == "blank":
            return Node("compare", "IS", (column, Node("constant", "NULL")))
        if test == "pattern":
            return Node("call", "REGEXP_LIKE", (column, Node("text", self.value)))
        if test in _SIGNS:
            return Node("compare", _SIGNS[test], (column, Node("text", self.value)))
        if test not in ("is", "one_of"):
            return Node("call", test.upper(), (folded, Node("text", self.value.lower())))
        values = self.value.split(",") if test == "one_of" else [self.value]
        texts = [Node("text", value.strip().lower()) for value in values if value.strip()]
        return Node("OR", parts=(Node("IN", parts=(folded, *texts)), Node("EQUALS_ANY", parts=(column, *texts))))


class Selection(Settings):
    conditions: list[Condition] = Field(
        default=[], title="Conditions", description="Tests of a row's values.", json_schema_extra={"item": "condition"}
    )
    match: Literal["all", "any"] = Field(
        default="all",
        title="A row must meet",
        description="With an expression too, that counts as one more condition.",
        json_schema_extra={"labels": {"all": "All conditions", "any": "Any condition"}},
    )
    where: SqlExpression | None = Field(
        default=None,
        title="Expression",
        description="A condition in SQL, in place of those above or beside them.",
        json_schema_extra={"placeholder": "amount > 100 AND country = 'DE'"},
    )

    @model_validator(mode="after")
    def _says_which(self) -> Self:
        if not (self.conditions or self.where):
            raise ValueError("Add a condition, or write an expression (where).")
        return self

    def in_words(self) -> str:
        parts = [*map(str, self.conditions), *([" ".join(self.where.split())] if self.where else [])]
        return (" and " if self.match == "all" else " or ").join(parts)

    def holds(self, table: Table, params: Mapping[str, str]) -> pl.Expr:
        """Never null."""
        parts: list[Node | str] = [*(each.tree() for each in self.conditions), *([self.where] if self.where else [])]
        combined = pl.all_horizontal if self.match == "all" else pl.any_horizontal
        return combined(condition(part, table, params) for part in parts).fill_null(False)
