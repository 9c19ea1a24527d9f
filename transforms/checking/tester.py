"""Finds the rows that break a rule."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, partial

import polars as pl

from qkb.domains.file import DomainFile
from qkb.domains.model import Domain
from qkb.errors import OnefoldError
from transforms.checking.fitting import fitted
from transforms.checking.rows import as_text, disagreeing, orphans, repeated
from transforms.checking.rule import Rule
from transforms.context import Context
from transforms.expressions import condition
from transforms.headings import find_column
from transforms.table import HIDDEN, ROW, Table

Test = Callable[[pl.Series], pl.Series]
_FOUND = f"{HIDDEN}found"


@dataclass
class Tester:
    rule: Rule  # with its saved demands filled in
    context: Context
    others: Sequence[Table]  # the step's further inputs

    @cached_property
    def domain(self) -> Domain | None:
        name = self.rule.domain
        return DomainFile.open(name, self.context.folder, self.context.knowledge.words).whole if name else None

    def marked(self, table: Table, flag: str, only: str | None = None) -> Table:
        """With a column `flag` that is true where the rule is broken: in any of its columns, or in `only` one."""
        rule, columns = self.rule, [only] if only else self.rule.column
        unmet = ~condition(rule.expression, table, self.context.params) if rule.expression else pl.lit(False)
        tests = [(as_text(table, column), test) for column in columns for test in self._tests(table, column)]

        def mark(batch: pl.DataFrame) -> pl.DataFrame:
            failures = [test(batch.select(text).to_series()) for text, test in tests]
            return batch.with_columns(pl.any_horizontal(unmet, *failures).fill_null(False).alias(flag))

        marked = table.map(mark)
        for found in self._among_others(table, columns):
            marked = marked.join(found.select(ROW, pl.col(ROW).alias(_FOUND)), [ROW], "left")
            marked = marked.with_columns(pl.col(flag) | pl.col(_FOUND).is_not_null()).drop(_FOUND)
        return marked

    def _tests(self, table: Table, column: str) -> Iterator[Test]:
        knowledge = self.context.knowledge
        yield fitted(self.rule, table, column, knowledge)
        if domain := self.domain:
            rules = [fitted(rule, table, column, knowledge) for rule in domain.rules]
            allowed = pl.Series([*domain.values, *(each for listed in domain.values.values() for each in listed)])
            refused = pl.Series([*domain.invalid, *domain.errors])
            yield partial(_outside, allowed=allowed.cast(pl.String), refused=refused.cast(pl.String), rules=rules)

    def _among_others(self, table: Table, columns: Sequence[str]) -> Iterator[Table]:
        """The rows that are wrong only beside other rows."""
        rule = self.rule
        rows = table.select(ROW, *dict.fromkeys([*rule.column, *rule.depends_on]))
        if rule.unique:
            yield repeated(rows, rule.column)
        for column in columns:
            if rule.depends_on:
                yield disagreeing(rows, rule.depends_on, column)
            if rule.refers_to:
                parent = self._parent(table, rule.refers_to)
                yield orphans(rows, parent, column, find_column(rule.refers_to, parent.columns))

    def _parent(self, table: Table, key: str) -> Table:
        inputs, number = [table, *self.others], self.rule.refers_in
        if number and number > len(inputs):
            raise OnefoldError(f"It refers to input number {number}. Connect that table to this step.")
        parent = inputs[number - 1] if number else next((each for each in self.others if key in each.columns), table)
        if parent is table and key in self.rule.column:
            raise OnefoldError(f'"{key}" would refer to itself. Connect the table that holds its values to this step.')
        return parent


def _outside(values: pl.Series, allowed: pl.Series, refused: pl.Series, rules: Sequence[Test]) -> pl.Series:
    """A domain that lists values allows those and their synonyms. One that lists none allows what passes its rules."""
    unlisted = values.is_not_null() if len(allowed) else values.is_in(refused.implode())
    broken = pl.select(pl.any_horizontal(unlisted, *(test(values) for test in rules))).to_series()
    return broken.fill_null(False) & ~values.is_in(allowed.implode()).fill_null(False)
