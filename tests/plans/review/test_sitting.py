import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from plans.review.cases import Refusal
from plans.review.golden import Merging, merging_step
from plans.review.sitting import Sitting
from qkb.errors import OnefoldError
from tests.desk import groups, step, table

RULES = [{"name": "mail", "all": ["mail"]}, {"name": "tel", "all": ["tel"]}]


@pytest.fixture
def sit(desk, previewed):
    def sit(content, *later, before=(), **cluster):
        desk.plan(content, *before, step("cluster", **{"rules": RULES} | cluster), *later)
        (runner, tables), name = previewed(), f"s{len(before) + 1}"
        merging = (merger := merging_step(runner.plan, name)) and Merging(runner.plan.nodes[merger])
        rows = [tables[wire.step][wire.port] for wire in runner.wires(name)]
        return Sitting(runner.context(name), rows, runner.step(name), "new.memory", merging)

    return sit


def shown(case):
    return " | ".join(sorted(" ".join(sorted(case.names[place] for place in group.places)) for group in case.groups))


def test_the_most_doubtful_come_first_and_those_that_were_seen_last(sit):
    rows = (
        "1|a||x|same",
        "2|a||x|same",
        "3|b||x|one",
        "4|b||x|other",
        "5|c|||",
        "6|c|t||",
        "7||t||",
        "8|d||x|",
        "9|d||y|",
    )
    sitting = sit(table("id|mail|tel|sex|note", *rows, "10|d|||"), never_differ=["sex"])
    setup, listing, _ = sitting.opening()
    assert setup == {"key": ["id"], "memory": "new.memory"}
    assert [shown(sitting.case(entry.places)) for entry in listing.entries] == ["10 | 8", "5 6 7", "3 4", "1 2"]
    assert [entry.doubtful for entry in listing.entries] == [True, False, False, False]

    sitting.record(sitting.case([4]).accepted(), [], [])
    assert [(entry.done, min(entry.places) in (4, 5)) for entry in sitting.opening()[1].entries][-1] == (True, True)


def test_a_row_that_says_too_little_is_shown_with_those_that_it_fits(sit):
    rows = table("id|name", "1|John Doe", "2|Jane Doe", "3|J. Doe")
    sitting = sit(rows, rules=[{"all": [{"column": "name", "definition": "name"}]}])
    assert [shown(sitting.case(entry.places)) for entry in sitting.opening()[1].entries] == ["1 | 2 | 3"]


def test_the_golden_record_is_the_plans_and_names_who_gave_each_field(sit):
    rows = table("id|mail|tel|city|spent|seen", "1|a||York|5|1", "2|a|t|n/a|7|10", "3|a||Hull|1|9")
    merge = step("survive", by="cluster_id", prefer=[{"highest": "seen"}], fields={"spent": "sum"})
    [group] = sit(rows, merge).case([0]).groups
    golden = {name: (each.text, each.giver) for name, each in group.golden.items()}
    assert golden == {"mail": ("a", 1), "tel": ("t", 1), "city": ("Hull", 2), "spent": ("13", None), "seen": ("10", 1)}


def test_a_value_that_its_column_cannot_hold_is_refused_and_not_kept(sit):
    sitting = sit(table("id|mail|tel|age", "1|a||5", "2|a||6"), before=[step("columns", types={"age": "integer"})])
    case = sitting.case([0])
    with pytest.raises(OnefoldError, match="cannot hold it"):
        sitting.record(case.typed(case.groups[0], "age", "old"), [], [0])
    assert sitting.decisions().total == 0


def test_rows_without_a_key_go_by_their_numbers(sit):
    sitting = sit(table("mail|tel", "z|", "a|", "a|", "a|"), before=[step("filter", where="mail <> 'z'")])
    assert sitting.opening()[0] == {"memory": "new.memory"}
    case = sitting.record(sitting.case([0]).taken_out([2]), [], [0, 2]).case
    assert shown(case) == "1 2 | 3"
    assert "3 is different from 1 and 2" in sitting.record(case.merged(case.groups), [], [0]).words
    assert "3 is different from 1 and 2" in " ".join(sitting.why(0, 2).reasons)


def test_the_settings_that_it_gives_a_step_with_two_inputs_can_be_run(desk, sit):
    content = table("id|mail|tel", "1|a|")
    two = {"input": ["rows", "s1"], "before": [step("sort", by=[{"column": "id"}])]}
    sitting = sit(content, **two)
    sitting.record(sitting.case([0]).taken_out([1]), [], [])
    before = two.pop("before")
    rows = desk.run(content, *before, step("cluster", rules=RULES, **two, **sitting.setup))
    assert [row["cluster_size"] for row in rows] == ["1", "1"]


def test_a_search_finds_every_word_and_takes_none_for_a_pattern(sit):
    sitting = sit(table("id|mail|tel", "7|Ann (b)|27", "2|ann|7", "3|bob|"))
    found = {text: [each.places[0] for each in sitting.found(text).entries] for text in ("ANN (", "2", ".*")}
    assert found == {"ANN (": [0], "2": [1, 0], ".*": []}


def test_a_table_without_rows_has_nothing_to_review(sit):
    for rules in (RULES, []):
        sitting = sit(table("id|mail|tel"), rules=rules)
        assert (sitting.opening()[1].total, sitting.near_misses().total, sitting.found("a").total) == (0, 0, 0)


cells = st.sampled_from(["a|", "b|", "a|t", "b|t", "|t", "|u", "c|u", "|"])
places = st.lists(st.integers(0, 5), min_size=1, max_size=2, unique=True)
commands = st.tuples(st.sampled_from(["accepted", "taken_out", "split_off", "merged", "undo"]), places)


@settings(max_examples=8)
@given(st.lists(cells, min_size=6, max_size=6), st.sampled_from(["chain", "all_pairs"]), st.lists(commands, max_size=4))
def test_what_review_shows_is_what_a_run_gives(desk, sit, rows, mode, commands):
    (desk.folder / "kept").unlink(missing_ok=True)
    content = table("id|mail|tel", *(f"{number}|{each}" for number, each in enumerate(rows)))
    sitting = sit(content, mode=mode, key=["id"], memory="kept")
    for command, chosen in commands:
        case = sitting.case(chosen)
        if command == "undo":
            sitting.decisions().total and sitting.undo([])
        elif command != "merged" or len(case.groups) > 1:
            arguments = {"accepted": [], "merged": [case.groups]}.get(command, [chosen])
            made = getattr(case, command)(*arguments)
            if isinstance(answer := sitting.record(made, [], chosen), Refusal):
                assert answer.in_the_way
    desk.replay(desk.folder / "plan.toml")
    assert " | ".join(sorted({shown(sitting.case([place])) for place in range(6)})) == groups(desk.rows())
