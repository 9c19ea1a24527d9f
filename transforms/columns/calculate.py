from collections.abc import Sequence

from pydantic import Field

from qkb.errors import OnefoldError
from transforms.context import Context
from transforms.expressions import calculation, reading_of_result
from transforms.headings import find_column
from transforms.settings import NewColumn, SqlExpression
from transforms.step import Step
from transforms.table import Table


class Calculate(Step):
    """Adds a column that is calculated from the others."""

    title = "Calculate"
    keywords = "formula derived calculated column expression compute sql if case constant"

    into: NewColumn = Field(default="result", title="Column", description="What the new column is called.")
    expression: SqlExpression = Field(
        title="Expression", description="In SQL, such as price * quantity, or UPPER(town) || ', ' || country."
    )
    overwrite: bool = Field(
        default=False, title="Replace an existing column", description="The column of that name gets the new values."
    )

    def caption(self) -> str:
        return f"{self.into} = {' '.join(self.expression.split())}"

    def run(self, context: Context, tables: Sequence[Table]) -> Table:
        [table] = tables
        into = find_column(self.into, table.columns) if self.overwrite else self.into
        if into in table.columns and not self.overwrite:
            raise OnefoldError(
                f'There is a column "{into}" already. Choose another name, or set "Replace an existing column" '
                "(overwrite)."
            )
        result = table.with_columns(calculation(self.expression, table, context.params).alias(into))
        return result.with_readings({into: reading_of_result(self.expression, table)})
