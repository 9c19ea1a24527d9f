"""How time and memory grow: a row-by-row plan and `onefold dedupe` at each size, and Spark's overhead.

python bench/scale.py [stream] [dedupe] [spark] [--rows N...]
"""

import argparse
import os
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from measure import ONEFOLD, people, timed

ROW_BY_ROW = """
onefold = 1
params = { source = "" }
[steps]
rows = { type = "read", path = "${source}" }
tidy = { type = "standardize", input = "rows", columns = { email = "email", phone = "phone", city = "city" } }
named = { type = "merge_columns", input = "tidy", columns = ["first_name", "last_name"] }
kept = { type = "filter", input = "named", where = "state <> 'TX'" }
out = { type = "write", input = "kept", path = "out.csv" }
"""
MEBIBYTES_PER_GB = 1e9 / (1 << 20)
CLUSTER = "local-cluster[2,1,2048]"


def stream(sizes, folder: Path) -> bool:
    (folder / "plan.toml").write_text(ROW_BY_ROW)
    peaks = []
    for rows in sizes:
        cost = timed(*ONEFOLD, "run", folder / "plan.toml", "--param", f"source={people(rows) / 'records.csv'}")
        print(f"row by row {rows:12,} rows {cost.seconds:7.1f} s {cost.mebibytes:7,.0f} MiB", flush=True)
        peaks.append(cost.mebibytes)
    return max(peaks) < MEBIBYTES_PER_GB


def dedupe_line(rows: int, folder: Path) -> list:
    outputs = ["-o", folder / "golden.csv", "--clusters", folder / f"members-{rows}.csv"]
    return [*ONEFOLD, "dedupe", people(rows) / "records.csv", "--key", "record_id", *outputs]


def dedupe(sizes, folder: Path) -> bool:
    costs = {rows: timed(*dedupe_line(rows, folder)) for rows in sizes}
    waits = [interrupted(dedupe_line(sizes[-1], folder), costs[sizes[-1]].seconds * share) for share in (0.1, 0.3)]
    from accuracy import score  # only now: a child's peak memory includes what this process holds

    f1 = {rows: score(people(rows) / "truth.csv", folder / f"members-{rows}.csv")[2] for rows in sizes}
    for rows, cost in costs.items():
        cores = cost.cpu_seconds / cost.seconds
        print(f"dedupe {rows:16,} rows {cost.seconds:7.1f} s {cost.mebibytes:7,.0f} MiB", end=" ")
        print(f"{cores:4.1f} cores, F1 {f1[rows]:.4f}")
    small, large = sizes[-2:]
    growth = costs[large].seconds / costs[small].seconds
    print(f"{large / small:g}x the rows take {growth:.1f}x the time. Ctrl+C stops it in {max(waits):.2f} s.")
    fits = costs[large].mebibytes < 10 * MEBIBYTES_PER_GB
    return fits and growth <= 1.3 * large / small and abs(f1[large] - f1[small]) <= 0.02 and max(waits) < 1


def interrupted(command, after: float) -> float:
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    time.sleep(after)
    process.send_signal(signal.SIGINT)
    start = time.perf_counter()
    process.wait()
    return time.perf_counter() - start


def spark(sizes, folder: Path) -> bool:
    """Both engines in this process, so that Spark's start-up is timed apart."""
    from plans.dedupe import dedupe_plan
    from plans.engines.spark import session_at
    from plans.run import run

    def seconds(rows, master):
        target, sent = folder / f"{bool(master)}.csv", [0]

        def count(name, outcome):
            for table in outcome.tables.values() if master else ():
                sent[0] = max(sent[0], getattr(getattr(table, "workers", None), "shuffled_bytes", 0))

        plan = dedupe_plan([people(rows) / "records.csv"], folder, key="record_id", golden=target)
        start = time.perf_counter()
        run(plan, folder, spark=master, watch=count)
        return time.perf_counter() - start, sent[0], target.read_bytes()

    local = {rows: seconds(rows, None) for rows in sizes[:2]}
    start, same = time.perf_counter(), True
    with session_at(CLUSTER):
        print(f"Spark starts in {time.perf_counter() - start:.1f} s")
        for rows, (alone, _, golden) in local.items():
            spread, sent, also = seconds(rows, CLUSTER)
            same &= golden == also
            print(
                f"spark {rows:17,} rows {spread:7.1f} s, local {alone:.1f} s; {sent / rows:,.0f} bytes shuffled a row"
            )
    return same


if __name__ == "__main__":
    parts = {part.__name__: part for part in (stream, dedupe, spark)}
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("parts", nargs="*", default=list(parts))
    parser.add_argument("--rows", type=int, nargs="+", default=[100_000, 1_000_000, 10_000_000])
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        os.environ["ONEFOLD_HOME"] = str(Path(name, "home"))
        met = [parts[part](args.rows, Path(name)) for part in args.parts]
    sys.exit(not all(met))
