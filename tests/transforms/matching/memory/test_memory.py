"""Decisions hold, and ids last."""

import sqlite3
import subprocess
import sys
from contextlib import closing, suppress
from datetime import date
from pathlib import Path
from tempfile import mkdtemp

import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from plans import file
from plans.decisions import export_decisions, import_decisions
from plans.run import stage
from plans.runner import Runner
from plans.staging import commit
from qkb.errors import OnefoldError
from tests.desk import column, groups, step, table
from transforms.matching.memory.decisions import Contradiction, Decision
from transforms.matching.memory.file import Memory, SaveIds

RULES = [{"name": "mail", "all": ["mail"]}, {"name": "tel", "all": ["tel"]}]
CLUSTER = step("cluster", key="id", memory="people.memory", rules=RULES)
SURVIVE = step("survive", by="cluster_id")


@pytest.fixture
def memory(desk):
    return Memory(desk.folder / "people.memory")


def people(text):
    """From "1a 2a 3b": a key of one character, an e-mail and perhaps a phone."""
    return table("id|mail|tel", *(f"{row[0]}|{row[1:2].strip('-')}|{row[2:]}" for row in text.split()))


def ids(desk, text):
    return " ".join(column(desk.run(people(text), CLUSTER), "cluster_id"))


def staged(desk, text, mode="run"):
    return stage(Runner(file.load(desk.plan(people(text), CLUSTER)), desk.folder, mode, Path(mkdtemp(dir=desk.folder))))


def test_ids_survive_new_rows_and_a_new_order(desk):
    assert ids(desk, "1a 2a 3b") == "1 1 2"
    assert ids(desk, "4c 3b 5a 2a 1a") == "3 2 1 1 1"
    assert desk.reports["s1"].found["id_churn"] == 0


def test_the_older_id_survives_a_merge_and_the_other_is_never_used_again(desk):
    assert ids(desk, "1a 2b 3b") == "1 2 2"
    assert ids(desk, "2a 3a 1a") == "1 1 1"
    assert desk.reports["s1"].found["id_churn"] == 2 / 3
    assert ids(desk, "1a 2b 3b 4c") == "3 1 1 4"


def test_a_short_file_loses_no_ids_and_brings_back_no_retired_one(desk):
    assert ids(desk, "1a 2b 3b 4c") == "1 2 2 3"
    assert ids(desk, "1a 2a") == "1 1"
    assert ids(desk, "4c 3b 1a 2a") == "3 4 1 1"


def test_the_changes(desk):
    ids(desk, "1a 2b 3c 4d 5d 6d 7e 8f 9g Ag")
    out = desk.run(people("1a Ba 2b 3b 4d 5d 6x 8f 9g Cy"), CLUSTER, step("columns", input="s1.changes"))
    assert [list(row.values()) for row in out] == [
        ["grown", "1", "2", "1", "1"],
        ["merged", "2", "2", "2, 3", "2"],
        ["split", "4", "2", "4", "3"],
        ["gone", "5", "0", "5", "1"],
        ["shrunk", "7", "1", "7", "2"],
        ["split", "8", "1", "4", "3"],
        ["new", "9", "1", "", "0"],
    ]


def test_only_a_successful_run_moves_ids(desk, memory):
    assert not any(isinstance(effect, SaveIds) for effect in staged(desk, "1a", "preview").effects)
    desk.error(people("1a 2b"), CLUSTER, step("code", source="1 / 0"))
    assert not memory.path.exists()
    assert ids(desk, "2b 1a") == "1 2"


def test_a_run_that_was_overtaken_is_refused_and_one_can_be_committed_twice(desk):
    slow, quick = staged(desk, "1a"), staged(desk, "2b")
    commit(quick.effects)
    commit(quick.effects)
    with pytest.raises(OnefoldError, match="Another run"):
        commit(slow.effects)
    assert column(desk.rows(), "id") == ["2"]
    assert ids(desk, "1a 2b") == "2 1"


@pytest.mark.parametrize(
    ("rows", "words"), [(("k7|a|", "k7 |b|"), '"k7" in both row 1 and row 2'), (("k|a|", "|b|"), "blank in row 2")]
)
def test_a_key_must_name_one_row(desk, rows, words):
    assert words in desk.error(table("id|mail|tel", *rows), CLUSTER)


def test_a_key_of_two_columns_or_of_none(desk, memory):
    rows = table("from|id|mail|tel", "erp|1|a|", "crm|1|b|", "crm|2|c|")
    memory.record(Decision.same("erp:1", "crm:2"))
    assert column(desk.run(rows, {**CLUSTER, "key": ["from", "id"]}), "cluster_id") == ["1", "2", "1"]
    keyless = step("cluster", memory="other", rules=RULES)
    desk.run(people("1a 1a 2b"), keyless)
    assert column(desk.run(people("3c 2b 1a 1a"), keyless), "cluster_id") == ["3", "2", "1", "1"]


