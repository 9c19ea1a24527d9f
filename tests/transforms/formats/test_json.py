import pytest

ROWS = [["id", "at.city", "tags"], [1, "Elmby", '["a"]'], [2, None, None]]
FIRST, SECOND = '{"id": 1, "at": {"city": "Elmby"}, "tags": ["a"]}', '{"id": 2}'


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("in.json", f"[{FIRST}, {SECOND}]"),
        ("in.json", f'\ufeff{{"count": 2, "data": {{"items": [{FIRST}, {SECOND}]}}}}'),
        ("in.json", f"{FIRST}\n{SECOND}\n"),
        ("in.json", f"[{FIRST}, {SECOND}]".encode("utf-16")),
        ("in.jsonl", f"{FIRST}\r\n\r\n{SECOND}"),
    ],
)
def test_ways_to_save_records(read, name, content):
    assert read(content, name) == ROWS


def test_a_late_value_of_another_type_loses_nothing(read, monkeypatch):
    monkeypatch.setattr("transforms.formats.json._CELLS_PER_BATCH", 1)
    text = '{"a": 1, "b": 9100000000000000011}\n{"a": "x", "b": 0.5, "c": true}\n'
    assert read(text, "in.jsonl") == [["a", "b", "c"], ["1", "9100000000000000011", None], ["x", "0.5", True]]


def test_a_record_that_holds_a_list_is_a_record(read):
    assert read('{"id": 1, "tags": ["a"]}', "in.json") == [["id", "tags"], [1, '["a"]']]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("in.jsonl", '{"a": 1}\n{"a": \n', "line 2"),
        ("in.jsonl", '{"a": 1, "a": 2}\n', 'line 1: it has the key "a" twice'),
        ("in.json", '[{"a": 1},\n{"a": }]', "line 2"),
        ("in.json", "[" * 100_000, "nested"),
        ("in.json", "[]", "empty"),
        ("in.parquet", "a,b\n1,2\n", "not a whole Parquet file"),
    ],
    ids=lambda value: value[:20],
)
def test_bad_files_are_refused_with_the_cause(refusal, name, content, cause):
    assert cause in refusal(content, name)
