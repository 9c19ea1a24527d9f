"""Finds steps: a step's type is its module's name, and its palette group is the module's folder."""

from functools import cache
from importlib import import_module
from pathlib import Path

from qkb.errors import OnefoldError, did_you_mean
from transforms.step import Step

GROUPS = {
    "data": "Read and write",
    "quality": "Clean",
    "duplicates": "Match",
    "rules": "Check and correct",
    "columns": "Columns",
    "rows": "Rows",
    "combine": "Combine and reshape",
    "custom": "Code",
}


@cache
def step_groups() -> dict[str, str]:
    """Each type's group, in palette order. Imports nothing, so that a run loads only the steps it uses."""
    root = Path(__file__).parent
    return {module.stem: group for group in GROUPS for module in sorted((root / group).glob("[!_]*.py"))}


@cache
def step_class(step_type: str) -> type[Step]:
    if step_type not in step_groups():
        raise OnefoldError(f'There is no step of type "{step_type}". {did_you_mean(step_type, step_groups())}')
    module = import_module(f"transforms.{step_groups()[step_type]}.{step_type}")
    own = (item for item in vars(module).values() if isinstance(item, type) and item.__module__ == module.__name__)
    return next(item for item in own if issubclass(item, Step))