def test_decisions_hold_across_chains_absent_rows_and_never_differ(desk, memory):
    memory.record(Decision.different(["1"], ["3"]), Decision.same("3", "9"), Decision.same("9", "4"))
    out = desk.run(people("1a 2at 3-t 4zu"), {**CLUSTER, "never_differ": ["tel"]})
    assert groups(out) == "1 | 2 | 3 4"
    assert column(out, "match_rule") == ["", "", "Decision", "Decision"]


def test_a_member_is_taken_out_of_equal_rows_and_the_rules_are_tested(desk, memory):
    memory.record(Decision.different(["2"], ["1", "3"]), Decision.same("4", "5"), Decision.different(["1"], ["4"]))
    assert groups(desk.run(people("1a 2a 3a 4b 5b"), CLUSTER)) == "1 3 | 2 | 4 5"
    assert desk.reports["s1"].found["agreement"] == {"agrees": 2, "decisions": 3, "against": [1]}


def test_an_accepted_cluster_needs_no_review_until_it_grows(desk, memory):
    cluster = {**CLUSTER, "rules": [{"all": [{"column": "v", "edits": 1}]}]}
    memory.record(Decision.accepted("1", "2"))
    assert column(desk.run(table("id|v", "1|abc", "2|abd"), cluster), "review") == ["false"] * 2
    assert "true" in column(desk.run(table("id|v", "1|abc", "2|abd", "3|abe"), cluster), "review")


def test_a_contradiction_names_what_is_in_its_way(memory):
    for pair in ("12", "23", "89"):
        memory.record(Decision.same(*pair))
    with pytest.raises(Contradiction, match="2 and 3 are the same") as refusal:
        memory.record(Decision.different(["1"], ["3"]))
    assert [each.number for each in refusal.value.in_the_way] == [1, 2]
    memory.record(Decision.different(["1"], ["3"]), replacing=[2])
    with pytest.raises(Contradiction, match="1 is different from 3"):
        memory.record(Decision.accepted("2", "3"))
    assert [each.number for each in memory.decisions()] == [1, 3, 4]


def test_undo_takes_back_one_action_and_restores_what_it_replaced(memory):
    assert memory.undo() is None
    [first] = memory.record(Decision.same("1", "2"))
    assert first.who and first.when.endswith("+00:00")
    second = memory.record(Decision.different(["1"], ["2"]), Decision.same("2", "3"), replacing=[first.number])
    undone = memory.undo()
    assert (undone.removed, undone.restored, memory.decisions()) == (second, [first], [first])
    memory.undo()
    assert memory.decisions() == []


def test_chosen_values_survive(desk, memory):
    rows = table("id|mail|tel|city", "1|a|x|Leeds", "2|a|y|York", "3|b|z|Hull")
    memory.record(Decision.typed(["1", "2"], "city", "Bath"), Decision.typed(["2", "1"], "city", "Ely"))
    memory.record(Decision.picked("2", "tel"), Decision.typed(["3"], "city", ""))
    between = step("columns", keep=["tel", "city", "cluster_id"]), step("append"), step("code", source="df = df")
    golden = desk.run(rows.replace(",y,", ",edited,"), CLUSTER, *between, SURVIVE)
    assert [(row["tel"], row["city"]) for row in golden] == [("edited", "Ely"), ("z", "")]
    assert column(desk.run(rows, CLUSTER, {**SURVIVE, "keep_members": True}), "city") == ["Ely", "York", ""]
    assert column(desk.run(rows, CLUSTER, step("survive", by="tel")), "city") == ["Leeds", "York", "Hull"]
    desk.run(rows, CLUSTER, step("rename", columns={"city": "town"}), SURVIVE)
    assert '"city"' in desk.reports["s3"].warnings[0]


def test_a_chosen_value_takes_its_columns_type(desk, memory):
    rows = pl.DataFrame({"id": [1, 2], "mail": "a", "tel": "t", "born": [date(2001, 1, 1), date(2002, 2, 2)]})
    rows.write_parquet(path := desk.folder / "rows.parquet")
    memory.record(Decision.picked("2", "born"))
    assert column(desk.run(path.read_bytes(), CLUSTER, SURVIVE, source="in.parquet"), "born") == ["2002-02-02"]
    memory.record(Decision.typed(["1"], "born", "soon"))
    assert "soon" in desk.error(path.read_bytes(), CLUSTER, SURVIVE, source="in.parquet")


