"""Chooses and sizes the engine for a run, and refuses early what cannot fit."""

import os
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from plans.engines.local import LocalEngine, LocalWorkers
from plans.engines.parts import Shelf
from plans.runner import Runner
from qkb.errors import OnefoldError
from transforms.context import Engine, locate
from transforms.settings import File

MB = 1 << 20
# A table takes about three times the size of its file, and a step holds one while it makes the next.
_SCRATCH_PER_BYTE = 6


@contextmanager
def engine_for(runner: Runner, spark: str | None, advanced: Callable[[float], None]) -> Iterator[Engine]:
    """`spark` is a master's URL; with none, this machine does the work."""
    folder = runner.scratch / "tables"
    chosen_size = int(float(os.environ.get("ONEFOLD_PART_MB", 0)) * MB)
    _check_room(runner, spark)
    if spark:
        from plans.engines.spark import connected

        with connected(spark, folder, chosen_size or 256 * MB) as engine:
            engine.workers.advanced = advanced
            yield engine
        return
    streams = all(node.bypass or runner.step(name).reach == "rows" for name, node in runner.plan.nodes.items())
    frame, part, room = (64 * MB, 64 * MB, 256 * MB) if streams else (_largest_frame(), 384 * MB, 2048 * MB)
    if chosen_size:
        frame, part, room = chosen_size, chosen_size, 4 * chosen_size
    yield LocalEngine(LocalWorkers(Shelf(folder, room), part, advanced=advanced), frame)


def _largest_frame() -> int:
    """One frame is several times as fast as parts. At its peak, matching holds over three times as much."""
    import psutil

    return min(psutil.virtual_memory().total // 5, 2800 * MB)


def _check_room(runner: Runner, spark: str | None) -> None:
    files = {
        locate(runner.folder, value)
        for name, node in runner.plan.nodes.items()
        if not node.bypass
        for role, value in runner.step(name).mentions()
        if isinstance(role, File) and role.reads
    }
    size = sum(file.stat().st_size for file in files if file.is_file())
    needed, free = size * _SCRATCH_PER_BYTE, shutil.disk_usage(runner.scratch).free
    if size > 256 * MB and needed > free:
        raise OnefoldError(
            f"This run needs about {needed / 1e9:,.0f} GB of scratch space, and {runner.scratch.parent} has "
            f"{free / 1e9:,.0f} GB free. Set ONEFOLD_SCRATCH to a folder on a larger disk"
            + ("." if spark else ", or run it on a cluster with --engine spark.")
        )
