"""The manual says what is so."""

import os
import re
import runpy
import shlex
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest
import typer.main

from app.cli.main import app
from plans import file
from plans.steps import build

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
every_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def blocks(page, language):
    return re.findall(rf"(?ms)^```{language}\n(.*?)^```", page.read_text(encoding="utf-8"))


def commands(page):
    lines = (line for block in blocks(page, "sh") for line in block.replace("\\\n", "").splitlines())
    return [shlex.split(line, comments=True)[1:] for line in lines if line.startswith("onefold ")]


@pytest.mark.parametrize("name", ["steps", "commands"])
def test_the_references_are_current(name):
    made = runpy.run_path(ROOT / "docs/generate.py")[f"{name}_page"]()
    assert (ROOT / f"docs/reference/{name}.md").read_text(encoding="utf-8") == made, "run python docs/generate.py"


@every_page
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


@every_page
def test_plans_and_steps_are_valid(page):
    for block in blocks(page, "toml"):
        if "steps" in tomllib.loads(block):
            plan = file.loads(block if "onefold = 1" in block else f"onefold = 1\n{block}")
            params = dict.fromkeys(re.findall(r"\$\{(\w+)\}", block), "x") | dict(plan.params)
            assert all(build(node, params).caption() for node in plan.nodes.values())


@every_page
def test_commands_take_the_arguments_shown(page):
    for words in commands(page):
        command = typer.main.get_command(app)
        while words and words[0] in getattr(command, "commands", ()):
            command, words = command.commands[words[0]], words[1:]
        options = {name for param in command.params for name in (*param.opts, *param.secondary_opts)}
        assert {word for word in words if re.match(r"--?[a-z]", word)} <= options | {"--help"}
        assert not hasattr(command, "commands") or all(word.startswith("-") for word in words[:1])


def test_the_tutorial_s_commands_run(desk):
    for words in commands(ROOT / "docs/tutorial.md"):
        if words[0] != "studio":
            desk.call(*words)
    assert len(desk.rows("contacts/people.csv")) == 5


def test_the_worked_step_needs_only_its_one_file(tmp_path):
    source, test = blocks(ROOT / "docs/architecture.md", "python")
    shutil.copytree(ROOT / "transforms", tmp_path / "transforms")
    (tmp_path / "transforms/columns/length.py").write_text(source)
    call = "from pathlib import Path\nfrom tests.desk import Desk\ntest_characters_are_counted(Desk(Path.cwd()))"
    (tmp_path / "try_it.py").write_text(f"{test}\n{call}")
    subprocess.run([sys.executable, "try_it.py"], cwd=tmp_path, env=os.environ | {"PYTHONPATH": str(ROOT)}, check=True)
