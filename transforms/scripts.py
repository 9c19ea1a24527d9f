"""Runs users' Python, and says in words where it went wrong."""

import sys
import traceback
from contextlib import redirect_stdout
from types import CodeType
from typing import Any

from qkb.errors import OnefoldError

_FILE_NAME = "<your code>"


def compiled(source: str) -> CodeType:
    """Raises ValueError, so that it can validate a setting."""
    try:
        return compile(source, _FILE_NAME, "exec")
    except SyntaxError as error:
        raise ValueError(f"The code has a mistake at line {error.lineno or 1}: {error.msg}.") from None


def execute(code: CodeType, names: dict[str, Any]) -> dict[str, Any]:
    """Gives `names` as the code left them."""
    try:
        with redirect_stdout(sys.stderr):  # standard output is for results
            exec(code, names)
    except (Exception, SystemExit) as error:
        line = [step.lineno for step in traceback.extract_tb(error.__traceback__) if step.filename == _FILE_NAME][-1]
        raise OnefoldError(f"The code failed at line {line}: {type(error).__name__}: {error}") from error
    return names
