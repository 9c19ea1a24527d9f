"""How well the rows meet one rule."""

from collections.abc import Mapping
from typing import Any

from PySide6.QtWidgets import QWidget

from app.studio.charts import Meter
from app.studio.widgets import Act, button, column, label, row
from transforms.profiling.wording import percent, several, tone


def rules_of(settings: Mapping[str, Any]) -> list[Any]:
    """Whatever the plan's file holds there."""
    rules = settings.get("rules")
    return list(rules) if isinstance(rules, list) else []


class Compliance(QWidget):
    def __init__(self, outcome: Mapping[str, Any], show_rows: Act | None = None) -> None:
        super().__init__()
        share, broken = outcome["compliance"], outcome["broken"]
        words = f"Broken by {several(broken, 'row')}" + f", {outcome['cleansed']:,} cleansed" * (
            outcome["action"] == "cleanse"
        )
        head = row(label(outcome["name"], wrap=True), label(percent(share), tone(share)))
        head.setStretch(0, 1)
        detail = button(words, show_rows, "link") if show_rows else label(words, "help")
        self.setLayout(column(head, Meter(share, tone(share)), *([row(detail, None)] if broken else []), spacing=3))
