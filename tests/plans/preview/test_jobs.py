import datetime as dt
import os

import polars as pl
import pytest

from plans import file
from plans.engines.local import LocalTable
from plans.preview import jobs
from plans.preview.cache import Cache
from plans.preview.survey import Scene
from tests.desk import step, table, values
from transforms.context import Report, numbered


@pytest.fixture(autouse=True)
def no_listener(monkeypatch):
    monkeypatch.setattr(jobs, "tell", lambda news: None)


def scene_of(path, **cache):
    return Scene(file.load(path), path.parent, frozenset(), Cache(**cache))


def previews(scene):
    facts, made = jobs.look(scene, None), {}
    for name, each in facts.items():
        inputs = [made[wire.step].ports[wire.port] for wire in each.wires]
        made[name] = jobs.compute(scene, name, each.key, inputs, [each.key for each in facts.values()])[0]
    return made


def keys(path):
    return {name: each.key for name, each in jobs.look(scene_of(path), None).items()}


def test_a_key_follows_settings_data_and_word_lists_but_not_later_steps(desk):
    first = keys(desk.plan(values("a"), step("casing", columns="v")))
    desk.put("plan.toml", (desk.folder / "plan.toml").read_text().replace('columns = "v"', 'columns = "id"'))
    edited = keys(desk.folder / "plan.toml")
    assert [first[name] == edited[name] for name in first] == [True, False, False]
    desk.put("knowledge/nicknames.txt", "Ann = Nan")
    worded = keys(desk.folder / "plan.toml")
    desk.put("in.csv", values("bb"))
    assert len({edited["s1"], worded["s1"], keys(desk.folder / "plan.toml")["s1"]}) == 3


def test_a_step_stores_only_what_it_changed(desk):
    made = previews(scene_of(desk.plan(values("a", "B"), step("casing", columns="v"))))
    source, cased = (made[name].ports["out"] for name in ("rows", "s1"))
    assert cased.changes == {"v": 1}
    assert cased.files["id"] == source.files["id"] != cased.files["v"]


def test_changes_are_counted_against_the_row_that_each_came_from(desk):
    steps = step("sort", by=[{"column": "v", "descending": True}]), step("survive", by="g", fields={"v": "sum"})
    made = previews(scene_of(desk.plan(table("g|v", "x|1", "x|2", "y|5"), *steps)))
    assert made["s1"].ports["out"].changes == {}
    assert made["s2"].ports["out"].changes == {"v": 1}


def test_pinning_readings_does_not_read_the_file_again(desk):
    scene = scene_of(desk.plan(values("25/12/2023")))
    settings = jobs.pinned_settings(scene.plan.nodes["rows"].settings, previews(scene)["rows"].report)
    pinned = Scene(scene.plan.with_settings("rows", settings), desk.folder, frozenset(), scene.cache)
    assert jobs.look(pinned, None)["rows"].preview.ports["out"].frame()["v"].to_list() == ["25/12/2023"]


def test_a_source_that_would_fill_the_cache_is_previewed_in_part_and_says_so(desk):
    for number in range(3):
        desk.put(f"part{number}.csv", values(*"abc"))
    path = desk.put(
        "plan.toml", 'onefold = 1\n[steps]\na = {type="read", path="part*.csv"}\nb = {type="uid", input="a"}'
    )
    made = previews(scene_of(path, most_bytes=20))
    assert made["a"].report.warnings == [jobs.TOO_LARGE]
    assert (made["b"].ports["out"].rows, made["b"].ports["out"].partial) == (3, True)


def test_the_cache_drops_what_was_unused_longest_but_never_what_is_in_use(tmp_path):
    rows = LocalTable(next(numbered([pl.DataFrame({"v": range(10_000)})], 0)))
    cache = Cache(tmp_path, most_bytes=600_000)  # room for two
    for age, key in enumerate("abcd"):
        cache.put(key, {"out": rows}, Report(), None)
        os.utime(tmp_path / key, (age, age))
    assert cache.trim(keep=["a"])
    assert [key for key in "abcd" if cache.has(key)] == ["a", "d"]
    assert not Cache(tmp_path, most_bytes=1).trim(keep=["a"])
    assert [key for key in "abcd" if cache.has(key)] == ["a"]


def test_any_type_of_column_can_be_summarized_searched_and_sorted(desk):
    from plans.preview.suggestions import suggestions
    from plans.preview.summaries import summaries
    from plans.preview.views import View, arrange_preview

    columns = {
        "cluster": ["b", None, "a"],
        "value": ["1,5", "n/a", "2,5"],
        "key": [2.5, float("nan"), float("inf")],
        "place": [True, None, False],
        "when": [dt.datetime(2024, 1, 2, tzinfo=dt.UTC), None, dt.datetime(2023, 1, 1, tzinfo=dt.UTC)],
        "either": ["01/02/2024", "02/01/2024", " "],
        "time": [dt.time(1), None, dt.time(2)],
        "list": [[1], [], None],
        "nothing": [None] * 3,
    }
    scene = scene_of(desk.plan(values("a")))
    for frame in (pl.DataFrame(columns), pl.DataFrame(columns).clear()):
        rows = LocalTable(next(numbered([frame], 0)))
        stored = scene.cache.put(f"k{frame.height}", {"out": rows}, Report(), None).ports["out"]
        assert list(jobs.call(scene, "rows", [stored], summaries, (list(columns),))) == list(columns)
        assert len(jobs.call(scene, "rows", [stored], suggestions, ())) >= bool(frame.height)
        for name in columns:
            found = jobs.call(scene, "rows", [stored], arrange_preview, (View(find="[1]", sort=name), stored))
            assert found.places.to_list() == [0][: frame.height]
