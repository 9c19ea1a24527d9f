import sqlite3
from contextlib import closing

import pytest

from plans.jobs import manage, store
from plans.jobs.gate import jumps
from plans.jobs.model import Bounds
from plans.jobs.supervise import run_job
from qkb.errors import OnefoldError
from tests.desk import step, table


def figures(rows=1000, read=1000, ports=(), **found):
    usual = {"rows": read, "clusters": 900, "merge_rate": 0.1, "largest_cluster": 5, "id_churn": None}
    return {"read": read, "outputs": {"out": {"rows": rows, "side_ports": ports}}, "clusters": {"match": usual | found}}


@pytest.mark.parametrize(
    ("last", "now", "reason"),
    [
        (figures(), figures(699), "from 1,000 to 699 rows, 30% fewer"),
        (figures(), figures(0), "100% fewer"),
        (figures(0), figures(100), "from 0 to 100 rows."),
        (figures(120, ports=["errors"]), figures(400, ports=["errors"]), "233% more"),
        (figures(), figures(merge_rate=0.25), "from 10.0% to 25.0%"),
        (figures(merge_rate=0.3), figures(merge_rate=0), "from 30.0% to 0.0%"),
        (figures(), figures(largest_cluster=16), "from 5 to 16 rows"),
        (figures(), figures(id_churn=0.11), "11.0% of known rows"),
    ],
)
def test_a_jump_is_held_unless_the_gate_is_off(last, now, reason):
    [said] = jumps(last, now, Bounds())
    assert reason in said
    assert not jumps(last, now, Bounds(on=False))


@pytest.mark.parametrize(
    ("last", "now"),
    [
        ({}, figures()),
        (figures(), figures(700, merge_rate=0.2, largest_cluster=15, id_churn=0.1)),
        (figures(99, 99), figures(3, 99, merge_rate=0.9, largest_cluster=90, id_churn=1)),
        (figures(largest_cluster=1), figures(largest_cluster=7)),
        (figures(120, 10**6, ["errors"]), figures(400, 10**6, ["errors"])),
        (figures(1000, ports=["changes"]), figures(2, ports=["changes"])),
    ],
)
def test_what_is_usual_passes(last, now):
    assert jumps(last, now, Bounds()) == []


def people(rows, mails=None):
    return table("id|mail", *(f"{n}|m{n % (mails or rows)}" for n in range(rows)))


def held(desk, add, *steps, **options):
    job = add(desk.plan(people(200), *steps, **options))
    assert run_job(job).status == "ok"
    desk.put("in.csv", people(200, 20) if steps else people(400))
    assert run_job(job).status == "held"
    return job


def in_database(desk):
    with closing(sqlite3.connect(desk.folder / "out.db")) as database:
        return database.execute("SELECT count(*) FROM people").fetchone()[0]


TO_DATABASE = {"db": step("write", input="rows", url="sqlite:///out.db", table="people", mode="append")}


def test_held_files_and_tables_are_published_once(desk, add):
    job = held(desk, add, extra=TO_DATABASE)
    assert (len(desk.rows()), in_database(desk)) == (200, 200)
    (desk.folder / "in.csv").unlink()
    assert run_job(job).status == "failed"  # which does not overtake it
    run = manage.accept(job)
    assert (len(desk.rows()), in_database(desk)) == (400, 600)
    assert (store.run(run.id).status, run.held.exists()) == ("ok", False)
    with pytest.raises(OnefoldError, match="no such held run"):
        manage.accept(job)


def test_a_newer_run_of_the_job_overtakes_a_held_one(desk, add):
    job = held(desk, add)
    run = manage.waiting(job)
    desk.put("in.csv", people(210))
    assert run_job(job).status == "ok"
    with pytest.raises(OnefoldError, match="A later run has taken its place"):
        manage.accept(job)
    assert (len(desk.rows()), run.held.exists()) == (210, False)


@pytest.mark.parametrize("target", ["out.csv", "other.csv"], ids=["file", "table"])
def test_accepting_never_undoes_a_run_made_by_hand(desk, add, target):
    job = held(desk, add, extra=TO_DATABASE)
    desk.replay(desk.plan(people(210), target=target, extra=TO_DATABASE if target == "other.csv" else None))
    before = desk.rows(), in_database(desk)
    with pytest.raises(OnefoldError, match="Accepting it would undo that"):
        manage.accept(job)
    assert (desk.rows(), in_database(desk)) == before


def test_held_ids_do_not_move_and_a_later_decision_survives_accepting(desk, add):
    job = held(desk, add, step("cluster", rules=[{"all": ["mail"]}], key="id", memory="memory.db"))
    assert "merge rate" in manage.waiting(job).message
    assert len({row["cluster_id"] for row in desk.rows()}) == 200
    desk.call("decide", "plan.toml", "s1", "same", "0", "1")
    manage.accept(job)
    accepted = {row["id"]: row["cluster_id"] for row in desk.rows()}
    assert len(set(accepted.values())) == 20
    desk.replay(job.plan)
    now = {row["id"]: row["cluster_id"] for row in desk.rows()}
    assert now["0"] == now["1"]
    assert [now[str(n)] for n in range(2, 20)] == [accepted[str(n)] for n in range(2, 20)]
