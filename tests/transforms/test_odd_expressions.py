"""Whatever is typed into an expression or a condition's form gives a result or a clear error."""

import os
import re
from contextlib import suppress
from typing import get_args

from hypothesis import given, settings
from hypothesis import strategies as st

from qkb.errors import OnefoldError
from tests.qkb.knowledge.samples import ODD
from tests.transforms.test_expressions import ROWS, results
from transforms.expressions import calculation, condition, quoted, renamed
from transforms.expressions.functions import FUNCTIONS
from transforms.expressions.syntax import KEYWORDS
from transforms.rows import _selection

many = settings(max_examples=int(os.environ.get("ONEFOLD_PROPERTY_ROWS", 200)))
odd = st.lists(st.sampled_from(ODD), max_size=3).map("".join)
leaves = st.sampled_from(
    [
        *map(quoted, ROWS), "NULL", "TRUE", "0", "-1", "2.5", "1e308", "1e999", "99999999999", "9" * 19, "9" * 45,
        "${least}", "'2024-02-29'", "date '0001-01-01'", "'9999-12-31 23:59'", "'0.00'", "'DD HH'", "''",
    ]
) | odd.map(lambda text: "'" + text.replace("'", "''") + "'")  # fmt: skip
FORMS = [
    *(f"({{}} {sign} {{}})" for sign in ("+", "-", "*", "/", "%", "||", "=", "<", "AND", "LIKE", "IS DISTINCT FROM")),
    *(f"{cast}({{}} AS {kind})" for cast in ("CAST", "TRY_CAST") for kind in ("INT", "FLOAT", "DATE", "BOOLEAN")),
    *(f"{name}({re.sub(r'[a-z.]+', '{}', re.sub(r'[][]', '', each.arguments))})" for name, each in FUNCTIONS.items()),
    "(- {})", "(NOT {})", "({} IN ({}, {}))", "({} BETWEEN {} AND {})", "CASE {} WHEN {} THEN {} END",
]  # fmt: skip


def filled_in(parts):
    return st.builds(lambda form, values: form.format(*values), st.sampled_from(FORMS), st.tuples(parts, parts, parts))


def tried(text, works=(calculation, condition)):
    for work in works:
        with suppress(OnefoldError):
            assert len(results(text, work)) == 3


@many
@given(filled_in(leaves | filled_in(leaves)))
def test_any_operation_on_any_values(text):
    tried(text)


@many
@given(st.lists(st.sampled_from([*sorted(KEYWORDS), *ODD, "CAST(", "AS", "::", "left("]) | leaves).map(" ".join))
def test_any_text(text):
    tried(text)
    assert renamed(text, "no such column", "other") == text


@many
@given(st.sampled_from(list(ROWS)), st.sampled_from(get_args(_selection.Test)), odd.filter(str.strip) | leaves)
def test_any_value_in_a_condition_s_form(column, test, value):
    tried(_selection.Condition(column=column, test=test, value=value).tree(), [condition])
