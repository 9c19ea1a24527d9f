"""Reading plus writing, against pandas, and the memory that it takes. Usage: files.py [ROWS]"""

import sys
import tempfile
from pathlib import Path

from measure import ONEFOLD, compare, people, timed

MOST_MEBIBYTES = 1024
# Each format with pandas' way to read and write it, and the ratio to reach. Text is kept as text on both sides.
FORMATS = {
    "csv": ("pd.read_csv(source, dtype=str, keep_default_na=False).to_csv(target, index=False)", 2),
    "csv.gz": ("pd.read_csv(source, dtype=str, keep_default_na=False).to_csv(target, index=False)", 2),
    "jsonl": ("pd.read_json(source, lines=True, dtype=False).to_json(target, lines=True, orient='records')", 1),
    "parquet": ("pd.read_parquet(source).to_parquet(target, compression='zstd')", 1),
    "xlsx": ("pd.read_excel(source, dtype=str).to_excel(target, index=False)", 2),
}


def copying(source: Path, target: Path) -> list:
    plan = target.with_name("plan.toml")
    plan.write_text(
        f"onefold = 1\n[steps.rows]\ntype = 'read'\npath = '{source}'\n"
        f"[steps.out]\ntype = 'write'\ninput = 'rows'\npath = '{target}'\n",
        encoding="utf-8",
    )
    return [*ONEFOLD, "run", plan]


def main(rows: int) -> bool:
    met = True
    with tempfile.TemporaryDirectory() as folder:
        for ending, (theirs, target_ratio) in FORMATS.items():
            count = rows // 20 if ending == "xlsx" else rows
            source, target = Path(folder, f"in.{ending}"), Path(folder, f"out.{ending}")
            timed(*copying(people(count) / "records.csv", source))
            script = f"import sys, pandas as pd; _, source, target = sys.argv; {theirs}"
            turns = [
                (timed(*copying(source, target)), timed(sys.executable, "-c", script, source, target)) for _ in range(2)
            ]
            ours, peer = map(min, zip(*turns, strict=True))
            met &= compare(f"{count:,} rows of {ending}", ours.seconds, "pandas", peer.seconds, target_ratio)
            fits = ours.mebibytes < MOST_MEBIBYTES
            print(
                f"{'  CPU and peak memory':34} {ours.cpu_seconds:7.2f} s   pandas {peer.cpu_seconds:7.2f} s   "
                f"{ours.mebibytes:,.0f} MiB, pandas {peer.mebibytes:,.0f}{'' if fits else '  OVER'}"
            )
            met &= fits
    return met


if __name__ == "__main__":
    sys.exit(not main(int(sys.argv[1]) if sys.argv[1:] else 1_000_000))
