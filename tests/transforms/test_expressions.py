import datetime as dt

import polars as pl
import pytest

from plans.engines.local import LocalTable
from qkb.errors import OnefoldError
from transforms.context import numbered
from transforms.expressions import calculation, columns_in, condition, quoted, renamed
from transforms.expressions.functions import FUNCTIONS, OTHER_NAMES

ROWS = {
    "name": ["Ann O'Brill", " bo ", None],
    "zip": ["02134", "60601", "2134"],
    "amount": ["9,50", "1.200,00", "n/a"],
    "qty": ["3", "-7", " "],
    "since": ["31/01/2024", "05/03/2023", None],
    "until": ["2024-03-01", "2023-03-04", "2020-01-01"],
    "Unit price": ["19.99", "0.1", "1.005"],
    "mixed": ["12", "twelve", "13"],
    "member": ["yes", "No", None],
    "typed": [1, 2, None],
    "big": ["9100000000000000011", "1", "2"],
}


def sample(rows=3):
    return LocalTable(next(numbered([pl.DataFrame(ROWS).head(rows)], 0)))


def results(text, work=calculation, rows=3):
    table = sample(rows)
    return table.select(work(text, table, {"least": "100", "evil": "' OR 1=1 --"})).collect().to_series().to_list()


CALCULATIONS = {
    "amount * 2": [19, 2400, None],
    '"Unit price" * qty': [59.97, -0.7, None],
    "[unit PRICE] + 0.2": [20.19, 0.3, 1.205],
    "1000.1 - 1000": [0.1] * 3,
    "qty / 2": [1.5, -3.5, None],
    "qty % 2": [1, -1, None],
    "1 / (qty - 3)": [None, -0.1, None],
    "2 + 3 * -qty": [-7, 23, None],
    "big + 1": [9100000000000000012, 2, 3],
    "big * 10 > 0": [True] * 3,
    'round("Unit price", 2)': [19.99, 0.1, 1.01],
    "round(amount)": [10, 1200, None],
    "round(amount, -2)": [0, 1200, None],
    "floor(amount) + ceil(amount) + abs(qty)": [22, 2407, None],
    "power(qty, 2)": [9, 49, None],
    "sqrt(qty * 3)": [3, None, None],
    "ln(1)": [0] * 3,
    "zip": ["02134", "60601", "2134"],
    "left(zip, 2) || '-' || right(zip, 1)": ["02-4", "60-1", "21-4"],
    "name || qty * 1.5": ["Ann O'Brill4.5", " bo -10.5", None],
    "concat_ws(', ', upper(trim(name)), zip)": ["ANN O'BRILL, 02134", "BO, 60601", "2134"],
    "initcap(ltrim(rtrim(name)))": ["Ann O'Brill", "Bo", None],
    "lpad(zip, 5, '0')": ["02134", "60601", "02134"],
    "rpad(zip, 5, '_')": ["02134", "60601", "2134_"],
    "substr(zip, 2, 2)": ["21", "06", "13"],
    "length(name) - 5": [6, -1, -5],
    "strpos('Éva Núñez', 'ñ') + strpos(zip, '6')": [7, 8, 7],
    "split_part(name, ' ', -1)": ["O'Brill", None, None],
    "replace(zip, '0', '$1')": ["$12134", "6$16$11", "2134"],
    r"regexp_replace(zip, '(\d\d)(\d+)', '$2a\1 $')": ["134a02 $", "601a60 $", "34a21 $"],
    "regexp_extract(name, 'O.(B.)')": ["Br", None, None],
    "left(zip, 2) + 1": [3, 61, 22],
    "until - since": [30, -1, None],
    "coalesce(since + big, add_months(since, 1e9), make_date(1e99, 1, 1))": [None, dt.date(2023, 3, 6), None],
    "since + 30": [dt.date(2024, 3, 1), dt.date(2023, 4, 4), None],
    "year(since + 365) * 100 + extract(month from since)": [202501, 202403, None],
    "quarter(since) + week(since) + day(since) + weekday(since)": [40, 22, None],
    "hour(timestamp '2024-01-01 10:30') + minute('2024-01-01 10:30')": [40] * 3,
    "add_months(since, 1)": [dt.date(2024, 2, 29), dt.date(2023, 4, 5), None],
    "years_between(since, date '2025-01-31')": [1, 1, None],
    "make_date(2024, qty, 31)": [dt.date(2024, 3, 31), None, None],
    "format(since, 'D MMM YYYY')": ["31 Jan 2024", "5 Mar 2023", None],
    "format(amount * 2, '#,##0.00')": ["19.00", "2,400.00", None],
    "case when amount > 100 then 'high' when amount > 0 then 'low' end": ["low", "high", None],
    "case qty when 3 then amount else 0 end": [9.5, 0, 0],
    "if(member, 'all', 0)": ["all", "0", "0"],
    "coalesce(name, zip)": ["Ann O'Brill", " bo ", "2134"],
    "coalesce(amount, 0) + 1": [10.5, 1201, 1],
    "nullif(zip, '2134')": ["02134", "60601", None],
    "greatest(amount, qty)": [9.5, 1200, None],
    "least(since, until)": [dt.date(2024, 1, 31), dt.date(2023, 3, 4), dt.date(2020, 1, 1)],
    "try_cast(mixed as integer)": [12, None, 13],
    "cast(amount * 1 as int)": [9, 1200, None],
    "typed::text || '!' -- a remark": ["1!", "2!", "!"],
    " + ".join(["amount / 10"] * 30): [28.5, 3600, None],
    "trim(" * 30 + "name" + ")" * 30: ["Ann O'Brill", "bo", None],
    "round(big) || round(2.675, 2) || round(-0.5)": ["91000000000000000112.68-1", "12.68-1", "22.68-1"],
    "'It''s'": ["It's"] * 3,
}
CONDITIONS = {
    "amount > 100": [False, True, None],
    "amount > ${least}": [False, True, None],
    "amount = '9.5'": [True, False, None],
    "name = ${evil}": [False, False, None],
    "zip = '2134'": [False, False, True],
    "zip = 2134": [True, False, True],
    "zip in ('02134', 'x')": [True, False, False],
    "qty not in (3, 4)": [False, True, None],
    "qty in (3, null)": [True, False, True],
    "amount > qty": [True, True, None],
    "since >= '2024-01-01'": [True, False, None],
    "since = '2023-03-05'": [False, True, None],
    "since < until and until < current_date and until < now()": [True, False, None],
    "qty between -7 and 0": [False, True, None],
    "name like 'Ann_O%'": [True, False, None],
    "name not ilike '%BO%'": [True, False, None],
    "'5%' like '5!%' escape '!' and not 'a.c' like '._.'": [True] * 3,
    "qty is null": [False, False, True],
    "name <> ''": [True, True, False],
    "name is distinct from ' bo '": [True, False, True],
    "member or typed = 2": [True, True, None],
    "not member and qty < 0 or zip = '2134'": [False, True, True],
    "name < 'B'": [True, True, None],
    "contains(lower(name), 'b') and starts_with(zip, '0') and ends_with(zip, '4')": [True, False, False],
    r"regexp_like(zip, '^\d{5}$')": [True, True, False],
    " or ".join(f"typed = {number}" for number in range(2, 600)): [False, True, None],
}
MISTAKES = {
    "amont > 1": 'Did you mean "amount"?',
    'name = "Bob"': "write 'Bob'",
    "Unit price > 1": "double quotes",
    "name = 'Bob": "never closes",
    "name = ‘Bob’": "straight quotes",
    "(qty > 1": '")" should follow',
    "qty >": "ends too early",
    "uper(name) = 'A'": 'Did you mean "UPPER"?',
    "left(name) = 'A'": "LEFT(text, count)",
    "sum(qty) > 1": "Summarize",
    "mixed > 1": '"twelve" in row 2 of "mixed" is not a number',
    "since > '01/02/2024'": "'2024-03-31'",
    "since + until > 1": "cannot be added",
    "qty + 1": "a number where a condition should be",
    "regexp_like(name, '(')": "unclosed group",
    "regexp_like(name, zip)": "fixed value",
    "qty > ${most}": 'no parameter "most"',
    "cast(qty as money) > 1": "no type MONEY",
    "(" * 500 + "1" + ")" * 500: "nested",
    "1" + " + 1" * 5000 + " > 1": "too long",
    "name in (select a from read_csv('secret.csv'))": "cannot hold a SELECT",
    "read_csv('secret.csv') = 1": "no function READ_CSV",
}


