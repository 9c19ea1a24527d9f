"""What can be known of a plan quickly: each step's key, columns, mistakes and cached preview."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from functools import lru_cache
from pathlib import Path

from plans.check import Findings, check_files, check_step, check_wires
from plans.model import Plan, Wire
from plans.preview.cache import Cache, Preview
from plans.preview.child import failure
from plans.preview.keys import Stamp, key, stamp
from plans.preview.worker import Failure
from plans.runner import Runner, StepError, blamed_on
from qkb.base import KnowledgeBase
from qkb.words import PROJECT_FOLDER
from transforms.context import locate
from transforms.settings import File, Source
from transforms.step import Step
from transforms.table import Table

_MOST_REMEMBERED = 2000
# Each step is checked once for each key: its tables without rows, or its problem.
_checked: dict[tuple[str, tuple[bool, ...]], dict[Wire, Table] | Failure] = {}


@dataclass(frozen=True)
class Scene:
    """All that previews depend on, besides files."""

    plan: Plan
    folder: Path
    foreign: frozenset[str]  # steps that this user has neither written nor agreed to trust
    cache: Cache
    epoch: str = ""  # databases and code change without a stamp, so their previews last only while this does

    @contextmanager
    def runner(self) -> Iterator[Runner]:
        with self.cache.scratch() as scratch:
            runner = Runner(self.plan, self.folder, "preview", scratch)
            runner.knowledge = _knowledge(self.folder, stamp(self.folder / PROJECT_FOLDER))
            yield runner


@dataclass
class Facts:
    """About one step."""

    key: str = ""  # empty if the step cannot run
    wires: list[Wire] = field(default_factory=list)
    ports: tuple[str, ...] = ()
    columns: dict[str, list[str]] = field(default_factory=dict)
    by_row: bool = False  # whether its first rows need only the first rows of its input, and none of the user's code
    risky: bool = False  # whether it runs code or SQL, or opens a connection
    untrusted: bool = False
    problem: Failure | None = None
    missing_file: str = ""
    files: dict[Path, Stamp] = field(default_factory=dict)
    preview: Preview | None = None


class Survey:
    def __init__(self, scene: Scene, runner: Runner) -> None:
        self.scene = scene
        self.runner = replace(runner, mode="check")
        self.runner.knowledge = runner.knowledge
        self.facts: dict[str, Facts] = {}
        self._findings = Findings()
        self._words = {scene.folder / PROJECT_FOLDER: stamp(scene.folder / PROJECT_FOLDER)}

    def look_at(self, names: list[str]) -> None:
        """Each step must come after its inputs."""
        for name in names:
            if name not in self.facts:
                facts = self.facts[name] = Facts()
                try:
                    with blamed_on(name):
                        self._describe(name, facts)
                except StepError as error:
                    facts.problem = failure(error) if error.step == name else None
                    self._findings.problems[name] = error

    def check_outputs(self) -> None:
        known = set(self._findings.problems)
        with suppress(StepError):
            check_files(self.runner, self._findings)
        for name in self._findings.problems.keys() - known:
            self.facts[name].problem = failure(self._findings.problems[name])

    def _describe(self, name: str, facts: Facts) -> None:
        node = self.scene.plan.nodes[name]
        facts.ports = self.runner.ports(name)
        step = None if node.bypass else self.runner.step(name)
        check_wires(self.runner, name)
        facts.wires = self.runner.wires(name)
        risky = facts.risky = step is not None and step.needs_trust
        facts.untrusted = risky and name in self.scene.foreign
        facts.by_row = not risky and len(facts.wires) <= 1 and (step is None or step.reach == "rows")
        given = [(wire, self.facts[wire.step].key) for wire in facts.wires]
        place = None if given else list(self.scene.plan.nodes).index(name)  # a source's rows carry it
        own = self._settings(step, facts) if step else facts.ports
        own_key = key(name, node.type, own, given, place, self.scene.folder, facts.files, risky and self.scene.epoch)
        runnable = not facts.untrusted and all(input_key for _, input_key in given)
        preview = self.scene.cache.get(own_key) if runnable else None
        if not risky:
            self._check(name, own_key, facts)
        elif preview:
            self._findings.tables |= {
                Wire(name, port): stored.head(0).table() for port, stored in preview.ports.items()
            }
        known = {port: self._findings.tables.get(Wire(name, port)) for port in facts.ports}
        facts.columns = {port: table.columns for port, table in known.items() if table is not None}
        if runnable and not facts.problem:
            facts.key, facts.preview = own_key, preview

    def _settings(self, step: Step, facts: Facts) -> object:
        """Also notes the files that the step reads."""
        facts.files, mentions = dict(self._words), step.mentions()
        for role, value in mentions:
            if isinstance(role, File) and role.reads:
                path = locate(self.scene.folder, value)
                facts.files[path] = stamp(path)
                if not facts.files[path] and not role.writes:
                    facts.missing_file = value
        facts.files |= {path: stamp(path) for path in step.further_files(self.scene.folder)}
        sees_parameters = any(isinstance(role, Source) for role, _ in mentions)
        return repr(step), sees_parameters and self.runner.params

    def _check(self, name: str, own_key: str, facts: Facts) -> None:
        memo = own_key, tuple(wire in self._findings.tables for wire in facts.wires)
        if memo not in _checked:
            if len(_checked) > _MOST_REMEMBERED:
                _checked.clear()
            try:
                with blamed_on(name):
                    check_step(self.runner, name, self._findings)
                _checked[memo] = {wire: table for wire, table in self._findings.tables.items() if wire.step == name}
            except StepError as error:
                _checked[memo] = failure(error)
        if isinstance(result := _checked[memo], Failure):
            facts.problem = result
        else:
            self._findings.tables |= result


@lru_cache(maxsize=2)
def _knowledge(folder: Path, words: Stamp) -> KnowledgeBase:
    """Kept between jobs, until the project's word lists change."""
    return KnowledgeBase(folder)
