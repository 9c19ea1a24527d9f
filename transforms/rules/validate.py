from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import polars as pl
from pydantic import Field

from qkb.domains.file import files_behind
from qkb.errors import OnefoldError
from transforms.checking.cleansing import cleansed
from transforms.checking.library import resolved
from transforms.checking.rows import as_text
from transforms.checking.rule import Rule
from transforms.checking.tester import Tester
from transforms.context import Context
from transforms.profiling.wording import several, shown
from transforms.settings import NewColumn
from transforms.step import OUT, Reach, Step, listed
from transforms.table import HIDDEN, ORIGIN, ROW, Table, row_name

ERRORS = "errors"
_BROKEN = f"{HIDDEN}rule"


class Validate(Step):
    """Checks rows against rules, and cleanses or sets aside those that break them.

    The rules that cleanse do so first, in order. Then every rule is checked, and a row that breaks one goes, as it
    came in, to the port `errors`. Further inputs are the tables that rules refer to.
    """

    title = "Validate"
    keywords = (
        "data rules check audit compliance constraint test errors required range pattern unique reference cleanse"
    )
    more_inputs = True

    rules: list[Rule] = Field(
        default=[], title="Rules", description="What the rows must meet.", json_schema_extra={"item": "rule"}
    )
    into: NewColumn = Field(
        default="broken_rules",
        title="Name broken rules in",
        description="The new column of the errors output.",
        json_schema_extra={"advanced": True},
    )

    @property
    def ports(self) -> tuple[str, ...]:
        return (OUT, ERRORS)

    @property
    def reach(self) -> Reach:
        return "table"

    def further_files(self, folder: Path) -> list[Path]:
        files: list[Path] = []
        for rule in self.rules:
            with suppress(OnefoldError):  # running the step says what is wrong
                files += files_behind(name, folder) if (name := resolved(rule, folder).domain) else []
        return files

    def caption(self) -> str:
        return f"Check: {listed([rule.label for rule in self.rules], 2)}" if self.rules else "No rules yet"

    def run(self, context: Context, tables: Sequence[Table]) -> dict[str, Table]:
        table = tables[0]
        testers = self._testers(context, tables)
        clean, before = table, {}
        for place, tester in enumerate(testers):
            if tester.rule.action == "cleanse":
                with _blamed_on(tester.rule):
                    before[place] = _breaking(clean, tester).count()
                    clean = cleansed(clean, tester)
        flags, checked = [f"{_BROKEN}{place}" for place in range(len(testers))], clean
        for place, tester in enumerate(testers):
            context.progress("checking rules", place / len(testers))
            with _blamed_on(tester.rule):
                checked = tester.marked(checked, flags[place])
        left = list(checked.totals({flag: pl.col(flag) for flag in flags}).values())
        context.report.found["rules"] = [
            _outcome(context, tester.rule, table.count(), before.get(place, left[place]), left[place])
            for place, tester in enumerate(testers)
        ]
        for tester, flag, count in zip(testers, flags, left, strict=True):
            if count and tester.rule.action == "stop":
                _stop(context, tester.rule, checked.filter(pl.col(flag)), count)
        binding = {
            flag: each.rule.label for flag, each in zip(flags, testers, strict=True) if each.rule.action != "ignore"
        }
        fails = pl.any_horizontal(pl.lit(False), *binding)
        results = {OUT: checked.filter(~fails).drop(*flags)}
        if context.wants(ERRORS):
            table.refuse_existing(self.into)
            names = [pl.lit(None, pl.String), *(pl.when(flag).then(pl.lit(label)) for flag, label in binding.items())]
            named = checked.filter(fails).with_columns(
                pl.concat_str(names, separator="; ", ignore_nulls=True).alias(self.into)
            )
            results[ERRORS] = table.join(named.select(ROW, self.into), [ROW])
        elif lost := table.count() - results[OUT].count():
            context.warn(f'Left out {several(lost, "row")}. To keep them, connect a step to "{context.name}.{ERRORS}".')
        return results

    def breaking(self, context: Context, tables: Sequence[Table], place: int) -> Table:
        """The rows that were counted as breaking the rule at this place."""
        testers, table = self._testers(context, tables), tables[0]
        for tester in testers[: place if testers[place].rule.action == "cleanse" else None]:
            table = cleansed(table, tester) if tester.rule.action == "cleanse" else table
        return _breaking(table, testers[place])

    def _testers(self, context: Context, tables: Sequence[Table]) -> list[Tester]:
        return [Tester(resolved(rule, context.folder), context, tables[1:]) for rule in self.rules]


@contextmanager
def _blamed_on(rule: Rule) -> Iterator[None]:
    try:
        yield
    except OnefoldError as error:
        error.args = (f'Rule "{rule.label}": {error}',)
        raise


def _breaking(table: Table, tester: Tester) -> Table:
    return tester.marked(table, _BROKEN).filter(pl.col(_BROKEN)).drop(_BROKEN)


def _outcome(context: Context, rule: Rule, rows: int, broken: int, left: int) -> dict[str, Any]:
    mended = max(broken - left, 0)
    if broken:
        cleansing = f", {mended:,} cleansed" if rule.action == "cleanse" else ""
        context.note(f"{rule.label}: broken by {broken:,} of {several(rows, 'row')}{cleansing}.")
    compliance = 1 - broken / rows if rows else 1.0
    return {"name": rule.label, "action": rule.action, "broken": broken, "cleansed": mended, "compliance": compliance}


def _stop(context: Context, rule: Rule, broken: Table, count: int) -> None:
    """A preview goes on, so that the rows can be looked at."""
    values = [as_text(broken, column) for column in rule.column]
    origin, *cells = broken.select(ROW, ORIGIN, *values).head(1).drop(ROW).row(0)
    found = listed(["a blank" if cell is None else f'"{shown(cell)}"' for cell in cells])
    first = f"{row_name(origin)}{f', which has {found}' if found else ''}"
    message = f'The rule "{rule.label}" is broken by {several(count, "row")}, first by {first}.'
    if context.mode == "run":
        raise OnefoldError(f"{message} Correct the data, or change the rule's action.")
    context.warn(f"A run will stop here. {message}")
