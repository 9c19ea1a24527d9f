"""Runs steps. Checks, previews and real runs all go through here."""

import time
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property, partial
from pathlib import Path

import polars as pl

from plans.engines.local import LocalEngine
from plans.mistakes import SettingError
from plans.model import Plan, Wire
from plans.steps import build, with_columns_found
from qkb.base import KnowledgeBase
from qkb.errors import OnefoldError, did_you_mean
from transforms.context import Context, Engine, Mode, Report
from transforms.effects import Effect
from transforms.headings import guarded
from transforms.step import OUT, Step
from transforms.table import ORIGIN, ROW, Table

# A step's name, what it is doing, and the share done if known.
Progress = Callable[[str, str, float | None], None]


class StepError(OnefoldError):
    def __init__(self, step: str, cause: str, setting: str = "") -> None:
        super().__init__(f'Step "{step}"{f", setting {setting}" if setting else ""}: {cause}')
        self.step, self.cause = step, cause


@contextmanager
def blamed_on(step: str) -> Iterator[None]:
    """Whatever goes wrong reaches the user as words that name the step."""
    try:
        yield
    except StepError:
        raise
    except OnefoldError as error:
        raise StepError(step, str(error), error.key if isinstance(error, SettingError) else "") from error
    except OSError as error:
        raise StepError(
            step, ": ".join(filter(None, (str(error.filename or ""), error.strerror or str(error))))
        ) from error
    except MemoryError as error:
        raise StepError(step, "There is not enough memory for this step.") from error
    except (Exception, pl.exceptions.PanicException) as error:
        raise StepError(step, f"Something unexpected went wrong. {type(error).__name__}: {error}") from error


@dataclass
class Outcome:
    tables: dict[str, Table]
    report: Report
    effects: list[Effect]


@dataclass
class Runner:
    plan: Plan
    folder: Path  # the plan's paths start here
    mode: Mode
    scratch: Path
    overrides: Mapping[str, str] = field(default_factory=dict)  # of the plan's parameters
    engine: Engine = field(default_factory=LocalEngine)
    progress: Progress = lambda step, doing, share: None
    most_rows: int | None = None

    @cached_property
    def params(self) -> dict[str, str]:
        for name in self.overrides.keys() - self.plan.params.keys():
            raise OnefoldError(f'The plan has no parameter "{name}". {did_you_mean(name, self.plan.params)}'.strip())
        return {**self.plan.params, **self.overrides}

    @cached_property
    def knowledge(self) -> KnowledgeBase:
        return KnowledgeBase(self.folder)

    def step(self, name: str) -> Step:
        with blamed_on(name):
            return build(self.plan.nodes[name], self.params)

    def ports(self, name: str) -> tuple[str, ...]:
        """A bypassed step passes its rows on even when its settings are broken."""
        try:
            return self.step(name).ports
        except StepError:
            if self.plan.nodes[name].bypass:
                return (OUT,)
            raise

    def wires(self, name: str) -> list[Wire]:
        """The step's inputs, each with its port."""
        return [Wire(step, port or self.ports(step)[0]) for step, port in self.plan.nodes[name].inputs]

    def execute(self, name: str, inputs: Sequence[Table], ports: Collection[str] | None = None) -> Outcome:
        """Runs one step, for `ports` or for all of them."""
        started = time.perf_counter()
        context = self.context(name, ports)
        context.progress("", None)
        with blamed_on(name):
            tables = {port: _numbered(table) for port, table in self._tables(context, inputs).items()}
            context.report.rows_in = [table.count() for table in inputs]
            context.report.rows_out = {port: table.count() for port, table in tables.items()}
        context.report.seconds = time.perf_counter() - started
        return Outcome(tables, context.report, context.effects)

    def outcomes(self, last: Collection[str] | None = None) -> Iterator[tuple[str, Outcome]]:
        """Runs every step, or those that `last` needs. A table is let go once its last reader has run."""
        names = self.plan.in_order(last)
        waiting = {name: self.wires(name) for name in names}
        tables: dict[Wire, Table] = {}
        for name in names:
            inputs = [tables[wire] for wire in waiting.pop(name)]
            needed = {wire for wires in waiting.values() for wire in wires}
            tables = {wire: table for wire, table in tables.items() if wire in needed}
            ports = {*self.ports(name)[:1], *(wire.port for wire in needed if wire.step == name)}
            outcome = self.execute(name, inputs, None if last and name in last else ports)
            tables |= {Wire(name, port): table for port, table in outcome.tables.items()}
            del inputs
            yield name, outcome

    def context(self, name: str, ports: Collection[str] | None = None) -> Context:
        number = list(self.plan.nodes).index(name)
        return Context(
            name=name,
            number=number,
            mode=self.mode,
            folder=self.folder,
            params=self.params,
            knowledge=self.knowledge,
            engine=self.engine,
            input_names=[wire.step for wire in self.plan.nodes[name].inputs],
            wanted_ports=ports,
            scratch=self.scratch / str(number),
            progress=partial(self.progress, name),
            most_rows=self.most_rows,
        )

    def _tables(self, context: Context, inputs: Sequence[Table]) -> dict[str, Table]:
        if self.plan.nodes[context.name].bypass:
            ports = enumerate(self.ports(context.name))
            return {port: inputs[0].filter(pl.lit(False)) if place else inputs[0] for place, port in ports}
        step = with_columns_found(self.step(context.name), [table.columns for table in inputs])
        if step.reach == "whole" and self.mode != "check":
            _refuse_too_large(inputs)
        result = step.run(context, inputs)
        return {step.ports[0]: result} if isinstance(result, Table) else result


def whole_table_limit() -> int:
    """The bytes of table that one process can work on at once: it needs room for a few copies."""
    import psutil

    return psutil.virtual_memory().total // 4


def _refuse_too_large(tables: Sequence[Table]) -> None:
    size, limit = sum(table.weight() for table in tables), whole_table_limit()
    if size > limit:
        raise OnefoldError(
            f"It needs its whole table in memory. That is {size / 1e9:.1f} GB, and this machine's limit is "
            f"{limit / 1e9:.1f} GB. Give it fewer rows or columns, or work by group, which Spark can spread too."
        )


def _numbered(table: Table) -> Table:
    """Rows that a step made from nothing, such as totals, get their hidden columns here, and new names their guard."""
    if patterns := {name: guarded(name) for name in table.columns if guarded(name) != name}:
        table = table.rename(patterns)
    if ROW not in table.schema:
        table = table.order()
    return table if ORIGIN in table.schema else table.with_columns(pl.lit(None, pl.Int64).alias(ORIGIN))
