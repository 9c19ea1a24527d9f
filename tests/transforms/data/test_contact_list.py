"""One small contact list, saved in all the usual ways, gives the same golden records."""

import csv
import datetime as dt
import gzip
import io
import json

import openpyxl
import pytest

from tests.desk import step

HEADER = ["Name", "Email", "Zip", "Updated", "Spent", "Note"]
CONTACTS = [
    ["José Núñez", "jose@example.com", "02134", dt.date(2024, 1, 31), 9.5, "old, first"],
    ["JOSÉ NÚÑEZ", "JOSE@example.com", "", dt.date(2024, 2, 3), 1200.25, 'the "new" one'],
    ["Hélène O’Brill", "helene@example.org", "60601", dt.date(2023, 12, 1), 100.5, ""],
    ["Hélène O’Brill", "helene@example.org", "00501", dt.date(2023, 2, 13), 20.5, "two\nlines"],
    ["Søren Müller", "", "10001", dt.date(2022, 5, 6), 3.5, ""],
]
STEPS = [
    step("cluster", rules=[{"name": "email", "all": [{"column": "Email", "definition": "email"}]}]),
    step("survive", by="cluster_id", prefer=[{"highest": "Updated"}], fields={"Spent": "max"}),
    step("convert", columns={"Updated": "date", "Spent": "number"}),
    step("columns", keep=HEADER),
]
GOLDEN = [
    ["JOSÉ NÚÑEZ", "JOSE@example.com", "02134", "2024-02-03", "1200.25", 'the "new" one'],
    ["Hélène O’Brill", "helene@example.org", "60601", "2023-12-01", "100.5", "two\nlines"],
    ["Søren Müller", "", "10001", "2022-05-06", "3.5", ""],
]


def spelled(date="%Y-%m-%d", number="{}".format, header=HEADER):
    return [header, *([*row[:3], row[3].strftime(date), number(row[4]), row[5]] for row in CONTACTS)]


def european(number):
    return f"{number:,}".translate(str.maketrans(",.", ".,"))


def text(rows, separator=",", end="\n", **options):
    csv.writer(saved := io.StringIO(), delimiter=separator, lineterminator=end, **options).writerows(rows)
    return saved.getvalue()


def workbook(rows, zip_format=None):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    for cell in book.active["C"][1:] if zip_format else ():
        cell.value, cell.number_format = int(cell.value) if cell.value else None, zip_format
    book.save(saved := io.BytesIO())
    return saved.getvalue()


CLEAN, TYPED = spelled(), [HEADER, *CONTACTS]
LAYOUTS = {
    "as it is": lambda rows: rows,
    "titles": lambda rows: [["Contacts"], ["Exported:", "3 March"], [], *rows],
    "padded title": lambda rows: [["Contacts", *[""] * 5], [""] * 6, *rows],
    "empty rows": lambda rows: [[], *rows[:3], [], [""] * 6, *rows[3:], [""] * 6],
    "short rows": lambda rows: [row if row[-1] else row[:-1] for row in rows],
    "repeated and blank headings": lambda rows: [[*rows[0], "Note", ""], *([*row, "x", "y"] for row in rows[1:])],
    "other case": lambda rows: [[f" {name.upper()}" for name in rows[0]], *rows[1:]],
    "margin": lambda rows: [["", *row] for row in rows],
    "totals": lambda rows: [*rows, ["Total", "", "", "", 1334.25, ""]],
}
SPELLINGS = {
    "german": spelled("%d.%m.%Y", european),
    "british": spelled("%d/%m/%Y", "£{:,.2f}".format),
    "american": spelled("%m/%d/%y", "{:,}".format),
    "month names": spelled("%d %b %Y"),
    "long dates": spelled("%B %d, %Y"),
    "with times": spelled("%Y/%m/%d 00:00:00"),
}
FILES = {
    **{f"{name}.csv": text(layout(CLEAN)) for name, layout in LAYOUTS.items()},
    **{f"{name}.xlsx": workbook(layout(TYPED)) for name, layout in LAYOUTS.items()},
    **{f"{name}.csv": text(rows, ";" if name == "german" else ",") for name, rows in SPELLINGS.items()},
    **{f"{name}.xlsx": workbook(rows) for name, rows in SPELLINGS.items()},
    **{f"{name}.csv": text(CLEAN, ";", "\r\n").encode(name) for name in ("cp1252", "utf-8-sig", "utf-16")},
    "tabs.tsv": text(CLEAN, "\t"),
    "bars.txt": text(CLEAN, "|"),
    "old mac.csv": text(CLEAN, end="\r", quoting=csv.QUOTE_ALL),
    "sep line.csv": "sep=;\n" + text(SPELLINGS["german"], ";"),
    "packed.csv.gz": gzip.compress(text(CLEAN).encode()),
    "padded numbers.xlsx": workbook(TYPED, "00000"),
    "records.json": json.dumps([dict(zip(HEADER, row, strict=True)) for row in TYPED[1:]], default=str),
}


@pytest.mark.parametrize("name", FILES)
def test_the_same_golden_records(desk, name):
    assert [list(row.values()) for row in desk.run(FILES[name], *STEPS, source=name)] == GOLDEN


@pytest.mark.parametrize(("name", "save"), [("in.csv", text), ("in.xlsx", workbook)])
def test_or_a_message_that_names_the_cause(desk, name, save):
    rows = spelled("%d/%m/%Y")
    assert '"Updated" holds dates that could be day first' in desk.error(
        save([rows[0], *rows[2:4]]), *STEPS, source=name
    )
