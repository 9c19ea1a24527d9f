from collections.abc import Sequence
from typing import Annotated

from pydantic import Field

from qkb.readings import Reading
from transforms.context import Context
from transforms.data import _source
from transforms.data._place import ADVANCED, Separator
from transforms.formats import csv
from transforms.formats.evidence import spread_sample
from transforms.formats.request import Request
from transforms.settings import Name, Source
from transforms.step import Step
from transforms.table import Table


class Paste(Step):
    """Keeps a few rows in the plan itself, pasted from a spreadsheet or typed."""

    title = "Pasted rows"
    keywords = "clipboard text input inline manual enter type data"
    inputs = ()

    text: Annotated[Name, Source("rows")] = Field(
        title="Rows", description="The headings, then a row on each line, with tabs or commas between the cells."
    )
    separator: Separator | None = Field(
        default=None,
        title="Separator",
        description='One character, "tab" or "none". Detected if not set.',
        json_schema_extra=ADVANCED,
    )
    header_row: int | None = Field(
        default=None,
        ge=0,
        title="Header row",
        description="The row of the headings; 0 for none. Detected if not set.",
        json_schema_extra=ADVANCED,
    )
    readings: dict[str, Reading] = Field(
        default={}, title="Columns", description="How each column is read.", json_schema_extra=ADVANCED
    )

    @property
    def needs_trust(self) -> bool:
        return False

    def caption(self) -> str:
        lines = len(self.text.strip().splitlines())
        return f"{lines:,} pasted line{'s' * (lines != 1)}"

    def run(self, context: Context, tables: Sequence[Table]) -> Table:
        request = Request(context.scratch, separator=self.separator, header_row=self.header_row, can_reject=False)
        table = context.source(csv.read_blocks(iter([self.text.encode() + b"\n" * (self.text[-1] != "\n")]), request))
        _source.report(request, context)
        table = _source.without_unused_columns(table, [request])
        if context.mode == "check":
            table = table.map(lambda batch: batch.clear())
        return _source.with_readings_settled(table, spread_sample(table), self.readings, [request], context)
