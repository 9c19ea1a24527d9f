"""Whatever a plan holds, it opens or is refused in words, saves without loss, and is checked without a traceback."""

import contextlib

from hypothesis import given, settings
from hypothesis import strategies as st

from plans import file
from plans.check import check
from plans.model import Node, Plan, Wire
from qkb.errors import OnefoldError
from resources import EXAMPLES
from tests.desk import values
from transforms.catalog import step_class, step_groups

EXAMPLE = (EXAMPLES / "contacts/plan.toml").read_text(encoding="utf-8")
PIECES = [
    "[",
    "]",
    "{}",
    "=",
    '"',
    "\n",
    "1",
    "true",
    "${",
    "[canvas]\n",
    "notes = [1]\n",
    "[params]\n",
    "\0",
    "[[steps]]\n",
]
words = st.sampled_from(["v", "id", "", "name", "(", "${x}", "*", "\0", "a" * 300, "sum", "in.csv", "."]) | st.text(
    max_size=5
)
anything = st.recursive(
    words | st.booleans() | st.sampled_from([0, -1, 2, 0.5, 10**18, float("inf")]),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(words | st.just("column"), inner, max_size=2),
    max_leaves=4,
)


@settings(max_examples=200)
@given(st.integers(0, len(EXAMPLE)), st.integers(0, 30), st.sampled_from(PIECES))
def test_a_damaged_file(place, lost, piece):
    with contextlib.suppress(OnefoldError):
        plan = file.loads(EXAMPLE[:place] + piece + EXAMPLE[place + lost :])
        assert file.loads(file.dumps(plan)) == plan


@settings(max_examples=600)
@given(st.sampled_from(sorted(step_groups())), st.data())
def test_odd_settings(desk, kind, data):
    desk.put("in.csv", values("a"))
    keys = sorted(step_class(kind).model_fields.keys() - {"url"})  # which would name a server
    chosen = data.draw(st.dictionaries(st.sampled_from(keys), anything, max_size=3))
    odd = Node(kind, (Wire("rows"),) * len(step_class(kind).inputs), chosen)
    plan = Plan({"rows": Node("read", (), {"path": "in.csv"}), "odd": odd})
    assert file.loads(file.dumps(plan)) == plan
    assert "Something unexpected" not in str(check(plan, desk.folder).problems)