@pytest.mark.parametrize("name", ["decisions.csv", "decisions.xlsx"])
def test_export_and_import(desk, memory, name):
    memory.record(
        Decision.accepted("01", "2", "3"), Decision.different(["4", "5"], ["6", "7", "8"]), Decision.accepted("9")
    )
    memory.record(Decision.typed(["01", "2"], "city", "Ely, Cambs"), Decision.picked("4", "tel"))
    other = Memory(desk.folder / "other")
    assert export_decisions(memory, desk.folder / name) == import_decisions(other, desk.folder / name) == 5
    assert other.decisions() == memory.decisions()
    assert import_decisions(other, desk.folder / name) == 0


def test_a_list_of_pairs_is_imported_whole_or_not_at_all(desk, memory):
    pairs = ["Same|1|2", "same|2|3"]
    for last, words in (("different|3|1", "1 and 2 are the same"), ("sam|3|4", "Row 3.*same")):
        with pytest.raises(OnefoldError, match=words):
            import_decisions(memory, desk.put("pairs.csv", table("Decision|Key|Other key", *pairs, last)))
    assert import_decisions(memory, desk.put("pairs.csv", table("Decision|Key|Other key", *pairs))) == 2


def test_another_file_is_never_taken_for_a_memory(desk, memory):
    before = desk.put("people.memory", "a letter, not a database " * 9).read_bytes()
    assert "not a database" in desk.error(people("1a"), CLUSTER)
    assert memory.path.read_bytes() == before
    memory.path.unlink()
    with closing(sqlite3.connect(memory.path)) as database:
        database.execute("CREATE TABLE customers (name)")
    assert "another program" in desk.error(people("1a"), CLUSTER)


def test_a_newer_memory_is_refused(memory):
    memory.record(Decision.same("1", "2"))
    with closing(sqlite3.connect(memory.path)) as database:
        database.execute("PRAGMA user_version = 99")
    with pytest.raises(OnefoldError, match="newer version"):
        memory.decisions()


SAVE_AND_WAIT = """
import pathlib, sys
from transforms.matching.memory.file import Memory, SaveIds, LastRun
memory = Memory(pathlib.Path("people.memory"))
save = SaveIds(staged="staged", memory="people.memory", after=memory.ids()[0].name, run=LastRun("killed", "", 99))
with save.prepared():
    print("written", flush=True)
    sys.stdin.read()
"""


def test_a_kill_during_a_save_leaves_the_memory_whole(desk, memory):
    ids(desk, "1a 2b 3c")
    decisions, size = memory.record(Decision.same("2", "3")), memory.path.stat().st_size
    with closing(sqlite3.connect(desk.folder / "staged")) as staged:
        staged.execute("CREATE TABLE ids AS SELECT 1, randomblob(20000000)")
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", SAVE_AND_WAIT], cwd=desk.folder, **pipes) as saving:
        assert saving.stdout.readline().strip() == b"written"
        saving.kill()
    assert memory.path.stat().st_size > size  # the kill came with the file half changed
    assert memory.decisions() == decisions
    assert ids(desk, "4d 3c 2b 1a") == "4 2 2 1"


keys = st.sampled_from("123456")
files = st.dictionaries(keys, st.sampled_from(["a", "b", "at", "bt", "-t", "-u", "cu", "-"]), min_size=3)
runs = st.tuples(files, st.sampled_from(["chain", "canonical", "all_pairs"]), st.sampled_from([[], ["mail"]]))
verdicts = st.tuples(
    st.sampled_from(["same", "different", "undo"]), st.lists(keys, min_size=2, max_size=3, unique=True)
)


@settings(max_examples=15)
@given(st.lists(st.tuples(st.lists(verdicts, max_size=4), runs), min_size=2, max_size=3))
def test_no_sequence_of_decisions_and_runs_breaks_a_decision_or_reuses_an_id(desk, memory, rounds):
    memory.path.unlink(missing_ok=True)
    standing, holders = [], {}
    for made, (rows, mode, never_differ) in rounds:
        for verdict, (first, *others) in made:
            if verdict == "undo":
                standing = standing[:-1]
                memory.undo()
                continue
            with suppress(Contradiction):
                memory.record(
                    Decision.same(first, *others) if verdict == "same" else Decision.different([first], others)
                )
                standing.append((verdict, first, others))
        text = " ".join(key + cells for key, cells in rows.items())
        out = desk.run(people(text), {**CLUSTER, "mode": mode, "never_differ": never_differ})
        found = {row["id"]: row["cluster_id"] for row in out}
        for verdict, first, others in standing:
            for other in others:
                assert not {first, other} <= found.keys() or (found[first] == found[other]) == (verdict == "same")
        for number in set(found.values()):
            members = {key for key in found if found[key] == number}
            assert number not in holders or members & set().union(*holders.values())
        holders |= {
            number: {key for key in found if found[key] == number} | holders.get(number, set())
            for number in found.values()
        }
