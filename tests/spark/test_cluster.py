"""The same plans give the same rows on a cluster of two executors, each a process of its own on 127.0.0.1."""

import subprocess
import sys
from pathlib import Path

import psutil
import pytest

from plans import file
from plans.dedupe import dedupe_plan
from plans.examples import examples
from plans.run import run
from qkb.errors import OnefoldError
from tests.desk import column, replayed_example, step, table, values

CLUSTER = "local-cluster[2,1,2048]"
pytestmark = [pytest.mark.usefixtures("cluster"), pytest.mark.xdist_group("spark")]


@pytest.fixture(scope="module")
def cluster(needs_spark):
    from plans.engines.spark import session_at

    with session_at(CLUSTER):
        yield


def on_both(desk, plan, output="out.csv"):
    """The rows, which must be the same."""
    desk.replay(plan)
    local = desk.rows(output)
    (desk.folder / output).unlink()
    run(file.load(plan), plan.parent, spark=CLUSTER)
    assert desk.rows(output) == local
    return local


@pytest.mark.parametrize("name", examples())
def test_every_example(tmp_path, name):
    assert replayed_example(name, tmp_path / "spark", CLUSTER) == replayed_example(name, tmp_path / "local")


def test_automatic_matching_of_100_000_rows(desk, monkeypatch):
    pytest.importorskip("zipcodes", reason='invented people need: pip install ".[bench]"')

    subprocess.run(
        [sys.executable, Path(__file__).parents[2] / "bench/make_people.py", "100000", desk.folder], check=True
    )
    outputs = {"golden": desk.folder / "golden.csv", "members": desk.folder / "members.csv"}
    plan = dedupe_plan([desk.folder / "records.csv"], desk.folder, key="record_id", **outputs)
    run(plan, desk.folder)
    local = [path.read_bytes() for path in outputs.values()]
    monkeypatch.setenv("ONEFOLD_PART_MB", "64")
    run(plan, desk.folder, spark=CLUSTER)
    assert [path.read_bytes() == before for path, before in zip(outputs.values(), local, strict=True)] == [True, True]
    assert len(desk.rows("golden.csv")) < 90_000


def test_column_names_that_spark_would_confuse(desk):
    rows = table("a.b|a b|id|ID|`", "x|1|p|P|q", "x|2|r|R|s")
    golden = on_both(desk, desk.plan(rows, step("survive", by="a.b", prefer=[{"highest": "a b"}])))
    assert golden == [{"a.b": "x", "a b": "2", "id": "r", "ID": "R", "`": "s"}]


def test_a_project_s_words_reach_the_executors(desk):
    desk.put("knowledge/nicknames.txt", "Robert = Zork\n")
    code = step("matchcode", column="v", definition="name", into="code")
    first, second = column(on_both(desk, desk.plan(values("Zork Brill", "Robert Brill"), code)), "code")
    assert first == second


def test_a_mistake_on_an_executor_is_told_in_words(desk):
    plan = desk.plan(values("a"), step("code", by="v", source="x = 1\ndf = df['nope']"))
    with pytest.raises(OnefoldError, match=r"(?s)s1.*line 2.*nope"):
        run(file.load(plan), desk.folder, spark=CLUSTER)


def test_a_step_that_cannot_be_distributed_is_named_first(desk):
    said = []
    plan = desk.plan(values("a"), step("code", source="df['w'] = 'b'"))
    run(file.load(plan), desk.folder, progress=lambda name, doing, share: said.append((name, doing)), spark=CLUSTER)
    assert said[0][0] == "s1"
    assert "cannot be distributed" in said[0][1]
    assert "GB" in said[0][1]
    assert column(desk.rows(), "w") == ["b"]


def test_an_executor_is_killed_in_mid_run(desk, monkeypatch):
    monkeypatch.setenv("ONEFOLD_PART_MB", "1")  # so that these few rows are shuffled

    def executors():
        java = (child for child in psutil.Process().children(recursive=True) if child.name() == "java")
        return {child.pid for child in java if "ExecutorBackend" in " ".join(child.cmdline())}

    # The first task to get here kills the executor that it runs under, along with the shuffled rows that it holds.
    source = f"""
import pathlib, psutil
if params["kill"] == "yes" and not (done := pathlib.Path({str(desk.folder / "killed")!r})).exists():
    done.touch()
    next(parent for parent in psutil.Process().parents() if parent.pid in {executors()}).kill()
df["size"] = len(df)
"""
    before, rows = executors(), values(*(number % 50 for number in range(2000)))
    plan = desk.plan(rows, step("code", by="v", source=source), step("survive", by="v"), params={"kill": "no"})
    desk.replay(plan)
    local = desk.rows()
    run(file.load(plan), desk.folder, {"kill": "yes"}, spark=CLUSTER)
    assert len(before - executors()) == 1
    assert desk.rows() == local
    assert column(local, "size") == ["40"] * 50
