import pytest

from plans import file
from plans.check import check
from qkb.errors import OnefoldError
from tests.desk import column, step, table, values


def problems(desk, *steps, content=None, **options):
    plan = desk.plan(content or values("a"), *steps, **options)
    return {name: error.cause for name, error in check(file.load(plan), desk.folder).problems.items()}


def test_reports_count_the_rows_in_and_out(desk):
    desk.run(values("a", "a", "b"), step("survive", by="v"))
    assert (desk.reports["s1"].rows_in, desk.reports["s1"].rows_out) == ([3], {"out": 2})


def test_a_late_failure_leaves_every_earlier_output_alone(desk):
    desk.put("early.csv", "yesterday")
    early = {"early": step("write", input="rows", path="early.csv")}
    assert "line 1" in desk.error(values("a"), step("code", source="1 / 0"), extra=early)
    assert (desk.folder / "early.csv").read_text() == "yesterday"
    assert sorted(path.name for path in desk.folder.iterdir()) == ["early.csv", "in.csv", "plan.toml"]


def test_parameters_have_defaults_that_a_run_can_override(desk):
    plan = desk.plan(values("a"), step("rename", columns={"v": "${name}"}), params={"name": "first"})
    desk.replay(plan)
    assert column(desk.rows(), "first") == ["a"]
    desk.replay(plan, name="second")
    assert column(desk.rows(), "second") == ["a"]
    with pytest.raises(OnefoldError, match=r'no parameter "nmae".*"name"'):
        desk.replay(plan, nmae="third")


def test_a_column_is_found_despite_case_and_outer_spaces(desk):
    assert desk.run(table("Post Code", "M1"), step("columns", keep=[" post code"])) == [{"Post Code": "M1"}]


def test_a_bypassed_step_passes_its_rows_on_even_if_broken(desk):
    assert column(desk.run(values("a"), step("no such step", bypass=True)), "v") == ["a"]


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        (step("renmae"), ["no step of type", '"rename"']),
        (step("rename", colums={}), ['no setting "colums"', '"columns"']),
        (step("survive"), ['Fill in "Group by"']),
        (step("survive", by="vv"), ['no column "vv"', '"v"']),
        (step("survive", by="v", fields={"id": "longst"}), ['"longst" is not a choice', '"longest"']),
        (step("survive", by="v", together=[[]]), ['Fill in group of fields 1 in "Keep together"']),
        (step("uid", into="v"), ['a column "v" already']),
        (step("uid", into="${x}"), ['no parameter "x"']),
        (step("uid", input="rosw"), ['"rosw" is no step', '"rows"']),
        (step("uid", input="rows.errors"), ["no output 'errors'"]),
        (step("uid", input=[]), ["Connect a step"]),
        (step("uid", input=["rows", "rows"]), ["2 inputs, and takes 1"]),
    ],
)
def test_checking_names_the_step_and_the_cause(desk, settings, words):
    cause = problems(desk, settings)["s1"]
    assert all(word in cause for word in words), cause


def test_a_setting_is_named_as_in_the_file_too(desk):
    assert desk.error(values("a"), step("survive")) == 'Step "s1", setting by: Fill in "Group by".'


def test_checking_follows_columns_through_the_steps(desk):
    assert list(problems(desk, step("rename", columns={"v": "w"}), step("columns", keep=["v"]))) == ["s2"]


def test_checking_goes_on_past_a_step_whose_columns_are_unknown(desk):
    found = problems(desk, step("code", source="df['w'] = 1"), step("columns", keep=["w"]), step("uid", nito="x"))
    assert list(found) == ["s3"]


def test_two_steps_may_not_write_one_file(desk):
    assert "writes too" in problems(desk, extra={"also": step("write", input="rows", path="out.csv")})["out"]


def test_a_circle_is_named(desk):
    assert "circle" in desk.error(values("a"), step("uid", input="s2"), step("uid", into="other"))


def test_a_step_that_needs_the_whole_table_refuses_one_too_large(desk, monkeypatch):
    monkeypatch.setattr("plans.runner.whole_table_limit", lambda: 10)
    assert "whole table in memory" in desk.error(values("a", "b"), step("code", source="pass"))
