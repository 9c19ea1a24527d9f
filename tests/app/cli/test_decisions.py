import json

import pytest
from typer.testing import CliRunner

from app.cli.main import app
from plans import file
from plans.runner import Runner
from qkb.errors import OnefoldError
from tests.desk import groups, step, table
from transforms.matching.memory.decisions import Decision
from transforms.matching.memory.file import Memory

RULES = [{"name": "By mail", "all": ["mail"]}, {"name": "By phone", "all": ["tel", {"column": "name", "edits": 1}]}]
CLUSTER = step("cluster", key="id", memory="people.memory", rules=RULES)
ROWS = table(
    "id|name|mail|tel|born|from",
    "k1|Ann|a||1960|erp", "k2|Anna|a|t||erp", "k3|Anne||t|1991|crm", "k4|Annika||t||crm", "k5|Ann|a||1960|crm",
)  # fmt: skip


@pytest.fixture
def onefold(desk, monkeypatch):
    monkeypatch.chdir(desk.folder)

    def call(command, *words, **settings):
        desk.plan(ROWS, {**CLUSTER, **settings})
        return CliRunner().invoke(app, [command, "plan.toml", "s1", *words], catch_exceptions=False).stdout

    return call


def test_decide_list_and_undo(desk, onefold):
    assert "k1 is different from k3" in onefold("decide", "different", "k1", "k3")
    onefold("decide", "same", "k3", "k4")
    assert groups(desk.run(ROWS, CLUSTER)) == "k1 k5 | k2 | k3 k4"
    with pytest.raises(OnefoldError, match=r"(?s)k3 and k4 are the same.*--withdraw"):
        onefold("decide", "same", "k1", "k4")
    onefold("decisions", "--withdraw", "1")
    assert "k1" not in onefold("decisions")
    assert "Stands again: k1 is different" in onefold("decisions", "--undo")


@pytest.mark.parametrize(
    ("keys", "settings", "words"),
    [
        (("k1", "k9"), {}, 'No row has the key "k9"'),
        (("k1", "k1"), {}, "two different"),
        (("k1", "k2"), {"memory": None}, "memory ="),
    ],
)
def test_what_cannot_be_decided(onefold, keys, settings, words):
    with pytest.raises(OnefoldError, match=words):
        onefold("decide", "same", *keys, **settings)


def test_explain_gives_the_path_and_moves_no_ids(desk, onefold):
    answer = json.loads(onefold("explain", "k5", "k3", "--json"))
    assert [tuple(hop.values()) for hop in answer["path"]] == [
        ("k5", "k2", "By mail", 1),
        ("k2", "k3", "By phone", 0.75),
    ]
    assert "together in cluster 1, through k2" in onefold("explain", "k5", "k3")
    assert not (desk.folder / "people.memory").exists()


@pytest.mark.parametrize(
    ("keys", "settings", "words"),
    [
        (("k3", "k4"), {}, "3 edits apart, and must be at most 1 edit apart"),
        (("k1", "k3"), {"never_differ": ["born"]}, "two values of born"),
        (("k1", "k2"), {"never_differ": ["born"]}, "k2 fits more than one"),
        (("k1", "k3"), {"mode": "all_pairs"}, "match every other"),
        (("k1", "k5"), {"source": "from", "scope": "within"}, "different sources"),
        (("1", "4"), {"key": None, "memory": None}, "do not match"),
    ],
)
def test_explain_says_what_kept_them_apart(onefold, keys, settings, words):
    answer = onefold("explain", *keys, **settings)
    assert "are apart" in answer
    assert words in answer


def test_explain_names_the_decision(onefold):
    onefold("decide", "different", "k3", "k5")
    onefold("decide", "same", "k3", "k4")
    assert "k3 is different from k5" in onefold("explain", "k1", "k4")
    assert "k3 and k4 are the same" in onefold("explain", "k4", "k3")


def test_near_misses_are_offered_until_they_are_decided(desk):
    rows = table("Row ID|name|zip", "a|Fennick|1", "b|Fenick|1", "c|Fenick|1", "d|Larch|1", "e|Fenick|2")
    cluster = step("cluster", key="Row ID", memory="m", rules=[{"all": ["name", "zip"]}])
    runner = Runner(file.load(desk.plan(rows, cluster)), desk.folder, "preview", desk.folder)

    def near_misses():
        clustering = runner.step("s1").clustering(runner.context("s1"), [runner.execute("rows", []).tables["out"]])
        assert clustering.likely_key() == ["Row ID"]
        return runner.step("s1").near_misses(clustering).collect().select("left_key", "right_key", "rule").rows()

    assert near_misses() == [("a", "b", "name and zip")]
    Memory(desk.folder / "m").record(Decision.different(["c"], ["a"]))
    assert near_misses() == []
