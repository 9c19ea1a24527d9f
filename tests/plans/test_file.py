from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from plans.file import dumps, loads
from plans.model import Node, Note, Plan, Wire
from qkb.errors import OnefoldError

TEXT = """# My plan
onefold = 1
owner = "finance"

[steps.rows]
type = "read"  # the export
path = "in.csv"

# From a later release
[steps.odd]
type = "teleport"
input = "rows.rejected"
where = { to = "Mars", speeds = [1, 2.5] }
"""


def test_an_untouched_plan_saves_as_it_was():
    assert dumps(loads(TEXT)) == TEXT


def test_an_edit_keeps_comments_and_unknown_steps():
    plan = loads(TEXT).with_settings("rows", {"path": "new.csv"}).with_node("out", Node("write", (Wire("odd"),)))
    saved = dumps(plan)
    assert saved.startswith(TEXT.replace("in.csv", "new.csv"))
    assert loads(saved) == plan
    assert plan.nodes["odd"].inputs == (Wire("rows", "rejected"),)


def test_the_canvas_is_kept_apart_from_the_steps():
    plan = replace(loads(TEXT), positions={"rows": (10, 20)}, notes=(Note("Ask\nfinance", 1, 2),))
    assert dumps(plan).startswith(TEXT)
    assert loads(dumps(plan)) == plan


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("onefold = 2", "format 2"),
        ("[steps]", "not a plan"),
        ("onefold = ", "line 1|end of"),
        ("onefold = 1\nsteps = 3", "steps"),
    ],
)
def test_what_cannot_be_opened_is_refused_by_name(text, cause):
    with pytest.raises(OnefoldError, match=cause):
        loads(text)


keys = st.text(min_size=1, max_size=5).filter(lambda key: key not in ("type", "input", "bypass"))
setting = st.recursive(
    st.text() | st.sampled_from(['a\n"""\\\n', "\nb'\n\""]) | st.booleans() | st.integers(-9, 9),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(keys, inner, max_size=3),
    max_leaves=6,
)
plans = st.dictionaries(
    st.sampled_from(["a", "b.c", "d é"]),
    st.builds(Node, st.just("x"), settings=st.dictionaries(keys, setting, max_size=3)),
).map(Plan)


@given(plans, plans)
def test_any_plan_saved_over_any_other_opens_whole(old, new):
    assert loads(dumps(replace(new, text=dumps(old)))) == new
