"""What the studio has its workers do."""

import time
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from importlib import import_module
from pathlib import Path
from typing import Any

import polars as pl

from plans.dedupe import Layout, layout_of
from plans.engines.local import LocalEngine
from plans.engines.parts import weight
from plans.model import Plan
from plans.preview.cache import Cache, Preview, Stored
from plans.preview.child import tell
from plans.preview.keys import Stamp, stamp
from plans.preview.survey import Facts, Scene, Survey
from plans.run import Staged
from plans.runner import Progress, Runner, StepError, blamed_on, whole_table_limit
from qkb.base import DefinitionName
from qkb.definition import DEFAULT_SENSITIVITY, Hints
from transforms.catalog import step_class
from transforms.context import Context, Report
from transforms.table import Table

FIRST_ROWS = 200
SAMPLE_ROWS = 1000
READINGS = "readings"
TOO_LARGE = "This source is too large to preview whole, so previews use its first rows. A run reads all of them."


@dataclass(frozen=True)
class FirstRows:
    step: str
    preview: Preview


def warm_up() -> None:
    """Does the slow imports before anyone is waiting."""
    import_module("pyarrow.ipc")
    pl.DataFrame({"a": ["a"]}).lazy().filter(pl.col("a").str.contains("a")).collect()


def load_definition(scene: Scene, name: DefinitionName) -> None:
    """So that the first edit that needs it does not wait for its word lists."""
    with scene.runner() as runner:
        definition, values = runner.knowledge[name], pl.Series(["Dr Ann de Vries, 12 Oak St, 020 7946 0000", "a"])
        hints = definition.fit(values, Hints())
        definition.standardize(values, hints)
        definition.code(values, DEFAULT_SENSITIVITY, hints)


def look(scene: Scene, focus: str | None) -> dict[str, Facts]:
    """Surveys the plan. The step in focus comes first, and its first rows are told as news."""
    with scene.runner() as runner:
        survey = Survey(scene, runner)
        if focus:
            survey.look_at(scene.plan.in_order([focus]))
            with suppress(StepError):  # the whole table has the last word
                if preview := _first_rows(scene, runner, survey.facts, focus):
                    tell(FirstRows(focus, preview))
        survey.look_at(scene.plan.in_order())
        survey.check_outputs()
    return survey.facts


def outdated(files: Mapping[Path, Stamp], cache: Cache, keys: Collection[str]) -> bool:
    return any(stamp(path) != old for path, old in files.items()) or not all(map(cache.has, keys))


def compute(scene: Scene, name: str, key: str, inputs: list[Stored], keep: Collection[str]) -> tuple[Preview, bool]:
    """The step's preview on all rows, and whether the cache has room for more."""
    with scene.runner() as runner:
        runner.progress = _progress()
        preview = scene.cache.get(key) or _preview(scene, runner, name, key, inputs)
    if settings := pinned_settings(scene.plan.nodes[name].settings, preview.report):
        _spare_rereading(replace(scene, plan=scene.plan.with_settings(name, settings)), name, preview)
    return preview, scene.cache.trim(keep)


def pinned_settings(settings: Mapping[str, Any], report: Report) -> dict[str, Any] | None:
    """A source's settings with the readings that it has found, if it has pinned none yet."""
    found = report.found.get("settings", {}).get(READINGS)
    return {**settings, READINGS: found} if found and READINGS not in settings else None


def call(scene: Scene, name: str, inputs: list[Stored], function: Callable[..., Any], args: tuple[Any, ...]) -> Any:
    with scene.runner() as runner, blamed_on(name):
        return function(runner.context(name), [stored.table() for stored in inputs], *args)


def starting_settings(context: Context, tables: Sequence[Table], step_type: str) -> dict[str, Any]:
    samples = [table.sample(SAMPLE_ROWS).select(table.columns) for table in tables]
    return step_class(step_type).starting_settings(samples, context.knowledge)


def layouts(context: Context, tables: Sequence[Table]) -> list[Layout]:
    return [layout_of(table, context.knowledge) for table in tables]


def stage_run(plan: Plan, folder: Path, scratch: Path, overrides: Mapping[str, str], spark: str | None) -> Staged:
    """A real run, up to the point where it would change something. It never uses the cache."""
    from plans.report import last_page, stage_reported

    runner = Runner(plan, folder, "run", scratch, overrides, progress=_progress())
    return stage_reported(runner, last_page(folder, plan), spark)


def _first_rows(scene: Scene, runner: Runner, facts: Mapping[str, Facts], name: str) -> Preview | None:
    """Follows row-by-row steps back to a cached table or a source, and takes its first rows through them."""
    if not facts[name].key or facts[name].preview:
        return None
    chain = [name]
    while facts[chain[-1]].by_row and (wires := facts[chain[-1]].wires) and not facts[wires[0].step].preview:
        chain.append(wires[0].step)
    if not facts[chain[-1]].by_row:
        return None
    preview = next((facts[wire.step].preview for wire in facts[chain[-1]].wires), None)
    runner.most_rows = FIRST_ROWS
    for link in reversed(chain):
        key = f"{facts[link].key}-first"
        inputs = [preview.ports[wire.port] for wire in facts[link].wires if preview]
        preview = scene.cache.get(key) or _preview(scene, runner, link, key, inputs)
    return preview


def _spare_rereading(pinned: Scene, name: str, preview: Preview) -> None:
    """Pinning what was found changes the step's key, and nothing in its table."""
    with pinned.runner() as runner:
        survey = Survey(pinned, runner)
        survey.look_at(pinned.plan.in_order([name]))
    if key := survey.facts[name].key:
        pinned.cache.put_again(key, preview)


def _preview(scene: Scene, runner: Runner, name: str, key: str, inputs: list[Stored]) -> Preview:
    inputs = [stored.head(runner.most_rows) for stored in inputs]
    engine = runner.engine = _Bounded(
        most_bytes=None if inputs else min(whole_table_limit(), scene.cache.most_bytes) // 2
    )
    with blamed_on(name):
        outcome = runner.execute(name, [stored.table() for stored in inputs])
        if engine.cut_short:
            outcome.report.warnings.append(TOO_LARGE)
        partial = engine.cut_short or any(stored.partial for stored in inputs)
        return scene.cache.put(key, outcome.tables, outcome.report, next(iter(inputs), None), partial)


@dataclass
class _Bounded(LocalEngine):
    """Stops reading a source that would fill the memory or the cache."""

    most_bytes: int | None = None
    cut_short: bool = False

    def table(self, batches: Iterable[pl.DataFrame]) -> Table:
        taken, size = [], 0
        for batch in batches:
            if self.most_bytes is not None and size > self.most_bytes:
                self.cut_short = True
                break
            taken.append(batch)
            size += weight(batch)
        return super().table(taken)


def _progress() -> Progress:
    """Tells of a new phase at once, and of its share ten times a second at most."""
    last_phase, last_time = ("", ""), 0.0

    def progress(step: str, doing: str, share: float | None) -> None:
        nonlocal last_phase, last_time
        if (step, doing) != last_phase or time.monotonic() - last_time > 0.1:
            last_phase, last_time = (step, doing), time.monotonic()
            tell((step, doing, share))

    return progress
