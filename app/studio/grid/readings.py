"""Says how a column is read, in the step that reads it, from wherever in the plan the doubt comes up."""

from collections.abc import Mapping
from functools import partial

from app.studio.session import Session
from app.studio.widgets import Act
from plans.model import Wire
from plans.preview.jobs import READINGS

WAYS: dict[str, Mapping[str, str]] = {
    "Text": {"kind": "text"},
    "Numbers like 1,234.5": {"kind": "number", "decimal": "."},
    "Numbers like 1.234,5": {"kind": "number", "decimal": ","},
    "Dates, day first": {"kind": "date", "date_order": "day_first"},
    "Dates, month first": {"kind": "date", "date_order": "month_first"},
    "Dates, year first": {"kind": "date", "date_order": "year_first"},
}
_EITHER = {
    "date": ("Dates, day first", "Dates, month first"),
    "number": ("Numbers like 1,234.5", "Numbers like 1.234,5"),
}


def reader_of(session: Session, step: str, column: str) -> str | None:
    """The one source before `step` that has the column."""
    plan = session.document.plan
    readers = [name for name in plan.upstream([step]) if plan.nodes[name].type in ("read", "paste")]
    found = [name for name in readers if column in (session.columns(Wire(name)) or ())]
    return found[0] if len(found) == 1 else None


def pinned(session: Session, reader: str, column: str) -> Mapping[str, str]:
    found: Mapping[str, str] = session.document.plan.nodes[reader].settings.get(READINGS, {}).get(column, {})
    return found


def pin(session: Session, reader: str, column: str, way: str) -> None:
    settings = session.document.plan.nodes[reader].settings
    content = {key: value for key, value in pinned(session, reader, column).items() if key == "content"}
    readings = {**settings.get(READINGS, {}), column: {**WAYS[way], **content}}
    session.document.set_settings(reader, {**settings, READINGS: readings})


def answers(session: Session, step: str, column: str, kind: str) -> list[tuple[str, Act]]:
    """To the question which way an ambiguous column is meant."""
    reader = reader_of(session, step, column)
    return [(way, partial(pin, session, reader, column, way)) for way in _EITHER[kind]] if reader else []
