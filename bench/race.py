"""Times `onefold dedupe` beside Splink on a list of people, in turns, as whole processes. It needs uv.

    race.py [ROWS] [--rounds N]

Onefold gets no settings, and also writes the golden records. Splink gets cleaning, a model and a threshold made for
this list: see splink_people.py. Exits 1 if Onefold is under a floor.
"""

import argparse
import sys
import tempfile
from pathlib import Path
from statistics import median

from measure import ONEFOLD, people, timed

LEAST_SPEEDUP, LEAST_F1, MOST_MEMORY = 2.5, 0.97, 1.15
SPLINK = ["uv", "run", "-q", "--compile-bytecode", "--script", Path(__file__).with_name("splink_people.py")]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("rows", type=int, nargs="?", default=1_000_000)
    parser.add_argument("--rounds", type=int, default=3)
    args = parser.parse_args()
    folder, ratios = people(args.rows), []
    timed(*SPLINK, "--help")  # installs it, outside the timing
    with tempfile.TemporaryDirectory() as scratch:
        golden, members, theirs = (Path(scratch, name) for name in ("golden.csv", "members.csv", "splink.csv"))
        for _ in range(args.rounds):
            peer = timed(*SPLINK, folder / "records.csv", theirs)
            outputs = "-o", golden, "--clusters", members
            ours = timed(*ONEFOLD, "dedupe", folder / "records.csv", "--key", "record_id", *outputs)
            for name, cost in (("Onefold", ours), ("Splink", peer)):
                print("{:8} {:5.1f} s, {:5.1f} s of CPU, {:.0f} MiB".format(name, *cost), flush=True)
            ratios.append((peer.seconds / ours.seconds, ours.mebibytes / peer.mebibytes))
        from accuracy import score  # last, as a child's peak memory includes what this process holds

        f1, peer_f1 = (score(folder / "truth.csv", file)[2] for file in (members, theirs))
    speedup, memory = map(median, zip(*ratios, strict=True))
    print(f"{speedup:.2f}x Splink's speed, {memory:.2f}x its memory, F1 {f1:.4f} against {peer_f1:.4f}")
    sys.exit(speedup < LEAST_SPEEDUP or f1 < LEAST_F1 or memory > MOST_MEMORY)


if __name__ == "__main__":
    main()
