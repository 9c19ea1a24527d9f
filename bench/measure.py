"""What the benchmarks share: their data, their clock and how a figure is printed."""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

ONEFOLD = [sys.executable, "-m", "app.cli"]
DATA = Path(os.environ.get("ONEFOLD_BENCH_DATA", Path(tempfile.gettempdir(), "onefold-bench")))


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float
    mebibytes: float


def timed(*command) -> Cost:
    """One whole process. Its peak memory includes what this one holds, so measure before loading data here."""
    start = time.perf_counter()
    process = subprocess.Popen([str(word) for word in command], stdout=subprocess.DEVNULL, stderr=subprocess.PIPE)
    messages = process.stderr.read()
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"failed: {' '.join(map(str, command))}\n{messages.decode()}")
    peak = usage.ru_maxrss / (1 << 20 if sys.platform == "darwin" else 1 << 10)
    return Cost(time.perf_counter() - start, usage.ru_utime + usage.ru_stime, peak)


def people(rows: int) -> Path:
    """A folder with records.csv and truth.csv for that many invented people's rows. Made once."""
    folder = DATA / f"people-{rows}"
    if not (folder / "truth.csv").exists():
        subprocess.run([sys.executable, Path(__file__).with_name("make_people.py"), str(rows), folder], check=True)
    return folder


def compare(job: str, ours: float, peer: str, theirs: float, target: float) -> bool:
    """Prints two times side by side, and says whether the ratio meets its target."""
    ratio = theirs / ours
    verdict = "" if ratio >= target else "  SHORT"
    print(f"{job:34} {ours:7.2f} s   {peer} {theirs:7.2f} s   {ratio:6.1f}x (target {target:g}x){verdict}", flush=True)
    return ratio >= target
