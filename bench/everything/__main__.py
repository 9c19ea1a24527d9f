"""Times every step and command on tables of awkward shapes, each beside a baseline.

    python bench/everything [--rows N...] [--shapes SHAPE...] [--only STEP_OR_COMMAND...]

A step is timed by itself, on a table in memory, as a run does it and as the studio's worker does, which also caches
every port and marks the changed cells. A command is timed as a whole process.
"""

import argparse
import contextlib
import itertools
import os
import sys
import tempfile
import time
from pathlib import Path

sys.path.append(str(Path(__file__).parents[1]))

import pandas as pd
from cases import CASES
from inputs import SHAPES, made
from measure import ONEFOLD, timed

from plans import file
from plans.model import Node, Plan, Wire
from plans.preview import jobs
from plans.preview.cache import Cache
from plans.preview.survey import Scene
from plans.runner import Runner
from qkb.toml import updated
from transforms.catalog import step_groups

UNNOTICED = 0.1  # seconds: a smaller gap is no loss
LOAD = "import pandas; rows = pandas.read_csv('in.csv', dtype=str)"
COPY = f"{LOAD}; rows.to_csv('pandas.csv')"
# Each command's arguments, its baseline as a Python script, and how many times as long it may take.
COMMANDS = {
    "--help": ("", "import typer", 3),
    "example": ("", "import typer", 3),
    "job": ("tick", "import typer", 3),
    "qkb": ("try name Sue Susan", "import pandas, nameparser", 1),
    "check": ("copy.toml", LOAD, 1),
    "run": ("copy.toml", COPY, 1),
    "profile": ("in.csv", COPY, 2),
    "import-values": ("in.csv --column kind --domain listed.toml", COPY, 1),
    "discover": ("in.csv --column kind --domain found.toml", COPY, 1),
    "dedupe": ("in.csv --key id -o golden.csv", COPY, 4),
    "decide": ("match.toml match different 1 2", COPY, 1),
    "decisions": ("match.toml match", COPY, 1),
    "explain": ("match.toml match 1 2", COPY, 1),
}
READ = {"rows": Node("read", (), {"path": "in.csv"})}
PLANS = {
    "copy": Node("write", (Wire("rows"),), {"path": "copy.csv"}),
    "match": Node("cluster", (Wire("rows"),), {"rules": [{"all": ["email"]}], "key": "id", "memory": "match.db"}),
}


def seconds(work, *args) -> float:
    start = time.perf_counter()
    work(*args)
    return time.perf_counter() - start


def baseline(case, frame: pd.DataFrame, **given) -> float:
    frame = frame.copy(deep=False)
    if case.whole:
        frame.attrs = {"folder": given["folder"]}
        return seconds(case.whole, frame)
    frame.attrs, rows = given, list(frame.sample(case.sample, random_state=1).itertuples())
    return seconds(lambda: [case.per_row(row, frame) for row in rows]) * len(frame) / len(rows)


def time_steps(folder: Path, names):
    frame = pd.read_csv(folder / "in.csv", dtype=str)
    firms = frame["firm"].drop_duplicates()[:: max(2, len(frame) // 50_000)]
    (folder / "firms.toml").write_text(updated("", {"onefold": 1, "values": {firm: [] for firm in firms}}, 1), "utf-8")
    nodes = {f"_{name}": Node(name, (Wire("rows"),) * CASES[name].inputs, CASES[name].settings) for name in names}
    scene = Scene(Plan(READ | nodes), folder, frozenset(), Cache())
    runner = Runner(scene.plan, folder, "run", folder / "staged")
    table = runner.execute("rows", []).tables["out"]
    stored = jobs.compute(scene, "rows", folder.name, [], [folder.name])[0].ports["out"]
    for name in names:
        case, step = CASES[name], f"_{name}"
        ports = runner.ports(step)[:1]
        runner.execute(step, [runner.engine.table([table.head(100)])] * case.inputs, ports)  # imports and word lists
        ours = seconds(runner.execute, step, [table] * case.inputs, ports)
        studio = seconds(jobs.compute, scene, step, folder.name + name, [stored] * case.inputs, [folder.name])
        choices = {"name": list(frame["name"]), "firm": list(firms if name == "correct" else frame["firm"])}
        yield name, ours, studio, case.peer, baseline(case, frame, folder=folder, **choices), 1


def time_commands(folder: Path, names):
    for name, node in PLANS.items():
        file.save(Plan(READ | {name: node}), folder / f"{name}.toml")
    scripts = {script: timed(sys.executable, "-c", script).seconds for script in {COMMANDS[n][1] for n in names}}
    for name in names:
        words, script, allowed = COMMANDS[name]
        peer = {LOAD: "pandas load", COPY: "pandas copy"}.get(script, "imports")
        yield f"onefold {name}", timed(*ONEFOLD, name, *words.split()).seconds, None, peer, scripts[script], allowed


def main() -> bool:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--rows", type=int, nargs="+", default=[1000, 100_000, 1_000_000])
    parser.add_argument("--shapes", nargs="+", choices=SHAPES, default=SHAPES)
    parser.add_argument("--only", nargs="+", default=[*step_groups(), *COMMANDS])
    args, losses = parser.parse_args(), 0
    jobs.tell = lambda news: None  # no studio is listening
    print(
        f"{'rows':>9} {'shape':9} {'what':22} {'seconds':>8} {'studio':>8}  {'baseline':15} {'seconds':>9} {'speed':>8}"
    )
    for rows, shape in ((rows, shape) for rows in args.rows for shape in args.shapes):
        with tempfile.TemporaryDirectory() as name, contextlib.chdir(name):
            os.environ["ONEFOLD_HOME"] = str(Path(name, "home"))
            made(shape, rows).write_csv("in.csv")
            steps = time_steps(Path(name), [each for each in args.only if each not in COMMANDS])
            commands = time_commands(Path(name), [each for each in args.only if each in COMMANDS])
            for what, ours, studio, peer, theirs, allowed in itertools.chain(steps, commands):
                lost = ours > theirs * allowed + UNNOTICED
                losses += lost
                times = f"{ours:8.3f} {f'{studio:.3f}' if studio else '':>8}  {peer:15} {theirs:9.3f}"
                print(f"{rows:9,} {shape:9} {what:22} {times} {theirs / ours:7.1f}x{'  LOSES' * lost}", flush=True)
    return not losses


sys.exit(not main())
