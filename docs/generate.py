"""Writes docs/reference/steps.md and commands.md from the declarations: python docs/generate.py"""

import inspect
import json
from pathlib import Path

import typer.main

from app.cli.main import app
from app.studio.forms.spec import Spec
from transforms.catalog import GROUPS, step_class, step_groups
from transforms.settings import File, MakesColumn, Source

FOLDER = Path(__file__).with_name("reference")
NOTICE = "<!-- Written by docs/generate.py. Edit the declarations, not this page. -->"
SOURCES = {"python": "Python", "sql": "SQL query", "expression": "SQL expression"}


def table(headings, rows):
    lines = [headings, ["---"] * len(headings), *rows]
    return "\n".join("| " + " | ".join(" ".join(c.split()).replace("|", "\\|") for c in line) + " |" for line in lines)


def kind(spec: Spec, parts: dict) -> str:
    """In words. Settings made of settings are added to `parts`, and get a table of their own."""
    if spec.is_model:
        parts.setdefault(spec.type.__name__, spec)
        return f"*{spec.type.__name__}*"
    if spec.is_union:
        return " or ".join(dict.fromkeys(kind(option, parts) for option in spec.options))
    if spec.is_list:
        return f"list of {kind(spec.key, parts)}"
    if spec.is_mapping:
        return f"table from {kind(spec.key, parts)} to {kind(spec.value, parts)}"
    if spec.is_definition:
        return "definition"
    if spec.choices:
        return ", ".join(f"`{json.dumps(choice, ensure_ascii=False)}`" for choice in spec.choices)
    if spec.type in (int, float):
        least, most = spec.limit("ge", "gt"), spec.limit("le", "lt")
        return "number" + (f" from {least}" if least is not None else "") + (f" to {most}" if most is not None else "")
    if source := spec.mark(Source):
        return SOURCES.get(source.language, "text")
    roles = {"column": spec.column, "new column": spec.mark(MakesColumn), "path": spec.mark(File)}
    return next((word for word, mark in roles.items() if mark), "flag" if spec.type is bool else "text")


def settings(model: Spec, parts: dict) -> str:
    def default(spec):
        if spec.required:
            return "required"
        return "" if spec.default in (None, "", [], {}) else f"`{json.dumps(spec.default, ensure_ascii=False)}`"

    rows = [
        [f"`{key}`", kind(spec, parts), default(spec), f"**{spec.title}.** {spec.description}"]
        for key, spec in model.fields.items()
    ]
    return table(["Setting", "Takes", "Default", "In the form"], rows)


def step_section(name: str) -> list[str]:
    step, parts, shown = step_class(name), {}, set()
    inputs = ", ".join(step.inputs) + (" (any number)" if step.more_inputs else "") or "none"
    blocks = [f"### {name}", f"**{step.title}.** {inspect.getdoc(step)}", f"Inputs: {inputs}."]
    blocks.append(settings(Spec(step), parts))
    while waiting := [part for part in parts if part not in shown]:
        shown.update(waiting)
        for part in waiting:
            blocks += [f"*{part}*: {parts[part].name}.", settings(parts[part], parts)]
    return blocks


def steps_page() -> str:
    grouped = {title: [name for name, own in step_groups().items() if own == group] for group, title in GROUPS.items()}
    index = [[title, ", ".join(f"[{name}](#{name})" for name in names)] for title, names in grouped.items()]
    blocks = ["# Steps", NOTICE, "A heading is the step's `type` in a [plan file](plan-file.md)."]
    blocks.append(table(["Group", "Steps"], index))
    for title, names in grouped.items():
        blocks += [f"## {title}", *(block for name in names for block in step_section(name))]
    return "\n\n".join(blocks) + "\n"


def command_sections(command, path: str) -> list[str]:
    records = filter(None, (param.get_help_record(typer.Context(command)) for param in command.params))
    blocks = [f"## {path}", inspect.cleandoc(command.help or "")]
    if rows := [[f"`{spelling}`", meaning] for spelling, meaning in records]:
        blocks.append(table(["Takes", "Meaning"], rows))
    for name, inner in getattr(command, "commands", {}).items():
        blocks += [] if inner.hidden else command_sections(inner, f"{path} {name}")
    return blocks


def commands_page() -> str:
    about = (
        "Results go to standard output; progress and messages go to standard error. "
        "[Jobs](../jobs.md) lists the exit codes, and [the plan file](plan-file.md) the environment variables."
    )
    return "\n\n".join(["# Commands", NOTICE, about, *command_sections(typer.main.get_command(app), "onefold")]) + "\n"


if __name__ == "__main__":
    FOLDER.mkdir(exist_ok=True)
    (FOLDER / "steps.md").write_text(steps_page(), encoding="utf-8")
    (FOLDER / "commands.md").write_text(commands_page(), encoding="utf-8")
