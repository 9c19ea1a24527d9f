from collections.abc import Sequence

from transforms.context import Context
from transforms.rows._selection import Selection
from transforms.step import OUT, Step
from transforms.table import Table

REST = "rest"


class Filter(Selection, Step):
    """Keeps the rows that meet a condition.

    The others go to the output "rest".
    """

    title = "Filter"
    keywords = "where keep exclude remove select rows condition subset"

    @property
    def ports(self) -> tuple[str, ...]:
        return OUT, REST

    def caption(self) -> str:
        return f"Keep rows where {self.in_words()}"

    def run(self, context: Context, tables: Sequence[Table]) -> dict[str, Table]:
        [table] = tables
        keep = self.holds(table, context.params)
        return {port: table.filter(rows) for port, rows in ((OUT, keep), (REST, ~keep)) if context.wants(port)}
