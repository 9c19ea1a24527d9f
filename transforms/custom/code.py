from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from types import CodeType
from typing import TYPE_CHECKING, Any

import polars as pl
from pydantic import Field, field_validator

from qkb.base import KnowledgeBase
from qkb.errors import OnefoldError
from transforms.context import Context
from transforms.scripts import compiled, execute
from transforms.settings import Columns, PythonCode
from transforms.step import Reach, Step, listed
from transforms.table import HIDDEN, ROW, Table

if TYPE_CHECKING:
    import pandas as pd

    from transforms.custom._pandas import Exchange

TEMPLATES = {
    "Whole table": '# df is a pandas frame. What df holds at the end is the result.\ndf = df.dropna(how="all")\n',
    "Survivorship": (
        "# Runs once for each group. Keeps one row, with the last value that was filled in for each field.\n"
        '# To let a column decide what is last, sort first: df = df.sort_values("Updated")\n'
        "df = df.ffill().tail(1)\n"
    ),
}
_GROUP = f"{HIDDEN}group"


class Code(Step):
    """Runs your Python on a pandas frame.

    The code finds `df`, `params`, `folder` (the plan's), `pd` and `np`, and leaves its result in `df`. Columns that
    convert without loss arrive as numbers or dates, and blanks as NA. Values that it leaves alone come back as they
    were read.
    """

    title = "Python code"
    keywords = "script pandas custom program"

    source: PythonCode = Field(title="Code", description="Python that changes or rebinds df.")
    by: Columns = Field(default=[], title="For each group of", description="With none, df is the whole table.")

    @field_validator("source")
    @classmethod
    def _compiles(cls, source: str) -> str:
        compiled(source)
        return source

    @property
    def reach(self) -> Reach:
        return "table" if self.by else "whole"

    @property
    def knows_columns(self) -> bool:
        return False

    @classmethod
    def starting_settings(cls, samples: Sequence[pl.DataFrame], knowledge: KnowledgeBase) -> dict[str, Any]:
        if any("cluster_id" in sample.columns for sample in samples):
            return {"source": TEMPLATES["Survivorship"], "by": "cluster_id"}
        return {"source": TEMPLATES["Whole table"]}

    def caption(self) -> str:
        return f"Python for each {listed(self.by)}" if self.by else "Python on the whole table"

    def run(self, context: Context, tables: Sequence[Table]) -> Table:
        from transforms.custom._pandas import Exchange

        [table] = tables
        script = _Script(self.source, context.params, context.folder, Exchange.of(table))
        if not self.by:
            return context.table(script.on_table(table.collect())).with_readings(table.readings).order()
        alone = pl.any_horizontal(table.filled(column).is_null() for column in self.by)
        group = pl.when(alone).then(ROW).otherwise(pl.col(ROW).min().over(self.by))  # a blank groups with nothing
        result = table.per_group(self.by, lambda batch: script.on_groups(batch.sort(ROW), group))
        return result.order([pl.col(_GROUP)]).drop(_GROUP)


@dataclass(frozen=True)
class _Script:
    source: str
    params: Mapping[str, str]
    folder: Path
    exchange: "Exchange"

    def on_table(self, batch: pl.DataFrame) -> pl.DataFrame:
        return self.exchange.from_pandas([self._run(compiled(self.source), self.exchange.to_pandas(batch))], batch)

    def on_groups(self, batch: pl.DataFrame, group: pl.Expr) -> pl.DataFrame:
        code, frame = compiled(self.source), self.exchange.to_pandas(batch)
        groups = frame.groupby(batch.select(group).to_series().to_numpy())
        results = {first_row: self._run(code, members) for first_row, members in groups}
        first_rows = [first_row for first_row, result in results.items() for _ in range(len(result))]
        merged = self.exchange.from_pandas(list(results.values()) or [frame], batch)
        return merged.with_columns(pl.Series(_GROUP, first_rows, dtype=pl.Int64))

    def _run(self, code: CodeType, frame: "pd.DataFrame") -> "pd.DataFrame":
        import numpy as np
        import pandas as pd

        names = {"df": frame, "params": dict(self.params), "folder": self.folder, "pd": pd, "np": np}
        if not isinstance(result := execute(code, names).get("df"), pd.DataFrame):
            raise OnefoldError(f"The code must leave a pandas DataFrame in df, not a {type(result).__name__}.")
        return result
