"""Each step's settings, and its baseline: what one would write without Onefold.

A baseline gets the table as a pandas frame of text. One that makes a Python call per row is timed on a sample, and
scaled up.
"""

import hashlib
import io
import re
from collections.abc import Callable
from typing import NamedTuple

import jellyfish
import nameparser
import pandas as pd
import phonenumbers
import usaddress
from rapidfuzz import fuzz, process


class Case(NamedTuple):
    settings: dict
    peer: str
    whole: Callable | None = None  # of the frame
    per_row: Callable | None = None  # of one row, and the frame
    inputs: int = 1
    sample: int = 300


def pandas(settings, work, inputs=1):
    return Case(settings, "pandas", work, inputs=inputs)


def amounts(df):
    return pd.to_numeric(df["amount"])


def cleansed(row, df):
    return str(nameparser.parse(row.name).capitalized()), usaddress.parse(row.street), phone(row.phone)


def phone(text):
    return phonenumbers.format_number(phonenumbers.parse(text), phonenumbers.PhoneNumberFormat.E164)


def found(text):
    return list(phonenumbers.PhoneNumberMatcher(text, "US")), re.findall(r"\S+@\S+", text), usaddress.parse(text)


def searched(settings, column, inputs=1):
    """The row is changed a little, or the search would stop at the row itself."""

    def search(row, df):
        return process.extractOne(getattr(row, column) + "x", df.attrs[column], scorer=fuzz.ratio, score_cutoff=80)

    return Case(settings, "rapidfuzz", per_row=search, inputs=inputs, sample=20)


def by_nameparser(settings, work):
    return Case(settings, "nameparser", per_row=lambda row, df: work(nameparser.parse(row.name)))


def split(df):
    return df[large := amounts(df) > 5000], df[~large]


def digest(text):
    return hashlib.sha256(text.encode()).hexdigest()


CASES = {
    "read": pandas({"path": "in.csv"}, lambda df: pd.read_csv(df.attrs["folder"] / "in.csv", dtype=str), inputs=0),
    "paste": pandas(
        {"text": "a\tb\n" + "x\t1\n" * 1000}, lambda df: pd.read_table(io.StringIO("a\tb\n" + "x\t1\n" * 1000)), 0
    ),
    "write": pandas({"path": "out.csv"}, lambda df: df.to_csv(df.attrs["folder"] / "pandas.csv", index=False)),
    "casing": by_nameparser({"columns": ["name"], "definition": "name"}, lambda name: str(name.capitalized())),
    "cleanse": Case(
        {"columns": {"name": "name", "street": "address", "phone": "phone"}}, "three libraries", per_row=cleansed
    ),
    "extract": Case({"column": "note"}, "three libraries", per_row=lambda row, df: found(row.note)),
    "gender": by_nameparser({"column": "name"}, lambda name: name.given),
    "identify": Case(
        {"column": "firm"}, "three libraries", per_row=lambda row, df: (found(row.firm), nameparser.parse(row.firm))
    ),
    "matchcode": by_nameparser({"column": "name", "definition": "name"}, lambda name: jellyfish.metaphone(name.family)),
    "parse": Case(
        {"column": "street", "definition": "address"}, "usaddress", per_row=lambda row, df: usaddress.parse(row.street)
    ),
    "standardize": Case({"columns": {"phone": "phone"}}, "phonenumbers", per_row=lambda row, df: phone(row.phone)),
    "cluster": searched({"rules": [{"all": [{"column": "name", "similar": 0.9}, "kind"]}, {"all": ["email"]}]}, "name"),
    "fuzzy_group": searched({"columns": ["firm"]}, "firm"),
    "fuzzy_lookup": searched({"on": {"firm": "firm"}, "bring": ["kind"]}, "firm", inputs=2),
    "survive": pandas(
        {"by": "entity", "prefer": [{"highest": "amount"}]},
        lambda df: df.sort_values("amount", key=pd.to_numeric).groupby("entity").last(),
    ),
    "correct": searched({"domains": {"firm": "firms.toml"}}, "firm"),
    "validate": pandas(
        {"rules": [{"column": "amount", "max": 9000}, {"column": "email", "pattern": r"\S+@\S+"}]},
        lambda df: (df[good := (amounts(df) <= 9000) & df["email"].str.fullmatch(r"\S+@\S+")], df[~good]),
    ),
    "calculate": pandas({"expression": "amount * 1.2"}, lambda df: df.assign(result=amounts(df) * 1.2)),
    "columns": pandas(
        {"drop": ["note"], "types": {"amount": "number"}}, lambda df: df.drop(columns="note").assign(amount=amounts)
    ),
    "convert": pandas(
        {"columns": {"amount": "number", "day": "date"}},
        lambda df: df.assign(amount=amounts, day=pd.to_datetime(df["day"])),
    ),
    "fill": pandas(
        {"columns": ["note"], "using": "above"}, lambda df: df["note"].mask(df["note"].str.strip() == "").ffill()
    ),
    "merge_columns": pandas({"columns": ["name", "note"]}, lambda df: df["name"].str.cat(df["note"], sep=" ")),
    "rename": pandas({"columns": {"name": "person"}}, lambda df: df.rename(columns={"name": "person"})),
    "replace": pandas(
        {"columns": ["note"], "replacements": [{"find": "mar", "put": "X"}]},
        lambda df: df["note"].str.replace("mar", "X", case=False),
    ),
    "split_column": pandas(
        {"column": "note", "into": ["a", "b"]}, lambda df: df["note"].str.split(" ", n=1, expand=True)
    ),
    "trim": pandas({}, lambda df: df.apply(lambda column: column.str.strip())),
    "uid": pandas({"kind": "hash", "columns": ["name", "note"]}, lambda df: (df["name"] + df["note"]).map(digest)),
    "conditional_split": pandas({"cases": [{"name": "large", "where": "amount > 5000"}]}, split),
    "filter": pandas({"where": "amount > 5000"}, lambda df: df[amounts(df) > 5000]),
    "remove_duplicates": pandas({"by": ["name", "note"]}, lambda df: df.drop_duplicates(["name", "note"])),
    "sample": pandas({"size": 10, "unit": "percent"}, lambda df: df.sample(frac=0.1).sort_index()),
    "sort": pandas({"by": [{"column": "name"}]}, lambda df: df.sort_values("name", key=lambda name: name.str.lower())),
    "append": pandas({}, lambda df: pd.concat([df, df]), inputs=2),
    "join": pandas({"on": {"id": "id"}}, lambda df: df.merge(df, on="id", how="left"), inputs=2),
    "pivot": pandas(
        {"by": ["entity"], "headings": "kind", "values": "amount", "figure": "sum"},
        lambda df: df.assign(amount=amounts).pivot_table("amount", "entity", "kind", "sum"),
    ),
    "summarize": pandas(
        {"by": ["name"], "figures": [{"figure": "sum", "column": "amount"}]},
        lambda df: amounts(df).groupby(df["name"]).sum(),
    ),
    "unpivot": pandas({"columns": ["email", "phone"], "keep": ["id"]}, lambda df: df.melt("id", ["email", "phone"])),
    "code": pandas(
        {"source": "df['twice'] = df['amount'] * 2"},
        lambda df: df.assign(
            **{
                name: pd.to_numeric(df[name])
                for name in df
                if df[name].iloc[0][0].isdigit() and name not in ("street", "day")
            }
        ),
    ),
}
