"""What a memory adds to a run, with exact rules, where it weighs most, and with automatic matching.

The memory holds a thousand decisions and yesterday's ids, for a file that has since grown by a tenth.
"""

import itertools
import shutil
import statistics
import sys
import tempfile
import time
from pathlib import Path

from measure import ONEFOLD, people, timed

MOST_ADDED, DECISIONS, TURNS = 0.25, 1_000, 3
RULES = 'rules = [{ all = ["first_name", "last_name", "dob"] }, { all = ["last_name", "email", "zip"] }]'
PLAN = """onefold = 1
steps.rows = {{ type = "read", path = '{source}' }}
steps.golden = {{ type = "survive", input = "match", by = "cluster_id" }}
steps.out = {{ type = "write", input = "golden", path = "golden.csv" }}

[steps.match]
type = "cluster"
input = "rows"
key = "record_id"
{settings}
"""


def decide(path: Path) -> float:
    """Gives the seconds that one more decision takes to save."""
    from transforms.matching.memory.decisions import Decision
    from transforms.matching.memory.file import Memory

    kinds = itertools.cycle(
        [Decision.same, lambda a, b: Decision.different([a], [b]), lambda a, _: Decision.picked(a, "city")]
    )
    Memory(path).record(*(next(kinds)(f"r{2 * number + 2}", f"r{2 * number + 3}") for number in range(DECISIONS)))
    start = time.perf_counter()
    Memory(path).record(Decision.same("r0", "r1"))
    return time.perf_counter() - start


def measured(name: str, rules: str, today: Path, yesterday: Path) -> bool:
    folder = yesterday.parent
    memory, kept = folder / f"{name}.memory", folder / "kept"

    def run(source: Path, remembering: bool):
        settings = rules + f'\nmemory = "{memory.name}"' * remembering
        (folder / "plan.toml").write_text(PLAN.format(source=source, settings=settings), encoding="utf-8")
        return timed(*ONEFOLD, "run", folder / "plan.toml")

    run(yesterday, True)
    saving = decide(memory)
    shutil.copy(memory, kept)
    turns = []
    for _ in range(TURNS):
        shutil.copy(kept, memory)
        turns.append((run(today, False), run(today, True)))
    without, with_it = (statistics.median(cost.seconds for cost in costs) for costs in zip(*turns, strict=True))
    cpu = statistics.median(after.cpu_seconds / before.cpu_seconds - 1 for before, after in turns)
    added = with_it / without - 1
    print(
        f"{name:10} {without:6.2f} s, with a memory {with_it:6.2f} s: {added:+.0%} (CPU {cpu:+.0%}; target at most "
        f"{MOST_ADDED:+.0%}){'' if added <= MOST_ADDED else '  SHORT'}. A decision is saved in {saving * 1000:.0f} ms.",
        flush=True,
    )
    return added <= MOST_ADDED


def main(rows: int) -> bool:
    today = people(rows) / "records.csv"
    with tempfile.TemporaryDirectory() as folder:
        yesterday = Path(folder, "yesterday.csv")
        with today.open("rb") as lines, yesterday.open("wb") as part:
            part.writelines(itertools.islice(lines, rows * 9 // 10))
        met = [measured(name, rules, today, yesterday) for name, rules in (("Rules", RULES), ("Automatic", ""))]
    return all(met)


if __name__ == "__main__":
    sys.exit(not main(int(sys.argv[1]) if sys.argv[1:] else 1_000_000))