@pytest.mark.parametrize("text", CALCULATIONS, ids=lambda text: text[:60])
def test_calculations(text):
    assert results(text) == CALCULATIONS[text]
    assert results(text, rows=0) == []


@pytest.mark.parametrize("text", CONDITIONS, ids=lambda text: text[:60])
def test_conditions(text):
    assert results(text, condition) == CONDITIONS[text]
    assert results(text, condition, rows=0) == []


@pytest.mark.parametrize("text", MISTAKES, ids=lambda text: text[:60])
def test_a_mistake_is_named(text):
    with pytest.raises(OnefoldError) as failure:
        results(text, condition)
    assert MISTAKES[text] in str(failure.value)


def test_every_function_is_tried_above():
    tried = " ".join([*CALCULATIONS, *CONDITIONS]).upper().replace("CURRENT_DATE", "TODAY(").replace("||", "CONCAT(")
    tried += "".join(f"{name}(" for other, name in OTHER_NAMES.items() if f"{other}(" in tried) + "MONTH("
    assert [name for name in FUNCTIONS if f"{name}(" not in tried] == []


def test_columns_are_found_and_renamed_but_not_text_or_functions():
    text = "left(LEFT, 1) = 'left' or [left] > b -- left"
    assert columns_in(text) == ["LEFT", "left", "b"]
    assert renamed(text, "left", 'a "b"') == 'left("a ""b""", 1) = \'left\' or "a ""b""" > b -- left'
    assert [quoted(name) for name in ("größe", "end", "2024", "a b")] == ["größe", '"end"', '"2024"', '"a b"']
