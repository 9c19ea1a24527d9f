"""Standardizing names, addresses and phones beside a library call for each row; then every definition's rate.

The libraries are timed on a sample, since their time for a row does not depend on the others.
"""

import sys
import time

import nameparser
import phonenumbers
import polars as pl
import usaddress
from measure import compare, people

from qkb.base import DEFINITION_NAMES, KnowledgeBase
from qkb.definition import Hints, sparing_repeats

PEER_ROWS, DISTINCT_ROWS, TARGET = 20_000, 200_000, 10


def by_nameparser(text):
    return str(nameparser.parse(text).capitalized())


def by_phonenumbers(text):
    try:
        return phonenumbers.format_number(phonenumbers.parse(text, "US"), phonenumbers.PhoneNumberFormat.E164)
    except phonenumbers.NumberParseException:
        return text


def ours(name, values, work):
    """As a step does it, with fitting and with whatever it has yet to load."""
    start = time.perf_counter()
    definition = KnowledgeBase()[name]
    hints = definition.fit(values.head(1000), Hints())
    sparing_repeats(values, lambda some: work(definition, some, hints))
    return time.perf_counter() - start


def theirs(call, values):
    sample = values.gather_every(len(values) // PEER_ROWS + 1).drop_nulls().to_list()
    call(sample[0])
    start = time.perf_counter()
    for text in sample:
        call(text)
    return (time.perf_counter() - start) * values.count() / len(sample)


def standardize(definition, values, hints):
    return definition.standardize(values, hints)


def code(definition, values, hints):
    return definition.code(values, 85, hints)


def realistic(rows):
    """Names in several layouts, and whole addresses in one cell."""
    first, last, turn = pl.col("first_name"), pl.col("last_name"), pl.int_range(pl.len()) % 10
    name = pl.when(turn < 2).then(last + ", " + first).when(turn == 2).then("Dr. " + first + " " + last + " Jr.")
    name = name.when(turn == 3).then(first + " " + last.shift().str.head(1) + ". " + last)
    town = pl.concat_str("city", "state", "zip", separator=" ", ignore_nulls=True)
    return rows.with_columns(name=name.otherwise(first + " " + last), address=pl.col("street") + ", " + town)


def all_distinct(rows):
    """Where the world has few values of a kind, letters that differ in each row make them many."""
    number = pl.int_range(pl.len())
    letters = number.cast(pl.String).str.replace_many(list("0123456789"), list("aberinolus"))
    day = pl.date(1500, 1, 1) + pl.duration(days=number)
    made = {
        "name": pl.col("name"),
        "given_name": pl.col("first_name") + letters,
        "family_name": pl.col("last_name") + letters,
        "organization": pl.col("last_name") + " & " + pl.col("city") + " Mfg. Co., Inc.",
        "address": pl.col("address"),
        "city": pl.col("city") + letters,
        "region": pl.col("state") + letters,
        "postcode": pl.col("zip") + "-" + (number % 10_000).cast(pl.String).str.zfill(4),
        "country": "United " + letters,
        "email": pl.col("email"),
        "phone": pl.col("phone"),
        "date": day.dt.strftime("%d/%m/%Y"),
        "birth_date": day.dt.strftime("%d %b %Y"),
        "job_title": "Sr. " + letters + " Mgr",
        "url": "https://www." + pl.col("last_name") + ".example/" + letters,
        "identifier": pl.col("state") + "-" + number.cast(pl.String),
        "text": "The " + pl.col("last_name") + " order for " + pl.col("street"),
    }
    return {column.name: column.drop_nulls().unique(maintain_order=True) for column in rows.select(**made)}


def main(count):
    rows = realistic(pl.read_csv(people(count) / "records.csv", infer_schema=False).rechunk())
    peers = {
        "name": ("nameparser", by_nameparser),
        "address": ("usaddress", usaddress.parse),
        "phone": ("phonenumbers", by_phonenumbers),
    }
    met = [
        compare(f"{name}, {count:,} rows", ours(name, rows[name], standardize), peer, theirs(call, rows[name]), TARGET)
        for name, (peer, call) in peers.items()
    ]
    print(f"\n{'all-distinct values':20} {'values':>9} {'standardized/s':>15} {'coded/s':>12}")
    distinct = all_distinct(rows.head(DISTINCT_ROWS))
    for name in DEFINITION_NAMES:
        values = distinct[name]
        standardized, coded = (len(values) / ours(name, values, work) for work in (standardize, code))
        print(f"{name:20} {len(values):9,} {standardized:15,.0f} {coded:12,.0f}", flush=True)
    return all(met)


if __name__ == "__main__":
    sys.exit(not main(int(sys.argv[1]) if len(sys.argv) > 1 else 1_000_000))
