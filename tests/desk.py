"""A scratch folder in which tests write small plans and run them."""

import csv
import io
import subprocess
import sys

import pytest

from plans import file
from plans.examples import examples
from plans.run import run
from qkb.errors import OnefoldError
from qkb.toml import updated

ONEFOLD = [sys.executable, "-m", "app.cli"]


def step(type, **settings):
    return {"type": type, **settings}


def table(header, *rows):
    """CSV text from lines whose cells are separated by `|`."""
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(line.split("|") for line in (header, *rows))
    return text.getvalue()


def values(*cells):
    """A table with the columns `id` (from 1) and `v`."""
    return table("id|v", *(f"{number}|{cell}" for number, cell in enumerate(cells, 1)))


def column(rows, name):
    return [row[name] for row in rows]


def groups(rows, by="cluster_id", key="id"):
    """The keys that share a value of `by`, as "1 2 | 3"; a blank groups with nothing."""
    found = {}
    for row in rows:
        found.setdefault(row[by] or object(), []).append(row[key])
    return " | ".join(sorted(" ".join(sorted(keys)) for keys in found.values()))


def replayed_example(name, folder, spark=None):
    """Runs a copy of the example, and gives the text of each table that it wrote."""
    plan = examples()[name].copy_to(folder)
    given = set(folder.rglob("*"))
    run(file.load(plan), folder, spark=spark)
    written = {path.name: path.read_text(encoding="utf-8") for path in set(folder.rglob("*.csv")) - given}
    assert written
    return written


class Desk:
    def __init__(self, folder):
        self.folder = folder
        self.reports = {}

    def put(self, name, content):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    def rows(self, name="out.csv"):
        with (self.folder / name).open(newline="", encoding="utf-8-sig") as text:
            return list(csv.DictReader(text))

    def plan(self, content, *steps, source="in.csv", target="out.csv", extra=None, params=None):
        """Writes plan.toml: `rows` reads the content, s1, s2... follow in a chain, `out` writes."""
        self.put(source, content)
        chain, last = {"rows": step("read", path=source), **(extra or {})}, "rows"
        for number, settings in enumerate(steps, 1):
            chain[f"s{number}"] = {"input": last, **settings}
            last = f"s{number}"
        chain["out"] = step("write", input=last, path=target)
        return self.put("plan.toml", updated("", {"onefold": 1, "params": params, "steps": chain}, 2))

    def replay(self, plan, **overrides):
        self.reports = run(file.load(plan), plan.parent, overrides)

    def run(self, content, *steps, **options):
        """Runs such a plan in this process, and gives the rows of out.csv."""
        self.replay(self.plan(content, *steps, **options))
        return self.rows()

    def error(self, content, *steps, **options):
        """The message of such a plan, which must fail in a way that was foreseen."""
        with pytest.raises(OnefoldError) as failure:
            self.replay(self.plan(content, *steps, **options))
        assert "Something unexpected" not in str(failure.value)
        return str(failure.value)

    def command(self, *args):
        """Runs `onefold` as a process of its own."""
        line = [*ONEFOLD, *map(str, args)]
        return subprocess.run(line, cwd=self.folder, capture_output=True, encoding="utf-8", timeout=300, check=False)

    def call(self, *args):
        done = self.command(*args)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    def refusal(self, *args):
        done = self.command(*args)
        assert done.returncode > 0
        assert "Traceback" not in done.stderr
        return done.stdout + done.stderr
