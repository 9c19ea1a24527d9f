"""The example's kind of plan beside a plain pandas, nameparser, jellyfish and networkx script.

python bench/first_plan.py [ROWS]
"""

import csv
import sys
import tempfile
from pathlib import Path

from measure import ONEFOLD, compare, people, timed

PLAN = """
onefold = 1
[steps]
rows = { type = "read", path = "contacts.csv" }
tidy = { type = "standardize", input = "rows", columns = { name = "name", email = "email", zip = "postcode" } }
codes = { type = "matchcode", input = "tidy", column = "name", definition = "name", into = "code" }
people = { type = "cluster", input = "codes", rules = [{ all = ["code", "email"] }, { all = ["code", "zip"] }] }
latest = { type = "survive", input = "people", by = "cluster_id", prefer = [{ highest = "id" }] }
labels = { type = "rename", input = "latest", columns = { zip = "postcode" } }
layout = { type = "columns", input = "labels", keep = ["name", "city", "email", "postcode"] }
numbered = { type = "uid", input = "layout", into = "uid" }
result = { type = "write", input = "numbered", path = "ours.csv" }
"""
MOST_MEBIBYTES = 1.5e9 / (1 << 20)


def plain_script(folder: Path) -> None:
    import jellyfish
    import networkx as nx
    import pandas as pd
    from nameparser import parse

    def tidied(text):
        name = parse(text).capitalized(force=True)
        return str(name), f"{jellyfish.metaphone(name.family)} {jellyfish.metaphone(name.given)}"

    rows = pd.read_csv(folder / "contacts.csv", dtype=str)
    rows[["name", "code"]] = pd.DataFrame(rows["name"].fillna("").map(tidied).tolist())
    rows["email"], rows["zip"] = rows["email"].str.strip().str.lower(), rows["zip"].str.strip().str.upper()
    graph = nx.Graph()
    graph.add_nodes_from(rows.index)
    for other in ("email", "zip"):
        keyed = rows.dropna(subset=[other]).reset_index()
        graph.add_edges_from(
            zip(keyed["index"], keyed.groupby(["code", other])["index"].transform("first"), strict=True)
        )
    rows["cluster"] = pd.Series({row: n for n, rows in enumerate(nx.connected_components(graph)) for row in rows})
    golden = rows.sort_values("id", key=pd.to_numeric).groupby("cluster").last().rename(columns={"zip": "postcode"})
    golden = golden[["name", "city", "email", "postcode"]].assign(uid=range(1, len(golden) + 1))
    golden.to_csv(folder / "theirs.csv", index=False)


def join_names(source: Path, target: Path) -> None:
    with source.open(newline="", encoding="utf-8") as text, target.open("w", newline="", encoding="utf-8") as out:
        rows, writer = csv.reader(text), csv.writer(out)
        writer.writerow(["id", "name", *next(rows)[3:]])
        writer.writerows([number, f"{row[1]} {row[2]}".strip(), *row[3:]] for number, row in enumerate(rows))


def main(rows: int) -> bool:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        join_names(people(rows) / "records.csv", folder / "contacts.csv")
        (folder / "plan.toml").write_text(PLAN)
        ours = timed(*ONEFOLD, "run", folder / "plan.toml")
        theirs = timed(sys.executable, __file__, "plain", folder)
        records = [(folder / f"{whose}.csv").read_bytes().count(b"\n") - 1 for whose in ("ours", "theirs")]
    print(f"{records[0]:,} records in {ours.mebibytes:,.0f} MiB; plain {records[1]:,} in {theirs.mebibytes:,.0f} MiB")
    fast = compare(f"first plan, {rows:,} rows", ours.seconds, "plain script", theirs.seconds, 5)
    return fast and ours.mebibytes < MOST_MEBIBYTES


if __name__ == "__main__":
    if sys.argv[1:2] == ["plain"]:
        plain_script(Path(sys.argv[2]))
    else:
        sys.exit(not main(int(sys.argv[1]) if sys.argv[1:] else 1_000_000))
