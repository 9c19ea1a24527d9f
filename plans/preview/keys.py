"""A preview's key: a hash of all that the step's result depends on."""

import glob
import hashlib
from collections.abc import Iterable
from functools import cache
from pathlib import Path

import polars as pl

# The name, size and time of each file that a path stands for.
Stamp = tuple[tuple[str, int, int], ...]


def stamp(path: Path) -> Stamp:
    """Of a file, the files in a folder, or those that a pattern matches. Empty if there are none."""
    try:
        if path.is_dir():
            files: Iterable[Path] = path.iterdir()
        else:
            files = [path] if path.exists() else map(Path, glob.glob(str(path), recursive=True))  # noqa: PTH207
        return tuple(sorted((str(file), (stat := file.stat()).st_size, stat.st_mtime_ns) for file in files))
    except (OSError, ValueError):
        return ()


def key(*parts: object) -> str:
    return hashlib.sha256(repr((_program(), parts)).encode()).hexdigest()[:24]


@cache
def _program() -> str:
    """Another version of Onefold may give other results."""
    root = Path(__file__).parents[2]
    patterns = ("plans/**/*.py", "transforms/**/*.py", "qkb/**/*.py", "resources/words/*")
    newest = max(file.stat().st_mtime_ns for pattern in patterns for file in root.glob(pattern))
    return f"{newest} {pl.__version__}"
