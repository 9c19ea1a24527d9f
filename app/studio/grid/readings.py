"""Says how a column is read, in the step that reads it, from wherever in the plan the doubt comes up."""

from collections.abc import Mapping
from functools import partial

from app.studio.session import Session
from app.studio.widgets import Act
from plans.model import Wire
from plans.preview.jobs import READINGS
from qkb.readings import Kind, ambiguity

WAYS: dict[str, Mapping[str, str]] = {
    "Text": {"kind": "text"},
    "Numbers like 1,234.5": {"kind": "number", "decimal": "."},
    "Numbers like 1.234,5": {"kind": "number", "decimal": ","},
    "Dates, day first": {"kind": "date", "date_order": "day_first"},
    "Dates, month first": {"kind": "date", "date_order": "month_first"},
    "Dates, year first": {"kind": "date", "date_order": "year_first"},
}
_DOUBTS: dict[Kind, tuple[str, list[str]]] = {
    "date": ("dates that could be read either way round", ["Dates, day first", "Dates, month first"]),
    "number": (
        "numbers whose mark could be for decimals or thousands",
        ["Numbers like 1,234.5", "Numbers like 1.234,5"],
    ),
}


def reader_of(session: Session, step: str, column: str) -> str | None:
    """The one source before `step` that has the column."""
    found = [reader for reader, columns in _readers(session, step).items() if column in columns]
    return found[0] if len(found) == 1 else None


def pinned(session: Session, reader: str, column: str) -> Mapping[str, str]:
    found: Mapping[str, str] = session.document.plan.nodes[reader].settings.get(READINGS, {}).get(column, {})
    return found


def pin(session: Session, reader: str, column: str, way: str) -> None:
    settings = session.document.plan.nodes[reader].settings
    content = {key: value for key, value in pinned(session, reader, column).items() if key == "content"}
    readings = {**settings.get(READINGS, {}), column: {**WAYS[way], **content}}
    session.document.set_settings(reader, {**settings, READINGS: readings})


def doubt(session: Session, step: str, problem: str) -> tuple[str, list[tuple[str, Act]]] | None:
    """If the step's problem is a column that can be read in two ways: a question, and its answers."""
    for column in (name for names in _readers(session, step).values() for name in names if f'"{name}"' in problem):
        for kind, (what, ways) in _DOUBTS.items():
            if str(ambiguity(column, kind)) in problem and (reader := reader_of(session, step, column)):
                answers: list[tuple[str, Act]] = [(way, partial(pin, session, reader, column, way)) for way in ways]
                return f'"{column}" holds {what}. Which are they?', answers
    return None


def _readers(session: Session, step: str) -> dict[str, list[str]]:
    plan = session.document.plan
    readers = [name for name in plan.upstream([step]) if plan.nodes[name].type in ("read", "paste")]
    return {name: session.columns(Wire(name)) or [] for name in readers}
