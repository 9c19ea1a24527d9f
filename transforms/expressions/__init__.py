"""SQL expressions over one row. They can name columns, parameters and the functions listed here, and nothing else."""

from transforms.expressions.compiler import calculation, condition, reading_of_result
from transforms.expressions.syntax import columns_in, quoted, renamed

__all__ = ["calculation", "columns_in", "condition", "quoted", "reading_of_result", "renamed"]
