import pytest

from plans import file
from plans.remap import Remap
from tests.desk import step, table

ROWS = table("id|Full name|Name_type", "1|Ann Lee|x")
COLUMNS = {"rows": ["id", "Full name", "Name_type"]}
PARSE = step("parse", column="Name", definition="name")


def remap(desk, *steps, **options):
    return Remap(file.load(desk.plan(ROWS, *steps, **options)), "s1", "Name", COLUMNS)


def result(desk, plan):
    file.save(plan, desk.folder / "plan.toml")
    desk.replay(desk.folder / "plan.toml")
    return desk.rows()


def test_names_made_from_the_column_follow_it_but_the_files_own_do_not(desk):
    plan = remap(desk, PARSE, step("columns", keep=["Name_given", "Name_type"])).rewritten("Full name")
    assert result(desk, plan) == [{"Full name_given": "Ann", "Name_type": "x"}]
    assert plan.nodes["s1"].settings["definition"] == "name"


def test_the_column_that_was_not_there_before_is_the_guess_and_keeps_its_reading(desk):
    pins = {name: {"kind": "text"} for name in ("id", "Name", "Name_type")}
    found = remap(desk, PARSE, extra={"rows": step("read", path="in.csv", readings=pins)})
    assert found.guess == "Full name"
    assert list(found.rewritten("Full name").nodes["rows"].settings["readings"]) == ["id", "Full name", "Name_type"]


@pytest.mark.parametrize(
    "later",
    [step("code", source="df['n'] = df['Name']"), step("append", input=["s1", "other"])],
    ids=["code", "another input"],
)
def test_where_more_than_settings_know_the_old_name_it_is_given_back(desk, later):
    desk.put("other.csv", table("Name", "Bo Ek"))
    found = remap(desk, PARSE, later, extra={"other": step("read", path="other.csv")})
    assert not found.can_rewrite("Full name")
    assert result(desk, found.renamed_back("Full name"))[0]["Name"] == "Ann Lee"
