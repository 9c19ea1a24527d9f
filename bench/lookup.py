"""Fuzzy lookup of company names, against rapidfuzz over all pairs. Takes the number of names on each side.

All pairs take minutes, so the peer does a sample of the names, on every core, and its time is scaled up.
"""

import csv
import random
import string
import sys
import time

from make_people import Census
from measure import DATA, ONEFOLD, compare, timed
from rapidfuzz import fuzz, process, utils

THRESHOLD, SAMPLE = 0.8, 4_000
TRADES = """Joinery Foods Logistics Motors Dental Roofing Plumbing Consulting Software Bakery Electric Insurance Realty
Printing Farms Steel Freight Marine Medical Textiles Builders Brewing Capital Media Travel Security Energy Optics"""
KINDS = "Group Services Systems Partners Holdings Supply International Solutions Industries Associates"
FORMS = "Inc LLC Ltd Corp Co GmbH Limited Corporation"
PLAN = f"""onefold = 1
steps.rows = {{ type = "read", path = "rows.csv" }}
steps.reference = {{ type = "read", path = "reference.csv" }}
steps.find = {{ type = "fuzzy_lookup", input = ["rows", "reference"], on.typed = "name", threshold = {THRESHOLD} }}
steps.out = {{ type = "write", input = "find", path = "found.csv" }}
"""


def companies(count: int, dice: random.Random) -> list[str]:
    """Common family names are the commoner here too, so that many names are close to one another."""
    families = Census("last", dice)
    names: dict[str, None] = {}
    while len(names) < count:
        words = [families.draw() for _ in range(dice.choice([1, 1, 2]))]
        for choices, share in ((TRADES, 0.85), (KINDS, 0.35), (FORMS, 0.7)):
            words += [dice.choice(choices.split())] * (dice.random() < share)
        names[" ".join(words)] = None
    return list(names)


def mistyped(name: str, dice: random.Random) -> str:
    for _ in range(dice.choice([0, 1, 1, 2])):
        place, letter = dice.randrange(len(name)), dice.choice(string.ascii_lowercase)
        head, (this, following), tail = (
            name[:place],
            (name[place : place + 1], name[place + 1 : place + 2]),
            name[place + 2 :],
        )
        name = head + dice.choice([following, letter + following, letter + this + following, following + this]) + tail
    words = name.split()
    return " ".join(words[:-1] if len(words) > 2 and dice.random() < 0.15 else words)


def main(count: int) -> bool:
    dice, folder = random.Random(7), DATA / f"lookup-{count}"
    names = companies(count + count // 5, dice)
    dice.shuffle(names)
    reference, rows = names[:count], [mistyped(name, dice) for name in names[-count:]]
    dice.shuffle(rows)
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "reference.csv").write_text("\n".join(["name", *reference]), encoding="utf-8")
    (folder / "rows.csv").write_text("\n".join(["typed", *rows]), encoding="utf-8")
    (folder / "plan.toml").write_text(PLAN, encoding="utf-8")
    ours = timed(*ONEFOLD, "run", folder / "plan.toml")

    sample, plain = [utils.default_process(name) for name in rows[:SAMPLE]], list(map(utils.default_process, reference))
    start, best = time.perf_counter(), []
    for first in range(0, len(sample), 1000):
        scores = process.cdist(
            sample[first : first + 1000], plain, scorer=fuzz.ratio, score_cutoff=THRESHOLD * 100, workers=-1
        )
        best += scores.max(axis=1).tolist()
    theirs = (time.perf_counter() - start) * count / len(sample)

    with (folder / "found.csv").open(encoding="utf-8-sig") as found:
        similarities = [float(row["_similarity"] or 0) * 100 for row in csv.DictReader(found)]
    hits = [similarity >= score - 0.01 for similarity, score in zip(similarities, best, strict=False) if score]
    recall = sum(hits) / len(hits)
    fast = compare(f"Fuzzy lookup of {count:,} names", ours.seconds, "rapidfuzz", theirs, 10)
    verdict = "" if recall >= 0.99 else "  SHORT"
    print(f"As good a match for {recall:.2%} of the peer's {len(hits):,} (target 99%){verdict}")
    return fast and recall >= 0.99


if __name__ == "__main__":
    sys.exit(not main(int(sys.argv[1]) if sys.argv[1:] else 100_000))
