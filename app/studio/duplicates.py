"""Find duplicates: from any table to its golden records."""

from __future__ import annotations

from typing import TYPE_CHECKING

from app.studio.document import Document
from app.studio.session import Session
from plans.model import Wire

if TYPE_CHECKING:
    from app.studio.window import Window


def find_duplicates(window: Window) -> None:
    document = window.document
    step = document.current or list(document.plan.nodes)[-1]
    add_find_duplicates(document, window.session, Wire(step, document.port))


def add_find_duplicates(document: Document, session: Session, wire: Wire) -> None:
    matched = document.add_step("cluster", after=wire)
    document.add_step("survive", {"by": "cluster_id"}, Wire(matched))
