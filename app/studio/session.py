"""Keeps every step's state and preview in line with the document, without ever making the window wait."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any, Literal
from uuid import uuid4

from PySide6.QtCore import QObject, QTimer, Signal
from shiboken6 import isValid

from app.studio.document import Document
from app.studio.errands import Errand, Errands, worker
from app.studio.forms.wording import for_the_window
from app.studio.running import Running
from app.studio.starter import Starter
from app.studio.upkeep import Upkeep
from plans.edits import downstream
from plans.model import Wire
from plans.preview import jobs
from plans.preview.cache import Cache, Preview, Stored
from plans.preview.survey import Facts, Scene
from plans.preview.worker import Failure, Job
from transforms.context import Report

Status = Literal["waiting", "working", "ready", "problem", "blocked", "untrusted", "stopped"]

_TURN_MILLISECONDS = 10
# Work that is no longer wanted may go on for this long: a restart would cost more.
_GRACE_SECONDS, _QUICK_GRACE_SECONDS = 0.3, 2.0


@dataclass(frozen=True)
class StepState:
    status: Status = "waiting"
    problem: str = ""
    missing_column: str = ""
    missing_file: str = ""
    ambiguous: tuple[str, str] | None = None
    ports: tuple[str, ...] = ()
    columns: Mapping[str, list[str]] = field(default_factory=dict)  # by port, where known
    rows: Mapping[str, int] = field(default_factory=dict)
    report: Report | None = None
    doing: str = ""
    share: float | None = None
    preview: Preview | None = None  # of the first rows only, until the status is "ready"


@dataclass(eq=False)
class Request:
    """A question about cached tables, from `Session.ask`."""

    session: "Session"
    function: Callable[..., Any]
    step: str
    wires: Sequence[Wire]
    args: tuple[Any, ...]
    done: Callable[[Any], object]
    failed: Callable[[str], object] | None
    owner: QObject | None
    quick: bool
    due: bool = False
    errand: Errand | None = None

    def cancel(self) -> None:
        self.session.withdraw(self)


class Session(QObject):
    changed = Signal()

    def __init__(self, document: Document, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.document = document
        self._errands, self._running = Errands(self), Running(self)
        self.run_progress, self.run_finished = self._running.progress, self._running.finished
        self.run_failed, self.run_cancelled = self._running.failed, self._running.cancelled
        self._scene = Scene(document.plan, document.folder, frozenset(), Cache(), uuid4().hex)
        self._seen: dict[str, str] = {}  # each step as last surveyed, in a form that compares by order too
        self._facts: dict[str, Facts] = {}
        self._stale: set[str] = set()  # edited since their facts were found
        self._failures: dict[str, Failure] = {}  # by key
        self._first_rows: jobs.FirstRows | None = None
        self._requests: list[Request] = []
        self._looking: Errand | None = None
        self._postponed = 0
        self._computing: Errand | None = None
        self._computing_key = ""
        self._progress: tuple[str, float | None] = "", None
        self._held: str | None = None
        self._deferred: set[str] = set()
        self._stopped = self._closed = False
        self._room = True  # in the cache, for steps that nobody is looking at
        self._upkeep = Upkeep(self, self._settled)
        self._upkeep.outdated.connect(self.look_again)
        document.changed.connect(self._follow)
        document.selection_changed.connect(self._refocus)
        self._starter = Starter(self)
        worker("quick"), worker("heavy")
        self._follow()

    @property
    def busy(self) -> bool:
        return bool(self._looking or self._computing or self._requests or self._postponed or self.running)

    @property
    def scene(self) -> Scene:
        """For a window that has a worker of its own."""
        return self._scene

    @property
    def running(self) -> bool:
        return self._running.active

    def state(self, name: str) -> StepState:
        facts = self._facts.get(name, Facts())
        preview = None if name in self._stale or name in self._starter.filling else facts.preview
        columns = {port: stored.columns for port, stored in facts.preview.ports.items()} if facts.preview else None
        state = StepState(self._status(name), ports=facts.ports, columns=columns or facts.columns)
        if preview and not facts.problem:
            return replace(state, rows=preview.report.rows_out, report=preview.report, preview=preview)
        if state.status == "problem":
            failure = facts.problem or self._failures[facts.key]
            problem = for_the_window(failure.message, self._scene.plan.nodes[name].type)
            return replace(
                state,
                problem=problem,
                missing_column=failure.missing_column,
                missing_file=facts.missing_file,
                ambiguous=failure.ambiguous,
            )
        if state.status == "working":
            state = replace(state, doing=self._progress[0], share=self._progress[1])
        first = self._first_rows
        return replace(state, preview=first.preview) if first and first.step == name else state

    def inputs(self, name: str) -> list[Wire]:
        node = self.document.plan.nodes.get(name)
        return [wire for wire in node.inputs if wire.step in self.document.plan.nodes] if node else []

    def columns(self, wire: Wire) -> list[str] | None:
        """None while they are unknown."""
        state = self.state(wire.step)
        return state.columns.get(wire.port or next(iter(state.ports), ""))

    def stored(self, wire: Wire) -> Stored | None:
        """The whole table, once it is cached. Its `frame()` is quick enough for the interface thread."""
        state = self.state(wire.step)
        if state.status != "ready" or not state.preview:
            return None
        return state.preview.ports.get(wire.port or next(iter(state.ports), ""))

    def ask(
        self,
        function: Callable[..., Any],
        step: str,
        wires: Sequence[Wire],
        *args: Any,
        done: Callable[[Any], object],
        failed: Callable[[str], object] | None = None,
        owner: QObject | None = None,
        quick: bool = False,
        pause: int = 0,
    ) -> Request:
        """Calls `function(context, tables, *args)` in a worker, once the wires' tables are cached."""
        request = Request(self, function, step, wires, args, done, failed, owner, quick)
        if not self._closed:
            self._requests.append(request)
            QTimer.singleShot(pause, self, partial(self._fall_due, request))  # no answer comes before this returns
        return request

    def postpone(self, owner: QObject, act: Callable[[], object]) -> None:
        """Does it once the window has had a turn to draw and to listen."""

        def resume() -> None:
            self._postponed -= 1
            if isValid(owner):
                act()

        self._postponed += 1
        QTimer.singleShot(_TURN_MILLISECONDS, self, resume)

    def withdraw(self, request: Request) -> None:
        if request in self._requests:
            self._requests.remove(request)
            self._errands.cancel(request.errand, _QUICK_GRACE_SECONDS)
            self._announce_when_idle()

    @property
    def held(self) -> str | None:
        """The step whose code, SQL or address is being typed, and which waits for that to end."""
        return self._held if self._facts.get(self._held or "", Facts()).risky else None

    def hold(self, name: str | None) -> None:
        """Half a line of code or half an address must never run. With None, the typing is over."""
        if name != self._held:
            self._held = name
            self.reconsider()

    def defer(self, name: str, deferred: bool) -> None:
        """A deferred step's preview, and those after it, leave the machine to more urgent work."""
        if deferred != (name in self._deferred):
            self._deferred ^= {name}
            self.reconsider()

    def reconsider(self) -> None:
        """What steps were waiting for may be over."""
        self._advance()
        self.changed.emit()

    def run(self, overrides: Mapping[str, str] | None = None, spark: str | None = None) -> None:
        self._running.start(self.document, overrides or {}, spark)

    def cancel(self) -> None:
        """Stops the run and the previews. The next edit or refresh takes the previews up again."""
        self._running.cancel()
        self._stopped = True
        self._errands.cancel(self._computing)
        self._computing = None
        for request in [request for request in self._requests if not request.quick]:
            self._errands.cancel(request.errand)
            self._answer(request, request.failed, "It was stopped.")
        self.reconsider()

    def refresh(self) -> None:
        """Reads databases and runs code again, and retries what failed."""
        self._scene = replace(self._scene, epoch=uuid4().hex)
        self._stopped = False
        self.look_again()

    def close(self) -> None:
        self._closed = True
        self._upkeep.close()
        self._running.close()
        self._errands.cancel_all(_QUICK_GRACE_SECONDS)
        self._requests.clear()
        self._looking = self._computing = None

    def _status(self, name: str) -> Status:
        facts = self._facts.get(name)
        if facts is None or name not in self._seen or name in self._stale or name in self._starter.filling:
            return "waiting"
        if facts.problem or facts.key in self._failures:
            return "problem"
        if facts.preview:
            return "ready"
        if facts.untrusted:
            return "untrusted"
        if not facts.key:
            return "blocked"
        if self._computing and self._computing_key == facts.key:
            return "working"
        above = self._scene.plan.upstream([name]) if self._failures else ()
        if any(self._facts[step].key in self._failures for step in above if step in self._facts):
            return "blocked"
        return "stopped" if self._stopped else "waiting"

    def _follow(self) -> None:
        document = self.document
        shared = repr((document.plan.params, document.folder))
        seen = {name: repr((node, shared, name in document.foreign)) for name, node in document.plan.nodes.items()}
        if seen == self._seen:
            return
        edited = {name for name in seen if seen[name] != self._seen.get(name)}
        self._stale = (self._stale | edited | downstream(document.plan, edited)) & seen.keys()
        self._seen, self._stopped = seen, False
        self._scene = replace(self._scene, plan=document.plan, folder=document.folder, foreign=document.foreign)
        if self._first_rows and self._first_rows.step in self._stale:
            self._first_rows = None
        self._look()
        self.changed.emit()

    def _refocus(self) -> None:
        name = self.document.current
        if name != self._held:
            self.hold(None)
        if name and self._status(name) in ("waiting", "working") and not self._looks_at(name):
            self._look()

    def _looks_at(self, name: str) -> bool:
        return self._looking is not None and self._looking.job.args[1] == name

    def _look(self) -> None:
        if not self._closed:
            self._errands.cancel(self._looking, _QUICK_GRACE_SECONDS)
            job = Job(jobs.look, (self._scene, self.document.current))
            self._looking = self._errands.send(worker("quick"), job, self._looked, self._look_failed, self._glimpsed)

    def _glimpsed(self, first_rows: jobs.FirstRows) -> None:
        self._first_rows = first_rows
        self.changed.emit()

    def _look_failed(self, failure: Failure) -> None:
        self._looked({name: Facts(problem=failure) for name in self._scene.plan.nodes})

    def _looked(self, facts: dict[str, Facts]) -> None:
        self._looking, self._facts, self._stale, self._room = None, facts, set(), True
        keys = {each.key for each in facts.values()}
        self._failures = {key: failure for key, failure in self._failures.items() if key in keys}
        self._advance()
        self.changed.emit()

    def _settled(self) -> tuple[Scene, Mapping[str, Facts]] | None:
        needed = self._looking or any(request.quick and request.errand for request in self._requests)
        return None if needed or not self._facts else (self._scene, self._facts)

    def look_again(self) -> None:
        """Files have changed."""
        self._failures.clear()
        self._look()

    def _advance(self) -> None:
        """Answers what can be answered, and keeps the heavy worker on the most urgent step."""
        if self._looking or self._closed:
            return
        asked = [wire.step for request in self._requests for wire in request.wires]
        urgent = [name for name in (self.document.current, *asked) if name in self._facts]
        needed = self._scene.plan.upstream(urgent)
        due = [name for name in self._facts if self._is_due(name)]
        due = [name for name in due if name in needed] or (due if self._room else [])
        if self._computing and self._computing_key not in (self._facts[name].key for name in due):
            self._errands.cancel(self._computing, _GRACE_SECONDS)
            self._computing = None
        if due and not self._computing and not self._stopped:
            self._compute(due[0])
        for request in list(self._requests):
            if request.owner and not isValid(request.owner):
                self.withdraw(request)
            elif request.due and not request.errand and request in self._requests and not self._looking:
                self._send(request)

    def _fall_due(self, request: Request) -> None:
        request.due = True
        if request in self._requests:
            self._advance()

    def _is_due(self, name: str) -> bool:
        facts = self._facts[name]
        if not facts.key or facts.problem or facts.preview or facts.key in self._failures:
            return False
        if name == self.held or name in self._deferred or name in self._starter.filling:
            return False
        return all(self._facts[wire.step].preview for wire in facts.wires)

    def _compute(self, name: str) -> None:
        def ended(result: tuple[Preview, bool] | Failure) -> None:
            self._computing = None
            if isinstance(result, Failure):
                self._failures[key] = result
            elif name in self._facts and self._facts[name].key == key:
                self._facts[name].preview, self._room = result
            self._advance()
            self.changed.emit()

        def progressed(news: tuple[str, str, float | None]) -> None:
            self._progress = news[1:]
            self.changed.emit()

        facts = self._facts[name]
        key = self._computing_key = facts.key
        inputs = [preview.ports[wire.port] for wire in facts.wires if (preview := self._facts[wire.step].preview)]
        job = Job(jobs.compute, (self._scene, name, key, inputs, {each.key for each in self._facts.values()}))
        self._progress = "", None
        self._computing = self._errands.send(worker("heavy"), job, ended, ended, progressed)

    def _send(self, request: Request) -> None:
        def failed(failure: Failure) -> None:
            self._answer(request, request.failed, failure.message)

        if not {request.step, *(wire.step for wire in request.wires)} <= self._facts.keys():
            return failed(Failure("The step is no longer in the plan."))
        if self._facts[request.step].untrusted:
            return failed(Failure("This step runs only once you trust the plan."))
        for wire in request.wires:
            if not self.stored(wire) and self._status(wire.step) not in ("waiting", "working"):
                return failed(Failure(f'Step "{wire.step}" has no data to show yet.'))
        inputs = [self.stored(wire) for wire in request.wires]
        if None not in inputs:
            job = Job(jobs.call, (self._scene, request.step, inputs, request.function, request.args))
            done = partial(self._answer, request, request.done)
            request.errand = self._errands.send(worker("quick" if request.quick else "side"), job, done, failed)
        return None

    def _answer(self, request: Request, callback: Callable[[Any], object] | None, value: Any) -> None:
        self._requests.remove(request)
        if callback and (request.owner is None or isValid(request.owner)):
            callback(value)
        self._announce_when_idle()

    def _announce_when_idle(self) -> None:
        if not self.busy:
            QTimer.singleShot(0, self, self.changed.emit)
