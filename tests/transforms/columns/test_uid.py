import uuid

from tests.desk import column, step, table, values


def test_a_sequence(desk):
    assert column(desk.run(values("a", "b"), step("uid", start=100, prefix="C-")), "UID") == ["C-100", "C-101"]


def test_uuids_differ_for_equal_rows_and_repeat_from_run_to_run(desk):
    first, again = (column(desk.run("v\na\na\n", step("uid", kind="uuid")), "UID") for _ in range(2))
    assert first == again
    assert len(set(first)) == 2
    assert {uuid.UUID(text).version for text in first} == {8}


def test_a_hash_follows_its_columns_alone(desk):
    rows = table("id|a|b", "1|ab|c", "2|a|bc", "3|ab|c")
    one, two, three = column(desk.run(rows, step("uid", kind="hash", columns=["a", "b"])), "UID")
    assert one == three != two


def test_an_existing_column_is_not_replaced(desk):
    assert '"v" already' in desk.error(values("a"), step("uid", into="v"))
