"""Corrects rows against a domain of 50,000 firms, beside `rapidfuzz.process.extractOne` on each row.

Usage: python bench/correct.py [ROWS]. The peer is timed on a sample, and scaled.
"""

import csv
import random
import string
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

from measure import ONEFOLD, compare, timed
from rapidfuzz import fuzz, process, utils

from qkb.words import Words

VALUES, PEER_ROWS = 50_000, 400
TRADES = ["Joinery", "Foods", "Logistics", "Dental", "Plumbing", "Capital", "Motors", "Textiles", "Print", "Farms"]
FORMS = ["", "", " Inc.", " LLC", " Ltd", " & Sons"]
PLAN = """onefold = 1
steps.rows = {type = "read", path = "in.csv"}
steps.correct = {type = "correct", input = "rows", domains = {vendor = "vendors.toml"}}
steps.out = {type = "write", input = "correct", path = "out.csv"}
"""


def firms(chance, count):
    names = sorted({name.title() for name in Words().mapping("family_names") if name.isalpha()})
    found = {}
    while len(found) < count:
        owners = " ".join(chance.sample(names, chance.choice([1, 1, 2])))
        found.setdefault(f"{owners} {chance.choice(TRADES)}", chance.choice(FORMS))
    return [name + form for name, form in found.items()]


def mistyped(chance, text):
    at, letter = chance.randrange(len(text) - 1), chance.choice(string.ascii_lowercase)
    slips = (text[at + 1], letter + text[at + 1], letter + text[at : at + 2], text[at + 1] + text[at])
    return text[:at] + chance.choice(slips) + text[at + 2 :]


def typed(chance, listed, unlisted):
    """A row, and the value that was meant; nothing for a firm that the domain lacks."""
    kind, meant = chance.random(), chance.choice(listed)
    if kind < 0.05:
        return chance.choice(unlisted), ""
    return mistyped(chance, meant) if kind < 0.25 else meant.upper() if kind < 0.35 else meant, meant


def main(rows):
    chance = random.Random(6)
    every = firms(chance, VALUES + VALUES // 5)
    listed, unlisted = every[:VALUES], every[VALUES:]
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "plan.toml").write_text(PLAN)
        lines = "".join(f'"{value}" = []\n' for value in listed)
        (folder / "vendors.toml").write_text(f"onefold = 1\n[values]\n{lines}", encoding="utf-8")
        with (folder / "in.csv").open("w", newline="", encoding="utf-8") as file:
            csv.writer(file).writerow(["vendor", "meant"])
            csv.writer(file).writerows(typed(chance, listed, unlisted) for _ in range(rows))
        cost = timed(*ONEFOLD, "run", folder / "plan.toml")
        with (folder / "out.csv").open(newline="", encoding="utf-8-sig") as file:
            outcomes = Counter(
                (row["vendor_status"], bool(row["meant"]), row["vendor"] == row["meant"])
                for row in csv.DictReader(file)
            )
    for (status, is_listed, right), count in sorted(outcomes.items()):
        result = "right" if right else "wrong" if status == "Corrected" else "left alone"
        print(f"{status:10} {'listed' if is_listed else 'unlisted':9} {result:11} {count:10,}")
    # The peer at its best: its quickest measure, a cut-off, and choices that are prepared once.
    choices, sample = (
        list(map(utils.default_process, listed)),
        [typed(chance, listed, unlisted)[0] for _ in range(PEER_ROWS)],
    )
    start = time.perf_counter()
    for text in sample:
        process.extractOne(utils.default_process(text), choices, scorer=fuzz.ratio, score_cutoff=70)
    peer = (time.perf_counter() - start) * rows / PEER_ROWS
    print(f"{cost.cpu_seconds:.1f} s of CPU, {cost.mebibytes:,.0f} MiB")
    return compare(f"correct {rows:,} rows", cost.seconds, "extractOne", peer, 20)


if __name__ == "__main__":
    sys.exit(not main(int(sys.argv[1]) if len(sys.argv) > 1 else 1_000_000))
