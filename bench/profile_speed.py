"""A full profile, with its page, beside pandas reading and writing the same file.

Usage: python bench/profile_speed.py [ROWS]
"""

import sys
import tempfile
from pathlib import Path

from measure import ONEFOLD, compare, people, timed

PANDAS = "import sys, pandas; pandas.read_csv(sys.argv[1], dtype=str).to_csv(sys.argv[2], index=False)"


def orders(path, rows):
    """Numbers, dates and codes, where the list of people is mostly text."""
    code = f"""
import numpy as np, polars as pl
draw = np.random.default_rng(6)
n, product, day = {rows}, draw.integers(0, 4000, {rows}), draw.integers(17000, 20000, {rows})
pl.DataFrame({{
    "order": np.arange(n) // 3, "line": np.arange(n) % 3 + 1, "customer": draw.integers(1, n // 9 + 2, n),
    "product": "P-" + pl.Series(product).cast(str), "group": "Group " + pl.Series(product % 40).cast(str),
    "quantity": draw.geometric(0.2, n), "amount": draw.lognormal(4, 1, n).round(2),
    "ordered": pl.Series(day).cast(pl.Date).dt.strftime("%d/%m/%Y"),
    "paid": pl.Series(day * 86400000 + draw.integers(0, 10**9, n)).cast(pl.Datetime("ms")).dt.strftime("%F %T"),
    "status": draw.choice(["open", "paid", "sent"], n),
}}).write_csv({str(path)!r})
"""
    timed(sys.executable, "-c", code)  # in a process of its own, so that this one stays small
    return path


def main(rows):
    met = []
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for kind, source in (("people", people(rows) / "records.csv"), ("orders", orders(folder / "orders.csv", rows))):
            ours = timed(*ONEFOLD, "profile", source, "--json", "--html", folder / "page.html")
            theirs = timed(sys.executable, "-c", PANDAS, source, folder / "copy.csv")
            print(f"CPU {ours.cpu_seconds:.1f} s against {theirs.cpu_seconds:.1f} s; {ours.mebibytes:,.0f} MiB")
            met.append(compare(f"profile {rows:,} {kind}", ours.seconds, "pandas", theirs.seconds, 0.5))
    return all(met)


if __name__ == "__main__":
    sys.exit(not main(int(sys.argv[1]) if len(sys.argv) > 1 else 1_000_000))
