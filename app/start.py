"""Sets Onefold up in `.venv` with nothing but Python, and starts it.

python app/start.py          opens the studio on the example plan; with no display, replays it
python app/start.py test     runs the tests; further arguments go to pytest
"""

import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
ENVIRONMENT = ROOT / ".venv"
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def python(*arguments: str | Path, quiet: bool = False) -> int:
    return subprocess.run([PYTHON, *arguments], cwd=ROOT, capture_output=quiet, check=False).returncode


def install(project: str) -> None:
    """uv does the installing: it takes seconds where pip takes minutes, and no time when nothing is missing."""
    if not PYTHON.exists():
        print(f"Setting Onefold up in {ENVIRONMENT}", file=sys.stderr)
        venv.create(ENVIRONMENT, with_pip=True)
    if python("-m", "uv", "--version", quiet=True):
        python("-m", "ensurepip", quiet=True)
        python("-m", "pip", "install", "--quiet", "--disable-pip-version-check", "uv")
    if python("-m", "uv", "pip", "install", "--quiet", "--compile-bytecode", "--python", PYTHON, "--editable", project):
        sys.exit("Onefold's libraries could not be installed. The lines above say why.")


def test(arguments: list[str]) -> int:
    install(".[test]")
    if python("-c", "import PySide6.QtWidgets", quiet=True):
        print("Skipping the window tests: Qt lacks a system library. `onefold studio` names it.", file=sys.stderr)
        arguments = ["-p", "no:pytest-qt", "--ignore", "tests/app/studio", *arguments]
    return python("-m", "pytest", "--numprocesses", "auto", "--maxprocesses", "4", "--dist", "loadgroup", *arguments)


def main(arguments: list[str]) -> int:
    if sys.version_info < (3, 11):  # noqa: UP036  # this script is the one that any Python may be asked to run
        sys.exit("Onefold needs Python 3.11 or later.")
    if arguments[:1] == ["test"]:
        return test(arguments[1:])
    if arguments:
        sys.exit(__doc__)
    install(".")
    return python("-m", "app.cli", "example", "contacts", "--open")


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
