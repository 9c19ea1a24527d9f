"""The example plans that ship with Onefold. They are always used as copies, since a run writes beside its plan."""

import shutil
from dataclasses import dataclass
from pathlib import Path

from plans.home import home
from qkb.errors import OnefoldError, did_you_mean
from resources import EXAMPLES

PLAN = "plan.toml"


@dataclass(frozen=True)
class Example:
    name: str
    title: str
    description: str

    def copy_to(self, folder: Path) -> Path:
        """Gives the copy's plan. Never replaces a file."""
        if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
            raise OnefoldError(f"{folder} is there already. Choose a new or empty folder.")
        shutil.copytree(EXAMPLES / self.name, folder, copy_function=shutil.copyfile, dirs_exist_ok=True)
        return folder / PLAN

    def own_copy(self, parent: Path | None = None) -> Path:
        """The plan of the user's copy, made on first use and kept with their edits."""
        plan = (parent or home() / "examples") / self.name / PLAN
        return plan if plan.exists() else self.copy_to(plan.parent)


def examples() -> dict[str, Example]:
    """A plan's first two lines are comments: its title and its description."""
    found = {}
    for plan in sorted(EXAMPLES.glob(f"*/{PLAN}")):
        title, description = (line.lstrip("# ") for line in plan.read_text(encoding="utf-8").splitlines()[:2])
        found[plan.parent.name] = Example(plan.parent.name, title, description)
    return found


def example(name: str) -> Example:
    if name not in (known := examples()):
        raise OnefoldError(f'There is no example "{name}". {did_you_mean(name, known)}')
    return known[name]
