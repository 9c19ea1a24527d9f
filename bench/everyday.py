"""Each everyday step, from reading to writing, against the same job in pandas. Usage: everyday.py [ROWS] [STEP...]"""

import sys
import tempfile
from pathlib import Path

import tomlkit
from measure import ONEFOLD, compare, people, timed

TARGET = 2
MAKE_DATA = """
import sys, polars as pl
_, records, folder = sys.argv
row = pl.int_range(pl.len())
people = pl.read_csv(records, infer_schema=False)
people.with_columns(amount=(row * 7919 % 100_000 / 100).round(2), quantity=row % 9 + 1).write_csv(f"{folder}/in.csv")
people.select("record_id", segment=row % 7).sample(fraction=0.8, shuffle=True, seed=1).write_csv(f"{folder}/other.csv")
"""
# pandas is told which columns are numbers, and keeps the others as text, as Onefold does.
PANDAS = """
import os, sys, collections, pandas as pd
os.chdir(sys.argv[1])
df = pd.read_csv("in.csv", dtype=collections.defaultdict(lambda: str, amount=float, quantity=int))
{}
df.to_csv("theirs.csv", index=False)
"""
JOBS = {
    "filter": ({"where": "amount > 500 and state <> 'TX'"}, "df = df[(df.amount > 500) & (df.state != 'TX')]"),
    "conditional_split": (
        {"cases": [{"name": "big", "where": "amount > 500"}]},
        "big = df.amount > 500; df[~big].to_csv('rest.csv', index=False); df = df[big]",
    ),
    "calculate": ({"expression": "round(amount * quantity, 2)"}, "df['result'] = (df.amount * df.quantity).round(2)"),
    "convert": (
        {"columns": {"amount": "number", "dob": "date"}, "unfit": "blank"},
        "df['dob'] = pd.to_datetime(df.dob, format='mixed', errors='coerce')",
    ),
    "trim": ({}, "df = df.assign(**{c: df[c].str.strip() for c in df.select_dtypes('str')})"),
    "replace": (
        {"columns": "street", "match": "word", "replacements": [{"find": "St", "put": "Street"}]},
        r"df['street'] = df.street.str.replace(r'(?i)\bSt\b', 'Street', regex=True)",
    ),
    "split_column": (
        {"column": "email", "separator": "@", "into": ["box", "host"]},
        "df[['box', 'host']] = df.email.str.split('@', n=1, expand=True)",
    ),
    "merge_columns": (
        {"columns": ["first_name", "last_name"]},
        "df['merged'] = (df.first_name.fillna('') + ' ' + df.last_name.fillna('')).str.strip()",
    ),
    "fill": ({"columns": ["dob", "phone"], "using": "above"}, "df[['dob', 'phone']] = df[['dob', 'phone']].ffill()"),
    "sort": (
        {"by": ["last_name", {"column": "amount", "descending": True}]},
        "df = df.sort_values(['last_name', 'amount'], ascending=[True, False], "
        "key=lambda c: c.str.lower() if c.dtype == 'str' else c)",
    ),
    "remove_duplicates": ({"by": ["last_name", "zip"]}, "df = df.drop_duplicates(['last_name', 'zip'])"),
    "sample": ({"size": 10, "unit": "percent"}, "df = df.sample(frac=0.1, random_state=1).sort_index()"),
    "summarize": (
        {"by": ["state", "city"], "figures": [{}, {"figure": "sum", "column": "amount"}]},
        "df = df.groupby(['state', 'city'], dropna=False, sort=False).amount.agg(['size', 'sum']).reset_index()",
    ),
    "pivot": (
        {"by": "last_name", "headings": "quantity", "values": "amount", "figure": "sum"},
        "df = df.pivot_table('amount', 'last_name', 'quantity', 'sum', sort=False).reset_index()",
    ),
    "unpivot": (
        {"keep": "record_id", "columns": ["email", "phone", "zip"]},
        "df = df.melt('record_id', ['email', 'phone', 'zip'], ignore_index=False).sort_index(kind='stable')",
    ),
    "join": (
        {"input": ["rows", "other"], "on": "record_id"},
        "df = df.merge(pd.read_csv('other.csv', dtype=str), on='record_id', how='left')",
    ),
}


def plan_for(step: str, folder: str) -> Path:
    steps = {"rows": {"type": "read", "path": "in.csv"}}
    if step == "join":
        steps["other"] = {"type": "read", "path": "other.csv"}
    steps["job"] = {"type": step, "input": "rows", **JOBS[step][0]}
    steps["out"] = {"type": "write", "input": "job", "path": "ours.csv"}
    if step == "conditional_split":
        steps["rest"] = {"type": "write", "input": "job.other", "path": "rest.csv"}
    plan = Path(folder, "plan.toml")
    plan.write_text(tomlkit.dumps({"onefold": 1, "steps": steps}), encoding="utf-8")
    return plan


def main(rows: int, steps: list[str]) -> bool:
    met = True
    with tempfile.TemporaryDirectory() as folder:
        timed(sys.executable, "-c", MAKE_DATA, people(rows) / "records.csv", folder)
        for step in steps:
            ours = timed(*ONEFOLD, "run", plan_for(step, folder))
            theirs = timed(sys.executable, "-c", PANDAS.format(JOBS[step][1]), folder)
            job = f"{step} (CPU {ours.cpu_seconds:.1f}/{theirs.cpu_seconds:.1f})"
            met &= compare(job, ours.seconds, "pandas", theirs.seconds, TARGET)
    return met


if __name__ == "__main__":
    sys.exit(not main(int(sys.argv[1]) if sys.argv[1:] else 1_000_000, sys.argv[2:] or list(JOBS)))
