"""A memory's decisions to and from a file of any format that a plan can read and write."""

from pathlib import Path

from plans.model import Node, Plan
from plans.runner import Runner
from plans.sources import read_source
from plans.staging import commit, staging_folder
from qkb.errors import OnefoldError
from transforms.data.write import Write
from transforms.matching.memory.exchange import as_table, take_in
from transforms.matching.memory.file import Memory


def import_decisions(memory: Memory, path: Path) -> int:
    """Says how many were new. One contradiction refuses them all."""
    table = read_source(path.resolve()).table
    return take_in(memory, table.select(*table.columns).collect())


def export_decisions(memory: Memory, path: Path) -> int:
    if path.resolve() == memory.path.resolve():
        raise OnefoldError(f"{path} is the memory itself. Choose another file.")
    decisions = memory.decisions()
    with staging_folder() as scratch:
        context = Runner(Plan({"decisions": Node("write", (), {})}), Path.cwd(), "run", scratch).context("decisions")
        context.input_names = ["decisions"]
        Write(path=str(path)).run(context, [context.source([as_table(decisions)])])
        commit(context.effects)
    return len(decisions)
