"""Scores `onefold dedupe`, with no settings, on tables whose truth is known. Exits 1 if one is under its floor.

    accuracy.py [ROWS]           invented tables of several kinds, and ROWS rows of people
    accuracy.py --data FOLDER    each FOLDER/SET/records.csv against the truth.csv beside it

The score is pairwise F1. A `source` column means that each source is free of duplicates.
"""

import argparse
import sys
import tempfile
from pathlib import Path

import polars as pl

FLOORS = {"people": 0.98, "german_people": 0.93, "households": 0.96, "sites": 0.94, "affiliations": 0.9,
          "products": 0.86, "songs": 0.94, "catalogue": 0.97}  # fmt: skip


def score(truth: Path, clusters: Path) -> tuple[float, float, float]:
    """Pairwise precision, recall and F1."""
    rows = pl.read_csv(truth, infer_schema=False).join(
        pl.read_csv(clusters, infer_schema=False, columns=["record_id", "cluster_id"]), on="record_id", how="left"
    )
    if rows["cluster_id"].null_count():
        sys.exit(f"{clusters} lacks records of {truth}")

    def pairs(*keys: str) -> int:
        sizes = rows.group_by(keys).len()["len"].cast(pl.Int64)
        return (sizes * (sizes - 1)).sum() // 2

    right, found, wanted = pairs("entity", "cluster_id"), pairs("cluster_id"), pairs("entity")
    return right / max(found, 1), right / wanted, 2 * right / (found + wanted)


def main() -> None:
    from make_sets import KINDS, make
    from measure import ONEFOLD, people, timed

    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("rows", type=int, nargs="?", default=100_000)
    parser.add_argument("--data", type=Path)
    args, short = parser.parse_args(), False
    with tempfile.TemporaryDirectory() as scratch:
        if args.data:
            sets = {truth.parent.name: truth.parent for truth in sorted(args.data.glob("*/truth.csv"))}
        else:
            sets = {"people": people(args.rows)} | {kind: Path(scratch, kind) for kind in KINDS}
            for kind in KINDS:
                make(kind, sets[kind])
        for name, folder in sets.items():
            records, members = folder / "records.csv", Path(scratch, "members.csv")
            link = ["--link", "source"] if "source" in pl.read_csv(records, n_rows=0).columns else []
            timed(*ONEFOLD, "dedupe", records, "--key", "record_id", "--clusters", members, *link)
            precision, recall, f1 = score(folder / "truth.csv", members)
            under = not args.data and f1 < FLOORS[name]
            print(
                f"{name:20} precision {precision:.4f}  recall {recall:.4f}  F1 {f1:.4f}{'  SHORT' * under}", flush=True
            )
            short |= under
    sys.exit(short)


if __name__ == "__main__":
    main()
