"""`onefold qkb`: the knowledge base in a terminal."""

import json
import sys
from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Any, Literal, cast

import typer
from typer.core import TyperGroup

from app.cli.options import AsJson
from app.cli.terminal import print_table
from qkb.errors import OnefoldError, did_you_mean
from qkb.lists import LISTS


class _TryByDefault(TyperGroup):
    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        names_a_command = not args or args[0] in (*self.commands, "--help")
        return super().parse_args(ctx, args if names_a_command else ["try", *args])


app = typer.Typer(
    cls=_TryByDefault,
    help="Try the knowledge base on values, and see or extend its word lists. Values alone are tried.",
    no_args_is_help=True,
)

Project = Annotated[
    Path, typer.Option("--project", metavar="PLAN", exists=True, help="The plan, or its folder, whose own words count.")
]
ListName = Annotated[str, typer.Argument(metavar="LIST", help="A word list, as `lists` names it.")]
_HERE = Path()


@app.command("try")
def try_values(
    values: Annotated[list[str], typer.Argument(metavar="VALUE...", help="One value, or several to compare.")],
    definition: Annotated[
        str | None, typer.Option(metavar="NAME", help="The kind of value. Else it is guessed.")
    ] = None,
    country: Annotated[str | None, typer.Option(metavar="NAME", help="For addresses, postcodes and phones.")] = None,
    date_order: Annotated[Literal["day_first", "month_first"] | None, typer.Option(help="For dates.")] = None,
    project: Project = _HERE,
    as_json: AsJson = False,
) -> None:
    """Show the values' parts, their codes at each sensitivity, and the level at which they meet."""
    from qkb.base import DEFINITION_NAMES, DefinitionName
    from qkb.playground import try_out

    if definition and definition not in DEFINITION_NAMES:
        raise OnefoldError(f'There is no definition "{definition}". {did_you_mean(definition, DEFINITION_NAMES, 20)}')
    trial = try_out(values, _folder(project), cast(DefinitionName | None, definition), country, date_order)
    if as_json:
        print(json.dumps(asdict(trial) | {"meets": trial.meets}, ensure_ascii=False, indent=2))
        return
    kind = f"{trial.title} ({trial.country})" if trial.country else trial.title
    print_table([kind, *values], ([name, *cells] for name, cells in trial.readings.items()))
    print()
    codes = ([str(level), *cells, trial.ignores.get(level)] for level, cells in trial.codes.items())
    print_table(["Sensitivity", *values, "Also ignores"], codes)
    if trial.verdict:
        print(f"\n{trial.verdict}")


@app.command()
def definitions() -> None:
    """List the kinds of value, and the parts of each."""
    from qkb.base import DEFINITION_NAMES, KnowledgeBase

    known = KnowledgeBase()
    rows = ([name, known[name].title, ", ".join(known[name].parts)] for name in DEFINITION_NAMES)
    print_table(["Definition", "Kind of value", "Parts"], rows)


@app.command()
def lists(project: Project = _HERE) -> None:
    """List the word lists that a project can extend."""
    from qkb.word_edits import listed_words

    folder, rows = _folder(project), []
    for name, about in LISTS.items():
        origins = [row.origin for row in listed_words(folder, name)]
        rows.append([name, about.title, origins.count("shipped"), origins.count("project") or None, about.example])
    print_table(["List", "Holds", "Shipped", "Own", "A line looks like"], rows)


@app.command()
def words(
    name: ListName,
    search: Annotated[str, typer.Argument(metavar="[TEXT]", help="Only the entries that hold this.")] = "",
    project: Project = _HERE,
) -> None:
    """Print a word list: each word, what it stands for, and where it is from, between tabs."""
    from qkb.word_edits import listed_words

    for row in listed_words(_folder(project), _known(name)):
        if search.casefold() in f"{row.word}\t{row.stands_for}".casefold():
            print(*row, sep="\t")


@app.command()
def add(
    name: ListName,
    entries: Annotated[list[str], typer.Argument(metavar="ENTRY...", help='Such as "Temitope = Tope, Temi".')],
    project: Project = _HERE,
) -> None:
    """Add entries to the project's own word list, in knowledge/ beside the plan."""
    from qkb.word_edits import add_words

    folder = _folder(project)
    for entry in entries:
        stands_for, _, spellings = entry.rpartition("=")
        add_words(folder, _known(name), spellings, stands_for)


@app.command()
def remove(
    name: ListName, unwanted: Annotated[list[str], typer.Argument(metavar="WORD...")], project: Project = _HERE
) -> None:
    """Delete the project's own words, or take shipped ones out of use for it."""
    from qkb.word_edits import listed_words, remove_words

    folder = _folder(project)
    rows = listed_words(folder, _known(name))
    for word in unwanted:
        if not any(row.word.casefold() == word.casefold() for row in rows):
            raise OnefoldError(f'"{word}" is not in the list {name}.')
    remove_words(folder, name, [row for row in rows if row.word.casefold() in map(str.casefold, unwanted)])


def _folder(project: Path) -> Path:
    from qkb.words import Words

    folder = project if project.is_dir() else project.parent
    for stray in Words(folder).strays():
        print(f"Warning: {stray}", file=sys.stderr)
    return folder


def _known(name: str) -> str:
    if name not in LISTS:
        raise OnefoldError(f'There is no word list "{name}". {did_you_mean(name, LISTS)}')
    return name
