"""Reads a source by itself, outside any plan."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

from plans.model import Node, Plan
from plans.runner import Runner, StepError
from plans.staging import staging_folder
from qkb.errors import OnefoldError
from transforms.context import Report
from transforms.step import OUT
from transforms.table import Table


class Loaded(NamedTuple):
    table: Table  # in memory, with its readings
    report: Report


def read_source(source: str | Path | Mapping[str, Any], folder: Path = Path(), most_rows: int | None = None) -> Loaded:
    """From a path, or from the settings of a read step."""
    settings = source if isinstance(source, Mapping) else {"path": str(source)}
    with staging_folder() as scratch:
        runner = Runner(Plan({"read": Node("read", (), settings)}), folder, "preview", scratch, most_rows=most_rows)
        try:
            outcome = runner.execute("read", [])
        except StepError as error:
            raise OnefoldError(error.cause) from error
    return Loaded(outcome.tables[OUT], outcome.report)
